// Makes sure that a press lands on its target, and tells Go whether it did.

import { send } from "../send";
import { elementAt, type Point, reaches } from "./aim";
import { sinceChanged, slides } from "./changes";
import { noteLook } from "./looks";
import { boxesOf, isScriptless, lineage, nextFrame } from "./tree";

const pressEvents = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const hoverTimeout = 200;
const guardTime = 20_000;
// Script that moves an element on a timer may rest for several frames between steps.
const stepTime = 120;
// As long as Go waits for a target to be still.
const longestSlide = 3000;

let watched: { place: string; arrived: Promise<boolean> } | undefined;
let duty: { expires: number; onMove?: () => void; onPress?: (event: MouseEvent) => void } | undefined;

function placeOf(target: Node): string {
  const box = boxesOf(target)[0];
  return box ? [box.x, box.y, box.width, box.height].map(Math.round).join() : "";
}

let lastPressed: EventTarget | undefined;

export function wasPressed(element: Element): boolean {
  return element === lastPressed;
}

function onPointer(event: Event): void {
  if (event.type === "pointerdown" && event.isTrusted) lastPressed = event.composedPath()[0];
  if (!duty || performance.now() > duty.expires || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (event.type === "pointermove") duty.onMove?.();
  else duty.onPress?.(event);
}

/** Listens from before the page's scripts run, so that the guard receives each event first. */
export function watchPointer(): void {
  for (const type of ["pointermove", ...pressEvents]) addEventListener(type, onPointer, true);
}

export function disarm(): void {
  duty = undefined;
}

/** Notes where the target is before the pointer moves to it. */
export function approach(target: Node): void {
  // Again, because document.open() drops every listener.
  watchPointer();
  const arrived = new Promise<boolean>((resolve) => {
    // The browser delivers a move at the start of a frame, so this waits for that same frame.
    duty = { expires: performance.now() + guardTime, onMove: () => nextFrame().then(() => resolve(true)) };
    setTimeout(resolve, hoverTimeout, false);
  });
  watched = { place: placeOf(target), arrived };
}

/** While the pointer moves: checks that the target stayed, and guards the press that follows. */
export async function arm(
  target: Node,
  point: Point,
  wantStill: boolean,
): Promise<"ready" | "unguarded" | "moving" | "astray"> {
  if (isScriptless()) return "unguarded";
  const around = [...lineage(target)];
  const hovered = await watched?.arrived;
  if (wantStill && around.some((element) => sinceChanged(element) < stepTime && element.hasAttribute("style"))) {
    await new Promise((resolve) => setTimeout(resolve, stepTime));
  }
  const sliding = (element: Element) => element.getAnimations().some((animation) => slides(animation, longestSlide));
  const moving = placeOf(target) !== watched?.place || around.some(sliding);
  if ((wantStill && moving) || !reaches(elementAt(point), target)) return "moving";
  // The browser routes input to a frame by where it last drew it, which lags behind a scroll.
  if (window !== top && !hovered) return "astray";

  const { nodeName, textContent } = target;
  const isEqual = (other: Node) => other.nodeName === nodeName && other.textContent === textContent;
  let hit: boolean | undefined;
  const onPress = (event: MouseEvent) => {
    // Each press of a double click is checked, since the first may have moved things.
    if (hit === undefined || (hit && event.type === "pointerdown")) {
      const pressed = elementAt({ x: event.clientX, y: event.clientY });
      const redrawn = hit && !target.isConnected && pressed !== null && [...lineage(pressed)].some(isEqual);
      hit = reaches(pressed, target) || Boolean(redrawn);
      send({ press: hit ? "hit" : "missed" });
    }
    if (hit && event.type === "pointerup") send({ press: "released" });
    if (hit) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  noteLook(target);
  duty = { expires: performance.now() + guardTime, onPress };
  return "ready";
}

export function frame(): Promise<boolean> {
  return nextFrame();
}

/** Once this is answered, all that was sent before it has arrived. */
export function ping(): void {}
