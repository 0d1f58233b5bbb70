import { expect } from "vitest";
import { type Job, wordFor } from "./job.ts";
import type { Redmine } from "./redmine.ts";

export const resolveIssue: Job<Redmine, Record<"subject" | "description" | "note", string>> = {
  values: (n) => ({
    subject: `Replace the "long" <vise> ${wordFor(n)}`,
    description: "It split.\nUse ash.",
    note: `Turned a new ${wordFor(n)}er.`,
  }),

  async perform(task, app, issue) {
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
  },

  async expectResult(app, issue) {
    const [stored, ...others] = await app.issues();
    expect(others.map(({ subject }) => subject)).not.toContain(issue.subject);
    expect(stored).toMatchObject({
      subject: issue.subject,
      description: issue.description.replace("\n", "\r\n"),
      tracker: { name: "Feature" },
      priority: { name: "Urgent" },
      assigned_to: { name: "Repair Team" },
      status: { name: "Resolved" },
    });
    expect(await app.notes(stored?.id ?? 0)).toEqual([issue.note]);
  },
};
