import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { isOn } from "./fields";
import { choose, chosenIn } from "./options";

const drawSelect = () =>
  draw(`<select id="size"><option value="s">Small<option value="l">Large<option disabled>Huge</select>`);

test.for(["Large", "large", "l"])("%s chooses the option, and the page hears of it", (wanted) => {
  drawSelect();
  let changes = 0;
  byId("size").addEventListener("change", () => changes++);
  expect(choose(byId("size"), [wanted])).toMatchObject({ labels: ["Large"] });
  expect([chosenIn(byId("size")), changes]).toEqual([["Large"], 1]);
});

test.for([
  ["Huge", "disabled"],
  ["Tiny", "missing"],
] as const)("%s is %s, and the old value stays", ([wanted, problem]) => {
  drawSelect();
  expect(choose(byId("size"), [wanted])).toMatchObject({ problem });
  expect(chosenIn(byId("size"))).toEqual(["Small"]);
});

test("a switch of any make is on or off, and a plain button is neither", () => {
  draw(
    `<input id="a" type="checkbox" checked><div id="b" role="switch" aria-checked="false">B</div><button id="c">C</button>`,
  );
  expect(["a", "b", "c"].map((id) => isOn(byId(id)))).toEqual([true, false, null]);
});
