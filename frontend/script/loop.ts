// The event loop. Each turn does one thing, so that a failure that nobody catches ends the script before its next step.
import { lineOf, StepError } from "./host";

interface Waiter {
  /** Settles the waiter, or says that it must go on waiting. */
  isOver(): boolean;
  due: number;
  /** Waits for at most so long, and less if the page changes. */
  pause(ms: number): void;
}

/** A dialog's answer goes before the steps, which cannot run while it is open. */
const answers: (() => void)[] = [];
const steps: (() => void)[] = [];
const waiters = new Set<Waiter>();
let checked = false;

/** What a step returns when it was not sent, and should be tried once more. */
export const AGAIN = Symbol();

export function enqueue<T>(run: (line: number) => T | typeof AGAIN, isAnswer = false): Promise<T> {
  const line = lineOf();
  return new Promise((resolve, reject) => {
    const task = () => {
      try {
        const result = run(line);
        if (result === AGAIN) steps.unshift(task);
        // A step that opens a dialog is over once that is answered.
        else if (answers.length > 0 && !isAnswer) steps.unshift(() => resolve(result));
        else resolve(result);
      } catch (error) {
        reject(error);
      }
    };
    (isAnswer ? answers : steps).push(task);
  });
}

/** Resolves to what `check` gives, once that is not undefined. Without `what`, the end of the time is no failure. */
export function until<T>(
  check: (line: number) => T | undefined,
  ms: number,
  pause: (ms: number, line: number) => void,
  what?: string,
): Promise<T> {
  const [line, due] = [lineOf(), Date.now() + ms];
  checked = false;
  return new Promise((resolve, reject) => {
    const isOver = () => {
      try {
        const result = check(line);
        if (result === undefined && Date.now() < due) return false;
        if (result !== undefined || !what) resolve(result as T);
        else reject(new StepError("TIMEOUT", `After ${ms} ms, this did not hold: ${what}.`, line));
      } catch (error) {
        reject(error);
      }
      return true;
    };
    waiters.add({ isOver, due, pause: (time) => pause(time, line) });
  });
}

/** Does the next thing, and is false if there is none. Once the script has returned, nothing is waited for. */
export function advance(hasReturned: boolean): boolean {
  const checks = answers.length === 0 && !checked && !hasReturned;
  if (checks) {
    checked = true;
    for (const waiter of [...waiters]) if (waiter.isOver()) waiters.delete(waiter);
    return true;
  }
  checked = false;
  const task = answers.shift() ?? steps.shift();
  const [soonest] = hasReturned ? [] : [...waiters].sort((a, b) => a.due - b.due);
  if (task) task();
  else soonest?.pause(soonest.due - Date.now());
  return task !== undefined || soonest !== undefined;
}
