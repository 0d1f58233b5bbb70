// What names a control from outside itself.
import { squeeze } from "./tree";

// An element's own `labels` searches the whole document, which for each button of a long table takes minutes.
const labelsByControl = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!("labels" in element)) return [];
  const root = element.getRootNode() as Document | ShadowRoot | Element;
  let index = labelsByControl.get(root);
  if (!index) {
    const labels = root === document ? document.getElementsByTagName("label") : root.querySelectorAll("label");
    index = Map.groupBy(labels, (label) => label.control);
    labelsByControl.set(root, index);
    queueMicrotask(() => labelsByControl.clear());
  }
  return index.get(element) ?? [];
}

/** What labels an element from outside: ARIA, or its label elements. */
export function labelText(element: Element): string {
  const labellers = element.ariaLabelledByElements ?? [];
  const textOf = (elements: readonly Element[]) => squeeze(elements.map((label) => label.textContent).join(" "));
  return textOf(labellers) || squeeze(element.getAttribute("aria-label")) || textOf(labelsOf(element));
}
