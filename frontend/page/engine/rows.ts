// Reads the rows of a table, a grid or a list of similar cards.

import { fieldOf, headingOf, isPending, textOf } from "./cells";
import { gridOf } from "./grid";
import { recordOf } from "./identity";
import type { Field } from "./lists";
import { controlBeyond, controlNamed, statedCount } from "./paging";
import { drawn, roomAround, scrollerOf, spanWithin } from "./rowview";
import { is, isRendered, selectAll, squeeze } from "./tree";
import { takeLeftOut } from "./unseen";

interface Drawn {
  element: Element;
  /** Its aria-rowindex or aria-posinset, or 0. */
  index: number;
  /** It has holes where no cell is drawn. */
  cells: string[];
}

interface Grid {
  headings: string[];
  rows: Drawn[];
  footer: Drawn[];
  /** How many rows hold no data, and how many of those are its head. */
  others: number;
  headRows: number;
}

const ids = new WeakMap<Element, number>();
let lastId = 0;
let lastRead: Drawn[] = [];
const rowsRead = () => lastRead.map(({ element }) => element);

/** A time that the page keeps up to date tells no row from another. */
const relativeTime = /(about |less than )?(\d+|an?|a few) ?[a-z]{1,7} ago|just now|\d+ ?(秒|分钟|小时|天)前|刚刚/gi;

