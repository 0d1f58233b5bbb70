// Times the jobs, each done in one call.
import type { Application } from "../apps/application.ts";
import * as batches from "./batches.ts";
import { type Contender, PILLION, PLAYWRIGHT, type ToolCall, WITH_BATCH } from "./contenders.ts";
import { contest } from "./contest.ts";
import * as jobs from "./jobs.ts";
import type { Bench } from "./measures.ts";
import * as scripts from "./scripts.ts";
import { limitRow, type Row, ratioRow } from "./table.ts";

const MOST_CHARACTERS = 1500;

function measure<App extends Application>(
  name: string,
  job: jobs.Job<App>,
  script: (app: App) => string,
  batch: (app: App) => string[][],
) {
  const entry = (contender: Contender, callFor: (app: App) => ToolCall): [Contender, jobs.Job<App>] => [
    contender,
    { ...job, work: (agent, app) => agent.call(callFor(app)) },
  ];
  const own = entry(PILLION, (app) => ["browser_run", { code: script(app) }]);
  const others = new Map([
    entry(PLAYWRIGHT, (app) => ["browser_run_code_unsafe", { code: `async (page) => {${script(app)}}` }]),
    entry(WITH_BATCH, (app) => ["agent_browser_batch", { commands: batch(app), bail: true, omitCommand: true }]),
  ]);
  return async ({ rounds, peers }: Bench): Promise<Row[]> => {
    const { of, each } = await contest(name, rounds, new Map([own, ...(peers.length > 0 ? others : [])]));
    const [what, compared] = [`a script in ${name}`, [...others.keys()]];
    return [
      ratioRow(what, of(PILLION, "time"), each(compared, "time"), 1, "the fastest peer"),
      limitRow(
        `text read for ${what}`,
        "characters",
        of(PILLION, "characters"),
        MOST_CHARACTERS,
        each(compared, "characters"),
      ),
    ];
  };
}

export const SCRIPTS = {
  "django-script": measure("Django's admin", jobs.django, scripts.django, batches.django),
  "gitea-script": measure("Gitea", jobs.gitea, scripts.gitea, batches.gitea),
  "jupyterlab-script": measure("JupyterLab", jobs.jupyterlab, scripts.jupyterlab, batches.jupyterlab),
  "node-red-script": measure("Node-RED", jobs.nodeRed, scripts.nodeRed, batches.nodeRed),
};
