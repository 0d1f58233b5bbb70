// Finds candidates anywhere in a document, cheaply. Go confirms each against the accessibility tree.
import { stateOf } from "./aim";
import { isCardSized } from "./cards";
import { contextOf, pointerRoot } from "./context";
import { labelsOf, labelText } from "./labels";
import { isBeneathModal } from "./modal";
import { isSurface, isSwitch, isWordless, largestFigure, madeUpName } from "./names";
import { isPassword } from "./secrets";
import { interactive, labelable } from "./selectors";
import { mayHaveRole, roleOf, roughSelector } from "./semantics";
import { shownText } from "./shown";
import { isShownDespiteAria } from "./sight";
import {
  allRoots,
  closest,
  contains,
  elementOf,
  is,
  isRendered,
  lineage,
  rootsWithElements,
  selectAll,
  squeeze,
} from "./tree";

const maxCandidates = 1500;
const maxMadeUp = 3000;
const maxNamesakes = 120;
const maxBlocks = 60;
const shapes = "g,rect,circle,ellipse,path,polygon,polyline,line,image,use";
const namedShape = "[id],[name],[title],[aria-label],[data-tooltip],[data-icon],[data-testid],[data-action]";
const namingAttributes = ["aria-label", "alt", "title", "placeholder"];

function pattern(text: string): RegExp {
  const words = squeeze(text).split(" ");
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s*"), "gi");
}

/** The first and last text node of each occurrence, which may span inline elements. */
function* occurrences(text: string, roots: Node[]): Generator<[Text, Text]> {
  for (const root of roots) {
    const nodes: Text[] = [];
    const ends: number[] = [];
    let whole = "";
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      if (/^(SCRIPT|STYLE|TEXTAREA)$/.test(node.parentNode?.nodeName ?? "")) continue;
      whole += node.data;
      nodes.push(node);
      ends.push(whole.length);
    }
    const finder = pattern(text);
    let first = 0;
    for (let match = finder.exec(whole); match; match = finder.exec(whole)) {
      while ((ends[first] ?? 0) <= match.index) first++;
      let last = first;
      while ((ends[last] ?? 0) < finder.lastIndex) last++;
      yield [nodes[first] as Text, nodes[last] as Text];
      finder.lastIndex = Math.max(finder.lastIndex, ends[first] ?? 0);
    }
  }
}

/** The elements that are named by the text, or have it as their value. */
function namedBy(text: string, roots: (Document | ShadowRoot)[]): Element[] {
  const finder = new RegExp(pattern(text).source, "i");
  return selectAll(`input,textarea,select,${namingAttributes.map((name) => `[${name}]`).join(",")}`, roots).filter(
    (element) => {
      const value = "value" in element && !isPassword(element) ? String(element.value) : "";
      return finder.test(value) || namingAttributes.some((name) => finder.test(element.getAttribute(name) ?? ""));
    },
  );
}

/** The icons, shapes and unlabelled fields whose generated name contains the text. */
function madeUpWith(text: string, roots: (Document | ShadowRoot)[]): Element[] {
  const finder = new RegExp(pattern(text).source, "i");
  const unnamed = (element: Element) =>
    element instanceof SVGElement
      ? element instanceof SVGSVGElement || (isSurface(element.ownerSVGElement) && is(element, shapes))
      : is(element, labelable) || isWordless(element) || isSwitch(element);
  let last: Element | undefined;
  let fits = false;
  return selectAll("body *, :host *", roots)
    .filter((element) => element.checkVisibility({ visibilityProperty: true }) && unnamed(element))
    .slice(0, maxMadeUp)
    .filter((element) => {
      if (!continuesRun(element, last)) fits = finder.test(madeUpName(element));
      last = element;
      return fits;
    });
}

/** Whether a shape is one more of very many that get the same name, such as the lines of a grid. */
function continuesRun(shape: Element, before: Element | undefined): boolean {
  const isBare = (one: Element) => one instanceof SVGGeometryElement && !one.firstChild && !is(one, namedShape);
  return (
    shape.previousElementSibling === before &&
    shape.localName === before.localName &&
    shape.getAttribute("class") === before.getAttribute("class") &&
    [shape, before].every(isBare) &&
    shape.parentElement?.children.item(largestFigure) != null
  );
}

/** The icons, shapes, fields and clickable texts that may have a name. */
function operableNamed(name: string, roots: (Document | ShadowRoot)[]): Element[] {
  const found = new Set(madeUpWith(name, roots));
  for (const [leaf] of occurrences(name.replace(/…$/, ""), roots)) {
    if (found.size >= maxNamesakes) break;
    const holders = isRendered(leaf) ? [...lineage(leaf)].slice(0, 4) : [];
    for (const holder of holders) if (squeeze(holder.textContent).length <= name.length + 60) found.add(holder);
  }
  const inOrder = (a: Element, b: Element) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  return [...found].slice(0, maxNamesakes).sort(inOrder);
}

