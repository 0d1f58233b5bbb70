// Walks real applications or any address, and replays their jobs with faults. Run by `build/test sweep`.
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { APPLICATIONS, type Listing } from "../apps/all.ts";
import { fencedPillion } from "./fence.ts";
import { type Replay, replays } from "./replays.ts";
import { type Finding, walk } from "./walk.ts";

const listings: Record<string, Listing | undefined> = APPLICATIONS;
const { values, positionals } = parseArgs({
  options: {
    seed: { type: "string" },
    steps: { type: "string", default: "40" },
    faults: { type: "string", default: "4" },
  },
  allowPositionals: true,
});
const seed = Number(values.seed ?? randomInt(1e6));
const steps = Number(values.steps);
const faults = values.faults === "all" ? Number.MAX_SAFE_INTEGER : Number(values.faults);
const targets = positionals.length ? positionals : Object.keys(listings);
if (
  ![seed, steps, faults].every(Number.isInteger) ||
  !targets.every((name) => listings[name] || /^https?:\/\//.test(name))
) {
  console.error(
    `usage: build/test sweep [--seed N] [--steps N] [--faults N|all] [${Object.keys(listings).join("|")}|ADDRESS]…`,
  );
  process.exit(2);
}

// Ctrl+C also reaches Pillion and the application. The walk then fails, and removes their folders.
let stopped = false;
process.once("SIGINT", () => {
  stopped = true;
});

function found({ statement, step, address, call, evidence }: Finding) {
  console.log(`  ${statement}\n    seed ${seed}, step ${step}, ${address}\n    ${call}`);
  console.log(evidence.slice(0, 500).replace(/^/gm, "    "));
  process.exitCode = 1;
}

async function walkOver(target: string) {
  const listing = listings[target];
  const app = listing?.create();
  try {
    await app?.start();
    const pillion = await fencedPillion(app?.url() ?? target);
    try {
      const agent = await pillion.agent();
      const starts = listing && app ? listing.starts.map((path) => app.url(path)) : [target];
      const signIn = listing && app && (() => listing.signIn(agent, app));
      const { findings, interrupted } = await walk(agent, { starts, seed, steps, found, signIn });
      console.log(`  ${steps} steps, ${findings.length} findings, ${interrupted} checks cut short`);
      for (const { count, step, kind } of findings)
        if (count > 1) console.log(`    ${count} times from step ${step}: ${kind}`);
    } finally {
      await pillion.stop();
    }
  } finally {
    await app?.stop();
  }
}

function replayed({ fault, outcome, finding, reply }: Replay) {
  console.log(`  ${fault}: ${outcome}`);
  if (!finding) return;
  console.log(`${finding}\nseed ${seed}\n${reply.slice(0, 1000)}`.replace(/^/gm, "    "));
  process.exitCode = 1;
}

async function replayJob({ create, job, signIn }: Listing) {
  // It is started anew, because the walk may have deleted what the job needs.
  const app = create();
  try {
    await app.start();
    const all = await replays(app, job, { seed, faults, replayed, signIn: (agent) => signIn(agent, app) });
    console.log(`  ${all.length} replays, ${all.filter(({ finding }) => finding).length} findings`);
  } finally {
    await app.stop();
  }
}

const failed = (what: string) => (error: unknown) => {
  console.error(`  ${what} failed:`, error);
  process.exitCode = 1;
};

console.log(`Seed ${seed}`);
for (const target of targets) {
  if (stopped) break;
  console.log(`\n${target}`);
  const listing = listings[target];
  if (steps > 0) await walkOver(target).catch(failed("The walk"));
  if (faults > 0 && listing && !stopped) await replayJob(listing).catch(failed("The replays"));
}
