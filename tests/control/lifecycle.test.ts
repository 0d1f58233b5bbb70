import { expect, test } from "vitest";
import { descendants, refOf, startPillion, tabOf, until, useSite } from "../harness/index.ts";
import { startRelayed } from "../harness/relayed.ts";

const site = useSite();

test("an idle browser closes, and its tab and sign-in come back after that and after a quit", async () => {
  const pillion = await startPillion({ kind: "own", settings: { idleMinutes: 0.01 } });
  const agent = await pillion.agent();
  const url = site.page(
    `<title>Kept</title><script>saw("cookie", document.cookie); document.cookie = "session=1"</script>`,
  );
  const tab = tabOf(await agent.ok("browser_navigate", { url }));
  await until("the browser to close", async () => /own closed|"closed"/.test(await pillion.cli("status", "--json")));
  expect(await agent.ok("browser_snapshot")).toMatch(new RegExp(`The browser stopped.*\n${tab} "Kept"`));
  await site.saw("cookie", "session=1");

  await pillion.cli("quit");
  site.forget();
  await pillion.launch();
  expect(await agent.ok("browser_tabs")).toContain(`${tab} "Kept" ${url}`);
  expect(site.requests).toEqual([]);
  await agent.ok("browser_snapshot", { tab });
  await site.saw("cookie", "session=1");
  expect(tabOf(await agent.ok("browser_tabs", { action: "new" }))).not.toBe(tab);
});

test("a call that is given up while its tab opens strands no blank tab, and loses no address", async () => {
  const pillion = await startPillion({ kind: "own" });
  const agent = await pillion.agent();
  const url = site.page(`<script>saw("woke")</script>`);
  const asleep = tabOf(await agent.ok("browser_navigate", { url }));
  await agent.ok("browser_manage", { action: "restart", confirmed: true });
  site.forget();
  const browser = descendants(pillion.endpoint.pid)[0]?.pid ?? Number.NaN;
  const busy = async () => /"busy": ?true/.test(await pillion.cli("status", "--json"));

  process.kill(browser, "SIGSTOP");
  try {
    for (const [tool, args] of [
      ["browser_snapshot", { tab: asleep }],
      ["browser_tabs", { action: "new" }],
    ] as const) {
      const giveUp = new AbortController();
      const call = agent.call(tool, args, { signal: giveUp.signal }).catch(() => {});
      await until("the call to begin", busy);
      giveUp.abort();
      await call;
      await until("the call to end", async () => !(await busy()));
    }
  } finally {
    process.kill(browser, "SIGCONT");
  }

  await site.saw("woke");
  const later = site.page("<h1>Later</h1>");
  await agent.ok("browser_navigate", { url: later, newTab: true });
  const viewer = await pillion.live();
  await expect.poll(() => viewer.state?.tabs.map((tab) => tab.url)).toEqual([url, later]);
});

test("without the Accessibility domain, reads use the DOM and say so", async () => {
  const { relay, agent } = await startRelayed();
  relay.judge = ({ method }) => (method.startsWith("Accessibility.") ? "fail" : "pass");

  const page = await agent.ok("browser_navigate", {
    url: site.page(`<h1>Plain</h1><label>Name <input id=who></label><input type=password aria-label=Password value=hunter22>
      <button onclick="saw('sent', who.value); this.after('Sent')">Send</button>`),
  });
  expect(page).toContain("read from the DOM");
  expect(page).toContain('heading "Plain" level=1');
  expect(page).toContain('textbox "Password" = "••••"');
  const actions = [
    { op: "set_value", ref: refOf(page, 'textbox "Name"'), value: "Ann" },
    { op: "click", role: "button", name: "Send" },
  ];
  expect(await agent.ok("browser_act", { actions })).toMatch(/click .* button "Send"[\s\S]*\+ .*"Sent"/);
  await site.saw("sent", "Ann");
});
