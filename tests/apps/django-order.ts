import { expect } from "vitest";
import type { Django } from "./django.ts";

export const order = {
  reference: "B-100",
  customer: "Customer 47",
  tag: "Fragile",
  product: "Washer",
  quantity: "250",
};
export const otherOrder = {
  reference: "B-101",
  customer: "Customer 12",
  tag: "Urgent",
  product: "Bolt",
  quantity: "7",
};

export async function expectOrder(
  app: Django,
  { reference, customer, tag, product, quantity }: typeof order,
): Promise<void> {
  const idOf = async (model: "shop.customer" | "shop.tag" | "shop.product", wanted: string) =>
    (await app.rows(model)).find(({ name }) => name === wanted)?.id;
  const stored = (await app.rows("shop.order")).find((row) => row.reference === reference);
  expect(stored).toMatchObject({
    customer: await idOf("shop.customer", customer),
    due: "2031-03-09",
    tags: [await idOf("shop.tag", tag)],
  });
  expect((await app.rows("shop.line")).filter((line) => line.order === stored?.id)).toMatchObject([
    { product: await idOf("shop.product", product), quantity: Number(quantity) },
    { product: await idOf("shop.product", "Hinge"), quantity: 4 },
    { product: await idOf("shop.product", "Nut"), quantity: 12 },
  ]);
}
