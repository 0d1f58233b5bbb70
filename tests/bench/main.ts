// The benchmark, run by build/bench.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { Site } from "../harness/site.ts";
import { CHROMIUM, PEER_LIST, PILLION, Run } from "./contenders.ts";
import { liveRows } from "./live.ts";
import * as measures from "./measures.ts";
import { SCRIPTS } from "./one-call.ts";
import { servePages } from "./pages.ts";
import { replay } from "./replay.ts";
import * as scale from "./scale.ts";

import { markdown, type Row } from "./table.ts";
import { TASKS } from "./tasks.ts";

const MEASURES: Record<string, (bench: measures.Bench) => Promise<Row[]>> = {
  cold: measures.coldStart,
  small: measures.smallStep,
  open: measures.openLarge,
  large: measures.largeStep,
  tenfold: measures.tenfoldStep,
  query: measures.query,
  timers: scale.apart(scale.timers),
  table: scale.apart(scale.table),
  pre: scale.apart(scale.pre),
  frames: scale.apart(scale.frames),
  replay,
  live: ({ rounds }) => liveRows(rounds),
  // Both mostly wait, and each counts only its own processes.
  idle: async (bench) => (await Promise.all([scale.apart(measures.idle)(bench), scale.tabs(bench)])).flat(),
  memory: measures.memory,
  ...TASKS,
  ...SCRIPTS,
};

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "7" }, alone: { type: "boolean" } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
const GROUPS: Record<string, string[]> = {
  pages: Object.keys(MEASURES).filter((name) => !(name in TASKS || name in SCRIPTS)),
  tasks: Object.keys(TASKS),
  scripts: Object.keys(SCRIPTS),
};
const chosen = (positionals.length > 0 ? positionals : ["pages"]).flatMap((name) => GROUPS[name] ?? name);
if (!Number.isInteger(rounds) || rounds < 1 || chosen.some((name) => !(name in MEASURES))) {
  console.error(`usage: build/bench [--rounds N] [--alone] [${Object.keys({ ...GROUPS, ...MEASURES }).join("] [")}]`);
  process.exit(1);
}

const load = loadavg()[0]?.toFixed(1);
const site = await new Site().start();
const pages = servePages(site);
const pillion = await Run.prepare(PILLION);
const peers = await Promise.all((values.alone ? [] : PEER_LIST).map((peer) => Run.prepare(peer)));
const runs = [pillion, ...peers];
const rows: Row[] = [];
try {
  for (const run of runs) await run.start();
  for (const [name, measure] of Object.entries(MEASURES)) {
    if (!chosen.includes(name)) continue;
    console.error(`==> ${name} (at ${process.uptime().toFixed(0)} s)`);
    try {
      // Every measure begins with each browser running and on a page that costs nothing.
      for (const run of runs) await run.open(pages.small, measures.BUTTON);
      rows.push(...(await measure({ rounds, pages, pillion, peers })));
    } catch (error) {
      console.error(`The measure ${name} failed, and has no rows:`, error);
      process.exitCode = 1;
    }
  }
} finally {
  console.log(
    markdown(
      rows,
      PEER_LIST.map((peer) => peer.name),
    ),
  );
  await Promise.allSettled(runs.map((run) => run.stop()));
  await site.stop();
}
const browser = execFileSync(CHROMIUM, ["--version"], { encoding: "utf8", stdio: "pipe" }).match(/\S+ [\d.]+/)?.[0];
console.log(
  `\nMedians of ${rounds} rounds (${3 * rounds} for short steps). ${availableParallelism()} cores of ${cpus()[0]?.model}, load ${load} at the start, ${browser}.`,
);
