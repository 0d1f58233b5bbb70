// Makes whatever the subset lacks fail at once, with the name of the nearest thing that exists.

/** Where the nearest name is not the one that is spelled most alike. */
const instead: Record<string, string> = {
  $: "locator(selector)",
  $$: "locator(selector).all()",
  ariaSnapshot: "snapshot",
  screenshot: "snapshot, or browser_screenshot after the script",
  route: "browser_mock before the script",
  request: "evaluate",
  elementHandle: "evaluate",
  elementHandles: "all",
  evaluateHandle: "evaluate",
  dispatchEvent: "click or evaluate",
  tap: "click",
  blur: 'press("Tab")',
  frame: "frameLocator",
  frames: "frameLocator",
  waitForNavigation: "waitForURL",
  waitForResponse: "an action by itself, which waits for its requests",
  waitForRequest: "an action by itself, which waits for its requests",
  viewportSize: "evaluate",
  setViewportSize: "browser_emulate before the script",
  filechooser: "setInputFiles on the button",
  length: "count()",
  forEach: "all()",
  map: "all()",
};

function pairsOf(word: string): string[] {
  return Array.from(word, (_, at) => word.toLowerCase().slice(at, at + 2));
}

export function lacks(owner: string, name: string, names: string[]): TypeError {
  const likeness = (other: string) =>
    pairsOf(name).filter((pair) => pairsOf(other).includes(pair)).length / (name.length + other.length);
  const nearest = Object.hasOwn(instead, name) ? instead[name] : names.sort((a, b) => likeness(b) - likeness(a))[0];
  return new TypeError(`${owner} has no ${name} here. The nearest is ${nearest}.`);
}

/** What the language itself looks for on any object. */
const probed = ["then", "toJSON"];

/** The base of each object that a script is given. Members that start with an underscore are internal. */
export class Strict {}

Object.setPrototypeOf(
  Strict.prototype,
  new Proxy(
    {},
    {
      get(plain, name, object) {
        if (typeof name === "symbol" || name in plain || probed.includes(name)) return Reflect.get(plain, name);
        const names: string[] = [];
        for (let from = object; from !== Strict.prototype; from = Object.getPrototypeOf(from))
          names.push(...Object.getOwnPropertyNames(from).filter((own) => !/^(_|constructor)/.test(own)));
        throw lacks(object.constructor.name, name, names);
      },
    },
  ),
);

/** Options that change nothing, since Pillion paces its input and never skips a check. */
const harmless = ["delay", "noWaitAfter", "force", "steps", "strict"];

export function only<T extends object>(options: T | undefined, ...known: (keyof T & string)[]): Partial<T> {
  const stranger = Object.keys(options ?? {}).find((name) => ![...known, ...harmless].includes(name));
  if (stranger) throw lacks("This call's options", stranger, [...known, ...harmless]);
  return options ?? {};
}

export function text(value: unknown, name: string): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  throw new TypeError(`${name} must be a string, and is ${value instanceof Promise ? "a promise: add await" : value}.`);
}
