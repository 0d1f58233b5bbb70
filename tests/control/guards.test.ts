import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { refOf, tabOf, until, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });

const open = (html: string) => agent.ok("browser_navigate", { url: site.page(html) });
const redirectTo = (url: string) =>
  site.route(`/redirect-${url.length}`, (_, response) => response.writeHead(302, { Location: url }).end());

const popUp = async () => (await agent.call("browser_act", { actions: [{ op: "click", text: "Pop" }] })).text;

afterEach(async () => {
  pillion.writeSettings({ approval: "host" });
  await agent.ok("browser_manage", { action: "reset" });
});

test("Pillion's own origin is out of reach by address, redirect, script, pop-up and frame", async () => {
  const own = `${pillion.endpoint.url}/`;
  expect(await agent.fails("browser_navigate", { url: own.replace("127.0.0.1", "LOCALHOST") })).toMatch(
    /^BLOCKED_URL: /,
  );
  const page = await open(
    `<h1>Start</h1><a href="${own}">Link</a><button onclick="window.open('${own}')">Pop</button><iframe src="${own}"></iframe>`,
  );
  expect(page).not.toContain("Pillion");
  expect(await agent.fails("browser_navigate", { url: redirectTo(own) })).toMatch(/^BLOCKED_URL: /);
  expect(await agent.fails("browser_act", { actions: [{ op: "click", ref: refOf(page, "link") }] })).toMatch(
    /^BLOCKED_URL: /,
  );
  await agent.call("browser_eval", { expression: `location = "${own}"` });
  await agent.call("browser_cdp", { method: "Runtime.evaluate", params: { expression: `location = "${own}"` } });
  expect(await agent.ok("browser_snapshot")).toContain('heading "Start"');
  expect(await popUp()).toContain("BLOCKED_URL");
  expect(await agent.ok("browser_tabs")).not.toContain(own);
});

test("a tab that the person has on Pillion's own origin is hidden from agents", async () => {
  const viewer = await pillion.live();
  await viewer.look();
  await viewer.ask("newTab", { url: pillion.endpoint.url, background: false });
  const { id } = await until("the tab", () =>
    viewer.state?.tabs.find(({ url }) => url.startsWith(pillion.endpoint.url)),
  );
  expect(await agent.ok("browser_tabs")).not.toContain(`${id} `);
  expect(await agent.fails("browser_snapshot", { tab: id })).toMatch(/^BLOCKED_URL: /);
  await viewer.ask("closeTab", { tab: id });
  viewer.close();
});

test("with approval ask and nobody to ask, no redirect, script or pop-up reaches another site", async () => {
  const viewer = await pillion.live();
  await viewer.ask("setGrant", { site: "127.0.0.1", allowed: true });
  viewer.close();
  pillion.writeSettings({ approval: "ask" });
  const other = site.crossSite(site.page("<h1>Other site</h1>", "/other"));
  await open(`<h1>Start</h1><button onclick="window.open('${other}')">Pop</button>`);
  expect(await agent.fails("browser_navigate", { url: other })).toMatch(
    /^NOT_ALLOWED: .*localhost.*approval.*settings/,
  );
  expect(await agent.fails("browser_navigate", { url: redirectTo(other) })).toMatch(/^NOT_ALLOWED: .*localhost/);
  await agent.call("browser_eval", { expression: `location = "${other}"` });
  expect(await agent.ok("browser_snapshot")).toContain('heading "Start"');
  expect(await popUp()).toContain("NOT_ALLOWED");
  expect(site.requests).not.toContain("/other");
});

test("a timer that outlives a release is still held to the approvals", async () => {
  const other = site.crossSite(site.page("<h1>Other site</h1>", "/later"));
  const tab = tabOf(await open("<h1>Start</h1>"));
  const expression = `void setInterval(async () => { if ((await fetch("/now")).ok) { saw("tried"); location = "${other}" } }, 50)`;
  await agent.ok("browser_eval", { expression });
  await agent.ok("browser_tabs", { action: "release" });
  pillion.writeSettings({ approval: "ask" });
  await agent.ok("browser_tabs");
  site.route("/now", (_, response) => response.end());
  await until("several tries", () => site.seen("tried").length >= 3);
  expect(site.requests).not.toContain("/later");
  await agent.ok("browser_tabs", { action: "close", tab });
});

test("with approval readonly, agents read and list and do nothing else", async () => {
  const page = await open(`<button onclick="saw('clicked')">Go</button>`);
  pillion.writeSettings({ approval: "readonly" });
  for (const tool of ["snapshot", "screenshot", "console", "network", "tabs", "manage"])
    await agent.ok(`browser_${tool}`);
  for (const [tool, args] of Object.entries({
    act: { actions: [{ op: "click", ref: refOf(page, "button") }] },
    navigate: { action: "reload" },
    eval: { expression: "1" },
    tabs: { action: "close" },
    files: { action: "pdf" },
  })) {
    expect(await agent.fails(`browser_${tool}`, args)).toMatch(/^NOT_ALLOWED: .*"readonly".*settings/);
  }
  expect(site.seen("clicked")).toEqual([]);
});

test("a symlink or a parent path leads no upload and no saved file out of the allowed folders", async () => {
  const outside = pillion.folder("outside");
  writeFileSync(join(outside, "private.txt"), "private");
  mkdirSync(join(agent.workDir, "inner"));
  symlinkSync(outside, join(agent.workDir, "link"));
  const ref = refOf(await open("<input type=file>"), "file");
  for (const folder of ["link", outside, "inner/../../outside"]) {
    expect(
      await agent.fails("browser_act", { actions: [{ op: "upload", ref, files: [`${folder}/private.txt`] }] }),
    ).toMatch(/^NOT_ALLOWED: /);
    expect(await agent.fails("browser_screenshot", { path: `${folder}/shot.png` })).toMatch(/^NOT_ALLOWED: /);
  }
});

test("floods of console messages, requests and dialogs stay bounded", async () => {
  await open(`<script>for (let n = 0; n < 5000; n++) console.error(n + "x".repeat(5000)); saw("flooded")</script>`);
  await site.saw("flooded");
  const messages = await agent.ok("browser_console");
  expect(messages).toContain("4000 older messages are no longer kept");
  expect(messages.length).toBeLessThanOrEqual(10_000);

  const tab = tabOf(await open("<script>for (;;) alert('again')</script>"));
  expect(await agent.ok("browser_act", { actions: [{ op: "dismiss", ref: "dialog" }] })).toContain('alert "again"');
  await agent.ok("browser_tabs", { action: "close", tab });
  expect(await open("<h1>Calm</h1>")).toContain("Calm");
});

test("calls beyond a tab's queue are refused at once", async () => {
  await open("<h1>Queue</h1>");
  const held = site.hold("/hold");
  const holding = agent.ok("browser_eval", { expression: "await fetch('/hold'), 0" });
  const response = await held;
  const calls = Array.from({ length: 33 }, () => agent.call("browser_console"));
  expect((await Promise.race(calls)).text).toMatch(/^NOT_ALLOWED: 32 calls are already waiting/);
  response.end();
  await holding;
  expect((await Promise.all(calls)).filter((reply) => reply.isError)).toHaveLength(1);
});
