import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useBrowsing } from "./browsing.ts";

const { agent, site, open, snapshot } = useBrowsing();

let printed = 0;

/** Has the browser print a page, and opens the file in the tab. */
async function openPrinted(html: string): Promise<void> {
  const path = `printed-${++printed}.pdf`;
  await open(`<!doctype html>${html}`);
  await agent.ok("browser_files", { action: "pdf", path });
  const file = readFileSync(join(agent.workDir, path));
  const url = site.route(`/${path}`, (_, response) => response.setHeader("Content-Type", "application/pdf").end(file));
  await agent.ok("browser_navigate", { url });
}

const headings = ["Date", "Reference", "Details", "Paid out", "Paid in"];
const words = "payment for the harbour dues of March with a refund on berth seven and pilot fees north gate".split(" ");

/** A statement with empty cells, cells that wrap, codes with hyphens, and equal rows. */
function statement(count: number, seed: number): string[][] {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const rows: string[][] = [];
  while (rows.length < count) {
    const amount = `${below(9000)}.${10 + below(90)}`;
    const details = Array.from({ length: below(4) ? 1 + below(4) : 12 + below(14) }, () =>
      below(6) ? words[below(words.length)] : `AB-${1000 + below(9000)}`,
    );
    const row = [`${10 + below(18)}.05.2026`, below(5) ? `R${below(1e6)}` : "", details.join(" ")];
    rows.push([...row, ...(below(3) ? [amount, ""] : ["", amount])]);
    if (!below(15)) rows.push(rows[rows.length - 1] as string[]);
  }
  return rows;
}

function tableOf(rows: string[][], { repeat = true, names = headings } = {}): string {
  const row = (cells: string[], tag: string) => `<tr>${cells.map((cell) => `<${tag}>${cell}`).join("")}`;
  const body = rows.map((cells) => row(cells, "td")).join("");
  return `<table>${repeat ? "<thead>" : ""}${row(names, "th")}${repeat ? "<tbody>" : ""}${body}</table>`;
}

const looks = {
  "a grid": "td,th{border:1px solid;padding:4px}",
  "rules between rows": "td,th{border-bottom:1px solid;padding:12px 8px;vertical-align:top;text-align:left}",
  stripes: "tr:nth-child(even){background:#eee}td,th{padding:6px}",
  "spacing alone": "td,th{padding:4px 10px;vertical-align:top}",
  "no styles": "table{border-collapse:separate}",
  "a wide sheet":
    "@page{size:landscape}td,th{padding:5px;font:11px monospace;vertical-align:top}td:nth-child(3){width:40%}",
};
const base = "table{width:100%;border-collapse:collapse}tr{break-inside:avoid}td:nth-child(n+4){text-align:right}";

test.for(Object.entries(looks).flatMap(([look, css]) => [true, false].map((repeat) => ({ look, css, repeat }))))(
  "a printed table with $look comes out as it went in (headings repeated: $repeat)",
  async ({ look, css, repeat }) => {
    const rows = statement(90, look.length * 7919 + Number(repeat));
    await openPrinted(`<style>${base}${css}</style><h1>Statement</h1><p>Account 1 of Birch Yard</p>
      ${tableOf(rows, { repeat })}<p style="margin-top:3em">Please tell us of any mistake within thirty days of this date.</p>`);
    const path = `rows-${printed}.json`;
    const reply = await agent.ok("browser_extract", { path });
    const saved: Record<string, string>[] = JSON.parse(readFileSync(join(agent.workDir, path), "utf8"));
    expect([Object.keys(saved[0] ?? {}), ...saved.map(Object.values)], reply).toEqual([headings, ...rows]);
    expect(reply).toMatch(new RegExp(`^${rows.length} rows from pages 1 to \\d+ of \\d+\\.`, "m"));
  },
);

test("the reply names the other tables, and the pages that gave no text", async () => {
  const rates = [
    ["Pilot", "40.00"],
    ["Berth", "12.50"],
  ];
  await openPrinted(`<style>${base}${looks["a grid"]}</style>${tableOf(rates, { names: ["Service", "Rate"] })}
    <h2>Payments that were made in the month of May, in the order of their booking</h2>${tableOf(statement(5, 1))}
    <div style="break-before:page;height:99px;background:red"></div>`);
  const reply = await agent.ok("browser_extract", { maxRows: 2 });
  expect(reply).toMatch(/^The first 2 of \d rows from page 1 of 2\./m);
  expect(reply).toContain("That may not be all. Page 2 gave no text");
  expect(reply).toContain('1: page 1, 2 rows, "Service | Rate"');
  expect(await agent.ok("browser_extract", { selector: "1" })).toContain('["Berth","12.50"]');
  expect((await agent.call("browser_extract", { selector: "3" })).text).toMatch(
    /^TARGET_NOT_FOUND: The PDF has 2 table/,
  );
  expect((await agent.call("browser_extract", { selector: ".row" })).text).toMatch(/^INVALID_REQUEST: A PDF has no/);
});

test("a card number in a PDF's table is masked", async () => {
  const cards = [
    ["Anna", "4111 1111 1111 1111", "10.00"],
    ["Bert", "5555 5555 5555 4444", "20.00"],
  ];
  await openPrinted(`<style>${base}</style>${tableOf(cards, { names: ["Name", "Card number", "Sum"] })}`);
  for (const reply of [await agent.ok("browser_extract", {}), await snapshot({ mode: "text" })]) {
    expect(reply).toContain("20.00");
    expect(reply).not.toMatch(/4111|5555/);
  }
});

test("columns of text are read one after the other, and are no table", async () => {
  const text = Array.from({ length: 120 }, (_, n) => `the ${n}th ship may enter once its pilot has come`).join(" and ");
  await openPrinted(
    `<h1>The rules of the harbour for all its ships</h1><p style="columns:3;text-align:justify">${text}</p>`,
  );
  const read = await snapshot({ mode: "text" });
  expect(read.replace(/## Page.*/g, "").replace(/\s+/g, " ")).toContain(`ships ${text}`);
  expect((await agent.call("browser_extract", {})).text).toMatch(
    /^TARGET_NOT_FOUND: No text of the PDF stands in rows/,
  );
});

test("a screenshot straight after opening a PDF shows its page", async () => {
  await openPrinted(`<body style="background:#00f;color:#fff;height:90vh"><h1>The rules of the harbour</h1>`);
  const reply = await agent.ok("browser_screenshot", { path: "opened.png" });
  expect(reply).not.toContain("not drawn");
  const shot = readFileSync(join(agent.workDir, "opened.png"));
  const url = site.route("/opened.png", (_, response) => response.setHeader("Content-Type", "image/png").end(shot));
  await open(`<img src="${url}">`);
  const middle = await agent.ok("browser_eval", {
    expression: `(async (image) => {
      await image.decode();
      const canvas = new OffscreenCanvas(1, 1).getContext("2d");
      canvas.drawImage(image, -image.naturalWidth / 2, -image.naturalHeight / 2);
      return canvas.getImageData(0, 0, 1, 1).data.join();
    })(document.images[0])`,
  });
  expect(middle).toContain("0,0,255,255");
});

test("a screenshot of a PDF that shows nothing says so", async () => {
  await openPrinted("");
  expect(await agent.ok("browser_screenshot", {})).toContain("No text of the PDF is in view");
});
