// Runs one task again and again, each time refusing its nth protocol command or cutting the link there.
// No call may hang or claim what did not happen, and the next task must work.
import { expect, test } from "vitest";
import { type Args, useSite } from "../harness/index.ts";
import { startRelayed } from "../harness/relayed.ts";
import { ended } from "./deadline.ts";
import { leftoverGoroutines } from "./leftovers.ts";

const site = useSite();

const send = {
  actions: [
    { op: "set_value", label: "Name", value: "Ann" },
    { op: "click", role: "button", name: "Send" },
  ],
};

test.for(["fail", "cut"] as const)(
  "%s at each protocol command of a task in turn",
  { timeout: 1_800_000 },
  async (fault) => {
    const { pillion, chromium, relay, agent } = await startRelayed();
    const url = site.page(`<label>Name <input id="who"></label>
      <button onclick="saw(location.search, who.value); this.after('Sent')">Send</button>`);

    let count = 0;
    let hit = "no fault";
    const call = (tool: string, args: Args) => ended(agent.call(tool, args), () => `${tool}, after ${hit},`);
    const task = async (name: string, nth: number, newTab: boolean) => {
      count = 0;
      relay.judge = ({ method }) => {
        if (++count !== nth) return "pass";
        hit = `${fault} of command ${nth}, ${method}`;
        return fault;
      };
      let reply = await call("browser_navigate", { url: `${url}?${name}`, newTab });
      if (!reply.isError) reply = await call("browser_act", send);
      relay.judge = () => "pass";
      if (reply.isError) expect.soft(reply.text, hit).toMatch(/^[A-Z_]{7,}: \S/);
      else expect(await site.saw(`?${name}`), hit).toBe("Ann");
      expect(site.seen(`?${name}`).length, `${hit}: the click is not replayed`).toBeLessThanOrEqual(1);
      return reply;
    };

    await task("warm", 0, true);
    await task("count", 0, true);
    const commands = count;
    expect(commands).toBeGreaterThan(20);
    for (let nth = 1; nth <= commands; nth++) {
      await call("browser_manage", { action: "cleanup" });
      await task(`faulty-${nth}`, nth, true);
      const next = await task(`next-${nth}`, 0, false);
      expect.soft(next.isError && next.text, `the task after ${hit}, in the same tab`).toBe(false);
    }

    await chromium.stop();
    await call("browser_snapshot", {});
    expect(await leftoverGoroutines(pillion)).toEqual([]);
  },
);
