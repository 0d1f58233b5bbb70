import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refOf, withSaw } from "../harness/index.ts";
import { slowly, useBrowsing } from "./browsing.ts";
import { extractWith, range } from "./extraction.ts";
import { usePackages } from "./packages.ts";

const browsing = useBrowsing();
const { pillion, agent, site, open, act, snapshot } = browsing;
usePackages(browsing);

const read = (path: string) => readFileSync(join(agent.workDir, path), "utf8");
const extract = (args: object) => extractWith(agent, args);

test("merged cells keep their columns, in a frame and in text mode too", async () => {
  const table = site.page(`<table><tr><th rowspan=2>Room<th rowspan=2>Floor<th colspan=2>Rate<tr><th>Day<th>Night
    <tr><td rowspan=2>Twin<td>1<td><td>80<tr><td>2<td>45<td><tr><td colspan=2>Suite<td>120<td>200</table>`);
  await open(`<iframe src="${site.crossSite(table)}"></iframe>`);
  const reply = await agent.ok("browser_extract");
  expect(reply).toContain("3 rows. That is all on this page");
  expect(reply).toContain(`columns: ["Room","Floor","Rate / Day","Rate / Night"]
["Twin","1","","80"]
["Twin","2","45",""]
["Suite","","120","200"]`);
  expect(await snapshot({ mode: "text" })).toContain("| Twin | 2 | 45 |  |\n| Suite |  | 120 | 200 |");
});

test("pages are followed to the last, and equal rows all come", async () => {
  const pages = [["a", "same", "same"], ["same", "same", "b"], ["same"]];
  const url = site.route("/list", (_, response, { searchParams }) => {
    const page = Number(searchParams.get("p"));
    const next = page < 2 ? `<a href="?p=${page + 1}">Next ›</a>` : "<span>Next ›</span>";
    const rows = pages[page]?.map((name) => `<tr><td>${name}<td>1`).join("");
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    response.end(
      withSaw(`${page === 1 ? "<div>Note</div>" : ""}<div><table><tr><th>Name<th>N${rows}</table></div>${next}`),
    );
  });
  const page = await agent.ok("browser_navigate", { url });
  const { reply, rows } = await extract({ ref: refOf(page, "table"), next: "Next" });
  expect(reply).toContain("7 rows from 3 pages. That is all.");
  expect(rows.map(({ Name }) => Name)).toEqual(pages.flat());

  await agent.ok("browser_navigate", { url });
  expect((await extract({ next: "Next", maxRows: 4 })).reply).toContain("4 rows from 2 pages. That may not be all");
  expect((await extract({ next: "Forward" })).reply).toContain('no control named "Forward"');
});

test("an extraction that the person interrupts goes on into the same file", async () => {
  const page = (n: number, next: string) => `<table><tr><th>Item<tr><td>Item ${n}a<tr><td>Item ${n}b</table>${next}`;
  const second = site.hold("/second");
  await open(page(1, `<a href="/second">Next</a>`));
  const args = { next: "Next", path: "parts.json" };
  const first = agent.fails("browser_extract", args);
  const response = await second;
  const person = await (await pillion.live()).look();
  await person.ask("takeOver", {});
  expect(await first).toMatch(/^USER_TOOK_OVER[\s\S]*2 rows\. That is not all/);
  response.setHeader("Content-Type", "text/html").end(page(2, ""));
  await person.ask("handBack", { note: "" });
  person.close();
  await agent.ok("browser_wait", { text: "Item 2b" });

  expect(await agent.ok("browser_extract", args)).toContain(
    "4 rows from 2 pages, 2 of them in this call. That is all.",
  );
  expect(JSON.parse(read("parts.json"))).toHaveLength(4);
});

test.for(["append", "redraw"])("cards come once through a load-more button (%s)", async (way) => {
  site.route("/more", slowly(100, ""));
  await open(`<nav><a href=/a>A</a><a href=/b>B</a></nav><div id=list></div><button id=more>Load more</button><script>
    const card = (n) => \`<div class="card k\${n % 2}"><h3>Item \${n >> 1}</h3><a href="/item/\${n >> 1}">Open</a></div>\`; let count = 0;
    const add = () => { const html = [0, 1, 2].map(() => card(count++)).join("");
      ${way === "append" ? 'list.insertAdjacentHTML("beforeend", html)' : "list.innerHTML += html"}; more.disabled = count >= 9 };
    add(); more.onclick = () => fetch("/more").then(add)</script>`);
  const { reply, rows } = await extract({ fields: ["title=h3", "link=a@href"], next: "Load more" });
  expect(reply).toContain("That is all.");
  expect(rows).toEqual(range(9).map((n) => ({ title: `Item ${n >> 1}`, link: site.url(`/item/${n >> 1}`) })));
});

