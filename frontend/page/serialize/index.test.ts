import { expect, test } from "vitest";
import serialize from ".";

test("what JSON lacks is written in words", async () => {
  const value: Record<string, unknown> = { nan: Number.NaN, set: new Set([1n]), error: new Error("no") };
  value.self = value;
  expect(await serialize(value, null, 999)).toEqual({
    json: `{"nan":"NaN","set":["1"],"error":"Error: no","self":"[circular]"}`,
    cut: false,
  });
});

test("a function gets the element, and its promise is awaited", async () => {
  expect((await serialize(async (element: Element) => element.localName, document.body, 99)).json).toBe(`"body"`);
});

test("a value without end is cut, and says so", async () => {
  function* endless() {
    for (;;) yield 1;
  }
  expect(await serialize(endless(), null, 10)).toEqual({ json: "[1,1,1,1,1", cut: true });
});
