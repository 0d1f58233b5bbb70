import { expect } from "vitest";
import type { Agent, Args, Pillion } from "../harness/index.ts";
import type { Job } from "./job.ts";

const fewestSteps = 15;
/** With this set, no call asks for a brief reply, which shows what that saves. */
const brief = process.env.PILLION_TEST_FULL_REPLIES ? {} : { reply: "brief" };

/** An agent at one job, which counts its steps, its calls and what it reads. */
export class Task {
  private steps = 0;
  private calls = 0;
  private characters = 0;

  constructor(private readonly agent: Agent) {}

  async call(tool: string, args: Args): Promise<string> {
    const reply = await this.agent.ok(tool, args);
    // A flow does not keep a snapshot.
    if (tool !== "browser_snapshot") this.steps += Array.isArray(args.actions) ? args.actions.length : 1;
    this.calls++;
    this.characters += reply.length;
    if (process.env.PILLION_TEST_SHOW_REPLIES) console.log(reply);
    return reply;
  }

  act(...actions: Args[]): Promise<string> {
    return this.call("browser_act", { actions });
  }

  /** For steps after which the agent needs nothing that it has not seen already. */
  actBriefly(...actions: Args[]): Promise<string> {
    return this.call("browser_act", { actions, ...brief });
  }

  open(url: string): Promise<string> {
    return this.call("browser_navigate", { url });
  }

  openBriefly(url: string): Promise<string> {
    return this.call("browser_navigate", { url, ...brief });
  }

  /** Does a job with its first values, and checks the result. */
  async perform<App>(job: Job<App>, app: App): Promise<void> {
    const values = job.values(0);
    await job.prepare?.(app, values);
    await job.perform(this, app, values);
    await job.expectResult(app, values);
  }

  /** Saves the job that it has performed as the flow "task". */
  async save<App>(job: Job<App>): Promise<void> {
    const params = job.values(0);
    await this.agent.ok("browser_flow", { action: "save", name: "task", steps: this.steps, params });
    if (process.env.PILLION_TEST_SHOW_REPLIES)
      console.log(await this.agent.ok("browser_flow", { action: "show", name: "task" }));
  }

  /** Saves the job, restarts Pillion, and replays it with other values for one small reply. */
  async replay<App>(pillion: Pillion, job: Job<App>, app: App, signIn: () => Promise<void>): Promise<void> {
    await this.save(job);
    const values = job.values(1);
    await job.prepare?.(app, values);
    await replayAfterRestart(pillion, this.agent, values, signIn);
    await job.expectResult(app, values);
  }

  /** Prints the counts, of a task that must be a long one. */
  end(name: string): void {
    expect(this.steps).toBeGreaterThanOrEqual(fewestSteps);
    console.log(`${name}: ${this.steps} steps, ${this.calls} calls, ${this.characters} characters`);
  }
}

export async function replayAfterRestart(pillion: Pillion, agent: Agent, params: Args, signIn: () => Promise<void>) {
  await pillion.cli("quit");
  await pillion.launch();
  await signIn();
  const { text: reply, calls } = await runTask(agent, params);
  console.log(`replay: ${calls} call(s), ${reply.length} characters`);
  expect(reply).toContain("what followed each step was as recorded");
  expect(Buffer.byteLength(reply)).toBeLessThan(1500);
}

/** Runs the saved flow to its end, and returns the last reply. */
export async function runTask(agent: Agent, params: Args) {
  let [reply, calls] = [await agent.call("browser_flow", { action: "run", name: "task", params }), 1];
  // On a busy machine a run outlasts a call.
  for (; reply.text.startsWith("still running"); calls++)
    reply = await agent.call("browser_flow", { action: "resume" });
  return { ...reply, calls };
}
