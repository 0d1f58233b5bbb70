// The jobs as scripts, with the same text for Pillion and Playwright MCP.
import type { Application } from "../apps/application.ts";
import type { Gitea } from "../apps/gitea.ts";

export const django = (app: Application) => `
await page.goto("${app.url("/admin/shop/order/")}");
await page.getByRole("link", { name: "Add order" }).click();
await page.getByLabel("Reference").fill("B-100");
await page.locator(".field-customer").getByRole("combobox").click();
await page.getByRole("searchbox").pressSequentially("Customer 47");
await page.getByRole("option", { name: "Customer 47" }).click();
await page.getByLabel("Due").fill("2031-03-09");
await page.getByRole("option", { name: "Fragile" }).click();
await page.getByRole("link", { name: "Choose", exact: true }).click();
for (const [index, product] of ["Washer", "Hinge", "Nut"].entries()) {
  if (index > 0) await page.getByRole("link", { name: "Add another Line" }).click();
  await page.getByRole("combobox").last().selectOption(product);
  await page.getByRole("spinbutton").last().fill(String(index + 4));
}
await page.getByRole("button", { name: "Save", exact: true }).click();
return page.getByText("was added successfully").innerText();`;

export const gitea = (app: Gitea) => `
await page.goto("${app.url(`/${app.repository}`)}");
await page.getByRole("link", { name: "steps.py", exact: true }).click();
await page.getByRole("link", { name: "Edit File" }).click();
await page.getByRole("textbox", { name: "Editor content" }).pressSequentially("# Reviewed");
await page.getByPlaceholder("Update steps.py").fill("Mark the steps");
await page.getByRole("button", { name: "Commit Changes" }).click();
await page.getByRole("link", { name: "Edit File" }).waitFor();
await page.goto("${app.url(`/${app.repository}/issues`)}");
await page.getByRole("link", { name: "New Issue" }).click();
await page.getByRole("textbox", { name: "Title" }).fill("Review the ending");
await page.getByRole("textbox", { name: "Leave a comment" }).fill("See steps.py.");
await page.getByRole("button", { name: "Create Issue" }).click();
await page.getByRole("button", { name: "Close Issue" }).click();
return page.getByRole("button", { name: "Reopen" }).innerText();`;

export const jupyterlab = (app: Application) => `
await page.goto("${app.url("/lab?reset")}");
await page.getByRole("button", { name: "Python 3" }).first().click();
await page.getByRole("button", { name: "Python 3 (ipykernel) | Idle" }).waitFor();
await page.locator(".jp-Cell").getByRole("textbox").fill('print("The total " + "is", sum(range(1000)))');
await page.keyboard.press("Shift+Enter");
const total = await page.getByText("The total is 499500").innerText();
await page.getByRole("button", { name: "Save and create checkpoint" }).click();
await page.getByRole("textbox", { name: "File name" }).fill("sums.ipynb");
await page.getByRole("button", { name: "Rename and Save" }).click();
await page.getByRole("tab", { name: "sums.ipynb" }).waitFor();
return total;`;

export const nodeRed = (app: Application) => `
await page.goto("${app.url()}");
await page.getByRole("link", { name: "Flow 1" }).waitFor();
const [chart, nodes] = [page.locator("#red-ui-workspace-chart"), page.locator(".red-ui-flow-node-group")];
for (const [n, type] of ["http in", "function", "http response"].entries())
  await page.locator('[data-palette-type="' + type + '"]').dragTo(chart, { targetPosition: { x: 150 + 210 * n, y: 120 } });
for (const n of [0, 1])
  await nodes.nth(n).locator(".red-ui-flow-port-output").dragTo(nodes.nth(n + 1).locator(".red-ui-flow-port-input"));
await nodes.nth(1).dblclick();
await page.getByRole("textbox", { name: "Editor content" }).press("ControlOrMeta+a");
await page.keyboard.insertText('return {...msg, payload: "Good morning"};');
await page.getByRole("button", { name: "Done" }).click();
await nodes.nth(0).dblclick();
await page.getByRole("textbox", { name: "URL" }).fill("/greeting");
await page.getByRole("button", { name: "Done" }).click();
await page.getByRole("link", { name: "Deploy" }).click();
return page.getByText("Successfully deployed").innerText();`;
