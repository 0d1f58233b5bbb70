import { join } from "node:path";
import { decode } from "jpeg-js";
import { createServer } from "vite";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { freePort, ROOT, tabOf } from "../harness/index.ts";
import { LAYOUT, type Person, PHONE, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const SHOP = `<title>Shop</title><body style="margin: 0; height: 3000px">
  <button id="buy" class="primary" style="margin: 150px 40px; color: #fff; background: #080; font-size: 20px"
    onclick="saw('bought')">Buy <b>now</b></button>
  <ul id="list" style="margin: 0 20px; width: 200px"><li><a href="#tea">Tea</a><li><a href="#rice">Rice</a><li>Salt</ul>
  <script>onscroll = () => saw("scrolled", scrollY)</script>`;
const buy = { actions: [{ op: "click", role: "button", name: "Buy now" }] };

async function agentOpens(person: Person, html: string): Promise<string> {
  const url = site.page(html + LAYOUT);
  await agent.ok("browser_navigate", { url, newTab: true });
  await person.shows(url);
  return url;
}

async function startCommenting(person: Person, url: string): Promise<void> {
  await person.menu("Comment");
  await person.role("region", "Comments").waitFor();
  await person.shows(url);
}

async function write(person: Person, words: string, pins: number): Promise<void> {
  await person.page.locator("textarea[aria-label='Your comment']:focus").waitFor();
  await person.page.keyboard.type(`${words}\n`);
  await expect.poll(() => person.page.locator(".numbers .pin").count()).toBe(pins);
}

async function send(person: Person): Promise<void> {
  await person.press("Send");
  await person.role("region", "Comments").waitFor({ state: "detached" });
}

const pinTop = async (person: Person) =>
  (await person.page.locator(".pins .pinned:not(.aimed)").first().boundingBox())?.y;

afterEach(async () => {
  for (const name of ["", "ann"]) await agent.ok("browser_manage", { action: "reset", agent: name });
});

test("an element and an area reach the agent once, before it acts, and the page sees no click", async () => {
  const person = await arrive();
  await startCommenting(person, await agentOpens(person, SHOP));
  await person.hover("buy");
  await person.page.locator(".aimed").waitFor();
  await person.click("buy");
  await write(person, 'Make it "red"', 1);
  const list = person.box("list");
  await person.page.mouse.move(...(await person.at([list.x + 2, list.y + 1])));
  await person.page.mouse.down();
  await person.page.mouse.move(...(await person.at([list.x + list.width - 1, list.y + list.height * 0.7])), {
    steps: 3,
  });
  await person.page.mouse.up();
  await write(person, "Too tight", 2);
  await person.click([400, 20]);
  await person.role("textbox", "Your comment").waitFor();
  await person.audit("comments");
  await person.keys("Escape");
  await expect.poll(() => person.page.locator(".numbers .pin").count()).toBe(2);

  const before = (await pinTop(person)) ?? 0;
  await person.hover([400, 200]);
  await person.page.mouse.wheel(0, 100);
  await expect.poll(() => pinTop(person)).toBeCloseTo(before - 100, 0);
  await send(person);

  const { text, images, isError } = await agent.call("browser_act", buy);
  expect([isError, images.length, site.seen("bought")]).toEqual([true, 2, []]);
  expect(text).toMatch(/^USER_HANDED_BACK/);
  expect(text).toMatch(
    /1\. "Make it \\"red\\""\n +on \[e\d+\] button "Buy now" .*\n +selector "button#buy"\n +styles ".*background-color: rgb\(0, 136, 0\); font-size: 20px/,
  );
  expect(text).toMatch(/2\. "Too tight"\n +on an area \(\d+×\d+\) of \[e\d+\] list.*, over \[e\d+\] .*Tea.*Rice/);
  const { data, width, height } = decode(images[0] as Buffer);
  expect(width).toBeLessThan(250);
  const greens = data.filter((level, i) => i % 4 === 1 && level - (data[i - 1] ?? 0) > 100).length;
  expect(greens / (width * height)).toBeGreaterThan(0.04);

  const again = await agent.call("browser_act", { actions: [{ op: "click", ref: /on \[(e\d+)\]/.exec(text)?.[1] }] });
  expect([again.isError, again.images.length, again.text.includes("Too tight")]).toEqual([false, 0, false]);
  await site.saw("bought");
  await person.press("Timeline");
  await person.sees('1. Make it "red" 2. Too tight');
});

test("an agent asks for comments, and a phone gives them in a frame, with a password left out", async () => {
  const person = await arrive(PHONE);
  const inner =
    site.page(`<body style="margin: 0"><input type="text" autocomplete="current-password" aria-label="Password"
    value="hunter2-secret" style="width: 200px; height: 60px; background: #00f">`);
  const url = await agentOpens(
    person,
    `<meta name="viewport" content="width=device-width">${SHOP}
     <iframe id="frame" src="${inner.replace("127.0.0.1", "localhost")}" width="200" height="60"></iframe>`,
  );
  const asking = agent.call("browser_ask_user", { message: "What looks wrong?", comments: true });
  await person.sees("Tap an element");
  await person.shows(url);
  await person.page.touchscreen.tap(...(await person.at("frame")));
  await write(person, "Too blue", 1);
  await person.audit("comments-phone");

  const before = (await pinTop(person)) ?? 0;
  const touches = await person.page.context().newCDPSession(person.page);
  const [x, y] = await person.at([300, 200]);
  const timestamp = Date.now() / 1000;
  await touches.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], timestamp });
  await touches.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - 60 }], timestamp });
  await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(() => pinTop(person)).toBeCloseTo(before - 60, 0);

  await person.press("Hand back");
  const { text, images } = await asking;
  expect(text).toMatch(
    /"Too blue"\n +on \[e\d+\] textbox "Password".*\n +selector "input" in the frame http:\/\/localhost/,
  );
  expect(text).not.toContain("hunter2");
  const { data } = decode(images[0] as Buffer);
  expect(data.filter((level, i) => i % 4 === 2 && level > 200 && (data[i - 1] ?? 0) < 60).length).toBeLessThan(50);
  await person.role("region", "Comments").waitFor({ state: "detached" });
});

