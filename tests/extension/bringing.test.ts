// Bringing a site's sign-in from a second Chromium, which is the person's.
import { expect, test } from "vitest";
import { PersonalBrowser } from "../harness/personal.ts";
import { filesWith, overhear } from "../harness/secrets.ts";
import { type Person, useViewer } from "../viewer/person.ts";
import { consentIn, Popup } from "./popup.ts";

const { pillion, site, agent, arrive } = useViewer();

const SESSION = "s3ss10n-of-the-person-77";
const TOKEN = "t0ken-that-scripts-read-9";
const at = (host: string, path: string) => site.url(path).replace("127.0.0.1", `${host}.localhost`);
const shop = (path: string) => at("www.shop", path);
let theirs: PersonalBrowser;

/** An address that sets cookies and runs a script. */
function setting(host: string, cookies: string[], html = ""): string {
  const path = `/set-${crypto.randomUUID()}`;
  site.route(path, (_, response) =>
    response.setHeader("Set-Cookie", cookies).setHeader("Content-Type", "text/html").end(html),
  );
  return at(host, path);
}

/** A page that reports the cookies that came with its request, and its localStorage. */
function reporting(path: string): void {
  site.route(path, ({ headers }, response) => {
    const cookies = JSON.stringify((headers.cookie?.split("; ") ?? []).sort());
    response.setHeader("Content-Type", "text/html").end(`<title>Account</title><script>
      fetch("/saw", { method: "POST", body: JSON.stringify({ name: "${path}", at: Date.now(), count: 0,
        value: { cookies: ${cookies}, stored: Object.fromEntries(Object.entries(localStorage).map(([k, v]) => [k, escape(v)])) } }) })</script>`);
  });
}

const lastSeen = (path: string) => site.seen<{ cookies: string[]; stored: object }>(path).at(-1);

async function siteMenu(person: Person, item: string | RegExp): Promise<void> {
  await person.press(/^This site/);
  await person.role("menuitem", item).click();
}

async function answer(label: string): Promise<string> {
  const consent = await Popup.consent(theirs);
  const question = await consent.shows(label);
  await consent.click(label);
  await expect.poll(() => consentIn(theirs)).toBeUndefined();
  return question;
}

async function bring(person: Person): Promise<void> {
  await siteMenu(person, "Use my Chrome’s sign-in for this site…");
  await person.press("Ask in Chrome");
  await answer("Allow");
}

test("a request leads through pairing, brings every kind of cookie and nothing else, and is undone", async () => {
  const person = await arrive();
  const heard = overhear(agent);
  reporting("/account");
  await agent.ok("browser_navigate", {
    url: setting("www.shop", ["guest=1"], "<script>localStorage.old = 1</script>"),
  });
  await agent.ok("browser_navigate", { url: shop("/account") });
  const asking = agent.ok("browser_ask_user", { message: "Please sign in" });
  await person.press("Use my Chrome’s sign-in");
  await person.press("Create the folder");
  await person.audit("bring-pairing");
  theirs = await PersonalBrowser.open(pillion);
  await person.press("Pair");

  const embedded = setting("chat", ["embedded=1; Secure; SameSite=None; Partitioned; Path=/"]);
  const cookies = [
    `session=${SESSION}; HttpOnly; SameSite=Strict; Path=/`,
    `readable=${TOKEN}; Max-Age=3600; SameSite=Lax; Path=/`,
    "parent=1; Domain=shop.localhost; Path=/",
    "__Host-split=1; Secure; SameSite=None; Partitioned; Path=/",
    "deep=1; Path=/deep",
  ];
  const script = `<script>localStorage.token = "${TOKEN}2"; localStorage.half = "\\ud800"</script>`;
  await theirs.openTab(setting("www.shop", cookies, `${script}<iframe src="${embedded}"></iframe>`));
  const elsewhere = setting("www.shop", ["elsewhere=1; Secure; SameSite=None; Partitioned; Path=/"]);
  await theirs.openTab(setting("bank", ["bank=1"], `<iframe src="${elsewhere}"></iframe>`));
  const jarOf = async (send: Promise<{ cookies: Record<string, unknown>[] }>) => (await send).cookies;
  const inChrome = await jarOf(theirs.send("Storage.getCookies"));
  expect(inChrome).toHaveLength(8);

  const requests = site.requests.length;
  await person.role("button", "Ask in Chrome").waitFor();
  await person.audit("bring");
  await person.press("Ask in Chrome");
  const consent = await Popup.consent(theirs);
  await consent.shows("shop.localhost");
  await consent.picture("consent");
  const permitted = () => theirs.chrome(() => chrome.permissions.contains({ permissions: ["cookies"] }));
  expect(await permitted()).toBe(false);
  await answer("Allow");
  await person.sees("Copied for shop.localhost: cookies (6) and stored items (2).");
  await person.audit("brought");
  expect(await permitted()).toBe(false);
  await expect
    .poll(() => lastSeen("/account"))
    .toEqual({
      cookies: ["__Host-split=1", "parent=1", `readable=${TOKEN}`, `session=${SESSION}`],
      stored: { token: `${TOKEN}2`, half: "%uD800" },
    });
  expect(site.requests.slice(requests).filter((path) => path !== "/favicon.ico")).toEqual(["/account"]);
  expect(await jarOf(theirs.send("Storage.getCookies"))).toEqual(inChrome);
  await person.press("Hand back");
  await asking;

  const read = await agent.ok("browser_eval", { expression: "[document.cookie, localStorage.token]" });
  expect(read).toMatch(/readable=••••/);
  expect(read).not.toContain("session");
  await agent.ok("browser_network", { id: /^r\d+(?=.*account)/m.exec(await agent.ok("browser_network"))?.[0] });
  for (const path of ["/sibling", "/framed", "/arrived"]) reporting(path);
  await agent.ok("browser_navigate", { url: at("api.shop", "/sibling") });
  await expect.poll(() => lastSeen("/sibling")?.cookies).toEqual(["parent=1"]);
  await agent.ok("browser_navigate", {
    url: setting("www.shop", [], `<iframe src="${at("chat", "/framed")}"></iframe>`),
  });
  await expect.poll(() => lastSeen("/framed")?.cookies).toEqual(["embedded=1"]);
  const links = `<iframe src="${shop("/framed")}"></iframe><a href="${shop("/arrived")}">Shop</a>`;
  await agent.ok("browser_navigate", { url: setting("bank", [], links) });
  await expect.poll(() => lastSeen("/framed")?.cookies).toEqual([]);
  await agent.ok("browser_act", { actions: [{ op: "click", role: "link", name: "Shop" }] });
  await expect.poll(() => lastSeen("/arrived")?.cookies).toEqual(["__Host-split=1", "parent=1", `readable=${TOKEN}`]);
  expect(heard.join() + pillion.log).not.toMatch(new RegExp(`${SESSION}|${TOKEN}`));
  expect(filesWith(pillion.home, [SESSION, TOKEN]).filter((file) => !file.includes("Default"))).toEqual([]);

  await person.press("Undo");
  await expect.poll(() => lastSeen("/arrived")).toEqual({ cookies: ["guest=1"], stored: { old: "1" } });
  await person.press("Timeline");
  await person.sees("You undid the sign-in for");
});

