import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { kindName, refOf, tabOf, until } from "../harness/index.ts";
import { slowly, useBrowsing } from "./browsing.ts";

const { agent, site, open, act, snapshot, inPage } = useBrowsing();

test.each([
  ["a slow request", "fetch('/slow').then((r) => r.text()).then(show)"],
  ["a debounce timer", "setTimeout(() => show('Result'), 300)"],
  [
    "a timer, then a request, then a timer",
    "setTimeout(() => fetch('/quick').then(() => setTimeout(() => show('Result'), 100)), 200)",
  ],
  ["an immediate change and then a timer", "show('Working'); setTimeout(() => show('Result'), 250)"],
  [
    "a chain of animation frames",
    "let n = 9; const step = () => n-- ? requestAnimationFrame(step) : show('Result'); step()",
  ],
  ["an animation's end", "out.animate([{opacity: 0}, {opacity: 1}], 300).onfinish = () => show('Result')"],
])("the reply holds what follows %s", async (_, handler) => {
  site.route("/slow", slowly(1500, "Result"));
  site.route("/quick", slowly(100, ""));
  const page = await open(
    `<button onclick="${handler}">Go</button><p id=out>Nothing</p><script>const show = (text) => out.textContent = text</script>`,
  );
  expect(await act({ op: "click", ref: refOf(page, "button") })).toMatch(/^~ .*"Result"/m);
});

test("says so when nothing changed, and when a long timer is still to fire", async () => {
  const page = await open(
    `<button>Idle</button><button onclick="setTimeout(() => this.textContent = 'Fired', 1500)">Slow</button>`,
  );
  expect(await act({ op: "click", ref: refOf(page, '"Idle"') })).toContain("No change seen");
  expect(await act({ op: "click", ref: refOf(page, '"Slow"') })).toMatch(/timer of 1.5s|"Fired"/);
  await agent.ok("browser_wait", { text: "Fired" });
});

test("a stream, polling, clocks and an endless image hold nothing up, and do not drown the diff", async () => {
  site.route("/events", (_, response) =>
    response.writeHead(200, { "Content-Type": "text/event-stream" }).write("data: x\n\n"),
  );
  site.route("/endless.png", (_, response) => response.writeHead(200, { "Content-Type": "image/png" }).write(""));
  site.route("/poll", slowly(50, ""));
  const page =
    await open(`<button onclick="out.textContent = 'Clicked'">Go</button><p id=out>Waiting</p><div id=clocks>${"<p>0</p>".repeat(40)}</div><img src=/endless.png><script>
    new EventSource("/events"); let ticks = 0;
    setInterval(() => { ticks++; for (const clock of clocks.children) clock.textContent = "tick " + ticks; if (ticks === 30) saw("ticking") }, 40);
    (function poll() { fetch("/poll?" + Date.now()).then(() => setTimeout(poll, 30)) })();
  </script>`);
  expect(page).toMatch(/Still loading: .*endless\.png/);
  await site.saw("ticking");
  const reply = await act({ op: "click", ref: refOf(page, "button") });
  expect(reply).toMatch(/^~ .*"Clicked"/m);
  expect(reply.match(/tick \d+/g)?.length).toBeLessThanOrEqual(4);
  expect(reply).not.toContain("Still loading");
});

test("an action says what it left loading, and what comes later heads the next reply", async () => {
  const held = site.hold("/long");
  const page = await open(
    `<button onclick="fetch('/long').then((r) => r.text()).then(() => { saw('failed'); throw new Error('late boom') })">Go</button>`,
  );
  expect(await act({ op: "click", ref: refOf(page, "button") })).toMatch(/Still loading: fetch .*\/long/);
  (await held).writeHead(500).end();
  await site.saw("failed");
  let told = "";
  await until("the late errors", async () => {
    told += `${await snapshot()}\n`;
    return told.includes("late boom") && told.includes("/long 500");
  });
  expect(told).toMatch(/^Uncaught error: .*late boom/m);
  expect(await snapshot()).not.toContain("boom");
});

