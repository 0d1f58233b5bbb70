import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Job, wordFor } from "../apps/job.ts";
import { type Args, type Site, usePillion, useSite } from "../harness/index.ts";
import type { Check } from "./check.ts";
import { diffs } from "./diffs.ts";
import { edits } from "./edits.ts";
import { errors } from "./errors.ts";
import { fencedPillion } from "./fence.ts";
import { FORM, notebook, ORDERS } from "./fixtures.ts";
import { linesOf } from "./lines.ts";
import { names } from "./names.ts";
import { Page } from "./page.ts";
import { Random } from "./random.ts";
import { refusals } from "./refusals.ts";
import { FALSE_DONE, FALSE_STOP, replays } from "./replays.ts";
import { walk } from "./walk.ts";
import { words } from "./words.ts";

describe("a walk", () => {
  const [site, other] = [useSite(), useSite()];

  test("finds nothing on the fixtures, and reaches no other origin", { timeout: 180_000 }, async () => {
    const outside = `<img alt="" src="${other.url("/picture")}">`;
    const starts = [site.page(ORDERS + outside, "/orders"), site.page(FORM, "/form")];
    const pillion = await fencedPillion(site.url());
    onTestFinished(() => pillion.stop());
    const { findings, interrupted } = await walk(await pillion.agent(), { starts, seed: 1, steps: 18 });
    expect(findings).toEqual([]);
    expect(interrupted).toBeLessThan(10);
    expect(other.requests).toEqual([]);
  });
});

describe("replays with faults", () => {
  const [site, other] = [useSite(), useSite()];

  /** Sweeps a job that adds a note. The site stores only `room` notes, and answers the rest with `whenFull`. */
  async function sweep(faults: number, room = Number.POSITIVE_INFINITY, whenFull = 507) {
    const send = "fetch('/notes', { method: 'POST', body: note.value })";
    const notes: string[] = [];
    site.route("/notes", async (request, response) => {
      if (notes.length < room) notes.push(await text(request));
      else response.statusCode = whenFull;
      response.end();
    });
    const url = site.page(`${notebook(send)}<img alt="" src="${other.url("/picture")}">`);
    const job: Job<Site, { note: string }> = {
      values: (n) => ({ note: `Buy ${wordFor(n)}` }),
      async perform(task, _, { note }) {
        await task.open(url);
        await task.act({ op: "set_value", label: "Note", value: note }, { op: "click", role: "button", name: "Add" });
      },
      expectResult: async (_, { note }) => expect(notes).toContain(note),
    };
    return replays(site, job, { seed: 1, faults });
  }

  test("are done only if the write was taken, and reach no other origin", async () => {
    const all = await sweep(4);
    expect(all.filter(({ finding }) => finding)).toEqual([]);
    expect(all.map(({ fault, outcome }) => `${fault.replace(/ \(.*/, "")}: ${outcome.split(/\W/)[0]}`).sort()).toEqual([
      "POST /notes dropped: FLOW_STOPPED",
      "POST /notes forwarded late: done",
      "POST /notes refused late: FLOW_STOPPED",
      "POST /notes refused: FLOW_STOPPED",
      "no fault, 1 writes: done",
    ]);
    expect(other.requests).toEqual([]);
  });

  test("report a run that is done without its result", async () => {
    // No flow can tell that a site which says yes has kept nothing.
    expect(await sweep(1, 1, 200)).toMatchObject([{ finding: FALSE_DONE }]);
  });

  test("report a run that stops with no fault", async () => {
    expect(await sweep(1, 1)).toMatchObject([{ finding: FALSE_STOP }]);
  });
});

describe("a planted violation is reported:", () => {
  const { agent, site } = usePillion();
  const click = { op: "click", role: "button", name: "Save" };
  const SAVE = `<button onclick="this.after('Stored')">Save</button>`;

  /** The evidence that a check gives when `doctor` rewrites every reply and whole snapshot. */
  async function evidence(check: Check, html: string, action: Args, doctor = (text: string) => text) {
    class Doctored extends Page {
      override async call(tool: string, args?: Args) {
        const reply = await super.call(tool, args);
        return Object.assign(reply, { text: doctor(reply.text) });
      }
      override async whole(mode?: string) {
        return doctor(await super.whole(mode));
      }
    }
    const page = new Doctored(agent);
    const lines = linesOf(await agent.ok("browser_navigate", { url: site.page(html) }));
    const line = lines.find(({ name }) => name === action.name);
    page.latest = await page.whole();
    const judge = await check.watch(page, { action, line }, new Random(1));
    return (await judge((await page.act(action)).text)).map(({ evidence }) => evidence).join("\n");
  }

  test("words that ran together", async () => {
    const join = (text: string) => text.replace("Oak shelf", "Oakshelf");
    expect(await evidence(words, `${SAVE}<p>Oak shelf</p>`, click, join)).toMatch(/lacks the word "Oak".*shelf/);
  });

  test("a word that query misses", async () => {
    const miss = (text: string) => text.replace(/^t\d+ .*/, "No match for it.");
    expect(await evidence(words, SAVE, click, miss)).toContain("query finds no");
  });

  test("a name that finds nothing", async () => {
    const rename = (text: string) => text.replace('heading "Stock"', 'heading "Wares"');
    expect(await evidence(names, `${SAVE}<h1>Stock</h1>`, click, rename)).toMatch(/"Wares".*TARGET_NOT_FOUND/);
  });

  test("a line that a diff leaves out", async () => {
    const drop = (text: string) => text.replace(/^\+ .*/m, "");
    expect(await evidence(diffs, SAVE, click, drop)).toContain('"Stored" has come unreported');
  });

  test("an edit that reaches another block", async () => {
    // The edit by hand presses nothing, so only Pillion's reaches the block.
    const html = `<input aria-label="Title" onpointerdown="block.textContent = ''">
      <div id="block" contenteditable aria-label="Body">Kept</div>`;
    const edit = { op: "set_value", role: "textbox", name: "Title", value: "amber" };
    expect(await evidence(edits, html, edit)).toBe("it also changed div Body");
  });

  test("a press that a reply denies", async () => {
    expect(await evidence(refusals, SAVE, click, (text) => `${text}\nNothing was sent.`)).toContain("saw pointerdown");
  });

  test("a raw error", async () => {
    expect(await evidence(errors, SAVE, click, (text) => `${text}\nTypeError: x is null`)).toContain("TypeError");
  });
});
