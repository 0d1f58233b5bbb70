import { timerPrefix } from "../words.generated";

type InspectorConsole = Console & { context(): Console };

/**
 * The condition of a breakpoint on each timer function: it reports the call and never pauses. The callback's source
 * identifies the timer, so that a loop can be distinguished from a debounce.
 */
export default function reportTimer(timerFunction: string, [callback, delay]: unknown[]): false {
  const source = String(callback);
  const milliseconds = timerFunction === "requestAnimationFrame" ? 0 : Math.max(0, Math.round(Number(delay) || 0));
  const inInput =
    window.event?.isTrusted === true &&
    /^(pointer|mouse|click|dblclick|key|input|change|submit|focus|blur|drop|drag)/.test(window.event.type);
  // A console of its own, because the page may have wrapped the methods of the global one.
  (console as InspectorConsole)
    .context()
    .debug(timerPrefix, milliseconds, inInput, timerFunction, milliseconds, source.length, source.slice(0, 80));
  return false;
}
