// What a brief reply needs of a document, found without reading the rest.
import { observe } from "./changes";
import { isUntried } from "./fields";
import { drawnModal } from "./modal";
import { activeElement, allRoots, contains, is, isVisible, selectAll } from "./tree";

const warnings = "dialog,[role~=alert],[role~=alertdialog],[role~=dialog],[aria-invalid]:not([aria-invalid=false])";
const fields = ":is(input,select,textarea):invalid";
const maxWarnings = 12;
/** In a larger document, only mutations and events tell of a change. */
const mostCompared = 5000;

let before: { text: string; focused: Element | null } | undefined;

function drawnText(): string {
  // biome-ignore lint/performance/useDomNodeTextContent: what styles hide must be left out
  return document.getElementsByTagName("*").length > mostCompared ? "" : (document.body?.innerText ?? "");
}

/** Notes the state that the next glance is compared with. */
export function beginGlance(): void {
  for (const root of allRoots()) observe(root);
  before = { text: drawnText(), focused: activeElement() };
}

/** Whether the text has changed since beginGlance, as a style can make it without a mutation; or the focus, if that counts. */
export function looksDifferent(focusCounts: boolean): boolean {
  return before !== undefined && (drawnText() !== before.text || (focusCounts && activeElement() !== before.focused));
}

function outermost(nodes: Node[], most: number): Node[] {
  const kept: Node[] = [];
  for (const node of nodes) {
    if (kept.length < most && isVisible(node) && !kept.some((outer) => contains(outer, node))) kept.push(node);
  }
  return kept;
}

/** The places that may warn. */
export function glance(): { title: string; warnings: Node[] } {
  const roots = allRoots();
  before = undefined;
  const warning = selectAll(`${warnings},${fields}`, roots).filter((found) => is(found, warnings) || !isUntried(found));
  return {
    title: document.title,
    warnings: outermost([drawnModal()?.dialog ?? [], warning].flat(), maxWarnings),
  };
}
