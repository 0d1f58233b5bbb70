import { test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { JupyterLab } from "./jupyterlab.ts";
import { runNotebook as job } from "./jupyterlab-job.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new JupyterLab());
const signIn = () => APPLICATIONS.jupyterlab.signIn(agent, app);

test("a notebook's cells and a terminal command are run", async () => {
  await signIn();
  const task = new Task(agent);
  await task.perform(job, app);
  task.end("jupyterlab");
  await task.replay(pillion, job, app, signIn);
});