/** The rows and blocks that have all the texts which a line's name joins. */
function blocksWith(name: string, roots: (Document | ShadowRoot)[]): Node[] {
  const compact = (text: string) => text.replace(/\s/g, "").toLowerCase();
  const pieces = name.split(/ ?\| ?|; |…|\n/).filter((piece) => piece.trim() && !/^\[.*\]$/.test(piece));
  const longest = pieces.reduce((best, piece) => (piece.length > best.length ? piece : best), "");
  const found = new Set<Element>();
  for (const [leaf] of longest ? occurrences(longest, roots) : []) {
    const around = isRendered(leaf) ? [...lineage(contextOf(leaf))].slice(0, 6) : [];
    const texts = around.map((block) =>
      isCardSized(block) || block === around[0] ? compact(shownText(block, 20_000)) : "",
    );
    const holding = texts.find((text) => pieces.every((piece) => text.includes(compact(piece))));
    // A wrapper that adds nothing may be the one that gets the line.
    const block = holding && around[texts.lastIndexOf(holding)];
    if (block) found.add(block);
    if (found.size >= maxBlocks) break;
  }
  return [...found].filter((block) => ![...found].some((outer) => outer !== block && contains(outer, block)));
}

/** The elements that a snapshot may list under a name, although the tree gives them none. */
export function namesakes(name: string, withBlocks: boolean): Record<"operable" | "blocks" | "covered", Node[]> {
  const roots = allRoots();
  const operable = name ? operableNamed(name, roots) : selectAll("svg", roots).filter(isSurface);
  const blocks = withBlocks ? blocksWith(name, roots) : [];
  return { operable, blocks, covered: [...operable, ...blocks].filter(isBeneathModal) };
}

/** The places that show a text: `limit` of them after the first `skip`, and how many there are. */
export function findText(
  text: string,
  skip: number,
  limit: number,
  ...scopes: Node[]
): { places: Node[]; total: number } {
  const roots = allRoots();
  const written = Array.from(occurrences(text, roots), ([first]) => first);
  const matches = [...written, ...namedBy(text, roots), ...madeUpWith(text, roots)];
  const places = new Set<Node>();
  let beyond = 0;
  for (const node of matches) {
    if (scopes.length > 0 && !scopes.some((scope) => contains(scope, node))) continue;
    if (places.size >= skip + limit) beyond++;
    else if (isRendered(node) || closest(node, "select")) places.add(closest(node, "select") ?? contextOf(node));
  }
  return { places: [...places].slice(skip), total: places.size + beyond };
}

/** The outermost visible elements that match a selector. */
export function selectWithin(
  selector: string,
  scope: Node | null,
  limit: number,
): { nodes?: Element[]; total?: number; badSelector?: true } {
  let matches: Set<Element>;
  try {
    matches = new Set(
      selectAll(selector).filter((element) => isRendered(element) && (!scope || contains(scope, element))),
    );
  } catch {
    return { badSelector: true };
  }
  const outermost = [...matches].filter(
    (element) => ![...lineage(element)].slice(1).some((above) => matches.has(above)),
  );
  return { nodes: outermost.slice(0, limit), total: outermost.length };
}

/** Whether the document shows a text now. */
export function showsText(text: string): boolean {
  const roots = allRoots();
  for (const [first, last] of occurrences(text, roots)) {
    if (stateOf(first).visible && stateOf(last).visible) return true;
  }
  const finder = new RegExp(pattern(text).source, "i");
  return namedBy(text, roots).some(
    (element) =>
      "value" in element && finder.test(String(element.value)) && stateOf(element).visible && !isPassword(element),
  );
}

interface Description {
  role?: string;
  name?: string;
  label?: string;
  text?: string;
  placeholder?: string;
  testId?: string;
  selector?: string;
  near?: string;
}

interface Candidate {
  node: Element;
  visible: boolean;
  disabled: boolean;
  /** For a search by text or placeholder: the words that matched. */
  words?: string;
  /** Set when a modal layer lies over it. */
  covered?: boolean;
  clickable?: boolean;
  /** Its name and role by the DOM, for one that the accessibility tree omits because it is hidden. */
  label: string;
  type: string;
}

