// Keeps a tab's scroll position for the next time that it is loaded.
import { send } from "../send";

/** Reports the position now and whenever it changes, after going back to an earlier one. */
export function followScroll(from: { x: number; y: number }): void {
  const report = () => send({ scrolled: { x: Math.round(scrollX), y: Math.round(scrollY) } });
  addEventListener("scroll", report, { passive: true });
  if (from.x !== 0 || from.y !== 0) restore(from.x, from.y);
  report();
}

/** As Chromium does, it tries again while the page loads and grows, unless the person scrolls first. */
function restore(left: number, top: number): void {
  const scroll = () => scrollTo({ left, top, behavior: "instant" });
  scroll();
  if (document.readyState === "complete") return;
  const done = new AbortController();
  for (const type of ["DOMContentLoaded", "load"]) addEventListener(type, scroll, { signal: done.signal });
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => done.abort(), { signal: done.signal, capture: true, passive: true });
}
