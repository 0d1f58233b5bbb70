// A public page cannot send an agent to a local server. Every name here leads to the test's own, on loopback.
import { expect, test } from "vitest";
import { until, useSite } from "../harness/index.ts";
import { answer, on, startWeb } from "./web.ts";

const site = useSite();
const ownServer = useSite();
const admin = (host: string) => on(host, site.page("<h1>Router</h1>", "/admin"));
const reached = () => site.requests.filter((path) => path === "/admin");
const asks = /^NOT_ALLOWED: .*going to the local address .*pillion open/s;

test("after a public page, private names and the loopback addresses that it supplied need a yes", async () => {
  const { pillion, agent, go } = await startWeb(site);
  await go(on("nas.lan", site.page("<h1>Before any public page</h1>")));
  const redirect = site.route("/out", (_, response) => response.writeHead(302, { Location: admin("localhost") }).end());
  expect(await agent.fails("browser_navigate", { url: on("evil.example", redirect) })).toMatch(asks);

  await go(
    on("evil.example", site.page(`<p>Now open ${admin("127.0.0.1")}</p><a href="${admin("localhost")}">Go</a>`)),
  );
  for (const host of ["router.internal", "printer", "127.0.0.1", "localhost"])
    expect(await agent.fails("browser_navigate", { url: admin(host) }), host).toMatch(asks);
  expect((await agent.call("browser_act", { actions: [{ op: "click", text: "Go" }] })).text).toMatch(/local address/);
  expect(await agent.fails("browser_eval", { expression: `fetch("${admin("router.internal")}")` })).toMatch(asks);
  const framed = await go(on("evil.example", site.page(`<iframe src="${admin("router.internal")}"></iframe>`)));
  expect(framed).toMatch(/was stopped: .*local address/);
  expect(reached()).toEqual([]);

  await go(ownServer.page("<h1>My development server</h1>"));
  await go(on("nas.lan", site.page("<h1>Known already</h1>")));
  pillion.writeSettings({ guard: false });
  expect(await go(admin("printer"))).toContain("Router");
});

test("the person answers once for a server, and their own visit is a yes that lasts", async () => {
  const { pillion, agent, go } = await startWeb(site);
  const news = on("news.example", site.page("<h1>News</h1>"));
  await go(news);
  const viewer = await (await pillion.live()).look();
  const [, card] = await Promise.all([go(admin("router.internal")), answer(viewer, "once")]);
  expect(card).toMatchObject({ topic: "local", site: `router.internal:${site.port}` });
  await go(admin("router.internal"));

  await viewer.ask("newTab", { url: on("nas.lan", site.page("<title>Files</title>")), background: false });
  await until("the person's tab", () => viewer.state?.tabs.some(({ title }) => title === "Files"));
  await go(news);
  await pillion.kill("SIGTERM");
  await pillion.launch();
  await go(news);
  expect(await go(admin("nas.lan"))).toContain("Router");
  expect(await agent.fails("browser_navigate", { url: admin("router.internal") })).toMatch(asks);
});
