import { expect, test } from "vitest";
import { FIELD, type Person, PHONE, useViewer } from "./person.ts";

const { site, arrive } = useViewer();

const TABLET = { ...PHONE, viewport: { width: 900, height: 700 } };
const MOBILE = `<meta name="viewport" content="width=device-width"><body style="background:#cfc">`;

const tap = async (person: Person, id: string) => person.page.touchscreen.tap(...(await person.at(id)));

test.each([
  ["phone", PHONE],
  ["tablet", TABLET],
])("a %s types, keeps a composition in its field, guards passwords, and pastes by a long press", async (_, screen) => {
  const person = await arrive(screen);
  await person.visit(`${MOBILE}<style>input{font-size:20px;margin:10px}</style><input id="user"><input id="secret" type="password">
    <script>oninput = () => saw("values", [user.value, secret.value])</script>`);
  await person.seesColour(204, 255, 204);
  const system = await person.page.context().newCDPSession(person.page);
  await tap(person, "user");
  const field = person.page.locator("textarea.keyboard:focus");
  expect(await field.getAttribute("autocorrect")).toBe("off");
  await system.send("Input.imeSetComposition", { text: "ann", selectionStart: 3, selectionEnd: 3 });
  await site.saw("values", ["ann", ""]);

  await tap(person, "secret");
  await person.page.locator("input.keyboard[type=password]:focus").waitFor();
  await person.page.keyboard.insertText("pw");
  await site.saw("values", ["ann", "pw"]);

  await person.page.evaluate(() => navigator.clipboard.writeText("+pasted"));
  const [x, y] = await person.at("user");
  await system.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await person.role("menuitem", /^Paste/).waitFor();
  await system.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await person.role("menuitem", /^Paste/).tap();
  await site.saw("values", ["ann+pasted", "pw"]);
});

test("a phone shows the page at full size beside a desktop viewer, and the host in its address bar", async () => {
  const desktop = await arrive();
  const url = await desktop.visit(`${MOBILE}${FIELD.replace("80", "10")}<script>
    setInterval(() => saw("scale", visualViewport.scale + " " + visualViewport.width), 100)</script>`);
  const phone = await arrive(PHONE);
  const readable = async () => {
    await phone.shows(url);
    await expect.poll(() => site.seen("scale").at(-1)).toBe("1 390");
  };
  await readable();
  expect(await phone.address.inputValue()).toBe(new URL(url).host);
  await desktop.page.setViewportSize({ width: 1100, height: 700 });
  await desktop.click([200, 300]);
  await desktop.shows(url);
  await expect.poll(async () => (await phone.canvas.boundingBox())?.height).toBeLessThan(300);
  await phone.canvas.tap();
  await readable();
  await phone.address.tap();
  await expect.poll(() => phone.address.inputValue()).toBe(url);
});