test("AG Grid is read by scrolling, with its pinned and undrawn columns", async () => {
  const columns = range(14).map((n) => `C${n}`);
  const data = range(150).map((row) => Object.fromEntries(columns.map((name, n) => [name, `${row >> 1}-${n}`])));
  await open(`<script src=/npm/ag-grid-community/dist/ag-grid-community.min.js></script><div id=box style="height:500px;width:900px"></div>
    <script>agGrid.createGrid(box, {rowData: ${JSON.stringify(data)}, columnDefs: ${JSON.stringify(columns)}.map((field, n) => ({field, pinned: n === 0}))})</script>`);
  await agent.ok("browser_wait", { text: "0-1", timeoutMs: 30_000 });
  expect((await extract({})).reply).toContain("the page says that it has 150");
  const { reply, rows } = await extract({ next: "scroll" });
  expect(reply).toContain("150 rows. That is all.");
  expect(rows).toEqual(data);
});

test("a grid that draws its cells over many frames is waited for, and cells that never come are told", async () => {
  const grid = (
    never: string,
  ) => `<div role=grid id=grid aria-colcount=4 style="width:200px;overflow:auto"></div><script>
    grid.innerHTML = Array.from({length: 21}, (_, n) => '<div role=row aria-rowindex=' + (n + 1) + ' style="position:relative;width:400px;height:20px"></div>').join("");
    const draw = (n, first) => grid.children[n].innerHTML = [first, first + 1].filter((c) => c < 5 && n + "-" + c !== "${never}").map((c) =>
      '<div role=' + (n ? "gridcell" : "columnheader") + ' aria-colindex=' + c + ' style="position:absolute;left:' + (c - 1) * 100 + 'px">' + n + "-" + c + "</div>").join("");
    let next = 21;
    for (let n = 0; n < 21; n++) draw(n, 1);
    grid.onscroll = () => { next = 0 };
    (function oneRow() { if (next < 21) draw(next++, Math.round(grid.scrollLeft / 100) + 1); requestAnimationFrame(oneRow) })()</script>`;
  await open(grid("none"));
  const whole = await extract({});
  expect(whole.rows.map(Object.values)).toEqual(range(20).map((n) => range(4).map((c) => `${n + 1}-${c + 1}`)));
  expect(whole.reply).not.toContain("missing");
  await open(grid("7-4"));
  expect((await extract({})).reply).toContain("did not draw some of its columns or cells");
});

test("a list that reuses its elements is read by scrolling", async () => {
  await open(`<div id=view style="height:200px;overflow:auto"><div id=rail style="height:3000px;position:relative"></div></div><script>
    rail.innerHTML = '<p class=row style="position:absolute;margin:0;height:30px"></p>'.repeat(8);
    (view.onscroll = () => { const first = Math.min(Math.floor(view.scrollTop / 30), 92);
      for (let n = first; n < first + 8; n++) Object.assign(rail.children[n % 8], {textContent: "Row " + (n >> 1)}).style.top = n * 30 + "px" })()</script>`);
  const { rows } = await extract({ selector: ".row", fields: ["name="], next: "scroll" });
  expect(rows.map(({ name }) => name)).toEqual(range(100).map((n) => `Row ${n >> 1}`));
});

test("10,000 rows are saved as a CSV that runs no formula, and the reply says what was altered", async () => {
  const first = "<tr><td>=SUM(A1)<td>-3.5<td>4525151286312185<td>4111 1111 1111 1111";
  await open(
    `<table><tr><th>名称<th>Sum<th>Tracking<th>Card${first}${"<tr><td>茶<td>1<td>x<td>".repeat(9999)}</table>`,
  );
  const reply = await agent.ok("browser_extract", { path: "big.csv" });
  expect(reply).toMatch(/10000 rows.*stands for 1 value.*1 cell\(s\) would have been formulas/s);
  expect(reply.length).toBeLessThan(1000);
  const lines = read("big.csv").split("\r\n");
  expect(lines.slice(0, 3)).toEqual([
    "\ufeff名称,Sum,Tracking,Card",
    "'=SUM(A1),-3.5,4525151286312185,••••",
    "茶,1,x,",
  ]);
  expect(lines).toHaveLength(10_002);
  expect(await agent.fails("browser_extract", { path: "big.csv" })).toMatch(/^NOT_ALLOWED: .*already exists/);
});

test("a number is a card's only where its field or words say so, and then on every line", async () => {
  await open(`<p>Parcel 4556737586899855</p><input aria-label=Parcel>
    <input aria-label="Card number" oninput="echo.textContent = 'Got ' + value.replace(/..../g, '$& ')"><p id=echo></p>`);
  expect(await act({ op: "set_value", label: "Parcel", value: "4556737586899855" })).toContain('"4556737586899855"');
  expect(await act({ op: "set_value", label: "Card number", value: "5555555555554444" })).not.toContain("5555");

  const expression = "document.body.innerText";
  expect(await agent.ok("browser_eval", { expression, path: "raw.txt", raw: true })).toContain("stands for 1 value");
  expect(read("raw.txt")).toMatch(/^Parcel 4556737586899855\n.*Got ••••/s);
  expect(await snapshot({ mode: "text", path: "page.md" })).toContain("stands for 2 value");
  expect(read("page.md")).toContain("4556737586899855");
});
