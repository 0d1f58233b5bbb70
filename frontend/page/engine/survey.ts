// What the accessibility tree leaves out: clickable things, scrollers, and the kind of each field.
import { isCard, isCardSized, isCutOff, shownLength } from "./cards";
import { changeCount, observe } from "./changes";
import { drawnText, editorOf, relayFor, spokenTexts } from "./editors";
import { editorText, isUntried } from "./fields";
import { shiftedColumn } from "./grid";
import { noteRead, noteReadAround } from "./identity";
import { meaningOf, stateWord } from "./looks";
import { isUndeclaredModal } from "./modal";
import {
  guessLabel,
  iconName,
  isSurface,
  isSwitch,
  isWordless,
  madeUpName,
  shapeName,
  surfaceName,
  withoutGlyphs,
} from "./names";
import { scrollState } from "./scroll";
import { secrecyOf } from "./secrets";
import { editable, headings, interactive, labelable } from "./selectors";
import { hasUnseen, shownText } from "./shown";
import { ariaHiddenAround, controlIn, isDecoy, isInert, isShownDespiteAria, isWithinReach } from "./sight";
import {
  boxesOf,
  childrenOf,
  closest,
  everyChild,
  is,
  isLongText,
  isRendered,
  lineage,
  parentOf,
  shadowOf,
  walk,
} from "./tree";
import { Comparer, promiseToReport } from "./unchanged";
import { isUnseen } from "./unseen";

const maxElements = 12_000;
const maxOptions = 15;
const maxTexts = 8;
const maxParents = 8;
const maxFollowing = 8;
const dragCursor = /^(grab|grabbing|move|all-scroll)$/;

interface Hint {
  node: Node;
  /** A name for something that has no text. */
  name?: string;
  /** Set when the pointer turns into a hand here. */
  pointer?: boolean;
  draggable?: boolean;
  /** Set when a listener on it is no reason to list it: it is out of reach, contains controls, or is part of one. */
  container?: boolean;
  /** Set for a picture, which is listed if Go knows of a listener on it. */
  wordless?: boolean;
  /** Set when aria-hidden keeps it out of the tree, so that it has to be read from the DOM. */
  unspoken?: boolean;
  /** The drawing surface that it is, or is drawn on. */
  surface?: Element;
  /** Set for a canvas, whose content is not in the DOM. */
  painted?: boolean;
  /** A name for a field that has no label. */
  guess?: string;
  /** Its text, its ancestors and what follows it, which place an element that the accessibility tree omits. */
  texts?: Node[];
  parents?: Node[];
  following?: Node[];
  /** The text that its own line shows: what is drawn on a shape, or in an editor. */
  captions?: Node[];
  /** Set for an unnamed field that lies off the page, where it is to catch robots or autofill. */
  decoy?: boolean;
  /** Set for a text that nobody can see, and for a heading that has one, whose name is then the rest. */
  unseen?: boolean;
  /** Set for a row or a card, whose plain texts share a line. */
  card?: boolean;
  /** Set for a layer that blocks the page, and has no role that says so. */
  modal?: boolean;
  /** A state that only a class or an icon shows. */
  looks?: string;
  /** The name of an icon that cannot be clicked, but is data. */
  meaning?: string;
  /** For a text: how many characters are drawn before an ellipsis, and whether only a style parts it from the last. */
  shown?: number;
  apart?: boolean;
  /** Set for an editor that may contain more than it draws. */
  partial?: boolean;
  /** For a cell shifted by merged cells, its column from 0. */
  column?: number;
  scroll?: string;
  /** All of a text that is too long to ask the accessibility tree for. */
  text?: string;
  field?: ReturnType<typeof secrecyOf> & {
    type: string;
    value: string;
    placeholder: string;
    options: string[];
    optionCount: number;
    /** Set while a required value is still to be given, which is not an error yet. */
    untried?: boolean;
  };
  /** For a label: "names" when its control shows the same words, else the type of the hidden control that it stands for. */
  label?: string;
  checked?: boolean;
  disabled?: boolean;
}

function fieldHint(element: Element): Hint["field"] {
  const options = element instanceof HTMLSelectElement ? [...element.options].filter((option) => !option.hidden) : [];
  const input = element instanceof HTMLInputElement ? element : undefined;
  return {
    ...secrecyOf(element),
    type: input?.type ?? (is(element, "select,textarea") ? element.localName : "rich"),
    value:
      input?.type === "file"
        ? [...(input.files ?? [])].map((file) => file.name).join(", ")
        : (input?.value ?? (is(element, `body,${editable}`) ? editorText(element).slice(0, 20_000) : "")),
    placeholder: element.getAttribute("placeholder") ?? "",
    options: options.slice(0, maxOptions).map((option) => option.label),
    optionCount: options.length,
    untried: isUntried(element),
  };
}

