// Pages so large that Chromium alone needs seconds for each.
import { expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { nextOffset, useBrowsing } from "./browsing.ts";

const { agent, site, open, act, snapshot } = useBrowsing();

test("50,000 rows give a bounded reply, and query finds the last", async () => {
  const rows = Array.from({ length: 50_000 }, (_, n) => `<div>Row ${n}</div>`).join("");
  const page = await open(`${rows}<div>Last <button onclick="saw('last')">Pick</button></div>`);
  expect(page.length).toBeLessThanOrEqual(10_000);
  expect(nextOffset(page)).toBeGreaterThan(0);
  expect(await snapshot({ query: "Row 49999" })).toContain('"Row 49999"');
  await act({ op: "click", ref: refOf(await snapshot({ query: "last" }), 'button "Pick"') });
  await site.saw("last");
  expect(await snapshot()).toMatch(/more above[\s\S]*"Row 49999"/);
});

test("a huge text and nesting 400 deep stay within the budget", async () => {
  const page =
    await open(`${"<div role=group aria-label=g>".repeat(400)}<button onclick="saw('deep')">Deep</button>${"</div>".repeat(400)}
    <pre style="contain:strict;height:99px">${"word ".repeat(1_000_000)}needle</pre>`);
  expect(page.length).toBeLessThanOrEqual(10_000);
  const found = await snapshot({ query: "needle" });
  expect(found).toContain("word needle");
  expect(found.length).toBeLessThan(1000);
  expect((await snapshot({ mode: "text" })).length).toBeLessThanOrEqual(12_000);
  await act({ op: "click", ref: refOf(await snapshot({ query: "Deep" }), "button") });
  await site.saw("deep");
});

test("the requests of a page with 1,500 pictures end", async () => {
  const gate = site.hold("/picture-0");
  const pictures = Array.from({ length: 1500 }, (_, n) => `<img src="/picture-${n}">`).join("");
  await agent.ok("browser_navigate", { url: site.page(pictures), wait: false });
  (await gate).end();
  await agent.ok("browser_wait", { load: "networkidle", timeoutMs: 40_000 });
  expect(await agent.ok("browser_network", { filter: "pending" })).toContain("No requests.");
});
