// What a person would use to distinguish an element from others with its name: its row, its column
// and the headings above it.
import { stateOf } from "./aim";
import { labelsOf, labelText } from "./labels";
import { guessLabel, isSurface, withoutGlyphs } from "./names";
import { secrecyOf } from "./secrets";
import { headings, interactive, labelable } from "./selectors";
import { roleOf } from "./semantics";
import { shownText } from "./shown";
import { childrenOf, closest, contains, elementOf, is, isRendered, lineage, parentOf, squeeze } from "./tree";

interface Cell {
  text: string;
  column: string;
}

interface Surroundings {
  cells: Cell[];
  inRow: boolean;
  leads: boolean;
  column: string;
  sections: string[];
  title: string;
  badge: string;
}

const rows = "tr,li,[role=row],[role=listitem]";
const cells = "td,th,[role=cell],[role=gridcell],[role=rowheader]";
const dialogs = "dialog,[role=dialog],[role=alertdialog]";
const areas = `body,main,nav,aside,[role=main],[role=navigation],[role=menu],[role=listbox],[role=tablist],${dialogs}`;
const wordless =
  "script,style,template,button,select,textarea,[role=button],[role=combobox],[role=textbox],[role=menu],[role=listbox],[role=tooltip]";
const largestRow = 300;
// With no other element of the same name to bound it, a larger block is a page section, not a card.
const largestCard = 50;
const largestGrid = 2000;
const longestText = 120;
const maxCells = 24;
const maxSections = 4;
const maxTwins = 40;

const isLike = (one: Element, other: Element) => one.localName === other.localName && one.className === other.className;
const isSmall = (element: Element, most: number) => element.getElementsByTagName("*").item(most) === null;

/** The headers of a table by their place, or nothing where cells span columns. */
function columnOf(node: Node): string {
  const cell = closest(node, cells);
  const row = cell?.parentElement;
  const table = cell && closest(cell, "table,[role=table],[role=grid],[role=treegrid]");
  const header = table?.querySelector("thead > tr:last-child, tr:has(> th + th), :has(> [role=columnheader])");
  if (!cell || !row || !header || header === row || header.childElementCount !== row.childElementCount) return "";
  const above = header.children[[...row.children].indexOf(cell)];
  return above ? withoutGlyphs(shownText(above, longestText)) : "";
}

/** The texts within some nodes, apart from the element's own, its labels and the words on buttons. */
function textsIn(parts: Node[], own: Element): { found: Cell[]; leads: boolean; plain: boolean } {
  const skipped = new Set<Node>([...labelsOf(own), ...(own.ariaLabelledByElements ?? [])]);
  const texts = { found: [] as Cell[], leads: false, plain: false };
  const add = (words: string, at: Node) => {
    const text = withoutGlyphs(words);
    if (!/[\p{L}\p{N}]/u.test(text) || text.length > longestText) return;
    texts.found.push({ text, column: columnOf(at) });
    texts.plain ||= !closest(at, "a[href]") || closest(at, headings) !== undefined;
  };
  const visit = (node: Node): void => {
    if (node === own) texts.leads = texts.found.length === 0 && !is(own, wordless) && /\p{L}/u.test(own.textContent);
    if (node === own || skipped.has(node) || texts.found.length >= maxCells) return;
    if (node instanceof Text) add(node.data, node);
    if (!(node instanceof Element) || !isRendered(node) || (is(node, wordless) && !contains(node, own))) return;
    // A framework splits "Order 17" into two text nodes, neither of which identifies the row.
    if (node.childElementCount === 0 && node.firstChild && !node.shadowRoot) add(node.textContent, node);
    else for (const child of childrenOf(node)) visit(child);
  };
  for (const part of parts) visit(part);
  return texts;
}

/** Whether what an ancestor adds around `inner` repeats one of these blocks, as the next card does. */
function repeats(ancestor: Element, inner: Element, blocks: Element[]): boolean {
  const isRepeat = (other: Element) => blocks.some((block) => isLike(block, other));
  const beside = [...ancestor.children].filter((child) => child !== inner);
  return beside.slice(0, 8).some((child) => [child, ...[...child.children].slice(0, 3)].some(isRepeat));
}

