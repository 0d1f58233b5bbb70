/**
 * The condition of a breakpoint on each timer function. It hands the call to engine/timers.ts and never pauses. V8
 * compiles it for each call, so it must stay short.
 */
export default function reportTimer(eventName: string, timerFunction: string, [first, delay]: unknown[]): false {
  const source = String(first);
  const detail = `${timerFunction} ${Math.round(Number(delay)) || 0} ${window.event?.isTrusted ? window.event.type : ""} ${source.length} ${source.slice(0, 80)}`;
  window.dispatchEvent(new CustomEvent(eventName, { detail }));
  return false;
}
