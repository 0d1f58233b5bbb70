import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startPillion, tabOf, useSite } from "../harness/index.ts";
import { PersonalBrowser } from "../harness/personal.ts";
import { click, debugged, layout } from "./tabs.ts";

const site = useSite();

test("in a real window, a background tab is drawn and watched at its own size, and Cancel takes over", async () => {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]);
  onTestFinished(() => void xvfb.kill());
  const env = { DISPLAY: `:${String(await once(xvfb.stdout, "data")).trim()}` };
  const pillion = await startPillion({ kind: "own", env });
  const browser = await (await PersonalBrowser.open(pillion)).pair(pillion);
  const before = await layout(browser);
  const agent = await pillion.agent();
  const url = site.page(`<title>Behind</title><p id="clock"></p>
    <button onclick="requestAnimationFrame(() => saw('drawn', innerWidth))">Draw</button>
    <script>setInterval(() => clock.textContent = Date.now(), 50)</script>`);
  const tab = tabOf(await agent.ok("browser_navigate", { url, browser: "user" }));

  const viewer = await pillion.live();
  await (await viewer.view(tab)).look(500, 400);
  await expect.poll(() => viewer.frames.length).toBeGreaterThan(5);
  await agent.ok("browser_act", click("Draw"));
  expect(await site.saw("drawn")).toBeGreaterThan(1000);
  expect((await layout(browser)).slice(0, -1)).toEqual(before);

  // The debugging bar is the browser's own, so only a real click reaches it: its right end cancels.
  const { left = 0, top = 0, width = 0 } = await browser.chrome(() => chrome.windows.getLastFocused());
  execFileSync("xdotool", ["mousemove", `${left + width - 30}`, `${top + 115}`, "click", "1"], { env: pillion.env });
  await expect.poll(async () => (await agent.call("browser_snapshot")).text).toMatch(/^USER_TOOK_OVER/m);
  expect(await debugged(browser), "not even a viewer attaches again").toEqual([]);
  await viewer.ask("handBack", { note: "" });
  await expect.poll(async () => (await agent.call("browser_snapshot")).isError).toBe(false);
  site.forget();
  await agent.ok("browser_act", click("Draw"));
  await site.saw("drawn");
});
