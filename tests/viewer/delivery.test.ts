// The person's input and work go where they were meant, once.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withSaw } from "../harness/index.ts";
import { FIELD, LAYOUT, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

/** Blocks the page until the test answers. */
const block = (path: string) => `{ const x = new XMLHttpRequest(); x.open('GET', '${path}', false); x.send() }`;
const SPY = `<input id="field" autofocus style="width:100%;height:300px"><script>
  for (const type of ["keydown", "mousedown", "mouseup", "input"]) addEventListener(type, (e) => saw("spied", type + " " + (e.key ?? "")))</script>`;

describe("a hung page", () => {
  test.each(["another site", "the same site"])("keeps its keys and clicks from %s", async (where) => {
    const person = await arrive();
    await person.visit(`<input id="secret" type="password" onkeydown="saw('hanging'); for (;;);">`);
    await person.click("secret");
    await person.page.keyboard.type("hunter2");
    await person.click("secret");
    await person.sees("This page is not responding");
    await person.audit("hung");
    await person.press("Wait");
    await person.role("button", "Reload page").waitFor({ state: "detached" });

    const next = site.page(SPY + LAYOUT);
    await person.go(where === "another site" ? site.crossSite(next) : next);
    await person.shows(next);
    await person.keys("!");
    await site.saw("spied", "input ");
    expect(site.seen("spied")).toEqual(["keydown !", "input "]);
  });

  test("pays once for six clicks and a reload", async () => {
    const person = await arrive();
    await person.visit(
      `<button id="pay" onclick="saw('paid'); for (;;);">Pay</button>${FIELD}<script>saw("loaded")</script>`,
    );
    for (let click = 0; click < 6; click++) await person.click("pay");
    await person.press("Reload page");
    await expect.poll(() => site.seen("loaded").length).toBe(2);
    await person.click("field");
    await person.keys("x");
    await site.saw("value", "x");
    expect(site.seen("paid").length).toBe(1);
  });

  // A page that has recovered is taking key after key at the moment when the next one arrives.
  test.each(["still hung", "recovered"])("that leaves by itself, %s, takes the waiting keys with it", async (state) => {
    const person = await arrive();
    const [blocked, asked] = [site.hold("/leaving"), site.hold("/elsewhere")];
    const next = site.crossSite(site.url("/elsewhere"));
    await person.visit(`<input id="secret" onkeydown="if (!window.left) { left = location.href = '${next}'; }
      else if (value.length === 1) ${block("/leaving")}">`);
    await person.click("secret");
    await person.page.keyboard.type("hunter2".repeat(20));
    // By then Pillion has had every key, and has sent the page the first two.
    await person.sees("This page is not responding");
    if (state === "recovered") (await blocked).end();
    (await asked).setHeader("Content-Type", "text/html").end(withSaw(SPY + LAYOUT));
    await person.shows(next);
    await person.keys("!");
    await site.saw("spied", "keydown !");
    expect(site.seen<string>("spied").filter((event) => event.startsWith("keydown"))).toEqual(["keydown !"]);
  });
});

describe("turning to another tab", () => {
  test("loses no key of a slow page, and holds up no other tab", async () => {
    const person = await arrive();
    const held = site.hold("/slow");
    await person.visit(`<input id="slow" oninput="if (value.length === 1) ${block("/slow")} saw('slow', value)">`);
    await person.click("slow");
    await person.page.keyboard.type("patience");
    await person.keys("Control+t");
    await person.visit(FIELD);
    await person.click("field");
    await person.keys("x");
    await site.saw("value", "x");
    (await held).end();
    await site.saw("slow", "patience");
  });

  test("loses no upload", async () => {
    const person = await arrive();
    await person.visit(`<input id="file" type="file" onchange="saw('size', files[0].size)">`);
    const path = join(pillion.folder("chosen"), "large.bin");
    writeFileSync(path, Buffer.alloc(40_000_000));
    const [chooser] = await Promise.all([person.page.waitForEvent("filechooser"), person.click("file")]);
    await chooser.setFiles(path);
    await person.keys("Control+t");
    await expect.poll(() => person.viewedTab()).toBe("New tab");
    expect(site.seen("size")).toEqual([]);
    await site.saw("size", 40_000_000);
  });
});

test("a search waits for the keys that a slow page has not taken", async () => {
  const person = await arrive();
  const held = site.hold("/typing");
  await person.visit(
    `<p>needle</p><textarea id="slow" oninput="if (value.length === 1) ${block("/typing")} saw('slow', value)"></textarea>`,
  );
  await person.click("slow");
  await person.page.keyboard.type("patience is a virtue");
  await person.keys("Control+f");
  await person.role("textbox", "Find in page").fill("needle");
  (await held).end();
  await person.sees("1/1");
  await site.saw("slow", "patience is a virtue");
});

test("a hand-back waits for the keys that a slow page has not taken", async () => {
  const person = await arrive();
  const slowly = "for (const from = Date.now(); Date.now() - from < 1000; );";
  const url = site.page(`<input id="n" aria-label="Quantity" oninput="${slowly}">${LAYOUT}`);
  await agent.ok("browser_navigate", { url, newTab: true });
  const asking = agent.ok("browser_ask_user", { message: "How many?" });
  await person.sees("How many?");
  await person.shows(url);
  await person.click("n");
  await person.page.keyboard.type("123456");
  await person.press("Hand back");
  expect(await asking).toContain('"Quantity" = "123456"');
});

test("dropped files never reach the page that has replaced theirs", async () => {
  const viewer = await (await pillion.live()).look();
  const zone = `<body style="height:100vh" ondragover="return false" ondrop="saw('dropped'); return false"><script>saw("ready")</script>`;
  await viewer.ask("newTab", { url: site.page(zone), background: false });
  await site.saw("ready");
  const document = viewer.state?.tabs[0]?.document ?? 0;
  await viewer.ask("navigate", { input: site.page(zone) });
  await expect.poll(() => site.seen("ready").length).toBe(2);
  const path = join(pillion.folder("chosen"), "private.txt");
  writeFileSync(path, "private");
  const dropping = viewer.ask("drop", { at: { x: 50, y: 50 }, document, files: { uploads: [], paths: [path] } });
  await expect(dropping).rejects.toThrow("The page changed");
  viewer.close();
});
