// Selects text in fields and in the page.
import { isConcealed } from "./conceal";
import { editorOf, rangeOf } from "./editors";
import { editorText } from "./fields";
import { editable } from "./selectors";
import { activeElement, closest, contains, is, isRendered, nextFrame, walk } from "./tree";

/** Selects a text within a node, or with "" all of it. It returns what is selected, or null when the text is not there. */
export function selectText(node: Node, wanted: string): string | null {
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
    // Whether a text is found would give a saved secret away, letter by letter.
    if (wanted && isConcealed(node)) return null;
    const start = node.value.indexOf(wanted);
    if (start < 0 || (wanted && node.selectionStart === null)) return null;
    node.focus({ preventScroll: true });
    if (wanted) node.setSelectionRange(start, start + wanted.length);
    else node.select();
    return wanted || node.value;
  }
  const texts: Text[] = [];
  walk(node, (inner) => {
    if (inner instanceof Text) texts.push(inner);
    return inner instanceof Element && isRendered(inner);
  });
  const range = wanted ? rangeOf(texts, wanted) : document.createRange();
  if (!range) return null;
  if (!wanted) range.selectNodeContents(node);
  const editor = closest(node, editable);
  if (editor instanceof HTMLElement) editor.focus({ preventScroll: true });
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  return getSelection()?.toString() ?? "";
}

/** Whether the focus and the selection are within a field, once the page has had a frame to act on them. */
export async function keepsSelection(field: Element): Promise<boolean> {
  await nextFrame();
  const root = field.getRootNode();
  const active = activeElement();
  if (!(field instanceof HTMLElement && field.isContentEditable)) return active !== null && contains(field, active);
  const [range] = getSelection()?.getComposedRanges({ shadowRoots: root instanceof ShadowRoot ? [root] : [] }) ?? [];
  const within = range !== undefined && contains(field, range.startContainer) && contains(field, range.endContainer);
  // Chromium shows a selection of several editable blocks as a caret in the first.
  const whole = !range?.collapsed || editorOf(field) !== undefined || editorText(field).trim() === "";
  return within && whole && active !== null && (contains(field, active) || active === closest(field, editable));
}

/**
 * Readies a field for the select-all shortcut, which in a block editor takes every block when this one is empty or
 * wholly selected. It is false, and selects the field's content itself, where the shortcut cannot be kept within it.
 */
export async function prepareSelectAll(field: Element): Promise<boolean> {
  if (!(field instanceof HTMLElement && field.isContentEditable)) return true;
  const byShortcut = editorOf(field) !== undefined || (is(field, `body,${editable}`) && editorText(field) !== "");
  if (!byShortcut) getSelection()?.selectAllChildren(field);
  else if (!editorOf(field) && getSelection()?.type === "Range") {
    getSelection()?.collapseToEnd();
    await nextFrame();
  }
  return byShortcut;
}
