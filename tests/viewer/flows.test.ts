import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FIELD, useViewer } from "./person.ts";

const { pillion, site, arrive } = useViewer();

test("the person records a job across a frame, marks a parameter, drops a step, and runs it from the form", async () => {
  const person = await arrive();
  const frame = site.page(
    `<button style="width:100%;height:90px" onclick="confirm('Sure?') && saw('sent')">Send</button>`,
  );
  const url =
    await person.visit(`<label>Town ${FIELD}</label><label><input id="gift" type="checkbox" onchange="saw('gift', checked)">Gift</label>
    <button id="help" onclick="saw('help')">Help</button><iframe id="frame" title="Order" src="${site.crossSite(frame)}"></iframe>`);
  await person.record();
  await person.shows(url);
  await person.click("field");
  await person.page.keyboard.type("Marbx");
  await person.keys("Backspace", "y", "Enter");
  await site.saw("submitted");
  await person.click("gift");
  await person.click("help");
  await person.click([person.box("frame").x + 60, person.box("frame").y + 50]);
  await person.press("OK");
  await site.saw("sent");
  await person.audit("flow-recording");
  await person.press("Finish");
  await person.role("textbox", "Name this flow").fill("order");
  await person.press("Save");

  const steps = () => person.page.locator(".flow-steps > li > .words").allTextContents();
  await expect
    .poll(steps)
    .toEqual(
      [
        `Open ${url}`,
        "Enter “Marby” in “Town”",
        "Press “enter”",
        "Tick “Gift”",
        "Click “Help”",
        "Click “Send”",
        "Answer the page’s question with OK",
      ].map((words) => expect.stringContaining(words)),
    );
  await person.press("Make a parameter in step 2");
  await person.role("textbox", "The parameter’s name").fill("town");
  await person.audit("flow-steps");
  await person.press("Save");
  await person.role("button", "Drop…").nth(4).click();
  await person.press("Drop the step");
  await expect.poll(steps).toHaveLength(6);
  await person.role("textbox", "Name").fill("gift order");
  await person.press("Rename");
  await person.role("heading", "gift order").waitFor();

  site.forget();
  await person.role("textbox", "town").fill("Elm {{x}}");
  await person.press("Run");
  await person.sees("gift order is done.");
  await site.saw("sent");
  expect(["value", "gift", "help"].map((name) => site.seen(name).at(-1))).toEqual(["Elm {{x}}", true, undefined]);
  await person.audit("flow-done");
  await person.press("Close");
});

test("a typed password becomes a request to the person, which the replay waits for", async () => {
  const person = await arrive();
  const url = await person.visit(`<label>Password <input id="key" type="password"></label>
    <button id="go" onclick="saw('password', key.value)">Sign in</button>`);
  await person.record();
  await person.shows(url);
  await person.click("key");
  await person.page.keyboard.type("tall-oak-4471");
  await person.click("go");
  await site.saw("password", "tall-oak-4471");
  await person.press("Finish");
  await person.role("textbox", "Name this flow").fill("enter");
  await person.press("Save");
  await person.sees("Ask you: ");
  expect(readFileSync(join(pillion.home, "flows/enter.json"), "utf8")).not.toContain("oak");

  site.forget();
  await person.press("Run");
  await person.sees(/Enter "Password"/);
  await person.role("button", /^Hand back/).waitFor();
  await person.shows(url);
  await person.click("key");
  await person.page.keyboard.type("short-elm-9");
  await person.press(/^Hand back/);
  await site.saw("password", "short-elm-9");
  await person.sees("enter is done.");
});
