import { afterEach, expect, test } from "vitest";
import { tabOf, until } from "../harness/index.ts";
import { saveSignIn, spellings } from "../harness/secrets.ts";
import { useScripts } from "./scripts.ts";

const { pillion, site, agent, open, run, stopped, result } = useScripts();
const pay = `<button onclick="saw('paid'); this.append('!')">Pay</button>`;
/** A script that would go on to pay after any failure that it could catch. */
const stubborn = (step: string) => `try { await ${step} } catch {} finally { await page.getByText("Pay").click() }`;

afterEach(() => pillion.writeSettings({ approval: "host", allowEval: true }));

test.for([
  ["an address", "page.goto('file:///etc/hosts')", "BLOCKED_URL"],
  ["a file", "page.locator('input').setInputFiles('/etc/hosts')", "NOT_ALLOWED"],
])("the rule for %s ends a script that tries to catch it", async ([, step = "", code]) => {
  await open(`<input type=file>${pay}`);
  expect(await stopped(stubborn(step))).toMatch(new RegExp(`^${code}: Line 1`));
  expect(site.seen("paid")).toEqual([]);
});

test("only evaluate needs allowEval, and under readonly a script may only read", async () => {
  await open(pay);
  pillion.writeSettings({ allowEval: false });
  await until("the setting", async () => (await agent.call("browser_eval", { expression: "1" })).isError);
  expect(await stopped(stubborn("page.evaluate(() => 1)"))).toMatch(/^NOT_ALLOWED: Line 1: .*allowEval/);
  expect(await run(`await page.getByText("Pay").click()`)).toContain("1 step");
  pillion.writeSettings({ approval: "readonly" });
  await until("the setting", async () => (await agent.call("browser_keys", { keys: "shift" })).isError);
  expect(await result(`return page.innerText("button")`)).toBe("Pay!");
  expect(await stopped(stubborn("page.reload()"))).toMatch(/^NOT_ALLOWED: Line 1: .*readonly/);
  expect(site.seen("paid")).toHaveLength(1);
});

test("a take-over ends a script, even one that is handed back before its next step", async () => {
  const live = await (await pillion.live()).view(
    tabOf(await open(`<button onclick="saw('began')">Begin</button>${pay}`)),
  );
  const reply = stopped(`await page.getByText("Begin").click();\n${stubborn("page.waitForTimeout(30000)")}`);
  await site.saw("began");
  await live.ask("takeOver", {});
  await live.ask("handBack", { note: "" });
  expect(await reply).toMatch(/^USER_TOOK_OVER: Line/);
  expect(site.seen("paid")).toEqual([]);
});

test.for(["", "Use the other card"])(
  "a script asks the person, and goes on unless they leave a note (%j)",
  async (note) => {
    const tab = tabOf(await open(pay));
    const live = await (await pillion.live()).view(tab);
    const reply = agent.call("browser_run", { code: stubborn(`page.askUser("Check the card")`) });
    await until("the request", () => JSON.stringify(live.state).includes("Check the card"));
    await live.ask("handBack", { note });
    expect((await reply).text).toMatch(note ? /^USER_HANDED_BACK.*Use the other card/s : /ran to its end: 1 step/);
    await expect.poll(() => site.seen("paid").length).toBe(note ? 0 : 1);
  },
);

test("a script fills a saved secret, and cannot read it or find it letter by letter", async () => {
  const password = "plum-Tree-4821";
  await saveSignIn(pillion, "shop", { site: site.url(""), username: "oak", password });
  await open(`<input type=password aria-label=Password oninput="echo.textContent = echo.title = this.value; saw('typed', this.value)">
    <p id=echo></p><input aria-label=Note>`);
  const seen = await result(`await page.getByLabel("Password").fillSecret("shop.password");
    const read = [await page.getByLabel("Password").inputValue(), await page.innerText("p"), await page.content(), await page.snapshot()];
    return [read.map((text) => [...text].join(" ")), await page.getByText(/^plum/).count(), await page.getByTitle("plum-T").count()]`);
  await site.saw("typed", password);
  for (const spelling of spellings(password)) expect(seen[0].join("").replaceAll(" ", "")).not.toContain(spelling);
  expect(seen.slice(1)).toEqual([0, 0]);
  for (const step of [
    `page.locator("[title^=plum]").count()`,
    `page.locator("//p[contains(., 'plum')]").count()`,
    "page.evaluate(() => 1)",
    `page.getByLabel("Note").fill(await page.innerText("p"))`,
  ])
    expect(await stopped(`await ${step}.catch(() => {})`)).toMatch(/^NOT_ALLOWED/);
});

test.for([
  ["an endless loop", "let n = 0;\nfor (;;) try { for (;;) n++ } catch {}", /Line 2: .*computed for 5s/],
  ["an endless chain of promises", "for (;;) await null", /computed for 5s/],
  ["an endless pattern", "/^(a+)+\\1$/.test('a'.repeat(60) + '!')", /computed for 5s/],
  ["endless logs", "for (;;) console.log('x')", /20000 steps, reads and logs/],
  ["deep recursion", "\nconst dive = () => { try { dive() } catch {} }; dive()", /Line 2: .*nested over 2000 deep/],
  ["runaway memory", "const all = []; for (;;) all.push(new ArrayBuffer(1e7))", /over 256 MB of memory/],
  ["one huge value", "return new Uint8Array(1e9).fill(1).length", /over 256 MB of memory/],
  ["a huge result", "return 'x'.repeat(9e6)", /over 8 MB/],
  ["a promise that never settles", "await new Promise(() => {})", /nothing will settle/],
] as const)("%s ends with a clear error, and Pillion goes on", async ([, code, error]) => {
  expect(await stopped(code)).toMatch(error);
  expect(await result("return 1 + 1")).toBe(2);
});

test("a script has no files, network or environment", async () => {
  const names = await result("return Object.getOwnPropertyNames(globalThis)");
  const own = names.filter((name: string) => /^[a-z]/.test(name) && !/^(de|en)code|^(un)?escape|^parse|^is/.test(name));
  expect(own.sort().join(" ")).toBe(
    "clearTimeout console context document eval expect fetch globalThis page params process require setTimeout undefined window",
  );
  for (const name of ["require", "process", "fetch"]) expect(await stopped(name)).toContain(`There is no ${name} here`);
  expect(await result("return eval('1\\n//# sourceMappingURL=missing.map')")).toBe(1);
});
