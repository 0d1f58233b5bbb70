import { signal } from "@preact/signals";
import { type Access, findAccess, isRefused } from "./key";
import type { Commands, Events, FrameHeader, Message } from "./protocol";

export const link = signal<"connecting" | "open" | "refused">("connecting");
/** Set when a pairing link was refused. */
export const notPaired = signal(false);

/** A command's failure. */
export class Refused extends Error {
  constructor(readonly why: Message) {
    super(why.code);
  }
}

const notConnected = () => new Refused({ code: "Pillion is not connected.", args: {} });

export interface Frame extends FrameHeader {
  jpeg: Blob;
}

type Heard = Events & { frame: Frame };
type Args<K extends keyof Commands> = Commands[K]["args"];

const longestPause = 3000;
const events = new EventTarget();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let socket: WebSocket | undefined;
let lastId = 0;
/** Every command names the tab that the person saw, so none lands in a tab that the view has just moved to. */
let seenTab = "";

export function on<K extends keyof Heard>(name: K, handle: (data: Heard[K]) => void): () => void {
  const listener = (event: Event) => handle((event as CustomEvent<Heard[K]>).detail);
  events.addEventListener(name, listener);
  return () => events.removeEventListener(name, listener);
}

/** Commands delayed while the view is switching to another tab, since they are meant for that one. */
let held: (() => void)[] | undefined;
/** These apply to what is on screen, or to no tab, so they are never delayed. */
const neverHeld = new Set<keyof Commands>(["drawn", "resize", "visible", "mouse", "touch", "suggest"]);
/** Text typed for a tab that never opened must not reach the previous tab. */
const typing = new Set<keyof Commands>(["key", "text", "compose", "paste"]);

function send(call: keyof Commands, args: unknown, id: number, tab?: string): void {
  if (held && tab === undefined && !neverHeld.has(call))
    held.push(() => (seenTab || !typing.has(call)) && send(call, args, id));
  else if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ call, id, tab: tab ?? seenTab, args }));
}

/** Sends a command whose result does not matter. A failure comes back as a reply with id 0. */
export function tell<K extends keyof Commands>(call: K, args: Args<K>, tab?: string): void {
  send(call, args, 0, tab);
}

/** `tab` is for a command that ends some time after the person began it, perhaps in another tab. */
export function ask<K extends keyof Commands>(call: K, args: Args<K>, tab?: string): Promise<Commands[K]["result"]> {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw notConnected();
    waiting.set(++lastId, { resolve, reject });
    send(call, args, lastId, tab);
  });
}

/** Counts the times that the person has moved the view. */
export const turns = signal(0);

/** Sends a command that moves the view, and delays later ones until it has. Its reply arrives after the new state. */
export function turn<K extends keyof Commands>(call: K, args: Args<K>): Promise<unknown> {
  turns.value++;
  return sendTurn(call, args);
}

function sendTurn<K extends keyof Commands>(call: K, args: Args<K>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (held) return void held.push(() => sendTurn(call, args).then(resolve, reject));
    const answer = ask(call, args);
    const later: (() => void)[] = [];
    held = later;
    const release = (tab: string) => {
      const viewed = seenTab;
      [held, seenTab] = [undefined, tab];
      for (const command of later) command();
      seenTab = viewed;
    };
    answer.then(
      () => release(seenTab),
      () => release(""),
    );
    answer.then(resolve, reject);
  });
}

/** Connects, and reconnects for as long as the key is accepted. */
export async function connect(): Promise<void> {
  // A link pasted over this page's address changes only the fragment.
  addEventListener("hashchange", () => location.reload());
  try {
    const access = await findAccess();
    for (let pause = 100; /^[\w-]+$/.test(access.key); pause = Math.min(pause * 2, longestPause)) {
      if (await converse(access)) pause = 100;
      else if (await isRefused(access)) break;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } catch {
    notPaired.value = true;
  }
  link.value = "refused";
}

/** Runs one connection to its end, and says whether it had opened. */
function converse({ url, key }: Access): Promise<boolean> {
  socket = new WebSocket(`${url.replace(/^http/, "ws")}/live`, ["pillion", `pillion.key.${key}`]);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    link.value = "open";
  };
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
    const message = typeof data === "string" ? JSON.parse(data) : { event: "frame", data: readFrame(data) };
    events.dispatchEvent(new CustomEvent(message.event, { detail: message.data }));
  };
  return new Promise((resolve) => {
    socket?.addEventListener("close", () => {
      for (const { reject } of waiting.values()) reject(notConnected());
      waiting.clear();
      resolve(link.value === "open");
      link.value = "connecting";
    });
  });
}

function readFrame(message: ArrayBuffer): Frame {
  const end = 2 + new DataView(message).getUint16(0);
  const header: FrameHeader = JSON.parse(new TextDecoder().decode(message.slice(2, end)));
  return { ...header, jpeg: new Blob([new Uint8Array(message, end)], { type: "image/jpeg" }) };
}

on("state", (state) => {
  seenTab = state.viewed;
});

on("reply", ({ id, result, error }) => {
  if (error) waiting.get(id)?.reject(new Refused(error));
  else waiting.get(id)?.resolve(result);
  waiting.delete(id);
});
