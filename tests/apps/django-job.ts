import { expect } from "vitest";
import { refOf } from "../harness/agent.ts";
import type { Django } from "./django.ts";
import { expectOrder, order, otherOrder } from "./django-order.ts";
import type { Job } from "./job.ts";

export const enterOrder: Job<Django, typeof order> = {
  values: (n) => ({ ...(n % 2 ? otherOrder : order), reference: `B-${100 + n}` }),

  async perform(task, app, order) {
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
  },

  expectResult: expectOrder,
};
