import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { aim, elementAt } from "./aim";

test("a target far below is scrolled into view, and the point hits it", () => {
  draw(`<div style="height: 3000px"></div><button id="pay">Pay</button>`);
  const found = aim(byId("pay"), true, -1);
  expect(found.problem).toBeUndefined();
  expect(found.point && elementAt(found.point)).toBe(byId("pay"));
});

test("a cover is named", () => {
  draw(`<button id="pay">Pay</button><div id="veil" style="position: fixed; inset: 0"></div>`);
  expect(aim(byId("pay"), true, -1)).toMatchObject({
    problem: "covered",
    cover: expect.arrayContaining([byId("veil")]),
  });
});

test("a disabled target is refused only where it must be enabled", () => {
  draw(`<button id="pay" disabled>Pay</button>`);
  expect([true, false].map((enabled) => aim(byId("pay"), enabled, -1).problem)).toEqual(["disabled", undefined]);
});
