declare global {
  interface Window {
    find(text: string, caseSensitive: boolean, backwards: boolean, wrap: boolean): boolean;
  }
}

/** Selects the next match and scrolls to it, where Chromium's own find is not offered. It is false at the end of this document. */
export function findNext(text: string, backwards: boolean): boolean {
  const found = window.find(text, false, backwards, false);
  const node = getSelection()?.anchorNode;
  // By itself it scrolls only the page, and no panel inside it.
  if (found) (node instanceof Element ? node : node?.parentElement)?.scrollIntoView({ block: "nearest" });
  return found;
}

let start: Range | undefined;

/** Puts a caret where a new search is to start. Chromium takes it away at each search, and so at each typed letter. */
export function rewindFind(): void {
  const selection = getSelection();
  if (!selection?.rangeCount) {
    if (start) selection?.addRange(start.cloneRange());
    return;
  }
  if (!selection.isCollapsed) selection.collapseToStart();
  start = selection.getRangeAt(0).cloneRange();
}

export function forgetMatch(): void {
  getSelection()?.removeAllRanges();
}
