// The kinds of file that came after the first release, as each later one stored them, work in today's build.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openRefund, recorded, Shop, sendRefund } from "../flows/shop.ts";
import { freePort, refOf, tabOf, until, useSite } from "../harness/index.ts";
import { codeOf, saveSignIn } from "../harness/secrets.ts";
import { RELEASES } from "./releases.ts";
import { ReleasedPillion } from "./upgrade.ts";

const site = useSite();

describe.for(RELEASES.slice(1))("release %s", (commit) => {
  test("its sign-ins are listed and filled", async () => {
    const pillion = await ReleasedPillion.serve(commit);
    const totp = "JBSWY3DPEHPK3PXP";
    const url = site.page(`<form onsubmit="saw('sent', [who.value, word.value, code.value]); return false">
      <label>User <input id="who"></label><label>Password <input id="word" type="password"></label>
      <label>Code <input id="code" autocomplete="one-time-code"></label><button>Sign in</button></form>`);
    await saveSignIn(pillion, "shop", { site: new URL(url).origin, username: "ann", password: "tall-oak-41", totp });
    const listed = await pillion.cli("secret", "list");

    await pillion.upgrade();
    expect(await pillion.cli("secret", "list")).toBe(listed);
    const agent = await pillion.httpAgent();
    await agent.ok("browser_navigate", { url });
    const fill = (label: string, part: string) => ({ op: "set_value", label, secret: `shop.${part}` });
    const submit = { op: "click", role: "button", name: "Sign in" };
    await agent.ok("browser_act", {
      actions: [fill("User", "username"), fill("Password", "password"), fill("Code", "code"), submit],
    });
    expect(await site.saw("sent")).toEqual([
      "ann",
      "tall-oak-41",
      expect.toBeOneOf([-1, 0, 1].map((periods) => codeOf(totp, periods))),
    ]);
  });

  test("its flows run, and its batch results keep a row from being sent again", async () => {
    const pillion = await ReleasedPillion.serve(commit);
    const shop = new Shop(site);
    const agent = await pillion.httpAgent();
    await agent.ok("browser_navigate", { url: shop.open() });
    await agent.ok("browser_emulate", { colorScheme: "dark" });
    await agent.ok("browser_act", { actions: [openRefund] });
    await agent.ok("browser_wait", { text: "Amount" });
    await agent.ok("browser_act", { actions: sendRefund });
    await agent.ok("browser_flow", { action: "save", name: "refund", params: recorded });
    const rows = join(pillion.folder("work"), "rows.csv");
    writeFileSync(rows, "customer,amount\nAcorn Mill,1\n");
    await pillion.cli("run", "refund", "--each", rows);
    const file = () => readFileSync(join(pillion.home, "flows/refund.json"), "utf8");
    const [saved, shown] = [file(), await pillion.cli("flow", "show", "refund")];

    await pillion.upgrade();
    expect(await pillion.cli("flow", "show", "refund")).toBe(shown);
    shop.open();
    writeFileSync(rows, "customer,amount\nCedar Works,2\nAcorn Mill,1\n");
    expect(await pillion.cli("run", "refund", "--each", rows)).toContain("2 of 2 rows are done");
    expect(shop.refunds).toEqual(["Cedar Works 2"]);
    expect(file()).toBe(saved);
  });

  test("its profiles keep their own cookies and tabs, and no ref is given again", async () => {
    const pillion = await ReleasedPillion.serve(commit, { profiles: ["work"] });
    const account = site.route("/account", ({ headers }, response) =>
      response.setHeader("Content-Type", "text/html").end(`<button>Hello ${headers.cookie ?? "nobody"}</button>`),
    );
    const signIn = site.route("/sign-in", (_, response) =>
      response.writeHead(302, { "Set-Cookie": "who=ann; Max-Age=86400", Location: account }).end(),
    );
    const before = await (await pillion.httpAgent()).ok("browser_navigate", { url: signIn, browser: "work" });

    await pillion.upgrade();
    const agent = await pillion.httpAgent();
    const after = await agent.ok("browser_snapshot", { tab: tabOf(before) });
    const numberIn = (reply: string) => Number(refOf(reply, 'button "Hello who=ann"').slice(1));
    expect(numberIn(after)).toBeGreaterThan(numberIn(before));
    expect(await agent.ok("browser_navigate", { url: account, browser: "pillion", newTab: true })).toContain("nobody");
  });

  test("the person still holds a tab, its request is open, and its failure has a reason", async () => {
    const pillion = await ReleasedPillion.serve(commit);
    const ann = await pillion.httpAgent({ agent: "ann" });
    await ann.fails("browser_navigate", { url: `http://127.0.0.1:${await freePort()}/` });
    const tab = tabOf(await ann.ok("browser_navigate", { url: site.page("<h1>Captcha</h1>") }));
    await ann.ok("browser_ask_user", { message: "Solve this", timeoutMs: 1 });

    await pillion.upgrade();
    const again = await pillion.httpAgent({ agent: "ann" });
    expect(await again.fails("browser_snapshot")).toMatch(/^USER_TOOK_OVER/);
    const person = await (await pillion.live()).view(tab);
    expect(person.state?.requests).toEqual([{ agent: "ann", message: "Solve this", tab }]);
    expect(await person.ask("timeline", { limit: 99 })).toContainEqual(
      expect.objectContaining({ reason: "NAVIGATION_FAILED", detail: "ERR_CONNECTION_REFUSED" }),
    );
    await person.ask("handBack", { note: "Solved" });
    await until("the hand-back", () => person.state?.requests.length === 0);
    expect(await again.ok("browser_tabs")).toContain('Their note: "Solved"');
  });
});