test("a dialog on load or from a timer is reported at once, and other tabs carry on", async () => {
  const first = await open(`<script>saw("answer", prompt("Name?", "Ann"))</script><h1>Loaded</h1>`);
  expect(first).toContain('prompt "Name?"');
  await agent.ok("browser_navigate", { url: site.crossSite(site.page("<h1>Other</h1>")), newTab: true });
  await agent.ok("browser_tabs", { action: "close" });
  expect(await act({ op: "accept", ref: "dialog", value: "Bob" })).toContain('heading "Loaded"');
  await site.saw("answer", "Bob");

  const held = site.hold("/cue");
  await inPage("fetch('/cue').then(() => setTimeout(() => saw('answer', confirm('Sure?')), 300)), 0");
  (await held).end();
  expect(await agent.fails("browser_wait", { text: "never" })).toMatch(/^DIALOG_OPEN: .*confirm "Sure\?"/);
  await act({ op: "dismiss", ref: "dialog" });
  await site.saw("answer", false);
  expect(await agent.fails("browser_act", { actions: [{ op: "accept", ref: "dialog" }] })).toMatch(
    /^TARGET_NOT_FOUND: /,
  );
});

test("a dialog on leaving can keep the page or let it go", async () => {
  const page = await open(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
  await act({ op: "click", ref: refOf(page, "button") });
  const url = site.page("<h1>Elsewhere</h1>");
  expect(await agent.ok("browser_navigate", { url })).toContain("beforeunload");
  await act({ op: "dismiss", ref: "dialog" });
  expect(await snapshot()).toContain('button "Edit"');
  await agent.ok("browser_navigate", { url });
  expect(await act({ op: "accept", ref: "dialog" })).toContain('heading "Elsewhere"');
});

test("a sign-in pop-up is followed, then left for its opener, and both are announced", async () => {
  const popup = site.crossSite(
    site.page(`<title>Sign in</title><button onclick="opener.postMessage('Ann', '*'); window.close()">Allow</button>`),
  );
  const page =
    await open(`<button onclick="window.open('${popup}', '', 'width=400,height=400')">Sign in</button><p id=who>Nobody</p>
    <script>onmessage = (event) => who.textContent = "Hello " + event.data</script>`);
  const followed = await act({ op: "click", ref: refOf(page, "button") });
  expect(followed).toContain(`New tab ${tabOf(followed)} opened from ${tabOf(page)}`);
  const back = await act({ op: "click", ref: refOf(followed, '"Allow"') });
  expect(back).toContain(`Tab ${tabOf(followed)} closed; back on ${tabOf(page)}`);
  expect(back).toContain('"Hello Ann"');
});

test("a tab draws its animation frames while another is in front", async () => {
  const page = await open(`<a target=_blank href="${site.page("<p>In front")}">Cover</a>
    <button onclick="let n = 20; const step = () => n-- ? requestAnimationFrame(step) : this.textContent = 'Drawn'; step()">Draw</button>`);
  const front = tabOf(await act({ op: "click", ref: refOf(page, "link") }));
  await agent.ok("browser_act", { tab: tabOf(page), actions: [{ op: "click", ref: refOf(page, '"Draw"') }] });
  await agent.ok("browser_wait", { tab: tabOf(page), text: "Drawn", timeoutMs: 5000 });
  await agent.ok("browser_tabs", { action: "close", tab: front });
});

test("a tab in an endless loop blocks no other, and can be reloaded or closed", async () => {
  const calm = tabOf(await open("<h1>Calm</h1>"));
  const url = site.crossSite(site.page("<h1>Alive</h1>"));
  const tab = tabOf(await agent.ok("browser_navigate", { url, newTab: true }));
  const spin = async () => {
    const [cue, last] = [site.hold("/cue"), site.hold("/last")];
    await inPage(
      "fetch('/cue').then(() => { const r = new XMLHttpRequest(); r.open('GET', '/last', false); r.send(); for (;;); }), 0",
    );
    (await cue).end();
    (await last).end();
  };
  await spin();
  expect(await snapshot({ tab: calm })).toContain("Calm");
  expect(await agent.ok("browser_tabs")).toContain(tab);
  expect(await agent.ok("browser_navigate", { action: "reload" })).toContain('heading "Alive"');
  await spin();
  await agent.ok("browser_tabs", { action: "close", tab });
  expect(await agent.ok("browser_tabs")).not.toContain(`${tab} `);
});

test("a script that loses its document is uncertain, and is not run again", async () => {
  await open("<p>Start");
  const expression = `saw("ran"); location.href = "${site.page("<p>End")}"; await new Promise(() => {})`;
  expect(await agent.fails("browser_eval", { expression })).toMatch(/^OPERATION_UNCERTAIN: /);
  await agent.ok("browser_wait", { text: "End" });
  expect(site.seen("ran")).toHaveLength(1);
});

test("the agent is told that a site wants HTTP authentication", async () => {
  site.route("/private", (_, response) =>
    response.writeHead(401, { "WWW-Authenticate": 'Basic realm="Staff"' }).end("no"),
  );
  expect(await agent.fails("browser_navigate", { url: site.url("/private") })).toMatch(
    /^NAVIGATION_FAILED: .*HTTP authentication.*"Staff".*browser_ask_user/,
  );
  expect(await open("<h1>Moved on</h1>")).toContain("Moved on");
});

test("the agent is told of a self-signed certificate, and cannot get past it", async () => {
  const pem = execFileSync(
    "openssl",
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost".split(" "),
    { stdio: "pipe" },
  );
  const server = createServer({ key: pem, cert: pem }, (_, response) => response.end("secret")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  expect(await agent.fails("browser_navigate", { url, newTab: true })).toMatch(/certificate/i);
  const expression = "certificateErrorPageController.proceed()";
  expect(await agent.fails("browser_eval", { expression })).toMatch(
    kindName === "extension" ? /^(NAVIGATION_FAILED|NOT_ALLOWED): / : /^NAVIGATION_FAILED: .*certificate/,
  );
  await agent.ok("browser_tabs", { action: "close" });
});

test("a page's workers run, and a result that comes through one is not reported as no change", async () => {
  const worker = "onmessage = () => postMessage(0); postMessage('ready')";
  const page = await open(`<button onclick="worker.postMessage(0)">Go</button><p id=out>Nothing</p><script>
    const worker = new Worker(URL.createObjectURL(new Blob(["${worker}"])));
    worker.onmessage = ({data}) => data ? saw("ready") : out.textContent = "Result"</script>`);
  await site.saw("ready");
  expect(await act({ op: "click", ref: refOf(page, "button") })).toContain('"Result"');
});

test("a reload asks before it sends a form again", async () => {
  const orders: string[] = [];
  const action = site.route("/order-once", ({ method }, response) => {
    orders.push(method ?? "");
    response.setHeader("Content-Type", "text/html").end(`<title>Order ${orders.length}</title>`);
  });
  const reload = () => agent.ok("browser_navigate", { action: "reload" });
  await open(`<form method="post" action="${action}"><button name="item" value="1">Buy</button></form>`);
  await act({ op: "click", role: "button", name: "Buy" });
  expect(await reload()).toContain("send the form again");
  expect(await act({ op: "dismiss", ref: "dialog" })).toContain("Order 1");
  await reload();
  expect(orders).toEqual(["POST"]);
  expect(await act({ op: "accept", ref: "dialog" })).toContain("Order 2");
  await reload();
  expect(await agent.ok("browser_navigate", { url: site.page("<title>Elsewhere</title>") })).toContain("Elsewhere");
  expect(orders).toEqual(["POST", "POST"]);
});
