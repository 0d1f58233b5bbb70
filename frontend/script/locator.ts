// Locators: how they are built, read and acted on.
import { type Part, type Reading, roleStates } from "../page/query";
import type { Query, Request } from "./host";
import { parseSelector, wordsOf } from "./selector";
import { only, Strict, text } from "./strict";
import type { Tab } from "./tab";

type Text = string | RegExp;
type Point = { x: number; y: number };
type Exact = { exact?: boolean };
export type Timed = { timeout?: number };
export type Clicking = Timed & { button?: string; clickCount?: number; modifiers?: string[]; position?: Point };
type Filter = { hasText?: Text; hasNotText?: Text; has?: Locator; hasNot?: Locator; visible?: boolean };
type ByRole = Exact & { name?: Text; includeHidden?: boolean } & Extract<Part, { by: "role" }>["states"];
type Choice = string | { label?: string; value?: string; index?: number };
type Option = { label: string; value: string; selected: boolean };

/** One call of a locator, in the script's own words. */
interface Step {
  words: string;
  parts: Part[];
  frame?: boolean;
}

function written(value: unknown): string {
  if (value instanceof RegExp || value instanceof Locator) return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(([name, member]) => `${name}: ${written(member)}`);
  return `{ ${members.join(", ")} }`;
}

export function clickOp({ button = "left", clickCount = 1 }: Clicking): string {
  const op = { left1: "click", left2: "double_click", right1: "right_click" }[button + clickCount];
  if (!op) throw new TypeError("The clicks here are left, double and right. To select a text, use selectText.");
  return op;
}

/** A call of a function, or an expression as it is. */
export function expressionOf(code: unknown, arg: unknown, takesElement: boolean): string {
  if (typeof code === "string" && arg === undefined) return code;
  if (arg instanceof Locator) throw new TypeError("A locator cannot be an argument. Use its own evaluate.");
  return `(element) => (${code})(${takesElement ? "element, " : ""}${JSON.stringify(arg)})`;
}

/** What a page, a frame and a locator share. */
export class Finder extends Strict {
  constructor(
    readonly _tab: Tab,
    readonly _ref = "",
    readonly _steps: Step[] = [],
  ) {
    super();
  }

  protected _then(name: string, args: unknown[], ...parts: Part[]): Locator {
    const words = `${name}(${args.flatMap((arg) => (arg === undefined ? [] : written(arg))).join(", ")})`;
    return new Locator(this._tab, this._ref, [...this._steps, { words, parts }]);
  }

  /** The element that a snapshot has given this ref. */
  ref(ref: string): Locator {
    return new Locator(this._tab, text(ref, "A ref"));
  }

  locator(selector: string | Locator, filter?: Filter): Locator {
    const ref = typeof selector === "string" && /^(?:aria-ref=|ref=|@)?(e\d+)$/.exec(selector)?.[1];
    const parts = (): Part[] =>
      selector instanceof Locator
        ? [{ by: "any", lists: selector._lists() }]
        : parseSelector(text(selector, "A selector"));
    const found = ref ? this.ref(ref) : this._then("locator", [selector], ...parts());
    return filter ? found.filter(filter) : found;
  }

  frameLocator(selector: string): FrameLocator {
    return this.locator(selector).contentFrame();
  }

  getByRole(role: string, options?: ByRole): Locator {
    const { name, exact, includeHidden, ...states } = only(options, "name", "exact", "includeHidden", ...roleStates);
    return this._then("getByRole", [role, options], {
      by: "role",
      role: text(role, "A role").toLowerCase(),
      name: name === undefined ? undefined : wordsOf(name, exact),
      states,
      hidden: includeHidden === true,
    });
  }

  getByText(words: Text, options?: Exact): Locator {
    return this._then("getByText", [words, options], {
      by: "text",
      words: wordsOf(words, only(options, "exact").exact),
    });
  }

  getByLabel(words: Text, options?: Exact): Locator {
    const label = wordsOf(words, only(options, "exact").exact);
    return this._then("getByLabel", [words, options], { by: "label", words: label });
  }

  getByPlaceholder(words: Text, options?: Exact): Locator {
    return this._byAttribute("getByPlaceholder", "placeholder", words, options);
  }

  getByAltText(words: Text, options?: Exact): Locator {
    return this._byAttribute("getByAltText", "alt", words, options);
  }

  getByTitle(words: Text, options?: Exact): Locator {
    return this._byAttribute("getByTitle", "title", words, options);
  }

  getByTestId(id: Text): Locator {
    return this._then("getByTestId", [id], { by: "attribute", name: "data-testid", words: wordsOf(id, true) });
  }

  private _byAttribute(call: string, name: string, given: Text, options?: Exact): Locator {
    const words = wordsOf(given, only(options, "exact").exact);
    return this._then(call, [given, options], { by: "attribute", name, words });
  }
}

export class FrameLocator extends Finder {
  owner(): Locator {
    return new Locator(this._tab, this._ref, this._steps.slice(0, -1));
  }

  first(): FrameLocator {
    return this.nth(0);
  }

  last(): FrameLocator {
    return this.nth(-1);
  }

