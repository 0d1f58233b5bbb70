// A scripted agent that does one action a call, by ref, and reads the page only when it has no ref for its target.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { act, type Hands, type Run, type ToolCall } from "./contenders.ts";

const APPEARS_WITHIN_MS = 15_000;

/** An element: a pattern for its line, words that a search finds it by, and which of the matching lines it is. */
export interface Target {
  line: RegExp;
  words?: string;
  index?: number;
}

export const named = (role: string, name: string, index = 0): Target => ({
  line: new RegExp(`\\b(${role}) "[^"\\w]*${name.replace(/[()|.]/g, "\\$&")}`),
  words: name,
  index,
});

export class Operator {
  /** What it had to read. Of the reads that wait for an element, only the last counts. */
  characters = 0;
  private known = "";
  /** A file that the last reply linked in place of a snapshot. */
  private linked = "";
  private readonly hands: Hands;

  constructor(private readonly run: Run) {
    this.hands = run.contender.hands;
  }

  async open(url: string): Promise<void> {
    this.known = "";
    await this.call(this.run.contender.navigate(url));
  }

  click = (target: Target) => this.act(target, this.run.contender.click);
  fill = (target: Target, text: string) => this.act(target, (ref) => this.hands.fill(ref, text));
  select = (target: Target, option: string) => this.act(target, (ref) => this.hands.select(ref, option));
  press = (keys: string) => this.call(this.hands.press(keys));

  async type(target: Target, text: string): Promise<void> {
    const { type } = this.hands;
    if (typeof type === "function") return this.act(target, (ref) => type(ref, text));
    await this.click(target);
    await this.call(type.atFocus(text));
  }

  /** A click after which what it has read is out of date. */
  async follow(target: Target): Promise<void> {
    await this.act(target, this.run.contender.click, true);
  }

  /** A drag to a point or onto an element, or a double click. No peer's default tools can drag to a point. */
  async point(op: "drag" | "double_click", target: Target, to?: Target | { toX: number; toY: number }): Promise<void> {
    const end = to && "line" in to ? { to: await this.refOf(to) } : to;
    await this.act(target, (ref) => act({ op, ref, ...end }));
  }

  /** Waits until the page shows something. */
  async see(target: Target): Promise<void> {
    await this.lineOf(target, /./);
  }

  private async act(target: Target, callFor: (ref: string) => ToolCall, leaves = false): Promise<void> {
    const attempt = async () => {
      const ref = await this.refOf(target);
      if (leaves) this.known = "";
      await this.call(callFor(ref));
    };
    await attempt().catch((error) => {
      if (error instanceof NotShown) throw error;
      this.known = this.linked = ""; // The ref may have been an old one.
      return attempt();
    });
  }

  async call([tool, args]: ToolCall): Promise<void> {
    const call: ToolCall = [tool, { ...args, ...this.hands.quietly }];
    const reply = await this.run.call(call);
    if (process.env.PILLION_TEST_SHOW_REPLIES) console.error(call, reply);
    this.characters += reply.length;
    this.linked = /\[Snapshot\]\(([^)]+)\)/.exec(reply)?.[1] ?? "";
    if (!this.linked) this.learn(reply);
  }

  /** A newer line of an element replaces the older one, and a diff's removed lines go. */
  private learn(text: string): void {
    const { ref } = this.run.contender;
    const lines = new Map(this.known.split("\n").map((line) => [ref.exec(line)?.[1] ?? line, line]));
    for (const line of text.split("\n")) {
      const key = ref.exec(line)?.[1] ?? line;
      if (/^- +\[e\d/.test(line)) lines.delete(key);
      else lines.set(key, line);
    }
    this.known = [...lines.values()].join("\n");
  }

  private async refOf(target: Target): Promise<string> {
    const { ref } = this.run.contender;
    return ref.exec(await this.lineOf(target, ref))?.[1] ?? "";
  }

  private async lineOf(target: Target, having: RegExp): Promise<string> {
    const among = (text: string) =>
      text
        .split("\n")
        .filter((line) => target.line.test(line) && having.test(line))
        .at(target.index ?? 0);
    const remembered = among(this.known);
    if (remembered) return remembered;
    let text = "";
    for (const end = Date.now() + APPEARS_WITHIN_MS; Date.now() < end; await pause(100)) {
      for (const read of this.hands.reads(target.words, this.linked)) {
        text =
          typeof read === "string"
            ? readFileSync(resolve(this.run.workDir, read), "utf8")
            : await this.run.call(read).catch(String);
        const line = among(text);
        if (!line) continue;
        this.characters += text.length;
        if (process.env.PILLION_TEST_SHOW_REPLIES) console.error(read, text);
        if (!this.hands.refsLast) this.known = "";
        this.learn(text);
        return line;
      }
      this.linked = "";
    }
    if (process.env.PILLION_TEST_SHOW_REPLIES) console.error(text);
    throw new NotShown(`its snapshot has no ${target.words ?? target.line.source}`);
  }
}

class NotShown extends Error {}
