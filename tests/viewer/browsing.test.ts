import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { descendants, freePort } from "../harness/index.ts";
import { LAYOUT, useViewer } from "./person.ts";

const { pillion, site, arrive } = useViewer();

describe("the browser around the page", () => {
  test("the first page shows how to connect an agent, and searches", async () => {
    const person = await arrive();
    await person.sees("Connect an agent");
    expect(person.page.url()).toBe(`${pillion.endpoint.url}/`);
    await person.audit("first-run");
    await person.role("textbox", "Search or type an address").fill("red pandas");
    await person.keys("Enter");
    await expect.poll(() => person.address.inputValue()).toMatch(/\/search\?q=red(\+|%20)pandas$/);
    await person.go("javascript:alert(1)");
    await expect.poll(() => site.requests).toContain("/search?q=javascript%3Aalert%281%29");
  });

  test("back, forward, reload and stop", async () => {
    const person = await arrive();
    await person.visit(`<body style="background:#f00">`);
    await person.visit(
      `<body style="background:#00f"><script>saw("loaded", performance.getEntriesByType("navigation")[0].type)</script>`,
    );
    await person.seesColour(0, 0, 255);
    await person.press("Back");
    await person.seesColour(255, 0, 0);
    await expect.poll(() => person.role("button", "Forward").isEnabled()).toBe(true);
    await person.keys("Alt+ArrowRight");
    await person.seesColour(0, 0, 255);
    await person.press("Reload");
    await site.saw("loaded", "reload");

    const request = new Promise<{ closed: Promise<unknown> }>((arrived) => {
      void person.go(site.route("/never", (_, response) => arrived({ closed: once(response, "close") })));
    });
    const { closed } = await request;
    await person.role("img", "Loading").waitFor();
    await person.press("Stop");
    await closed;
    await person.role("button", "Reload").waitFor();
  });

  test("tabs open, switch, close and come back, with titles as text and the page's own icon", async () => {
    const person = await arrive();
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="teal"/></svg>`;
    site.route("/mark.svg", (_, response) => response.end(svg));
    const popup = site.page(`<title>Pop-up</title><button id="done" onclick="window.close()">Done</button>${LAYOUT}`);
    const first =
      await person.visit(`<title>&lt;b>One</title><link rel="icon" href="/mark.svg"><body style="background:#f00">
      <button id="open" onclick="window.open('${popup}')">Open</button>`);
    await person.page.locator(`.tab img[src="data:image/svg+xml;base64,${btoa(svg)}"]`).waitFor();

    await person.keys("Control+t");
    await expect.poll(() => person.viewedTab()).toBe("New tab");
    await person.page.keyboard.type(site.page(`<title>Two</title><body style="background:#00f">`));
    await person.keys("Enter");
    await person.seesColour(0, 0, 255);
    await expect.poll(() => person.tabs()).toEqual(["<b>One", "Two"]);
    await person.keys("Control+1");
    await person.seesColour(255, 0, 0);

    await person.shows(first);
    await person.click("open");
    await expect.poll(() => person.viewedTab()).toBe("Pop-up");
    await person.shows(popup);
    await person.press("Menu");
    await person.audit("menu");
    await person.keys("Escape");
    await person.click("done");
    await expect.poll(() => person.viewedTab()).toBe("<b>One");

    await person.role("button", "Two").click({ button: "middle" });
    await expect.poll(() => person.tabs()).toEqual(["<b>One"]);
    await person.keys("Control+Shift+T");
    await person.seesColour(0, 0, 255);
    await person.press("Menu");
    const [outside] = await Promise.all([
      person.page.context().waitForEvent("page"),
      person.role("menuitem", "Open in your browser").click(),
    ]);
    await expect.poll(() => outside.title()).toBe("Two");
  });

  test("finds text in the page and its frames, and zooms", async () => {
    const person = await arrive();
    const inner = site.page(`<p>NEEDLE</p>${LAYOUT}`);
    const url =
      await person.visit(`<button id="hit" onclick="saw('hit', innerWidth)">Hit</button><p>needle<p hidden>needle
      <p style="margin-top:3000px">Needle</p><iframe src="${site.crossSite(inner)}"></iframe>
      <script>onscroll = () => scrollY > 2000 && saw("scrolled")</script>`);

    await person.keys("Control+=", "Control+=");
    await person.role("button", "125%").waitFor();
    await person.shows(url, 1.25);
    await person.click("hit");
    expect(await site.saw<number>("hit")).toBe(800);
    await person.keys("Control+0");
    await person.shows(url);

    await person.keys("Control+f");
    await person.role("textbox", "Find in page").fill("needle");
    for (const count of ["1/3", "2/3", "3/3"]) {
      await person.sees(count);
      if (count === "2/3") await site.saw("scrolled");
      await person.keys("Enter");
    }
    await person.sees("1/3");
    await person.keys("Shift+Enter");
    await person.sees("3/3");
    await person.audit("find");
    await person.role("textbox", "Find in page").fill("haystack");
    await person.sees("0/0");
  });

  test("F6 leaves the page, so the viewer can be used by keyboard alone", async () => {
    const person = await arrive();
    await person.visit(`<input id="a"><input id="b" onfocus="saw('tabbed')">`);
    await person.keys("Tab", "Tab");
    await site.saw("tabbed");
    await person.keys("F6", "Tab", "Tab", "Tab", "Tab", "Enter");
    await person.role("complementary", "Timeline").waitFor();
  });

  test("speaks Simplified Chinese where the system does", async () => {
    const person = await arrive({ locale: "zh-CN" });
    await person.role("combobox", "地址和搜索栏").waitFor();
    await person.keys("Control+,");
    await person.sees("清除浏览数据");
    expect(await person.page.getAttribute("html", "lang")).toBe("zh-CN");
    await person.audit("chinese");
  });
});

describe("cards", () => {
  test("alert, confirm, prompt and leave-page, with the page's words as text", async () => {
    const person = await arrive();
    await person.visit(`<button id="ask" onclick="alert('<h1>Hi</h1>'); saw('answers', [confirm('Sure?'), prompt('Name?', 'Ann')])">Ask</button>
      <script>onbeforeunload = (event) => event.preventDefault()</script>`);
    await person.click("ask");
    await person.sees("<h1>Hi</h1>");
    await person.keys("Enter");
    await person.sees("Sure?");
    await person.keys("Escape");
    await person.sees("Name?");
    expect(await person.role("textbox", "Answer").inputValue()).toBe("Ann");
    await person.page.keyboard.type("Bo");
    await person.audit("prompt");
    await person.press("OK");
    await site.saw("answers", [false, "Bo"]);

    await person.go(site.page(`<script>saw("left")</script>`));
    await person.press("Leave");
    await site.saw("left");
  });

  test("HTTP sign-in", async () => {
    const person = await arrive();
    const url = site.route("/private", ({ headers }, response) => {
      if (headers.authorization !== `Basic ${btoa("ann:open sesame")}`)
        response.writeHead(401, { "WWW-Authenticate": 'Basic realm="Staff"' });
      else response.setHeader("Content-Type", "text/html").write(`<body style="background:#0f0">`);
      response.end();
    });
    await person.go(url);
    await person.role("textbox", "User name").fill("ann");
    expect(await person.role("alert").count()).toBe(0);
    await person.page.getByLabel("Password").fill("open barley");
    await person.press("Sign in");
    await person.sees("The user name or password is wrong.");
    await person.role("textbox", "User name").fill("ann");
    await person.page.getByLabel("Password").fill("open sesame");
    await person.audit("sign-in");
    await person.press("Sign in");
    await person.seesColour(0, 255, 0);
  });

  test("a self-signed certificate needs the person's exception, and stays marked", async () => {
    const [key, cert] = [join(pillion.root, "key.pem"), join(pillion.root, "cert.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      response.setHeader("Content-Type", "text/html").end(`<body style="background:#0f0">`),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());

    const person = await arrive();
    await person.go(`https://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await person.sees("Your connection is not private");
    await person.audit("certificate");
    await person.press("Continue to this site");
    await person.seesColour(0, 255, 0);
    await person.sees("Not secure");
  });
});

