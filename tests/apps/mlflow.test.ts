import { test } from "vitest";
import { useApplication } from "./fixture.ts";
import { MLflow } from "./mlflow.ts";
import { tagRun as job } from "./mlflow-job.ts";
import { Task } from "./task.ts";

const { app, agent } = useApplication(new MLflow());

test("a run is found with a filter, and tagged", async () => {
  const task = new Task(agent);
  await task.perform(job, app);
  task.end("mlflow");
});
