import { expect, test } from "vitest";
import { until, useSite } from "../harness/index.ts";
import { startRelayed } from "../harness/relayed.ts";

const site = useSite();

test("a pop-up beyond the tab limit loads nothing, even if it closes before its request is turned down", {
  timeout: 300_000,
}, async () => {
  const { relay, agent } = await startRelayed(["--disable-popup-blocking"]);
  const closed = new Set<string>();
  relay.judge = ({ method, params }) => {
    if (method === "Target.closeTarget") closed.add(JSON.stringify(params));
    return method === "Fetch.failRequest" ? "fail" : "pass";
  };
  await agent.call("browser_navigate", {
    url: site.page(`<script>(async () => {
      for (let n = 0; n < 100; n++) open("");
      for (let n = 0; n < 10; n++) {
        open("/unchecked-noopener", "", "noopener");
        const popup = open("/unchecked");
        while (!popup.closed) await new Promise((next) => setTimeout(next));
      }
      saw("flooded") })()</script>`),
  });
  await until("the flood", () => site.seen("flooded").length > 0 && closed.size >= 20, 240_000);
  expect((await agent.ok("browser_tabs")).match(/^t\d+ /gm)).toHaveLength(100);
  expect(site.requests.filter((path) => path.startsWith("/unchecked"))).toEqual([]);
});
