import { test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Gitea } from "./gitea.ts";
import { commitChange as job } from "./gitea-job.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new Gitea());
const signIn = () => APPLICATIONS.gitea.signIn(agent, app);

test("a file of 200 lines is edited and committed, and an issue opened and closed", async () => {
  await signIn();
  const task = new Task(agent);
  await task.perform(job, app);
  task.end("gitea");
  await task.replay(pillion, job, app, signIn);
});
