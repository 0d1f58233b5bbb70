import type { Commands, Mouse } from "../link/protocol";
import { tell } from "../link/socket";
import { onMac, tab } from "../store";
import { keyOf, type Platforms } from "./keys";

type Motion = { call: "mouse"; args: Mouse } | { call: "touch"; args: Commands["touch"]["args"] };

export interface Input {
  call: keyof Commands;
  args: Commands[keyof Commands]["args"];
}

let held: Input[] | undefined;
let pending: Motion | undefined;
let sentThisFrame = false;

export function platforms(): Platforms {
  return { viewerIsMac: onMac, browserIsMac: tab.peek()?.mac ?? false };
}

function send(input: Input): void {
  if (held) held.push(input);
  else tell(input.call, input.args);
}

function flush(): void {
  if (pending) send(pending);
  pending = undefined;
}

function nextFrame(): void {
  sentThisFrame = pending !== undefined;
  if (sentThisFrame) requestAnimationFrame(nextFrame);
  flush();
}

/** Keeps input back until `choose` has said which of it the page gets. */
export async function holdInput(choose: (held: Input[]) => Promise<Input[]>): Promise<void> {
  const mine: Input[] = [];
  const meantFor = tab.peek();
  held = mine;
  const chosen = await choose(mine);
  if (held === mine) held = undefined;
  if (tab.peek()?.document !== meantFor?.document) return;
  for (const { call, args } of chosen) tell(call, args, meantFor?.id);
}

/** Sends input at once, after any motion that came before it. */
export function sendInput<K extends keyof Commands>(call: K, args: Commands[K]["args"]): void {
  flush();
  send({ call, args });
}

/** Presses and releases a key that the person did not. */
export function pressKey(key: KeyboardEventInit): void {
  const press = new KeyboardEvent("keydown", key);
  for (const kind of ["down", "up"] as const) sendInput("key", keyOf(kind, press, false, platforms()));
}

/** Sends a move or a wheel turn. The first of an animation frame goes at once, and the rest are merged. */
export function sendMotion(motion: Motion): void {
  if (pending?.call !== motion.call || pending.args.kind !== motion.args.kind) flush();
  if (pending?.call === "mouse" && motion.call === "mouse") {
    motion.args.deltaX += pending.args.deltaX;
    motion.args.deltaY += pending.args.deltaY;
  }
  pending = motion;
  if (!sentThisFrame) nextFrame();
}
