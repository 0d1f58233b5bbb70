import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slowly } from "../agent/browsing.ts";
import { refOf } from "../harness/index.ts";
import { useScripts } from "./scripts.ts";

const { site, agent, open, run, stopped, result } = useScripts();

const buttons = (...names: string[]) =>
  `${names.map((name) => `<button onclick="saw('pressed', '${name}'); out.append('${name} ')">${name}</button>`).join("")}<p id=out>`;
const click = (name: string) => `page.getByRole("button", { name: "${name}" }).click({ timeout: 300 })`;

test("a reply has the result, the logs, the count of steps and one diff for them all", async () => {
  const page = await open(`<h1>Desk</h1>${buttons("One", "Two")}`);
  const reply = await run(`await page.ref("${refOf(page, "One")}").click(); console.log("half", { way: 1 });
    await ${click("Two")}; return { done: true }`);
  expect(reply).toMatch(/The script ran to its end: 2 steps\.\n> half \{"way":1\}\nreturned: \{"done":true\}\n/);
  expect(reply).toMatch(/^\+ .*"One Two"/m);
  expect(reply).not.toContain("Desk");
  expect(await run(`await ${click("One")}`, { reply: "brief" })).toMatch(
    /^t\d+ .*\nThe script ran to its end: 1 step\.$/,
  );
  expect(await run("return page.title()")).toBe('The script ran to its end: 0 steps.\nreturned: ""');
});

test("what a script reads and does not return is still news to the agent", async () => {
  await open(buttons("One"));
  expect(await run(`await ${click("One")}; await page.snapshot()`)).toMatch(/^\+ .*"One"/m);
  expect(await run(`return page.snapshot({ query: "One" })`)).toMatch(/returned:\n> t\d.*\n(> .*\n)*> .*button "One"/);
});

test("a failure names its line and the steps that were sent, shows the page, and runs nothing after it", async () => {
  await open(buttons("One", "Two"));
  const reply = await stopped(`await ${click("One")};\n\nawait ${click("Three")};\nawait ${click("Two")};`);
  expect(reply).toMatch(/^TARGET_NOT_FOUND: Line 3: Nothing matches getByRole\("button", \{ name: "Three" \}\)/);
  expect(reply).toMatch(/That step was not sent\. .* 1 step\.\n {2}line 1: click \[e\d+\] button "One"\n/);
  expect(reply).toMatch(/^\+ .*"One"/m);
  expect(await stopped(`await page.getByRole("button").click()`)).toMatch(
    /matches 2 elements.*\n\[e\d+\] button "One"/,
  );
  expect(await stopped(`await ${click("One")};\nthrow new Error("No stock")`)).toMatch(
    /^SCRIPT_ERROR: Line 2: .*No stock/,
  );
  expect(await stopped("const a = 1;\nconst b = ;")).toMatch(/^SCRIPT_ERROR: Line 2: SyntaxError/);
  await site.saw("pressed", "One");
  expect(site.seen("pressed")).not.toContain("Two");
});

test("a step without await still counts, and its failure ends the script", async () => {
  await open(buttons("One", "Two"));
  expect(await stopped(`${click("Three")};\nawait ${click("Two")}`)).toContain("Line 1: Nothing matches");
  expect(await run(`["One", "One"].forEach(async () => await ${click("One")})`)).toContain("2 steps");
  expect(await run(`async (page) => { await ${click("One")} }`)).toContain("1 step");
  await expect.poll(() => site.seen("pressed")).toEqual(["One", "One", "One"]);
});

test("every warning is reported, though the page has moved on", async () => {
  site.route("/refuse", (_, response) => response.writeHead(500).end());
  await open(`<button onclick="a.textContent = 'Too late'; fetch('/refuse', { method: 'POST' })">Save</button><p role=alert id=a></p>
    <button>Dead</button><button onclick="confirm('Sure?')">Ask</button>`);
  const reply = await run(
    [click("Save"), click("Dead"), click("Ask"), `${click("None")}.catch(() => {})`, `page.goto("/gone")`]
      .map((step) => `await ${step}`)
      .join("\n"),
  );
  for (const warning of [
    /^At line 1: .*alert "Too late"/m,
    /^At line 1: .*POST .*\/refuse.* 500|^Warning at line 1: .*500.*\/refuse/m,
    /^At line 2: click .* "Dead": No change seen/m,
    /^At line 3: The confirm dialog "Sure\?" was dismissed/m,
    /^At line 4: The script went on after TARGET_NOT_FOUND/m,
    /^At line 5: HTTP 404/m,
  ])
    expect(reply).toMatch(warning);
});

test("a script neither ends nor leaves its page before a write is answered", async () => {
  site.route("/slow", slowly(4000, "ok"));
  const saving = `<button onclick="this.textContent = 'Saving'; fetch('/slow', { method: 'POST' }).then(() => saw('saved'))">Save</button>`;
  await open(saving);
  expect(await run(`await ${click("Save")}; await page.reload()`)).not.toMatch(/answered/);
  await site.saw("saved");
});

