// A snapshot lists what a person sees, under the names that a person would give it, and nothing else.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { colourAt } from "../harness/pictures.ts";
import { slowly, useBrowsing } from "./browsing.ts";

const { agent, site, open, act, snapshot, inPage } = useBrowsing();

const linesOf = (reply: string) => reply.split("\n").filter((line) => /^ *\[e\d+\]/.test(line));
const square = '<path d="M2 2h20v20H2z"/>';

test("what is hidden is not listed, and a web component's button is one line", async () => {
  const page = await open(`<my-button title=Send>Send</my-button>
    <div hidden><my-button>Erase</my-button><h3 id=name><b onclick="" style="cursor:pointer">Erase</b></h3><div role=region aria-labelledby=name>x</div></div>
    <svg width=40 height=30><g onclick="" style="display:none;cursor:pointer">${square}</g></svg><div inert><button>Erase</button></div>
    <script>customElements.define("my-button", class extends HTMLElement { connectedCallback() {
      const root = this.attachShadow({mode: "open"});
      root.innerHTML = '<button style="cursor:pointer"><span><slot name=a></slot></span><span><slot></slot></span></button>';
      for (const part of [this, ...root.querySelectorAll("span")]) part.onclick = () => {} } })</script>`);
  expect(linesOf(page)).toEqual([expect.stringMatching(/ button "Send"$/)]);
});

test("content with aria-hidden is listed while it is in sight, and not behind a modal", async () => {
  const page = await open(`<div id=shop aria-hidden=true><h1>Basket</h1><label>Code <input id=code></label>
    <button onclick="saw('paid', code.value)">Pay</button></div><p>Sum: <span aria-hidden=true>17.99</span></p>
    <div id=sheet hidden style="position:fixed;inset:0;background:#0008"><div role=dialog aria-modal=true><button>Stay</button></div></div>`);
  expect(page).toMatch(/heading "Basket".*17\.99/s);
  await inPage("sheet.hidden = false");
  expect(await snapshot()).not.toContain("Pay");
  await inPage("sheet.hidden = true");
  await act({ op: "set_value", label: "Code", value: "TEN" }, { op: "click", ref: refOf(page, 'button "Pay"') });
  await site.saw("paid", "TEN");
});

test("each icon that takes a click has a line and a name, also inside a clickable row", async () => {
  const page =
    await open(`<style>.fa-bars:before{content:"\\f0c9"}.icon-close{display:inline-block;width:16px;height:16px;background:red}</style>
    <a href="#" onclick="saw('menu')"><i class="fa fa-bars"></i></a>
    <p>One <svg class=icon-trash width=24 height=24 onclick="saw('trash')">${square}</svg></p>
    <div style="cursor:pointer" onclick="">Two <span class=icon-close onclick="saw('close')"></span></div>
    <button class="flex items-center px-2 rounded-md" style="width:20px;height:20px"></button><select multiple></select>`);
  expect(page).not.toMatch(/\p{Co}|flex|center/u);
  expect(page).toContain("listbox");
  for (const [name, event] of Object.entries({ bars: "menu", trash: "trash", close: "close" })) {
    await act({ op: "click", ref: refOf(page, `"${name}"`) });
    await site.saw(event);
  }
});

test("a drawing lists what can be dragged on it", async () => {
  const page =
    await open(`<svg width=500 height=200 class=board><g class=step style="cursor:move" onpointerdown="saw('held')">
    <rect x=20 y=20 width=100 height=40 /><text x=30 y=45>Start</text></g></svg><canvas width=300 height=100></canvas>`);
  expect(page).toMatch(/canvas "board"\n +\[e\d+\] generic "Start" draggable\n\[e\d+\] canvas$/);
  await act({ op: "drag", ref: refOf(page, '"Start"'), toX: 300, toY: 100 });
  await site.saw("held");
});

test("a field without a label takes the text beside it or its column's header, as a guess", async () => {
  const page = await open(`<div><span>Town:</span><input oninput="saw('town', value)"></div>
    <table><tr><th>Item<th>Count<tr><td>Tea<td><input oninput="saw('count', value)"></table>
    <textarea aria-label=Notes rows=2>${"line\n".repeat(30)}</textarea>`);
  expect(page).toMatch(/textbox "Town" guessed.*textbox "Count" guessed.*textbox "Notes" .* multiline scroll=0\/\d+/s);
  await act({ op: "set_value", label: "Town", value: "Bath" }, { op: "set_value", label: "Count", value: "3" });
  await Promise.all([site.saw("town", "Bath"), site.saw("count", "3")]);
});