/** The row by its markup, or else the largest block around the element that is not a list of such blocks. */
function rowOf(own: Element, shared: Set<Element>): { parts: Node[]; marked: boolean } {
  const marked = closest(parentOf(own) ?? own, rows);
  const isRow = marked && isSmall(marked, largestRow) && !shared.has(marked);
  if (isRow && textsIn([marked], own).found.length > 0) return { parts: [marked], marked: true };
  const worded: Element[] = [];
  let inner = own;
  for (const ancestor of [...lineage(own)].slice(1)) {
    const line = worded.length === 0 ? lineIn(ancestor, inner, own) : undefined;
    if (line) return { parts: line, marked: !is(own, labelable) };
    if (is(ancestor, areas) || !isSmall(ancestor, shared.size > 0 ? largestRow : largestCard)) break;
    if (shared.has(ancestor) && is(ancestor, rows)) return { parts: [ancestor], marked: true };
    if (shared.has(ancestor) && (worded.length > 0 || !marked)) break;
    if (worded.length > 0 && repeats(ancestor, inner, worded)) return { parts: [inner], marked: !is(own, labelable) };
    if (worded.length > 0 || textsIn([ancestor], own).plain) worded.push(ancestor);
    inner = ancestor;
  }
  return { parts: [inner], marked: false };
}

/** A grid made with CSS has no element for a row: only cells on one line, and similar cells on others. */
function lineIn(holder: Element, inner: Element, own: Element): Element[] | undefined {
  if (holder.childElementCount < 4 || holder.childElementCount > largestGrid) return undefined;
  const { top, bottom } = inner.getBoundingClientRect();
  const line = [...holder.children].filter((child) => {
    const box = child.getBoundingClientRect();
    return box.top < bottom - 2 && box.bottom > top + 2;
  });
  const hasLike = (cell: Element) => [...holder.children].some((other) => !line.includes(other) && isLike(cell, other));
  const isRow = line.length > 1 && line.every((cell) => isSmall(cell, largestCard) && hasLike(cell));
  return isRow && textsIn(line, own).found.length > 0 ? line : undefined;
}

function levelOf(heading: Element): number {
  return Number(heading.ariaLevel ?? /^h(\d)$/.exec(heading.localName)?.[1] ?? 2);
}

/** A heading, or the one in a small block that only frames it. */
function headingIn(block: Element, shared: Set<Element>): Element | undefined {
  if (is(block, headings)) return block;
  if (shared.has(block) || !isSmall(block, 25) || is(block, `${areas},section,article,form,${rows}`)) return undefined;
  const [heading, second] = block.querySelectorAll(headings);
  return second ? undefined : heading;
}

function sectionsOf(own: Element, taken: Set<Element>): string[] {
  const sections: string[] = [];
  let level = Number.POSITIVE_INFINITY;
  for (const element of lineage(own)) {
    if (element !== own) {
      const caption =
        is(element, "fieldset,table,details") && element.querySelector(":scope > :is(legend,caption,summary)");
      sections.push(
        caption && !contains(caption, own) ? shownText(caption) : is(element, interactive) ? "" : labelText(element),
      );
    }
    if (is(element, `body,${dialogs}`)) break;
    // One row is not another's heading, and a long list of them would take long to walk.
    let before = is(element, rows) ? null : element.previousElementSibling;
    for (let looks = 0; before && looks < 40; before = before.previousElementSibling, looks++) {
      const heading = headingIn(before, taken);
      if (!heading || levelOf(heading) >= level || !isRendered(heading)) continue;
      level = levelOf(heading);
      sections.push(shownText(heading));
    }
  }
  const words = sections.map(withoutGlyphs).filter((text) => text && text.length <= longestText);
  return [...new Set(words)].slice(0, maxSections);
}

/** A count that is drawn on a control, which is not part of the control's name. */
function badgeOn(own: Element): string {
  const isCount = (part: Element) => /^\d[\d,.]*[k+]?$/.test(squeeze(part.textContent));
  const isDrawn = (part: Element) => getComputedStyle(part).backgroundColor !== "rgba(0, 0, 0, 0)";
  const badge = isSmall(own, 12) && [...own.querySelectorAll("*")].find((part) => isCount(part) && isDrawn(part));
  return badge && /\p{L}/u.test(own.textContent) ? squeeze(badge.textContent) : "";
}

