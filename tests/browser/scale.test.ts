// Pages on which Pillion takes short cuts, each of which must give the reply that the long way would.
import { describe, expect, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
import { refOf } from "../harness/index.ts";

const { agent, site, open, act, snapshot } = useBrowsing();
const click = (name: string) => act({ op: "click", role: "button", name });
const repeated = (count: number, part: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => part(n)).join("");

test("a debounce that is set after thousands of timers is waited for, and later ones are heard again", async () => {
  await open(`<p id=said>Nothing yet</p><p id=first></p>
    <button onclick="first.textContent = 'Working'; for (let n = 0; n < 3000; n++) setTimeout(() => {});
      setTimeout(() => { said.textContent = 'Debounced' }, 400)">Flood</button>
    <button onclick="setTimeout(() => {}, 9000)">Late</button>`);
  expect(await click("Flood")).toContain('"Debounced"');
  expect(await click("Late")).toMatch(/timer.* 9/);
});

describe("the diff of a long page", () => {
  const filler = repeated(150, (n) => `<p>Line <b>${n}</b></p>`);
  // The count changes each time, so no diff is empty, which would have the page read again in full.
  const page = (html: string, change: string) => `<p id=count>0</p>
    <button onclick="count.textContent++; if (count.textContent === '2') { ${change} }">Go</button>${html}${filler}`;
  const rule = (css: string) => `document.styleSheets[0].insertRule('${css}')`;

  test.each([
    ["a text's data", "<div><p id=a>Old</p></div>", "a.firstChild.data = 'New'", '"New"'],
    ["a style rule", "<style></style><div><p id=a>Old</p></div>", rule("#a { display: none }"), /^- .*"Old"/m],
    ["generated text", "<style></style><div><p id=a>Old</p></div>", rule("#a::after { content: \\'er\\' }"), '"er"'],
    [
      "a class on a sibling",
      "<style>div p { visibility: hidden } .on + div p { visibility: visible }</style><hr id=a><div><p>Shown</p></div>",
      "a.className = 'on'",
      /^\+ .*"Shown"/m,
    ],
    ["a value set by script", "<div><input id=a aria-label=Name></div>", "a.value = 'Ann'", '= "Ann"'],
    ["the focus", "<div><p><a id=a href=#>Next</a></p></div>", "a.focus(); a.innerHTML += '!'", /"Next!" focused/],
    [
      "a label from afar",
      "<div><button aria-labelledby=a>x</button></div><p id=a hidden>Play</p>",
      "a.textContent = 'Pause'",
      'button "Pause"',
    ],
    ["an ancestor", "<fieldset id=a><div><button>Pay</button></div></fieldset>", "a.disabled = true", /"Pay" disabled/],
    [
      "a modal dialog",
      "<div><p>Behind</p></div><dialog id=a>Sure?</dialog>",
      "a.showModal()",
      /^(?![\s\S]*\] paragraph "Behind"[\s\S]*more below)[\s\S]*Sure/,
    ],
    [
      "a closed shadow root",
      `<section><div id=a>Light</div></section><script>const root = a.attachShadow({ mode: "closed" }); root.innerHTML = "<p>Old</p><slot>"</script>`,
      "root.firstChild.textContent = 'New'",
      '"New"',
    ],
    [
      "a frame",
      `<iframe id=a srcdoc="<p>Old"></iframe>`,
      "a.contentDocument.body.firstChild.textContent = 'New'",
      '"New"',
    ],
  ])("has a change that came through %s", async (_, html, change, shown) => {
    const go = { op: "click", ref: refOf(await open(page(html, change)), 'button "Go"') };
    expect((await act(go)).match(/^[-+~] .*/gm)).toEqual([
      expect.stringContaining('"1"'),
      expect.stringContaining('"Go" focused'),
    ]);
    expect(await act(go)).toMatch(shown);
  });
});

test("a control is found by its name or its label among thousands", async () => {
  const rows = repeated(
    3000,
    (n) => `<tr><td><label for=c${n}>Order ${n}</label><td><input type=checkbox id=c${n}>
    <td><button onclick="saw('edit', ${n})">Edit ${n}</button>`,
  );
  await open(`<table>${rows}</table>`);
  await click("Edit 2999");
  await site.saw("edit", 2999);
  expect(await act({ op: "toggle", role: "checkbox", name: "Order 2500" })).toContain("checked");
});

test("a shadow root that comes after one search is covered by the next", async () => {
  await open(`<div id=host></div><script>function grow(mode) {
    host.appendChild(document.createElement("div")).attachShadow({ mode }).innerHTML =
      mode === "open" ? "<button onclick='grow(\`closed\`)'>Open</button>" : "<button onclick='saw(\`closed\`)'>Closed</button>" }</script>
    <button onclick="grow('open')">Grow</button>`);
  for (const name of ["Grow", "Open", "Closed"]) await click(name);
  await site.saw("closed");
});

test("a text of a megabyte is shown cut, searched and compared", async () => {
  const log = repeated(25_000, (n) => `entry ${n} of the log, which goes on and on\n`);
  const page = await open(
    `<button onclick="log.firstChild.insertData(0, 'Newest\\n')">Add</button><pre id=log>${log}</pre>`,
  );
  expect(page).toMatch(/"entry 0 of the log.*more characters/);
  expect(await snapshot({ query: "entry 24000" })).toContain("entry 24000 of the log");
  expect(await click("Add")).toContain("Newest");
  expect(await agent.ok("browser_wait", { text: "entry 24999" })).toContain("holds");
});
