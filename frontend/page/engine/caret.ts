// Chromium's find in page goes on from the selection, and does not say which match that leads to.
import { countMatches } from "./matches";

/** In Chromium a shadow root has a selection of its own. */
function selectionIn(root: Node): Range | undefined {
  const selection = (root as Document).getSelection();
  return selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
}

/** How much of a node's text lies before the selection's start, or before its end. */
function lengthBefore(node: Node, start: boolean): number {
  const root = node.getRootNode() as Document | ShadowRoot;
  if ((node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) && node === root.activeElement) {
    const offset = start ? node.selectionStart : node.selectionEnd;
    if (offset !== null) return offset;
  }
  const caret = selectionIn(root);
  if (!caret) return root instanceof ShadowRoot ? lengthBefore(root.host, start) : 0;
  caret.collapse(start);
  if (node instanceof Text && node === caret.startContainer) return caret.startOffset;
  return caret.comparePoint(node, 0) < 0 ? Infinity : 0;
}

/**
 * Counts the matches that a search would still reach: those before the selection for step -1, after it for 1, and from
 * its start for 0. With no selection that is all of them.
 */
export function matchesAhead(text: string, step: number): { count: number; selected: boolean } {
  if (!selectionIn(document)) return { count: countMatches(text), selected: false };
  let passed = false;
  const count = countMatches(text, (node, whole) => {
    const length = passed ? 0 : lengthBefore(node, step <= 0);
    passed ||= length < whole.length;
    return step < 0 ? whole.slice(0, length) : whole.slice(length);
  });
  return { count, selected: true };
}
