import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { descendants, startPillion, until } from "../harness/index.ts";
import { PersonalBrowser } from "../harness/personal.ts";
import { useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const file = () => join(pillion.home, "settings.json");
const stored = () => JSON.parse(readFileSync(file(), "utf8"));
const GREEN = `<title>Green</title><body style="background:#0f0">`;

test("every setting has a field, which saves at once or says what is allowed", async () => {
  const person = await arrive();
  const shown: string[] = [];
  for (const section of ["Agents", "Your own browser", "Sharing", "Advanced", "Browser", "Live view"]) {
    await person.settings(section);
    await person.audit(`settings-${section}`);
    shown.push(
      ...(await person.page.locator("[id^=setting-]").evaluateAll((fields) => fields.map(({ id }) => id.slice(8)))),
    );
  }
  const socket = await pillion.live();
  expect(shown.sort()).toEqual(Object.keys((await until("the settings", () => socket.setup)).settings).sort());
  socket.close();

  const enter = async (name: string, text: string) => {
    await person.role("textbox", name).fill(text);
    await person.keys("Tab");
  };
  await enter("Picture quality", "500");
  await person.sees("“Picture quality” cannot take that value. Enter a whole number from 1 to 100.");
  await enter("Picture quality", " 55 ");
  await expect.poll(stored).toMatchObject({ quality: 55 });
  await person.settings("Agents");
  await person.role("checkbox", "Let agents open file: addresses").click();
  await enter("Folders that agents may upload from", ` ${pillion.root}/a \n\n"${pillion.root}/b"\n`);
  await expect
    .poll(stored)
    .toMatchObject({ allowFileUrls: true, uploadDirs: [`${pillion.root}/a`, `${pillion.root}/b`] });

  const whole = readFileSync(file(), "utf8");
  writeFileSync(file(), '{\n  "quality": 55,\n  oops\n}');
  await person.role("checkbox", "Let agents open file: addresses").click();
  await person.sees(/line 3/);
  expect(readFileSync(file(), "utf8")).toContain("oops");
  writeFileSync(file(), whole);
});

test("in Chinese, a value that cannot work stays on screen with its reason, and a new language offers a restart", async () => {
  const person = await arrive();
  await person.visit(`<script>saw("language", navigator.language)</script>`);
  await person.settings("Browser");
  await person.role("combobox", "Language").selectOption("zh-CN");
  await person.role("button", "重启浏览器").waitFor();
  const refuses = async (name: string, text: string, reason: string) => {
    await person.page.locator(`#setting-${name}`).fill(text);
    await person.keys("Tab");
    await person.sees(reason);
  };
  await refuses("downloadDir", join(file(), "below"), `${file()} 是文件。请选择文件夹。`);
  await person.audit("settings-refused-chinese");
  await person.press("高级");
  await refuses("proxy", "http://127.0.0.1:70000", "没有端口 70000");
  await refuses("proxy", "8080", "该代理缺少主机名");
  await refuses("proxy", "ftp://x", "“代理”不能设为该值。请输入带主机名");
  await refuses("port", String(site.port), `端口 ${site.port} 已被占用`);
  expect(stored()).toMatchObject({ port: pillion.port });
  await person.press("浏览器");
  await person.sees("是文件。请选择文件夹。");
  expect(await person.page.locator("#setting-downloadDir").inputValue()).toBe(join(file(), "below"));

  await person.press("重启浏览器");
  await site.saw("language", "zh-CN");
  await person.page.locator(".restart").waitFor({ state: "detached" });
  await person.page.locator("#setting-lang").selectOption("");
  await person.press("Restart the browser");
  await person.page.locator(".restart").waitFor({ state: "detached" });
});

test("the browser can be closed and started again, and its data cleared", async () => {
  const person = await arrive();
  await person.visit(`${GREEN}<script>saw("cookie", document.cookie); document.cookie = "id=7"</script>`);
  await person.settings("Browser");
  await person.press("Close browser");
  await person.press("Close settings");
  await person.sees("The browser is closed");
  await person.audit("closed");
  expect(descendants(pillion.endpoint.pid)).toEqual([]);
  await person.press("Start the browser");
  await site.saw("cookie", "id=7");

  await person.settings("Browser");
  const held = site.hold("/last-call");
  const working = agent.ok("browser_navigate", { url: site.url("/last-call"), newTab: true });
  await held;
  await person.press("Clear…");
  await person.press("Clear everything");
  await person.sees("Waiting for tester to finish…");
  (await held).end("Done");
  await working;
  await person.sees("Browsing data was cleared.");
  await person.press("Close settings");
  site.forget();
  await person.press("Start the browser");
  expect(await site.saw("cookie")).toBe("");
});

test("window mode with no display says why, and the tabs carry on without a window", async () => {
  const person = await arrive();
  await person.visit(GREEN);
  await person.press("Window mode");
  await person.sees("could not open a window");
  await person.seesColour(0, 255, 0);
  expect(stored().mode).toBe("headless");
});

test("an idle browser closes only once no viewer is visible, and its tabs come back", async () => {
  const idle = await startPillion({ kind: "own", settings: { idleMinutes: 0.01 } });
  const viewer = await (await idle.live()).look();
  await viewer.ask("navigate", {
    input: site.page(`<script>saw("loaded"); setTimeout(() => saw("outlived"), 1500)</script>`),
  });
  await site.saw("outlived");
  await viewer.ask("visible", { visible: false });
  await until("the browser to close", () => viewer.state?.browser.phase === "closed");
  site.forget();
  await viewer.ask("visible", { visible: true });
  await site.saw("loaded");
  viewer.close();
});

test("the viewer reconnects by itself when Pillion restarts, and after a reload", async () => {
  const person = await arrive();
  await person.visit(`${GREEN}<script>saw("loaded")</script>`);
  await pillion.kill("SIGTERM");
  await person.sees("Reconnecting to Pillion…");
  site.forget();
  await pillion.launch();
  await site.saw("loaded");
  await person.page.reload();
  await person.seesColour(0, 255, 0);
});

test("with no browser found, or a wrong one given, the person enters a path or downloads one", async () => {
  const folder = pillion.folder("archive/chrome-linux64");
  const real = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  writeFileSync(join(folder, "chrome"), `#!/bin/sh\nexec ${real} "$@"\n`, { mode: 0o755 });
  execFileSync("python3", ["-m", "zipfile", "-c", "chrome.zip", "chrome-linux64"], { cwd: join(folder, "..") });
  const archive = readFileSync(join(folder, "../chrome.zip"));
  let finish = () => {};
  site.route("/mirror/last-known-good-versions-with-downloads.json", (_, response) =>
    response.end(JSON.stringify({ channels: { Stable: { version: "150.0.1.2" } } })),
  );
  site.route("/mirror/150.0.1.2/linux64/chrome-linux64.zip", (_, response) => {
    response.writeHead(200, { "Content-Length": archive.length }).write(archive.subarray(0, 100));
    finish = () => response.end(archive.subarray(100));
  });
  const lacking = await startPillion({
    kind: "own",
    settings: { executablePath: join(folder, "missing") },
    env: { PILLION_BROWSER_MIRROR: site.url("/mirror") },
  });

  const person = await arrive({}, lacking.viewerLink);
  await person.go(site.page(GREEN));
  await person.sees("No browser found");
  await person.audit("no-browser");
  const use = async (path: string) => {
    await person.role("textbox", "Or the path of a browser").fill(path);
    await person.press("Use");
  };
  await use(join(folder, "absent"));
  await person.sees("There is no program at");
  await use("/bin/false");
  await person.sees("/bin/false did not start as a browser");
  expect(await person.role("alert").count()).toBe(0);
  await person.audit("wrong-browser");
  await person.press("Download Chrome for Testing");
  await person.sees(/^100 B \//);
  finish();
  await person.seesColour(0, 255, 0);

  await person.settings("Advanced");
  lacking.writeSettings({ executablePath: join(folder, "missing") });
  await expect.poll(() => person.role("textbox", "Browser program").inputValue()).toContain("missing");
  await person.press("Uninstall…");
  await person.press("Uninstall");
  await person.role("button", "Download Chrome for Testing").waitFor();
  await person.press("Close settings");
  await person.press("Start the browser");
  const crashing = join(folder, "crashing");
  writeFileSync(crashing, `#!/bin/sh\n[ "$1" = --version ] && echo Chromium 150.0.1.2\n`, { mode: 0o755 });
  await use(crashing);
  await person.sees("The browser is not running");
  await use(`"${real}"`);
  await person.seesColour(0, 255, 0);
});

test("the extension is set up, paired, made the default, watched and revoked", async () => {
  const person = await arrive();
  await person.settings("Your own browser");
  await person.press("Create the folder");
  const folder = (await person.page.locator(".howto code", { hasText: pillion.home }).textContent()) ?? "";
  expect(existsSync(join(folder, "manifest.json"))).toBe(true);
  const personal = await PersonalBrowser.open(pillion, folder);
  await personal.openTab(site.page("<title>Private</title>"));
  await person.sees("Pair only if the extension shows this same code.");
  await person.audit("pairing");
  await person.press("Pair");
  await person.sees(/· Connected$/);
  await person.role("combobox", "Browser that agents use by default").selectOption({ index: 1 });
  await expect.poll(() => stored().defaultBrowser).toBeTruthy();

  await person.press("Close settings");
  const panel = `<div style="height:40px;overflow:auto" onscroll="saw('scrolled')"><p style="margin-top:900px">Café</div>`;
  await agent.ok("browser_navigate", { url: site.page(GREEN + panel), newTab: true });
  await person.seesColour(0, 255, 0);
  await expect.poll(() => person.tabs()).toEqual(["Green"]);
  await person.keys("Control+f");
  await person.role("textbox", "Find in page").fill("cafe");
  await person.sees("1/1");
  await site.saw("scrolled");

  await person.settings("Your own browser");
  await person.press("Revoke…");
  await person.press("Revoke");
  await expect.poll(() => person.tabs()).toEqual([]);
  expect(await agent.fails("browser_navigate", { url: site.url(), browser: "user", newTab: true })).toMatch(
    /^BROWSER_/,
  );
  expect(stored().defaultBrowser).toBe("");
  await agent.ok("browser_navigate", { url: site.page(GREEN), newTab: true });
});
