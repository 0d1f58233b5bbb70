// What a brief reply needs of a document, found without reading the rest.
import { changeCount, changedNodes, observe } from "./changes";
import { isUntried } from "./fields";
import { drawnModal } from "./modal";
import { headings } from "./selectors";
import { activeElement, allRoots, contains, elementOf, is, isVisible, selectAll, shownText } from "./tree";

const warnings = "dialog,[role~=alert],[role~=alertdialog],[role~=dialog],[aria-invalid]:not([aria-invalid=false])";
const fields = ":is(input,select,textarea):invalid";
const maxWarnings = 12;
const maxMessages = 4;
const longestMessage = 400;
/** In a larger document, only mutations and events tell of a change. */
const mostCompared = 5000;

let before: { sequence: number; text: string; focused: Element | null } | undefined;

function drawnText(): string {
  // biome-ignore lint/performance/useDomNodeTextContent: what styles hide must be left out
  return document.getElementsByTagName("*").length > mostCompared ? "" : (document.body?.innerText ?? "");
}

/** Notes the state that the next glance is compared with. */
export function beginGlance(): void {
  for (const root of allRoots()) observe(root);
  before = { sequence: changeCount(), text: drawnText(), focused: activeElement() };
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

/** The places that may warn, and those that may say how a step went: what it wrote, or a new document's headings. */
export function glance(arrived: boolean): { title: string; warnings: Node[]; messages: Node[] } {
  const roots = allRoots();
  const worded = (selector: string) => selectAll(selector, roots).filter((found) => found.textContent.trim());
  let messages: Node[] = [];
  if (arrived && window === top) {
    const titles = outermost(worded("h1"), 3);
    messages = [
      ...outermost(worded("[role=status],output"), 1),
      ...(titles.length > 0 ? titles : outermost(worded(headings), 1)),
    ];
  } else if (before) {
    const written = changedNodes(before.sequence)
      .map(elementOf)
      .filter((element) => element.textContent.trim());
    const isShort = (element: Element) => shownText(element, longestMessage).length < longestMessage;
    const told = written
      .slice(0, 40)
      .map((part) => part.closest("[role=status]") ?? (isShort(part) ? part : part.querySelector(headings)));
    messages = outermost(
      told.filter((part) => part !== null),
      maxMessages,
    );
  }
  before = undefined;
  const warning = selectAll(`${warnings},${fields}`, roots).filter((found) => is(found, warnings) || !isUntried(found));
  return {
    title: document.title,
    warnings: outermost([drawnModal()?.dialog ?? [], warning].flat(), maxWarnings),
    messages,
  };
}
