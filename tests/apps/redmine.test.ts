import { expect, test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Redmine } from "./redmine.ts";
import { resolveIssue as job } from "./redmine-job.ts";
import { Task } from "./task.ts";

const { app, agent } = useApplication(new Redmine());
const signIn = () => APPLICATIONS.redmine.signIn(agent, app);

test("an issue is created, then resolved with a note", async () => {
  await signIn();
  const task = new Task(agent);
  await task.perform(job, app);
  task.end("redmine");
  expect(await app.issues()).toHaveLength(31);
});
