// A further profile is looked after as the default one is, also while it alone runs.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { useViewer } from "./person.ts";

const { pillion, site, arrive } = useViewer({ settings: { profiles: ["work"], lang: "fr" } });

const GREEN = `<body style="background:#0f0">`;

async function visitAtWork(html: string) {
  const socket = await pillion.live();
  await socket.ask("closeBrowser", {});
  socket.close();
  const person = await arrive();
  await person.menu("New tab in work");
  await person.page.locator(".address .chip", { hasText: "work" }).waitFor();
  await person.visit(GREEN + html);
  await person.settings("Browser");
  return person;
}

test("a language asks for a restart, and the system's replaces the one that the profile was made with", async () => {
  const person = await visitAtWork(`<script>saw("language", navigator.language)</script>`);
  await site.saw("language", "fr");
  for (const [chosen, seen] of [
    ["", "en-US"],
    ["de", "de"],
  ] as const) {
    site.forget();
    await person.role("combobox", "Language").selectOption(chosen);
    await person.press("Restart the browser");
    expect(await site.saw("language")).toBe(seen);
    await person.page.locator(".restart").waitFor({ state: "detached" });
  }
  const { browsers } = JSON.parse(await pillion.cli("status", "--json"));
  expect(browsers).toMatchObject([{ status: "closed" }, { id: "work", status: "running" }]);
});

test("closing the browser or clearing its data takes the page away", async () => {
  const person = await visitAtWork(`<script>saw("cookie", document.cookie); document.cookie = "id=7"</script>`);
  for (const [buttons, cookie] of [
    [["Close browser"], "id=7"],
    [["Clear…", "Clear everything"], ""],
  ] as const) {
    await person.settings("Browser");
    for (const button of buttons) await person.press(button);
    await person.sees("The browser is closed");
    await person.press("Close settings");
    expect(await person.canvas.isVisible()).toBe(false);
    site.forget();
    await person.press("Start the browser");
    expect(await site.saw("cookie")).toBe(cookie);
  }
});

test("window mode with no display brings the page back without a window", async () => {
  const person = await visitAtWork(`<script>saw("loaded")</script>`);
  await person.press("Close settings");
  site.forget();
  await person.press("Window mode");
  await person.sees("could not open a window");
  await site.saw("loaded");
  await person.seesColour(0, 255, 0);
});

test("a proxy says that it waits for a restart, and is used after it", async () => {
  const proxy = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<title>Proxied"));
  await new Promise<void>((listening) => proxy.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void proxy.close());
  const person = await visitAtWork("");
  await person.settings("Advanced");
  await person.role("textbox", "Proxy").fill(`127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  await person.keys("Enter");
  await person.press("Restart the browser");
  await person.page.locator(".restart").waitFor({ state: "detached" });
  await person.go("http://shop.test/");
  await expect.poll(() => person.viewedTab()).toBe("Proxied");
});
