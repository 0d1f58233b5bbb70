import { listen } from "./listen";

let lastKey: KeyboardEvent | undefined;

export function watchKeys(): void {
  listen("keydown", (event) => {
    lastKey = event;
  });
}

/** Whether the page prevented the default of this key, if that was its last. It says so once. */
export function tookKey(key: string): boolean {
  const took = lastKey?.key === key && lastKey.defaultPrevented;
  lastKey = undefined;
  return took;
}
