import { expect } from "vitest";
import { type Job, wordFor } from "./job.ts";
import { WordPress } from "./wordpress.ts";

const before = "Cut four legs of one length.";

export const editPost: Job<WordPress, Record<"paragraph" | "first" | "second", string>> = {
  values: (n) => ({
    paragraph: `Cut six legs, and sand the ${wordFor(n)}.`,
    first: `oak${wordFor(n)}`,
    second: `joinery${wordFor(n)}`,
  }),
  prepare: (app) => app.restorePost(),

  async perform(task, app, { paragraph, first, second }) {
    const { title } = app.seededPost;
    await task.openBriefly(app.url("/wp-admin/edit.php"));
    await task.actBriefly({ op: "click", role: "link", name: `“${title}” (Edit)` });
    await task.actBriefly({ op: "wait", role: "button", name: "Update", value: "30000" });
    expect(await task.call("browser_snapshot", {})).toContain(before);
    await task.act({ op: "set_value", label: "Paragraph block", index: 1, value: paragraph });
    // Enter ends one tag and a comma the other, which empties the field at once.
    await task.act(
      { op: "click", role: "button", name: "Post", index: 0 },
      { op: "expand", role: "button", name: "Tags" },
      { op: "set_value", label: "Add New Tag", value: first },
      { op: "press", value: "Enter" },
      { op: "type", label: "Add New Tag", value: `${second},` },
    );
    // A new tag joins the post only once the server has made it.
    await task.call("browser_wait", { load: "networkidle", timeoutMs: 40_000 });
    await task.act({ op: "click", role: "button", name: "Update" });
    await task.call("browser_wait", { text: "Post updated.", timeoutMs: 40_000 });
  },

  async expectResult(app, { paragraph, first, second }) {
    const { title, content } = app.seededPost;
    expect(await app.post(WordPress.postWithBlocks)).toEqual({
      title,
      content: content.replace(before, paragraph),
      status: "publish",
      tags: [second, first, "wood"],
    });
  },
};
