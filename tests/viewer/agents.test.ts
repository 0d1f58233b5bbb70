import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tabOf, until } from "../harness/index.ts";
import { LAYOUT, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const click = (name: string) => ({ actions: [{ op: "click", role: "button", name }] });

async function agentOpens(html: string, by = agent): Promise<{ url: string; tab: string }> {
  const url = site.page(html + LAYOUT);
  return { url, tab: tabOf(await by.ok("browser_navigate", { url, newTab: true })) };
}

describe("watching and taking over", () => {
  test("an acting agent shows in orange, holds the person's input back, and stops at Take over", async () => {
    const person = await arrive();
    const { url } = await agentOpens(`<title>Shop</title><button id="pay" onclick="saw('paid')">Pay now</button>
      <button id="mine" onclick="saw('person', event.clientX)" style="width:200px">Mine</button>`);
    await person.shows(url);
    await person.page.evaluate(`new MutationObserver(() => {
      const box = document.querySelector(".ripple")?.getBoundingClientRect();
      if (box) window.ripple = [box.x + box.width / 2, box.y + box.height / 2];
    }).observe(document.body, { childList: true, subtree: true })`);
    await agent.ok("browser_act", click("Pay now"));
    await person.sees("tester is clicking “Pay now”");
    const ripple = await until("a ripple", () => person.page.evaluate<number[] | undefined>("window.ripple"));
    for (const [i, place] of (await person.at("pay")).entries())
      expect(Math.abs(place - (ripple[i] ?? 0))).toBeLessThan(3);
    await person.role("img", "Used by tester").waitFor();

    const endless = agent.fails("browser_eval", { expression: "new Promise(() => {})" });
    await person.page.locator(".stage.driven.locked").waitFor();
    await person.click("mine");
    await person.audit("driving");
    await person.press("Take over");
    expect(await endless).toMatch(/^USER_TOOK_OVER/);
    expect(await agent.fails("browser_snapshot")).toMatch(/^USER_TOOK_OVER/);
    await person.sees("You are in control");
    await person.shows(url);
    await person.click([person.box("mine").x + 10, 18]);
    await site.saw("person");
    expect(site.seen("person")).toHaveLength(1);
    await person.audit("held");

    await person.role("textbox", "Note for the agent (optional)").fill("I chose express");
    await person.press("Hand back");
    await person.role("button", "Take over").waitFor();
    expect(await agent.ok("browser_snapshot")).toContain("I chose express");
  });

  test("the view follows the acting agent until the person chooses a tab, and never takes the keyboard", async () => {
    const person = await arrive();
    await person.address.fill("half-typed");
    await agentOpens("<title>First</title>");
    await expect.poll(() => person.viewedTab()).toBe("First");
    await agentOpens("<title>Second</title>");
    await expect.poll(() => person.viewedTab()).toBe("Second");
    await person.page.keyboard.type("!");
    expect(await person.address.inputValue()).toBe("half-typed!");

    await person.press("New tab");
    await expect.poll(() => person.viewedTab()).toBe("New tab");
    await agentOpens("<title>Third</title>");
    await person.sees("tester is working in another tab");
    expect(await person.viewedTab()).toBe("New tab");
    await agent.ok("browser_snapshot");
    await person.press("Follow");
    await expect.poll(() => person.viewedTab()).toBe("Third");
  });

  test("the followed agent is marked, and stays followed after a reload of the viewer", async () => {
    const person = await arrive();
    const other = await pillion.httpAgent({ agent: "other" });
    await agentOpens("<title>Other’s</title>", other);
    await agentOpens("<title>First</title>");
    await person.press("All agents");
    await person.role("menuitem", "Follow tester").click();
    const mark = person.role("img", "Following tester");
    await mark.waitFor();
    await person.audit("following");

    await person.page.reload();
    await mark.waitFor();
    await person.press("All agents");
    await person.role("menuitem", "Following tester").waitFor();
    await person.keys("Escape");
    await agentOpens("<title>Elsewhere</title>", other);
    await expect.poll(() => person.tabs()).toContain("Elsewhere");
    expect(await person.viewedTab()).toBe("First");

    await person.press("New tab");
    await mark.waitFor({ state: "detached" });
    await person.page.reload();
    await person.press("All agents");
    await person.role("menuitem", "Follow tester").waitFor();
  });

  test("an agent's upload opens no chooser on the person's screen", async () => {
    const person = await arrive();
    const { url } = await agentOpens(
      `<input type="file" hidden id="file"><button onclick="file.click()">Attach</button>`,
    );
    await person.shows(url);
    await agent.ok("browser_act", click("Attach"));
    await agent.ok("browser_eval", { expression: "document.title = 'Afterwards'" });
    await expect.poll(() => person.viewedTab()).toBe("Afterwards");
    expect(await person.role("alertdialog").count()).toBe(0);
  });
});

test("a whole sign-in hand-off: the password is in no reply, log or timeline file", async () => {
  const password = "correct-Horse-9-battery";
  const person = await arrive();
  site.route("/session", async (request, response) => {
    const form = new URLSearchParams(String(Buffer.concat(await request.toArray())));
    response.writeHead(303, { Location: form.get("password") === password ? "/account" : "/wrong" }).end();
  });
  site.page(`<title>Account</title><h1>Welcome back</h1><button onclick="saw('ordered')">Order</button>`, "/account");
  const { url } = await agentOpens(`<title>Sign in</title><form method="post" action="/session">
    <input id="password" name="password" type="password" aria-label="Password" oninput="console.log('typed', value); saw('typed', value)"></form>`);

  const asking = agent.ok("browser_ask_user", { message: "Please sign in <b>now</b>" });
  await person.sees("Please sign in <b>now</b>");
  await person.shows(url);
  await person.click("password");
  await person.page.keyboard.type(password);
  await site.saw("typed", password);
  await person.audit("ask");
  await person.keys("Enter");
  await expect.poll(() => person.viewedTab()).toBe("Account");
  await person.role("textbox", "Note for the agent (optional)").fill("Signed in");
  await person.keys("Enter");

  const replies = [await asking];
  expect(replies[0]).toContain("Signed in");
  expect(replies[0]).toContain("Welcome back");
  replies.push(await agent.ok("browser_act", click("Order")), await agent.ok("browser_console"));
  await site.saw("ordered");
  const requests = await agent.ok("browser_network", { filter: "/session" });
  replies.push(requests, await agent.ok("browser_network", { id: Number(/(\d+)\D*POST/.exec(requests)?.[1]) }));
  expect(replies.at(-1)).toContain("withheld");

  const stored = readdirSync(pillion.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.startsWith(join(pillion.home, "profile")))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  expect(stored.join()).toContain("Order");
  // Not even its start, though the page logged each keystroke.
  expect([...replies, ...stored].filter((text) => text.includes(password.slice(0, 10)))).toEqual([]);
});

test("with approval set to ask, the person answers for each site and edits the answers", async () => {
  const person = await arrive();
  await person.address.waitFor();
  await person.settings("Agents");
  await person.role("combobox", "Approval").selectOption("ask");
  await until("the setting", () => readFileSync(join(pillion.home, "settings.json"), "utf8").includes('"ask"'));
  const url = site.page("<title>Guarded</title>");

  const allowed = agent.ok("browser_navigate", { url, newTab: true });
  await person.sees("Let tester use 127.0.0.1?");
  expect(site.requests).toEqual([]);
  await person.audit("approval");
  await person.press("Always");
  expect(await allowed).toContain("Guarded");

  const refused = agent.fails("browser_navigate", { url: site.crossSite(url) });
  await person.press("Never");
  expect(await refused).toMatch(/^NOT_ALLOWED/);
  await person.press("Forget localhost");
  await person.role("combobox", "localhost").waitFor({ state: "detached" });
  const once = agent.ok("browser_navigate", { url: site.crossSite(url) });
  await person.press("Once");
  await once;

  await person.role("combobox", "127.0.0.1").selectOption("Never");
  await person.role("textbox", "Site").fill(" https://www.Example.com/cart ");
  await person.press("Allow");
  await person.role("combobox", "example.com").waitFor();
  expect(await agent.fails("browser_navigate", { url })).toMatch(/^NOT_ALLOWED/);
});
