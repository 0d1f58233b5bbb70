import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { APPLICATIONS } from "./all.ts";
import { Django } from "./django.ts";
import { expectOrder, order, otherOrder } from "./django-order.ts";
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
  await task.open(app.url());
  const form = await task.act({ op: "click", role: "link", name: "Add", index: 3 });
  const addLine = { op: "click", ref: refOf(form, "Add another Line") };
  await task.actBriefly(
    { op: "set_value", ref: refOf(form, 'textbox "Reference'), value: order.reference },
    { op: "select", label: "Customer", value: order.customer },
    { op: "set_value", ref: refOf(form, 'textbox "Due'), value: "2031-03-09" },
    { op: "select", ref: refOf(form, 'listbox "Available tags"'), value: order.tag },
    { op: "click", ref: refOf(form, /link "Choose"/) },
    addLine,
    addLine,
  );
  const lines = [
    [order.product, order.quantity],
    ["Hinge", "4"],
    ["Nut", "12"],
  ];
  await task.actBriefly(
    ...lines.flatMap(([product, quantity], index) => [
      { op: "select", label: "Product", index, value: product },
      { op: "set_value", label: "Quantity", index, value: quantity },
    ]),
  );
  const saved = await task.actBriefly({ op: "click", ref: refOf(form, 'button "Save"') });
  expect(saved).toContain("Select order to change");
  task.end("django");
  await expectOrder(app, order);

  await task.replay(pillion, order, otherOrder, () => APPLICATIONS.django.signIn(agent, app));
  await expectOrder(app, otherOrder);
});
