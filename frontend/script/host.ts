// The one way out of a script: a request to Pillion, which flows/scripting answers before the script goes on.
import type { Reading } from "../page/query";

/** A locator as locator.Query has it. */
export interface Query {
  ref: string;
  steps: { words: string; parts: string; frame: boolean }[];
  names: { role?: string; name?: string; label?: string; exact: boolean }[];
  at?: number[];
}

export interface Request {
  do: "act" | "keys" | "navigate" | "read" | "page" | "pause" | "tool" | "ask" | "close" | "download" | "log" | "end";
  tab?: string;
  query?: Query;
  to?: Query;
  /** A tool's name, a reading, or the text of a log or a request to the person. */
  name?: Reading | (string & {});
  /** Whether a query stands for one element that is waited for, for at most one, or for all. */
  need?: "one" | "some" | "all";
  args?: Record<string, unknown>;
  timeout?: number;
}

export interface DialogNews {
  id: number;
  type: string;
  message: string;
  default: string;
}

export interface DownloadNews {
  id: string;
  tab: string;
  name: string;
  url: string;
}

export interface Response {
  value?: unknown;
  /** Its number lets Pillion word it in full if the script does not catch it. */
  error?: { code: string; message: string; number: number; unsent: boolean };
  /** The tab that the request ran in, and the dialog that is open there. */
  tab: string;
  dialog?: DialogNews;
  /** What has happened since the last response. */
  opened?: { tab: string; opener: string }[];
  closed?: string[];
  downloads?: DownloadNews[];
}

const timeouts = ["TIMEOUT", "TARGET_NOT_FOUND", "TARGET_COVERED", "TARGET_DISABLED"];

/** A failure that a script may catch. */
export class StepError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly line: number,
    readonly number = 0,
  ) {
    super(message);
    this.name = timeouts.includes(code) ? "TimeoutError" : "Error";
  }
}

let exchange: (request: string) => string;

export function connect(host: typeof exchange): void {
  exchange = host;
}

export function send(request: Request, line: number): Response {
  return JSON.parse(exchange(JSON.stringify({ ...request, line })));
}

let latestLine = 0;

/** The script's line in an error's stack. Where there is none, as in a chain of promises, it is the latest one. */
export function lineOf(error: unknown = new Error()): number {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  latestLine = Number(/\bscript:(\d+)/.exec(stack)?.[1] ?? latestLine);
  return latestLine;
}
