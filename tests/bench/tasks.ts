// Times the jobs, done one action a call.
import type { Application } from "../apps/application.ts";
import {
  AGENT_BROWSER,
  type Contender,
  DEVTOOLS,
  EARLIER,
  PILLION,
  PLAYWRIGHT,
  WITH_FULL_REPLIES,
} from "./contenders.ts";
import { contest } from "./contest.ts";
import { django, gitea, type Job, jupyterlab, nodeRed } from "./jobs.ts";
import { BEST, type Bench } from "./measures.ts";
import { type Row, ratioRow } from "./table.ts";

type Target = [limit: number, of: string, contenders: Contender[]];

const PEER_TARGETS: Target[] = [
  [0.8, "the faster of the two that wait", [PLAYWRIGHT, DEVTOOLS]],
  [1.4, AGENT_BROWSER.name, [AGENT_BROWSER]],
];

function measure<App extends Application>(name: string, job: Job<App>, targets: Target[]) {
  return async ({ rounds, peers }: Bench): Promise<Row[]> => {
    const compared = peers.length > 0 ? targets : [];
    const contenders = [PILLION, WITH_FULL_REPLIES, ...compared.flatMap((target) => target[2])];
    const { of, each } = await contest(name, rounds, new Map(contenders.map((contender) => [contender, job])));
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
