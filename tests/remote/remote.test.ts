import { spawn } from "node:child_process";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Chromium, QUIET_FLAGS } from "../harness/devtools.ts";
import { descendants, freePort, tabOf, until, usePillion } from "../harness/index.ts";
import { Relay } from "../harness/relay.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });
let chromium: Chromium;

const use = (id: string, url: string) => pillion.writeSettings({ remoteBrowsers: [{ id, url }] });
const click = (text: string) => ({ actions: [{ op: "click", text }] });

beforeAll(async () => {
  chromium = await new Chromium(pillion.folder("remote"), [], pillion.env).start();
  pillion.onStop(() => chromium.stop());
});

test("a dropped link is reported, and the next call finds the same tab", async () => {
  const relay = await new Relay().start(chromium.endpoint);
  onTestFinished(() => relay.stop());
  const methods = new Set<string>();
  relay.judge = ({ method }) => methods.add(method) && "pass";
  use("far", relay.url);
  const url = site.page(`<title>Far</title><button onclick="saw('clicked')">Go</button>
    <label>File <input type="file" onchange="files[0].arrayBuffer().then((bytes) => saw('got', [files[0].name, bytes.byteLength]))"></label>`);
  const tab = tabOf(await agent.ok("browser_navigate", { url, browser: "far" }));
  expect(descendants(pillion.endpoint.pid), "Pillion's own browser is not started").toEqual([]);

  writeFileSync(join(agent.workDir, "large.bin"), Buffer.alloc(5_000_000, 7));
  await agent.ok("browser_act", { actions: [{ op: "upload", label: "File", files: ["large.bin"] }] });
  await site.saw("got", ["large.bin", 5_000_000]);
  truncateSync(join(agent.workDir, "large.bin"), 201 * 2 ** 20);
  expect(
    await agent.fails("browser_act", { actions: [{ op: "upload", label: "File", files: ["large.bin"] }] }),
  ).toMatch(/^NOT_ALLOWED: .*200 MB.*201.0 MB/);
  expect(methods, "no path is sent to the other machine").not.toContain("DOM.setFileInputFiles");

  relay.judge = () => "cut";
  expect(await agent.fails("browser_snapshot")).toMatch(/^BROWSER_UNAVAILABLE/m);
  const unreachable = await agent.fails("browser_snapshot");
  expect(unreachable).toMatch(/^BROWSER_UNAVAILABLE.*"far"/m);
  expect(unreachable + pillion.log).not.toContain("relay-secret");

  relay.judge = ({ method }) => (method === "Input.dispatchMouseEvent" ? "cut" : "pass");
  expect(await agent.fails("browser_act", click("Go"))).toMatch(/OPERATION_UNCERTAIN|BROWSER_UNAVAILABLE/);
  relay.judge = () => "pass";
  expect(await agent.ok("browser_snapshot")).toContain(`${tab} "Far"`);
  await agent.ok("browser_act", click("Go"));
  await site.saw("clicked");
  expect(site.seen("clicked")).toHaveLength(1);
});

test("a debugging port is found again after its browser restarts, and outlives Pillion", async () => {
  use("box", `http://127.0.0.1:${chromium.port}`);
  const url = site.page("<title>Boxed</title>");
  await agent.ok("browser_navigate", { url, browser: "box", newTab: true });
  await chromium.stop();
  expect(await agent.fails("browser_navigate", { url, browser: "box", newTab: true })).toContain("BROWSER_UNAVAILABLE");
  await chromium.start();
  await agent.ok("browser_navigate", { url, browser: "box", newTab: true });
  await pillion.cli("quit");
  expect((await chromium.targets()).map(({ title }) => title)).toContain("Boxed");
  await pillion.launch();
});

test("a chromedriver session is shared through its debugger address", async () => {
  const port = await freePort();
  const driver = spawn("chromedriver", [`--port=${port}`], { env: pillion.env, stdio: "ignore" });
  const webDriver = async (method: string, path: string, body?: object) =>
    (await (await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) })).json()).value;
  onTestFinished(() => void driver.kill());
  await until("chromedriver", () => webDriver("GET", "/status").catch(() => false));
  const alwaysMatch = { "goog:chromeOptions": { args: QUIET_FLAGS } };
  const { sessionId, capabilities } = await webDriver("POST", "/session", { capabilities: { alwaysMatch } });
  onTestFinished(() => webDriver("DELETE", `/session/${sessionId}`));
  const url = site.page(`<title>Driven</title><button onclick="document.title = 'Shared'">Go</button>`);
  await webDriver("POST", `/session/${sessionId}/url`, { url });

  use("grid", `http://${capabilities["goog:chromeOptions"].debuggerAddress}`);
  const tab = /(t\d+) "Driven"/.exec(await agent.ok("browser_tabs", { action: "list", browser: "grid" }))?.[1];
  await agent.ok("browser_tabs", { action: "claim", tab });
  await agent.ok("browser_act", { tab, ...click("Go") });
  expect(await webDriver("GET", `/session/${sessionId}/title`)).toBe("Shared");
});
