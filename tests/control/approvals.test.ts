// Ways to a site that make no request for the address gate to judge. None lets an agent read it unapproved.
import { expect, test } from "vitest";
import { answer as answerCard } from "../guard/web.ts";
import { startPillion, tabOf, until, useSite } from "../harness/index.ts";

const site = useSite();
const pop = { actions: [{ op: "click", text: "Pop" }] };
const opener = (url: string, features = "") =>
  site.page(`<h1>Start</h1><button onclick="window.open('${url}', '', '${features}')">Pop</button>`);

/** The person approves of 127.0.0.1 alone, and is asked about other sites once `ask` has been called. */
async function start(kind: string) {
  const pillion = await startPillion({ kind });
  const viewer = await pillion.live();
  await viewer.ask("setGrant", { site: "127.0.0.1", allowed: true });
  const answer = async (choice: "once" | "no") => {
    expect(await answerCard(viewer, choice)).toMatchObject({ site: "localhost" });
  };
  return { viewer, agent: await pillion.agent(), answer, ask: () => pillion.writeSettings({ approval: "ask" }) };
}

test("a pop-up in the person's own browser, which loads before Pillion hears of it", async () => {
  const { viewer, agent, answer, ask } = await start("extension");
  ask();
  await agent.ok("browser_navigate", { url: opener(site.crossSite(site.page("<h1>Private mail</h1>"))) });
  const [reply] = await Promise.all([agent.fails("browser_act", pop), answer("no")]);
  expect(reply).toMatch(/^NOT_ALLOWED: .*localhost/);
  expect(reply).not.toContain("Private mail");

  const [page] = await Promise.all([agent.ok("browser_snapshot"), answer("once")]);
  expect(page).toContain("Private mail");
  await agent.ok("browser_tabs", { action: "deliverable" });
  await agent.ok("browser_manage", { action: "end_turn" });
  viewer.close();
  for (const tool of ["browser_snapshot", "browser_screenshot", "browser_console"]) {
    expect(await agent.fails(tool, { tab: tabOf(page) })).toMatch(/^NOT_ALLOWED: .*localhost/);
  }
});

test("a page that a service worker serves, or that comes back from the history cache", async () => {
  const { viewer, agent, ask } = await start("own");
  site.route("/worker.js", (_, response) =>
    response.setHeader("Content-Type", "text/javascript").end(`onfetch = (event) =>
      event.respondWith(new Response("<h1>Private mail</h1>", { headers: { "Content-Type": "text/html" } }))`),
  );
  const mail = site.page(`<h1>Private mail</h1><script>navigator.serviceWorker.register("/worker.js");
    navigator.serviceWorker.ready.then(() => saw("installed"))</script>`);
  await agent.ok("browser_navigate", { url: site.crossSite(mail) });
  await site.saw("installed");
  const approved = site.page("<h1>Start</h1>");
  await agent.ok("browser_navigate", { url: approved });
  viewer.close();
  ask();

  for (const expression of ["history.back()", `location = "${site.crossSite("/inbox")}"`]) {
    await agent.ok("browser_navigate", { url: approved });
    expect((await agent.call("browser_eval", { expression })).text).not.toContain("Private mail");
    await expect.poll(() => agent.ok("browser_tabs")).toContain("localhost");
    expect(await agent.fails("browser_snapshot"), expression).toMatch(/^NOT_ALLOWED: .*localhost/);
  }
});

test.for(["popup", "noopener"])("the person is asked once about a %s window that the gate holds", async (features) => {
  const { viewer, agent, answer, ask } = await start("own");
  ask();
  await agent.ok("browser_navigate", { url: opener(site.crossSite("/held"), features) });
  const [reply] = await Promise.all([agent.call("browser_act", pop), answer("no")]);
  expect(reply.text).toContain("they said no");
  expect(reply.text).not.toContain("did not answer");
  expect([viewer.state?.approvals, site.requests.includes("/held")]).toEqual([[], false]);
});

test.for(["own", "extension"])("closing a tab of the %s browser does not let its held request go", async (kind) => {
  const { viewer, agent, ask } = await start(kind);
  ask();
  const path = `/closed-${kind}`;
  // Unloading slowly gives a released request time to arrive.
  const url = site.page(`<h1>Start</h1><script>
    onpagehide = () => { for (const end = Date.now() + 200; Date.now() < end; ); };
    new EventSource("${path}-signal").onmessage = () => location = "${site.crossSite(path)}"</script>`);
  let leave: (() => void) | undefined;
  site.route(`${path}-signal`, (_, response) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
    leave = () => response.write("data: go\n\n");
  });
  const tab = tabOf(await agent.ok("browser_navigate", { url }));
  (await until("the page to listen", () => leave))();
  await until("a question", () => viewer.state?.approvals[0]);
  await viewer.ask("closeTab", { tab });
  await agent.ok("browser_tabs", { action: "new", url: site.page("<h1>Later</h1>") });
  expect(site.requests).not.toContain(path);
});

test("a tab that the person opened is read without a question", async () => {
  const { viewer, agent, ask } = await start("own");
  ask();
  await viewer.look();
  await viewer.ask("newTab", {
    url: site.crossSite(site.page("<title>News</title><h1>Today</h1>")),
    background: false,
  });
  await until("the tab", () => viewer.state?.tabs.some(({ title }) => title === "News"));
  expect(await agent.ok("browser_snapshot")).toContain('heading "Today"');
});
