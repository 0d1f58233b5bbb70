import { expect, test } from "vitest";
import { byId, draw } from "../testing";
import { shownText } from "./shown";
import { closest, is, isVisible, learnRoots, selectAll } from "./tree";

test("text is read as it is drawn: through slots, by blocks, and without what is hidden", () => {
  draw(`<div id="host"><template shadowrootmode="open"><p>Dear <slot></slot></p><p>Bye</p></template><b>A</b>nn</div>
    <div id="some">Shown<span hidden>gone</span><style>p {}</style></div>`);
  expect(shownText(byId("host"))).toBe("Dear Ann Bye");
  expect(shownText(byId("some"))).toBe("Shown");
});

test("a slotted element's ancestors include those in the shadow root", () => {
  draw(`<div><template shadowrootmode="open"><nav><slot></slot></nav></template><a id="link">Home</a></div>`);
  expect(closest(byId("link"), "nav")?.localName).toBe("nav");
});

test("a closed root is searched once a node of it is known", () => {
  draw(`<div id="host"></div>`);
  const button = byId("host").attachShadow({ mode: "closed" }).appendChild(document.createElement("button"));
  expect(selectAll("button")).toEqual([]);
  learnRoots(button);
  expect(selectAll("button")).toEqual([button]);
});

test("a field named matches does not break its form", () => {
  draw(`<form id="form"><input name="matches"></form>`);
  expect(is(byId("form"), "form")).toBe(true);
});

test.for([
  ["display: contents", true],
  ["height: 0", true],
  ["height: 0; overflow: hidden", false],
  ["visibility: hidden", false],
] as const)("with %s, text is visible: %s", ([style, visible]) => {
  draw(`<div id="box" style="${style}">Text</div>`);
  expect(isVisible(byId("box"))).toBe(visible);
});
