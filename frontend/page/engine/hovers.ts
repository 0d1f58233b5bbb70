// Remembers what the person's pointer was on when a menu appeared, so that a recording can keep that hover.
import { interactive } from "./selectors";
import { closest, contains, isVisible, lineage } from "./tree";

/** How soon a menu follows the pointer's arrival, and how long after a press it is that press's doing. */
const promptly = 800;
const beside = 40;

const openers = new WeakMap<Node, Element>();
let hovered: { element: Element; at: number } | undefined;
let pressedAt = -promptly;
let observer: MutationObserver | undefined;

function note(records: MutationRecord[]): void {
  const now = performance.now();
  if (!hovered || now - hovered.at > promptly || now - pressedAt < promptly) return;
  for (const { type, target, addedNodes } of records) {
    for (const node of type === "attributes" ? [target] : addedNodes)
      if (!contains(node, hovered.element)) openers.set(node, hovered.element);
  }
}

export function watchHovers(): void {
  if (observer) return;
  observer = new MutationObserver(note);
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["style", "class", "hidden"] });
  const onOver = ({ target }: Event) => {
    if (target instanceof Element) hovered = { element: closest(target, interactive) ?? target, at: performance.now() };
  };
  const onPress = () => {
    pressedAt = performance.now();
  };
  addEventListener("pointerover", onOver, true);
  for (const type of ["pointerup", "keydown"]) addEventListener(type, onPress, true);
}

/** The elements whose hover opened the floating menus that a node is in, outermost first. */
export function hoversBefore(node: Node): Element[] {
  const floats = (element: Element) => /absolute|fixed/.test(getComputedStyle(element).position);
  const menu = [...lineage(node)].find(floats);
  const opener = menu && [...lineage(menu)].map((part) => openers.get(part)).find(Boolean);
  if (!menu || !opener || !isVisible(opener) || contains(menu, opener) || contains(opener, menu)) return [];
  const [a, b] = [menu.getBoundingClientRect(), opener.getBoundingClientRect()];
  if (Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > beside) return [];
  for (const part of lineage(menu)) openers.delete(part);
  return [...hoversBefore(opener), opener];
}
