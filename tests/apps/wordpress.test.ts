import { test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Task } from "./task.ts";
import { WordPress } from "./wordpress.ts";
import { editPost as job } from "./wordpress-job.ts";

const { app, agent } = useApplication(new WordPress());
const signIn = () => APPLICATIONS.wordpress.signIn(agent, app);

test("one paragraph of a post is replaced, and two tags are added", async () => {
  await signIn();
  const task = new Task(agent);
  await task.perform(job, app);
});
