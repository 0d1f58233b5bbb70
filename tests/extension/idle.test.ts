import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { tabOf, usePillion } from "../harness/index.ts";
import { PersonalBrowser } from "../harness/personal.ts";
import { click, debugged } from "./tabs.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });

test("after two idle minutes the same worker is connected, and the debugger has let go", {
  timeout: 240_000,
}, async () => {
  const browser = await (await PersonalBrowser.open(pillion)).pair(pillion);
  const url = site.page(`<title>Waiting</title><button onclick="saw('clicked')">Go</button>`);
  const tab = tabOf(await agent.ok("browser_navigate", { url, browser: "user" }));
  expect(await debugged(browser)).toEqual(["Waiting"]);
  const started = () => browser.chrome(() => performance.timeOrigin);
  const worker = await started();

  await pause(120_000);
  expect(await debugged(browser)).toEqual([]);
  expect(await started()).toBe(worker);
  await agent.ok("browser_act", click("Go", tab));
  await site.saw("clicked");
});
