// Rows and cards: the small repeated blocks whose texts belong together.
import { is, lineage, squeeze } from "./tree";

const marked = "tr,li,article,[role=row],[role=listitem],[role=article]";
const mostElements = 60;
const longestText = 800;
const shortestShown = 40;
/** A text is only cut where that saves this many characters. */
const worthCutting = 16;

export function isCardSized(element: Element): boolean {
  return (
    element.getElementsByTagName("*").item(mostElements) === null && squeeze(element.textContent).length <= longestText
  );
}

function isLike(one: Element, other: Element | null): boolean {
  const shape = (block: Element) => block.classList[0] ?? Array.from(block.children, (part) => part.localName).join();
  return other?.localName === one.localName && shape(other) === shape(one);
}

/** Whether an element is a row by its markup, or one of several similar blocks. */
export function isCard(element: Element): boolean {
  if (!element.firstElementChild || !(element instanceof HTMLElement) || is(element, "td,th,p,pre,span,label,tbody"))
    return false;
  const repeated = isLike(element, element.previousElementSibling) || isLike(element, element.nextElementSibling);
  return (repeated || is(element, marked)) && isCardSized(element);
}

/** The row or card that a node is part of. A block with a single text, such as a tag, is only a part of one. */
export function cardAround(node: Node): Element | undefined {
  const [nearest, ...outer] = [...lineage(node)].slice(0, 8).filter(isCard);
  return nearest && !is(nearest, marked) && nearest.childElementCount < 2 ? (outer[0] ?? nearest) : nearest;
}

/** Whether a style ends an element's text in an ellipsis. */
export function isCutOff(element: Element, style: CSSStyleDeclaration): boolean {
  return (
    style.textOverflow === "ellipsis" && style.overflowX !== "visible" && element.scrollWidth > element.clientWidth
  );
}

/** About how many of a text's characters fit before the ellipsis, or nothing if that is nearly all of them. */
export function shownLength(text: Text, cutBy: Element): number | undefined {
  const range = document.createRange();
  range.selectNodeContents(text);
  const { left, width } = range.getBoundingClientRect();
  const { length } = squeeze(text.data);
  // Letters differ in width, so some more are kept.
  const fitting = (1.1 * length * (cutBy.getBoundingClientRect().right - left)) / width;
  const shown = Math.max(Math.ceil(fitting), shortestShown);
  return length - shown >= worthCutting ? shown : undefined;
}
