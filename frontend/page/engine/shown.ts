// The text that an element shows to a person.
import { breaksLine, everyChild, is, isRendered, squeeze, standsApart, walk } from "./tree";
import { isUnseen, leavesOut } from "./unseen";

/** The text that a node shows, through shadow roots. */
export function shownText(root: Node, limit = 300): string {
  let text = "";
  const visit = (node: Node): boolean => {
    if (node instanceof Text && node.data.trim() && !isUnseen(node)) text += node.data;
    else if (node instanceof Text) text += text.endsWith(" ") ? "" : " ";
    if (text.length > limit * 4) return false;
    if (!(node instanceof Element) || is(node, "script,style,textarea") || !isRendered(node)) return true;
    const gap = standsApart(node) ? " " : "";
    text += gap;
    const more = everyChild(node, visit);
    text += gap;
    return more;
  };
  visit(root);
  return squeeze(text).slice(0, limit);
}

export function hasUnseen(element: Element): boolean {
  return !walk(element, (node) => (node instanceof Text && isUnseen(node) ? "stop" : true));
}

/** An element's innerText, without what nobody can see. */
export function seenText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only the rendered text leaves out what is hidden.
  if (!hasUnseen(element)) return element instanceof HTMLElement ? element.innerText : element.textContent;
  const style = getComputedStyle(element);
  const write = (node: Node): string => {
    if (node instanceof Text && !leavesOut(node))
      return style.whiteSpaceCollapse === "collapse" ? node.data.replace(/\s+/g, " ") : node.data;
    if (!(node instanceof Element) || !isRendered(node)) return "";
    return breaksLine(node) ? `\n${seenText(node)}\n` : seenText(node);
  };
  const text = Array.from(element.childNodes, write).join("");
  return style.whiteSpaceCollapse === "collapse" ? text.replace(/ ?\n\s*/g, "\n").replace(/^\n|\n$/g, "") : text;
}
