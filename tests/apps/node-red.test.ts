import { expect, test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { NodeRed } from "./node-red.ts";
import { deployEndpoint as job } from "./node-red-job.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new NodeRed());
const signIn = () => APPLICATIONS["node-red"].signIn(agent, app);

test("an HTTP endpoint of three nodes is wired and deployed", async () => {
  await signIn();
  const task = new Task(agent);
  await task.perform(job, app);
  task.end("node-red");
  expect((await app.flows()).filter(({ wires }) => wires?.flat().length)).toHaveLength(2);
  // Its token is in the profile's local storage.
  await task.replay(pillion, job, app, async () => {});
});
