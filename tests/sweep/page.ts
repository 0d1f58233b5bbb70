import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Agent, Args, Reply } from "../harness/agent.ts";
import { everyElement } from "./oracle.ts";

/** The page went away or stopped answering during a check, which therefore proves nothing. */
export class Interrupted extends Error {}

/** An agent's current tab, as the walk and its checks use it. */
export class Page {
  /** Every reply since this was last emptied. */
  readonly replies: Reply[] = [];
  /** The latest whole snapshot, for those who only choose from it. */
  latest = "";

  constructor(readonly agent: Agent) {}

  async call(tool: string, args: Args = {}): Promise<Reply> {
    const reply = await this.agent.call(tool, args);
    this.replies.push(reply);
    return reply;
  }

  act(action: Args): Promise<Reply> {
    return this.call("browser_act", { actions: [action] });
  }

  async snapshot(args: Args = {}): Promise<string> {
    const { text, isError } = await this.call("browser_snapshot", args);
    if (isError) throw new Interrupted(text);
    return text;
  }

  /** The snapshot from top to bottom. Reading it does not change what the next diff starts from. */
  async whole(mode = "tree"): Promise<string> {
    const path = this.newFile();
    const said = await this.snapshot({ mode, path });
    if (said.includes("… time ran out")) throw new Interrupted(said);
    const text = take(path);
    if (mode === "tree") this.latest = text;
    return text;
  }

  /** Runs a function of the oracle in the page, on the element of `ref` if there is one. */
  async run<T>(script: (target: Element) => T, ref?: string): Promise<T> {
    const path = this.newFile();
    // tsx wraps inner functions in calls of __name.
    const expression = `(target) => {
      const __name = (f) => f, everyElement = ${everyElement};
      return (${script})(target) ?? null;
    }`;
    const { text, isError } = await this.agent.call("browser_eval", { expression, ref, path });
    if (text.startsWith("SCRIPT_ERROR") && /ReferenceError|SyntaxError/.test(text))
      throw new Error(`The oracle's ${script.name} is broken: ${text}`);
    if (isError) throw new Interrupted(text);
    return JSON.parse(take(path));
  }

  private newFile(): string {
    return join(this.agent.workDir, `${randomUUID()}.txt`);
  }
}

function take(path: string): string {
  const text = readFileSync(path, "utf8");
  rmSync(path);
  return text;
}
