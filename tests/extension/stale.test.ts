import { expect, test } from "vitest";
import { tabOf, until, usePillion } from "../harness/index.ts";
import { PersonalBrowser } from "../harness/personal.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });

test("a tab of a browser that has gone fails to close, until recoverStale forgets it", async () => {
  const browser = await (await PersonalBrowser.open(pillion)).pair(pillion);
  const tab = tabOf(await agent.ok("browser_navigate", { url: site.page("Work"), browser: "user" }));
  const manage = (action: string, recoverStale = false) => agent.ok("browser_manage", { action, recoverStale });
  browser.crash();
  await until("the link to drop", async () => (await manage("status")).includes("personal failed"));

  expect(await manage("cleanup")).toContain(`failed: ${tab} (`);
  expect(await manage("cleanup", true)).toBe(`forgotten, and left open: ${tab}\nclosed: none`);
  expect(await manage("cleanup")).toContain("failed: none");
});
