// Commands that nobody waits for, and whose failure must not pass unnoticed.
import { expect, test } from "vitest";
import { tabOf, until, useSite } from "../harness/index.ts";
import { startRelayed } from "../harness/relayed.ts";
import { ended } from "./deadline.ts";

const site = useSite();

test("a tab whose address gate could not be set up loads nothing until it is", async () => {
  const { pillion, relay, agent } = await startRelayed();
  const url = site.route("/redirect", (_, response) =>
    response.writeHead(302, { Location: pillion.endpoint.url }).end(),
  );
  relay.judge = ({ method }) => (method === "Fetch.enable" ? "fail" : "pass");
  for (let tries = 0; tries < 2; tries++) {
    expect(await agent.fails("browser_navigate", { url })).toMatch(/^BROWSER_UNAVAILABLE: .*Fetch.enable/);
  }
  expect(site.requests).toEqual([]);

  relay.judge = () => "pass";
  expect(await agent.fails("browser_navigate", { url })).toMatch(/^BLOCKED_URL: /);
  expect(await agent.ok("browser_tabs")).not.toContain(pillion.endpoint.url);
});

test.for(["popup", "noopener"])("a %s window stays paused until its address gate is set up", async (features) => {
  const { pillion, relay, agent } = await startRelayed();
  const viewer = await pillion.live();
  await viewer.ask("setGrant", { site: "127.0.0.1", allowed: true });
  await viewer.ask("setGrant", { site: "localhost", allowed: false });
  pillion.writeSettings({ approval: "ask" });
  const barred = site.crossSite(site.page("<h1>Barred</h1>", `/${features}`));
  const url = site.page(`<h1>Start</h1><button onclick="window.open('${barred}', '', '${features}')">Pop</button>`);
  const tab = tabOf(await agent.ok("browser_navigate", { url }));

  let refused = 0;
  relay.judge = ({ method }) => (method === "Fetch.enable" && ++refused <= 3 ? "fail" : "pass");
  const pop = agent.call("browser_act", { actions: [{ op: "click", text: "Pop" }] });
  expect((await ended(pop)).text).toMatch(/NOT_ALLOWED: |^BROWSER_UNAVAILABLE: /);
  await until("the gate", () => refused > 3);
  expect(await agent.ok("browser_snapshot", { tab })).toContain('heading "Start"');
  await expect.poll(() => agent.ok("browser_tabs")).not.toContain("loading");
  expect(site.requests).not.toContain(`/${features}`);
});

test("the live view starts once the page is in, when the browser would not film it as it came", async () => {
  const { pillion, relay, agent } = await startRelayed();
  let finish = () => {};
  const url = site.route("/moving", (_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.write(`<title>Moving</title><style>@keyframes turn { to { rotate: 1turn } }</style>
      <h1 style="animation: turn 9s infinite linear">Round</h1>`);
    finish = () => response.end();
  });
  let refused = 0;
  relay.judge = ({ method }) => (method === "Page.startScreencast" && ++refused ? "fail" : "pass");
  const tab = tabOf(await agent.ok("browser_navigate", { url, wait: false }));
  await agent.ok("browser_wait", { text: "Round" });
  const before = refused;
  const viewer = await (await (await pillion.live()).view(tab)).look(400, 300);
  await until("the viewer's first picture", () => refused > before && viewer.frames.length > 0);

  relay.judge = () => "pass";
  finish();
  await until("frames of the film", () => viewer.frames.filter((frame) => !frame.sharp).length > 5);
});

test("a still page ends sharp though the browser refuses its first pictures", async () => {
  const { pillion, relay, agent } = await startRelayed();
  const tab = tabOf(await agent.ok("browser_navigate", { url: site.page("<h1>Still</h1>") }));
  let stills = 0;
  relay.judge = ({ method, params }) =>
    method === "Page.captureScreenshot" && JSON.stringify(params).includes('"quality":92') && ++stills <= 2
      ? "fail"
      : "pass";
  const viewer = await (await (await pillion.live()).view(tab)).look(400, 300);
  await until("a sharp frame", () => viewer.frames.at(-1)?.sharp);
  expect(stills).toBeGreaterThan(2);
});

test("a still tab in a real window is shown even when its screencast gives only tiny frames", async () => {
  // A remote browser has windows unless its user agent says that it is headless.
  const { pillion, relay, agent } = await startRelayed(["--user-agent=Windowed"]);
  const tab = tabOf(await agent.ok("browser_navigate", { url: site.page("<h1>Still</h1>") }));
  const size = await agent.ok("browser_eval", { expression: "[innerWidth, innerHeight]" });
  const methods: string[] = [];
  relay.judge = (command) => {
    methods.push(command.method);
    if (command.method === "Page.startScreencast") command.params = { ...command.params, maxWidth: 16, maxHeight: 16 };
    return "pass";
  };
  const viewer = await (await (await pillion.live()).view(tab)).look(400, 300);
  const { width, height } = await until("a picture", () => viewer.frames[0]);
  expect([width, height]).toEqual(JSON.parse(size));
  expect(methods).toContain("Page.screencastFrameAck");
});

test("a phone's tap lands on a page that it has seen only in stills, whatever the page's scale", async () => {
  const { pillion, relay, agent } = await startRelayed();
  relay.judge = ({ method }) => (method === "Page.startScreencast" ? "fail" : "pass");
  // Without a viewport tag, a mobile page is 980 px wide.
  const url = site.page(`<!doctype html><body style="margin:0">
    <button style="position:absolute; left:880px; width:100px; height:100px" onclick="saw('tapped')">Corner</button>`);
  const viewer = await (await pillion.live()).view(tabOf(await agent.ok("browser_navigate", { url })));
  await viewer.ask("resize", { width: 392, height: 700, scale: 1, phone: true });
  await viewer.ask("visible", { visible: true });
  const still = await until("a still of the mobile page", () => viewer.frames.find((frame) => frame.width < 1280));
  expect(still).toMatchObject({ width: expect.closeTo(980, 0), pageScale: expect.closeTo(0.4) });

  const fingers = [{ id: 0, at: { x: 0.95, y: 0.03 } }];
  for (const kind of ["start", "end"] as const) viewer.tell("touch", { kind, fingers });
  await site.saw("tapped");
});
