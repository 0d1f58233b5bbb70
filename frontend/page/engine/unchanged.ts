// Finds the parts of a range that are unchanged since an earlier survey, so that a diff need not reread them. DOM
// changes are known from mutations. Style and focus changes cause none, so those are compared.
import { send } from "../send";
import { labelsOf } from "./labels";
import { activeElement, lineage, shadowOf } from "./tree";

/** Elements that the accessibility tree describes by nothing but their attributes, content and style. */
const plainTags = new Set(
  `a abbr article aside b blockquote body br button caption cite code dd del div dl dt em figcaption figure footer h1 h2
  h3 h4 h5 h6 header hr html i iframe img ins kbd li main mark nav ol p pre s samp section small span strong sub sup table
  tbody td tfoot th thead time tr u ul var wbr`.split(/\s+/),
);
const dependsOnOthers =
  /^(aria-(labelledby|describedby|owns|activedescendant)|popover|popovertarget|commandfor|interestfor|is)$/;
const cosmetic = /^(class|style|data-.*)$/;

interface Seen {
  look: string;
  plain: boolean;
  /** The numbers of the latest surveys to find a change in the element itself, and one that reaches all below it. */
  own: number;
  deep: number;
}

const seen = new WeakMap<Node, Seen>();
let surveys = 0;

export function noteMutation({ type, target, attributeName, addedNodes }: MutationRecord): void {
  const known = seen.get(target instanceof Text ? (target.parentNode ?? target) : target);
  if (known) known.own = surveys + 1;
  // An ordered list renumbers its items.
  if (known && (type === "attributes" ? !cosmetic.test(attributeName ?? "") : target.nodeName === "OL"))
    seen.delete(target);
  for (const node of addedNodes) seen.delete(node);
}

let promised = false;
const restyling =
  "pointerover pointerout focusin focusout scroll resize load toggle animationend transitionend hashchange";

/** Tells Go, once, that a frame may no longer be as its last survey found it. */
export function reportChange(): void {
  if (promised) send({ stillAsOf: 0 });
  promised = false;
}

/** Tells Go that a frame need not be surveyed again until it reports a change. */
export function promiseToReport(survey: number): void {
  for (const type of restyling.split(" ")) addEventListener(type, reportChange, { capture: true, passive: true });
  promised = true;
  send({ stillAsOf: survey });
}

function isPlain(element: Element): boolean {
  return (
    (plainTags.has(element.localName) || element instanceof SVGElement) &&
    !element.getAttributeNames().some((name) => dependsOnOthers.test(name))
  );
}

function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  return content === "none" ? "" : `${pseudo} ${content} ${style.display} ${style.visibility}`;
}

/** One survey's record of the elements that it enters and leaves. */
export class Comparer {
  readonly number = ++surveys;
  /** The outermost elements in which nothing has changed. */
  readonly unchanged: Element[] = [];
  /** Set while every element is one that cannot change without a mutation or an event. */
  allPlain = true;
  private readonly focused = activeElement();
  private readonly open: { changed: boolean; deep: boolean; listed: number }[] = [];

  constructor(private readonly since: number) {}

  /** For a survey that starts at a node: what is around it may have changed it too. */
  startAt(node: Node): void {
    this.open.length = 0;
    const around = [...lineage(node)].filter((element) => element !== node);
    for (const element of around.reverse()) this.enter(element, getComputedStyle(element));
    for (const state of this.open) state.changed = true;
  }

  enter(element: Element, style: CSSStyleDeclaration): void {
    const { display, contentVisibility } = style;
    const drawn = display !== "none";
    const added =
      drawn && !(element instanceof SVGElement) ? generated(element, "::before") + generated(element, "::after") : "";
    const look = `${display} ${style.visibility} ${contentVisibility} ${style.textTransform} ${style.getPropertyValue("interactivity")} ${style.getPropertyValue("-webkit-text-security")} ${added}`;
    let known = seen.get(element);
    if (known?.look !== look) {
      known = { look, plain: !drawn || isPlain(element), own: this.number, deep: this.number };
      seen.set(element, known);
    }
    // The next survey counts it as changed too, in case the focus has left by then.
    if (element === this.focused && element !== document.body) known.own = this.number + 1;
    // The content of these changes with scrolling, with slots, or with typing.
    const restless =
      drawn &&
      (contentVisibility === "auto" || Boolean(shadowOf(element)) || (element as HTMLElement).isContentEditable);
    const deep = known.deep > this.since || restless || this.open.at(-1)?.deep === true;
    const dependent =
      !known.plain || added.includes("counter") || (element.localName === "button" && labelsOf(element).length > 0);
    this.allPlain &&= !dependent && !restless;
    this.open.push({ changed: deep || dependent || known.own > this.since, deep, listed: this.unchanged.length });
  }

  /** With `whole` false, the survey ended inside the element. */
  leave(element: Element, whole: boolean): void {
    const state = this.open.pop();
    const outer = this.open.at(-1);
    if (state && whole && !state.changed) {
      this.unchanged.length = state.listed;
      // Fetching any node brings every frame's layout up to date, so among many frames even their owners are worth reusing.
      if (element.hasChildNodes() || element instanceof HTMLIFrameElement) this.unchanged.push(element);
    } else if (outer) {
      outer.changed = true;
    }
  }
}
