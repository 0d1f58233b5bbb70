// Whatever a page does, Reload, Back and a new address get out of it.
import { describe, expect, test } from "vitest";
import { until, withSaw } from "../harness/index.ts";
import { FIELD, LAYOUT, type Person, useViewer } from "./person.ts";

const { site, agent, arrive } = useViewer();

/** Its request arrives just before the trap shuts. */
const ANNOUNCE = "const x = new XMLHttpRequest(); x.open('GET', '/trapped', false); x.send();";
const TRAPS = {
  "hangs every second": `setInterval(() => { ${ANNOUNCE} for (;;); }, 1000)`,
  "hangs again at once": `onmessage = () => { postMessage(0); ${ANNOUNCE} for (;;); }; setTimeout(postMessage, 300, 0)`,
  "alerts for ever": `${ANNOUNCE} for (;;) alert("again")`,
  "alerts from a timer": `${ANNOUNCE} setInterval(() => alert("again"))`,
};

/** Its timer must be left to it. It reports its layout also when it comes back from the browser's cache. */
const CALM = `<title>Calm</title>${FIELD}${LAYOUT}<script>onpageshow = reportLayout; setInterval(() => saw("ticks"), 300)</script>`;

let served = 0;

/** A page that runs a script at its first load only, and then is a harmless one. */
function onceThenCalm(script: string): string {
  let first = true;
  site.route("/trapped", (_, response) => response.end());
  return site.route(`/trap-${served++}`, (_, response) => {
    const html = first ? `<title>Trap</title><script>${script}</script>` : CALM;
    first = false;
    response.setHeader("Content-Type", "text/html").end(withSaw(html));
  });
}

const trapped = () => until("the trap to shut", () => site.requests.includes("/trapped"));

async function isFreeOn(person: Person, url: string): Promise<void> {
  await person.shows(url);
  await person.click("field");
  await person.keys("x");
  await site.saw("value", "x");
  await site.saw("ticks");
  expect(await person.role("alert").allTextContents()).toEqual([]);
  expect(await person.tabs()).toHaveLength(1);
}

describe.each(Object.entries(TRAPS))("a page that %s", (_, script) => {
  test.each(["Reload", "Back", "an address"])("is left by %s, and the history stays", async (way) => {
    const person = await arrive();
    const before = site.page(CALM);
    await person.go(before);
    await person.shows(before);
    const trap = onceThenCalm(script);
    await person.go(trap);
    await trapped();
    if (script.includes("alert")) await person.sees("again");
    await expect.poll(() => person.role("button", "Back").isEnabled()).toBe(true);
    const next = site.page(CALM);
    site.forget();
    if (way === "an address") await person.go(next);
    else await person.keys(way === "Back" ? "Alt+ArrowLeft" : "F5");
    await isFreeOn(person, { Reload: trap, Back: before }[way] ?? next);
    await expect.poll(() => person.role("button", way === "Back" ? "Forward" : "Back").isEnabled()).toBe(true);
    if (way === "Back") return;
    await person.press("Back");
    await expect.poll(() => person.address.inputValue()).toBe(way === "Reload" ? before : trap);
  });

  test.each(["reload", "back", "url"])("is left by an agent's %s", async (way) => {
    const calm = site.page(CALM);
    await agent.ok("browser_navigate", { url: calm, newTab: true });
    await agent.ok("browser_navigate", { url: onceThenCalm(script), wait: false });
    await trapped();
    expect(await agent.ok("browser_navigate", way === "url" ? { url: calm } : { action: way })).toContain("Calm");
  });
});

describe("a page that hangs while the next one is on its way", () => {
  /** Returns a page that hangs when `next` is asked for, which is answered only then. */
  function hangsBefore(next: string): string {
    const cue = site.hold("/cue");
    site.route(next, async (_, response) => {
      (await cue).end();
      await trapped();
      response.setHeader("Content-Type", "text/html").end(withSaw(CALM));
    });
    site.route("/trapped", (_, response) => response.end());
    return `<a id="link" href="${next}">Next</a><script>fetch("/cue").then(() => { ${ANNOUNCE} for (;;); })</script>`;
  }

  test("still gives way to the person's address, in a private tab too", async () => {
    const person = await arrive();
    await person.menu(/^New private tab/);
    await person.visit(`<script>document.cookie = "kept=1"</script>${hangsBefore("/typed")}`);
    await person.go(site.url("/typed"));
    await isFreeOn(person, site.url("/typed"));
    await person.visit(`<script>saw("cookie", document.cookie)</script>`);
    await site.saw("cookie", "kept=1");
  });

  test("still gives way to an agent's", async () => {
    await agent.ok("browser_navigate", { url: site.page(hangsBefore("/asked")), newTab: true });
    expect(await agent.ok("browser_navigate", { url: site.url("/asked") })).toContain("Calm");
  });

  test.each(["Back", "Stop"])("after a click on its link, is left by %s", async (button) => {
    const person = await arrive();
    const before = site.page(CALM);
    await person.go(before);
    await person.shows(before);
    const trap = await person.visit(hangsBefore("/linked"));
    site.page(CALM, new URL(trap).pathname);
    await person.click("link");
    await trapped();
    await person.role("button", "Stop").waitFor();
    site.forget();
    await person.press(button);
    await isFreeOn(person, button === "Back" ? before : trap);
  });
});
