// Pages that are costly in one way, at their usual size and at ten times that.
import { setTimeout as pause } from "node:timers/promises";
import { descendants } from "../harness/processes.ts";
import { memoryOf, sharedMemoryOf } from "../harness/usage.ts";
import { PILLION, PLAYWRIGHT, Run } from "./contenders.ts";
import { type Bench, BUTTON, medians, timed } from "./measures.ts";
import { limitRow, type Row, ratioRow } from "./table.ts";

/** Megabytes of Pillion and all its processes, with each shared page counted once. */
function memoryInAll(run: Run): number {
  const backend = run.home.endpoint.pid;
  return [backend, ...descendants(backend).map(({ pid }) => pid)].reduce((sum, pid) => sum + sharedMemoryOf(pid), 0);
}

function memoryRow(where: string, run: Run): Row {
  const others = { "with Chromium": memoryInAll(run) };
  return limitRow(`own memory of the backend ${where}`, "MB", memoryOf(run.home.endpoint.pid), 60, others);
}

/** Gives a measure a Pillion of its own, since the history cache keeps a huge page for minutes, and then works to drop it. */
export function apart(measure: (bench: Bench) => Promise<Row[]>) {
  return async (bench: Bench): Promise<Row[]> => {
    const pillion = await Run.prepare(PILLION);
    try {
      await (await pillion.start()).open(bench.pages.small, BUTTON);
      return await measure({ ...bench, pillion });
    } finally {
      await pillion.stop();
    }
  };
}

/** The median times of a click on a page's Count button, by its ref and by its role and name. */
async function clicks({ rounds, pillion }: Bench, url: string): Promise<{ byRef: number; byName: number }> {
  await pillion.open(url, BUTTON);
  let count = 0;
  const [byRef = Number.NaN, byName = Number.NaN] = await medians(rounds, [false, true], (described) => {
    const sign = new RegExp(`Clicked ${++count} times`);
    return timed(() => (described ? pillion.stepByName(sign) : pillion.step(sign)));
  });
  return { byRef, byName };
}

export async function timers({ rounds, pages, pillion, peers }: Bench): Promise<Row[]> {
  const runs = [pillion, ...peers.filter((run) => run.contender === PLAYWRIGHT)];
  const rows: Row[] = [];
  for (const count of [3000, 30_000]) {
    for (const run of runs) await run.open(pages.timers(count), BUTTON);
    const [own = Number.NaN, peer = Number.NaN] = await medians(rounds, runs, async (run, round) => {
      const sign = new RegExp(`Clicked ${round} times in ([\\d.]+) ms`);
      return Number(sign.exec(await run.step(sign))?.[1]);
    });
    const measure = `a handler that sets ${count.toLocaleString("en")} timers`;
    rows.push(ratioRow(measure, own, { [PLAYWRIGHT.name]: peer }, 3, PLAYWRIGHT.name));
  }
  return rows;
}

export async function table(bench: Bench): Promise<Row[]> {
  const usual = await clicks(bench, bench.pages.table(2000));
  const tenfold = await clicks(bench, bench.pages.table(20_000));
  const memory = memoryRow("with 20,000 rows", bench.pillion);
  const { byName, byRef } = await clicks(bench, bench.pages.table(50_000));
  return [
    ratioRow("click by name among 20,000 table rows", tenfold.byName, { "2,000 rows": usual.byName }, 10, "2,000 rows"),
    ratioRow("click by name among 50,000 table rows", byName, { "by ref": byRef }, 2, "by ref"),
    memory,
  ];
}

export async function pre(bench: Bench): Promise<Row[]> {
  const usual = await clicks(bench, bench.pages.pre(0.5));
  const tenfold = await clicks(bench, bench.pages.pre(5));
  return [
    ratioRow("step beside a `<pre>` of 5 MB", tenfold.byRef, { "0.5 MB": usual.byRef }, 10, "0.5 MB"),
    memoryRow("with that `<pre>`", bench.pillion),
  ];
}

export async function frames(bench: Bench): Promise<Row[]> {
  const usual = await clicks(bench, bench.pages.frames(20));
  const { byRef, byName } = await clicks(bench, bench.pages.frames(200));
  return [
    ratioRow("click by ref with 200 frames", byRef, { "20 frames": usual.byRef }, 3, "20 frames"),
    ratioRow("click by name with 200 frames", byName, { "20 frames": usual.byName }, 3, "20 frames"),
    memoryRow("with 200 frames", bench.pillion),
  ];
}

/** One agent opens 90 tabs and ends, and another keeps 10. */
export async function tabs({ pages }: Bench): Promise<Row[]> {
  const run = await Run.prepare(PILLION);
  try {
    await run.home.launch();
    const open = async (name: string, count: number) => {
      const agent = await run.home.agent({ name });
      for (let n = 0; n < count; n++) await agent.ok("browser_navigate", { url: pages.small, newTab: true });
      return agent;
    };
    await open("staying", 10);
    const withTen = memoryInAll(run);
    const leaving = await open("leaving", 90);
    const allInUse = memoryInAll(run);
    await leaving.close();
    await pause(50_000);
    const others = { "10 tabs": withTen, "100 in use": allInUse };
    return [limitRow("memory with 100 tabs, 90 of them unused for 50 s", "MB", memoryInAll(run), 1000, others)];
  } finally {
    await run.stop();
  }
}
