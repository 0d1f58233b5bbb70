// The real window as an everyday browser: real keys, a real file manager and a real input method.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { until, usePillion } from "../harness/index.ts";
import type { LiveClient } from "../harness/live.ts";
import { Desktop } from "./desktop.ts";

const desktop = new Desktop();
beforeAll(async () => {
  await desktop.start();
  desktop.env.GTK_IM_MODULE = "fcitx";
});
afterAll(() => desktop.stop());
const { pillion, site, agent } = usePillion({ kind: "own", args: [], env: desktop.env });

/** Where the page starts in the window. */
const TOP = 83;
const GREEN = [0, 170, 0];
const STYLE = `<style>body{margin:0;background:#0a0} body>:not(script){display:block;margin:0;height:50px;width:400px;box-sizing:border-box}</style>`;

/** A viewer that only reads the state. */
let watcher: LiveClient;
beforeEach(async () => {
  watcher = await (await pillion.live()).closeEveryTab();
  await desktop.seesColour(900, 20, [227, 231, 238]);
  await desktop.xdotool("windowactivate", "--sync", await desktop.shown());
});
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await desktop.picture(`failed-${task.name.replace(/\W+/g, "-")}`, "root");
  watcher.close();
});

const keys = (...keys: string[]) => desktop.xdotool("key", ...keys);
const hasTabs = (...titles: string[]) => expect.poll(() => watcher.state?.tabs.map((tab) => tab.title)).toEqual(titles);

async function visit(html: string, by = "ctrl+t"): Promise<void> {
  await keys(by);
  await desktop.xdotool("type", site.page(STYLE + html));
  await keys("Return");
}

async function showGreenPage(html: string): Promise<void> {
  await visit(html);
  await desktop.seesColour(900, 600, GREEN);
}

test("a comment is pinned, written and sent", async () => {
  const BLUE = [28, 95, 212];
  const BANNER = 49;
  await showGreenPage("<button>Buy</button>");
  await desktop.click(1122, 61);
  await desktop.seesColour(900, TOP + 10, [238, 241, 246]);
  await desktop.click(200, TOP + BANNER + 25);
  await desktop.seesColour(100, TOP + BANNER + 51, BLUE);
  await desktop.seesColour(300, TOP + BANNER + 100, [255, 255, 255]);
  await desktop.xdotool("type", "Too wide");
  await keys("Return");
  await desktop.seesColour(300, TOP + BANNER + 100, GREEN);
  await desktop.picture("comment");
  await desktop.click(1235, TOP + 24);
  await desktop.seesColour(900, TOP + 10, GREEN);
  expect(await agent.ok("browser_snapshot")).toMatch(/"Too wide"\n +on \[e\d+\] button "Buy"/);
});

test("shortcuts work the tabs and the page", async () => {
  const shade = (level: number) => `<body style="background:rgb(0,0,${level})">`;
  const shows = (level: number) => desktop.seesColour(900, 600, [0, 0, level]);
  await visit(`<title>A</title>${shade(60)}`);
  await visit(`<title>B</title>${shade(120)}`);
  await hasTabs("A", "B");
  await keys("ctrl+Tab");
  await shows(60);
  await keys("ctrl+shift+Tab");
  await shows(120);
  await keys("ctrl+shift+Prior");
  await hasTabs("B", "A");
  await keys("ctrl+w");
  await hasTabs("A");
  await keys("ctrl+shift+t");
  await hasTabs("B", "A");
  await keys("ctrl+2");
  await shows(60);

  await visit(
    `<title>C</title>${shade(180)}<button onclick="document.documentElement.requestFullscreen()">Full</button><p style="margin-top:3000px">needle
    <script>saw("loaded"); onscroll = () => scrollY > 2000 && saw("found"); onkeydown = (e) => e.key.length === 1 && saw("key", e.key);
    document.onfullscreenchange = () => saw("full", !!document.fullscreenElement)</script>`,
    "ctrl+l",
  );
  await hasTabs("B", "C");
  await keys("alt+Left");
  await shows(60);
  await keys("alt+Right");
  await shows(180);
  for (const key of ["F5", "ctrl+r"]) {
    const loads = site.seen("loaded").length;
    await keys(key);
    await expect.poll(() => site.seen("loaded").length).toBe(loads + 1);
  }
  for (const [key, zoom] of Object.entries({ "ctrl+plus": 1.1, "ctrl+0": 1, "ctrl+minus": 0.9, "ctrl+equal": 1 })) {
    await keys(key);
    await expect.poll(() => watcher.state?.tabs[1]?.zoom).toBe(zoom);
  }
  await desktop.click(100, TOP + 25);
  await site.saw("full", true);
  await keys("Escape");
  await site.saw("full", false);
  await keys("ctrl+f");
  await desktop.xdotool("type", "needle");
  await site.saw("found");
  await keys("Escape");

  const WHITE = [255, 255, 255];
  for (const [open, close, y] of [
    ["ctrl+h", "ctrl+h", 600],
    ["ctrl+j", "Escape", TOP + 10],
  ] as const) {
    await keys(open);
    await desktop.seesColour(1050, y, WHITE);
    await keys(close);
    await desktop.seesColour(1050, y, [0, 0, 180]);
  }
  await keys("ctrl+comma");
  await desktop.seesColour(20, 700, WHITE);
  await keys("ctrl+w");
  await shows(180);
  await hasTabs("B", "C");
  // Of all the shortcuts, only Ctrl+F goes to the page first.
  expect(site.seen("key")).toEqual(["f"]);
});