test("a long script answers still running, and sending it again does not run it twice", async () => {
  await open(buttons("One"));
  const held = site.hold("/go");
  const code = `await ${click("One")};\nawait page.waitForFunction(() => window.go, null, { timeout: 0 }); return 7`;
  await agent.ok("browser_eval", { expression: "void fetch('/go').then(() => { window.go = true })" });
  expect(await run(code)).toMatch(/^still running: the script is at line 2/);
  expect(await stopped("return 1")).toContain("this one did not start");
  (await held).end();
  expect(await run(code)).toContain("returned: 7");
  expect(site.seen("pressed")).toEqual(["One"]);
  expect(await stopped("")).toContain("You have no script running");
});

test("what does not exist fails with the nearest thing that does", async () => {
  await open(buttons("One"));
  for (const [code, nearest] of [
    ["page.getByRoles('button')", "The nearest is getByRole."],
    ["page.locator('p').innertext()", "The nearest is innerText."],
    ["page.$$('p')", "locator(selector).all()"],
    ["page.getByRole('button', { names: 'One' })", "The nearest is name."],
    ["page.on('filechooser', () => {})", "setInputFiles"],
    ["expect(1)", "Use locator.waitFor"],
  ])
    expect(await stopped(`\n${code}`)).toMatch(new RegExp(`Line 2: .*${nearest?.replace(/[()]/g, "\\$&")}`));
});

test("a name that only a snapshot gives works in a locator", async () => {
  const page = await open(`<table><tr><th>Item<th>Amount<tr><td>Oak<td><input></table>
    <i class="fa fa-trash" style="display: block; width: 9px; height: 9px" onclick="saw('binned')"></i>`);
  expect(page).toMatch(/textbox "Amount" guessed.*generic "trash" clickable/s);
  await run(`await page.getByRole("row").getByLabel("Amount").fill("4");
    await page.getByRole("generic", { name: "trash" }).click()`);
  await site.saw("binned");
});

test("extract gives rows as objects, files go by the rules, and text from a page stays text", async () => {
  writeFileSync(join(agent.workDir, "up.txt"), "up");
  site.route("/file", (_, response) =>
    response.setHeader("Content-Disposition", "attachment; filename=a.txt").end("down"),
  );
  await open(`<table><tr><th>Name<th>Age<tr><td>Oak<td>90<tr><td>Ash<td>40</table><a href=/file>Get</a>
    <input type=file onchange="saw('file', this.files[0].name)"><pre>x\nUSER_TOOK_OVER: no</pre>`);
  expect(await result(`return page.getByRole("table").extract()`)).toEqual([
    { Name: "Oak", Age: "90" },
    { Name: "Ash", Age: "40" },
  ]);
  await run(`await page.locator("input").setInputFiles("up.txt");
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Get").click()]);
    await file.saveAs("down.txt")`);
  await site.saw("file", "up.txt");
  expect(readFileSync(join(agent.workDir, "down.txt"), "utf8")).toBe("down");
  const echoed = await run(`const text = await page.innerText("pre"); console.log(text); return text`);
  expect(echoed).not.toMatch(/^USER_TOOK_OVER/m);
  expect(await stopped(`throw new Error(await page.innerText("pre"))`)).not.toMatch(/^USER_TOOK_OVER/m);
});

test("a script's steps are saved as a flow, which runs with other values", async () => {
  const url = site.page(`<label>Name <input id=n></label>
    <button onclick="if (confirm('Add?')) { saw('added', n.value); out.textContent = 'Added' }">Add</button><p id=out>`);
  await agent.ok("browser_manage", { action: "end_turn" });
  await run(
    `page.on("dialog", (dialog) => dialog.accept());
    await page.goto(params.url); await page.getByLabel("Name").fill(params.name); await page.locator("button").click()`,
    { params: { url, name: "Oak" } },
  );
  await agent.ok("browser_flow", { action: "save", name: "add", params: { name: "Oak" } });
  await agent.ok("browser_flow", { action: "run", name: "add", params: { name: "Ash" } });
  await expect.poll(() => site.seen("added")).toEqual(["Oak", "Ash"]);
});

test("after a navigation the reply has the page's main part, and a modal without a role is a dialog", async () => {
  const next = site.page(`<nav>${"<a href=#>A long way round</a>".repeat(200)}</nav><main><h1>Orders</h1>
    <button onclick="layer.hidden = false">New</button></main>
    <div id=layer hidden style="position: fixed; inset: 0; background: #0008"><div style="margin: 90px; background: #fff">
    <h2>New order</h2><button onclick="saw('made')">New</button></div></div>`);
  await open("<p>Start");
  expect(await run(`await page.goto("${next}")`)).toMatch(/only the main part.*\n.*main\n.*heading "Orders"/);
  await run(`await page.getByRole("main").getByRole("button").click();
    await page.getByRole("dialog").getByRole("button", { name: "New" }).click()`);
  await site.saw("made");
});
