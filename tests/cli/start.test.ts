import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { descendants, isAlive, refOf, startPillion, tabOf, until, useSite } from "../harness/index.ts";

const site = useSite();
const unstarted = (settings = {}) => startPillion({ kind: "own", args: null, settings });

test("eight agents started at one instant share one Pillion and one sign-in, with no cross-talk", async () => {
  const pillion = await unstarted();
  const agents = await Promise.all(Array.from({ length: 8 }, () => pillion.agent()));
  const signIn = site.route("/sign-in", (_, response) =>
    response.setHeader("Set-Cookie", "user=shared").end("Signed in"),
  );
  await Promise.all(
    agents.map((agent, n) =>
      n === 5 ? agent.ok("browser_navigate", { url: signIn }) : agent.ok("browser_tabs", { action: "list" }),
    ),
  );

  const form = site.page(`<input aria-label="Order"><button>Send</button><output></output><script>
    document.querySelector("button").onclick = () => {
      const order = document.querySelector("input").value;
      document.querySelector("output").textContent = "Received " + order;
      saw("order" + location.search, [order, document.cookie]);
    };</script>`);
  const tabs = await Promise.all(
    agents.map(async (agent, n) => {
      const page = await agent.ok("browser_navigate", { url: `${form}?${n}` });
      const reply = await agent.ok("browser_act", {
        actions: [
          { op: "type", ref: refOf(page, 'textbox "Order"'), value: `item-${n}` },
          { op: "click", ref: refOf(page, 'button "Send"') },
        ],
      });
      expect(reply).toContain(`Received item-${n}`);
      expect(new Set(reply.match(/item-\d/g)).size).toBe(1);
      await site.saw(`order?${n}`);
      expect(site.seen(`order?${n}`)).toEqual([[`item-${n}`, "user=shared"]]);
      return tabOf(page);
    }),
  );
  expect(new Set(tabs).size).toBe(8);
  expect(pillion.log.match(/msg=started/g)).toHaveLength(1);
  expect(JSON.parse(await pillion.cli("status", "--json")).agents).toHaveLength(8);
}, 120_000);

test("pillion mcp starts Pillion but no browser, leaves it running, and starts it again after a quit", async () => {
  const pillion = await unstarted();
  const [first, second] = await Promise.all([pillion.agent(), pillion.agent()]);
  await first.client.listTools();
  await until("Pillion to start", () => existsSync(join(pillion.home, "endpoint.json")));
  const before = pillion.endpoint;
  expect(descendants(before.pid)).toEqual([]);
  await second.ok("browser_manage", { action: "status" });
  await first.close();
  expect(isAlive(before.pid)).toBe(true);

  await pillion.cli("quit");
  expect(JSON.parse(await pillion.cli("status", "--json")).running).toBe(false);
  await second.ok("browser_manage", { action: "status" });
  expect(pillion.endpoint.pid).not.toBe(before.pid);
  expect(pillion.endpoint.token).toBe(before.token);

  const { pid } = pillion.endpoint;
  await pillion.cli("restart");
  expect(pillion.endpoint.pid).not.toBe(pid);
  await second.ok("browser_manage", { action: "status" });
});

test("a call that Pillion's death cuts off is reported as uncertain and not replayed", async () => {
  const pillion = await unstarted();
  const agent = await pillion.agent();
  const order = site.route("/order", () => {});
  const cutOff = agent.fails("browser_navigate", { url: order });
  await until("the request", () => site.requests.includes("/order"));
  for (const file of ["profile/tabs.json", "control.json"])
    await until(file, () => existsSync(join(pillion.home, file)));
  await pillion.kill();
  expect(await cutOff).toMatch(/^OPERATION_UNCERTAIN: /);
  await agent.ok("browser_navigate", { url: site.page("<h1>Next</h1>") });
  expect(site.requests.filter((path) => path === "/order")).toHaveLength(1);
});

test("a call that a quit cuts off ends with a coded error, and Pillion stays stopped", async () => {
  const pillion = await unstarted();
  const agent = await pillion.agent();
  const cutOff = agent.fails("browser_navigate", { url: site.route("/slow", () => {}) });
  await until("the request", () => site.requests.includes("/slow"));
  await pillion.cli("quit");
  expect(await cutOff).toMatch(/^OPERATION_UNCERTAIN: Pillion stopped/);
  expect(await pillion.cli("status")).toContain("not running");
});

test("no key goes to another program that has taken Pillion's old port", async () => {
  const pillion = await startPillion({ kind: "own" });
  const { url, token } = pillion.endpoint;
  const heard: string[] = [];
  // It passes the question on to the real Pillion, whose answer holds for its own port alone.
  site.route("/hello", async (request, response) => {
    heard.push(JSON.stringify(request.headers));
    response.end(await (await fetch(url + request.url)).text());
  });
  const file = join(pillion.home, "endpoint.json");
  const genuine = readFileSync(file, "utf8");
  writeFileSync(file, genuine.replace(url, site.url("")));
  expect(await pillion.cli("status")).toContain("not running");
  expect((await pillion.run(["quit"])).stderr).toContain("not running");
  writeFileSync(file, genuine);

  expect(heard).toHaveLength(2);
  expect(site.requests.filter((path) => !path.startsWith("/hello"))).toEqual([]);
  for (const key of [token, pillion.viewerKey]) expect(`${heard}${site.requests}`).not.toContain(key);
});

test("a second serve is refused, and a second launch leads to the first", async () => {
  const pillion = await startPillion({ kind: "own", args: [] });
  await expect.poll(() => pillion.output).toContain(pillion.viewerLink);
  expect(await pillion.run(["serve"])).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  expect(await pillion.cli()).toBe(pillion.viewerLink);
  expect(await pillion.cli("open", "--print")).toBe(pillion.viewerLink);
  await pillion.kill("SIGTERM");
  expect(existsSync(join(pillion.home, "endpoint.json"))).toBe(false);
});

test("a start that fails tells the agent why, and works once that is put right", async () => {
  const pillion = await unstarted({ port: site.port });
  const agent = await pillion.agent();
  expect(await agent.fails("browser_tabs", { action: "list" })).toMatch(
    new RegExp(`^BROWSER_UNAVAILABLE: .*cannot use port ${site.port}`),
  );
  pillion.writeSettings({ port: pillion.port });
  await agent.ok("browser_tabs", { action: "list" });

  writeFileSync(join(pillion.home, "settings.json"), '{\n"quality": \n}');
  const { pid } = pillion.endpoint;
  expect(await pillion.run(["restart"])).toMatchObject({ code: 1, stderr: expect.stringContaining("line 3") });
  expect(isAlive(pid)).toBe(true);
});

test("startAtLogin adds and removes the login entry", async () => {
  const pillion = await startPillion({ kind: "own", settings: { startAtLogin: true } });
  const entry = join(pillion.userHome, ".config/autostart/pillion.desktop");
  expect(readFileSync(entry, "utf8")).toContain(`pillion" "--hidden" "--home" "${pillion.home}"\n`);
  pillion.writeSettings({ startAtLogin: false });
  await pillion.cli("status");
  expect(existsSync(entry)).toBe(false);
});
