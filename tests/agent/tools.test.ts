import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "jpeg-js";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { kindName, refOf } from "../harness/index.ts";
import { colourAt } from "../harness/pictures.ts";
import { nextOffset, useBrowsing } from "./browsing.ts";

// The extension's browser shares the person's clipboard.
const { agent, site, pillion, open, act, inPage } = useBrowsing({
  settings: { agentClipboard: kindName === "extension" },
});

test("pictures the viewport, an element and refs", async () => {
  const page =
    await open(`<body style="margin:0;background:#00f"><div style="height:3000px"><button style="margin:50px">Top</button></div>
    <button style="width:200px;height:80px;background:#f00;border:0;margin-left:70px">Red</button>`);
  expect(colourAt((await agent.image("browser_screenshot")).image, 300, 300)).toBe("001");

  const annotated = await agent.image("browser_screenshot", { annotate: true });
  expect(annotated.text).toContain(`[${refOf(page, '"Top"')}] button "Top"`);
  expect(annotated.text).not.toContain('"Red"');
  expect(colourAt(annotated.image, 51, 40)).toBe("100");

  const { image } = await agent.image("browser_screenshot", { ref: refOf(page, '"Red"'), path: "red.png" });
  expect(decode(image)).toMatchObject({ width: 200, height: 80 });
  expect([colourAt(image, 4, 4), colourAt(image, 195, 75)]).toEqual(["100", "100"]);
  expect(PNG.sync.read(readFileSync(join(agent.workDir, "red.png"))).width).toBe(200);
  expect(await agent.fails("browser_screenshot", { path: "red.png" })).toMatch(/exists/);
});

test("a page 30,000 px tall comes in parts that say which they are", async () => {
  await open(
    `<body style="margin:0"><div style="height:29000px;background:#0f0"></div><div style="height:1000px;background:#f00"></div>`,
  );
  const top = await agent.image("browser_screenshot", { fullPage: true });
  expect(top.text).toMatch(/y 0 to \d+ of 30000/);
  expect(Math.max(decode(top.image).width, decode(top.image).height)).toBeLessThanOrEqual(1568);
  expect(top.image.length).toBeLessThan(700_000);
  expect(nextOffset(top.text)).toBeGreaterThan(0);
  const end = await agent.image("browser_screenshot", { fullPage: true, offset: 28_800 });
  expect(end.text).toContain("y 28800 to 30000");
  expect([colourAt(end.image, 50, 100), colourAt(end.image, 50, 400)]).toEqual(["010", "100"]);
});

test("waits for every kind of condition, and names those that fail", async () => {
  const page = await open(`<p id=spin>Loading</p><button id=go disabled>Go</button><p hidden id=done>All done</p>`);
  await inPage(
    "setTimeout(() => { spin.remove(); go.disabled = done.hidden = false; history.pushState(null, '', '/step/2') }, 300), 0",
  );
  const reply = await agent.ok("browser_wait", {
    text: "all done",
    gone: "Loading",
    url: site.url("/step/*"),
    urlIncludes: "/2",
    urlChanged: true,
    load: true,
    role: "button",
    name: "Go",
    state: "enabled",
  });
  expect(reply).toMatch(/^\+ .*"All done"/m);
  await agent.ok("browser_wait", { ref: refOf(page, '"Loading"'), state: "hidden" });
  await agent.ok("browser_wait", { selector: ".never", state: "hidden", load: "networkidle" });
  const late = await agent.fails("browser_wait", { text: "All done", gone: "Go", timeoutMs: 200 });
  expect(late).toMatch(/^TIMEOUT: .*did not hold: gone "Go"\./);
  expect(await agent.fails("browser_wait", { timeoutMs: 5 })).toMatch(/^INVALID_REQUEST: /);
});

