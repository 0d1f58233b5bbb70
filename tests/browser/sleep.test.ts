import { expect, test } from "vitest";
import { tabOf, usePillion } from "../harness/index.ts";

const { pillion, agent, site } = usePillion();

test("left-over tabs sleep and load again when used, unless they hold what was typed or posted", async () => {
  const html = `<input aria-label=Note><form method=post action=/posted><button>Send</button></form><script>
    saw("loaded", location.search); new EventSource("/alive" + location.search)</script>`;
  const alive = new Set<string>();
  site.route("/alive", (_, response, { search }) => {
    alive.add(search);
    response.setHeader("Content-Type", "text/event-stream").write(": open\n\n");
    response.on("close", () => alive.delete(search));
  });
  site.route("/posted", (request, response) => response.end(`Got a ${request.method}`));
  const [watched, plain] = [site.page(html), site.page("<p>Plain")];
  const leaver = await pillion.agent({ name: "leaver" });
  const open = async (url: string) => tabOf(await leaver.ok("browser_navigate", { url, newTab: true }));
  const typed = await open(`${watched}?typed`);
  await leaver.ok("browser_act", { actions: [{ op: "set_value", label: "Note", value: "Keep me" }] });
  const posted = await open(`${watched}?posted`);
  await leaver.ok("browser_act", { actions: [{ op: "click", role: "button", name: "Send" }] });
  const idle = await open(`${watched}?idle`);
  await leaver.close();
  for (let n = 0; n < 10; n++) await agent.ok("browser_navigate", { url: plain, newTab: true });

  await expect.poll(() => alive.has("?idle"), { timeout: 90_000 }).toBe(false);
  expect(await agent.ok("browser_snapshot", { tab: typed })).toContain("Keep me");
  expect(await agent.ok("browser_snapshot", { tab: posted })).toContain("Got a POST");
  expect(await agent.ok("browser_snapshot", { tab: idle })).toMatch(/loaded again[\s\S]*textbox "Note"/);
  await expect.poll(() => site.seen("loaded")).toEqual(["?typed", "?posted", "?idle", "?idle"]);
}, 240_000);