describe("status pages", () => {
  test("Tab reaches their buttons, from the page's place and from the toolbar", async () => {
    const person = await arrive();
    const tabTo = async (button: string) => {
      const focused = person.role("button", button).and(person.page.locator(".screen :focus"));
      for (let presses = 0; presses < 12 && (await focused.count()) === 0; presses++) await person.keys("Tab");
      expect(await focused.count()).toBe(1);
    };
    await person.page.locator(".home").waitFor();
    await person.address.focus();
    for (let presses = 0; presses < 8; presses++) {
      await person.keys("Tab");
      expect(await person.page.locator(".keyboard:focus").count()).toBe(0);
    }

    await person.go(`http://127.0.0.1:${await freePort()}/`);
    await person.sees("refused the connection.");
    await tabTo("Try again");

    await person.visit("<p>Open");
    const other = await pillion.live();
    await other.ask("closeBrowser", {});
    other.close();
    await person.sees("The browser is closed");
    await tabTo("Start the browser");
    await person.keys("Enter");
    await person.canvas.waitFor();
  });

  test("a page that cannot be loaded says why", async () => {
    const person = await arrive();
    const port = await freePort();
    await person.go(`http://127.0.0.1:${port}/`);
    await person.sees(`127.0.0.1:${port} refused the connection.`);
    await person.audit("load-failed");
  });

  test("a crashed page reloads", async () => {
    const person = await arrive();
    await person.visit(`<body style="background:#0f0">`);
    for (const { pid, command } of descendants(pillion.endpoint.pid)) {
      if (command.includes("--type=renderer")) process.kill(pid, "SIGKILL");
    }
    await person.sees("This page crashed");
    await person.audit("crashed");
    await person.page.locator(".status").getByRole("button", { name: "Reload" }).click();
    await person.seesColour(0, 255, 0);
  });

  test("a wrong key is told so and shown nothing", async () => {
    const person = await arrive({}, `${pillion.endpoint.url}/#key=${pillion.endpoint.token}`);
    await person.sees("This link does not open Pillion");
    await person.audit("refused");
  });
});
