// Pillion gives a thumbnail up when the next call comes, but the browser still takes it.
import { setTimeout as after } from "node:timers/promises";
import { expect, test } from "vitest";
import { until, useSite } from "../harness/index.ts";
import { colourAt } from "../harness/pictures.ts";
import { startRelayed } from "../harness/relayed.ts";

const site = useSite();

/** Opens a page, and returns while a slow browser has its thumbnail in hand. It gets to that just before `next`, if sent. */
async function amidThumbnail(next: string) {
  const { relay, agent } = await startRelayed();
  const url = site.page(`<body style="margin:0; height:3000px; background:linear-gradient(#0f0 50%, #f00 50%)">`);
  let hurry: (() => void) | undefined;
  relay.judge = async ({ method }) => {
    if (hurry && method === next) {
      hurry();
      await after(8);
    } else if (method === "Page.captureScreenshot" && !hurry) {
      await Promise.race([after(700), new Promise<void>((resolve) => (hurry = resolve))]);
    }
    return "pass" as const;
  };
  // A busy machine may skip a thumbnail.
  while (!hurry) {
    await agent.ok("browser_navigate", { url });
    await until("a thumbnail", () => hurry, 4000).catch(() => {});
  }
  return agent;
}

test("a picture taken meanwhile shows the part that was asked for", async () => {
  const agent = await amidThumbnail("Page.captureScreenshot");
  const { image } = await agent.image("browser_screenshot", { fullPage: true, offset: 1400 });
  expect([colourAt(image, 50, 50), colourAt(image, 50, 150)]).toEqual(["010", "100"]);
});

test("a size set meanwhile stays", async () => {
  const agent = await amidThumbnail("Emulation.setDeviceMetricsOverride");
  expect(await agent.ok("browser_emulate", { width: 500, height: 400 })).toContain("400");
  expect((await agent.image("browser_screenshot")).text).toContain("y 0 to 400");
  expect(await agent.ok("browser_eval", { expression: "innerHeight" })).toMatch(/\b400$/);
});
