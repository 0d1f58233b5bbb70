// The person's pointer while they comment: a click or a tap pins an element, and a drag pins an area.
// A finger scrolls instead, unless it has rested first.
import type { Signal } from "@preact/signals";
import type { Rect } from "../link/protocol";
import { ask } from "../link/socket";
import { toPage, toViewer } from "../stage/geometry";
import { sendMotion } from "../stage/input";
import { mouseAt } from "../stage/mouse";
import { addPin } from "./state";

const slop = 8;
const longPress = 400;

type Place = { clientX: number; clientY: number };

/** Runs work one at a time. Of the calls made meanwhile only the last follows. */
export function latestOnly<Args extends unknown[]>(work: (...args: Args) => Promise<void>): (...args: Args) => void {
  let next: Args | undefined;
  let busy = false;
  return async (...args) => {
    next = args;
    if (busy) return;
    for (busy = true; next; ) {
      const now = next;
      next = undefined;
      await work(...now).catch(() => {}); // The page may be between two documents.
    }
    busy = false;
  };
}

function between(one: Place, other: Place): Rect {
  const [a, b] = [toPage(one), toPage(other)];
  const side = (from: number, to: number) => Math.max(Math.abs(from - to), 1);
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: side(a.x, b.x), height: side(a.y, b.y) };
}

function scroll(at: Place, deltaX: number, deltaY: number): void {
  sendMotion({ call: "mouse", args: { ...mouseAt("wheel", at), deltaX, deltaY } });
}

/** `outline` gets what would be pinned now. */
export function point(surface: HTMLElement, outline: Signal<Rect | undefined>, signal: AbortSignal): void {
  let press: { start: PointerEvent; last: Place; doing?: "area" | "scroll" } | undefined;
  let hovering = false;
  const aim = latestOnly(async (at: Place) => {
    const box = await ask("aimPin", toPage(at));
    if (hovering && !press?.doing) outline.value = box;
  });
  const clear = () => {
    [press, hovering, outline.value] = [undefined, false, undefined];
  };
  const listen = <K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void) =>
    surface.addEventListener(type, handle, { signal, passive: false });

  listen("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    event.preventDefault();
    surface.setPointerCapture(event.pointerId);
    press = { start: event, last: event };
  });
  listen("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (!press) {
      hovering = true;
      return aim(event);
    }
    const { start, last } = press;
    const scrolls = start.pointerType === "touch" && event.timeStamp - start.timeStamp < longPress;
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > slop)
      press.doing ??= scrolls ? "scroll" : "area";
    if (press.doing === "area") outline.value = between(start, event);
    if (press.doing !== "scroll") return;
    scroll(start, toPage(last).x - toPage(event).x, toPage(last).y - toPage(event).y);
    press.last = event;
  });
  listen("pointerup", (event) => {
    if (!press || !event.isPrimary) return;
    const place = press.doing ? between(press.start, event) : { ...toPage(press.start), width: 0, height: 0 };
    if (press.doing !== "scroll") addPin(place, toViewer(place));
    clear();
  });
  listen("pointercancel", clear);
  listen("pointerleave", () => press || clear());
  listen("wheel", (event) => {
    event.preventDefault();
    outline.value = undefined;
    scroll(event, event.deltaX, event.deltaY);
  });
  // Either would land on the editor that has just opened, or on its backdrop.
  listen("touchend", (event) => event.preventDefault());
  listen("contextmenu", (event) => event.preventDefault());
}
