import { expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { useBrowsing } from "./browsing.ts";

const { pillion, agent, site, open, act, snapshot } = useBrowsing();

const withoutRefs = (reply: string) => reply.replace(/\[e\d+\] /g, "");
const times = (count: number, each: (n: number) => string) => Array.from({ length: count }, (_, n) => each(n)).join("");

test("plain cells share a line and keep their columns, and a wrapper of one child has none", async () => {
  const page = await open(`<table><tr><th>Plan<th>Setup<th>Monthly
    <tr><td rowspan=2>Basic<td>10<td>20<tr><td>90<td>40
    <tr><td>Pro<td>5<td><button onclick="saw('ordered', true)">Order</button>
    <tr><td><input type=checkbox><td><a href=#>A-1</a><td>Open</table>
    <ul><li><div role=group><a href=#>Only</a></div></ul>`);
  expect(withoutRefs(page)).toContain(`  row "Plan | Setup | Monthly"
  row "Basic | 10 | 20"
  row "| 90 | 40"
  row
    cell "Pro | 5"
    button "Order"`);
  expect(withoutRefs(page)).toMatch(/^link "Only"$/m);
  await act({ op: "click", ref: refOf(page, "Order") });
  await site.saw("ordered", true);
});

test("a sidebar that has not changed collapses to a line that opens it", async () => {
  const sidebar = (extra = "") =>
    `<nav aria-label=Sections>${times(20, (n) => `<a href=#${n}>Section ${n}</a> `)}${extra}</nav>`;
  await open(`${sidebar()}<h1>First</h1>`);
  const second = await open(`${sidebar()}<h1>Second</h1>`);
  expect(second).not.toContain("Section 7");
  const scope = /navigation "Sections" is unchanged: scope=(e\d+) opens it/.exec(second)?.[1];
  expect(await snapshot({ scope })).toContain('link "Section 7"');
  expect(await snapshot()).toContain('link "Section 7"');
  expect(await open(`${sidebar("<a href=#>New</a>")}<h1>Third</h1>`)).toContain('link "Section 7"');
});

test("a required field is not called invalid until the form has been tried", async () => {
  const fields = ["date", "time", "number", "checkbox", "file"].map(
    (type) => `<input required type=${type} aria-label=${type}>`,
  );
  const url = site.page(
    `<form>${fields.join("")}<input type=email aria-label=email value=nobody><button>Send</button></form>`,
  );
  const invalid = (reply: string) => [...reply.matchAll(/\] \S+ "(\w+)".* invalid/g)].map((match) => match[1]);
  expect(invalid(await agent.ok("browser_navigate", { url }))).toEqual(["email"]);
  expect(invalid(await agent.ok("browser_act", { actions: [{ op: "click", text: "Send" }] }))).toContain("date");
});

test("a value is echoed once, and a brief reply keeps only what warns", async () => {
  await open(`<input aria-label=City><p id=note></p><p role=alert id=alarm></p>
    <button onclick="note.textContent = 'Checked the city'; alarm.textContent = 'No such city'">Check</button>`);
  expect((await act({ op: "set_value", label: "City", value: "Oslo" })).match(/Oslo/g)).toHaveLength(1);
  const brief = await agent.ok("browser_act", { actions: [{ op: "click", text: "Check" }], reply: "brief" });
  expect(brief).toContain("No such city");
  expect(brief).not.toContain("Checked the city");

  const url = site.page("<h1>Welcome</h1><select required><option value=''>Choose</select>");
  expect(await agent.ok("browser_navigate", { url, reply: "brief" })).toMatch(/HTTP 200$/);
});

test("a chart's equal squares, decoy fields and a closed panel's lines do not flood a reply", async () => {
  const page = await open(`<svg width=600 height=100>
      ${times(200, (n) => `<rect class=day x=${(n % 50) * 12} y=${Math.floor(n / 50) * 12} width=10 height=10 cursor=pointer />`)}</svg>
    <input style="position: absolute; top: -2000px">
    <div role=toolbar aria-label=Tools onclick=""></div>
    <section aria-label=Panel>${times(30, (n) => `<button onclick="this.parentNode.remove()">Choice ${n}</button>`)}</section>`);
  expect(page).toContain("… and 192 more like it");
  expect(page).not.toMatch(/textbox|toolbar.*clickable/);
  expect(withoutRefs(await act({ op: "click", text: "Choice 3" }))).toMatch(
    /\n- region "Panel"\n… and 30 more lines removed: e\d+ to e\d+$/,
  );
});

test("a row's checkbox goes by what the row is about", async () => {
  const rows = times(2, (n) => `<tr><td><input type=checkbox><th><a href=#>A-${n}</a><td>Customer ${n}`);
  expect(await open(`<table>${rows}</table>`)).toContain('checkbox "A-1" guessed');
});

test("the core tools are those for everyday browsing", async () => {
  const core = await pillion.agent({ args: ["--tools", "core"] });
  const names = (await core.client.listTools()).tools.map(({ name }) => name);
  expect(names).toContain("browser_act");
  expect(names).not.toContain("browser_cdp");
});
