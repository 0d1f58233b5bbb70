import { beforeAll, expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Gitea } from "./gitea.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new Gitea());
const signIn = () => APPLICATIONS.gitea.signIn(agent, app);

const program = Array.from({ length: 200 }, (_, n) => (n % 2 ? `    return [${n}]` : `def step_${n}():`)).join("\n");

beforeAll(async () => {
  for (const file of ["first.py", "second.py"]) await app.addFile(file, program);
  await signIn();
});

const change = { file: "first.py", added: "finish", message: "Round off the steps", issue: "Review the ending" };
const edited = program.replace("[151]", "[151, 152]");
const ending = (name: string) => `\ndef ${name}():\n    return {"done": (True)}`;

async function expectChange({ file, added, message, issue }: typeof change): Promise<void> {
  expect(await app.file(file)).toBe(edited + ending(added));
  expect((await app.commits())[0]).toMatch(new RegExp(`^${message}\\n\\nOne more step.\\n\\nSigned-off-by: `));
  expect((await app.issues())[0]).toMatchObject({ title: issue, body: `See ${file}.`, state: "closed" });
}

test("a file of 200 lines is edited and committed, and an issue opened and closed", async () => {
  const task = new Task(agent);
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
  await task.actBriefly({ op: "click", role: "link", name: "Issues", index: 1 });
  const form = await task.act({ op: "click", role: "link", name: "New Issue" });
  await task.act(
    { op: "set_value", ref: refOf(form, 'textbox "Title"'), value: change.issue },
    { op: "set_value", ref: refOf(form, 'textbox "Leave a comment"'), value: `See ${change.file}.` },
    { op: "click", ref: refOf(form, 'button "Create Issue"') },
  );
  await task.actBriefly({ op: "click", role: "button", name: "Close Issue" });
  task.end("gitea");
  await expectChange(change);

  const other = { file: "second.py", added: "close_up", message: "End the second file", issue: "Look at its end" };
  await task.replay(pillion, change, other, signIn);
  await expectChange(other);
});
