import { expect, test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Redmine } from "./redmine.ts";
import { Task } from "./task.ts";

const { app, agent } = useApplication(new Redmine());

const issue = {
  subject: 'Replace the "long" <vise> handle',
  description: "It split.\nUse ash.",
  note: "Turned a new one.",
};

test("an issue is created, then resolved with a note", async () => {
  await APPLICATIONS.redmine.signIn(agent, app);
  const task = new Task(agent);
  await task.open(app.url("/projects/workshop"));
  await task.act({ op: "click", role: "link", name: "Issues" });
  await task.act({ op: "click", role: "link", name: "New issue" });
  // Another tracker or status draws the form anew.
  await task.act(
    { op: "select", label: "Tracker", value: "Feature" },
    { op: "set_value", label: "Subject", value: issue.subject },
    { op: "set_value", role: "textbox", name: "Description", value: issue.description },
    { op: "select", label: "Priority", value: "Urgent" },
    { op: "select", label: "Assignee", value: "Repair Team" },
    { op: "click", role: "button", name: "Create" },
  );
  await task.actBriefly({ op: "click", role: "link", name: "Issues" });
  await task.act({ op: "click", role: "link", name: issue.subject });
  await task.act({ op: "click", role: "link", name: "Edit", index: 0 });
  await task.act(
    { op: "select", label: "Status", value: "Resolved" },
    { op: "set_value", selector: "#issue_notes", value: issue.note },
    { op: "click", role: "button", name: "Submit" },
  );
  task.end("redmine");

  const [stored, ...others] = await app.issues();
  expect(others).toHaveLength(30);
  expect(stored).toMatchObject({
    subject: issue.subject,
    description: issue.description.replace("\n", "\r\n"),
    tracker: { name: "Feature" },
    priority: { name: "Urgent" },
    assigned_to: { name: "Repair Team" },
    status: { name: "Resolved" },
  });
  expect(await app.notes(stored?.id ?? 0)).toEqual([issue.note]);
});
