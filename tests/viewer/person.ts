// The person: the viewer, open in a real Chromium that is not Pillion's.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { AxeResults } from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { type Fixture, type PillionOptions, ROOT, type Site, until, usePillion } from "../harness/index.ts";

type Role = Parameters<Page["getByRole"]>[0];
type Box = { x: number; y: number; width: number; height: number };

const PICTURES = join(ROOT, "tests/output/viewer");
const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Reports the page's size and the box of each element with an id, once drawn and after each resize. */
export const LAYOUT = `<script>
const reportLayout = () => requestAnimationFrame(() => requestAnimationFrame(() => saw("layout " + location.pathname, {
  width: innerWidth, height: innerHeight, scale: devicePixelRatio,
  boxes: Object.fromEntries([...document.querySelectorAll("[id]")].map((e) => [e.id, e.getBoundingClientRect()])),
})));
addEventListener("load", reportLayout);
addEventListener("resize", reportLayout);
</script>`;

/** A text field that reports its value, in a form that reports being submitted. */
export const FIELD = `<form onsubmit="saw('submitted'); return false"><input id="field" size="80" oninput="saw('value', value)"></form>`;

export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

interface Layout {
  width: number;
  height: number;
  scale: number;
  boxes: Record<string, Box>;
}

export class Person {
  /** Uncaught errors and breaches of the content security policy in the viewer. */
  readonly errors: string[] = [];
  /** The size in bytes of each frame received. */
  readonly frames: number[] = [];
  private path = "";