test("a refusal, a closed window and Cancel copy nothing", async () => {
  const person = await arrive();
  await person.go(shop("/account"));
  await siteMenu(person, "Use my Chrome’s sign-in for this site…");
  for (const refuse of [() => answer("Refuse"), async () => (await Popup.consent(theirs)).close()]) {
    await person.press("Ask in Chrome");
    await refuse();
    await person.sees("You did not allow it in Chrome");
  }
  await person.press("Ask in Chrome");
  await Popup.consent(theirs);
  expect(await agent.ok("browser_tabs", { browser: "user" })).not.toContain("consent");
  await person.press("Cancel");
  await expect.poll(() => consentIn(theirs)).toBeUndefined();
  site.forget();
  await person.press("Reload");
  await site.saw("/account", { cookies: ["guest=1"], stored: { old: "1" } });

  await person.go(at("unknown", "/account"));
  await expect.poll(() => person.address.inputValue()).toContain("unknown");
  await bring(person);
  await person.sees("Your browser has nothing for unknown.localhost");
});

test("a private tab gets its own copy, and the provider's site is offered when the site sends the tab there", async () => {
  reporting("/home");
  site.route("/work", ({ headers }, response) =>
    response
      .writeHead(302, { Location: headers.cookie?.includes("ticket") ? "/home" : at("id", "/login?back=1") })
      .end(),
  );
  site.route("/login", ({ headers }, response) =>
    headers.cookie?.includes("known")
      ? response
          .writeHead(302, { Location: setting("office", ["ticket=1; Path=/"], `<script>location = "/work"</script>`) })
          .end()
      : response.setHeader("Content-Type", "text/html").end("<title>Provider</title>"),
  );
  await theirs.openTab(setting("office", ["stale=1"]));
  await theirs.openTab(setting("id", ["known=1; HttpOnly"]));
  const person = await arrive();
  await person.menu(/^New private tab/);
  await person.page.locator(".address .place", { hasText: "Private" }).waitFor();
  await person.go(at("office", "/work"));
  await expect.poll(() => person.viewedTab()).toBe("Provider");
  await siteMenu(person, "Use my Chrome’s sign-in for this site…");
  expect(await person.role("checkbox", /^id\.localhost, where/).isChecked()).toBe(false);
  await person.press("Ask in Chrome");
  expect(await answer("Allow")).not.toContain("id.localhost");
  await person.press("Use it for id.localhost");
  await answer("Allow");
  await expect.poll(() => lastSeen("/home")?.cookies).toEqual(["stale=1", "ticket=1"]);

  await agent.ok("browser_navigate", { url: at("office", "/home"), newTab: true });
  await expect.poll(() => lastSeen("/home")?.cookies).toEqual([]);
});

test("a brought sign-in outlasts a restart, after which its cookies can be deleted", async () => {
  const person = await arrive();
  await person.go(shop("/account"));
  await bring(person);
  await person.sees("Copied for shop.localhost");
  await pillion.cli("quit");
  site.forget();
  await pillion.launch();
  const returned = await arrive();
  await expect.poll(() => lastSeen("/account")?.cookies).toContain(`session=${SESSION}`);
  await siteMenu(returned, "Delete this site’s cookies…");
  await returned.press("Delete");
  await expect.poll(() => lastSeen("/account")).toEqual({ cookies: [], stored: {} });
});
