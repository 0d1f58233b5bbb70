// The real Wails window, driven as a person would drive it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { descendants, isAlive, startPillion, until, usePillion } from "../harness/index.ts";
import { Desktop } from "./desktop.ts";

const desktop = new Desktop();
beforeAll(async () => void (await desktop.start()));
afterAll(() => desktop.stop());
const { pillion, site, agent } = usePillion({ kind: "own", args: ["--hidden"], env: desktop.env });

/** Where the page starts, and where the Take over button is, in a window of the first size. */
const TOP = 83;
const TAKE_OVER = [1048, 61] as const;
const GREEN = [0, 170, 0];
const ORANGE = [245, 127, 23];

const FORM = `<title>Form</title><style>body{margin:0;background:#0a0} body>*{display:block;height:50px;width:400px;box-sizing:border-box}</style>
  <input aria-label="Name" oninput="saw('typed', value)"><input type="file" onchange="files[0].text().then((text) => saw('file', text))">
  <select onchange="saw('chose', value)"><option>One<option>Two</select>`;

const tray = (label: string) => desktop.clickTray(pillion.endpoint.pid, label);
const trayShows = (label: string) =>
  until(`the tray to show ${label}`, async () => (await desktop.trayItems(pillion.endpoint.pid))[label]);

test("the window appears when an agent starts browsing, shows its page, and leaves the keyboard alone", async () => {
  await trayShows("No agent is browsing");
  await until("the window to be hidden", async () => !(await desktop.window()));
  const otherWork = desktop.spawn("xev", ["-name", "Other work"]);
  onTestFinished(() => void otherWork.kill());
  const other = await until("another program's window", () => desktop.window("Other work"));
  await desktop.xdotool("windowactivate", "--sync", other);
  // The tray says so only while the agent is at work, so the page is kept from loading until it has.
  const script = site.hold("/first.js");
  const opening = agent.ok("browser_navigate", { url: site.page(`${FORM}<script src="/first.js"></script>`) });
  await trayShows("tester is browsing");
  (await script).end();
  await opening;
  await desktop.seesColour(900, 600, GREEN);
  expect(await desktop.xdotool("getactivewindow")).toBe(other);
});

test("Take over stops the agent; the person clicks and types; the tray hands back", async () => {
  const endless = agent.fails("browser_eval", { expression: "new Promise(() => {})" });
  await desktop.seesColour(1, 500, ORANGE);
  await desktop.picture("driving");
  await desktop.click(...TAKE_OVER);
  expect(await endless).toMatch(/^USER_TOOK_OVER/);
  await tray("Hand back");
  await trayShows("Take over");
  await desktop.seesColour(900, TOP + 5, GREEN);

  await desktop.click(100, TOP + 25);
  await desktop.xdotool("type", "Ada. L@vel/ace");
  await desktop.run("setxkbmap", "us", "-variant", "intl");
  await desktop.xdotool("key", "dead_acute", "e", "BackSpace", "dead_grave", "a");
  await site.saw("typed", "Ada. L@vel/aceà");
  expect(await agent.ok("browser_snapshot")).toContain('"Ada. L@vel/aceà"');
});

test("the system's clipboard and file dialog, and a select", async () => {
  await desktop.xdotool("key", "ctrl+a", "ctrl+c");
  await expect.poll(() => desktop.clipboard()).toBe("Ada. L@vel/aceà");
  await desktop.copy("外面 outside");
  await desktop.xdotool("key", "ctrl+v");
  await site.saw("typed", "外面 outside");

  await desktop.click(100, TOP + 125);
  await desktop.seesColour(300, TOP + 195, [255, 255, 255]);
  await desktop.xdotool("key", "Down", "Return");
  await site.saw("chose", "Two");

  const path = join(pillion.folder("chosen"), "note.txt");
  writeFileSync(path, "from the disk");
  await desktop.click(30, TOP + 60);
  await desktop.chooseInDialog(path);
  await site.saw("file", "from the disk");
  await desktop.seesColour(900, 600, GREEN);
});

test("a request for help raises a notification in plain text, and the tray says so", async () => {
  const asking = agent.ok("browser_ask_user", { message: "Solve the <b>captcha</b>" });
  await expect
    .poll(() => desktop.notifications)
    .toEqual([["tester needs your help", "Solve the &lt;b&gt;captcha&lt;/b&gt;"]]);
  await trayShows("tester needs you");
  await until("the title", () => desktop.window("^tester needs you - Pillion$"));
  await tray("Hand back");
  await asking;
  await until("the plain title", () => desktop.window("^Pillion$"));
});

