// How the controls of the settings behave: the focus, refusals, and what is not saved.
import { mkdirSync, readFileSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../harness/index.ts";
import { FIELD, type Person, useViewer } from "./person.ts";

const { pillion, site, arrive } = useViewer();

const file = () => join(pillion.home, "settings.json");
const stored = () => JSON.parse(readFileSync(file(), "utf8"));

async function enter(person: Person, name: string, text: string): Promise<void> {
  await person.role("textbox", name).fill(text);
  await person.keys("Tab");
}

/** Presses a button with the keyboard, and waits until what has the focus then says this. */
async function pressing(person: Person, button: string, focused: RegExp): Promise<void> {
  await person.role("button", button).first().press("Enter");
  const words = () =>
    person.page.locator(".settings :focus").evaluate((element) => element.ariaLabel ?? element.textContent);
  await expect.poll(words, { timeout: 60_000 }).toMatch(focused);
}

test("the focus stays at its place when a button is replaced, disabled or removed", async () => {
  const person = await arrive();
  await person.visit("");
  await person.settings("Browser");
  await pressing(person, "Clear…", /^Clear everything$/);
  await pressing(person, "Cancel", /^Clear…$/);
  await pressing(person, "Close browser", /^Close the browser now/);
  await person.keys("Tab");
  await person.role("button", "Clear…").and(person.page.locator(":focus")).waitFor();

  await person.settings("Agents");
  for (const name of ["a.test", "b.test"]) {
    await person.role("textbox", "Site").fill(name);
    await person.press("Allow");
    await person.role("combobox", name).waitFor();
  }
  await pressing(person, "Forget a.test", /^b\.test/);

  await person.settings("Saved sign-ins");
  await person.press("Add a sign-in");
  await pressing(person, "Cancel", /^Add a sign-in$/);
  await person.settings("Advanced");
  await pressing(person, "Run the checks", /^Run the checks$/);
  await person.keys("Escape");
  await person.role("navigation", "Settings").waitFor({ state: "detached" });
});

test("Escape closes the settings wherever the focus is, after what lies over them, and the page gets the keys", async () => {
  const person = await arrive();
  await person.visit(FIELD);
  await person.click("field");
  const settings = person.role("navigation", "Settings");
  for (const moveFocus of [() => person.page.locator(".settings h2").click(), () => person.address.focus()]) {
    await person.settings("Browser");
    await person.press("Menu");
    await person.keys("Escape");
    await person.role("menu").waitFor({ state: "detached" });
    await moveFocus();
    await person.keys("Escape");
    await settings.waitFor({ state: "detached" });
  }
  await person.settings("Live view");
  await person.role("textbox", "Picture quality").fill("44");
  await person.keys("Escape");
  await expect.poll(stored).toMatchObject({ quality: 44 });
  await person.keys("x");
  await site.saw("value", "x");
});

test("a refusal goes with its cause, and its value never looks saved", async () => {
  const person = await arrive();
  const problem = person.page.locator(".settings .problem");
  await person.settings("Advanced");
  await enter(person, "Browser program", join(pillion.root, "missing"));
  await person.sees("There is no program at");
  await person.role("textbox", "Browser program").fill("");
  await problem.waitFor({ state: "detached" });

  await person.settings("Agents");
  await enter(person, "Folders that agents may upload from", file());
  await person.sees("is a file. Choose a folder.");
  await person.keys("Escape");
  await person.settings("Agents");
  await person.sees("This value is not saved.");
  await person.role("button", "Show the saved one").scrollIntoViewIfNeeded();
  await person.audit("settings-unsaved");
  await person.press("Show the saved one");
  expect(await person.role("textbox", "Folders that agents may upload from").inputValue()).toBe("");

  await person.settings("Live view");
  const whole = readFileSync(file(), "utf8");
  writeFileSync(file(), "{ oops }");
  await person.sees("Agents are stopped");
  await enter(person, "Picture quality", "33");
  await person.role("checkbox", "Show mobile pages on a phone").click();
  await expect.poll(() => problem.count()).toBe(2);
  writeFileSync(file(), whole);
  await expect.poll(() => problem.count()).toBe(0);
  expect(await person.role("checkbox", "Show mobile pages on a phone").isChecked()).toBe(true);
  await person.press("Save");
  await expect.poll(stored).toMatchObject({ quality: 33 });
});

test("a lasting answer that is refused says why, and shows the one in force", async () => {
  const person = await arrive();
  await person.settings("Agents");
  await person.role("textbox", "Site").fill("a,b.localhost");
  await person.press("Allow");
  await person.sees("“a,b.localhost” is not a site");
  await person.role("textbox", "Site").fill("shop.test");
  await person.role("alert").waitFor({ state: "detached" });
  await person.press("Allow");
  const answer = person.role("combobox", "shop.test");
  await answer.waitFor();

  const grants = join(pillion.home, "grants.json");
  renameSync(grants, `${grants}.aside`);
  mkdirSync(grants);
  await answer.selectOption("Never");
  await person.role("alert").waitFor();
  expect(await answer.inputValue()).toBe("true");
  rmdirSync(grants);
  renameSync(`${grants}.aside`, grants);
});

test("a QR code is shown for as long as it works", async () => {
  const person = await arrive();
  await person.settings("Sharing");
  await enter(person, "Address to listen on", `127.0.0.1:${await freePort()}`);
  await person.role("checkbox", "Let paired devices watch and take over").click();
  const link = person.page.locator(".invite code");
  const pair = async () => {
    await arrive({ ignoreHTTPSErrors: true }, await link.innerText());
    await person.sees("Connected now");
    await link.waitFor({ state: "detached" });
  };
  await person.press("Show a QR code");
  await pair();

  await person.press("Show a QR code");
  await person.press("Revoke…");
  await person.press("Revoke");
  await person.page.getByText("Connected now").waitFor({ state: "detached" });
  await person.settings("Browser");
  await person.settings("Sharing");
  await pair();

  await person.press("Show a QR code");
  await link.waitFor();
  await enter(person, "Host names of a tunnel or proxy", "pillion.test");
  await link.waitFor({ state: "detached" });
});
