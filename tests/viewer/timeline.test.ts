import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../harness/index.ts";
import { type Person, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const STORY = [
  [
    "Opened Cart on 127.0.0.1",
    "Clicked Pay <i>now on 127.0.0.1",
    "Waited for Paid to appear on 127.0.0.1",
    "Ran a script in Cart on 127.0.0.1",
    "Did not work: Clicked something on 127.0.0.1",
    "That part of the page was gone.",
    "Did not work: Clicked Refund on 127.0.0.1",
    "Nothing like that was on the page.",
    "You took over",
    "You handed back with the note <b>Go on",
    "Asked for your help: Check the total",
    "You handed back",
  ],
  ["Read Cart on 127.0.0.1"],
];

test("the timeline tells each turn in plain words, enlarges its pictures, exports the same, and is cleared", async () => {
  const person = await arrive();
  await person.press("Timeline");
  const pictures = (count: number) => expect.poll(() => person.page.locator(".thumbnail img").count()).toBe(count);
  const url = site.page(`<title>Cart</title><button onclick="this.after('Paid')">Pay &lt;i>now</button>`);
  await agent.ok("browser_navigate", { url });
  await pictures(1);
  const reply = await agent.ok("browser_act", { actions: [{ op: "click", role: "button", name: "Pay <i>now" }] });
  await pictures(2);
  await agent.ok("browser_wait", { text: "Paid" });
  await agent.ok("browser_eval", { expression: "document.querySelector('button').remove()" });
  await agent.fails("browser_act", { actions: [{ op: "click", ref: /e\d+/.exec(reply)?.[0] }] });
  await agent.fails("browser_act", { actions: [{ op: "click", role: "button", name: "Refund" }] });
  await person.press("Take over");
  await person.role("textbox", "Note for the agent (optional)").fill("<b>Go on");
  await person.press("Hand back");
  await person.role("button", "Take over").waitFor();
  const asking = agent.ok("browser_ask_user", { message: "Check the total" });
  await person.press("Hand back");
  await asking;
  await agent.ok("browser_manage", { action: "end_turn" });
  await agent.ok("browser_snapshot");

  const turnsIn = (root: Element) =>
    [...root.querySelectorAll("section")].map((turn) => [...turn.querySelectorAll("li p")].map((p) => p.textContent));
  await expect.poll(() => person.page.locator(".steps").evaluate(turnsIn)).toEqual(STORY);
  await person.audit("timeline");

  const isMarked = () =>
    person.page.locator(".enlarged img").evaluate(async (image: HTMLImageElement) => {
      await image.decode();
      const canvas = new OffscreenCanvas(200, 60).getContext("2d");
      canvas?.drawImage(image, 0, 0);
      const pixels = canvas?.getImageData(0, 0, 200, 60).data ?? [];
      return pixels.some((red, i) => i % 4 === 0 && red - (pixels[i + 2] ?? 0) > 120);
    });
  await person.role("button", "Enlarge the picture").first().click();
  expect(await isMarked()).toBe(false);
  await person.keys("ArrowRight");
  await expect.poll(isMarked).toBe(true);
  await person.audit("timeline-picture");
  await person.keys("Escape");

  const [file] = await Promise.all([person.page.waitForEvent("download"), person.press("Export")]);
  const exported = await person.page.context().newPage();
  await exported.setContent(readFileSync(await file.path(), "utf8"));
  expect(await exported.locator("main").evaluate(turnsIn)).toEqual(STORY);
  expect(
    await exported
      .locator("img")
      .first()
      .evaluate((image: HTMLImageElement) => image.naturalWidth),
  ).toBeGreaterThan(320);
  await exported.close();

  pillion.writeSettings({ lang: "zh-CN" });
  await person.sees("网页的那一部分已不存在。");
  await person.press("清除");
  await person.press("清除所有步骤");
  await person.sees("智能体做的每一步都会显示在这里。");
  pillion.writeSettings({ lang: "" });
});

const lines = (person: Person) => person.page.locator(".steps li p").allTextContents();

test("a step names its keys, its option and its dialog, but nothing that was typed", async () => {
  const person = await arrive();
  await person.press("Timeline");
  const url =
    site.page(`<form onsubmit="confirm('Order {object} for $&?'); return false"><input aria-label="Code"></form>
    <select aria-label="Size"><option>Small<option value="l">Large</select>`);
  await agent.ok("browser_navigate", { url, newTab: true });
  const actions = [
    { op: "select", label: "Size", value: "l" },
    { op: "press", label: "Code", value: "4 7 ctrl+a enter" },
    { op: "accept", ref: "dialog" },
  ];
  await agent.ok("browser_act", { actions });
  await expect
    .poll(async () => (await lines(person)).slice(-3))
    .toEqual([
      "Chose “Large” in Size on 127.0.0.1",
      "Pressed Control+a, Enter in Code on 127.0.0.1",
      "Accepted the dialog “Order {object} for $&?” on 127.0.0.1",
    ]);
});

test("an approval comes before the step that it refused, and a closed request is listed once", async () => {
  pillion.writeSettings({ approval: "ask" });
  onTestFinished(() => pillion.writeSettings({ approval: "host" }));
  const person = await arrive();
  await person.press("Timeline");
  const refused = agent.fails("browser_navigate", { url: site.page("Shop"), newTab: true });
  await person.press("Not now");
  await refused;
  await expect
    .poll(async () => (await lines(person)).slice(-4))
    .toEqual([
      "Asked to use 127.0.0.1",
      "You said not now to 127.0.0.1",
      expect.stringMatching(/^Did not work: Opened/),
      "You did not allow that site.",
    ]);

  pillion.writeSettings({ approval: "host" });
  await agent.ok("browser_navigate", { url: site.page("<title>Sign in</title>"), newTab: true });
  const asking = agent.fails("browser_ask_user", { message: "Please sign in" });
  await person.role("button", "Hand back").waitFor();
  await person.keys("Control+w");
  await asking;
  await agent.ok("browser_navigate", { url: site.page("<title>Next</title>"), newTab: true });
  await expect
    .poll(async () => (await lines(person)).slice(-3))
    .toEqual([
      "Asked for your help: Please sign in",
      "The tab was closed, which ended the request",
      "Opened Next on 127.0.0.1",
    ]);
});

test("an enlarged picture stays open while new steps arrive", async () => {
  const person = await arrive();
  await person.press("Timeline");
  const picture = person.page.locator("li", { hasText: "Opened Pictured" }).getByRole("button");
  // Pillion gives a picture up if it would take over 3 s, as it can on a busy machine.
  await until("a step with a picture", async () => {
    await agent.ok("browser_navigate", { url: site.page("<title>Pictured</title>"), newTab: true });
    return until("its picture", () => picture.count(), 5000).catch(() => false);
  });
  await picture.first().click();
  for (let n = 0; n < 35; n++) await agent.ok("browser_console");
  await agent.ok("browser_snapshot");
  await expect.poll(async () => (await lines(person)).at(-1)).toContain("Read Pictured");
  expect((await lines(person)).filter((line) => line.startsWith("Read the console")).length).toBeGreaterThan(28);
  expect(await person.page.locator(".enlarged[open] .heading p").textContent()).toContain("Opened Pictured");
});
