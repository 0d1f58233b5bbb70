import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { descendants, startPillion, tabOf, useSite, withSaw } from "../harness/index.ts";

const site = useSite();

const WHO = `<script>navigator.userAgentData.getHighEntropyValues(["uaFullVersion"]).then(({ uaFullVersion }) =>
  saw("who", { marked: navigator.webdriver || /Headless/.test(navigator.userAgent), full: /^\\d+(\\.\\d+){3}$/.test(uaFullVersion) }))</script>`;

test("pages, cross-site frames and pop-ups see no automation mark, and there is no debugging port", async () => {
  const pillion = await startPillion({ kind: "own" });
  const agent = await pillion.agent();
  const other = site.crossSite(site.page(WHO));
  const url = site.page(`${WHO}<iframe src="${other}"></iframe><a href="${other}" target="_blank">Link</a>
    <button onclick="window.open('${other}')">Window</button>`);
  const tab = tabOf(await agent.ok("browser_navigate", { url }));
  for (const text of ["Link", "Window"]) await agent.ok("browser_act", { tab, actions: [{ op: "click", text }] });
  await expect.poll(() => site.seen("who")).toEqual(Array(4).fill({ marked: false, full: true }));

  const command = descendants(pillion.endpoint.pid)[0]?.command;
  expect(command).toMatch(/--headless=new.*--remote-debugging-pipe/);
  expect(command).not.toContain("--remote-debugging-port");
});

test("neither Pillion nor its browser makes a request that nobody asked for, and a sign-in outlives both", async () => {
  const requests: string[] = [];
  const cookies: (string | undefined)[] = [];
  const proxy = createServer((request, response) => {
    requests.push(request.url ?? "");
    if (request.url === "http://shop.test/") cookies.push(request.headers.cookie);
    response.setHeader("Set-Cookie", ["session=1", "lasting=1; Max-Age=3600"]).setHeader("Cache-Control", "no-store");
    response.setHeader("Content-Type", "text/html").end(
      withSaw(`<link rel="icon" href="data:,"><h1>Shop</h1>
      <form><label>Password <input type="password"></label></form>`),
    );
  }).on("connect", (request, socket) => {
    requests.push(request.url ?? "");
    socket.destroy();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const env = { HTTP_PROXY: address, HTTPS_PROXY: address };
  const pillion = await startPillion({ kind: "own", settings: { proxy: address }, env });
  const agent = await pillion.agent();

  for (let run = 0; run < 2; run++) {
    await agent.ok("browser_navigate", { url: "http://shop.test/", newTab: true });
    await agent.ok("browser_act", { actions: [{ op: "type", label: "Password", value: "correct horse" }] });
    await pillion.run(["doctor"]);
    await pillion.cli("quit");
  }
  expect(requests).toEqual(["http://shop.test/", "http://shop.test/"]);
  expect(cookies).toEqual([undefined, "session=1; lasting=1"]);
});

test("a sign-in outlives the last tab", async () => {
  const cookies: (string | undefined)[] = [];
  const url = site.route("/", (request, response) => {
    cookies.push(request.headers.cookie);
    response.setHeader("Set-Cookie", "session=1").end("Shop");
  });
  const agent = await (await startPillion({ kind: "own" })).agent();
  for (let visit = 0; visit < 3; visit++) {
    await agent.ok("browser_navigate", { url });
    await agent.ok("browser_tabs", { action: "close" });
  }
  expect(cookies).toEqual([undefined, "session=1", "session=1"]);
});
