import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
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
  await expect.poll(() => agent.ok("browser_tabs")).not.toContain("Acorn");

  const second = await pillion.run(["run", "refund", "--each", rows]);
  expect(second.stdout).toMatch(/Line 2, unknown[\s\S]*1 of 2 rows are done/);
  expect(second.code).toBe(1);
  expect(shop.refunds).toEqual(["Cedar Works 2"]);
  expect(readFileSync(join(agent.workDir, "rows.refund.results.csv"), "utf8")).toMatch(/,2,unknown,[\s\S]*,4,done,/);
});

test("a dry run sends nothing, and a batch keeps the flow that it began with", async () => {
  const rows = write("two.csv", "customer,amount\nAcorn Mill,1\nCedar Works,2\n");
  expect(await pillion.cli("run", "refund", "--each", rows, "--dry-run")).toContain(
    'line 3 would be sent: customer="Cedar Works" amount="2"\n2 of 2 rows would be sent.',
  );
  expect(shop.refunds).toEqual([]);

  const file = join(pillion.home, "flows/refund.json");
  const saved = readFileSync(file, "utf8");
  onTestFinished(() => writeFileSync(file, saved));
  shop.redesign = (html) => {
    writeFileSync(file, saved.replace('"{{amount}}"', '"9{{amount}}"'));
    return html;
  };
  const { stderr } = await pillion.run(["run", "refund", "--each", rows]);
  expect(shop.refunds).toEqual(["Acorn Mill 1", "Cedar Works 2"]);
  expect(stderr).toContain('[1/2] line 2: done: "Refund sent"\n[2/2] line 3: done');
  expect(readFileSync(join(agent.workDir, "two.refund.results.csv"), "utf8")).toContain(
    `Refund sent,${site.url("/done")}`,
  );
});
