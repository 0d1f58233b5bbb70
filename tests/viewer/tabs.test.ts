import { describe, expect, test } from "vitest";
import { FIELD, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const titled = (title: string) => site.page(`<title>${title}</title>`);

describe("tabs", () => {
  test("an address sent in the same instant as New tab goes to the new tab", async () => {
    const person = await arrive();
    await person.visit("<title>Kept</title>");
    await person.page.evaluate((url) => {
      document.querySelector<HTMLElement>(".strip > button")?.click();
      const field = document.getElementById("address") as HTMLInputElement;
      field.value = url;
      field.form?.requestSubmit();
    }, titled("New"));
    await expect.poll(() => person.tabs()).toEqual(["Kept", "New"]);
  });

  test("are duplicated, dragged, reopened in place and closed together", async () => {
    const person = await arrive();
    const has = (...titles: string[]) => expect.poll(() => person.tabs()).toEqual(titles);
    const tabMenu = async (title: string, item: string | RegExp) => {
      await person.role("button", title).first().click({ button: "right" });
      await person.role("menuitem", item).click();
    };
    for (const title of ["A", "B", "C"]) {
      await person.press("New tab");
      await person.go(titled(title));
      await expect.poll(() => person.viewedTab()).toBe(title);
    }
    await person.role("button", "A").dragTo(person.role("button", "C"));
    await has("B", "C", "A");
    await tabMenu("C", "Close tab");
    await has("B", "A");
    await person.menu(/^Reopen closed tab/);
    await has("B", "C", "A");
    await tabMenu("B", "Duplicate tab");
    await has("B", "B", "C", "A");
    await tabMenu("C", "Close other tabs");
    await has("C");
  });

  test("keep their titles and marks clear of the close buttons, however many there are", async () => {
    const person = await arrive({ viewport: { width: 1280, height: 500 } });
    const opener = await (await pillion.live()).look();
    const hidden = () =>
      person.page.locator(".tab").evaluateAll((tabs) =>
        tabs.flatMap((tab) => {
          const room = tab.querySelector(".close")?.getBoundingClientRect().left ?? 0;
          return [...tab.querySelectorAll(".face > *")]
            .filter((part) => {
              const { right, width } = part.getBoundingClientRect();
              return right > room || width < (part.matches(".title") ? 24 : 14);
            })
            .map(({ outerHTML }) => outerHTML);
        }),
      );
    for (let count = 1; count <= 40; count++) {
      const url = titled(`Report ${count}`);
      if (count % 10 === 5) await opener.ask("newPlacedTab", { profile: "" });
      else if (count % 10 === 0) await agent.ok("browser_navigate", { url, context: `shopper-${count}` });
      else if (count % 3 === 0) await agent.ok("browser_navigate", { url, newTab: true });
      else await opener.ask("newTab", { url, background: false });
      if (count % 20 !== 0) continue;
      await expect.poll(() => person.tabs()).toContain(`Report ${count}`);
      await person.press(/Report 10\b(?<!^Close.*)/);
      await expect.poll(() => person.viewedTab()).toBe("Report 10");
      await person.audit(`tabs-${count}`);
      expect(await hidden()).toEqual([]);
    }
    opener.close();
    await person.page.mouse.wheel(0, 5000);
    await expect.poll(async () => (await person.page.locator(".tab").last().boundingBox())?.x).toBeLessThan(1200);
  });

  test("keep their zoom and scroll position when reopened, and when the browser starts again", async () => {
    const person = await arrive();
    await person.visit("<title>Other</title>");
    await person.press("New tab");
    const url = await person.visit(`<title>Long</title><body style="height:9000px">
      <script>onscroll = () => saw("scrolled", scrollY)</script>`);
    await person.keys("Control+=", "Control+=");
    await person.shows(url, 1.25);
    await person.hover([100, 100]);
    await person.page.mouse.wheel(0, 1500);
    await site.saw("scrolled", 1500);
    const comesBack = async (after: () => Promise<unknown>) => {
      site.forget();
      await after();
      await site.saw("scrolled", 1500);
      await person.shows(url, 1.25);
      await person.role("button", "125%").waitFor();
    };
    await person.keys("Control+w");
    await expect.poll(() => person.tabs()).toEqual(["Other"]);
    await comesBack(() => person.keys("Control+Shift+T"));
    const other = await pillion.live();
    await comesBack(() => other.ask("restartBrowser", {}));
    other.close();
    await comesBack(async () => {
      await pillion.cli("quit");
      await pillion.launch();
    });
  });

  test("closing one asks the page's leave question", async () => {
    const person = await arrive();
    await person.visit(
      `<title>Draft</title>${FIELD}<script>onbeforeunload = (event) => event.preventDefault()</script>`,
    );
    await person.click("field");
    await person.keys("a", "Control+w");
    await person.press("Cancel");
    await person.role("alertdialog").waitFor({ state: "detached" });
    await person.keys("b");
    await site.saw("value", "ab");
    await person.keys("Control+w");
    await person.sees("Leave this page?");
    await person.keys("Enter");
    await expect.poll(() => person.tabs()).toEqual([]);
    expect(await person.role("alert").count()).toBe(0);
  });
});

test("a reload asks before it sends a form again", async () => {
  const orders: string[] = [];
  const action = site.route("/order", ({ method }, response) => {
    orders.push(method ?? "");
    response.setHeader("Content-Type", "text/html").end(`<title>Order ${orders.length}</title>`);
  });
  const person = await arrive();
  await person.visit(
    `<form method="post" action="${action}"><button id="buy" name="item" value="1">Buy</button></form>`,
  );
  await person.click("buy");
  await expect.poll(() => person.viewedTab()).toBe("Order 1");
  await person.keys("F5");
  await person.sees("Send the form again?");
  await person.keys("Enter");
  await person.press("Reload");
  await person.role("button", "Send again").waitFor();
  expect(orders).toEqual(["POST"]);
  await person.press("Send again");
  await expect.poll(() => person.viewedTab()).toBe("Order 2");
});

test("the address bar suggests visited pages, and keeps an address while it loads", async () => {
  const person = await arrive();
  const visited = await person.visit("<title>Quarterly figures</title>");
  await person.visit("<title>Other</title>");
  await person.address.fill("figures quart");
  await person.role("option", /^Quarterly figures/).waitFor();
  await person.keys("ArrowDown", "Enter");
  await expect.poll(() => person.viewedTab()).toBe("Quarterly figures");

  const held = site.hold("/slowly");
  await person.go(site.url("/slowly").replace("http://", ""));
  await held;
  await expect.poll(() => person.address.inputValue()).toBe(site.url("/slowly"));
  await person.press("Stop");
  await expect.poll(() => person.address.inputValue()).toBe(visited);

  await person.go(site.route("/broken", (_, response) => response.writeHead(503).end()));
  await person.sees("HTTP 503");
});

test("half-typed text leaves the address bar with its tab", async () => {
  const person = await arrive();
  const first = await person.visit("<title>First</title>");
  await person.press("New tab");
  const second = await person.visit("<title>Second</title>");
  await person.address.fill("half-typed");
  await person.keys("Control+1");
  await expect.poll(() => person.address.inputValue()).toBe(first);
  await person.address.fill("half-typed");
  await person.page.locator(".tab button", { hasText: "Second" }).click();
  await expect.poll(() => person.address.inputValue()).toBe(second);
  await person.address.fill("half-typed");
  await person.keys("Control+t");
  await person.page.keyboard.type("new");
  await expect.poll(() => person.viewedTab()).toBe("New tab");
  expect(await person.address.inputValue()).toBe("new");
});
