import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { gridOf } from "./grid";

const texts = () => gridOf(byId("grid")).map(({ cells }) => Array.from(cells, (cell) => cell?.textContent ?? ""));

test("merged cells stand in the columns that a person sees them in", () => {
  draw(
    `<table id="grid"><tr><th colspan="2">Place<th>Sum<tr><td rowspan="2">North<td>A<td>1<tr><td>B<td>2
<tr hidden><td>gone<tr><td colspan="2">All<td>3</table>`.replace("\n", ""),
  );
  expect(texts()).toEqual([
    ["Place", "Place", "Sum"],
    ["North", "A", "1"],
    ["North", "B", "2"],
    ["All", "", "3"],
  ]);
  expect(gridOf(byId("grid")).map(({ heading }) => heading)).toEqual([true, false, false, false]);
});

test("a grid's pinned parts are joined, and its rows sorted, by their indexes", () => {
  const part = (row: number, column: number, text: string) =>
    `<div role="row" aria-rowindex="${row}"><div role="gridcell" aria-colindex="${column}">${text}</div></div>`;
  draw(`<div id="grid" role="grid">${part(3, 2, "b2")}${part(2, 2, "a2")}${part(2, 1, "a1")}${part(3, 1, "b1")}</div>`);
  expect(texts()).toEqual([
    ["a1", "a2"],
    ["b1", "b2"],
  ]);
});
