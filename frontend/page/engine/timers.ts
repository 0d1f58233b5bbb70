// Follows the page's timers for Go's ledger, without touching them. A breakpoint on each timer function reports its calls
// as events. All worlds of a document number their timers in one sequence and fire them in order, so a timer that is set
// here just before the page's gives its id, and marks the moment at which it fires.
import { sendIfBound } from "../send";
import { isActing, shownCount } from "./changes";
import { closest, is, nextFrame } from "./tree";

const oneFrame = 16;
const longestFollowed = 2000;
/** Each call slows the page, and one that gets a mark several times as much. So a script is followed only this far. */
const floodSize = 256;
const markCost = 8;
const inputEvents =
  /^(pointer|mouse|(dbl|aux)?click|contextmenu|key|(before)?input|change|submit|focus|blur|drop|drag|paste)/;

interface Timer {
  id: number;
  delay: number;
  origin: string;
  interval: boolean;
  inInput: boolean;
  debounce: boolean;
}

/** What the running script has done so far. */
let batch: { set: Map<number | string, Timer>; cleared: number[]; calls: number; clearedLast: boolean } | undefined;
/** The ids of the page's timers that have a mark. A mark's own id is one less. */
const marked = new Set<number>();
/** Counts the edits until a frame has passed, since frameworks often start a debounce in an effect after the event. */
let freshEdits = 0;

function report(timers: object): void {
  sendIfBound({ timers });
}

function flush(): void {
  if (batch && batch.calls >= floodSize) report({ unseen: true });
  if (batch && batch.set.size + batch.cleared.length > 0)
    report({ set: [...batch.set.values()], cleared: batch.cleared });
  batch = undefined;
}

/** Sets a mark before a timer that the page is about to set, and returns the id that it will get. */
function mark(delay: number, interval: boolean): number {
  let shown = 0;
  const before = setTimeout(() => {
    shown = shownCount();
    report({ firing: id });
    if (!interval) marked.delete(id);
    // The page's timer was set a moment after this one.
    setTimeout(async () => {
      await nextFrame();
      report({ fired: id, quiet: shown === shownCount(), repeats: marked.delete(id) });
    }, 1);
  }, delay);
  const id = Number(before) + 1;
  if (delay > longestFollowed) clearTimeout(before);
  if (marked.size > 10 * floodSize) marked.clear();
  marked.add(id);
  return id;
}

function onCall(event: Event): void {
  if (!batch) queueMicrotask(flush);
  batch ??= { set: new Map(), cleared: [], calls: 0, clearedLast: false };
  if (batch.calls >= floodSize) return;
  const [name = "", given, during = "", length, ...words] = String((event as CustomEvent).detail).split(" ");
  batch.calls += Number(given) > oneFrame ? markCost : 1;
  if (batch.calls >= floodSize) report({ unseen: true });
  const follows = batch.clearedLast;
  batch.clearedLast = name.startsWith("clear");
  if (batch.clearedLast) {
    const id = Number(words[0]);
    if (!marked.delete(id)) return;
    clearTimeout(id - 1);
    if (!batch.set.delete(id)) batch.cleared.push(id);
    return;
  }
  const [delay, interval] = [Math.max(0, Number(given)), name === "setInterval"];
  const origin = [name, delay, length, ...words].join(" ");
  const inInput = inputEvents.test(during);
  const id = delay > oneFrame ? mark(delay, interval) : 0;
  const debounce = freshEdits > 0 || (inInput && follows);
  batch.set.set(id || origin, { id, delay, origin, interval, inInput, debounce });
}

async function onEdit(): Promise<void> {
  if (!isActing()) return;
  freshEdits++;
  await nextFrame();
  freshEdits--;
}

export function watchTimers(eventName: string): void {
  addEventListener(eventName, onCall);
  for (const type of ["input", "change"]) addEventListener(type, onEdit, true);
}

/** Whether a click on a node would load another document, unless a script takes it over. */
export function leadsAway(node: Node): boolean {
  const link = closest(node, "a[href]");
  const withoutHash = (address: string) => address.split("#")[0];
  return (
    link instanceof HTMLAnchorElement &&
    window === top &&
    /^https?:$/.test(link.protocol) &&
    !is(link, "[target],[download],[onclick],[role]") &&
    withoutHash(link.href) !== withoutHash(location.href)
  );
}
