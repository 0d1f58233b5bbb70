import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
import { type Args, ROOT } from "../harness/index.ts";
import { runProgram } from "../harness/processes.ts";
import { openRefund, recorded, Shop, sendRefund } from "./shop.ts";

const { pillion, site, agent, act, open } = useBrowsing();
const shop = new Shop(site);

beforeEach(() => site.forget());

const click = (selectors: unknown[], more?: Args) => ({
  type: "click",
  target: "main",
  selectors,
  offsetX: 5,
  offsetY: 5,
  ...more,
});
const change = (selectors: unknown[], value: string) => ({ type: "change", target: "main", selectors, value });
const leadsTo = (url: string) => ({ assertedEvents: [{ type: "navigation", url, title: "" }] });
const holding = (key: string, ...steps: Args[]) => [{ type: "keyDown", key }, ...steps, { type: "keyUp", key }];

/** Imports a recording that starts at an address, runs it, and returns what the import said. */
async function replay(name: string, url: string, ...steps: Args[]): Promise<string> {
  const file = join(agent.workDir, `${name}.json`);
  const start = [
    { type: "setViewport", width: 900, height: 700 },
    { type: "navigate", url, ...leadsTo(url) },
  ];
  writeFileSync(file, JSON.stringify({ title: name, steps: [...start, ...steps] }));
  const said = await pillion.cli("flow", "import", file);
  const outcome = await pillion.run(["run", name], { cwd: agent.workDir });
  expect(outcome.code, outcome.stdout + outcome.stderr).toBe(0);
  return said;
}

test("a recording of Chrome DevTools is imported and runs", async () => {
  shop.open();
  const amount = [["aria/Amount"], ["input:nth-of-type(2)"]];
  const send = click([["aria/Send refund"], ["button"]], leadsTo(site.url("/done")));
  const said = await replay("chrome", site.url("/refund?to=Dune"), click(amount), change(amount, "8"), send);
  expect(said).toMatch(/3 steps.*\nRecorded step 1 is left out: .*900×700/);
  expect(shop.refunds).toEqual(["Dune 8"]);
  await pillion.cli("flow", "delete", "chrome");
  expect(await pillion.cli("flow", "list")).not.toContain("chrome");
});

const sizes = `<select aria-label="Size" onchange="saw('size', value)"><option>-<option value="1">2<option value="2">3</select>`;
const scoped = ["Billing", "Shipping"]
  .map((name) => `<section aria-label="${name}"><button onclick="saw('edit', '${name}')">Edit</button></section>`)
  .join("");

/** Records a choice by value, scoped names, offsets, a label and waits, and returns a check of what the page saw. */
async function importForm(name: string): Promise<() => Promise<void>> {
  const page = site.page(`${sizes}${scoped}<main><button onclick="saw('edit', 'main')">Edit</button></main>
    <canvas aria-label="Map" onclick="saw('map', Math.round(event.offsetX / 10))"></canvas>
    <p><input type="checkbox" id="gift" onchange="saw('gift', checked)"><label for="gift">Gift</label>
    <p><span onclick="setInterval(() => window.busy && ++busy.value > 25 && busy.remove(), 60)">Start the long job now</span>
    <progress value="0" id="busy" max="99"></progress>
    <button onclick="saw('busy', document.contains(window.busy ?? null))">Finish</button>`);
  await replay(
    name,
    page,
    change([["aria/Size"]], "2"),
    click([["aria/Shipping", "aria/Edit"]]),
    click([['aria/[role="main"]', "aria/Edit"], ["main > button"]]),
    click([["aria/Map"], ["canvas"]], { offsetX: 30.4 }),
    click([["label"], ["text/Gift"]]),
    click([["aria/Gift"], ["#gift"]], { offsetX: 22 }),
    click([["span"], ["text/Start the long"]]),
    { type: "waitForElement", selectors: ["#busy"], operator: "==", count: 0 },
    click([["aria/Finish"]]),
  );
  return async () => {
    await site.saw("busy", false);
    expect(["size", "edit", "map", "gift"].map((name) => site.seen(name))).toEqual([
      ["2"],
      ["Shipping", "main"],
      [3],
      [true],
    ]);
  };
}

