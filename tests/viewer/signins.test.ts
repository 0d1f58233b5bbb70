import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tabOf } from "../harness/index.ts";
import { codeOf, saveSignIn } from "../harness/secrets.ts";
import { type Person, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const FORM = `<title>Sign in</title><meta name="viewport" content="width=device-width">
  <form onsubmit="saw('sent', [u.value, p.value]); return false">
  <input id=u aria-label=User><input id=p type=password aria-label=Password oninput="saw('typed', value)"><button>Go</button></form>`;
const fill = (secret: string) => ({ actions: [{ op: "set_value", label: "Password", secret }] });
const saved = async () => JSON.parse(await pillion.cli("secret", "list", "--json"));

async function importFile(person: Person, csv: string): Promise<void> {
  const chooser = person.page.waitForEvent("filechooser");
  await person.press("Import…");
  await (await chooser).setFiles({ name: "passwords.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });
}

async function signIn(person: Person, password: string): Promise<void> {
  await person.click("u", { clickCount: 3 });
  await person.page.keyboard.type("bea");
  await person.keys("Tab");
  await person.page.keyboard.type(`${password}\n`);
  await site.saw("sent", ["bea", password]);
}

test("the settings add, change, import and remove sign-ins, and lose nothing typed over a mistake", async () => {
  const person = await arrive();
  await person.settings("Saved sign-ins");
  await person.press("Add a sign-in");
  const typed = { Name: "forum", Sites: "http://forum.test", "User name": "<b>ann</b>", Password: "f0rum-secret" };
  const field = (label: string) => person.page.getByLabel(label, { exact: true });
  for (const [label, value] of Object.entries(typed)) await field(label).fill(value);
  await field("TOTP key").fill("jbsw y3dp ehpk 3pxp");
  await person.press("Save");
  await person.sees("http://forum.test is not encrypted");
  await person.audit("sign-in-form");
  await field("Sites").fill("forum,test");
  await person.role("alert").waitFor({ state: "detached" });
  await person.press("Save");
  await person.sees("“forum,test” is not a site");
  await field("Sites").fill("forum.test,");
  await person.press("Save");
  await person.sees("<b>ann</b> · https://forum.test · with codes");

  await person.press("Edit forum");
  await field("Sites").fill("other.test");
  await person.press("Save");
  await person.sees("Changing the sites of forum needs its password again.");
  await field("Password").fill(typed.Password);
  await person.press("Save");
  await person.sees("https://other.test · with codes");

  const csv = "name,url,username,password\nMail,https://mail.test/in,ann,m4il-secret\n";
  await importFile(person, csv);
  await person.sees("Added 1, updated 0, unchanged 0. Delete the file now");
  await importFile(person, `${csv}App,android://a@b/,ann,x\n`);
  await person.sees("Added 0, updated 0, unchanged 1. Not everything was imported");
  await person.sees("Line 3: “App” skipped: it names no HTTPS site");
  await person.sees("ann · https://mail.test");
  await person.audit("sign-ins");

  await person.role("button", "Remove…").first().click();
  await person.press("Remove");
  await expect.poll(saved).toMatchObject([{ name: "mail" }]);
});

test("signing in during a take-over offers to save it, and an agent that must ask then fills it", async () => {
  const person = await arrive();
  const url = await person.visit(FORM);
  await signIn(person, "n0t-held");
  const tab = tabOf(
    await agent.ok("browser_tabs", { action: "claim", tab: (await pillion.live()).state?.tabs[0]?.id }),
  );
  expect(await person.role("region", "Save this sign-in for agents?").count()).toBe(0);

  await person.press("Take over");
  await person.role("button", "Hand back").first().waitFor();
  await person.shows(url);
  await signIn(person, "b3a-secret");
  await person.role("checkbox", "Ask me at each use").check();
  await person.audit("sign-in-offer");
  await person.press("Save");
  await person.sees("Saved as 127.0.0.1.");
  await person.role("button", "Hand back").first().click();

  await agent.call("browser_snapshot", { tab });
  site.forget();
  expect(await agent.ok("browser_navigate", { url })).toContain('127.0.0.1.password (user "bea")');
  const filling = agent.ok("browser_act", fill("127.0.0.1.password"));
  await person.sees(/sign in with 127.0.0.1\?/);
  await person.audit("sign-in-approval");
  await person.press("Allow");
  await filling;
  await site.saw("typed", "b3a-secret");
  await person.press("Timeline");
  await person.sees("with 127.0.0.1.password");
  await pillion.cli("secret", "remove", "127.0.0.1");
});

test("a changed password is offered for update, also when another sign-in has it", async () => {
  await saveSignIn(pillion, "club", { site: site.url(), username: "bea", password: "0ld-secret" });
  await saveSignIn(pillion, "bank", { site: "bank.test", username: "bea", password: "sh4red-secret" });
  const person = await arrive();
  const url = await person.visit(FORM);
  await agent.ok("browser_tabs", { action: "claim", tab: (await pillion.live()).state?.tabs[0]?.id });
  await person.press("Take over");
  await person.role("button", "Hand back").first().waitFor();
  await person.shows(url);
  await signIn(person, "sh4red-secret");
  await person.sees("Update the password of club?");
  await person.press("Save");
  await person.sees("Saved as club.");
  await person.role("button", "Hand back").first().click();
  for (const name of ["club", "bank"]) await pillion.cli("secret", "remove", name);
});

test("a renamed sign-in keeps its password, and its flows go on working", async () => {
  await saveSignIn(pillion, "old", { site: site.url(), username: "di", password: "r3named-secret" });
  await saveSignIn(pillion, "taken", { site: "taken.test", password: "t4ken-secret" });
  const steps = [
    { op: "navigate", url: site.page(FORM) },
    { op: "set_value", target: { role: "textbox", name: "Password" }, secret: "old.password" },
  ];
  const flow = join(pillion.folder("pillion/flows"), "enter.json");
  const text = `// Mine\n${JSON.stringify({ version: 1, params: {}, steps })}`;
  writeFileSync(flow, text);
  const person = await arrive();
  await person.settings("Saved sign-ins");
  await person.press("Edit old");
  const rename = async (name: string) => {
    await person.role("textbox", "Name").fill(name);
    await person.keys("Enter");
  };
  await rename("taken");
  await person.sees("A sign-in named taken exists.");
  await rename("new");
  await person.sees("These flows now use the new name: enter.");
  await person.role("button", "Edit new").waitFor();
  await person.page.locator(".settings :focus").waitFor();
  expect(readFileSync(flow, "utf8")).toBe(text.replace("old.password", "new.password"));
  await pillion.cli("run", "enter");
  await site.saw("typed", "r3named-secret");
  for (const name of ["new", "taken"]) await pillion.cli("secret", "remove", name);
});

test("the person fills a sign-in and its code from a phone, but not where an agent has run script", async () => {
  const totp = "JBSWY3DPEHPK3PXP";
  await saveSignIn(pillion, "shop", { site: site.url(), username: "cy", password: "sh0p-secret", totp });
  const person = await arrive({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });
  const choose = async () => {
    await person.press("Fill a saved sign-in");
    await person.role("menuitem", "cy (shop)").click();
  };
  await person.visit(FORM);
  await choose();
  await site.saw("typed", "sh0p-secret");
  await person.audit("phone-sign-in");

  await person.visit(`<meta name="viewport" content="width=device-width">
    <input autocomplete=one-time-code oninput="saw('code', value)">`);
  await choose();
  const code = await site.saw("code");
  expect([codeOf(totp), codeOf(totp, -1)]).toContain(code);

  site.forget();
  await person.visit(FORM);
  await agent.ok("browser_tabs", { action: "claim", tab: (await pillion.live()).state?.tabs[0]?.id });
  await agent.ok("browser_eval", { expression: "1" });
  await choose();
  await person.sees("An agent’s script or mock may be in this page.");
  expect(site.seen("typed")).toEqual([]);
});

test("an import's report is in view, however long the list has become", async () => {
  const person = await arrive();
  await person.settings("Saved sign-ins");
  const rows = Array.from({ length: 60 }, (_, n) => `Site ${n},https://s${n}.test,ann,s3cret-${n}\n`);
  await importFile(person, `name,url,username,password\n${rows.join("")}`);
  await person.sees("https://s59.test");
  const box = await person.page.getByText("Added 60").boundingBox();
  expect(box?.y).toBeGreaterThan(0);
  expect(box?.y).toBeLessThan(600);
  await person.audit("sign-ins-imported");
});
