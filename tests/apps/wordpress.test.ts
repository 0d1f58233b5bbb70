import { expect, test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Task } from "./task.ts";
import { WordPress } from "./wordpress.ts";

const { app, agent } = useApplication(new WordPress());

const paragraph = { before: "Cut four legs of one length.", after: "Cut six legs, and sand them." };

test("one paragraph of a post is replaced, and two tags are added", async () => {
  const { title, content } = await app.post(WordPress.postWithBlocks);
  await APPLICATIONS.wordpress.signIn(agent, app);
  const task = new Task(agent);
  await task.openBriefly(app.url("/wp-admin/edit.php"));
  await task.actBriefly({ op: "click", role: "link", name: `“${title}” (Edit)` });
  await task.actBriefly({ op: "wait", role: "button", name: "Update", value: "30000" });
  expect(await task.call("browser_snapshot", {})).toContain(paragraph.before);
  await task.act({ op: "set_value", label: "Paragraph block", index: 1, value: paragraph.after });
  // Enter ends one tag and a comma the other, which empties the field at once.
  await task.act(
    { op: "click", role: "button", name: "Post", index: 0 },
    { op: "expand", role: "button", name: "Tags" },
    { op: "set_value", label: "Add New Tag", value: "oak" },
    { op: "press", value: "Enter" },
    { op: "type", label: "Add New Tag", value: "joinery," },
  );
  // A new tag joins the post only once the server has made it.
  await task.call("browser_wait", { load: "networkidle", timeoutMs: 40_000 });
  await task.act({ op: "click", role: "button", name: "Update" });
  await task.call("browser_wait", { text: "Post updated.", timeoutMs: 40_000 });

  expect(await app.post(WordPress.postWithBlocks)).toEqual({
    title,
    content: content.replace(paragraph.before, paragraph.after),
    status: "publish",
    tags: ["joinery", "oak", "wood"],
  });
});
