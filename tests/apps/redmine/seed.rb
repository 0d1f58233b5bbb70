# Makes the database of the Redmine in the current folder, and fills it.
login, password = ARGV
require "./config/environment"

ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load("en")
Setting.rest_api_enabled = "1"
Setting.gravatar_enabled = "0"
Setting.notified_events = []

# Its own first account has a password that everyone knows.
tester = User.find_by!(login: "admin")
tester.update!(login: login, password: password, must_change_passwd: false, firstname: "Test", lastname: "Account")
User.current = tester
teams = %w[Assembly Paint Repair].map do |name|
  User.create!(login: name.downcase, firstname: name, lastname: "Team", mail: "#{name.downcase}@example.test")
end

project = Project.create!(name: "Workshop", identifier: "workshop", is_public: false)
[tester, *teams].each { |user| Member.create!(project: project, principal: user, roles: [Role.givable.first]) }

trackers, statuses, priorities = [Tracker, IssueStatus, IssuePriority].map { |kind| kind.order(:position).to_a }
30.times do |n|
  issue = Issue.create!(
    project: project, author: tester, assigned_to: teams[n % 4],
    subject: "#{%w[Sand Paint Mend Oil Measure][n % 5]} bench #{n + 1}", description: "Bench #{n + 1} needs *care*.",
    tracker: trackers[n % trackers.size], priority: priorities[n % priorities.size]
  ).reload
  issue.init_journal(tester, "Looked at on day #{n + 1}.")
  issue.update!(status: statuses[n / 2 % statuses.size])
end
