import { expect, test } from "vitest";
import { type Args, tabOf, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });
const form = `<input aria-label=Amount value=10 style="position:fixed; inset:0 auto auto 0; width:200px; height:40px"
  oninput="saw('amount', value)"><h1 style="margin-top:60px">Pay</h1><button onclick="saw('paid')">Send</button>`;
const send = { actions: [{ op: "click", text: "Send" }] };

async function personChangesTheAmount(): Promise<void> {
  const tab = tabOf(await agent.ok("browser_navigate", { url: site.page(form) }));
  const viewer = await (await (await pillion.live()).look()).view(tab);
  await viewer.ask("takeOver", {});
  viewer.click(150, 20);
  viewer.tell("text", { text: "99" });
  await site.saw("amount", "1099");
  await viewer.ask("handBack", { note: "" });
  viewer.close();
}

test.for<[string, Args]>([
  ["browser_snapshot", { query: "Pay" }],
  ["browser_snapshot", { selector: "h1", maxChars: 400 }],
  ["browser_snapshot", { mode: "diff" }],
  ["browser_screenshot", {}],
  ["browser_console", {}],
  ["browser_run", { code: "await page.snapshot({ query: 'Pay' })" }],
])("the person's changes come with %s %j, or the next action is refused with them", async ([tool, args]) => {
  await personChangesTheAmount();
  const first = await agent.ok(tool, args);
  if (tool === "browser_run") expect(await agent.fails("browser_act", send)).toMatch(/^USER_HANDED_BACK.*= "1099"/s);
  else expect(first.match(/= "1099"/g)).toHaveLength(1);
  expect(await agent.ok("browser_act", send)).not.toContain("1099");
  await site.saw("paid");
});

test("a script that a hand-back stops shows the changes", async () => {
  await personChangesTheAmount();
  const code = `await page.getByText("Send").click()`;
  expect(await agent.fails("browser_run", { code, reply: "brief" })).toMatch(/^USER_HANDED_BACK.*= "1099"/s);
  expect(site.seen("paid")).toEqual([]);
  await agent.ok("browser_run", { code });
});
