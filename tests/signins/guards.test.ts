import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
import { refOf, tabOf, until } from "../harness/index.ts";
import { colourAt } from "../harness/pictures.ts";
import { filesWith, overhear, saveSignIn, spellings } from "../harness/secrets.ts";

const { pillion, site, agent, open, act, refused, snapshot } = useBrowsing();
const password = 'c0rrect "horse"&ß';
const field = `<input id=p type=password aria-label=Password oninput="saw('typed', this.value)">`;
const fill = { op: "set_value", label: "Password", secret: "shop.password" };
const click = (name: string) => ({ op: "click", role: "button", name });
const script = { expression: "1 + 1" };
let heard: string[];

beforeAll(async () => {
  heard = overhear(agent);
  await saveSignIn(pillion, "shop", { site: site.url(), username: "alice", password });
});

test("a password goes only into a password field, which keeps the focus", async () => {
  await open(`<input aria-label=Search oninput="saw('typed', this.value)">
    <input type=password aria-label=Password onfocus="this.previousElementSibling.focus()">`);
  expect(await refused({ ...fill, label: "Search" })).toContain("A password goes only into a password field");
  expect(await refused(fill)).toContain("the page moved the focus");
  expect(await refused({ ...fill, secret: "other.password" })).toContain("there is: shop");
  expect(await refused({ ...fill, secret: password })).toContain("secret takes NAME.username");
  expect(site.seen("typed")).toEqual([]);
});

test("a sandboxed frame has no origin, and gets nothing", async () => {
  const page = await open(`<iframe sandbox=allow-scripts src="${site.page(field)}"></iframe>`);
  expect(await refused({ op: "set_value", ref: refOf(page, '"Password"'), secret: "shop.password" })).toContain(
    "is in a frame of null",
  );
});

test("script and a secret never meet in one document", async () => {
  await open(field);
  await agent.ok("browser_eval", script);
  expect(await refused(fill)).toMatch(/an agent has run script.*reload/s);
  expect(site.seen("typed")).toEqual([]);

  await agent.ok("browser_navigate", { action: "reload" });
  await act(fill);
  await site.saw("typed", password);
  expect(await agent.fails("browser_eval", script)).toContain("holds a saved sign-in");
  expect(await agent.fails("browser_cdp", { method: "DOM.getDocument" })).toContain("holds a saved sign-in");
  expect(await agent.fails("browser_files", { action: "pdf", path: "page.pdf" })).toContain("holds a saved sign-in");

  await open("<h1>Signed in</h1>");
  await agent.ok("browser_eval", script);
});

test("nor in documents that can reach each other", async () => {
  const opener = `<button onclick="window.open('${site.page(field)}')">Open</button>`;
  await agent.ok("browser_navigate", { url: site.page(opener), newTab: true });
  await agent.ok("browser_eval", script);
  await act(click("Open"));
  expect(await refused(fill)).toMatch(/one that can reach it.*newTab/s);

  const tab = tabOf(await agent.ok("browser_navigate", { url: site.page(opener), newTab: true }));
  await act(click("Open"));
  await act(fill);
  expect(await agent.fails("browser_eval", { ...script, tab })).toContain("holds a saved sign-in");
});

test("a mock and a secret never meet either", async () => {
  site.route("/api/who", (_, response) => response.end("real"));
  const asks = `${field}<button onclick="fetch('/api/who').then((r) => r.text()).then((who) => saw('who', who))">Ask</button>`;
  await agent.ok("browser_navigate", { url: site.page(asks), newTab: true });
  await agent.ok("browser_mock", { url: "/api/who", body: "mocked" });
  await act(click("Ask"));
  await site.saw("who", "mocked");
  expect(await refused(fill)).toContain("a mock has answered");

  await agent.ok("browser_navigate", { action: "reload" });
  expect(await act(fill, click("Ask"))).toContain("was not used");
  await site.saw("who", "real");
  expect(await agent.fails("browser_mock", { url: "/other", status: 500 })).toContain("holds a saved sign-in");
  await agent.ok("browser_mock", { action: "clear" });
});