/** Describes elements with the same name. `own` is the index of the first argument among them, or -1. */
export function surroundings(self: Node | null, ...nodes: Node[]): { around: Surroundings[]; own: number } {
  const elements = nodes.map(elementOf);
  const taken = new Set<Element>();
  const shared = new Set<Element>();
  for (const above of elements.flatMap((element) => [...lineage(element)]))
    (taken.has(above) ? shared : taken).add(above);
  const around = elements.map((own): Surroundings => {
    const row = rowOf(own, shared);
    const { found, leads } = textsIn(row.parts, own);
    return {
      cells: found,
      inRow: row.marked,
      leads,
      column: columnOf(own),
      sections: sectionsOf(own, taken),
      title: squeeze(own.getAttribute("title") ?? own.ariaLabel),
      badge: badgeOn(own),
    };
  });
  const meant = self && elementOf(self);
  const exact = meant ? elements.indexOf(meant) : -1;
  const near = elements.findIndex((element) => meant && (contains(element, meant) || contains(meant, element)));
  return { around, own: exact >= 0 ? exact : near };
}

function plainName(element: Element): string {
  const isButton = element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);
  const content = isButton
    ? element.value
    : is(element, labelable)
      ? element.getAttribute("placeholder")
      : element.textContent;
  return labelText(element) || squeeze(content) || (is(element, labelable) ? guessLabel(element) : "");
}

/** A selector for an element that cannot be found by role and name. It is empty if no simple selector is unique. */
export function uniqueSelector(node: Node): string {
  const element = elementOf(node);
  const given = (name: string) =>
    element.hasAttribute(name) && `[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]`;
  const classes = [...element.classList].map((name) => `.${CSS.escape(name)}`);
  const parts = [given("data-testid"), given("name"), element.id && `#${CSS.escape(element.id)}`, classes.join("")];
  const tries = parts.flatMap((part) => (part ? [CSS.escape(element.localName) + part] : []));
  return tries.find((selector) => document.querySelectorAll(selector).length === 1) ?? "";
}

interface Looks {
  /** By the DOM alone. */
  role: string;
  name: string;
  /** The element among the nearest others that the DOM gives its role and name, in order. */
  twins: Element[];
  field?: ReturnType<typeof secrecyOf>;
}

/** A quick first check, which lets most steps skip a search of the accessibility tree. */
export function looksOf(node: Node): Looks {
  const own = elementOf(node);
  const [role, name] = [roleOf(own) ?? "", plainName(own)];
  // The browser caches the list of a tag's elements, whereas a selector would walk the whole page.
  const kin = own.hasAttribute("role")
    ? document.querySelectorAll("[role]")
    : document.getElementsByTagName(own.localName);
  const all: Element[] = [];
  for (const other of name ? kin : []) {
    const named = other.hasAttribute("aria-label") || other.hasAttribute("aria-labelledby") || "form" in other;
    if (other === own || ((named || squeeze(other.textContent) === name) && plainName(other) === name)) all.push(other);
  }
  const from = Math.max(0, all.indexOf(own) - maxTwins / 2);
  const twins = all.slice(from, from + maxTwins).filter((other) => roleOf(other) === role && stateOf(other).visible);
  const field = is(own, labelable) ? secrecyOf(own) : undefined;
  return { role, name, twins, field };
}

/** What a person means by pressing a node: the control around it, or the whole element that shows a pointer cursor. */
export function resolveControl(node: Node): Node {
  const control = closest(node, `label,${interactive}`);
  if (control instanceof HTMLLabelElement)
    return control.control && stateOf(control.control).visible ? control.control : control;
  if (control || node instanceof SVGGeometryElement) return control ?? node;
  let meant = node;
  for (const element of lineage(node)) {
    if (getComputedStyle(element).cursor !== "pointer" || !isSmall(element, 12)) break;
    meant = element;
  }
  return meant;
}

/** The drawing or the pane that a nameless part belongs to, from which a point can be measured. */
export function anchorOf(node: Node): Node {
  const above = [...lineage(node)];
  return above.find(isSurface) ?? above.find(uniqueSelector) ?? node;
}
