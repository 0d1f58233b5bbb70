// The keyboard and the mouse. No key or button stays down between steps, where the person could take over.
import { type Clicking, chordOf, clickOp } from "./locator";
import { only, Strict, text } from "./strict";
import type { Tab } from "./tab";

const modifier = /^(Shift|Control|Alt|Meta|ControlOrMeta)$/;

export class Keyboard extends Strict {
  constructor(private readonly _tab: Tab) {
    super();
  }

  press(key: string): Promise<void> {
    return this._tab.step({ do: "keys", args: { keys: chordOf(this._tab, key) } });
  }

  async type(typed: string): Promise<void> {
    for (const piece of text(typed, "The text").match(/\n|[^\n]+/g) ?? [])
      await (piece === "\n" ? this.press("Enter") : this.insertText(piece));
  }

  insertText(typed: string): Promise<void> {
    return this._tab.step({ do: "keys", args: { text: text(typed, "The text") } });
  }

  /** A modifier goes with each later press, click and drag. */
  async down(key: string): Promise<void> {
    if (!modifier.test(key)) throw new TypeError("Only Shift, Control, Alt and Meta can be held. Use press.");
    this._tab.held.add(key);
  }

  async up(key: string): Promise<void> {
    this._tab.held.delete(key);
  }
}

export class Mouse extends Strict {
  private _at = { x: 1, y: 1 };
  /** The points since `down`, which `up` sends as one drag. */
  _way: { x: number; y: number }[] = [];

  constructor(private readonly _tab: Tab) {
    super();
  }

  private _act(args: Record<string, unknown>): Promise<void> {
    return this._tab.step({ do: "act", args: { ...this._at, ...args } });
  }

  click(x: number, y: number, options?: Clicking): Promise<void> {
    this._at = { x, y };
    return this._act({ op: clickOp(only(options, "button", "clickCount")), modifiers: [...this._tab.held] });
  }

  dblclick(x: number, y: number): Promise<void> {
    return this.click(x, y, { clickCount: 2 });
  }

  async move(x: number, y: number): Promise<void> {
    this._at = { x, y };
    if (this._way.length > 0) this._way.push(this._at);
    else await this._act({ op: "hover" });
  }

  async down(options?: object): Promise<void> {
    only(options);
    this._way = [this._at];
  }

  async up(): Promise<void> {
    const [from, ...via] = this._way.splice(0);
    const to = via.pop();
    if (!from) throw new TypeError("mouse.up needs a mouse.down before it.");
    if (!to) return this.click(from.x, from.y);
    const modifiers = [...this._tab.held];
    await this._act({ op: "drag", ...from, toX: to.x, toY: to.y, via: via.map(({ x, y }) => `${x},${y}`), modifiers });
  }

  async wheel(across: number, down: number): Promise<void> {
    if (across) await this._act({ op: "scroll", value: `${across < 0 ? "left" : "right"} ${Math.abs(across)}` });
    if (down) await this._act({ op: "scroll", value: `${down < 0 ? "up" : "down"} ${Math.abs(down)}` });
  }
}
