// What the person has pointed at to comment on it: finding it, describing it, and following it.
import { controlAt, elementAt } from "./aim";
import { boundsOf, sketch } from "./position";
import { uniqueSelector } from "./surroundings";
import { childrenOf, closest, isVisible, lineage, selectAll } from "./tree";

type Box = Pick<DOMRect, "x" | "y" | "width" | "height">;

interface Anchor {
  id: string;
  /** The document's address without its fragment. */
  address: string;
  selector: string;
  sketch: string;
  /** From the start of the element's content. It is empty for a pin on the element itself. */
  area: Box;
}

const mostCovered = 6;
const pinned = new Map<string, Element>();

const addressNow = () => location.href.split("#")[0] ?? "";
const boxOf = (element: Element) => boundsOf(element)[0] ?? new DOMRect();

function holds(outer: Box, inner: Box): boolean {
  const along = (start: "x" | "y", size: "width" | "height") =>
    inner[start] >= outer[start] - 1 && inner[start] + inner[size] <= outer[start] + outer[size] + 1;
  return along("x", "width") && along("y", "height");
}

/** The element at a point, or the smallest one around an area. */
export function pinTarget(place: Box): Element | null {
  if (place.width === 0) {
    const hit = controlAt(place);
    return hit && (closest(hit, "svg") ?? hit);
  }
  const middle = elementAt({ x: place.x + place.width / 2, y: place.y + place.height / 2 });
  return middle && ([...lineage(middle)].find((element) => holds(boxOf(element), place)) ?? document.documentElement);
}

/** Where an element's content starts. The box of the page's own scroller moves by itself. */
function originOf(element: Element): { x: number; y: number } {
  const { x, y } = boxOf(element);
  return element === document.scrollingElement ? { x, y } : { x: x - element.scrollLeft, y: y - element.scrollTop };
}

/** A selector that no other element of the same document or shadow root has. */
function pathTo(element: Element): string {
  const root = element.getRootNode() as ParentNode;
  const isOnly = (selector: string) => root.querySelectorAll(selector).length === 1 && element.matches(selector);
  let path = "";
  for (let at: Element | null = element; at && !(path && isOnly(path)); at = at.parentElement) {
    const { localName, classList } = at;
    const twins = [...(at.parentNode?.children ?? [])].filter((other) => other.localName === localName);
    const kind = CSS.escape(localName) + (classList[0] ? `.${CSS.escape(classList[0])}` : "");
    const alike = twins.filter((other) => other.matches(kind)).length > 1;
    const part =
      (root === document && uniqueSelector(at)) || kind + (alike ? `:nth-of-type(${twins.indexOf(at) + 1})` : "");
    path = path ? `${part} > ${path}` : part;
  }
  return path;
}

const mainStyles = `display position color background-color font-size line-height font-weight font-family text-align
  margin padding border border-radius gap opacity z-index`.split(/\s+/);
const unremarkable = /^(static|normal|none|auto|start|1|0px( none.*)?|rgba\(0, 0, 0, 0\)|)$/;

function stylesOf(element: Element): string {
  const style = getComputedStyle(element);
  // The fallback fonts say nothing about the look.
  const given = (name: string) => style.getPropertyValue(name).replace(name === "font-family" ? /,.*/ : /$^/, "");
  return mainStyles.flatMap((name) => (unremarkable.test(given(name)) ? [] : `${name}: ${given(name)}`)).join("; ");
}

/** Remembers an element, or an area of the viewport within it, and describes it. */
export function pin(id: string, element: Element, place: Box) {
  pinned.set(id, element);
  const origin = originOf(element);
  const area = place.width === 0 ? new DOMRect() : { ...place, x: place.x - origin.x, y: place.y - origin.y };
  const anchor: Anchor = { id, address: addressNow(), selector: pathTo(element), sketch: sketch(element), area };
  const root = element.getRootNode();
  return {
    anchor,
    host: root instanceof ShadowRoot ? pathTo(root.host) : "",
    styles: stylesOf(element),
    box: place.width === 0 ? boxOf(element) : place,
  };
}

/** After a redraw or a reload, an element counts as the same only if its selector and its text both agree. */
function elementFor({ id, address, selector, sketch: words }: Anchor): Element | undefined {
  const known = pinned.get(id);
  if (known?.isConnected && sketch(known) === words) return known;
  if (address !== addressNow()) return undefined;
  if (known?.isConnected) return known;
  const [heir, rival] = selectAll(selector).filter((element) => sketch(element) === words);
  if (heir && !rival) pinned.set(id, heir);
  return rival ? undefined : heir;
}

/** The part of a box that the element's scrollers and the viewport show. */
function clipped(box: Box, from: Element | null): DOMRect {
  let [left, top] = [Math.max(box.x, 0), Math.max(box.y, 0)];
  let [right, bottom] = [Math.min(box.x + box.width, innerWidth), Math.min(box.y + box.height, innerHeight)];
  for (const around of from ? lineage(from) : []) {
    const { overflow, position } = getComputedStyle(around);
    if (/auto|scroll/.test(overflow) && around !== document.body && around !== document.documentElement) {
      const edge = around.getBoundingClientRect();
      [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
      [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
    }
    if (position === "fixed") break;
  }
  return right > left && bottom > top ? new DOMRect(left, top, right - left, bottom - top) : new DOMRect();
}

function coveredBy(area: Box, element: Element): Element[] {
  return childrenOf(element).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    return isVisible(child) && holds(area, boxOf(child)) ? child : coveredBy(area, child);
  });
}

/** Where each pin is now. With `thorough`, an area also names the outermost elements inside it. */
export function findPins(thorough: boolean, ...anchors: Anchor[]): { node?: Element; box?: Box; covers?: Element[] }[] {
  return anchors.map((anchor) => {
    const node = elementFor(anchor);
    if (!node || anchor.area.width === 0) return node ? { node, box: clipped(boxOf(node), node) } : {};
    const origin = originOf(node);
    const area = { ...anchor.area, x: anchor.area.x + origin.x, y: anchor.area.y + origin.y };
    return { node, box: clipped(area, node), covers: thorough ? coveredBy(area, node).slice(0, mostCovered) : [] };
  });
}
