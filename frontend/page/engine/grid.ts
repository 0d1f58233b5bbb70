// Tables and ARIA grids as rows of cells, each cell in the column that a person sees it in.
import { cellRoles } from "../words.generated";
import { withRoles } from "./selectors";
import { closest, is, isRendered } from "./tree";

export const tables = "table,[role=table],[role=grid],[role=treegrid]";
const rowSelector = "tr,[role=row]";
const cellSelector = `td,th,${withRoles(cellRoles)}`;
const widestSpan = 100;

export interface GridRow {
  element: Element;
  /**
   * A cell that spans rows appears in each of them. One that spans columns appears in its first, or
   * in all if it is a heading.
   */
  cells: (Element | undefined)[];
  heading: boolean;
  /** Its aria-rowindex, or 0. */
  index: number;
}

function spanOf(cell: Element, name: "rowspan" | "colspan"): number {
  const given = Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? 1);
  return given === 0 && name === "rowspan" ? Number.POSITIVE_INFINITY : Math.max(given || 1, 1);
}

/** A grid that is painted on a canvas has its rows inside that, where nothing is laid out. */
export function isListed(element: Element): boolean {
  return isRendered(element) || element.closest("canvas")?.checkVisibility() === true;
}

function cellsOf(row: Element): Element[] {
  if (row instanceof HTMLTableRowElement) return [...row.cells].filter(isListed);
  return [...row.querySelectorAll(cellSelector)].filter(
    (cell) => cell.parentElement?.closest(`${rowSelector},${cellSelector}`) === row && isListed(cell),
  );
}

function rowsOf(table: Element): Element[] {
  if (table instanceof HTMLTableElement) return [...table.rows].filter(isListed);
  // A grid may be put together from plain tables, but a grid within it is a separate grid.
  const own = (row: Element) => closest(row, "[role=table],[role=grid],[role=treegrid]") === table;
  return [...table.querySelectorAll(rowSelector)].filter((row) => own(row) && isListed(row));
}

export function gridOf(table: Element): GridRow[] {
  return layOut(rowsOf(table));
}

function layOut(rows: Element[]): GridRow[] {
  const grid: GridRow[] = [];
  const byIndex = new Map<number, GridRow>();
  let hanging: { cell: Element; rows: number; first: boolean }[] = [];
  let inHead = true;
  for (const element of rows) {
    const own = cellsOf(element);
    const isHeader = (cell: Element) => is(cell, "th:not([scope=row],[role=rowheader]),[role=columnheader]");
    const headed = own.some(isHeader) && own.every((cell) => isHeader(cell) || !cell.textContent?.trim());
    const heading: boolean = element.parentElement?.localName === "thead" || (headed && (inHead || !is(element, "tr")));
    inHead &&= heading || own.length === 0;
    if (element.parentElement !== grid.at(-1)?.element.parentElement) hanging = [];
    // A grid with pinned columns draws one row in several parts.
    const index = Number(element.ariaRowIndex);
    const row = byIndex.get(index) ?? { element, cells: [], heading, index };
    if (row.element === element) grid.push(row);
    if (index) byIndex.set(index, row);

    const taken = hanging.map((above) => above?.rows > 0);
    hanging.forEach((above, column) => {
      if (above.rows-- > 0) row.cells[column] = above.first || heading ? above.cell : undefined;
    });
    let column = 0;
    for (const cell of own) {
      while (taken[column]) column++;
      column = cell.ariaColIndex ? Number(cell.ariaColIndex) - 1 : column;
      const rows = spanOf(cell, "rowspan") - 1;
      for (let part = 0; part < Math.min(spanOf(cell, "colspan"), widestSpan); part++, column++) {
        row.cells[column] = part === 0 || heading ? cell : undefined;
        if (rows > 0) hanging[column] = { cell, rows, first: part === 0 };
      }
    }
  }
  return grid.filter((row) => row.cells.length > 0).sort((a, b) => (a.index && b.index ? a.index - b.index : 0));
}

/** How many rows above a cell are searched for merged ones, so that a read costs no more in a long table. */
const spanReach = 50;

/** The column of a table's cell, if merged cells make that differ from its place in its row. */
export function shiftedColumn(cell: HTMLTableCellElement): number | undefined {
  const row = cell.parentElement;
  if (!(row instanceof HTMLTableRowElement)) return undefined;
  if (shifts?.row !== row) {
    shifts = { row, columns: columnsOf(row) };
    queueMicrotask(() => (shifts = undefined));
  }
  const column = shifts.columns.get(cell);
  return column === cell.cellIndex ? undefined : column;
}

let shifts: { row: Element; columns: Map<Element, number> } | undefined;

function columnsOf(row: HTMLTableRowElement): Map<Element, number> {
  const rows: Element[] = [row];
  while (rows.length < spanReach && rows[0]?.previousElementSibling) rows.unshift(rows[0].previousElementSibling);
  if (!row.querySelector("[colspan]") && !rows.some((above) => above.querySelector("[rowspan]"))) return new Map();
  const cells = layOut(rows.filter((above) => above.checkVisibility())).find(({ element }) => element === row)?.cells;
  return new Map(cellsOf(row).map((cell) => [cell, cells?.indexOf(cell) ?? 0]));
}
