import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { APPLICATIONS } from "./all.ts";
import { Django } from "./django.ts";
import { enterOrder } from "./django-job.ts";
import { useApplication } from "./fixture.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new Django());

beforeAll(() => APPLICATIONS.django.signIn(agent, app));

test("the list of orders is extracted through its numbered pages", async () => {
  await agent.ok("browser_navigate", { url: app.url("/admin/shop/order/") });
  const reply = await agent.ok("browser_extract", { next: "2", path: "orders.json" });
  expect(reply).toContain("55 rows from 3 pages. That is all.");

  const rows: Record<string, string>[] = JSON.parse(readFileSync(join(agent.workDir, "orders.json"), "utf8"));
  const customers = new Map((await app.rows("shop.customer")).map(({ id, name }) => [id, name]));
  const stored = (await app.rows("shop.order")).map(({ reference, customer }) => [reference, customers.get(customer)]);
  expect(rows.map((row) => Object.values(row).slice(1, 3)).sort()).toEqual(stored.sort());
});

test("an order with inline rows is entered", async () => {
  const task = new Task(agent);
  await task.perform(enterOrder, app);
  task.end("django");
  await task.replay(pillion, enterOrder, app, () => APPLICATIONS.django.signIn(agent, app));
});
