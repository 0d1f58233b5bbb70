import { expect, test } from "vitest";
import { until, usePillion } from "../harness/index.ts";

const { site, agent } = usePillion({ kind: "own", settings: { chromiumArgs: ["--disable-popup-blocking"] } });

test("a page that floods downloads leaves a bounded list and a bounded reply", { timeout: 180_000 }, async () => {
  const url = site.page(`<script>(async () => { for (let n = 0; n < 150; n++) {
    Object.assign(document.createElement("a"), {href: "data:,x", download: n + ".txt"}).click(); await new Promise((r) => setTimeout(r, 120)) }
    saw("flooded") })()</script>`);
  await agent.ok("browser_navigate", { url });
  await until("the flood", () => site.seen("flooded").length > 0, 120_000);
  const list = await agent.ok("browser_files", { action: "downloads" });
  expect(list.length).toBeLessThanOrEqual(10_000);
  expect(list.match(/^(done|downloading) /gm)).toHaveLength(100);
});

test("pop-ups beyond the tab limit are closed unloaded, and a new tab is refused", { timeout: 300_000 }, async () => {
  await agent.call("browser_navigate", {
    url: site.page(`<script>for (let n = 0; n < 115; n++) open(n < 105 ? "" : "/unchecked"); saw("flooded")</script>`),
  });
  await until("the flood", () => site.seen("flooded").length > 0, 240_000);
  expect(await agent.fails("browser_tabs", { action: "new" })).toMatch(/^NOT_ALLOWED: .*100 tabs/);
  expect((await agent.ok("browser_tabs")).match(/^t\d+ /gm)).toHaveLength(100);
  expect(site.requests).not.toContain("/unchecked");
});
