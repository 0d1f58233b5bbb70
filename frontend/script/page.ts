// The page that a script is given, and those that it opens.
import { Dialog, Download } from "./events";
import { lineOf } from "./host";
import { Keyboard, Mouse } from "./input";
import { expressionOf, Finder, type Locator, type Timed } from "./locator";
import { lacks, only, Strict, text } from "./strict";
import { type Events, Tab, tabs } from "./tab";

type Listener = (event: never) => unknown;
type Loading = Timed & { waitUntil?: string };
type Waiting = Timed & { predicate?: Listener };

/** What Pillion tells of a tab. */
interface Standing {
  url: string;
  parts: Record<string, string>;
  title: string;
  status: number;
  loads: string[];
}

export const pages = new Map<Tab, Page>();

export const pageOf = (tab: Tab): Page => pages.get(tab) ?? new Page(tab);

function globOf(glob: string): RegExp {
  const tokens: Record<string, string> = { "**": ".*", "*": "[^/]*", "{": "(", "}": ")", ",": "|" };
  const source = glob.replace(/\*\*|[*{}]|,(?=[^{]*\})|[\\^$.+?()[\]|]/g, (token) => tokens[token] ?? `\\${token}`);
  return new RegExp(`^${glob.startsWith("/") ? "\\w+://[^/]*" : ""}${source}/?$`);
}

export class Page extends Finder {
  readonly keyboard = new Keyboard(this._tab);
  readonly mouse = new Mouse(this._tab);
  private readonly _listening = new Map<Listener, () => void>();

  constructor(tab: Tab) {
    super(tab);
    pages.set(tab, this);
  }

  private async _navigate(args: Record<string, unknown>, options?: Loading) {
    only(options, "timeout", "waitUntil");
    const { status, url } = await this._tab.step<Standing>({ do: "navigate", args });
    if (options?.waitUntil === "networkidle") await this.waitForLoadState("networkidle", { timeout: options.timeout });
    return { status: () => status, ok: () => status < 300, url: () => url };
  }

  goto = (url: string, options?: Loading) => this._navigate({ url: text(url, "The address") }, options);
  goBack = (options?: Loading) => this._navigate({ action: "back" }, options);
  goForward = (options?: Loading) => this._navigate({ action: "forward" }, options);
  reload = (options?: Loading) => this._navigate({ action: "reload" }, options);
  close = () => this._tab.step({ do: "close" });
  isClosed = () => this._tab.closed;
  context = () => context;
  url = () => (this._tab.now({ do: "page" }, lineOf()) as Standing).url;
  title = async () => (await this._tab.step<Standing>({ do: "page", name: "title" })).title;
  waitForTimeout = (ms: number) => this._tab.sleep(Number(ms) || 0);

  content(): Promise<string> {
    return this._tab.step({ do: "read", query: this.locator("html")._query(), name: "outerHTML", need: "one" });
  }

  setDefaultTimeout(ms: number): void {
    this._tab.timeouts = { target: ms, wait: ms };
  }

  async waitForURL(wanted: string | RegExp | ((url: object) => boolean), options?: Loading): Promise<void> {
    const holds = ({ url, parts, loads }: Standing) =>
      loads.includes("domcontentloaded") &&
      (typeof wanted === "function"
        ? wanted({ ...parts, href: url, toString: () => url })
        : url.search(wanted instanceof RegExp ? wanted : globOf(wanted)) >= 0);
    await this._tab.poll(
      { do: "page" },
      holds,
      `the address is ${wanted}`,
      only(options, "timeout", "waitUntil").timeout,
    );
  }

  async waitForLoadState(state = "load", options?: Timed): Promise<void> {
    const holds = ({ loads }: Standing) => loads.includes(state);
    await this._tab.poll({ do: "page" }, holds, `the page has reached ${state}`, only(options, "timeout").timeout);
  }

  async waitForSelector(selector: string, options?: Timed & { state?: string }): Promise<Locator> {
    const first = this.locator(selector).first();
    await first.waitFor(options);
    return first;
  }

