// What browser_run's code runs on: a subset of Playwright's API, in an engine that has nothing but the language.
import { connect, lineOf, StepError, send } from "./host";
import { advance } from "./loop";
import { context, pageOf, pages } from "./page";
import { Tab } from "./tab";

function plain(_: string, value: unknown): unknown {
  if (value instanceof Promise) return "[a promise: add await]";
  if (value instanceof Set || value instanceof Map) return [...value];
  if (value instanceof Error || value instanceof RegExp || typeof value === "bigint") return String(value);
  return value;
}

const written = (value: unknown) =>
  typeof value === "string" || value instanceof Error ? String(value) : (JSON.stringify(value, plain) ?? "undefined");

const missing = {
  expect: "Use locator.waitFor, or read the value and throw.",
  document: "Use page.evaluate or a locator.",
  window: "Use page.evaluate.",
  fetch: "Use page.evaluate.",
  URL: "Use page.evaluate, or a pattern.",
  require: "A script has no modules, files or network.",
  process: "A script has no environment. Pass values in params.",
};

function defineGlobals(tab: Tab, params: unknown): void {
  const log = (...values: unknown[]) => void send({ do: "log", name: values.map(written).join(" ") }, 0);
  const timers = new Set<number>();
  let lastTimer = 0;
  Object.assign(globalThis, {
    page: pageOf(tab),
    context,
    params,
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
    setTimeout(run: () => void, ms = 0) {
      const timer = ++lastTimer;
      timers.add(timer);
      void tab.sleep(ms).then(() => timers.delete(timer) && run());
      return timer;
    },
    clearTimeout: (timer: number) => void timers.delete(timer),
  });
  for (const [name, advice] of Object.entries(missing)) {
    const get = () => {
      throw new ReferenceError(`There is no ${name} here. ${advice}`);
    };
    Object.defineProperty(globalThis, name, { get });
  }
}

function fail(error: unknown): void {
  const { code, number, line } = error instanceof StepError ? error : { code: "", number: 0, line: lineOf(error) };
  const message = error instanceof StepError ? error.message : written(error);
  send({ do: "end", args: { failure: { code, number, message } } }, line);
}

/**
 * Starts a script, and returns its loop's turn. The engine calls that until the request "end", which never returns,
 * and gives it any rejection that nothing handles.
 */
export default function start(host: (request: string) => string, input: string, body: (...args: unknown[]) => unknown) {
  connect(host);
  const { tab: id, params } = JSON.parse(input);
  const tab = new Tab(id);
  defineGlobals(tab, params);
  let returned: { value: unknown } | undefined;
  void (async () => {
    returned = { value: await body(pageOf(tab), params) };
  })();
  return (...unhandled: unknown[]) => {
    try {
      if (unhandled.length > 0) throw unhandled[0];
      if (advance(returned !== undefined)) return;
      if (!returned) throw new Error("The script waits for a promise that nothing will settle.");
      if ([...pages.values()].some(({ mouse }) => mouse._way.length > 0))
        throw new Error("mouse.down had no mouse.up, so it was not sent.");
      send({ do: "end", name: returned.value === undefined ? "" : JSON.stringify(returned.value, plain) }, 0);
    } catch (error) {
      fail(error);
    }
  };
}