  nth(index: number): FrameLocator {
    return this.owner().nth(index).contentFrame();
  }
}

export class Locator extends Finder {
  override toString(): string {
    return [...(this._ref ? [`ref("${this._ref}")`] : []), ...this._steps.map(({ words }) => words)].join(".");
  }

  toJSON(): string {
    return String(this);
  }

  /** Its parts within its own document, for use inside another locator. */
  _lists(): Part[][] {
    if (this._ref) throw new TypeError("A ref cannot be inside another locator. Start the chain with it.");
    return [this._steps.slice(this._steps.findLastIndex(({ frame }) => frame) + 1).flatMap(({ parts }) => parts)];
  }

  _query(at?: Point): Query {
    const names: Query["names"] = [];
    const withNames = (_: string, part?: Part) => {
      const words = part?.by === "role" ? part.name : part?.by === "label" ? part.words : undefined;
      if (!part || !words || !("text" in words)) return part;
      const name = part.by === "role" ? { role: part.role, name: words.text } : { label: words.text };
      return { ...part, printed: names.push({ ...name, exact: words.exact }) - 1 };
    };
    const steps = this._steps.map(({ words, parts, frame = false }) => ({
      words,
      parts: JSON.stringify(parts, withNames),
      frame,
    }));
    return { ref: this._ref, steps, names, at: at && [at.x, at.y] };
  }

  filter(options: Filter = {}): Locator {
    const given = only(options, "hasText", "hasNotText", "has", "hasNot", "visible");
    const parts: Part[] = [];
    for (const by of ["hasText", "hasNotText"] as const) if (by in given) parts.push({ by, words: wordsOf(given[by]) });
    for (const by of ["has", "hasNot"] as const) if (given[by]) parts.push({ by, lists: given[by]._lists() });
    if (given.visible !== undefined) parts.push({ by: "visible", is: given.visible });
    return this._then("filter", [options], ...parts);
  }

  and(other: Locator): Locator {
    return this._then("and", [other], { by: "and", lists: other._lists() });
  }

  or(other: Locator): Locator {
    return this._then("or", [other], { by: "or", lists: other._lists() });
  }

  first(): Locator {
    return this._then("first", [], { by: "nth", index: 0 });
  }

  last(): Locator {
    return this._then("last", [], { by: "nth", index: -1 });
  }

  nth(index: number): Locator {
    if (!Number.isInteger(index)) throw new TypeError(`nth needs a whole number, and has ${index}.`);
    return this._then("nth", [index], { by: "nth", index });
  }

  contentFrame(): FrameLocator {
    return new FrameLocator(this._tab, this._ref, [
      ...this._steps,
      { words: "contentFrame()", parts: [], frame: true },
    ]);
  }

  private _reading(name: Reading | "count" | "box", need: Request["need"], attribute?: string): Request {
    return { do: "read", query: this._query(), name, need, args: { attribute } };
  }

  private _read<T>(name: Reading | "box", options?: Timed, attribute?: string): Promise<T> {
    return this._tab.step<T>(this._reading(name, "one", attribute), only(options, "timeout").timeout);
  }

  count(): Promise<number> {
    return this._tab.step(this._reading("count", "all"));
  }

  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  allInnerTexts(): Promise<string[]> {
    return this._tab.step(this._reading("innerText", "all"));
  }

  allTextContents(): Promise<string[]> {
    return this._tab.step(this._reading("textContent", "all"));
  }

  innerText(options?: Timed): Promise<string> {
    return this._read("innerText", options);
  }

  textContent(options?: Timed): Promise<string> {
    return this._read("textContent", options);
  }

  innerHTML(options?: Timed): Promise<string> {
    return this._read("innerHTML", options);
  }

  inputValue(options?: Timed): Promise<string> {
    return this._read("inputValue", options);
  }

  getAttribute(name: string, options?: Timed): Promise<string | null> {
    return this._read("attribute", options, text(name, "An attribute's name"));
  }

  boundingBox(options?: Timed): Promise<object | null> {
    return this._read("box", options);
  }

  isChecked(options?: Timed): Promise<boolean> {
    return this._read("checked", options);
  }

  isEditable(options?: Timed): Promise<boolean> {
    return this._read("editable", options);
  }

  isEnabled(options?: Timed): Promise<boolean> {
    return this._read("enabled", options);
  }

  async isDisabled(options?: Timed): Promise<boolean> {
    return !(await this.isEnabled(options));
  }

  async isVisible(): Promise<boolean> {
    return (await this._tab.step<boolean[]>(this._reading("visible", "some")))[0] === true;
  }

  async isHidden(): Promise<boolean> {
    return !(await this.isVisible());
  }

  async waitFor(options?: Timed & { state?: string }): Promise<void> {
    const { state = "visible", timeout } = only(options, "state", "timeout");
    const wanted = { visible: [true], hidden: [false, undefined], attached: [true, false], detached: [undefined] }[
      state
    ];
    if (!wanted) throw new TypeError("state is visible, hidden, attached or detached.");
    const holds = ([visible]: boolean[]) => (wanted as unknown[]).includes(visible);
    await this._tab.poll(this._reading("visible", "some"), holds, `${this} is ${state}`, timeout);
  }