test("a revealed password is blank in a picture, and cannot be copied or shortened", async () => {
  await agent.ok("browser_navigate", {
    newTab: true,
    url: site.page(`<style>#p { position: fixed; left: 0; top: 0; width: 400px; height: 60px; background: red }</style>
      ${field}<button style="margin-top: 99px" onclick="p.type = 'text'">Show</button>`),
  });
  await agent.ok("browser_clipboard", { action: "write", text: "before" });
  await act(fill, click("Show"));
  expect(await snapshot()).toContain('"Password" = "••••"');
  const { image } = await agent.image("browser_screenshot");
  expect(new Set([8, 12, 16, 20, 40, 300].map((x) => colourAt(image, x, 30))).size).toBe(1);
  expect(colourAt(image, 300, 30)).not.toBe("100");

  await act({ op: "press", label: "Password", value: "ctrl+a ctrl+c" });
  expect(await agent.ok("browser_clipboard", { action: "read" })).toContain('"before"');
  await act({ op: "press", label: "Password", value: "End Backspace" });
  await site.saw("typed", "");
});

test("an entry that asks waits for the person at each use", async () => {
  await saveSignIn(pillion, "bank", { site: site.url(), password: "s3cond-secret", ask: true });
  const viewer = await pillion.live();
  await open(field);
  for (const answer of ["no", "once", "no"] as const) {
    const reply = agent.call("browser_act", { actions: [{ ...fill, secret: "bank.password" }] });
    const asked = await until("the question", () => viewer.state?.approvals[0]);
    expect(asked.signIn).toBe("bank");
    await viewer.ask("approve", { id: asked.id, answer });
    expect((await reply).isError).toBe(answer === "no");
  }
  await site.saw("typed", "s3cond-secret");
  expect(site.seen("typed")).toHaveLength(1);
  viewer.close();
});

test("no reply or stored file spells a password, whatever its length, also after a restart", async () => {
  await saveSignIn(pillion, "pin", { site: site.url(), password: "q7z" });
  site.route("/echo", async (request, response) =>
    response.setHeader("X-Echo", request.url ?? "").end(await text(request)),
  );
  const leaky = `${field}<p id=said></p><button onclick="send(p.value)">Send</button><script>
    async function send(value) {
      const base64 = btoa(unescape(encodeURIComponent('alice:' + value)));
      for (const body of [JSON.stringify({ value }), new URLSearchParams({ value }), base64])
        await fetch('/echo?v=' + encodeURIComponent(value), { method: 'POST', body, headers: { 'X-Who': base64 } });
      console.log('sent', value);
      localStorage.last = document.title = said.textContent = 'You sent ' + value;
      history.replaceState(null, '', '?v=' + encodeURIComponent(value));
      saw('sent', value);
    }
    said.textContent = localStorage.last ?? '';
  </script>`;
  for (const [secret, value] of [
    ["pin.password", "q7z"],
    ["shop.password", password],
  ]) {
    await agent.ok("browser_navigate", { url: site.page(leaky), newTab: true });
    await agent.ok("browser_perf", { action: "start" });
    await act({ ...fill, secret }, click("Send"));
    await site.saw("sent", value);
    await agent.ok("browser_perf", { action: "stop", path: `${secret}.json` });
    const requests = (await agent.ok("browser_network", { filter: "echo" })).match(/^r\d+/gm) ?? [];
    expect(requests).toHaveLength(3);
    for (const id of requests) expect(await agent.ok("browser_network", { id })).toMatch(/request body: .*••••/);
    expect(await agent.ok("browser_console")).toContain("sent ••••");
    await snapshot({ path: `${secret}.txt` });
    const flow = { name: secret?.replace(".", "-") };
    await agent.ok("browser_flow", { ...flow, action: "save", steps: 3 });
    expect(await agent.ok("browser_flow", { ...flow, action: "show" })).toContain(secret);
    expect(await agent.ok("browser_files", { action: "har", path: `${secret}.har` })).toContain("•••• stands for");
  }

  await pillion.kill("SIGTERM");
  await pillion.launch();
  expect(await agent.ok("browser_navigate", { url: site.page(leaky) })).toContain("You sent ••••");

  for (const spelling of [password, "q7z"].flatMap(spellings)) expect(heard.join("\n")).not.toContain(spelling);
  expect([...filesWith(pillion.home, [password]), ...filesWith(agent.workDir, [password, "q7z"])]).toEqual([]);
  expect(readFileSync(join(agent.workDir, "shop.password.txt"), "utf8")).toContain("You sent ••••");
  const timeline = await (await pillion.live()).ask("timeline", { limit: 100 });
  expect(JSON.stringify(timeline)).toContain('"secret":"pin.password"');
});
