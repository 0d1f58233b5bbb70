import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { candidates, findText, selectWithin, showsText } from "./search";
import { countForSearch } from "./tree";

test("a text is found across inline elements, whatever its case, but not while hidden", () => {
  draw(`<p>Order <b>sa</b>ved</p><p hidden>Order failed</p>`);
  expect([showsText("order SAVED"), showsText("Order failed")]).toEqual([true, false]);
});

test("a field's value is searched unless it is a password", () => {
  draw(`<input value="plain-word"><input type="password" value="secret-word">`);
  expect([findText("plain-word", 0, 9).total, findText("secret-word", 0, 9).total]).toEqual([1, 0]);
});

test("a search by text gives the control around the text", () => {
  draw(`<button id="pay"><span>Pay now</span></button>`);
  expect(candidates({ text: "pay now" }).candidates).toMatchObject([{ node: byId("pay"), clickable: true }]);
});

test("a search by role says which matches are hidden or disabled", () => {
  draw(`<button>A</button><button hidden>B</button><fieldset disabled><button>C</button></fieldset><a href="/">D</a>`);
  countForSearch(true);
  expect(candidates({ role: "button" }).candidates).toMatchObject([
    { label: "A", visible: true, disabled: false },
    { label: "B", visible: false },
    { label: "C", disabled: true },
  ]);
});

test("a selector gives its outermost matches, and a bad one is named", () => {
  draw(`<section id="outer"><section>In</section></section>`);
  expect(selectWithin("section", null, 9).nodes).toEqual([byId("outer")]);
  expect(selectWithin("section[", null, 9)).toEqual({ badSelector: true });
});