  private _tool<T>(name: string, args: object, need: Request["need"] = "one", timeout?: number): Promise<T> {
    return this._tab.step({ do: "tool", name, query: this._query(), need, args: { ...args } }, timeout);
  }

  evaluate(code: unknown, arg?: unknown, options?: Timed): Promise<unknown> {
    return this._tool("eval", { expression: expressionOf(code, arg, true) }, "one", only(options, "timeout").timeout);
  }

  evaluateAll(code: unknown, arg?: unknown): Promise<unknown> {
    return this._tool("eval", { expression: expressionOf(code, arg, true) }, "all");
  }

  snapshot(options: object = {}): Promise<string> {
    return this._tool("snapshot", options);
  }

  extract(options: object = {}): Promise<object[]> {
    return this._tool("extract", options);
  }

  private _act(args: Record<string, unknown>, options?: Timed, at?: Point, to?: Query): Promise<void> {
    return this._tab.step({ do: "act", query: this._query(at), to, args }, only(options, "timeout").timeout);
  }

  click(options?: Clicking): Promise<void> {
    const given = only(options, "button", "clickCount", "modifiers", "position", "timeout");
    const modifiers = [...(given.modifiers ?? []), ...this._tab.held];
    return this._act({ op: clickOp(given), modifiers }, { timeout: given.timeout }, given.position);
  }

  dblclick(options?: Clicking): Promise<void> {
    return this.click({ ...options, clickCount: 2 });
  }

  hover(options?: Timed & { position?: Point }): Promise<void> {
    const { position, timeout } = only(options, "position", "timeout");
    return this._act({ op: "hover" }, { timeout }, position);
  }

  focus(options?: Timed): Promise<void> {
    return this._act({ op: "focus" }, options);
  }

  fill(value: string, options?: Timed): Promise<void> {
    return this._act({ op: "set_value", value: text(value, "The value") }, options);
  }

  /** Fills a part of a saved sign-in, such as "shop.password". */
  fillSecret(secret: string, options?: Timed): Promise<void> {
    return this._act({ op: "set_value", secret: text(secret, "The secret's name") }, options);
  }

  clear(options?: Timed): Promise<void> {
    return this._act({ op: "clear" }, options);
  }

  async pressSequentially(typed: string, options?: Timed): Promise<void> {
    for (const value of text(typed, "The text").match(/\n|[^\n]+/g) ?? [])
      await (value === "\n" ? this.press("Enter", options) : this._act({ op: "type", value }, options));
  }

  type(typed: string, options?: Timed): Promise<void> {
    return this.pressSequentially(typed, options);
  }

  press(key: string, options?: Timed): Promise<void> {
    return this._act({ op: "press", value: chordOf(this._tab, key) }, options);
  }

  setChecked(checked: boolean, options?: Timed): Promise<void> {
    if (typeof checked !== "boolean") throw new TypeError("setChecked needs true or false.");
    return this._act({ op: "toggle", value: checked }, options);
  }

  check(options?: Timed): Promise<void> {
    return this.setChecked(true, options);
  }

  uncheck(options?: Timed): Promise<void> {
    return this.setChecked(false, options);
  }

  /** It also chooses from a list that the page draws, and then returns what it was given. */
  async selectOption(given: Choice | Choice[], options?: Timed): Promise<string[]> {
    const offered = await this._read<Option[]>("options", options);
    const chosen = [given].flat().map((one) => {
      const { value, label, index = -1 } = typeof one === "object" ? one : { value: one, label: one, index: -1 };
      const option =
        offered.find((each) => each.value === value) ?? offered.find((each) => each.label === label) ?? offered[index];
      // The op prefers labels, so one is given unless another option has it too.
      const isTwin = offered.some((each) => each !== option && each.label === option?.label);
      const name = option ? (isTwin ? option.value : option.label) : text(label ?? value, "The option");
      return { name, value: option?.value ?? name };
    });
    const names = chosen.map(({ name }) => name);
    await this._act({ op: "select", value: names.length === 1 ? names[0] : names }, options);
    return chosen.map(({ value }) => value);
  }

  setInputFiles(files: string | string[], options?: Timed): Promise<void> {
    return this._act({ op: "upload", files: [files].flat().map((file) => text(file, "A file's path")) }, options);
  }

  dragTo(target: Locator, options?: Timed & { sourcePosition?: Point; targetPosition?: Point }): Promise<void> {
    const { sourcePosition, targetPosition, timeout } = only(options, "sourcePosition", "targetPosition", "timeout");
    const args = { op: "drag", modifiers: [...this._tab.held] };
    return this._act(args, { timeout }, sourcePosition, target._query(targetPosition));
  }

  scrollIntoViewIfNeeded(options?: Timed): Promise<void> {
    return this._act({ op: "scroll" }, options);
  }

  selectText(options?: Timed): Promise<void> {
    return this._act({ op: "select_text" }, options);
  }
}

export function chordOf(tab: Tab, key: string): string {
  return [...tab.held, text(key, "The key").replace(/ $/, "Space")].join("+");
}