  async waitForFunction(code: unknown, arg?: unknown, options?: Timed & { polling?: unknown }): Promise<void> {
    const request = { do: "tool", name: "eval", args: { expression: expressionOf(code, arg, false) } } as const;
    await this._tab.poll(request, Boolean, String(code), only(options, "timeout", "polling").timeout);
  }

  evaluate(code: unknown, arg?: unknown): Promise<unknown> {
    return this._tab.step({ do: "tool", name: "eval", args: { expression: expressionOf(code, arg, false) } });
  }

  $eval = (selector: string, code: unknown, arg?: unknown) => this.locator(selector).first().evaluate(code, arg);
  $$eval = (selector: string, code: unknown, arg?: unknown) => this.locator(selector).evaluateAll(code, arg);
  snapshot = (options: object = {}) => this._tab.step({ do: "tool", name: "snapshot", args: { ...options } });
  extract = (options: object = {}) => this._tab.step({ do: "tool", name: "extract", args: { ...options } });
  askUser = (message: string) => this._tab.step({ do: "ask", name: text(message, "The message") });

  on(name: keyof Events, listener: Listener): this {
    const tab = this._tab;
    const wrappers: { [Name in keyof Events]: (event: Events[Name]) => unknown } = {
      dialog: (news) => new Dialog(tab, news),
      download: (news) => new Download(tab, news),
      popup: pageOf,
      close: pageOf,
    };
    if (!Object.hasOwn(wrappers, name)) throw lacks("A page's events", name, Object.keys(wrappers));
    // What a listener throws must end the script, and not pass for the failure of a step.
    const heard = (event: never): void => void (async () => listener(wrappers[name](event) as never))();
    const listeners: Set<typeof heard> = tab.listeners[name];
    listeners.add(heard);
    this._listening.set(listener, () => listeners.delete(heard));
    return this;
  }

  off(_name: string, listener: Listener): this {
    this._listening.get(listener)?.();
    return this;
  }

  once(name: keyof Events, listener: Listener): this {
    const first: Listener = (event) => this.off(name, first) && listener(event);
    return this.on(name, first);
  }

  waitForEvent(name: keyof Events, options?: Waiting | Listener): Promise<unknown> {
    const given = typeof options === "function" ? { predicate: options } : only(options, "timeout", "predicate");
    let event: unknown;
    const listener: Listener = (heard) => {
      if (given.predicate?.(heard) ?? true) event ??= heard;
    };
    this.on(name, listener);
    return this._tab.until(() => event, `a ${name} comes`, given.timeout).finally(() => this.off(name, listener));
  }
}

// Playwright's older calls take a selector first. Here they are strict too.
const bySelector = [
  ...["click", "dblclick", "hover", "focus", "fill", "type", "press", "check", "uncheck", "setChecked"],
  ...["selectOption", "setInputFiles", "innerText", "textContent", "innerHTML", "inputValue", "getAttribute"],
  ...["isVisible", "isHidden", "isChecked", "isEnabled", "isDisabled"],
];
for (const name of bySelector) {
  Object.defineProperty(Page.prototype, name, {
    value(this: Page, selector: string, ...args: unknown[]) {
      const locator = this.locator(selector);
      return Reflect.apply(Reflect.get(locator, name), locator, args);
    },
  });
}

class BrowserContext extends Strict {
  pages = () => tabs.filter((tab) => !tab.closed).map(pageOf);

  async newPage(): Promise<Page> {
    const tab = new Tab("");
    await tab.step({ do: "navigate", args: { url: "about:blank", newTab: true } });
    return pageOf(tab);
  }

  waitForEvent(name: string, options?: Timed): Promise<Page> | undefined {
    if (name !== "page") throw lacks("A context's events", name, ["page"]);
    const known = tabs.length;
    return tabs[0]?.until(() => tabs[known] && pageOf(tabs[known]), "a page opens", only(options, "timeout").timeout);
  }
}

export const context = new BrowserContext();