test("Print asks where to save the PDF", async () => {
  await showGreenPage("<title>Bill</title><h1>Invoice</h1>");
  const path = join(pillion.folder("saved"), "账单 1.pdf");
  await keys("ctrl+p");
  await desktop.chooseInDialog(path);
  await until("the file", () => existsSync(path));
  expect(readFileSync(path, "latin1")).toMatch(/^%PDF-.*%%EOF\s*$/s);
});

test("a folder is chosen, and a file is dragged in from a file manager", async () => {
  const folder = join(pillion.folder("chosen"), "papers");
  mkdirSync(folder);
  writeFileSync(join(folder, "笔记 #1.txt"), "from the disk");
  await showGreenPage(`<input type="file" webkitdirectory onchange="saw('folder', [...files].map((f) => f.webkitRelativePath))">
    <p style="height:200px" ondragover="return false" ondrop="const [file] = event.dataTransfer.files;
      file.text().then((text) => saw('dropped', [file.name, text])); return false">Drop</p>`);
  await desktop.click(30, TOP + 10);
  await desktop.chooseInDialog(folder);
  await site.saw("folder", ["papers/笔记 #1.txt"]);

  const manager = desktop.spawn("pcmanfm", ["--new-win", folder], {
    HOME: pillion.folder("manager"),
    LC_ALL: "C.UTF-8",
  });
  onTestFinished(() => void manager.kill());
  const files = await until("the file manager", () => desktop.window("^papers$"));
  await desktop.xdotool("windowmove", "--sync", files, 750, 450);
  const moves = (window: string, x: number, y: number) =>
    [0, 15, 30].flatMap((step) => ["mousemove", "--window", window, x + step, y + step, "sleep", 0.2]);
  // Nothing tells when the file manager has listed the file.
  await until("the page to get the file", async () => {
    await desktop.xdotool("mousemove", "--window", files, 200, 125, "mousedown", 1, ...moves(files, 200, 125));
    await desktop.xdotool(...moves(await desktop.shown(), 100, TOP + 120), "mouseup", 1);
    return until("the drop", () => site.seen("dropped").length, 5000).catch(() => false);
  });
  expect(site.seen("dropped")).toEqual([["笔记 #1.txt", "from the disk"]]);
  await desktop.seesColour(600, 300, GREEN);
});

test("rich text and an image are pasted from another program", async () => {
  await showGreenPage(`<div contenteditable style="height:200px" oninput="saw('html', innerHTML)"></div>`);
  await desktop.click(100, TOP + 100);
  await desktop.copy("<b>bold</b>", "text/html");
  await keys("ctrl+v");
  await expect.poll(() => site.seen("html").at(-1)).toMatch(/<b[ >].*bold/);
  const picture = join(pillion.folder("copied"), "red.png");
  await desktop.run("convert", "-size", "8x8", "xc:red", picture);
  await desktop.copy(readFileSync(picture), "image/png");
  await keys("ctrl+v");
  await expect.poll(() => site.seen("html").at(-1)).toContain('<img src="data:image/png;base64,');
});

test("fcitx5 composes Chinese in the page, and its Enter submits nothing", async () => {
  await showGreenPage(`<p style="height:250px"></p><form style="margin-left:300px" onsubmit="saw('submitted', field.value); return false">
    <input id="field" oninput="saw('value', value)" style="height:50px;width:400px"></form>
    <script>addEventListener("compositionupdate", () => saw("composing"))</script>`);
  const home = pillion.folder("fcitx");
  mkdirSync(join(home, ".config/fcitx5"), { recursive: true });
  writeFileSync(
    join(home, ".config/fcitx5/profile"),
    "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=pinyin\n[GroupOrder]\n0=Default\n",
  );
  const fcitx = desktop.spawn("fcitx5", ["--disable=notifications,cloudpinyin"], { HOME: home });
  onTestFinished(() => void fcitx.kill());
  await desktop.run("gdbus", "wait", "--session", "--timeout", 30, "org.fcitx.Fcitx5");
  await desktop.click(500, TOP + 275);
  await until("pinyin to be on", async () => {
    // It answers nothing while it loads its dictionary.
    const remote = (flag: string) => desktop.run("fcitx5-remote", flag).catch(() => "");
    await remote("-o");
    return (await remote("-n")) === "pinyin";
  });

  await desktop.xdotool("type", "nihao");
  await expect.poll(() => site.seen("value").at(-1)).toMatch(/^ni ?hao$/);
  const candidates = await until("the candidates", () => desktop.window("^Fcitx5 Input Window$"));
  const topOf = async (window: string) =>
    Number(/Absolute upper-left Y: +(\d+)/.exec(await desktop.run("xwininfo", "-id", window))?.[1]);
  const fieldBottom = (await topOf(await desktop.shown())) + TOP + 300;
  await expect.poll(async () => Math.abs((await topOf(candidates)) - fieldBottom)).toBeLessThan(20);
  await keys("space");
  await site.saw("value", "你好");
  await desktop.xdotool("type", ",ok");
  await keys("Return", "Return");
  await site.saw("submitted");
  expect([site.seen("submitted"), site.seen("composing").length > 0]).toEqual([["你好，ok"], true]);
});
