// A layer that blocks the page as a modal dialog does, whatever its markup says.
import { interactive } from "./selectors";
import { backdrop } from "./sight";
import { boxesOf, childrenOf, contains, is, isVisible, lineage, parentOf } from "./tree";

const mostSiblings = 40;

interface Modal {
  dialog: Element;
  /** The backdrop, and all that is drawn above it. */
  layers: Element[];
}

// Looked for once in a task, since it takes hit tests.
let known: { modal?: Modal } | undefined;

const hasContent = (element: Element) =>
  element.textContent.trim() !== "" || element.querySelector(interactive) !== null;

/** Whether the pointer reaches an element; undefined for one that is out of view. */
function isOnTop(element: Element): boolean | undefined {
  const box = boxesOf(element).find(
    ({ top, bottom, left, right }) => bottom > 0 && top < innerHeight && right > 0 && left < innerWidth,
  );
  const x = box && (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const hit = box && document.elementFromPoint(x ?? 0, (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2);
  return box && Boolean(hit && contains(element, hit));
}

function findModal(): Modal | undefined {
  const layer = backdrop();
  if (!layer) return undefined;
  const beside = [...lineage(layer)].flatMap((inner) => {
    const siblings = childrenOf(parentOf(inner) ?? document).filter((node) => node instanceof Element);
    const others = siblings.filter((other) => other !== inner && isVisible(other) && hasContent(other));
    return others.length > 2 * mostSiblings
      ? [...others.slice(0, mostSiblings), ...others.slice(-mostSiblings)]
      : others;
  });
  const onTop = beside.map(isOnTop);
  // An application's own frame also fills the view, but covers nothing.
  if (!onTop.includes(false)) return undefined;
  const above = beside.filter((_, at) => onTop[at]);
  const dialog = hasContent(layer) ? layer : above.at(-1);
  return dialog && { dialog, layers: [layer, ...above] };
}

export function drawnModal(): Modal | undefined {
  if (!known) {
    known = { modal: findModal() };
    queueMicrotask(() => (known = undefined));
  }
  return known.modal;
}

/** Whether an element acts as a modal dialog, and nothing in it says what it is. */
export function isUndeclaredModal(element: Element): boolean {
  const popups = "dialog,[role~=dialog],[role~=alertdialog],[role~=menu],[role~=listbox]";
  return (
    drawnModal()?.dialog === element &&
    !is(element, `[role]:not([role=presentation]),${popups}`) &&
    !element.querySelector(popups)
  );
}

export function isBeneathModal(node: Node): boolean {
  return drawnModal()?.layers.every((layer) => !contains(layer, node)) ?? false;
}
