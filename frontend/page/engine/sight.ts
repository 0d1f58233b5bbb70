// What a person can see and reach, where the accessibility tree says otherwise.

import { editorOf, relayFor } from "./editors";
import { labelsOf } from "./labels";
import { editable, interactive } from "./selectors";
import { shownText } from "./shown";
import { boxesOf, closest, contains, is, isVisible, lineage, parentOf, squeeze, walk } from "./tree";

const farOff = 500;
const ariaHidden = '[aria-hidden="true"]';

// Looked for once in a task, and only if needed: it searches the whole document.
let modals: Element[] | undefined;

/** The fixed layer that fills the view, if one does. */
export function backdrop(): Element | undefined {
  const hit = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const fillsView = (element: Element) =>
    element.clientWidth > 0.9 * innerWidth && element.clientHeight > 0.9 * innerHeight;
  const corner = document.elementFromPoint(2, innerHeight - 2);
  return [hit, corner]
    .flatMap((element) => (element ? [...lineage(element)] : []))
    .findLast((element) => getComputedStyle(element).position === "fixed" && fillsView(element));
}

function drawnModals(): Element[] {
  if (!modals) {
    const declared = [...document.querySelectorAll('[aria-modal="true"]')].filter(isInPlainSight);
    modals = declared.length > 0 ? declared : [backdrop() ?? []].flat();
    queueMicrotask(() => (modals = undefined));
  }
  return modals;
}

function nativeModals(): Element[] {
  // The browser caches a collection by tag until the DOM changes, whereas a selector would
  // search the document each time.
  return [...document.getElementsByTagName("dialog"), document.fullscreenElement ?? []]
    .flat()
    .filter((element) => is(element, ":modal"));
}

function isOutside(layers: Element[], node: Node): boolean {
  return layers.length > 0 && !layers.some((layer) => contains(layer, node) || contains(node, layer));
}

/** Whether the browser blocks all input to a node. */
export function isInert(node: Node): boolean {
  return closest(node, "[inert]") !== undefined || isOutside(nativeModals(), node);
}

/** Whether an element is drawn, and is not transparent, a dot, clipped away or off the screen. */
export function isInPlainSight(element: Element): boolean {
  const box = boxesOf(element).find(({ width, height }) => width > 2 && height > 2);
  if (!box || !isVisible(element) || box.right + scrollX <= 0 || box.bottom + scrollY <= 0) return false;
  const beside = (frame: DOMRect) => box.right <= frame.left + 1 || box.left >= frame.right - 1;
  const aboveOrBelow = (frame: DOMRect) => box.bottom <= frame.top + 1 || box.top >= frame.bottom - 1;
  const view = new DOMRect(0, 0, innerWidth, innerHeight);
  const clipping = /hidden|clip/;
  let scrolls = false;
  for (const above of lineage(element)) {
    const style = getComputedStyle(above);
    if (style.opacity === "0" || style.clip.startsWith("rect(0px, 0px, 0px")) return false;
    if (scrolls || above === document.documentElement) continue;
    if (style.position === "fixed") return !beside(view) && !aboveOrBelow(view);
    if (above === element || style.overflow === "visible") continue;
    const frame = above === document.body ? view : above.getBoundingClientRect();
    if (clipping.test(style.overflowX) && beside(frame)) return false;
    if (clipping.test(style.overflowY) && above !== document.body && aboveOrBelow(frame)) return false;
    scrolls = /auto|scroll/.test(style.overflow);
  }
  return true;
}

/** Whether an element is a text field with no name that no scrolling can bring into view. */
export function isDecoy(element: Element): boolean {
  if (!is(element, "input:not([type=checkbox],[type=radio],[type=file],[placeholder],[aria-label],[role],:focus)"))
    return false;
  const { right, bottom } = element.getBoundingClientRect();
  const scrolled = [...lineage(element)].some((above) => above.scrollLeft !== 0 || above.scrollTop > 0);
  const far = Math.min(right, bottom) < -farOff && !scrolled && document.dir !== "rtl";
  return far && labelsOf(element).length === 0;
}

/** The first control within an element, through shadow roots. */
export function controlIn(element: Element): Element | undefined {
  let found: Element | undefined;
  walk(element, (node) => {
    if (node !== element && node instanceof Element && is(node, interactive)) found = node;
    return found ? "stop" : true;
  });
  return found;
}

/** Editors and terminals draw their lines and gutters beside the field that takes the keys. */
function isPartOfEditor(element: Element): boolean {
  return Boolean(parentOf(element)?.querySelector(`:scope > ${editable}`)) || relayFor(element) !== undefined;
}

/** Whether the page gives screen readers the same thing in other words. */
function hasStandIn(element: Element, text: string): boolean {
  const parent = parentOf(element);
  if (parent && (closest(parent, interactive) || is(parent, "[role=img]"))) return true;
  return [element.previousElementSibling, element.nextElementSibling].some((sibling) => {
    const words =
      sibling && !is(sibling, `${ariaHidden},script,style`) && isVisible(sibling) && squeeze(sibling.textContent);
    return words && (words === text || !isInPlainSight(sibling));
  });
}

/** Whether an element with aria-hidden shows a person words or controls that the tree lacks. */
export function showsMoreThanTree(element: Element): boolean {
  if (editorOf(element)) return false;
  const operable = is(element, interactive) || controlIn(element) !== undefined;
  const text = operable ? "" : shownText(element);
  if (!operable && (!/[\p{L}\p{N}]/u.test(text) || hasStandIn(element, text) || isPartOfEditor(element))) return false;
  const style = getComputedStyle(element);
  // An icon font draws a word as one picture.
  if (!operable && /icon|symbols/i.test(style.fontFamily.split(",")[0] ?? "")) return false;
  return isInPlainSight(element) && !isInert(element) && !isBehindDrawnModal(element);
}

/** A scripted modal hides the page with aria-hidden, and blocks it with a backdrop or by turning the pointer off. */
function isBehindDrawnModal(element: Element): boolean {
  const blocked = getComputedStyle(document.body).pointerEvents === "none";
  return (blocked && getComputedStyle(element).pointerEvents === "none") || isOutside(drawnModals(), element);
}

/** The elements with aria-hidden around a node, itself included, innermost first. */
export function ariaHiddenAround(node: Node): Element[] {
  return [...lineage(node)].filter((element) => element.ariaHidden === "true");
}

/** Whether a node is listed although aria-hidden keeps it out of the tree. */
export function isShownDespiteAria(node: Node): boolean {
  const around = ariaHiddenAround(node);
  return around.length > 0 && around.every(showsMoreThanTree);
}

/** Whether a person could click an element. Icons often have aria-hidden themselves, which hides nothing. */
export function isWithinReach(element: Element): boolean {
  if (!isVisible(element) || isInert(element)) return false;
  const outermost = ariaHiddenAround(element).at(-1);
  return !outermost || (isInPlainSight(element) && !isBehindDrawnModal(outermost) && !isPartOfEditor(outermost));
}

/** Whether an element is clipped away by a box of no size around it, as content for screen readers is. */
export function isBoxedIn(element: Element): boolean {
  for (const above of [...lineage(element)].slice(0, 4)) {
    const { overflow, position, display } = getComputedStyle(above);
    const clips = above !== element && overflow !== "visible" && !/^(inline|contents)$/.test(display);
    if (clips && above !== document.body && Math.min(above.clientWidth, above.clientHeight) <= 2) return true;
    if (/absolute|fixed/.test(position)) break;
  }
  return false;
}
