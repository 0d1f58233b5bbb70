// Finds the table, grid or list of similar cards to read rows from.
import { isListed, tables } from "./grid";
import { closest, is, isRendered, lineage, selectAll } from "./tree";

const smallestList = 2;
/** In cells. A list of cards may win over a table that is smaller and has no headings. */
const smallestTable = 4;

/** What to read. With `cards`, the rows are what that selector matches in `root`; otherwise root is a table. */
interface Source {
  root: Element | null;
  cards: string;
  /** Finds the root again in the next page's document. */
  path: string;
  /** How much content it has, for choosing among frames. */
  size: number;
  badSelector?: string;
}

export interface Field {
  selector: string;
  attribute: string;
}

function pathOf(element: Element): string {
  const step = (part: Element) => {
    const like = [...(part.parentElement?.children ?? [part])].filter(({ localName }) => localName === part.localName);
    return `${CSS.escape(part.localName)}:nth-of-type(${like.indexOf(part) + 1})`;
  };
  const id = element.getAttribute("id");
  return id ? `#${CSS.escape(id)}` : [...lineage(element)].reverse().map(step).join(">");
}

function tableSize(table: Element): number {
  const isHeaded = table.querySelector(":scope>thead,:scope>*>tr>th,[role=columnheader]") !== null;
  const isLayout = (!isHeaded && table.querySelector("table") !== null) || is(table, "[role=presentation],[role=none]");
  const cells = table.querySelectorAll("td,[role=cell],[role=gridcell]").length + (isHeaded ? smallestTable : 0);
  return isLayout || !isListed(table) ? 0 : cells / (closest(table, "nav,aside,header,footer") ? 100 : 1);
}

/** The largest group of similar children of an element. If fields are given, each child must contain at least one. */
function likeChildren(parent: Element, fields: Field[]): { cards: string; size: number } {
  const kinds = new Map<string, number>();
  for (const child of parent.children) {
    const held = fields.filter(({ selector }) => !selector || is(child, selector) || child.querySelector(selector));
    if ((fields.length > 0 && held.length === 0) || is(child, "script,style,option,br,template")) continue;
    const kind = CSS.escape(child.localName) + (child.classList[0] ? `.${CSS.escape(child.classList[0])}` : "");
    // Cards that contain all the fields outweigh parts of a card that contain one each.
    const weight = held.length ** 2 || Math.min(child.textContent?.trim().length ?? 0, 200) / 100;
    kinds.set(kind, (kinds.get(kind) ?? 0) + weight);
  }
  const [kind = "", size = 0] = [...kinds].sort((a, b) => b[1] - a[1])[0] ?? [];
  const tag = kind.replace(/\..*/, "");
  // Rows may differ in class, as odd and even ones do.
  const cards = fields.length > 0 || tag === "li" ? tag : kind;
  const count = kind ? [...parent.children].filter((child) => is(child, cards)).length : 0;
  const aside = closest(parent, "nav,aside,header,footer") ? 100 : 1;
  return { cards: `:scope>${cards}`, size: count >= smallestList && isRendered(parent) ? size / aside : 0 };
}

function largestWithin(scope: Element, fields: Field[]): Omit<Source, "path"> {
  const within = (selector: string) =>
    scope === document.documentElement ? selectAll(selector) : [scope, ...scope.querySelectorAll(selector)];
  const fits = (table: Element) => fields.every(({ selector }) => !selector || table.querySelector(selector));
  const found = within(tables)
    .filter((table) => is(table, tables) && fits(table))
    .map((root) => ({ root, cards: "", size: tableSize(root) }));
  if (fields.length > 0 || !found.some(({ size }) => size >= smallestTable)) {
    const parents = within(":not(table,tbody,thead,tr,select,svg *):has(>*+*)");
    found.push(...parents.map((root) => ({ root, ...likeChildren(root, fields) })));
  }
  return found.filter(({ size }) => size > 0).sort((a, b) => b.size - a.size)[0] ?? { root: null, cards: "", size: 0 };
}

function isSelector(text: string): boolean {
  try {
    is(document.documentElement, text);
    return true;
  } catch {
    return false;
  }
}

/** Finds what to read: at a node, at a selector, or else the largest table or list of the document. */
export function findRows(node: Node | null, selector: string, fields: Field[]): Source {
  const badSelector = [selector, ...fields.map((field) => field.selector)].find((one) => one && !isSelector(one));
  if (badSelector) return { root: null, cards: "", path: "", size: 0, badSelector };
  const page = document.documentElement;
  const given = selector ? selectAll(selector).filter(isListed) : node ? [...lineage(node)].slice(0, 1) : [page];
  const [first] = given;
  const table = first && (is(first, `${tables},tbody,[role=rowgroup],tr,[role=row]`) || node) && closest(first, tables);
  let source: Omit<Source, "path"> = { root: null, cards: "", size: 0 };
  if (table && (fields.length === 0 || is(first, tables)))
    source = { root: table, cards: "", size: tableSize(table) || 1 };
  else if (given.length === 1 && first) source = largestWithin(first, fields);
  if (!source.root && selector && first) source = { root: page, cards: selector, size: given.length };
  return { ...source, path: source.root ? pathOf(source.root) : "" };
}

/** The element at a path that findRows gave. */
export function rowsAt(path: string): Element | null {
  return selectAll(path).find(isListed) ?? null;
}
