// The subset means what Playwright means: each script runs under both, and must give the same result.
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchViewerBrowser } from "../viewer/person.ts";
import { useScripts } from "./scripts.ts";

const { site, agent, result } = useScripts();
let browser: Browser;

const invoices = [
  ["Oak", 120, "Overdue"],
  ["Ash", 40, "Overdue"],
  ["Elm", 300, "Paid"],
  ["Fir", 210, "Overdue"],
].map(
  ([name, sum, state]) =>
    `<tr data-id=${name}><td><input type=checkbox aria-label="Pick ${name}"><th scope=row>${name}<td>${sum}<td>${state}`,
);

const shop = `<title>Shop</title><header><nav aria-label=Main><a href=/next>Next page</a> <a href=/next target=_blank>Pop out</a>
  <a href=/file>Get file</a></nav></header><main><h1>Invoices</h1><h2>Due <em>soon</em></h2>
  <table><thead><tr><th>Pick<th>Name<th>Sum<th>State<tbody>${invoices.join("")}</table>
  <button onclick="note.textContent = 'Sent to ' + [...document.querySelectorAll('tr:has(:checked)')].map((r) => r.dataset.id)">Send reminder</button>
  <p role=status id=note>Idle</p>
  <form aria-label=Order onsubmit="note.textContent = 'Ordered ' + who.value; return false">
    <label for=who>Full name</label><input id=who placeholder="As on the card" value=Old>
    <label>Notes <textarea></textarea></label><input type=password aria-label=Word>
    <span id=sz>Size</span><select aria-labelledby=sz><option value=s>Small<option value=m>Medium<option value=l>Large</select>
    <select multiple aria-label=Extras><option>Box<option>Card<option value=r>Ribbon</select>
    <label><input type=radio name=ship checked> Post</label><label><input type=radio name=ship> Courier</label>
    <input type=number aria-label=Count value=2 readonly><input type=submit value="Place order"><button disabled>Undo</button></form>
  <ul><li>One <b>apple</b><li class=odd>Two   pears<li>Three apples<li hidden>Hidden apple</ul>
  <img alt="Shop logo" title="Our logo" width=9 height=9><div data-testid=total-sum>670</div>
  <button aria-pressed=true aria-expanded=false><svg width=9 height=9><title>Bold</title></svg></button>
  <div aria-hidden=true><button>Ghost</button></div><button style="display: none">Unseen</button>
  <button onclick="setTimeout(() => later.innerHTML = '<button onclick=this.remove()>Late</button>', 900)">Load</button><span id=later></span>
  <button onclick="note.textContent = confirm('Sure?') + ' ' + prompt('Name?', 'Yew')">Ask</button>
  <div id=pad style="width: 120px; height: 60px; user-select: none">Pad</div><x-card></x-card>
  <iframe title=Inner srcdoc="<label>Code <input></label><button onclick=this.textContent=document.querySelector('input').value>Copy</button>"></iframe>
  </main><script>
  document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<p class=deep>In the shadow <button>Deep</button>';
  window.heard = [];
  for (const type of ['mousedown', 'mouseup', 'dblclick', 'contextmenu'])
    pad.addEventListener(type, (e) => { e.preventDefault(); heard.push([type, e.offsetX, e.shiftKey].join()) })</script>`;

beforeAll(async () => {
  browser = await launchViewerBrowser();
  site.page(shop, "/shop");
  site.page("<title>Next</title><h1>Second</h1><button onclick=window.close()>Close</button>", "/next");
  site.route("/file", (_, response) =>
    response.setHeader("Content-Disposition", "attachment; filename=a.txt").end("a"),
  );
});
afterAll(() => browser.close());

const texts = (...locators: string[]) =>
  `return [${locators.map((locator) => `await page.${locator}.allTextContents()`).join(",\n")}]`;
const counts = (...locators: string[]) => `return [${locators.map((one) => `await page.${one}.count()`).join(",\n")}]`;
const failure = (call: string) => `await ${call}.then(() => "done", (error) => error.name)`;

