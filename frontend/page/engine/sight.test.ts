import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { labelText } from "./labels";
import { countMatches } from "./matches";
import { isDecoy, isInert, showsMoreThanTree } from "./sight";

test("aria-hidden words count only where nothing else says them", () => {
  draw(`<div><p id="lone" aria-hidden="true">Only here</p></div>
    <div><span id="twice" aria-hidden="true">$5</span><span>$5</span></div>`);
  expect([showsMoreThanTree(byId("lone")), showsMoreThanTree(byId("twice"))]).toEqual([true, false]);
});

test("a modal dialog makes the rest inert", () => {
  draw(`<button id="behind">A</button><dialog id="modal"><button id="inside">B</button></dialog>`);
  byId<HTMLDialogElement>("modal").showModal();
  expect([isInert(byId("behind")), isInert(byId("inside"))]).toEqual([true, false]);
});

test("a field far off the screen is a decoy unless it has a label", () => {
  const far = `style="position: absolute; left: -9000px"`;
  draw(`<input id="trap" ${far}><label>Name <input id="named" ${far}></label>`);
  expect([isDecoy(byId("trap")), isDecoy(byId("named"))]).toEqual([true, false]);
});

test("ARIA names a field before its label does", () => {
  draw(`<label for="a">Label</label><input id="a" aria-label="Aria"><label>Around <input id="b"></label>`);
  expect([labelText(byId("a")), labelText(byId("b"))]).toEqual(["Aria", "Around"]);
});

test("find in page ignores case and accents, and no match spans two blocks", () => {
  draw(`<p>Café</p><p>CA<b>FE</b></p><p>ca</p><p>fe</p><p hidden>cafe</p>`);
  expect(countMatches("cafe")).toBe(2);
});
