import type { Agent } from "../harness/agent.ts";
import type { Check, Move, Violation } from "./check.ts";
import { diffs } from "./diffs.ts";
import { edits } from "./edits.ts";
import { errors } from "./errors.ts";
import { type Line, linesOf, unquoted } from "./lines.ts";
import { chooseMove, ENDS_SESSION, ESCAPE } from "./moves.ts";
import { names } from "./names.ts";
import { linkAround } from "./oracle.ts";
import { Interrupted, Page } from "./page.ts";
import { Random } from "./random.ts";
import { refusals } from "./refusals.ts";
import { words } from "./words.ts";

// They begin in this order and judge in the reverse, so that no other check acts between a diff and its snapshots.
const CHECKS: Check[] = [errors, names, words, edits, refusals, diffs];
const STEPS_PER_START = 10;

export interface Walk {
  /** Addresses of one origin. */
  starts: string[];
  seed: number;
  steps: number;
  /** Runs before each return to a start. */
  signIn?(): Promise<void>;
  /** Is told of each finding when it first occurs. */
  found?(finding: Finding): void;
}

export interface Finding extends Violation {
  statement: string;
  step: number;
  address: string;
  call: string;
  count: number;
}

/** Returns the findings, and how many checks a navigation, a dialog or a lost element cut short. */
export async function walk(agent: Agent, { starts, seed, steps, signIn, found }: Walk) {
  const page = new Page(agent);
  const { origin } = new URL(starts[0] ?? "");
  const findings = new Map<string, Finding>();
  let interrupted = 0;
  const attempt = <T>(work: Promise<T>) =>
    work.catch((error) => {
      if (!(error instanceof Interrupted)) throw error;
      interrupted++;
    });
  let earlier: Line[] = [];
  let visits = 0;
  for (let step = 0; step < steps; step++) {
    // A step has its own choices, so that a page that differs a little does not change all later ones.
    const random = new Random(seed + Math.imul(step, 0x9e3779b9));
    let address = await tidy(page, random);
    if (step % STEPS_PER_START === 0 || !address.startsWith(`${origin}/`)) {
      await page.call("browser_navigate", { url: "about:blank" });
      await tidy(page, random);
      await signIn?.();
      const { text } = await page.call("browser_navigate", { url: starts[visits++ % starts.length] });
      address = await tidy(page, random);
      if (text.includes("NAVIGATION_FAILED") || !address.startsWith(`${origin}/`)) throw new Error(text);
      page.latest = "";
      await attempt(page.whole());
    }
    const lines = linesOf(page.latest);
    // An old line may be stale, hidden or covered by now, which brings the refusals that statement 5 is about.
    const chosen = chooseMove(random.next() < 0.15 && earlier.length ? earlier : lines, random);
    const move = (await leaves(page, chosen, origin)) ? ESCAPE : chosen;
    earlier = lines;

    const judges = [];
    for (const check of CHECKS) judges.unshift({ check, judge: await attempt(check.watch(page, move, random)) });
    const { text } = await page.act(move.action);
    if (unquoted(text).includes("A dialog is open")) await tidy(page, random);
    for (const { check, judge } of judges) {
      for (const violation of (judge && (await attempt(judge(text)))) ?? []) {
        const { statement } = check;
        const call = JSON.stringify(move.action);
        const key = statement + violation.kind;
        const finding = findings.get(key) ?? { ...violation, statement, step, address, call, count: 0 };
        findings.set(key, finding);
        if (++finding.count === 1) found?.(finding);
      }
    }
  }
  return { findings: [...findings.values()], interrupted };
}

/** Closes extra tabs and answers dialogs, and returns the address of the tab that is left. */
async function tidy(page: Page, random: Random): Promise<string> {
  const tabs = async () => [...unquoted((await page.call("browser_tabs")).text).matchAll(/^(t\d+) (?:"" )?(\S+)/gm)];
  const [first, ...extra] = await tabs();
  if (!first) return "";
  for (const [, tab] of extra) await page.call("browser_tabs", { action: "close", tab });
  if (extra.length) await page.call("browser_tabs", { action: "select", tab: first[1] });
  // One dialog may lead to another, but a page may also open them without end.
  for (let answers = 0; answers < 5; answers++) {
    const { text } = await page.call("browser_snapshot", { maxChars: 400 });
    if (!text.includes("DIALOG_OPEN")) break;
    const op = text.includes("beforeunload") || random.next() < 0.5 ? "accept" : "dismiss";
    await page.act({ op, ref: "dialog" });
  }
  return (await tabs())[0]?.[2] ?? "";
}

/** Whether a move would follow a link to another origin, or sign out. */
async function leaves(page: Page, { action, line }: Move, origin: string): Promise<boolean> {
  if (action.op !== "click" || !line) return false;
  const link = await page.run(linkAround, line.ref).catch(() => "");
  if (typeof link !== "string" || link === "" || link.startsWith("javascript:")) return false;
  return !link.startsWith(`${origin}/`) || ENDS_SESSION.test(link);
}