function byText(text: string, roots: (Document | ShadowRoot)[]): Map<Element, Partial<Candidate>> {
  const found = new Map<Element, Partial<Candidate>>();
  const taken = new Set<Element>();
  for (const [leaf, last] of occurrences(text, roots)) {
    if (found.size > maxCandidates) break;
    const holder = [...lineage(leaf)].find((element) => contains(element, last)) ?? elementOf(leaf);
    const control = closest(holder, `${interactive},option,label`);
    const actionable = closest(holder, `${interactive},option,label,[onclick]`) ?? pointerRoot(holder);
    const words =
      leaf === last && squeeze(leaf.data).length <= squeeze(text).length
        ? squeeze(leaf.data)
        : squeeze(holder.textContent).slice(0, 2000);
    if (taken.has(actionable ?? holder)) continue;
    taken.add(actionable ?? holder);
    // A row may do one thing for a click on this text, and another for the rest of it.
    const isPart =
      actionable && actionable !== control && squeeze(actionable.textContent) !== squeeze(holder.textContent);
    found.set(isPart ? holder : (actionable ?? holder), { words, clickable: actionable !== undefined });
  }
  for (const element of namedBy(text, roots)) {
    const words =
      element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)
        ? element.value
        : element.ariaLabel;
    if (words && !found.has(element)) found.set(element, { words, clickable: true });
  }
  return found;
}

/** All that an element's name may be made of. */
function namingText(element: Element): string {
  const bare = !element.hasAttributes() && !element.firstElementChild && labelsOf(element).length === 0;
  if (bare) return element.textContent;
  const parts = [element, ...element.querySelectorAll("[alt],[title],[aria-label],[value]")];
  const values = parts.flatMap((part) => Array.from(part.attributes, ({ value }) => value));
  return [labelText(element), element.textContent, ...values].join(" ");
}

/** Keeps a long table's search to the rows that have a text. */
function inRowsWith(text: string, elements: Element[], roots: (Document | ShadowRoot)[]): Element[] {
  const holders = new Set<Element>();
  for (const [leaf] of occurrences(text, roots)) {
    const row = [...lineage(leaf)].findLast((above) => above.getElementsByTagName("*").item(300) === null);
    if (row) holders.add(row);
  }
  return elements.filter((element) => [...lineage(element)].some((above) => holders.has(above)));
}

/** Everything that may fit a description. With `complete` false there was too much to list. */
export function candidates(wanted: Description): { candidates: Candidate[]; complete: boolean; badSelector?: boolean } {
  const roots = wanted.text ? allRoots() : rootsWithElements();
  const texts = wanted.text ? byText(wanted.text, roots) : undefined;
  const filters: string[] = [];
  if (wanted.testId)
    filters.push(
      ["testid", "test-id", "test"].map((name) => `[data-${name}="${CSS.escape(wanted.testId ?? "")}"]`).join(","),
    );
  if (wanted.selector) filters.push(wanted.selector);
  if (wanted.placeholder) filters.push("[placeholder],[aria-placeholder]");
  if (wanted.label) filters.push("input,select,textarea,button,meter,output,progress,[aria-label],[aria-labelledby]");
  if (wanted.name && !wanted.role) filters.push(`${interactive},h1,h2,h3,h4,h5,h6,img,[role],[aria-label]`);
  let elements: Element[];
  try {
    elements = texts
      ? [...texts.keys()]
      : selectAll(filters[0] ?? (wanted.role ? roughSelector(wanted.role) : "*"), roots);
    elements = elements.filter((element) => filters.every((filter) => is(element, filter)));
  } catch {
    return { candidates: [], complete: true, badSelector: true };
  }
  const { role } = wanted;
  if (role) elements = elements.filter((element) => mayHaveRole(element, role));
  if (wanted.near && elements.length > 200) elements = inRowsWith(wanted.near, elements, roots);
  const placeholderOf = (element: Element) => element.getAttribute("placeholder") ?? element.ariaPlaceholder ?? "";
  const name = wanted.name || wanted.label;
  if (name && elements.length > 200) {
    const finder = new RegExp(pattern(name).source, "i");
    elements = elements.filter(
      (element) =>
        finder.test(namingText(element)) ||
        (roots.length > 1 && element.getRootNode() !== document && finder.test(shownText(element))),
    );
  }
  const listed = elements.slice(0, maxCandidates).map((node): Candidate => {
    const { visible, disabled } = stateOf(node);
    const words = wanted.placeholder && !texts ? placeholderOf(node) : undefined;
    return {
      node,
      visible,
      disabled,
      words,
      covered: elements.length > 1 && isBeneathModal(node),
      label: labelText(node) || squeeze(node.textContent).slice(0, 200),
      type: roleOf(node) ?? "",
      clickable: visible && (!isRendered(node) || isShownDespiteAria(node)),
      ...texts?.get(node),
    };
  });
  return { candidates: listed, complete: elements.length <= maxCandidates };
}