const scripts: Record<string, string> = {
  "a loop with a condition": `
    for (const row of await page.getByRole("row").filter({ hasText: "Overdue" }).all()) {
      if (Number(await row.getByRole("cell").nth(1).innerText()) > params.limit) await row.getByRole("checkbox").check();
    }
    await page.getByRole("button", { name: /send reminder/i }).click();
    return await page.getByRole("status").innerText();`,
  roles: counts(
    ..."button link textbox checkbox radio combobox listbox option row cell rowheader columnheader rowgroup table heading list listitem img banner navigation main form spinbutton status paragraph"
      .split(" ")
      .map((role) => `getByRole("${role}")`),
  ),
  "names and states of roles": counts(
    `getByRole("button", { name: "order" })`,
    `getByRole("button", { name: "order", exact: true })`,
    `getByRole("button", { name: "Place order", exact: true })`,
    `getByRole("button", { name: "Bold", pressed: true, expanded: false })`,
    `getByRole("button", { disabled: true })`,
    `getByRole("button", { includeHidden: true })`,
    `getByRole("heading", { level: 2, name: "Due soon" })`,
    `getByRole("row", { name: "Pick Elm Elm 300 Paid", exact: true })`,
    `getByRole("radio", { checked: true, name: "Post" })`,
    `getByRole("option", { selected: true })`,
    `getByRole("textbox", { name: /^notes$/i })`,
    `getByRole("combobox", { name: "Size" })`,
    `getByRole("navigation", { name: "Main" })`,
    `getByRole("img", { name: "Shop logo" })`,
  ),
  "the other ways to get": texts(
    `getByText("apple")`,
    `getByText("Two pears", { exact: true })`,
    `getByText("two pears", { exact: true })`,
    `getByText(/^Three/)`,
    `getByText("Place order")`,
    `getByText("shadow")`,
    `getByLabel("size")`,
    `getByLabel(/Pick (Oak|Ash)/)`,
    `getByLabel("name", { exact: true })`,
    `getByPlaceholder("card")`,
    `getByAltText("logo")`,
    `getByTitle(/our/i)`,
    `getByTestId("total-sum")`,
    `getByTestId("total")`,
  ),
  selectors: texts(
    `locator("ul > li.odd + li, h1")`,
    `locator("li:has-text('apple'):visible")`,
    `locator("tr:has(th:text-is('Elm')) td:nth-child(3)")`,
    `locator("li:not(:has-text('apple'))")`,
    `locator("text=pears")`,
    `locator("text=One >> b")`,
    `locator("ul >> li >> nth=1")`,
    `locator("//tr[th='Fir']/td[2]")`,
    `locator("b").locator("..")`,
    `locator("x-card .deep button")`,
    `locator("[data-id^='O'] > th ~ td")`,
    `locator("ul").locator(":scope > :first-child")`,
    `locator("li", { hasText: "Two" })`,
  ),
  "chains and filters": texts(
    `getByRole("row").filter({ has: page.getByText("Paid") }).getByRole("rowheader")`,
    `getByRole("row").filter({ hasNot: page.getByText("Overdue"), hasNotText: "State" }).locator("th")`,
    `locator("li").filter({ visible: false })`,
    `locator("li").first()`,
    `locator("li").last()`,
    `locator("li").nth(9)`,
    `locator("li").and(page.locator(".odd"))`,
    `locator("h2").or(page.locator("h1"))`,
    `locator("main").locator(page.getByRole("heading")).locator("em")`,
  ),
  reads: `
    const [odd, name] = [page.locator(".odd"), page.getByLabel("Full name")];
    return [await odd.innerText(), await odd.textContent(), await page.locator("h2").innerHTML(), await name.inputValue(),
      await name.getAttribute("placeholder"), await name.getAttribute("none"), await page.locator("li").allInnerTexts(),
      await name.isEditable(), await page.getByLabel("Count").isEditable(), await page.getByText("Undo").isDisabled(),
      await page.getByLabel("Post").isChecked(), await page.getByText("Unseen").isVisible(), await page.getByText("Nothing").isHidden(),
      (await page.locator("#pad").boundingBox()).width, await page.title(), page.url(), await page.innerText("h1")];`,
  fields: `
    const name = page.getByLabel("Full name");
    await name.clear();
    await name.pressSequentially("Ann");
    await page.keyboard.type(" Lee");
    await page.keyboard.press("Backspace");
    await page.getByLabel("Notes").fill("a\\nb");
    await page.getByLabel("Courier").check();
    await page.getByLabel("Pick Oak").setChecked(true);
    await page.getByLabel("Pick Oak").uncheck();
    const size = page.getByLabel("Size");
    const chosen = [await size.selectOption("m"), await size.selectOption({ label: "Large" }), await size.selectOption({ index: 0 }),
      await page.getByLabel("Extras").selectOption(["Box", "r"])];
    await name.press("Enter");
    return [chosen, await page.getByRole("status").innerText(), await page.locator("textarea").inputValue(),
      await page.locator("input:checked").count(), await page.getByLabel("Post").isChecked()];`,
  "the mouse": `
    const pad = page.locator("#pad");
    await pad.click({ position: { x: 10, y: 10 }, modifiers: ["Shift"] });
    await pad.dblclick();
    await pad.click({ button: "right" });
    const { x, y } = await pad.boundingBox();
    await page.mouse.click(x + 20, y + 5);
    await page.mouse.move(x + 30, y + 5);
    await page.mouse.down();
    await page.mouse.move(x + 90, y + 5);
    await page.mouse.up();
    return page.evaluate(() => heard);`,
  waiting: `
    await page.getByText("Load").click();
    const late = page.getByRole("button", { name: "Late" });
    await late.waitFor();
    await Promise.all([late.waitFor({ state: "detached" }), late.click()]);
    await page.waitForTimeout(10);
    await page.waitForFunction((id) => !document.getElementById(id).firstChild, "later");
    return late.count();`,
  failures: `return [${[
    `page.getByText("Nothing").click({ timeout: 200 })`,
    `page.getByText("Undo").click({ timeout: 200 })`,
    `page.getByText("Nothing").innerText({ timeout: 200 })`,
    `page.locator("h1").waitFor({ state: "hidden", timeout: 200 })`,
    `page.locator("li").click({ timeout: 200 })`,
    `page.locator("li").isVisible()`,
    `page.locator("h1").inputValue()`,
    `page.locator("a[").count()`,
    `page.evaluate(() => missing.name)`,
  ].map(failure)}]`,
  navigation: `
    await Promise.all([page.waitForURL("**/next"), page.getByRole("link", { name: "Next" }).click()]);
    const seen = [await page.title()];
    await page.goBack();
    await page.waitForURL((url) => url.pathname === "/shop");
    await page.goForward();
    seen.push((await page.reload()).status(), (await page.goto(params.site + "/none")).ok());
    await page.waitForLoadState("load");
    return [...seen, page.url()];`,
  "a frame": `
    const frame = page.frameLocator("iframe[title=Inner]");
    await frame.getByLabel("Code").fill("X7");
    await frame.getByRole("button").click();
    return [await frame.locator("button").innerText(), await page.getByLabel("Code").count(), await frame.owner().getAttribute("title")];`,
  evaluate: `return [await page.evaluate(({ a, b }) => a + b, { a: 1, b: 2 }), await page.evaluate("document.title"),
    await page.evaluate(async () => null), typeof await page.evaluate(() => {}),
    await page.locator("h1").evaluate((heading, end) => heading.localName + end, "!"),
    await page.locator("tbody tr").evaluateAll((rows) => rows.map((row) => row.dataset.id)), await page.$$eval("none", (all) => all.length)]`,
  dialogs: `
    const [ask, said] = [page.getByRole("button", { name: "Ask" }), []];
    await ask.click();
    said.push(await page.getByRole("status").innerText());
    page.on("dialog", (dialog) => { said.push(dialog.type(), dialog.message(), dialog.defaultValue()); return dialog.accept("Box") });
    await ask.click();
    return [...said, await page.getByRole("status").innerText()];`,
  "a pop-up and a download": `
    const opening = page.waitForEvent("popup");
    await page.getByText("Pop out").click();
    const popup = await opening;
    const seen = [await popup.getByRole("heading").innerText(), await page.title(), page.context().pages().length];
    await popup.close();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Get file").click()]);
    return [...seen, popup.isClosed(), download.suggestedFilename(), await download.failure()];`,
};

test.for(Object.entries(scripts))("%s", async ([, code]) => {
  const params = { limit: 100, site: site.url("") };
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(site.url("/shop"));
  const expected = await new Function("page", "params", `return (async () => {${code}})()`)(page, params);
  await context.close();

  await agent.ok("browser_navigate", { url: site.url("/shop"), reply: "brief" });
  expect(await result(code, params)).toEqual(expected);
});
