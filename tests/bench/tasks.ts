// Times the jobs, and says where Pillion's time went.
import assert from "node:assert/strict";
import type { Application } from "../apps/application.ts";
import { until } from "../harness/wait.ts";
import {
  AGENT_BROWSER,
  type Contender,
  DEVTOOLS,
  EARLIER,
  PILLION,
  PLAYWRIGHT,
  Run,
  WITH_FULL_REPLIES,
} from "./contenders.ts";
import { django, gitea, type Job, jupyterlab, nodeRed } from "./jobs.ts";
import { BEST, type Bench, timed } from "./measures.ts";
import { Operator } from "./operator.ts";
import { median, type Row, ratioRow } from "./table.ts";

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
  const logged = () => (contender.snapshot === PILLION.snapshot ? (run.home.log.match(/msg=step .*/g) ?? []) : []);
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

type Target = [limit: number, of: string, contenders: Contender[]];

const PEER_TARGETS: Target[] = [
  [0.8, "the faster of the two that wait", [PLAYWRIGHT, DEVTOOLS]],
  [1.4, AGENT_BROWSER.name, [AGENT_BROWSER]],
];

function measure<App extends Application>(name: string, job: Job<App>, targets: Target[]) {
  return async ({ rounds, peers }: Bench): Promise<Row[]> => {
    const compared = peers.length > 0 ? targets : [];
    const contenders = [PILLION, WITH_FULL_REPLIES, ...compared.flatMap((target) => target[2])];
    const outcomes = new Map(contenders.map((contender) => [contender, [] as Outcome[]]));
    for (let round = 0; round < Math.min(rounds, MOST_ROUNDS); round++) {
      for (const [contender, finished] of outcomes) {
        await attempt(job, contender).then(
          (outcome) => finished.push(outcome),
          (error) => console.error(`${contender.name} did not finish in ${name}: ${String(error).slice(0, 600)}`),
        );
      }
    }
    const of = (contender: Contender, part: "time" | "characters") =>
      median(outcomes.get(contender)?.map((outcome) => outcome[part]) ?? []);
    const each = (some: Contender[], part: "time" | "characters") =>
      Object.fromEntries(some.map((one) => [one.name, of(one, part)] as const).filter(([, figure]) => figure > 0));
    for (const own of [PILLION, WITH_FULL_REPLIES]) {
      const steps = outcomes.get(own)?.at(-1)?.steps;
      assert(steps && outcomes.get(own)?.length === Math.min(rounds, MOST_ROUNDS), `${own.name} did not finish`);
      console.error(`${own.name}, ms by phase: ${totals(steps, "phases")}\n  waited for: ${totals(steps, "awaited")}`);
    }
    const [task, time] = [`a task in ${name}`, of(PILLION, "time")];
    const rows = compared.map(([limit, what, some]) => ratioRow(task, time, each(some, "time"), limit, what));
    rows.push(ratioRow(`${task} with full replies`, of(WITH_FULL_REPLIES, "time"), { brief: time }, 1.3, "brief"));
    if (compared !== PEER_TARGETS) return rows;
    const read = each(contenders.slice(2), "characters");
    return [
      ...rows,
      { ...ratioRow(`text read for ${task}`, of(PILLION, "characters"), read, 0.2, BEST), unit: "characters" },
    ];
  };
}

export const TASKS = {
  django: measure("Django's admin", django, PEER_TARGETS),
  gitea: measure("Gitea", gitea, PEER_TARGETS),
  jupyterlab: measure("JupyterLab", jupyterlab, PEER_TARGETS),
  // No peer's default tools can drag to a point.
  "node-red": measure("Node-RED", nodeRed, [[0.45, EARLIER.name, [EARLIER]]]),
};