test("evaluates as a console would, within limits", async () => {
  const page = await open("<button id=b>Hi</button>");
  expect(await inPage("await Promise.resolve({a: [1, NaN], m: new Map([[1, 2]]), b})")).toEqual({
    a: [1, "NaN"],
    m: [[1, 2]],
    b: "<button#b> Hi",
  });
  expect(await inPage("document.querySelector('none')")).toBeNull();
  expect(await inPage("const n = 2; return n * 2")).toBe(4);
  expect(await inPage("new Promise((resolve) => setTimeout(resolve, 10, 'later'))")).toBe("later");
  expect(await agent.ok("browser_eval", { expression: "(element) => element.id", ref: refOf(page, "button") })).toBe(
    '"b"',
  );
  expect(await agent.ok("browser_eval", { expression: "const o = {}; o.o = o; o" })).toBe('{"o":"[circular]"}');
  expect(await agent.ok("browser_eval", { expression: "Array(5000).fill(0)" })).toContain("more than 2000 items");
  expect((await agent.ok("browser_eval", { expression: "'x'.repeat(1e6)" })).length).toBeLessThanOrEqual(10_000);
  await agent.ok("browser_eval", { expression: "'x'.repeat(1e6)", path: "big.json" });
  expect(readFileSync(join(agent.workDir, "big.json"), "utf8")).toHaveLength(200_000);
  expect(await agent.fails("browser_eval", { expression: "missing.name" })).toMatch(/^SCRIPT_ERROR: .*ReferenceError/);
});

test("has the console's history when first asked, with a cursor, and the page cannot tell", async () => {
  const page = await open(`<button onclick="setTimeout(probe, 10)">Go</button><script>
    function probe() { let watched = false; Error.prepareStackTrace = () => { watched = true }; console.debug(new Error("probe"));
      saw("marks", [watched, Object.keys(window).some((name) => /pillion/i.test(name)), String(setTimeout).includes("[native code]")]) }
    console.log("hello", 42); Promise.reject(new Error("rejected")); null.boom</script>`);
  const all = await agent.ok("browser_console");
  expect(all).toMatch(/log "hello 42"/);
  const errors = await agent.ok("browser_console", { only: "errors" });
  expect(errors).toMatch(/Uncaught TypeError/);
  expect(errors).toMatch(/rejected/);
  expect(errors).not.toContain("hello");

  await act({ op: "click", ref: refOf(page, "button") });
  expect(await site.saw("marks")).toEqual([false, false, true]);
  await inPage("for (let n = 0; n < 300; n++) console.log('line ' + n); 0");
  const first = await agent.ok("browser_console", { since: /since=(\d+)/.exec(all)?.[1] });
  expect(first.match(/^(log|debug)/gm)).toHaveLength(200);
  expect(first).not.toContain("pillion");
  expect(await agent.ok("browser_console", { since: /since=(\d+)/.exec(first)?.[1] })).toMatch(
    /^.*\nlog "line 199"[\s\S]*"line 299"\nnext/,
  );
});

