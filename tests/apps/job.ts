import type { Application } from "./application.ts";
import type { Task } from "./task.ts";

export type Values = Record<string, string>;

/** A whole task in one application. Its test does it, and the sweep replays it with faults. */
export interface Job<App = Application, V extends Values = Values> {
  /** The parameters of its nth run, whose result differs from that of every other. */
  values(n: number): V;
  /** Gives the application what a run needs, whatever the runs before it have left. */
  prepare?(app: App, values: V): Promise<void>;
  perform(task: Task, app: App, values: V): Promise<void>;
  /** Throws unless the application's own data holds the result. */
  expectResult(app: App, values: V): Promise<void>;
}

/** Another word for each number. A flow takes any word with a digit for one that varies, which would be too easy. */
export const wordFor = (n: number) =>
  [...String(n).padStart(2, "0")]
    .map((digit) => ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru"][Number(digit)])
    .join("");
