import { expect } from "vitest";
import { refOf } from "../harness/agent.ts";
import { until } from "../harness/wait.ts";
import { type Job, wordFor } from "./job.ts";
import type { NodeRed } from "./node-red.ts";

export const deployEndpoint: Job<NodeRed, Record<"path" | "answer", string>> = {
  values: (n) => ({ path: `/${wordFor(n)}`, answer: `Good ${wordFor(n)}ing` }),
  // Each run adds a tab, and every replay should meet the same editor.
  prepare: (app) => app.keepTabs(2),

  async perform(task, app, endpoint) {
    const loading = await task.openBriefly(app.url());
    const editor = loading + (await task.act({ op: "wait", role: "link", name: "Flow 1", value: "30000" }));
    const place = (node: string, toX: number) => ({
      op: "drag",
      ref: refOf(editor, `generic "${node}" clickable draggable`),
      toX,
      toY: 200,
    });
    await task.actBriefly({ op: "click", ref: refOf(editor, 'link "plus"') });
    const placed = await task.act(place("http in", 330), place("function", 540), place("http response", 760));
    const wire = (from: RegExp, to: RegExp) => ({ op: "drag", ref: refOf(placed, from), to: refOf(placed, to) });
    await task.act(
      wire(/"http: port output"/, /"function \d: port input"/),
      wire(/"function \d: port output"/, /"http: port input"/),
      { op: "double_click", ref: refOf(placed, /\+ .*generic "function \d"/) },
    );
    const done = { op: "click", role: "button", name: "Done" };
    await task.actBriefly(
      { op: "set_value", role: "textbox", name: "Name", value: "answer" },
      {
        op: "set_value",
        role: "textbox",
        name: "Editor content",
        value: `return {...msg, payload: "${endpoint.answer}"};`,
      },
      done,
      { op: "double_click", ref: refOf(placed, /\+ .*generic "http"/) },
      { op: "set_value", role: "textbox", name: "URL", value: endpoint.path },
      done,
    );
    const deployed = await task.actBriefly({ op: "click", ref: refOf(editor, 'link "Deploy"') });
    expect(deployed).toContain("Successfully deployed");
  },

  async expectResult(app, { path, answer }) {
    expect(await app.flows()).toContainEqual(expect.objectContaining({ url: path }));
    await until(`${path} to answer`, async () => (await (await fetch(app.url(path))).text()) === answer, 20_000);
  },
};
