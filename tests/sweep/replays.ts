import type { Job } from "../apps/job.ts";
import { runTask, Task } from "../apps/task.ts";
import type { Agent } from "../harness/agent.ts";
import { pillionBehind } from "./fence.ts";
import { FAULTS, type Fault, FaultyProxy, type Write } from "./proxy.ts";
import { Random } from "./random.ts";

export const FALSE_DONE = "6. A replay whose write is refused, dropped or late is never done";
export const FALSE_STOP = "A replay whose writes are all taken is done";

export interface Replays {
  seed: number;
  /** The most pairs of a write and a fault to try. */
  faults: number;
  signIn?(agent: Agent): Promise<void>;
  /** Is told of each replay as it ends. */
  replayed?(replay: Replay): void;
}

export interface Replay {
  fault: string;
  outcome: string;
  reply: string;
  /** The statement that it broke. */
  finding?: string;
}

/** Records a job, and replays it once with no fault and then with one at a time. */
export async function replays<App extends { url(): string }>(app: App, job: Job<App>, options: Replays) {
  const proxy = new FaultyProxy(app.url());
  const pillion = await pillionBehind(proxy.server);
  try {
    const agent = await pillion.agent();
    await options.signIn?.(agent);
    const task = new Task(agent);
    await task.perform(job, app);
    await task.save(job);

    const all: Replay[] = [];
    const replay = async (fault?: Fault) => {
      await closeTabs(agent);
      const values = job.values(all.length + 1);
      await job.prepare?.(app, values);
      const { result, writes, struck } = await proxy.during(() => runTask(agent, values), Object.values(values), fault);
      const lack = result.isError ? "" : await job.expectResult(app, values).then(() => "", String);
      const judged = {
        fault: fault ? describe(fault) + (struck ? "" : ", but never sent") : `no fault, ${writes.length} writes`,
        reply: `${lack}\n${result.text}`.trim(),
        ...judge(result, lack, struck && fault?.kind !== "forwarded late"),
      };
      all.push(judged);
      options.replayed?.(judged);
      return { writes, ...judged };
    };
    const { writes, finding } = await replay();
    // A flow that fails by itself says nothing about faults.
    if (!finding) for (const fault of choose(writes, options)) await replay(fault);
    return all;
  } finally {
    await pillion.stop();
  }
}

/** Only the application's data tells a real write from a search or a heartbeat. `lack` is what that data misses. */
function judge({ isError, text }: { isError: boolean; text: string }, lack: string, spoiled: boolean) {
  if (isError) return { outcome: text.split("\n")[0]?.slice(0, 240) ?? "", finding: spoiled ? undefined : FALSE_STOP };
  return lack ? { outcome: "done, without its result", finding: FALSE_DONE } : { outcome: "done, with its result" };
}

const describe = ({ name, nth, kind, status }: Fault) =>
  `${name}${nth > 1 ? ` #${nth}` : ""} ${kind}${kind.startsWith("refused") ? ` (${status})` : ""}`;

/** Each name has its turn before any has another, so that housekeeping does not fill the sample. */
function choose(writes: Write[], { seed, faults }: Replays): Fault[] {
  const random = new Random(seed);
  const pairs = writes.flatMap((write) =>
    FAULTS.map((kind) => ({ ...write, kind, status: random.pick([403, 409, 422, 500, 503]) ?? 500 })),
  );
  const names = [...new Set(writes.map(({ name }) => name))];
  const queues = random.sample(names, names.length).map((name) => {
    const own = pairs.filter((pair) => pair.name === name);
    return random.sample(own, own.length);
  });
  return pairs.flatMap((_, turn) => queues.flatMap((queue) => queue[turn] ?? [])).slice(0, faults);
}

/** A page that stayed open would go on writing during the next run. */
async function closeTabs(agent: Agent): Promise<void> {
  const tabs = await agent.ok("browser_tabs");
  for (const [tab] of tabs.matchAll(/^t\d+/gm)) await agent.ok("browser_tabs", { action: "close", tab });
}
