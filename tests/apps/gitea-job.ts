import { expect } from "vitest";
import { refOf } from "../harness/agent.ts";
import type { Gitea } from "./gitea.ts";
import { type Job, wordFor } from "./job.ts";

const program = Array.from({ length: 200 }, (_, n) => (n % 2 ? `    return [${n}]` : `def step_${n}():`)).join("\n");
const edited = program.replace("[151]", "[151, 152]");
const ending = (name: string) => `\ndef ${name}():\n    return {"done": (True)}`;

export const commitChange: Job<Gitea, Record<"file" | "added" | "message" | "issue", string>> = {
  values: (n) => ({
    file: `${wordFor(n)}.py`,
    added: `finish_${wordFor(n)}s`,
    message: `Round off the ${wordFor(n)}er`,
    issue: `Review the ${wordFor(n)}ing`,
  }),
  prepare: (app, { file }) => app.addFile(file, program),

  async perform(task, app, change) {
    const home = await task.open(app.url(`/${app.repository}`));
    await task.actBriefly({ op: "click", ref: refOf(home, `link "${change.file}"`) });
    await task.act({ op: "click", role: "link", name: "Edit File" });
    const editor = { role: "textbox", name: "Editor content" };
    await task.actBriefly(
      { op: "wait", ...editor },
      { op: "set_value", ...editor, value: edited },
      { op: "type", ...editor, value: ending(change.added) },
      { op: "set_value", placeholder: `Update ${change.file}`, value: change.message },
      { op: "set_value", placeholder: "extended description", value: "One more step." },
      { op: "toggle", role: "checkbox", name: "Signed-off-by", value: "true" },
      { op: "click", role: "button", name: "Commit Changes" },
    );
    // A commit may outlast the reply, and the editor has the next link too.
    await task.actBriefly({ op: "wait", role: "link", name: "Edit File", value: "30000" });
    await task.actBriefly({ op: "click", role: "link", name: "Issues", index: 1 });
    const form = await task.act({ op: "click", role: "link", name: "New Issue" });
    await task.act(
      { op: "set_value", ref: refOf(form, 'textbox "Title"'), value: change.issue },
      { op: "set_value", ref: refOf(form, 'textbox "Leave a comment"'), value: `See ${change.file}.` },
      { op: "click", ref: refOf(form, 'button "Create Issue"') },
    );
    await task.actBriefly({ op: "click", role: "button", name: "Close Issue" });
  },

  async expectResult(app, { file, added, message, issue }) {
    expect(await app.file(file)).toBe(edited + ending(added));
    expect((await app.commits())[0]).toMatch(new RegExp(`^${message}\\n\\nOne more step.\\n\\nSigned-off-by: `));
    expect((await app.issues())[0]).toMatchObject({ title: issue, body: `See ${file}.`, state: "closed" });
  },
};
