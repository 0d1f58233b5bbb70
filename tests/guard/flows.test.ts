import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Pillion, useSite } from "../harness/index.ts";
import { answer, on, SECRET, signInAndRead, startWeb } from "./web.ts";

const site = useSite();

function record(pillion: Pillion, flow: object): () => string {
  const file = join(pillion.home, "flows/report.json");
  mkdirSync(join(pillion.home, "flows"), { recursive: true });
  writeFileSync(file, JSON.stringify({ version: 2, ...flow }));
  return () => readFileSync(file, "utf8");
}

test("the person's flow needs no card as it was recorded, and does with an agent's values", async () => {
  const { pillion, agent, go } = await startWeb(site);
  const form = on("desk.internal", site.page(`<input aria-label=Note oninput="saw('typed', value)">`));
  const steps = [
    { op: "navigate", url: form },
    { op: "set_value", target: { role: "textbox", name: "Note" }, value: "{{note}}" },
  ];
  record(pillion, { params: { note: SECRET }, steps });
  await go(on("news.example", site.page("<h1>News</h1>")));
  await signInAndRead(site, agent);
  const run = (note: string) => ({ action: "run", name: "report", params: { note } });
  await agent.ok("browser_flow", run(SECRET));
  await site.saw("typed", SECRET);
  site.forget();
  expect(await agent.fails("browser_flow", run(`${SECRET}!`))).toContain("from mail.example to desk.internal");
  expect(site.seen("typed")).toEqual([]);
});

test("an agent changes its own flows freely, and the person's only with their yes each time", async () => {
  const { pillion, agent, go } = await startWeb(site);
  const steps = [1, 2, 3].map(() => ({ op: "navigate", url: site.page("<h1>Report</h1>") }));
  const text = record(pillion, { steps });
  const before = text();
  await go(site.page("<h1>Mine</h1>"));
  const changes = [{ action: "save", steps: 1 }, { action: "edit", drop: 1 }, { action: "delete" }];
  for (const change of changes) {
    expect(await agent.fails("browser_flow", { ...change, name: "Report" })).toMatch(
      /^NOT_ALLOWED: .*changing their flow "report".*pillion open/,
    );
  }
  const viewer = await pillion.live();
  await answer(viewer, "no");
  expect(await agent.fails("browser_flow", { action: "delete", name: "report" })).toContain("they said no");
  expect(text()).toBe(before);

  const edit = { action: "edit", name: "report", drop: 1 };
  await Promise.all([agent.ok("browser_flow", edit), answer(viewer, "always")]);
  expect(JSON.parse(text())).toMatchObject({ by: "both", steps: steps.slice(1) });
  await Promise.all([agent.fails("browser_flow", edit), answer(viewer, "no")]);

  for (const action of ["save", "save", "delete"]) await agent.ok("browser_flow", { action, name: "mine", steps: 1 });
});
