import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../harness/index.ts";
import { type Person, PHONE, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const PAGE = `<title>Phone</title><meta name="viewport" content="width=device-width"><body style="height:4000px; background:#cfc">
  <button id="go" style="padding:20px" onclick="saw('clicked', event.pointerType)">Go</button>
  <input id="name" type="email" style="font-size:20px" oninput="saw('typed', value)"><script>
  saw("agent", /Mobile/.test(navigator.userAgent));
  onscroll = () => scrollY > 100 && saw("scrolled");
  visualViewport.onresize = () => visualViewport.scale > 1.3 && saw("pinched");
</script>`;

type Point = [x: number, y: number];

/** Moves fingers in straight lines across the viewer. */
async function gesture(person: Person, ...lines: [from: Point, to: Point][]): Promise<void> {
  const screen = await person.page.context().newCDPSession(person.page);
  for (let step = 0; step <= 8; step++) {
    const along = (from: number, to: number) => from + ((to - from) * step) / 8;
    const touchPoints = lines.map(([from, to], id) => ({ id, x: along(from[0], to[0]), y: along(from[1], to[1]) }));
    await screen.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("a phone gets its own layout, a mobile page, real touches and its keyboard", async () => {
  const person = await arrive(PHONE);
  await person.visit(PAGE);
  await site.saw("agent", true);
  // A finger is placed by the picture on show, and the blank tab before this page has another scale.
  await person.seesColour(204, 255, 204);
  expect((await person.address.boundingBox())?.y).toBeGreaterThan(600);
  await person.page.touchscreen.tap(...(await person.at("go")));
  await site.saw("clicked", "touch");
  expect(await person.page.locator("#keyboard:focus").count()).toBe(0);

  await person.page.touchscreen.tap(...(await person.at("name")));
  await person.page.locator("#keyboard[inputmode=email]:focus").waitFor();
  await person.page.keyboard.insertText("a@b.test");
  await person.page.locator("#keyboard").evaluate((field) => {
    field.dispatchEvent(new InputEvent("beforeinput", { inputType: "deleteContentBackward" }));
  });
  await site.saw("typed", "a@b.tes");

  await gesture(person, [
    [200, 500],
    [200, 150],
  ]);
  await site.saw("scrolled");
  await gesture(
    person,
    [
      [170, 300],
      [60, 300],
    ],
    [
      [220, 300],
      [330, 300],
    ],
  );
  await site.saw("pinched");
  await agent.ok("browser_snapshot");
  await person.audit("phone");
});

test("with the mobile setting off the page stays a desktop page: a tap clicks and a drag scrolls", async () => {
  const socket = await pillion.live();
  await socket.ask("setSetting", { key: "mobile", value: false });
  socket.close();
  const person = await arrive(PHONE);
  await person.visit(PAGE);
  await site.saw("agent", false);
  await person.page.touchscreen.tap(...(await person.at("go")));
  await site.saw("clicked", "mouse");
  await gesture(person, [
    [200, 500],
    [200, 150],
  ]);
  await site.saw("scrolled");
});

test("a phone is paired by the sharing page's link, has no settings and no files, and is revoked", async () => {
  const owner = await arrive();
  await owner.visit(`<body style="background:#0f0">`);
  await owner.settings("Sharing");
  await owner.role("textbox", "Address to listen on").fill(`127.0.0.1:${await freePort()}`);
  await owner.role("checkbox", "Let paired devices watch and take over").click();
  await owner.press("Show a QR code");
  await owner.role("img", "QR code of the pairing link").waitFor();
  await owner.audit("sharing");
  const link = (await owner.page.locator(".invite code").textContent()) ?? "";

  const phone = await arrive({ ...PHONE, ignoreHTTPSErrors: true }, link);
  await phone.seesColour(0, 255, 0);
  expect(phone.page.url()).not.toContain("#");
  await phone.page.goto("about:blank");
  await phone.page.goto(link);
  await phone.seesColour(0, 255, 0);
  await owner.sees("Connected now");

  const secret = join(pillion.folder("disk"), "secret.html");
  writeFileSync(secret, `<title>Secret</title><body style="background:#f00">`);
  for (const typed of [secret, `FILE://${secret}`, `view-source:file://${secret}`]) {
    await phone.go(typed);
    await phone.sees("can only be opened there");
    await phone.press("Dismiss");
  }
  await owner.go(secret);
  await owner.seesColour(255, 0, 0);
  await phone.sees("This tab cannot be shown");
  expect(await phone.page.content()).not.toMatch(/secret/i);
  const lastPicture = await phone.canvas.evaluate((canvas: HTMLCanvasElement) => {
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    probe?.drawImage(canvas, -50, -50);
    return probe?.getImageData(0, 0, 1, 1).data[0];
  });
  expect(lastPicture).toBeLessThan(50);
  await owner.settings("Sharing");
  await phone.press("Menu");
  expect(await phone.role("menuitem").allTextContents()).not.toContainEqual(
    expect.stringMatching(/Settings|Window mode/),
  );

  const late = await arrive({ ignoreHTTPSErrors: true }, link);
  await late.sees("This link does not open Pillion");
  await owner.press("Revoke…");
  await owner.press("Revoke");
  await phone.sees("This link does not open Pillion");
});
