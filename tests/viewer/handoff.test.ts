import { afterEach, expect, test } from "vitest";
import { tabOf, until } from "../harness/index.ts";
import { LAYOUT, type Person, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const click = (name: string) => ({ actions: [{ op: "click", role: "button", name }] });
const noteOf = (person: Person) => person.role("textbox", "Note for the agent (optional)");
const opens = async (html: string, name = "") => {
  const url = site.page(html + LAYOUT);
  return { url, tab: tabOf(await agent.ok("browser_navigate", { url, newTab: true, agent: name })) };
};

async function handBack(person: Person, note: string): Promise<void> {
  await noteOf(person).fill(note);
  await person.press("Hand back");
  await noteOf(person).waitFor({ state: "detached" });
}

/** Clicks a button, and clicks the same place again once `next` has happened, as a slow double click does. */
async function clickTwice(person: Person, name: string, next: string): Promise<void> {
  const first = person.role("button", name).first();
  await first.hover();
  // The page sends the second click itself, because a busy machine could make it too late for a double click.
  const second = person.page.evaluate(
    ([box, next]) =>
      new Promise<string | null | undefined>((resolve) => {
        const [x, y] = [(box?.x ?? 0) + (box?.width ?? 0) / 2, (box?.y ?? 0) + (box?.height ?? 0) / 2];
        const observer = new MutationObserver(() => {
          const under = document.elementFromPoint(x, y);
          if (!under?.closest(".card, .actions:not(.card *), .agent")?.textContent?.includes(next)) return;
          observer.disconnect();
          under.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
          resolve(under.closest("button")?.textContent);
        });
        observer.observe(document.body, { childList: true, characterData: true, subtree: true });
      }),
    [await first.boundingBox(), next] as const,
  );
  await first.click();
  expect(await second, "the second click met a button").toBeTruthy();
}

afterEach(async () => {
  pillion.writeSettings({ approval: "host" });
  for (const name of ["", "ann", "bob", "cy"]) await agent.ok("browser_manage", { action: "reset", agent: name });
});

test("an agent that was stopped waits for the hand-back as it is advised, without asking anything", async () => {
  const person = await arrive();
  await opens("<button>Send</button>");
  expect(await agent.fails("browser_ask_user")).toContain("nothing to wait for");
  await person.press("Take over");
  await noteOf(person).waitFor();
  expect(await agent.fails("browser_act", click("Send"))).toContain("call browser_ask_user with no message");
  expect(await agent.ok("browser_ask_user", { timeoutMs: 1 })).toContain("still waiting");
  await person.sees("You are in control");
  const waiting = agent.ok("browser_ask_user");
  await handBack(person, "Go ahead");
  expect(await waiting).toContain('Their note: "Go ahead"');

  await person.press("Take over");
  await handBack(person, "");
  expect(await agent.ok("browser_ask_user")).toContain("has handed t");
});

test("the first action after a note and a change shows both, and nothing runs", async () => {
  const person = await arrive();
  const { url } = await opens(`<input id="n" aria-label="Quantity" value="100" oninput="saw('quantity', value)">
    <button onclick="saw('sent', n.value)">Send</button>`);
  await person.press("Take over");
  await noteOf(person).waitFor();
  const steps = { actions: [{ op: "set_value", label: "Quantity", value: "100" }, ...click("Send").actions] };
  expect(await agent.fails("browser_act", steps)).toMatch(/^USER_TOOK_OVER/);
  await person.shows(url);
  await person.click("n");
  await person.keys("Control+a", "1");
  await site.saw("quantity", "1");
  await handBack(person, "Do not send yet");
  await person.page.locator("#keyboard:focus").waitFor();
  expect(await person.page.locator(".agent").textContent()).toBe("Used by testerTake over");

  const reply = await agent.fails("browser_act", steps);
  expect(reply).toMatch(/^USER_HANDED_BACK: .*Their note: "Do not send yet".*"Quantity" = "1"/s);
  expect(await agent.ok("browser_act", click("Send"))).not.toContain("Do not send yet");
  await site.saw("sent");
  expect(site.seen("sent")).toEqual(["1"]);
});

test("a note stays while a pop-up opens, and the hold moves to the opener when a pop-up closes itself", async () => {
  const person = await arrive();
  const code = site.page(`<title>Code</title><button id="ok" onclick="window.close()">OK</button>${LAYOUT}`);
  const signIn = site.page(`<title>Sign in</title><button id="more" onclick="window.open('${code}')">More</button>
    <button id="done" onclick="opener.who.textContent = 'Hello Ann'; window.close()">Done</button>${LAYOUT}`);
  const { tab } = await opens(
    `<title>Shop</title><h1 id="who">Hello</h1><button onclick="window.open('${signIn}')">Go</button>`,
  );
  await agent.ok("browser_act", click("Go"));
  const asking = agent.ok("browser_ask_user", { message: "Please sign in" });
  await noteOf(person).fill("Use the work account");
  await person.shows(signIn);
  await person.click("more");
  await person.shows(code);
  expect(await noteOf(person).inputValue()).toBe("Use the work account");
  await person.click("ok");
  await expect.poll(() => person.viewedTab()).toBe("Sign in");
  await person.shows(signIn);
  await person.click("done");

  await expect.poll(() => person.viewedTab()).toBe("Shop");
  await person.page.reload();
  await person.sees("Please sign in");
  expect(await agent.fails("browser_snapshot", { tab })).toMatch(/^USER_TOOK_OVER/);
  await person.press("Hand back");
  expect(await asking).toMatch(/Use the work account.*Hello Ann/s);
});

test("a hand-back is told once, also after the turn ended, and a new request waits", async () => {
  const person = await arrive();
  await opens("<title>Shop</title>");
  expect(await agent.ok("browser_ask_user", { message: "Sign in", timeoutMs: 1 })).toContain("still waiting");
  await expect.poll(() => person.page.title()).toBe("tester needs your help - Pillion");
  await until("a line from pillion serve", () => pillion.output.includes('"tester" needs your help: "Sign in"'));
  expect(await pillion.cli("status")).toContain('"tester" needs your help: "Sign in"');
  await agent.ok("browser_manage", { action: "end_turn" });
  await handBack(person, "I am in");
  await expect.poll(() => person.page.title()).toBe("Pillion");
  expect(await agent.ok("browser_snapshot")).toContain('Their note: "I am in"');

  const asking = agent.ok("browser_ask_user", { message: "Which size?" });
  await person.sees("Which size?");
  await handBack(person, "Large");
  expect((await asking).match(/Their note: .*/g)).toEqual(['Their note: "Large"']);
});

test("a card waits for a closed viewer and through a reload, and a double click answers only one", async () => {
  pillion.writeSettings({ approval: "ask" });
  const url = site.page("<title>Guarded</title>");
  expect(await agent.fails("browser_navigate", { url })).toMatch(/^NOT_ALLOWED: still waiting.*pillion open/);
  for (const name of "abcdefgh") await agent.fails("browser_navigate", { url: `http://${name}.localhost/` });
  const person = await arrive();
  await person.sees("Let tester use 127.0.0.1?");
  const again = agent.ok("browser_navigate", { url });
  await person.page.reload();
  await person.role("button", "Never").last().click();
  await expect.poll(() => person.page.locator(".approvals .card").count()).toBe(8);

  await clickTwice(person, "Always", "a.localhost");
  expect(await again).toContain("Guarded");
  await person.settings("Agents");
  await person.role("textbox", "Site").fill("*.b.localhost");
  await person.role("button", "Bar").press("Enter");
  await expect.poll(() => person.page.locator(".approvals .card").count()).toBe(6);
  await person.sees("Let tester use a.localhost?");
  expect(await agent.fails("browser_navigate", { url: "http://x.b.localhost/" })).toContain("chose never");
  await person.role("button", "Forget 127.0.0.1").press("Enter");
  await person.role("combobox", "127.0.0.1").waitFor({ state: "detached" });
});

test("a take-over and a request last through a restart, and a site allowed once needs approval again", async () => {
  const person = await arrive();
  await opens("<title>Asked</title>", "ann");
  await agent.ok("browser_ask_user", { agent: "ann", message: "Solve this", timeoutMs: 1 });
  const taken = await opens("<title>Taken</title>", "bob");
  await person.role("button", /^Taken/).click();
  await person.press("Take over");
  await person.sees("You are in control");
  pillion.writeSettings({ approval: "ask" });
  const opening = opens("<title>Once</title><h1>Private</h1>", "cy");
  await person.press("Once");
  const once = await opening;

  await pillion.cli("restart");
  for (const name of ["ann", "bob"])
    expect(await agent.fails("browser_snapshot", { agent: name })).toMatch(/^USER_TOOK_OVER/);
  await person.page.getByText("Reconnecting to Pillion…").waitFor({ state: "detached" });
  await person.press("Show");
  await person.sees("Solve this");
  await handBack(person, "Solved");
  expect(await agent.ok("browser_tabs", { agent: "ann" })).toContain('Their note: "Solved"');
  expect(await agent.fails("browser_snapshot", { agent: "bob", tab: taken.tab })).toMatch(/^USER_TOOK_OVER/);

  await pillion.cli("restart");
  const reading = agent.fails("browser_snapshot", { agent: "stranger", tab: once.tab });
  await person.sees("Let stranger use 127.0.0.1?");
  await person.press("Not now");
  expect(await reading).toMatch(/^NOT_ALLOWED/);
});

test("the view stays with the followed agent, which can be taken over while another asks", async () => {
  const person = await arrive();
  await opens("<title>Of Bob</title>", "bob");
  await opens("<title>Of Ann</title>", "ann");
  await person.press("All agents");
  await person.role("menuitem", "Follow ann").click();
  await person.sees("Used by ann");
  await agent.ok("browser_snapshot", { agent: "bob" });
  await person.sees("bob is working in another tab");
  expect(await person.viewedTab()).toBe("Of Ann");
  await opens("<title>Ann again</title>", "ann");
  await expect.poll(() => person.viewedTab()).toBe("Ann again");

  await agent.ok("browser_ask_user", { agent: "bob", message: "Help", timeoutMs: 1 });
  await person.sees("bob needs your help");
  await person.audit("two-agents");
  await person.press("Take over");
  await person.sees("You are in control");
  expect(await agent.fails("browser_snapshot", { agent: "ann" })).toMatch(/^USER_TOOK_OVER/);
  await person.press("Show");
  await expect.poll(() => person.viewedTab()).toBe("Of Bob");
});

test("a double click on Follow does not take over, nor one on Clear delete the timeline", async () => {
  const person = await arrive();
  await person.press("New tab");
  await expect.poll(() => person.tabs()).toEqual(["New tab"]);
  await person.role("button", "Close New tab").waitFor();
  await opens("<title>Work</title>");
  const working = agent.ok("browser_wait", { text: "Finished", timeoutMs: 30_000 }).catch(String);
  await clickTwice(person, "Follow", "Take over");
  await person.press("Timeline");
  await clickTwice(person, "Clear", "Clear all steps");
  await person.press("Cancel");
  await person.press("Take over");
  expect(await working).toContain("USER_TOOK_OVER");
  await person.sees("Opened Work");
});

test("on a phone the note can be written, and the timeline hides no card, settings or new tab", async () => {
  const person = await arrive({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });
  await opens("<title>Shop</title>");
  await agent.ok("browser_ask_user", { message: "Sign in", timeoutMs: 1 });
  expect((await noteOf(person).boundingBox())?.width).toBeGreaterThan(180);
  await handBack(person, "");
  const choose = async (item: string | RegExp) => {
    await person.press("Menu");
    await person.role("menuitem", item).click();
  };
  await choose("Timeline");
  pillion.writeSettings({ approval: "ask" });
  const reading = agent.ok("browser_snapshot");
  await person.sees("Let tester use");
  await person.audit("phone-card");
  await person.press("Once");
  await reading;
  await choose("Settings");
  await person.press("Close settings");
  await choose("Timeline");
  await person.press("New tab");
  await person.role("complementary", "Timeline").waitFor({ state: "detached" });
});