test("an import keeps an option's value, a scope, a click's offsets and a wait for an element to go", async () => {
  await (await importForm("form"))();
});

test("an import keeps keys, and the modifiers of a click on a button that is narrower now", async () => {
  await replay(
    "keys",
    site.page(`<button onclick="saw('shift', event.shiftKey)">Pick</button><script>
      onkeydown = (event) => { event.preventDefault(); saw("key", (event.ctrlKey ? "^" : "") + event.key) }</script>`),
    ...[" ", "Delete", "ArrowLeft", "+"].flatMap((key) => holding(key)),
    ...holding("Control", ...holding("s")),
    ...holding("Shift", click([["aria/Pick"]], { offsetX: 700 })),
  );
  await site.saw("shift", true);
  expect(site.seen("key")).toEqual([" ", "Delete", "ArrowLeft", "Shift", "+", "^Control", "^s", "Shift"]);
});

test("an import uploads the file that was chosen, into a hidden input too", async () => {
  writeFileSync(join(agent.workDir, "bill.txt"), "12345");
  const input = (more: string) => `<input type="file" onchange="saw(id, files[0].size)" ${more}>`;
  const said = await replay(
    "files",
    site.page(`${input('id="a" aria-label="Bill"')}${input('id="b" hidden')}<button onclick="b.click()">Add</button>`),
    click([["aria/Bill"], ["#a"]]),
    change([["aria/Bill"], ["#a"]], "C:\\fakepath\\bill.txt"),
    click([["aria/Add"]]),
    change([["#b"]], "C:\\fakepath\\bill.txt"),
  );
  expect(said).toContain('Recorded step 4 (step 2 of the flow) uploads "bill.txt"');
  await site.saw("a", 5);
  await site.saw("b", 5);
});

/** Records a cross-site frame and a pop-up that both move on, and a middle click. */
async function importTabs(name: string): Promise<() => Promise<void>> {
  const last = (what: string) => site.page(`<button onclick="saw('done', '${what}')">Done</button>`);
  const linkTo = (url: string) => site.page(`<a href="${new URL(url).pathname}">Next</a>`);
  const [frameEnd, popupEnd, behind] = [site.crossSite(last("frame")), last("pop-up"), last("behind")];
  const [frame, popup] = [site.crossSite(linkTo(frameEnd)), linkTo(popupEnd)];
  const said = await replay(
    name,
    site.page(`<iframe src="${frame}"></iframe><button onclick="window.open('${popup}')">Open</button>
      <a href="${behind}">Terms</a><button onclick="saw('done', 'main')">Done</button>`),
    click([["aria/Next"]], { target: frame, ...leadsTo(frameEnd) }),
    click([["aria/Done"]], { target: frameEnd }),
    click([["aria/Open"]]),
    click([["aria/Next"]], { target: popup, ...leadsTo(popupEnd) }),
    click([["aria/Done"]], { target: popupEnd }),
    click([["aria/Terms"]], { button: "auxiliary" }),
    click([["aria/Done"]]),
    click([["aria/Done"]], { target: behind }),
  );
  expect(said).toContain("Recorded step 8 (step 7 of the flow) is a middle click");
  expect(said).toMatch(/Recorded step 10 .* opens its address in a new tab/);
  return async () => {
    await site.saw("done", "behind");
    expect(site.seen("done")).toEqual(["frame", "pop-up", "main", "behind"]);
  };
}

test("an import tells a cross-site frame from a pop-up, and follows both to their next address", async () => {
  await (await importTabs("tabs"))();
});

async function save(name: string, html: string, ...actions: Args[]): Promise<void> {
  await open(html);
  for (const action of actions) await act(action);
  await agent.ok("browser_flow", { action: "save", name });
}