function labelHint(label: HTMLLabelElement): Partial<Hint> {
  const control = label.control;
  if (!control || !isRendered(label)) return {};
  if (isRendered(control) && (ariaHiddenAround(control).length === 0 || isShownDespiteAria(control))) {
    return control.hasAttribute("aria-label") || control.hasAttribute("aria-labelledby") ? {} : { label: "names" };
  }
  if (!(control instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(control.type)) return {};
  return {
    label: control.type,
    name: shownText(label) || control.ariaLabel || iconName(label),
    guess: (!shownText(label) && !control.ariaLabel && guessLabel(label)) || undefined,
    checked: control.checked,
    disabled: is(control, ":disabled"),
    field: fieldHint(control),
  };
}

function textsIn(element: Element): Node[] {
  const texts: Node[] = [];
  walk(element, (node) => (node instanceof Text && node.data.trim() && texts.push(node) >= maxTexts ? "stop" : true));
  return texts;
}

/** The first few drawn nodes after an element, one of which is probably in the tree. */
function following(element: Element): Node[] {
  const nodes: Node[] = [];
  const collect = (node: Node) => {
    if (node instanceof Text ? !node.data.trim() : !(node instanceof Element && isRendered(node))) return false;
    return nodes.push(node) >= maxFollowing ? "stop" : !(node instanceof Element && node.ariaHidden === "true");
  };
  for (const inner of [...lineage(element)].slice(0, 3)) {
    for (let next = inner.nextSibling; next; next = next.nextSibling) if (!walk(next, collect)) return nodes;
  }
  return nodes;
}

function position(element: Element): Partial<Hint> {
  return { parents: [...lineage(element)].slice(1, maxParents + 1), following: following(element) };
}

/** Whether a click on an element is just a click on the control around it. A tab's close icon is not. */
function isPartOfControl(element: Element, text: string): boolean {
  const parent = parentOf(element);
  const label = parent && closest(parent, "label");
  if (label instanceof HTMLLabelElement && label.control && !text && !iconName(element)) return true;
  const control = parent && closest(parent, interactive);
  if (!control || is(control, labelable)) return false;
  return is(control, "button,[role=button]") || text === withoutGlyphs(shownText(control));
}

/** Whether an element is only a list of similar entries, which get its pointer cursor and its clicks. */
function isMenu(element: Element): boolean {
  const entries = childrenOf(element).filter((child) => child instanceof Element || child.nodeValue?.trim());
  const [first] = entries;
  if (!(first instanceof HTMLElement) || entries.length < 2 || entries.length > 50 || is(element, "tr,a,label"))
    return false;
  const isLike = (entry: Node) =>
    entry instanceof Element && entry.localName === first.localName && entry.classList[0] === first.classList[0];
  const named =
    is(first, "li,a") || /item|option|entry|link|tab\b/i.test(first.className) || /menu/i.test(element.className);
  return named && entries.filter(isLike).length >= Math.max(2, entries.length / 2);
}

/** What is needed to list an element that can be clicked or dragged. */
function placement(element: Element): Partial<Hint> {
  const text = withoutGlyphs(shownText(element));
  if (!isWithinReach(element) || isPartOfControl(element, text)) return { container: true };
  const container = text.length >= 300 || controlIn(element) !== undefined || isMenu(element);
  const hint = {
    name: madeUpName(element),
    container,
    card: container && !isMenu(element) && isCardSized(element),
    looks: stateWord(element),
    texts: text ? textsIn(element) : [],
    ...position(element),
  };
  const surface = element instanceof SVGElement ? (element.ownerSVGElement ?? element) : null;
  if (!isSurface(surface)) return hint;
  const { width, height } = element.getBoundingClientRect();
  // A layer that fills the surface is its background.
  if (width * height > 0.8 * surface.clientWidth * surface.clientHeight) return { ...hint, surface, container: true };
  return { ...hint, surface, captions: text ? [] : shapeName(element).labels.flatMap(textsIn) };
}

/** What the cursor or the draggable attribute says can be done with an element itself. */
function gestureHint(element: Element, { cursor }: CSSStyleDeclaration): Partial<Hint> | undefined {
  const declared = element.getAttribute("draggable") === "true";
  if (element === document.body || (!declared && cursor !== "pointer" && !dragCursor.test(cursor))) return undefined;
  const parent = parentOf(element);
  if (cursor === "pointer" && !declared && isMenu(element)) return undefined;
  const own =
    !parent || getComputedStyle(parent).cursor !== cursor || (isMenu(parent) && element.textContent.trim() !== "");
  const placed = own || declared ? placement(element) : {};
  if (!placed.parents) return undefined;
  return { pointer: own && cursor === "pointer", draggable: declared || dragCursor.test(cursor), ...placed };
}

function controlHint(element: Element): Partial<Hint> {
  const hint: Partial<Hint> = {};
  if (is(element, `input,textarea,select,${editable}`)) hint.field = fieldHint(element);
  const editor = editorOf(element);
  if (editor) {
    const { text, partial } = drawnText(editor.face);
    const field = {
      ...secrecyOf(element),
      type: editor.kind,
      value: text,
      placeholder: "",
      options: [],
      optionCount: 0,
    };
    return { field, partial, captions: spokenTexts(editor.face) };
  }
  if (isDecoy(element)) return { decoy: true };
  if (is(element, labelable) || isSwitch(element)) hint.guess = guessLabel(element) || undefined;
  if (is(element, labelable)) return hint;
  hint.looks = stateWord(element);
  if (!withoutGlyphs(element.textContent) || element.querySelector('[aria-hidden="true"]')?.textContent?.trim())
    hint.name = madeUpName(element);
  if (element.getAttribute("draggable") === "true") hint.draggable = true;
  return hint;
}

function hintFor(element: Element, style: CSSStyleDeclaration): Hint | undefined {
  if (element === document.body && document.designMode === "on") return { node: element, field: fieldHint(element) };
  let hint = element instanceof HTMLLabelElement ? labelHint(element) : {};
  if (is(element, interactive)) hint = controlHint(element);
  else if (isSurface(element)) hint = { ...placement(element), texts: [] };
  else if (isPainting(element))
    hint = { ...placement(element), name: surfaceName(element), surface: element, painted: true };
  else if (!hint.label)
    hint =
      gestureHint(element, style) ?? (style.visibility === "visible" && mayBeIcon(element) ? { wordless: true } : {});
  if (element.ariaHidden === "true" && isShownDespiteAria(element))
    hint = { ...hint, ...position(element), unspoken: true };
  if (hint.wordless && !closest(element, interactive)) {
    const meaning = meaningOf(element);
    if (meaning) hint = { ...hint, meaning, ...position(element) };
  }
  if (is(element, headings) && hasUnseen(element)) hint = { ...hint, name: shownText(element), unseen: true };
  if (isCard(element)) hint = { ...hint, card: true };
  if (style.position === "fixed" && isUndeclaredModal(element)) hint = { ...position(element), modal: true };
  const scroll = style.overflow === "visible" ? "" : scrollState(element);
  if (scroll) hint = { ...hint, scroll };
  if (element instanceof HTMLTableCellElement) hint = { ...hint, column: shiftedColumn(element) };
  return Object.values(hint).some(Boolean) ? { node: element, ...hint } : undefined;
}

/** Whether an element is a canvas that is large enough to show something, and is not part of an editor. */
function isPainting(element: Element): boolean {
  return (
    element instanceof HTMLCanvasElement &&
    element.clientWidth >= 100 &&
    element.clientHeight >= 60 &&
    !relayFor(element)
  );
}

function mayBeIcon(element: Element): boolean {
  if (!isWordless(element) || element.parentElement?.closest("a[href],button")) return false;
  // The paths of an icon are not icons themselves.
  if (element instanceof SVGElement && element.ownerSVGElement && !isSurface(element.ownerSVGElement)) return false;
  return element.getBoundingClientRect().width > 0;
}

/** What a read that starts at a node must know of the elements around it. */
function hintsAround(start: Node): Hint[] {
  const outermost = ariaHiddenAround(start).at(-1);
  if (!outermost || outermost === start || !isShownDespiteAria(start)) return [];
  const own = start instanceof Element && hintFor(start, getComputedStyle(start));
  return [
    { node: outermost, ...position(outermost), unspoken: true },
    { node: start, ...own, unspoken: true },
  ];
}

/** The tree runs these into their line, even where a style makes them blocks. */
const phrases = "strong,em,code,mark,time,sub,sup,del,ins,s,abbr,dfn";

function textHint(text: Text, last: Text | "block" | undefined, cutBy: Element | undefined): Hint | undefined {
  const shown = cutBy && shownLength(text, cutBy);
  if (last === "block") return { node: text, shown, apart: true };
  const touching =
    last &&
    last.parentNode !== text.parentNode &&
    /[\p{L}\p{N}]$/u.test(last.data.slice(-2)) &&
    /^[\p{L}\p{N}]/u.test(text.data);
  const [before, own] = touching ? [boxesOf(last).at(-1), boxesOf(text)[0]] : [];
  const apart =
    before && own && (Math.max(own.left - before.right, before.left - own.right) > 2 || own.top >= before.bottom);
  return shown || apart ? { node: text, shown, apart } : undefined;
}

/** Whether the accessibility tree would report a text unchanged. */
function isSpoken(text: Text): boolean {
  return isRendered(text) && !isInert(text) && ariaHiddenAround(text).length === 0;
}

interface Survey {
  hints: Hint[];
  number?: number;
  /** Set for a frame that will report any change. */
  still?: boolean;
  unchanged?: Element[];
  /** The outermost elements that were surveyed to their end, and so are small enough to be fetched whole. */
  small: Element[];
}

/**
 * Gives the hints for about `characters` of text within each node, or with `onwards`,
 * from the first node to the end of the document. With no node it starts at the top.
 * Unless `since` is negative it also lists what has not changed since the survey of that number.
 */
export function survey(characters: number, onwards: boolean, since: number, ...nodes: Node[]): Survey {
  changeCount();
  const hints: Hint[] = [];
  const comparer = since < 0 ? undefined : new Comparer(since);
  let elements = 0;
  let text = 0;
  const small: Element[] = [];
  // Counts content that is large even though the survey skips it quickly.
  let bulky = 0;
  // The text before this one in its block, the element that cuts the text off, and how many cards are around it.
  let lastText: Text | "block" | undefined;
  let cutBy: Element | undefined;
  let cards = 0;
  /** It is false once the survey has covered enough. */
  const visit = (node: Node): boolean => {
    if (text > characters || elements > maxElements) return false;
    noteRead(node);
    if (node instanceof Text && isUnseen(node)) {
      bulky += Number(isLongText(node));
      return hints.push({ node, unseen: true, text: isLongText(node) ? " " : undefined }) > 0;
    }
    if (node instanceof Text) text += Math.min(node.data.trim().length, 2000);
    const drawn = node instanceof Text && !isLongText(node) && textHint(node, lastText, cutBy);
    if (drawn) hints.push(drawn);
    if (node instanceof Text && (lastText !== "block" || node.data.trim())) lastText = node;
    if (isLongText(node) && isSpoken(node)) hints.push({ node, text: node.data.toWellFormed() });
    if (isLongText(node) || (node instanceof HTMLSelectElement && node.length > maxOptions)) bulky++;
    if (!(node instanceof Element)) return node !== document || everyChild(node, visit);
    const style = getComputedStyle(node);
    comparer?.enter(node, style);
    let whole = true;
    if (style.display !== "none") {
      elements++;
      const [smallBefore, bulkyBefore] = [small.length, bulky];
      const shadow = shadowOf(node);
      if (shadow) observe(shadow);
      const hint = hintFor(node, style);
      if (hint) hints.push(hint);
      const [outerCut, isBlock] = [cutBy, !style.display.startsWith("inline")];
      cards += Number(hint?.card === true);
      if (cards > 0 && isCutOff(node, style)) cutBy = node;
      const edge = isBlock && is(node, phrases) ? "block" : undefined;
      if (isBlock) lastText = edge;
      whole = node instanceof HTMLSelectElement || node instanceof HTMLTextAreaElement || everyChild(node, visit);
      if (isBlock) lastText = edge;
      cutBy = outerCut;
      cards -= Number(hint?.card === true);
      if (whole && bulky === bulkyBefore && node.firstElementChild && !(node instanceof HTMLSelectElement)) {
        small.length = smallBefore;
        small.push(node);
      }
    }
    comparer?.leave(node, whole);
    return whole;
  };
  for (const start of nodes.length > 0 ? nodes : [document]) {
    text = 0;
    noteReadAround(start);
    hints.push(...hintsAround(start));
    comparer?.startAt(start);
    let more = visit(start);
    for (let node = start, parent = parentOf(node); onwards && more && parent; node = parent, parent = parentOf(node)) {
      const siblings = childrenOf(parent);
      more = siblings.slice(siblings.indexOf(node) + 1).every(visit);
      comparer?.leave(parent, false);
    }
  }
  const still = window !== top && comparer?.allPlain && bulky === 0;
  if (still) promiseToReport(comparer.number);
  return { hints, small, still, number: comparer?.number, unchanged: comparer?.unchanged };
}

/** Gives the hint of each node that a survey did not reach, or that Go knows to have a click listener. */
export function inspect(...nodes: Node[]): Hint[] {
  return nodes
    .filter((node) => node instanceof Element)
    .map((element) => {
      const hint = hintFor(element, getComputedStyle(element));
      if (element === document.body || element === document.documentElement) return { node: element, container: true };
      return hint?.field ? hint : { node: element, ...placement(element), ...hint };
    });
}
