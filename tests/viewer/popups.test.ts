import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FIELD, LAYOUT, useViewer } from "./person.ts";

const { site, arrive } = useViewer();

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

describe("pop-ups", () => {
  const EVENTS = `<script>for (const type of ["input", "change"]) addEventListener(type, (e) => saw(type, e.target.value))</script>`;
  const SELECT = `<select id="fruit"><option>Apple<optgroup label="Soft"><option disabled>Banana<option>Berry</optgroup>
    <option>&lt;img src=x&gt;<option hidden>Hidden${Array.from({ length: 500 }, (_, i) => `<option>Row ${i}`).join("")}</select>`;

  test("a select works by mouse and keys, and no click falls through its list", async () => {
    const person = await arrive();
    await person.visit(`${SELECT}<p id="under" style="height:400px" onclick="saw('under')"></p>${EVENTS}`);
    await person.click("fruit");
    await person.role("option", "<img src=x>").waitFor();
    expect(await person.role("option", "Hidden").count()).toBe(0);
    await person.audit("select");
    await person.role("option", "Banana").click({ force: true });
    await person.role("option", "Berry").click();
    await site.saw("change", "Berry");

    for (const [keys, value] of [
      [["ArrowUp"], "Apple"],
      [[..."row 42"], "Row 42"],
      [["End"], "Row 499"],
    ] as const) {
      await person.keys("Space");
      await person.role("listbox").waitFor();
      await person.keys(...keys, "Enter");
      await site.saw("change", value);
    }
    await person.click("fruit");
    await person.role("listbox").waitFor();
    await person.click("under");
    await person.role("listbox").waitFor({ state: "detached" });
    await person.keys("ArrowUp");
    await site.saw("change", "Row 498");
    expect(site.seen("input")).toEqual(["Berry", "Apple", "Row 42", "Row 499", "Row 498"]);
    expect(site.seen("under")).toEqual([]);
  });

  test("a select opens in place inside a cross-site frame, a shadow root, and from showPicker", async () => {
    const person = await arrive();
    const options = "<option>One<option>Two<option>Three</select>";
    const inner = site.page(
      `<body style="margin:0"><select style="width:100px;height:30px">${options}${EVENTS}${LAYOUT}`,
    );
    await person.visit(`<iframe src="${site.crossSite(inner)}" style="position:fixed;left:300px;top:200px;border:10px solid"></iframe>
      <span id="host"><template shadowrootmode="open"><select onchange="saw('open', value)">${options}</template></span>
      <span id="shut"><template shadowrootmode="closed"><select onchange="saw('closed', value)">${options}</template></span>
      <button id="opener" onclick="nextElementSibling.showPicker()">Pick</button><select onchange="saw('scripted', value)">${options}`);
    await site.saw(`layout ${new URL(inner).pathname}`);
    await person.hover([350, 225]);
    await person.click([350, 225]);
    const [left, top] = await person.at([310, 242]);
    await expect.poll(() => person.role("dialog").boundingBox()).toMatchObject({ x: left, y: top });
    await person.role("option", "Two").click();
    await site.saw("change", "Two");

    for (const [target, name] of Object.entries({ host: "open", opener: "scripted", shut: "closed" })) {
      await person.click(target);
      await person.role("option", "Three").click();
      await site.saw(name, "Three");
    }
  });

  test("a datalist suggests as the person types", async () => {
    const person = await arrive();
    await person.visit(
      `<input id="city" list="cities"><datalist id="cities"><option>Oslo<option>Osaka<option>Lima</datalist>${EVENTS}`,
    );
    await person.click("city");
    await person.role("option", "Lima").waitFor();
    await person.page.keyboard.type("os");
    await site.saw("input", "os");
    await expect.poll(() => person.role("option").allTextContents()).toEqual(["Oslo", "Osaka"]);
    await person.keys("ArrowDown", "ArrowDown", "Enter");
    await site.saw("change", "Osaka");
  });

  test("date, time and colour fields get pickers", async () => {
    const person = await arrive();
    await person.visit(`<input id="date" type="date" value="2024-02-10" max="2024-03-05"><input id="week" type="week" value="2021-W01">
      <input id="month" type="month" value="2024-02"><input id="both" type="datetime-local" value="2024-02-10T08:30">
      <input id="time" type="time" value="08:30"><input id="color" type="color">${EVENTS}`);
    const open = async (id: string) => {
      const { x, y, width, height } = person.box(id);
      await person.click([x + width - 10, y + height / 2]);
      await person.role("dialog").waitFor();
    };
    await open("date");
    expect(await person.role("button", "March 6, 2024").getAttribute("aria-disabled")).toBe("true");
    await person.press("February 29, 2024");
    await site.saw("change", "2024-02-29");
    await open("week");
    await person.keys("ArrowLeft", "Enter");
    await site.saw("change", "2020-W53");
    await open("month");
    await person.press("Next year");
    await person.press("May 2025");
    await site.saw("change", "2025-05");
    await open("both");
    await person.audit("date-picker");
    await person.press("February 12, 2024");
    await person.role("listbox", "Hour").getByText("17").click();
    await person.press("Done");
    await site.saw("change", "2024-02-12T17:30");
    await open("time");
    await person.role("listbox", "Minute").getByText("45").click();
    await person.press("Done");
    await site.saw("change", "08:45");
    await open("color");
    await person.role("textbox", "Hex colour").fill("12AB56");
    await site.saw("change", "#12ab56");
    await person.audit("color-picker");
  });

  test("the context menu acts on links, images and text, and gives way to the page's own", async () => {
    const person = await arrive();
    const picture = site.route("/dot.png", (_, response) => response.end(Buffer.from(PIXEL, "base64")));
    const next = site.page("<title>Next</title>");
    await person.visit(`<title>Menus</title><a href="${next}"><img id="image" src="${picture}" width="60" height="60"></a>${FIELD}
      <p id="own" oncontextmenu="saw('own menu'); return false">Own menu</p>`);
    const choose = async (target: string, item: string | RegExp) => {
      await person.click(target, { button: "right" });
      await person.role("menuitem", item).click();
    };
    await person.click("own", { button: "right" });
    await site.saw("own menu");
    await person.click("image", { button: "right" });
    await person.role("menuitem", "Copy link address").waitFor();
    await person.audit("context-menu");
    await person.keys("ArrowDown", "ArrowDown", "Enter");
    await expect.poll(() => person.clipboard()).toBe(next);

    await choose("field", /^Paste/);
    await site.saw("value", next);
    await choose("field", /^Select all/);
    await person.page.evaluate(() => navigator.clipboard.writeText("other"));
    await person.click([40, person.box("field").y + 8], { button: "right" });
    await person.role("menuitem", /^Cut/).click();
    await site.saw("value", "");
    await expect.poll(() => person.clipboard()).toBe(next);

    await choose("image", "Copy image");
    await expect
      .poll(() => person.page.evaluate("navigator.clipboard.read().then(([item]) => item.types)"))
      .toEqual(["image/png"]);
    const [saved] = await Promise.all([person.page.waitForEvent("download"), choose("image", "Save image")]);
    expect([saved.suggestedFilename(), readFileSync(await saved.path(), "base64")]).toEqual(["dot.png", PIXEL]);
    await choose("image", "Open link in new tab");
    await expect.poll(() => person.tabs()).toEqual(["Menus", "Next"]);
    expect(await person.viewedTab()).toBe("Menus");
  });
});