  private constructor(
    readonly page: Page,
    private readonly site: Site,
  ) {
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && this.errors.push(line.text()));
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => typeof payload !== "string" && this.frames.push(payload.length)),
    );
  }

  static async open(browser: Browser, site: Site, link: string, options: BrowserContextOptions = {}): Promise<Person> {
    const context = await browser.newContext({
      viewport: { width: 1000, height: 700 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const person = new Person(await context.newPage(), site);
    await person.page.goto(link);
    return person;
  }

  get canvas(): Locator {
    return this.page.locator("#canvas");
  }

  get address(): Locator {
    return this.role("combobox", "Address and search bar");
  }

  role(role: Role, name?: string | RegExp): Locator {
    return this.page.getByRole(role, { name, exact: true });
  }

  press(name: string | RegExp): Promise<void> {
    return this.role("button", name).click();
  }

  async sees(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).first().waitFor();
  }

  tabs(): Promise<string[]> {
    return this.page.locator(".tab .title").allTextContents();
  }

  viewedTab(): Promise<string | null> {
    return this.page.locator(".tab.viewed .title").textContent();
  }

  async go(address: string): Promise<void> {
    await this.address.fill(address);
    await this.address.press("Enter");
  }

  /** Types the address of a new page, and waits until that page fills the canvas. */
  async visit(html: string): Promise<string> {
    const url = this.site.page(html + LAYOUT);
    await this.go(url);
    await this.shows(url);
    return url;
  }

  /** Starts a recording, and waits for its banner, which moves the page. */
  async record(): Promise<void> {
    await this.press("Record");
    await this.role("button", "Finish").waitFor();
  }

  /** Waits until a page that has LAYOUT fills the canvas. */
  async shows(url: string, zoom = 1): Promise<Layout> {
    this.path = new URL(url).pathname;
    let seen = "";
    return until(
      () => `${url} to fill the canvas; ${seen}`,
      async () => {
        const [canvas, stage] = [await this.canvas.boundingBox(), await this.page.locator(".stage").boundingBox()];
        const { layout } = this;
        seen = JSON.stringify({ canvas, stage, page: [layout?.width, layout?.height], frames: this.frames.length });
        const fills = (side: "width" | "height") =>
          !!canvas &&
          !!stage &&
          !!layout &&
          [canvas[side], layout[side] * zoom].every((n) => Math.abs(n - stage[side]) < 3);
        return fills("width") && fills("height") && layout;
      },
      20_000,
    );
  }

  get layout(): Layout | undefined {
    return this.site.seen<Layout>(`layout ${this.path}`).at(-1);
  }

  /** Where the middle of an element of the page, or a point in it, is in the viewer. */
  async at(target: string | [x: number, y: number]): Promise<[number, number]> {
    const canvas = await until("the canvas", () => this.canvas.boundingBox());
    const box = typeof target === "string" ? this.box(target) : { x: target[0], y: target[1], width: 0, height: 0 };
    const scale = canvas.width / (this.layout?.width ?? canvas.width);
    return [canvas.x + (box.x + box.width / 2) * scale, canvas.y + (box.y + box.height / 2) * scale];
  }

  box(id: string): Box {
    const box = this.layout?.boxes[id];
    if (!box) throw new Error(`The page has no element with the id ${id}`);
    return box;
  }

  async click(target: string | [number, number], options?: Parameters<Page["mouse"]["click"]>[2]): Promise<void> {
    await this.page.mouse.click(...(await this.at(target)), options);
  }

  async hover(target: string | [number, number]): Promise<void> {
    await this.page.mouse.move(...(await this.at(target)), { steps: 4 });
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits until the middle of the canvas shows a colour. */
  async seesColour(...wanted: [number, number, number]): Promise<void> {
    await this.page.waitForFunction((wanted) => {
      const canvas = document.getElementById("canvas") as HTMLCanvasElement | null;
      const probe = new OffscreenCanvas(1, 1).getContext("2d");
      if (canvas) probe?.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
      const pixel = probe?.getImageData(0, 0, 1, 1).data;
      return !canvas?.hidden && wanted.every((level, i) => Math.abs(level - (pixel?.[i] ?? -99)) < 12);
    }, wanted);
  }

  async menu(item: string | RegExp): Promise<void> {
    await this.press("Menu");
    await this.role("menuitem", item).click();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async settings(section: string): Promise<void> {
    await this.role("button", "Window mode").waitFor();
    if (!(await this.role("navigation", "Settings").isVisible())) await this.keys("Control+,");
    await this.role("navigation", "Settings").getByRole("button", { name: section, exact: true }).click();
  }

  /** Checks the screen with axe-core in light and dark, and leaves pictures of it in tests/output/viewer. */
  async audit(name: string): Promise<void> {
    if (await this.page.evaluate("!window.axe")) await this.page.evaluate(axe);
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.screenshot({ path: join(PICTURES, `${name}-${colorScheme}.png`), caret: "initial" });
      // Describing the elements that pass, and sending that here, would cost more than the check.
      const options = { resultTypes: ["violations"], ...(colorScheme === "dark" && { runOnly: ["color-contrast"] }) };
      const violations = await this.page.evaluate<AxeResults["violations"]>(
        `axe.run(${JSON.stringify(options)}).then((results) => results.violations)`,
      );
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name} ${colorScheme}: ${id}: ${html}`)),
      ).toEqual([]);
    }
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}

/** The headless shell opens a context for less than the whole browser does, and each test opens its own. */
export function launchViewerBrowser(): Promise<Browser> {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium-headless-shell"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

export interface Viewing extends Fixture {
  /** Opens a viewer, which is closed after the test. */
  arrive(options?: BrowserContextOptions, link?: string): Promise<Person>;
}

/** A Pillion for a file of tests. Each test starts with no tabs, and fails on any error inside a viewer. */
export function useViewer(options: PillionOptions = {}): Viewing {
  const fixture = usePillion({ kind: "own", ...options });
  let browser: Browser;
  const people: Person[] = [];
  beforeAll(async () => {
    browser = await launchViewerBrowser();
  });
  beforeEach(async () => (await (await fixture.pillion.live()).closeEveryTab()).close());
  afterEach(async ({ task }) => {
    const left = people.splice(0);
    for (const [index, { page }] of task.result?.state === "fail" ? left.entries() : []) {
      await page.screenshot({ path: join(PICTURES, `failed-${task.name.replace(/\W+/g, "-")}-${index}.png`) });
    }
    for (const person of left) await person.close();
    expect(left.flatMap((person) => person.errors)).toEqual([]);
  });
  afterAll(() => browser.close());
  return {
    ...fixture,
    async arrive(options, link = fixture.pillion.viewerLink) {
      const person = await Person.open(browser, fixture.site, link, options);
      people.push(person);
      return person;
    },
  };
}