function hashOf(text: string): number {
  let hash = 17;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** Whether a row is one cell across a wider table, as a group's title is. */
const isTitle = ({ cells }: Drawn, headings: string[]) =>
  Object.keys(cells).length === 1 && Object.keys(headings).length > 1;

function headingsOf(heads: (Element | undefined)[][]): string[] {
  const headings: string[] = [];
  heads.forEach((cells, level) => {
    cells.forEach((cell, column) => {
      const words = cell && cell !== heads[level - 1]?.[column] && headingOf(cell);
      // A group may span a column that is hidden.
      if (column in (heads.at(-1) ?? []) || heads.at(-1)?.some((leaf) => !leaf?.ariaColIndex))
        headings[column] = [headings[column], words].filter(Boolean).join(" / ");
    });
  });
  return headings;
}

function readGrid(table: Element, fields: Field[]): Grid {
  const grid = gridOf(table);
  const firstBody = grid.findIndex(({ heading }) => !heading);
  const heads = grid.slice(0, firstBody < 0 ? undefined : firstBody);
  const headings = headingsOf(heads.map(({ cells }) => cells));
  const names = heads
    .at(-1)
    ?.cells.map((cell) => cell && headingOf(cell))
    .join("\n");
  const body = grid.slice(heads.length).filter(({ heading, cells }) => {
    const repeatsHead =
      cells.some((cell) => cell && is(cell, "th")) && cells.map((cell) => cell && headingOf(cell)).join("\n") === names;
    return !heading && !repeatsHead;
  });
  const rowOf = ({ element, index, cells }: (typeof body)[number]): Drawn => ({
    element,
    index,
    cells:
      fields.length > 0
        ? fields.map((field) => fieldOf(element, field))
        : cells.map((cell) => (cell ? textOf(cell) : "")),
  });
  // The row under the pointer is read last, once the others have shown what they keep out of sight.
  const pointedAt = ({ element }: { element: Element }) => is(element, ":hover,:focus-within");
  const early = body.map((row) => (pointedAt(row) ? undefined : rowOf(row)));
  const [rows, footer]: [Drawn[], Drawn[]] = [[], []];
  for (const [at, row] of body.entries()) {
    const read = early[at] ?? rowOf(row);
    const [only, second] = row.cells.filter(Boolean);
    const across = only && !second && Object.keys(headings).length > 1;
    // A spacer, a "Load more" and the note in an empty table are no data.
    const words = across ? squeeze(only.textContent) : "";
    if (
      across &&
      (words === squeeze(only.querySelector("button")?.textContent) || (body.length === 1 && row.cells.length > 1)) &&
      !isPending(row.element, read.cells)
    )
      continue;
    if (across && fields.length === 0) read.cells = Object.assign([], { [row.cells.indexOf(only)]: textOf(only) });
    (row.element.parentElement?.localName === "tfoot" ? footer : rows).push(read);
  }
  return { headings, rows, footer, headRows: heads.length, others: grid.length - rows.length };
}

function readCards(root: Element, cards: string, fields: Field[]): Grid {
  const all = root === document.documentElement ? selectAll(cards) : [...root.querySelectorAll(cards)];
  const hasField = (card: Element) =>
    fields.length === 0 ||
    fields.some(({ selector }) => !selector || is(card, selector) || card.querySelector(selector));
  const whole = [
    { selector: "", attribute: "" },
    { selector: "a[href]", attribute: "href" },
  ];
  const rows = all
    .filter((card) => isRendered(card) && hasField(card))
    .map((element) => ({
      element,
      index: Number(element.ariaPosInSet),
      cells: (fields.length > 0 ? fields : whole).map((field) => fieldOf(element, field)),
    }));
  return { headings: fields.length > 0 ? [] : ["text", "link"], rows, footer: [], others: 0, headRows: 0 };
}

/** Whether a row lacks a cell under one of these headings. */
function hasGaps(rows: Drawn[], headings: string[]): boolean {
  return rows.some((row) => !isTitle(row, headings) && headings.some((_, column) => !(column in row.cells)));
}

/** Adds a later read's cells to the same rows of an earlier one, and reports whether any were new. */
function merge(read: Grid, more: Grid): boolean {
  const byIndex = new Map(read.rows.map((row) => [row.index, row.cells]));
  let grew = false;
  Object.assign(read.headings, more.headings);
  for (const { index, cells } of more.rows) {
    const known = byIndex.get(index);
    cells.forEach((cell, column) => {
      if (!known || known[column] || known[column] === cell) return;
      known[column] = cell;
      grew = true;
    });
  }
  return grew;
}

/** A grid's count of columns includes those that the person has hidden. Those take no room. */
function mayHaveMoreColumns(table: Element): boolean {
  const head = gridOf(table).findLast(({ heading }) => heading);
  const rightOf = (element = table) => element.getBoundingClientRect().right;
  const end = Math.max(rightOf(), rightOf(head?.cells.findLast(Boolean)));
  return !isRendered(table) || rightOf(head?.element) > end + 50;
}

/** Brings in the columns that a wide grid draws only once they are scrolled to. */
async function fillColumns(table: Element, read: Grid, width: number): Promise<void> {
  const lacks = () => read.rows.some(({ cells }) => Object.keys(cells).length < width);
  const anyRow = gridOf(table).findLast(({ cells }) => cells.length > 0);
  const scroller = scrollerOf(anyRow?.cells.findLast(Boolean) ?? table, "x");
  if (scroller.scrollWidth <= scroller.clientWidth) return;
  const [start, step] = [scroller.scrollLeft, Math.max(scroller.clientWidth * 0.8, 50)];
  for (let left = 0; lacks() && left < scroller.scrollWidth; left += step) {
    scroller.scrollTo({ left, behavior: "instant" });
    // A grid draws only as many cells as fit in a frame, so read until the gaps close or stop shrinking.
    for (let fruitless = 0; fruitless < 2; ) {
      await drawn();
      const more = readGrid(table, []);
      fruitless = merge(read, more) ? 0 : fruitless + 1;
      if (!hasGaps(read.rows, more.headings)) break;
    }
  }
  scroller.scrollTo({ left: start, behavior: "instant" });
}

/** Reads the rows that are drawn now, and keeps their cells for rowCells. Go's script.Rows describes the result. */
export async function readRows(root: Element, cards: string, fields: Field[]) {
  takeLeftOut();
  const read = cards ? readCards(root, cards, fields) : readGrid(root, fields);
  const { rows, headings } = read;
  const numbered = rows.length > 0 && rows.every(({ index }) => index > 0);
  const width = fields.length === 0 && numbered ? Number(root.ariaColCount) : 0;
  if (width > 0) await fillColumns(root, read, width);
  const spanOf = spanWithin(rows[0] ? scrollerOf(rows[0].element, "y") : root);
  const spans = new Map(rows.map((row) => [row, spanOf(row.element)]));
  const topOf = (row: Drawn) => spans.get(row)?.top ?? 0;
  // A list that reuses its elements leaves them in any order.
  if (rows[0] && !numbered && getComputedStyle(rows[0].element).position === "absolute")
    rows.sort((a, b) => topOf(a) - topOf(b));
  lastRead = [...rows, ...read.footer];

  const elements = rows.map(({ element }) => element);
  const room = roomAround(elements);
  const declared = Math.max(Number(root.ariaRowCount ?? elements[0]?.ariaSetSize) - read.others, 0);
  const partly = room.roomAbove || room.roomBelow;
  const stated = statedCount(rowsRead(), rows.filter((row) => !isTitle(row, headings)).length, partly);
  const columns = new Set(
    [headings, ...rows.map(({ cells }) => cells)].flatMap((cells) => Object.keys(cells).map(Number)),
  );
  const filled = rows.filter(({ cells }) => cells.some(Boolean));
  return {
    headings: Array.from(fields.length > 0 ? [] : headings, (heading = "") => heading),
    columns: fields.length > 0 ? [...fields.keys()] : [...columns].sort((a, b) => a - b),
    footerRows: read.footer.length,
    total: stated.total || declared,
    from: stated.from,
    ...room,
    leftOut: takeLeftOut(),
    cellsUndrawn: width > 0 && ((headings.length < width && mayHaveMoreColumns(root)) || hasGaps(filled, headings)),
    keys: rows.map((row, at) => {
      const { element, index, cells } = row;
      if (!ids.has(element)) ids.set(element, ++lastId);
      const [{ top = 0, bottom = 0 } = {}, above] = [spans.get(row), rows[at - 1]];
      const record = recordOf(element);
      return {
        node: ids.get(element) ?? 0,
        record: record ? hashOf(record) : 0,
        number: numbered ? index : 0,
        top,
        cells: Array.from(cells, (cell = "") => hashOf(cell.replace(relativeTime, "@"))),
        title: fields.length === 0 && isTitle(row, headings),
        pending: isPending(element, cells) || (partly && !cells.some(Boolean)),
        apart:
          numbered &&
          above !== undefined &&
          index > above.index + 1 &&
          top - (spans.get(above)?.bottom ?? 0) >= (bottom - top) / 2,
      };
    }),
  };
}

/** The cells of the latest read's rows at these positions. Those of its footer come after the last. */
export function rowCells(positions: number[], columns: number[]): string[][] {
  return positions.map((position) => columns.map((column) => lastRead[position]?.cells[column] ?? ""));
}

/**
 * Brings the end of a row of the latest read near the top of the view, or with -1 goes to the first row.
 * With `onward` it goes half a view further instead. It reports whether anything moved.
 */
export async function scrollRows(position: number, onward: boolean): Promise<boolean> {
  const row = lastRead[Math.max(position, 0)]?.element;
  if (!row?.isConnected) return row !== undefined;
  const scroller = scrollerOf(row, "y");
  const { scrollTop, clientHeight } = scroller;
  const toRow = position < 0 ? 0 : spanWithin(scroller)(row).bottom - clientHeight / 4;
  scroller.scrollTo({ top: onward ? scrollTop + clientHeight / 2 : toRow, behavior: "instant" });
  await drawn();
  return Math.abs(scroller.scrollTop - scrollTop) >= 1;
}

/** The control with a name, outside the rows. With no name, one that says that it leads to later rows or earlier ones. */
export function nextControl(name: string, back: boolean) {
  return name ? controlNamed(name, rowsRead()) : controlBeyond(back, rowsRead());
}