test("the tray's Take over stops a running call, and the next action meets what the person typed", async () => {
  const endless = agent.fails("browser_eval", { expression: "new Promise(() => {})" });
  await desktop.seesColour(1, 500, ORANGE);
  await tray("Take over");
  expect(await endless).toMatch(/^USER_TOOK_OVER/);
  await desktop.seesColour(600, TOP + 5, [226, 236, 254]);
  await until("the page to take the person's keys", async () => {
    await desktop.click(100, TOP + 80);
    await desktop.xdotool("key", "ctrl+a", "7");
    return site.seen("typed").includes("7");
  });
  await tray("Hand back");
  await trayShows("Take over");
  expect(await agent.fails("browser_keys", { text: "8" })).toMatch(/^USER_HANDED_BACK: .*"Name" = "7"/s);
});

test("a question about a site raises a notification", async () => {
  pillion.writeSettings({ approval: "ask" });
  const opening = agent.ok("browser_navigate", { url: site.page(FORM) });
  await expect.poll(() => desktop.notifications.at(-1)).toEqual(["tester asks to use a site", "127.0.0.1"]);
  pillion.writeSettings({ approval: "host" });
  await opening;
});

test("the tray hides and shows the window and takes over everything; closing only hides; a second launch raises", async () => {
  const hidden = () => until("the window to hide", async () => !(await desktop.window()));
  await tray("Hide window");
  await hidden();
  await tray("Show window");
  await desktop.seesColour(900, 600, GREEN);

  await tray("Take over");
  await trayShows("You are in control");
  expect(await agent.fails("browser_navigate", { url: site.url(), newTab: true })).toMatch(/^USER_TOOK_OVER/);
  await tray("Hand back");

  await desktop.closeWindow();
  await hidden();
  await pillion.cli();
  await desktop.seesColour(900, 600, GREEN);
});

test("window mode keeps tabs and sign-ins both ways, and the viewer keeps mirroring", async () => {
  const whoami = site.route("/whoami", ({ headers }, response) =>
    response
      .setHeader("Content-Type", "text/html")
      .end(`<title>Signed ${headers.cookie}</title><body style="background:#0a0">`),
  );
  await agent.ok("browser_eval", { expression: "document.cookie = 'session=kept'" });
  await agent.ok("browser_navigate", { url: whoami, newTab: true });
  const ids = async () => new Set((await agent.ok("browser_tabs", { action: "list" })).match(/\bt\d+\b/g));
  const before = await ids();
  const headless = () => descendants(pillion.endpoint.pid).some(({ command }) => command.includes("--headless"));

  await desktop.click(1190, 61);
  await until("Chromium's own window", () => desktop.window("(Form|session=kept).*Chrom"));
  expect([headless(), await ids()]).toEqual([false, before]);
  expect(await agent.ok("browser_snapshot")).toContain("loaded again");
  await agent.ok("browser_eval", { expression: "document.body.style.background = '#00f'" });
  await desktop.xdotool("windowactivate", "--sync", await desktop.shown());
  await desktop.seesColour(640, 300, [0, 0, 255]);

  await tray("Leave window mode");
  await until("a browser without a window", headless);
  expect(await agent.ok("browser_snapshot")).toContain("Signed session=kept");
  expect(await ids()).toEqual(before);
  await desktop.seesColour(900, 600, GREEN);
});

test("Quit in the tray ends Pillion and its browser", async () => {
  const { pid } = pillion.endpoint;
  const browsers = descendants(pid).filter(({ command }) => command.includes("chromium"));
  // Pillion may leave the bus before its answer to the click has gone out.
  await tray("Quit").catch((error) => expect(String(error)).toContain("disconnected from message bus"));
  await until("everything to end", () => ![pid, ...browsers.map((browser) => browser.pid)].some(isAlive));
});

test("where there is no tray, closing the window quits", async () => {
  const bare = await new Desktop().start({ tray: false });
  onTestFinished(() => bare.stop());
  const { pid } = (await startPillion({ kind: "own", args: [], env: bare.env })).endpoint;
  await bare.seesColour(900, 20, [227, 231, 238]);
  await bare.closeWindow();
  await until("Pillion to quit", () => !isAlive(pid));
});

test("pillion quit returns only when the window's Pillion has closed its browser", async () => {
  const other = await startPillion({ kind: "own", args: ["--hidden"], env: desktop.env });
  await (await other.agent()).ok("browser_navigate", { url: site.page("<h1>Open</h1>") });
  const browser = descendants(other.endpoint.pid).find(({ command }) => command.includes("--remote-debugging-pipe"));
  await other.cli("quit");
  expect(browser && isAlive(browser.pid)).toBe(false);
  expect(await other.cli("status")).toContain("not running");
});
