import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
import { ROOT } from "../harness/index.ts";
import { openRefund, recorded, Shop, sendRefund } from "./shop.ts";

const { pillion, site, agent, act } = useBrowsing();
const shop = new Shop(site);

beforeAll(async () => {
  await agent.ok("browser_navigate", { url: shop.open() });
  await act(openRefund);
  await act(...sendRefund);
  await agent.ok("browser_flow", { action: "save", name: "refund", params: recorded });
});
beforeEach(() => void shop.open());

function write(name: string, content: string): string {
  writeFileSync(join(agent.workDir, name), content);
  return join(agent.workDir, name);
}

test("a run exits with 1 when it stops", async () => {
  shop.refundStatus = 500;
  const outcome = await pillion.run(["run", "refund", "--set", "customer=Acorn Mill", "--set", "amount=1", "--json"]);
  expect(outcome.code).toBe(1);
  expect(JSON.parse(outcome.stdout)).toMatchObject({ ran: 3, steps: 4, sent: true });
  expect(shop.refunds).toEqual(["Acorn Mill 1"]);
});

test("every row is checked before the first one runs", async () => {
  const outcome = await pillion.run([
    "run",
    "refund",
    "--each",
    write("bad.csv", "customer,amount\nAcorn Mill,1\n,2\n"),
  ]);
  expect(outcome.stderr).toMatch(/line 3: .*"customer" is empty/);
  expect(shop.refunds).toEqual([]);
});

test("a batch that is killed goes on without repeating a row that was sent", async () => {
  const rows = write("rows.csv", "\ufeffCustomer;AMOUNT\r\nAcorn Mill;1,50\r\n;\r\nCedar Works;2\r\n");
  const posted = site.hold("/refunds");
  const first = pillion.spawn(["run", "refund", "--each", rows]);
  await posted;
  first.kill("SIGKILL");
  await new Promise((resolve) => first.once("exit", resolve));
  shop.open();

  const second = await pillion.run(["run", "refund", "--each", rows]);
  expect(second.stdout).toMatch(/Line 2, unknown[\s\S]*1 of 2 rows are done/);
  expect(second.code).toBe(1);
  expect(shop.refunds).toEqual(["Cedar Works 2"]);
  expect(readFileSync(join(agent.workDir, "rows.refund.results.csv"), "utf8")).toMatch(/,2,unknown,[\s\S]*,4,done,/);
});

test("a recording of Chrome DevTools is imported and runs", async () => {
  const click = (name: string, url?: string) => ({
    type: "click",
    target: "main",
    selectors: [[`aria/${name}`], ["form > *"], ["xpath///form/*"]],
    assertedEvents: url ? [{ type: "navigation", url, title: "" }] : undefined,
  });
  const steps = [
    { type: "setViewport", width: 900, height: 700 },
    { type: "navigate", url: site.url("/refund?to=Dune") },
    click("Amount"),
    { ...click("Amount"), type: "change", value: "8" },
    click("Send refund", site.url("/done")),
  ];
  expect(await pillion.cli("flow", "import", write("chrome.json", JSON.stringify({ steps })))).toContain("3 steps");
  await pillion.cli("run", "chrome");
  expect(shop.refunds).toEqual(["Dune 8"]);
  await pillion.cli("flow", "delete", "chrome");
  expect(await pillion.cli("flow", "list")).not.toContain("chrome");
});

test("an exported test passes under Playwright, with another value", async () => {
  // It must lie where it finds Playwright.
  mkdirSync(join(ROOT, "tests/output"), { recursive: true });
  const folder = mkdtempSync(join(ROOT, "tests/output/export-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await pillion.cli("flow", "export", "refund", join(folder, "refund.spec.ts"));
  const executablePath = execFileSync("sh", ["-c", "command -v chromium-headless-shell"]).toString().trim();
  writeFileSync(
    join(folder, "playwright.config.ts"),
    `export default ${JSON.stringify({ use: { launchOptions: { executablePath } }, outputDir: join(folder, "out") })}`,
  );
  const env = { ...process.env, FLOW_CUSTOMER: "Dune Supply" };
  await promisify(execFile)(join(ROOT, "tests/node_modules/.bin/playwright"), ["test"], { cwd: folder, env });
  expect(shop.refunds).toEqual(["Dune Supply 12.50"]);
});
