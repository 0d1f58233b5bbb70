import { expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { useBrowsing } from "./browsing.ts";

const { agent, site, open, act, refused, snapshot } = useBrowsing();

const edits = (reply: string) => reply.split("\n").filter((line) => /^[-+~] /.test(line));
const refsOf = (reply: string, line: string) =>
  [...reply.matchAll(new RegExp(`\\[(e\\d+)\\] ${line}`, "g"))].map((m) => m[1]);

/** A list that is drawn anew through innerHTML after each change. */
const labels = (names: string[], attributes = "") => `<main id=app></main><script>
  let names = ${JSON.stringify(names)}, starred = new Set;
  const draw = () => app.innerHTML = '<h1>Labels</h1><div class=list>' + names.map((name, n) =>
    \`<div class=label ${attributes}><span>\${name}</span> <div>shown</div><div>in use</div>
      <button onclick="starred.add('\${name}'); draw()">\${starred.has(name) ? '★' : '☆'}</button>
      <button onclick="saw('deleted', '\${name}'); names.splice(\${n}, 1); draw()">Delete</button></div>\`).join('') + '</div>';
  draw()</script>`;
const numbered = (count: number) => Array.from({ length: count }, (_, n) => `Label ${n}`);

test.for([
  ["no keys", ""],
  ["ids that are numbered anew", "id=row-$" + "{n}"],
  ["the records' keys", 'data-label-id="$' + '{name}"'],
])("with %s, refs outlast a redraw, and its diff is the one row", async ([, attributes]) => {
  site.forget();
  const deletes = refsOf(await open(labels(numbered(30), attributes)), 'button "Delete"');
  const reply = await act({ op: "click", ref: deletes[3] });
  expect(edits(reply).map((line) => line.replace(/\[e\d+\] /, ""))).toEqual([
    '- text "Label 3 | shown | in use"',
    '-   button "☆"',
    '-   button "Delete"',
  ]);
  await act(...[7, 4, 29].map((n) => ({ op: "click", ref: deletes[n] })));
  await site.saw("deleted", "Label 29");
  expect(site.seen("deleted").sort()).toEqual(["Label 29", "Label 3", "Label 4", "Label 7"]);
  expect(await refused({ op: "click", ref: deletes[3] })).toContain("STALE_REF");
  expect(refsOf(await snapshot(), 'button "Delete"')).toEqual(deletes.filter((_, n) => ![3, 4, 7, 29].includes(n)));
});

test("refs outlast redraws that no reply has read, and in a frame", async () => {
  const page = await open(
    `<iframe width=900 height=500 src="${site.crossSite(site.page(labels(numbered(5))))}"></iframe>`,
  );
  const [stars, deletes] = [refsOf(page, 'button "☆"'), refsOf(page, 'button "Delete"')];
  expect(edits(await act({ op: "click", ref: stars[1] }))).toEqual([`~ [${stars[1]}] button "★"`]);
  for (const ref of [stars[0], stars[2], deletes[4]])
    await agent.ok("browser_act", { actions: [{ op: "click", ref }], reply: "brief" });
  await site.saw("deleted", "Label 4");
});

test("a redraw of a long list names only what changed, also beyond the part that was shown", async () => {
  const page = await open(
    `${labels(numbered(200))}<script>onkeydown = () => { names.push('Newest'); draw() }</script>`,
  );
  expect(page).toContain("more below");
  const reply = await act({ op: "press", value: "a" });
  expect(edits(reply)).toHaveLength(3);
  expect(reply).toMatch(/^\+ .*"Newest \| shown/m);
});

test("of equal rows, none stands for another once their number has changed", async () => {
  const deletes = refsOf(await open(labels(["Same", "Same", "Same", "Other"])), 'button "Delete"');
  const reply = await refused({ op: "click", ref: deletes[0] }, { op: "click", ref: deletes[1] });
  expect(reply).toContain("STALE_REF: Step 2 of 2");
});

test("a ref never passes to the same button of another record", async () => {
  const page = await open(`<main id=app></main><script>
    const draw = (name) => app.innerHTML = \`<div class=pane><h2>\${name}</h2><p>Member since May</p><button onclick="saw('removed', '\${name}')">Remove</button></div>\`;
    draw('Oak'); onkeydown = () => draw('Ash')</script>`);
  const reply = await refused({ op: "press", value: "n" }, { op: "click", ref: refOf(page, "Remove") });
  expect(reply).toMatch(/(STALE_REF|REF_CHANGED): Step 2 of 2/);
  expect(site.seen("removed")).toEqual([]);
});

test("a new part is shown whole, though a removed button had one of its names", async () => {
  await open(`<main id=app><div><button>Print</button><button>Tags</button><button onclick="app.innerHTML =
    '<div><button>Account</button><button>Tags</button><button>Filters</button></div>'">Options</button></div></main>`);
  expect(await act({ op: "click", text: "Options" })).toMatch(/\+ .*"Account"\n\+ .*"Tags"\n\+ .*"Filters"/);
});

test("a diff that is cut says what was removed", async () => {
  const page = await open(
    `${labels(numbered(30))}<button onclick="names = ['Label 9', 'Label 29']; draw()">Filter</button>${"<p>Help".repeat(90)}`,
  );
  const kept = Number(refOf(page, "Label 9 ").slice(1));
  expect(await act({ op: "click", text: "Filter" })).toMatch(
    new RegExp(`… and 80 more lines removed: .* to e${kept - 1}, e${kept + 3} to`),
  );
  await open(
    `${labels(numbered(30))}<script>onkeydown = () => { names = Array.from({ length: 300 }, (_, n) => 'New ' + n); draw() }</script>`,
  );
  expect(await act({ op: "press", value: "a" })).toMatch(/lines that you saw may have been removed/);
});

test("a field that its own input redraws is read in its new element", async () => {
  await open(`<main id=app></main><script>
    const draw = (value) => app.innerHTML = \`<input id=q aria-label=Search value="\${value}" oninput="draw(this.value)"><p>\${value.length} found\`;
    draw('')</script>`);
  expect(await act({ op: "set_value", label: "Search", value: "oak" })).toContain(
    'drew it anew, and it now holds "oak"',
  );
});

test("a filter that leaves little shows what is left", async () => {
  await open(`${labels(numbered(30))}<button onclick="names = ['Label 9', 'Label 29']; draw()">Filter</button>`);
  expect(await act({ op: "click", text: "Filter" })).toMatch(/text "Label 9 .*text "Label 29 /s);
});

test("refs outlast a handler that draws twice", async () => {
  const page = await open(`${labels(numbered(4))}<script>onkeydown = () => { names.shift(); draw(); draw() }</script>`);
  await act({ op: "press", value: "a" }, { op: "click", ref: refsOf(page, 'button "Delete"')[2] });
  await site.saw("deleted", "Label 2");
});

test("a diff says when a new part beyond what was shown is longer than it reads", async () => {
  await open(`<button onclick="more.innerHTML = '<div>' + '<p>A new field <input>'.repeat(200)">Add</button>
    ${"<p>An old line of the page".repeat(900)}<div id=more></div>`);
  expect(await act({ op: "click", text: "Add" })).toContain("… more may have changed");
});