test("comments outlast a reload and a restart, and one whose element has gone says so", async () => {
  const person = await arrive();
  const url = await agentOpens(
    person,
    `${SHOP}<script>if (sessionStorage.seen) list.remove(); sessionStorage.seen = 1</script>`,
  );
  await startCommenting(person, url);
  await person.click("buy");
  await write(person, "Bigger", 1);
  await person.click([person.box("list").x + 190, person.box("list").y + 8]);
  await write(person, "Sort these", 2);
  await person.press("Reload");
  await expect.poll(() => person.page.locator(".pins .pin").allTextContents()).toEqual(["1"]);
  await person.page.locator(".numbers .pin").last().click();
  await person.role("textbox", "Your comment").fill("Sort these by name");
  await person.press("Done");
  await send(person);
  expect((await agent.ok("browser_snapshot")).split("\n").filter((row) => /^\d\.|^ +on /.test(row))).toEqual([
    '1. "Bigger"',
    expect.stringMatching(/on \[e\d+\] button/),
    '2. "Sort these by name"',
    expect.stringContaining('on "Tea", which is not on the page now'),
  ]);

  await startCommenting(person, url);
  await person.click("buy");
  await write(person, "Before the restart", 1);
  await pillion.cli("quit");
  await pillion.launch();
  const returned = await arrive();
  await returned.page.locator(".pins .pin").waitFor();
  await send(returned);
  await pillion.cli("quit");
  await pillion.launch();
  const { text, images } = await agent.call("browser_snapshot");
  expect([text.includes("Before the restart"), images.length]).toEqual([true, 1]);
});

test("comments on the person's own tab wait for the agent that looks at it, and name React's component and line", async () => {
  const port = await freePort();
  const server = await createServer({
    root: join(ROOT, "tests/agent/apps/priced"),
    cacheDir: join(ROOT, "tests/output/priced"),
    configFile: false,
    logLevel: "silent",
    optimizeDeps: { include: ["react-dom/client", "react/jsx-dev-runtime"] },
    mode: "development",
    define: { "process.env.NODE_ENV": '"development"' },
    server: { host: "127.0.0.1", port, strictPort: true, ws: false, watch: null },
  });
  await server.listen();
  onTestFinished(() => server.close());
  const person = await arrive();
  const other = tabOf(await agent.ok("browser_navigate", { url: site.page("Other"), agent: "ann" }));
  await person.press("New tab");
  await expect.poll(() => person.viewedTab()).toBe("New tab");
  const url = await person.visit(`<script type="module">await import("http://127.0.0.1:${port}/main.tsx");
    new MutationObserver(() => saw("drawn")).observe(document.body, { childList: true, subtree: true })</script>`);
  await site.saw("drawn");
  await startCommenting(person, url);
  await person.click([100, 50]);
  await write(person, "Add the currency", 1);
  await send(person);
  expect(await agent.ok("browser_snapshot", { agent: "ann", tab: other })).not.toContain("currency");
  const reply = await agent.ok("browser_ask_user", { comments: true });
  expect(reply).toMatch(/"Add the currency"\n +on \[e\d+\] .*component "Price in Cart"\n +source ".*main\.tsx:4\b/s);
});