test("exported tests pass under Playwright, and do what their flows do", { timeout: 180_000 }, async () => {
  await agent.ok("browser_navigate", { url: shop.open() });
  await act(openRefund);
  await act(...sendRefund);
  await agent.ok("browser_flow", { action: "save", name: "refund", params: recorded });
  await save(
    "controls",
    `<details ontoggle="saw('open', open)"><summary>More</summary>Text</details>
    <div contenteditable aria-label="Notes" oninput="saw('notes', textContent)"></div>
    <p>Reply</p><div contenteditable oninput="saw('reply', textContent)"></div>
    <select multiple aria-label="Tags" onchange="saw('tags', [...selectedOptions].map((o) => o.text))">
      <option>Red<option>Green<option>Blue</select>
    <input aria-label="Find" value="a" onkeydown="saw('key', event.key)" oninput="saw('find', value)">
    <button onclick="saw('bare')"></button>
    <button onclick="confirm('Sure?') && saw('answer', prompt('Why?'))">Remove</button>`,
    { op: "click", role: "button", name: "More" },
    { op: "set_value", role: "textbox", name: "Notes", value: "Soon" },
    { op: "set_value", selector: "p + div", value: "Yes" },
    { op: "select", label: "Tags", value: '["Red", "Blue"]' },
    { op: "type", label: "Find", value: "b" },
    { op: "press", label: "Find", value: "down pgdn esc space" },
    { op: "click", selector: "button:empty" },
    { op: "click", role: "button", name: "Remove" },
    { op: "accept" },
    { op: "accept", value: "Old" },
  );
  const frame = (name: string) =>
    `<iframe srcdoc="<button onclick=&quot;top.saw('pay', '${name}')&quot;>Pay</button>"></iframe>`;
  const second = { op: "click", role: "button", name: "Pay", index: 1 };
  await save("headed", `<h2>Card</h2>${frame("card")}<h2>Bank</h2>${frame("bank")}`, second);
  await save("twins", frame("first") + frame("second"), second);
  await save(
    "scrolls",
    `<div role="region" aria-label="Pane" id="pane" style="height: 90px; width: 200px; overflow: auto">
      <p style="height: 900px; width: 900px">Wide</div><p style="height: 5000px"></p>
    <script>onkeydown = () => saw("scrolled", [pane.scrollLeft, pane.scrollTop, scrollY])</script>`,
    { op: "scroll", role: "region", name: "Pane", value: "right 120" },
    { op: "scroll", role: "region", name: "Pane", value: "70" },
    { op: "scroll", value: "900" },
    { op: "scroll", value: "up 200" },
    { op: "press", value: "x" },
  );
  const checks = [await importForm("imported-form"), await importTabs("imported-tabs")];

  // They must lie where they find Playwright.
  mkdirSync(join(ROOT, "tests/output"), { recursive: true });
  const folder = mkdtempSync(join(ROOT, "tests/output/export-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ["refund", "controls", "headed", "twins", "scrolls", "imported-form", "imported-tabs"]) {
    const exported = await pillion.run(["flow", "export", name, join(folder, `${name}.spec.ts`)]);
    expect(exported).toMatchObject({ code: 0, stderr: "" });
  }
  const executablePath = execFileSync("sh", ["-c", "command -v chromium-headless-shell"]).toString().trim();
  const config = { use: { launchOptions: { executablePath } }, outputDir: join(folder, "out"), workers: 1 };
  writeFileSync(join(folder, "playwright.config.ts"), `export default ${JSON.stringify(config)}`);
  shop.open();
  site.forget();
  const env = { ...process.env, FLOW_CUSTOMER: "Dune Supply" };
  const outcome = await runProgram(join(ROOT, "tests/node_modules/.bin/playwright"), ["test"], { cwd: folder, env });
  expect(outcome.code, outcome.stdout + outcome.stderr).toBe(0);

  expect(shop.refunds).toEqual(["Dune Supply 12.50"]);
  const seen = {
    open: true,
    bare: true,
    notes: "Soon",
    reply: "Yes",
    tags: ["Red", "Blue"],
    find: "ab ",
    answer: "Old",
  };
  for (const [name, value] of Object.entries(seen)) await site.saw(name, value);
  expect(site.seen("key").slice(-4)).toEqual(["ArrowDown", "PageDown", "Escape", " "]);
  expect(site.seen("pay")).toEqual(["bank", "second"]);
  expect(site.seen("scrolled")).toEqual([[120, 70, 700]]);
  for (const check of checks) await check();
});
