import { afterAll, beforeAll, expect, test } from "vitest";
import { useViewer } from "../viewer/person.ts";
import { APPLICATIONS } from "./all.ts";
import { START_TIMEOUT_MS } from "./application.ts";
import { Django } from "./django.ts";
import { expectOrder, order, otherOrder } from "./django-order.ts";
import { replayAfterRestart } from "./task.ts";

const app = new Django();
beforeAll(() => app.start(), 2 * START_TIMEOUT_MS);
afterAll(() => app.stop());
const { pillion, agent, arrive } = useViewer();

test("an order that the person enters through the viewer replays with other values", async () => {
  await APPLICATIONS.django.signIn(agent, app);
  const person = await arrive({ viewport: { width: 1280, height: 1500 } });
  // The agent only lends the person its eyes.
  const click = async (selector: string) => {
    await agent.ok("browser_wait", { selector });
    const expression = `JSON.stringify(document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect())`;
    const box = JSON.parse(JSON.parse((await agent.ok("browser_eval", { expression })).split("\n").at(-1) ?? ""));
    await person.click([box.x + box.width / 2, box.y + box.height / 2]);
  };
  const enter = async (selector: string, text: string) => {
    await click(selector);
    await person.keys("Control+a");
    await person.page.keyboard.type(text);
  };

  await person.canvas.waitFor();
  await person.record();
  await click(".model-order .addlink");
  await enter("#id_reference", order.reference);
  await click(".field-customer .select2-selection");
  await enter(".select2-search__field", order.customer);
  await agent.ok("browser_wait", { role: "option", name: order.customer });
  await agent.ok("browser_wait", { gone: "Customer 01" });
  await click(".select2-results__option");
  await enter("#id_due", "2031-03-09");
  await click(`#id_tags_from option[title="${order.tag}"]`);
  await click("#id_tags_add_link");
  const lines = [
    [order.product, order.quantity],
    ["Hinge", "4"],
    ["Nut", "12"],
  ];
  for (const [index, [product, quantity]] of lines.entries()) {
    if (index > 0) await click(".add-row a");
    await click(`select[name$="-${index}-product"]`);
    await person.role("option", product).click();
    await enter(`input[name$="-${index}-quantity"]`, quantity ?? "");
  }
  await click("input[name=_save]");
  await agent.ok("browser_wait", { text: "was added successfully" });
  await person.press("Finish");
  await person.role("textbox", "Name this flow").fill("task");
  await person.press("Save");
  await expectOrder(app, order);

  for (const [name, value] of Object.entries(order)) {
    const step = person.page.locator(".flow-steps > li", { hasText: `“${value}”` }).first();
    await step.getByRole("button", { name: /^Make a parameter/ }).click();
    await person.role("textbox", "The parameter’s name").fill(name);
    await person.press("Save");
    await person.page.getByLabel(name, { exact: true }).waitFor();
  }
  await person.audit("flow-django");
  const shown = await pillion.cli("flow", "show", "task");
  if (process.env.PILLION_TEST_SHOW_REPLIES) console.log(shown);
  expect(shown).not.toContain(order.customer);
  await person.close();

  await replayAfterRestart(pillion, agent, otherOrder, () => APPLICATIONS.django.signIn(agent, app));
  await expectOrder(app, otherOrder);
});