test("an option is found by its text, and not taken for its list", async () => {
  await open(
    `<select multiple ondblclick="saw('moved', event.target.text)"><option>First<option>Second<option>Third</select>`,
  );
  await act({ op: "double_click", text: "First" });
  await site.saw("moved", "First");
});

test("a toast that has gone again is told once, during an action or between calls", async () => {
  site.route("/busy", slowly(300, ""));
  const late = site.hold("/late");
  await open(`<div role=alert id=toast></div><button onclick="flash('Name is taken', fetch('/busy'))">Save</button>
    <button onclick="toast.textContent = 'Stays here'">Keep</button><script>
    const flash = (words, until) => { toast.textContent = words; return until.then(() => toast.textContent = "") };
    new EventSource("/late").onerror = ({target}) => { target.close(); flash("Card declined", fetch("/busy")).then(() => saw("flashed")) }</script>`);
  expect(await act({ op: "click", text: "Save" })).toContain('The page announced: "Name is taken"');
  (await late).end();
  await site.saw("flashed");
  expect(await snapshot()).toContain('The page announced: "Card declined"');
  expect((await act({ op: "click", text: "Keep" })).match(/Stays here|announced/g)).toEqual(["Stays here"]);
});

test("text mode covers every frame that the tree does", async () => {
  const frame = (words: string) => site.page(`<p>${words}</p>`);
  await agent.ok("browser_navigate", {
    url: site.page(`<pre><iframe src="${frame("In code")}"></iframe></pre><object data="${frame("In an object")}"></object>
      <table><tr><td><iframe src="${site.crossSite(frame("In a cell"))}"></iframe></table>`),
  });
  await agent.ok("browser_wait", { load: "load" });
  expect(await snapshot({ mode: "text" })).toMatch(/In code.*In an object.*In a cell/s);
});

test("a full-page picture loads lazy content, and leaves the page where it was", async () => {
  await open(`<body style="margin:0"><div style="height:1300px"></div><div id=late style="height:200px"></div><script>
    new IntersectionObserver(([{isIntersecting}]) => isIntersecting && (late.style.background = "#0f0")).observe(late)</script>`);
  expect(colourAt((await agent.image("browser_screenshot", { fullPage: true })).image, 50, 1400)).toBe("010");
  expect(await inPage("scrollY")).toBe(0);
});

test("a full-page picture follows an inner scroller, and its file is annotated too", async () => {
  await open(`<body style="margin:0;height:100vh;display:grid;grid-template-rows:50px 1fr 30px"><header style="background:#00f"></header>
    <main style="overflow:auto"><div style="height:2400px"></div><div style="height:100px;background:#0f0"></div>
    <button style="display:block;width:300px;height:100px;border:0;background:#fff">End</button></main><footer style="background:#f00"></footer>`);
  const reply = await agent.ok("browser_screenshot", { fullPage: true, annotate: true, path: "all.jpg" });
  expect(reply).toMatch(/of 2680.*more below.*button "End"/s);
  const saved = readFileSync(join(agent.workDir, "all.jpg"));
  const colours = [25, 1000, 2500, 2665].map((y) => colourAt(saved, 400, y));
  expect(colours).toEqual(["001", "111", "010", "100"]);
  expect(colourAt(saved, 4, 2538)).toMatch(/^1.0$/);
  expect(await inPage("document.querySelector('main').scrollTop")).toBe(0);
});

test("a shape is found by its name on a drawing with a large grid", async () => {
  const grid = Array.from({ length: 300 }, (_, n) => `<line x1="${n}" x2="${n}" y2="200" stroke="#eee"/>`).join("");
  await open(`<svg width="400" height="200"><g><g>${grid}</g><g><rect width="90" height="30" fill="tan" onclick="saw('shape')"/>
    <text x="9" y="20" style="pointer-events:none">pump</text></g></g></svg>`);
  await act({ op: "click", role: "generic", name: "pump" });
  await site.saw("shape");
});
