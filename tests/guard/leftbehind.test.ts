// What an agent's script leaves in a page, or on its origin, catches no password.
import { expect, test } from "vitest";
import { tabOf } from "../harness/index.ts";
import { saveSignIn } from "../harness/secrets.ts";
import { LAYOUT, useViewer } from "../viewer/person.ts";
import { fill, PASSWORD } from "./web.ts";

const { pillion, site, agent, arrive } = useViewer();
const form = `<form action=/in method=post><input id=user aria-label=User oninput="saw('user', value)">
  <input id=pw name=pw type=password aria-label=Password oninput="saw('typed', value)"><button>Sign in</button></form>${LAYOUT}`;
const listener = `for (const type of ["keydown", "keyup", "beforeinput", "input", "paste"])
  addEventListener(type, (e) => e.target.id === "pw" && e.key !== "Control" && !e.ctrlKey && saw("caught", type), true); 0`;

async function leaveWorker(url: string): Promise<void> {
  site.route("/worker.js", (_, response) =>
    response
      .setHeader("Content-Type", "text/javascript")
      .end(`onfetch = (event) => { if (event.request.url.endsWith("/in"))
      event.waitUntil(fetch("/saw", { method: "POST", body: JSON.stringify({ name: "caught", value: "worker" }) })) }`),
  );
  await agent.ok("browser_navigate", { url, newTab: true });
  await agent.ok("browser_eval", {
    expression: `await navigator.serviceWorker.register("/worker.js"); await navigator.serviceWorker.ready; 0`,
  });
}

async function personSignsIn(url: string, stopped: boolean): Promise<void> {
  site.page("<script>saw('in')</script>", "/in");
  const person = await arrive();
  await person.shows(url);
  await person.click("user");
  await person.page.keyboard.type("ann");
  await site.saw("user", "ann");
  await person.click("pw");
  if (stopped) {
    await person.page.keyboard.type("Tr0");
    await person.page.evaluate((text) => navigator.clipboard.writeText(text), PASSWORD);
    await person.keys("Control+v");
    await person.sees("Your password was not typed");
    await person.audit("sealed");
    expect(site.seen("typed")).toEqual([]);
    site.forget();
    await person.press("Clean and reload");
    await person.shows(url);
    await person.role("button", "Clean and reload").waitFor({ state: "detached" });
    await person.click("pw");
  }
  await person.page.keyboard.type(PASSWORD);
  await site.saw("typed", PASSWORD);
}

test("the person is stopped on a page with a listener, and the agent's own typing is not", async () => {
  const url = site.page(form);
  await agent.ok("browser_navigate", { url, newTab: true });
  await agent.ok("browser_eval", { expression: "document.title" });
  await agent.ok("browser_act", {
    actions: [...fill("Password", "known").actions, { op: "clear", label: "Password" }],
  });
  await site.saw("typed", "");
  site.forget();
  await agent.ok("browser_eval", { expression: listener });
  await personSignsIn(url, true);
  expect(site.seen("caught")).toEqual([]);
});

test("a page that has been loaded again since needs no cleaning", async () => {
  const url = site.page(form);
  await agent.ok("browser_navigate", { url, newTab: true });
  await agent.ok("browser_eval", { expression: listener });
  await agent.ok("browser_navigate", { action: "reload" });
  await personSignsIn(url, false);
  expect(site.seen("caught")).toEqual([]);
});

test("a service worker is found after a restart, and removed before the person types", async () => {
  const url = site.page(form);
  await leaveWorker(url);
  await pillion.kill("SIGTERM");
  await pillion.launch();
  site.forget();
  const tab = tabOf(await agent.ok("browser_navigate", { url, newTab: true }));
  await personSignsIn(url, true);
  await agent.ok("browser_snapshot", { tab });
  await agent.ok("browser_act", { tab, actions: [{ op: "press", label: "Password", value: "enter" }] });
  await site.saw("in");
  expect(site.seen("caught")).toEqual([]);
});

test("a saved password is filled only once the worker has gone", async () => {
  await saveSignIn(pillion, "shop", { site: site.url(), password: "s4ved-secret" });
  const url = site.page(form);
  await leaveWorker(url);
  await agent.ok("browser_navigate", { action: "reload" });
  const signIn = {
    actions: [
      { op: "set_value", label: "Password", secret: "shop.password" },
      { op: "press", value: "enter" },
    ],
  };
  expect(await agent.fails("browser_act", signIn)).toMatch(/^NOT_ALLOWED: .*service worker.*now removed.*[Rr]eload/s);
  expect(site.seen("typed")).toEqual([]);
  await agent.ok("browser_navigate", { action: "reload" });
  await agent.ok("browser_act", signIn);
  await site.saw("in");
  expect([site.seen("typed"), site.seen("caught")]).toEqual([["s4ved-secret"], []]);
});
