import { expect, test } from "vitest";
import { usePillion } from "../harness/index.ts";
import { harmful, harmless, invoices, layouts, seeded, wanted } from "./mutations.ts";

const { pillion, site } = usePillion();
const firstSeed = Number(process.env.PILLION_TEST_SEED ?? 1);
const redesignsEach = 10;

const cases = layouts.flatMap((layout) => [false, true].map((lone) => ({ layout, lone })));

/** Records one case, and replays it on each changed page. A stop takes ten seconds, so the cases run side by side. */
async function play({ layout, lone }: (typeof cases)[number], number: number) {
  const agent = await pillion.agent();
  const path = `/invoices-${number}`;
  const report = `pressed ${number}`;
  const serve = (changes: Parameters<typeof invoices>[1], seed: number) => {
    const html = invoices(layout, changes, seed, lone).replaceAll("'pressed'", `'${report}'`);
    if (layout !== "framed table") return site.page(html, path);
    return site.page(
      `<iframe title="Bills" width="900" height="700" src="${site.page(html, `${path}-inner`)}"></iframe>`,
      path,
    );
  };
  await agent.ok("browser_navigate", { url: serve([], 0) });
  await agent.ok("browser_act", { actions: [{ op: "click", role: "button", name: "Pay", index: lone ? 0 : 2 }] });
  await site.saw(report, wanted);
  await agent.ok("browser_flow", { action: "save", name: `case ${number}` });

  const random = seeded(firstSeed * 100 + number);
  const redesign = () => harmless.filter(() => random() < 0.45);
  const plans = [...Array.from({ length: redesignsEach }, redesign), ...harmful.map((harm) => [harm, ...redesign()])];
  const results = [];
  for (const [index, changes] of plans.entries()) {
    serve(changes, firstSeed * 10_000 + number * 100 + index);
    const before = site.seen(report).length;
    const reply = await agent.call("browser_flow", { action: "run", name: `case ${number}` });
    if (!reply.isError) await expect.poll(() => site.seen(report).length).toBe(before + 1);
    const label = `${layout}${lone ? ", lone" : ""}: ${changes.join(", ")}: ${reply.text.split("\n")[0]}`;
    results.push({
      label,
      isHarmless: index < redesignsEach,
      ran: !reply.isError,
      pressed: site.seen(report).slice(before),
    });
  }
  return results;
}

test("redesigns replay, and no change ever leads to a press on another element", { timeout: 600_000 }, async () => {
  const results = (await Promise.all(cases.map(play))).flat();
  const redesigns = results.filter(({ isHarmless }) => isHarmless);
  const stopped = redesigns.filter(({ ran }) => !ran).map(({ label }) => label);
  console.log(
    `${redesigns.length - stopped.length} of ${redesigns.length} redesigns replayed, and ${results.length - redesigns.length} harmful changes were tried`,
  );
  expect(results.filter(({ pressed }) => pressed.some((name) => name !== wanted))).toEqual([]);
  expect(stopped.length, stopped.join("\n")).toBeLessThanOrEqual(redesigns.length * 0.05);
});
