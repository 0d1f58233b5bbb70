// States that a page shows only by a class or a picture.
import { cardAround } from "./cards";
import { followRedraws, heirOf } from "./identity";
import { iconName, isWordless } from "./names";
import { shownText } from "./shown";
import { closest, elementOf, is, parentOf } from "./tree";

const declared = "input,select,textarea,[aria-checked],[aria-pressed],[aria-selected],[aria-expanded]";
const stateClass =
  /^(?:(?!.*(?:not?|un|in|focus|hover|left|right)[-_])[\w-]+[-_])?(active|selected|checked|starred|favou?rited|liked|on|current|filled|pinned|unread)$/i;
const tickClass = /^[\w-]*?(?:icon|fa|bi|mdi|lucide)-(?:\w+-)?(check|tick|fill)(?:ed|mark)?$/i;
const stateIcon =
  /\b(check(ed|mark)?|tick|done|success|error|fail(ed|ure)?|warning|alert|(un)?lock(ed)?|star(red)?|flag(ged)?|pin(ned)?|unread|attachment|paperclip)\b/;
/** Classes that a press adds to any control. */
const passing = /focus|hover|ripple|press|wave|animat/i;
const mostParts = 20;

function partsOf(element: Element): Element[] {
  const parts = element.getElementsByTagName("*");
  return [element, ...Array.from({ length: mostParts }, (_, at) => parts.item(at) ?? []).flat()];
}

/** The word of a control's class, or of its icon's, that says what state it is in. */
export function stateWord(control: Element): string | undefined {
  if (is(control, declared)) return undefined;
  if (control.ariaCurrent && control.ariaCurrent !== "false") return "current";
  const wordIn = (part: Element, form: RegExp) =>
    Array.from(part.classList, (name) => form.exec(name)?.[1]).find(Boolean);
  const icons = control.childElementCount > 3 ? [] : [...control.children].filter(isWordless);
  const ofIcon = (icon: Element) =>
    icon.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    (wordIn(icon, stateClass) ?? wordIn(icon, tickClass));
  return (wordIn(control, stateClass) ?? icons.map(ofIcon).find(Boolean))?.toString().toLowerCase();
}

/** The name of an icon that is data: all that a cell shows, or a mark on a row. Any other is decoration. */
export function meaningOf(icon: Element): string | undefined {
  const cell = closest(icon, "td,[role=cell],[role=gridcell]");
  const holder = parentOf(icon);
  if (!holder || icon.querySelector("input") || !icon.checkVisibility({ opacityProperty: true })) return undefined;
  const { width, height } = icon.getBoundingClientRect();
  if (width > 48 || height > 48 || height < 4 || (holder !== cell && isWordless(holder))) return undefined;
  const name = iconName(icon);
  return name && ((stateIcon.test(name) && cardAround(icon)) || (cell && !shownText(cell, 1))) ? name : undefined;
}

function lookOf(target: Node): string {
  const element = elementOf(target);
  const marks = [parentOf(element) ?? element, ...partsOf(element)].flatMap((part) => {
    if ([...part.classList].some((name) => /ripple|wave/i.test(name)) && part !== element) return [];
    const { color, background, fill } = (part as HTMLElement).style ?? {};
    const drawn = ["src", "href", "xlink:href", "d", "fill"].map((name) => part.getAttribute(name));
    return [...[...part.classList].filter((name) => !passing.test(name)), ...drawn, color, background, fill];
  });
  return marks.filter(Boolean).sort().join();
}

let pressed: { target: Node; look: string } | undefined;

/** Notes how a target looks with the pointer on it. */
export function noteLook(target: Node): void {
  pressed = { target, look: lookOf(target) };
}

/** Whether this is the target of the last press, and has had another class or picture since. */
export function isRestyled(node: Node): boolean {
  followRedraws();
  const target = pressed && heirOf(pressed.target);
  return target === heirOf(node) && target.isConnected && lookOf(target) !== pressed?.look;
}