test("spells out logged objects, each at its own entry and with its secrets masked", async () => {
  const frame = site.crossSite(site.page(`<script>console.warn("framed", { n: [1, { deep: true }] })</script>`));
  const page =
    await open(`<button onclick="setTimeout(() => saw('clicked'))">Go</button><iframe src="${frame}"></iframe><script>
    for (const id of [1, 2]) console.log("user", { id, password: "hunter2-" + id }, null, () => saw("called"));
    console.log("between"); Promise.reject({ code: 7 })</script>`);
  await act({ op: "click", ref: refOf(page, "button") });
  const messages = (await agent.ok("browser_console")).replaceAll('\\"', "'");
  expect(messages).toMatch(/user \{'id':1,'password':'••••'\} null .*\nlog "user \{'id':2,.*\nlog "between"/);
  expect(messages).toContain(`warning "framed {'n':[1,{'deep':true}]}"`);
  expect(messages).toContain(`error "Uncaught (in promise) {'code':7}"`);

  site.forget();
  await act({ op: "click", ref: refOf(page, "button") });
  await site.saw("clicked");
  expect(site.seen("called")).toEqual([]);
  const probe =
    "let watched = false; Error.prepareStackTrace = () => { watched = true }; console.debug(new Error()); watched";
  expect(await inPage(probe)).toBe(false);
});

test("lists requests, and shows one without its credentials", async () => {
  site.route("/api/me", (_, response) => response.setHeader("Content-Type", "application/json").end('{"name":"安"}'));
  await open(`<script>fetch("/api/me", {method: "POST", headers: {Authorization: "Bearer hush-hush-hush"}, body: "user=ann&password=hunter22"})
    .then((r) => r.json()).then(() => fetch("/api/none")).then((r) => r.text()).then(() => saw("done"))</script>`);
  await site.saw("done");
  expect(await agent.ok("browser_network", { filter: "api failed" })).toMatch(
    /^.*\nr\d+ GET \S+\/api\/none 404 fetch.*\nnext: since=\d+$/,
  );
  const id = /^(r\d+) POST/m.exec(await agent.ok("browser_network", { filter: "/api/me" }))?.[1];
  const request = await agent.ok("browser_network", { id });
  expect(request).toContain('response body: "{\\"name\\":\\"安\\"}"');
  expect(request).toContain("user=ann");
  expect(request).not.toMatch(/hush|hunter22/);
});

test("probes one action", async () => {
  const page = await open(`<button onclick="this.disabled = true; throw new Error('broken handler')">Pay</button>`);
  const reply = await agent.ok("browser_probe", { op: "click", ref: refOf(page, "button") });
  for (const line of [
    /^document after: .*the same document/m,
    /^delivered: yes/m,
    /^settled: yes/m,
    /^console errors: 1: .*broken handler/m,
    /^target after: .*enabled=false/m,
  ]) {
    expect(reply).toMatch(line);
  }
  expect(await agent.fails("browser_probe", { op: "click", ref: refOf(page, "button") })).toMatch(
    /^TARGET_DISABLED: [\s\S]*delivered: no/,
  );
});

test("saves a PDF, and a download that a link or an address leads to", async () => {
  site.route("/report", (_, response) =>
    response.setHeader("Content-Disposition", "attachment; filename=report.csv").end("a,b"),
  );
  const page = await open("<a href=/report>Report</a>");
  await agent.ok("browser_files", { action: "pdf", path: "page.pdf" });
  expect(readFileSync(join(agent.workDir, "page.pdf"), "latin1")).toMatch(/^%PDF/);
  expect(await act({ op: "click", ref: refOf(page, "link") })).toMatch(/^Downloaded: .*report\.csv/m);
  expect(await agent.ok("browser_navigate", { url: site.url("/report") })).toMatch(/^Downloaded: .*report.*\.csv/m);
});

test("shares a clipboard with the page's copy and paste", async () => {
  const page = await open("<input aria-label=Field value=copied>");
  await act({ op: "focus", ref: refOf(page, "textbox") });
  await agent.ok("browser_keys", { keys: "ctrl+a ctrl+c" });
  expect(await agent.ok("browser_clipboard", { action: "read" })).toBe('"copied"');
  await agent.ok("browser_clipboard", { action: "write", text: "粘贴 me" });
  expect(await agent.ok("browser_keys", { keys: "ctrl+v" })).toContain('= "粘贴 me"');
});

test("emulates a size, a phone and a colour scheme until reset", async () => {
  await open("<meta name=viewport content='width=device-width'><p>Page");
  const facts =
    "[innerWidth, matchMedia('(prefers-color-scheme: dark)').matches, /Mobile/.test(navigator.userAgent), navigator.maxTouchPoints > 0]";
  const before = await inPage(facts);
  await agent.ok("browser_emulate", { width: 500, height: 400, colorScheme: "dark" });
  expect(await inPage(facts)).toEqual([500, true, false, false]);
  await agent.ok("browser_emulate", { mobile: true });
  expect(await inPage(facts)).toEqual([390, true, true, true]);
  await agent.ok("browser_emulate", { reset: true });
  expect(await inPage(facts)).toEqual(before);
  expect(await agent.fails("browser_emulate", { width: 5 })).toMatch(/^INVALID_REQUEST: /);
});

test("sends protocol commands from the allowlist only, and none with allowEval off", async () => {
  await open("<p>Page");
  expect(await agent.ok("browser_cdp", { method: "Page.getLayoutMetrics" })).toContain("cssLayoutViewport");
  for (const method of [
    "Page.navigate",
    "Network.getAllCookies",
    "Target.getTargets",
    "DOM.setFileInputFiles",
    "Storage.getCookies",
  ]) {
    expect(await agent.fails("browser_cdp", { method })).toMatch(/^NOT_ALLOWED: /);
  }
  expect(
    await agent.fails("browser_cdp", { method: "Runtime.evaluate", params: { expression: "1", contextId: 2 } }),
  ).toMatch(/^NOT_ALLOWED: /);
  pillion.writeSettings({ allowEval: false });
  expect(await agent.fails("browser_cdp", { method: "Page.getLayoutMetrics" })).toMatch(/^NOT_ALLOWED: .*allowEval/);
  expect(await agent.fails("browser_eval", { expression: "1" })).toMatch(/^NOT_ALLOWED: .*allowEval/);
  pillion.writeSettings({ allowEval: true });
});
