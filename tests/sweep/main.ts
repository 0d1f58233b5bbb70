// Walks real applications or any address, run by `build/test sweep`.
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { APPLICATIONS, type Listing } from "../apps/all.ts";
import { fencedPillion } from "./fence.ts";
import { type Finding, walk } from "./walk.ts";

const listings: Record<string, Listing | undefined> = APPLICATIONS;
const { values, positionals } = parseArgs({
  options: { seed: { type: "string" }, steps: { type: "string", default: "40" } },
  allowPositionals: true,
});
const seed = Number(values.seed ?? randomInt(1e6));
const steps = Number(values.steps);
const targets = positionals.length ? positionals : Object.keys(listings);
if (![seed, steps].every(Number.isInteger) || !targets.every((name) => listings[name] || /^https?:\/\//.test(name))) {
  console.error(`usage: build/test sweep [--seed N] [--steps N] [${Object.keys(listings).join("|")}|ADDRESS]…`);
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

async function sweep(target: string) {
  const listing = listings[target];
  const app = listing?.create();
  try {
    await app?.start();
    const pillion = await fencedPillion(app?.url() ?? target);
    try {
      const agent = await pillion.agent();
      if (!listing || !app) return await walk(agent, { starts: [target], seed, steps, found });
      const starts = listing.starts.map((path) => app.url(path));
      return await walk(agent, { starts, seed, steps, found, signIn: () => listing.signIn(agent, app) });
    } finally {
      await pillion.stop();
    }
  } finally {
    await app?.stop();
  }
}

console.log(`Seed ${seed}`);
for (const target of targets) {
  if (stopped) break;
  console.log(`\n${target}`);
  try {
    const { findings, interrupted } = await sweep(target);
    console.log(`  ${steps} steps, ${findings.length} findings, ${interrupted} checks cut short`);
    for (const { count, step, kind } of findings)
      if (count > 1) console.log(`    ${count} times from step ${step}: ${kind}`);
  } catch (error) {
    console.error("  The walk failed:", error);
    process.exitCode = 1;
  }
}
