import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withSaw } from "../harness/index.ts";
import { FIELD, LAYOUT, useViewer } from "./person.ts";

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
  await person.sees("Save this sign-in for agents?");
  await person.press("Not now");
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

test("a stopped run shows its values and the site's reason, and goes on after the person's own step", async () => {
  const person = await arrive();
  let label = "Send";
  site.route("/mend", (_, response) =>
    response.setHeader("Content-Type", "text/html").end(
      withSaw(`<label>Town <input id=town></label><p id=note role=status></p><button style="position: fixed; inset: 200px auto auto 0; width: 200px; height: 80px"
        onclick="saw('sent', town.value); note.className = town.value == 'Nowhere' ? 'error' : ''; note.textContent = note.className ? 'No such town' : 'Parcel sent'">${label}</button>${LAYOUT}`),
    ),
  );
  const steps = [
    { op: "navigate", url: site.url("/mend") },
    { op: "set_value", target: { role: "textbox", name: "Town" }, value: "{{town}}" },
    { op: "click", target: { role: "button", name: "Send" }, expect: { appears: "Parcel sent" } },
  ];
  const file = join(pillion.folder("pillion/flows"), "parcel.json");
  writeFileSync(file, JSON.stringify({ version: 2, params: { town: "Marby" }, steps }));
  const run = async (town: string) => {
    await person.menu(/^Flows/);
    await person.role("button", "parcel").click();
    await person.sees("Proved when “Parcel sent” appears.");
    await person.role("textbox", "town").fill(town);
    await person.press("Run");
  };

  await run("Nowhere");
  await person.sees(/stopped at step 3 of 3.*That step was sent\. The site says: “No such town”/);
  await person.audit("flow-stopped");
  await person.press("Close");

  label = "Post";
  await run("Elm");
  await person.sees(/Click “Send”.*That step was not sent/);
  await person.shows(site.url("/mend"));
  await person.click([100, 240]);
  await site.saw("sent", "Elm");
  await person.press("I did it, continue");
  await person.press("Save my steps in the flow");
  await expect.poll(() => readFileSync(file, "utf8")).toContain('"name": "Post"');
  expect(site.seen("sent")).toEqual(["Nowhere", "Elm"]);
  await person.press("Close");
});

test("a recording keeps the hover that opened a menu, and a take-over pauses its replay", async () => {
  const person = await arrive();
  const url =
    await person.visit(`<button id="more" onmouseenter="saw('opened'); document.body.insertAdjacentHTML('beforeend',
    '<button style=&quot;position: fixed; inset: 30px auto auto 0; width: 200px; height: 80px&quot; onclick=saw(&quot;archived&quot;)>Archive</button>')">More</button>`);
  await person.record();
  await person.shows(url);
  await person.hover([400, 300]);
  await person.hover([person.box("more").x + 9, person.box("more").y + 9]);
  await site.saw("opened");
  await person.click([60, 70]);
  await site.saw("archived");
  await person.press("Finish");
  await person.role("textbox", "Name this flow").fill("archive");
  await person.press("Save");
  await person.sees("Point at “More”");

  const [html, held] = [await (await fetch(url)).text(), site.hold(new URL(url).pathname)];
  site.forget();
  await person.press("Run");
  const response = await held;
  await person.press("Take over");
  site.route(new URL(url).pathname, (_, again) => again.setHeader("Content-Type", "text/html").end(html));
  response.setHeader("Content-Type", "text/html").end(html);
  await person.sees(/waits at step 1 of 3 until you hand back/);
  await person.press(/^Hand back/);
  await person.sees("archive is done.");
  await site.saw("archived");
  await person.press("Close");
});
