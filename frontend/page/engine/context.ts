import { cardAround, isCardSized } from "./cards";
import { relayFor } from "./editors";
import { figureOf } from "./names";
import { editable, interactive } from "./selectors";
import { closest, isRendered, lineage } from "./tree";

/** The outermost element around a node that has the same pointer cursor. */
export function pointerRoot(node: Node): Element | undefined {
  let root: Element | undefined;
  for (const element of lineage(node)) {
    if (getComputedStyle(element).cursor !== "pointer") break;
    root = element;
  }
  return root;
}

/** The row, item or block around a node, which shows it with its own controls. */
export function contextOf(node: Node): Node {
  const label = closest(node, "label");
  if (label instanceof HTMLLabelElement && label.control && isRendered(label.control)) return label.control;
  const relay = relayFor(node);
  if (relay) return relay;
  const caption = closest(node, "svg text");
  const figure = caption && figureOf(caption.parentElement?.childElementCount === 1 ? caption.parentElement : caption);
  if (figure) return figure;
  const editor = closest(node, editable);
  if (editor && editor !== document.body) return editor;
  const item = cardAround(node) ?? closest(node, "tr,li,[role=row],[role=listitem]");
  if (item && isCardSized(item)) return item;
  // A block within something that can be clicked has no line of its own.
  const clickable = closest(node, interactive) ?? pointerRoot(node);
  const around = clickable && isCardSized(clickable) ? clickable : node;
  const block = [...lineage(around)].find((element) => !/^(inline|contents)/.test(getComputedStyle(element).display));
  return block && block.getElementsByTagName("*").length <= 200 ? block : (closest(node, interactive) ?? node);
}
