import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { descendants, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });

const pay = { op: "click", text: "Pay" };
const open = () => agent.ok("browser_navigate", { url: site.page(`<button onclick="fetch('/pay')">Pay</button>`) });

test("the count of steps that ran is the server's count", async () => {
  site.route("/pay", (_, response) => setTimeout(2300).then(() => response.end()));
  await open();
  const reply = await agent.fails("browser_act", { actions: Array(20).fill(pay) });
  const paid = site.requests.filter((path) => path === "/pay").length;
  expect(reply).toMatch(new RegExp(`^TIMEOUT: Step ${paid + 1} of 20: .*not started.*\\nSteps 1 to ${paid} ran`));
});

function suspend(pids: number[]): () => void {
  const signal = (name: NodeJS.Signals) => pids.map((pid) => process.kill(pid, name));
  signal("SIGSTOP");
  onTestFinished(() => void signal("SIGCONT"));
  return () => void signal("SIGCONT");
}

test("a click is said to be done when the browser is then suspended", async () => {
  const paying = site.hold("/pay");
  await open();
  const reply = agent.fails("browser_act", { actions: [pay] });
  await paying;
  suspend(descendants(pillion.endpoint.pid).map(({ pid }) => pid));
  expect(await reply).toMatch(/The click was done, and then: /);
});

test("a click is said to be done when Pillion is then suspended past the call's time", async () => {
  const paying = site.hold("/pay");
  await open();
  const reply = agent.fails("browser_act", { actions: [pay] });
  await paying;
  const resume = suspend([pillion.endpoint.pid]);
  await setTimeout(43_000); // The time that passes is the fault.
  resume();
  expect(await reply).toMatch(/^TIMEOUT: The click was done, and then: /);
});

test("tabs that ended agents left make room for a new agent and its pop-up", async () => {
  await agent.ok("browser_manage", { action: "reset" });
  const leaver = await pillion.agent({ name: "leaver" });
  for (let count = 0; count < 100; count++) await leaver.ok("browser_tabs", { action: "new" });
  await leaver.close();
  await expect.poll(() => agent.ok("browser_manage")).not.toContain("leaver");
  const popup = site.page("<h1>Receipt</h1>");
  await agent.ok("browser_navigate", { url: site.page(`<a href="${popup}" target="_blank">Pay</a>`) });
  expect(await agent.ok("browser_act", { actions: [pay] })).toContain('heading "Receipt"');
}, 300_000);
