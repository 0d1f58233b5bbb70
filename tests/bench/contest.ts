// Has contenders take turns at a job, and says where Pillion's time went.
import assert from "node:assert/strict";
import type { Application } from "../apps/application.ts";
import { until } from "../harness/wait.ts";
import { type Contender, PILLION, Run, WITH_FULL_REPLIES } from "./contenders.ts";
import type { Job } from "./jobs.ts";
import { timed } from "./measures.ts";
import { Operator } from "./operator.ts";
import { median } from "./table.ts";

/** A job takes a new browser and a new copy of its application, so it gets fewer rounds than a step. */
const MOST_ROUNDS = 3;

interface Outcome {
  time: number;
  characters: number;
  /** The lines that Pillion logged for the job's steps. */
  steps: string[];
}

async function attempt<App extends Application>(job: Job<App>, contender: Contender): Promise<Outcome> {
  const [app, run] = [job.app(), await Run.prepare(contender)];
  // A script's own line would count its steps twice.
  const logged = () =>
    contender.snapshot === PILLION.snapshot ? (run.home.log.match(/msg=step (?!op=run ).*/g) ?? []) : [];
  try {
    await Promise.all([app.start(), run.start()]);
    await job.signIn(new Operator(run), app);
    const [agent, earlier] = [new Operator(run), logged().length];
    const time = await timed(() => job.work(agent, app));
    await until("the application to hold the result", () => job.isDone(app).catch(() => false), 5000);
    return { time, characters: agent.characters, steps: logged().slice(earlier) };
  } finally {
    await run.stop();
    await app.stop();
  }
}

/** Adds up the times that the steps list under a key of the log, and gives the longest. */
function totals(steps: string[], key: string): string {
  const sums = new Map<string, number>();
  for (const step of steps) {
    const listed = new RegExp(`${key}="([^"]*)"`).exec(step)?.[1] ?? "";
    for (const [, name = "", time] of listed.matchAll(/(?:^|, )(.+?) (\d+) ms/g))
      sums.set(name, (sums.get(name) ?? 0) + Number(time));
  }
  const longest = [...sums].sort((a, b) => b[1] - a[1]).slice(0, 11);
  return longest.map(([name, time]) => `${name} ${time}`).join(", ");
}

/** Gives the medians of those that finish, which Pillion must do every time. */
export async function contest<App extends Application>(name: string, rounds: number, jobs: Map<Contender, Job<App>>) {
  const entries = [...jobs].map(([contender, job]) => ({ contender, job, finished: [] as Outcome[] }));
  for (let round = 0; round < Math.min(rounds, MOST_ROUNDS); round++) {
    for (const { contender, job, finished } of entries) {
      await attempt(job, contender).then(
        (outcome) => finished.push(outcome),
        (error) => console.error(`${contender.name} did not finish in ${name}: ${String(error).slice(0, 600)}`),
      );
    }
  }
  for (const { contender: own, finished } of entries) {
    if (own !== PILLION && own !== WITH_FULL_REPLIES) continue;
    const steps = finished.at(-1)?.steps;
    assert(steps && finished.length === Math.min(rounds, MOST_ROUNDS), `${own.name} did not finish`);
    console.error(`${own.name}, ms by phase: ${totals(steps, "phases")}\n  waited for: ${totals(steps, "awaited")}`);
  }
  const of = (one: Contender, part: "time" | "characters") =>
    median(entries.find(({ contender }) => contender === one)?.finished.map((outcome) => outcome[part]) ?? []);
  const each = (some: Contender[], part: "time" | "characters") =>
    Object.fromEntries(some.map((one) => [one.name, of(one, part)] as const).filter(([, figure]) => figure > 0));
  return { of, each };
}
