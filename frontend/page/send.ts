declare global {
  /** The binding that Go adds to each of its isolated worlds. The page's own scripts cannot reach it. */
  function pillionSend(payload: string): void;
}

/** Tells Go something from inside an isolated world. */
export function send(message: unknown): void {
  pillionSend(JSON.stringify(message));
}

/** send for a listener that also runs where Go has added no binding. */
export function sendIfBound(message: unknown): void {
  if (typeof pillionSend === "function") send(message);
}
