import { expect } from "vitest";
import { type Job, wordFor } from "./job.ts";
import type { MLflow } from "./mlflow.ts";

const key = "stage";
const tagged = async (app: MLflow) => (await app.runs()).filter(({ data }) => data.tags.some((tag) => tag.key === key));

export const tagRun: Job<MLflow, Record<"value", string>> = {
  values: (n) => ({ value: `chosen ${wordFor(n)}` }),

  async prepare(app) {
    for (const { info } of await tagged(app)) await app.api("/runs/delete-tag", { run_id: info.run_id, key });
  },

  async perform(task, app, { value }) {
    // Each part of the page loads its own scripts first.
    const see = (target: object) => task.call("browser_wait", { ...target, timeoutMs: 40_000 });
    await task.openBriefly(app.url("/#/experiments"));
    await see({ role: "link", name: app.experiment });
    await task.actBriefly(
      { op: "click", role: "button", name: "Model training" },
      { op: "click", role: "link", name: app.experiment },
    );
    // It remembers the filter, so a later run starts with fewer rows.
    await see({ text: "matching runs" });
    const filter = { role: "combobox", name: 'metrics.rmse < 1 and params.model = "tree"' };
    // The first Enter only closes the suggestions.
    await task.actBriefly(
      { op: "set_value", ...filter, value: "params.optimizer = 'sgd' and metrics.accuracy < 0.6" },
      { op: "press", value: "Enter" },
      { op: "press", value: "Enter" },
    );
    await see({ text: "2 matching runs" });
    await task.act({ op: "click", role: "link", name: "trial-04" });
    await see({ role: "button", name: "Edit tags" });
    await task.act({ op: "click", role: "button", name: "Edit tags" });
    await task.act(
      { op: "select", role: "combobox", name: "Key", value: key },
      { op: "set_value", role: "textbox", name: "Value", value },
      { op: "click", role: "button", name: "Add tag" },
      { op: "click", role: "button", name: "Save tags" },
    );
    await see({ gone: "Add/Edit tags" });
  },

  async expectResult(app, { value }) {
    const runs = await tagged(app);
    expect(runs.map(({ info }) => info.run_name)).toEqual(["trial-04"]);
    expect(runs[0]?.data.tags).toEqual(
      expect.arrayContaining([
        { key, value },
        { key: "dataset", value: "walls" },
      ]),
    );
  },
};
