import { expect, test } from "vitest";
import { useApplication } from "./fixture.ts";
import { MLflow } from "./mlflow.ts";
import { Task } from "./task.ts";

const { app, agent } = useApplication(new MLflow());

const tag = { key: "stage", value: "chosen" };

test("a run is found with a filter, and tagged", async () => {
  const task = new Task(agent);
  // Each part of the page loads its own scripts first.
  const see = (target: object) => task.call("browser_wait", { ...target, timeoutMs: 40_000 });
  await task.openBriefly(app.url("/#/experiments"));
  await see({ role: "link", name: app.experiment });
  await task.actBriefly(
    { op: "click", role: "button", name: "Model training" },
    { op: "click", role: "link", name: app.experiment },
  );
  await see({ role: "link", name: "trial-30" });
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
    { op: "select", role: "combobox", name: "Key", value: tag.key },
    { op: "set_value", role: "textbox", name: "Value", value: tag.value },
    { op: "click", role: "button", name: "Add tag" },
    { op: "click", role: "button", name: "Save tags" },
  );
  await see({ gone: "Add/Edit tags" });
  task.end("mlflow");

  const tagged = (await app.runs()).filter(({ data }) => data.tags.some(({ key }) => key === tag.key));
  expect(tagged.map(({ info }) => info.run_name)).toEqual(["trial-04"]);
  expect(tagged[0]?.data.tags).toEqual(expect.arrayContaining([tag, { key: "dataset", value: "walls" }]));
});
