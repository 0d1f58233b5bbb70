// settings.json as a person edits it by hand while Pillion runs.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { freePort, type Pillion, startPillion } from "../harness/index.ts";
import { useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const fileOf = ({ home }: Pillion) => join(home, "settings.json");
/** Saves the file with these lines from line 3 on. */
const save = (lines: string[], to = pillion) =>
  writeFileSync(fileOf(to), ["{", `"port": ${to.port},`, ...lines, "}"].join("\n"));
const MISSING_COMMA = ['"quality": 50', '"approval": "readonly"'];
const CLICK = { actions: [{ op: "click", role: "button", name: "Pay" }] };
const openShop = () =>
  agent.ok("browser_navigate", { url: site.page(`<button onclick="saw('paid')">Pay</button>`), newTab: true });

afterEach(() => save([]));

test.for([
  [['"approval": "read-only"'], /^NOT_ALLOWED: .*read/],
  [['"Approval": "readonly"'], /^NOT_ALLOWED: .*read/],
  [MISSING_COMMA, /^NOT_ALLOWED: .*settings\.json, line 4: a comma/],
  [['"approval": "look only"'], /^NOT_ALLOWED: .*line 3: approval must be/],
  [['"Approval": "readonly",', '"approval": "host"'], /^NOT_ALLOWED: .*line 4: .* on line 3/],
] as const)("%j stops an agent's click until it is taken out", async ([lines, refusal]) => {
  await openShop();
  save([...lines]);
  expect(await agent.fails("browser_act", CLICK)).toMatch(refusal);
  save([]);
  await agent.ok("browser_act", CLICK);
  await site.saw("paid");
  expect(site.seen("paid")).toHaveLength(1);
});

test("the viewer changes a key where it stands, however it is spelt", async () => {
  await openShop();
  save(['"allow_eval": false']);
  expect(await agent.fails("browser_eval", { expression: "1" })).toMatch(/^NOT_ALLOWED: .*allowEval/);
  await (await pillion.live()).ask("setSetting", { key: "allowEval", value: true });
  const stored = JSON.parse(readFileSync(fileOf(pillion), "utf8"));
  expect(stored).toEqual({ port: pillion.port, allow_eval: true, version: 1 });
});

test("every viewer shows a broken file's line until it is corrected, with no call made", async () => {
  const [person, port] = [await arrive(), await freePort()];
  const owner = await pillion.live();
  const sharing = ['"sharing": true,', `"sharingAddress": "127.0.0.1:${port}",`];
  save(sharing);
  await expect.poll(() => owner.setup?.sharing.url).toContain(port);
  const phone = await arrive(
    { locale: "zh-CN", viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true, ignoreHTTPSErrors: true },
    (await owner.ask("invite", {})).link,
  );

  save([...sharing, ...MISSING_COMMA]);
  await person.sees("Agents are stopped until settings.json is corrected");
  await person.sees("Line 6: A comma");
  await person.sees(fileOf(pillion));
  await phone.sees(/第 6 行.*缺少逗号/);
  await phone.sees("该文件在运行 Pillion 的电脑上");
  await person.audit("settings-broken");
  await phone.audit("settings-broken-phone");
  await person.go(site.page("<script>saw('the person still browses')</script>"));
  await site.saw("the person still browses");

  save(sharing);
  for (const viewer of [person, phone]) await viewer.role("alert").waitFor({ state: "detached" });
});

test("a misspelt key is named by the viewer and the doctor, and stops agents only if it was to restrict them", async () => {
  const person = await arrive();
  save(['"aproval": "readonly"']);
  await person.sees("Line 3: aproval is no setting. Did you mean approval?");
  expect(await agent.fails("browser_tabs")).toMatch(/^NOT_ALLOWED: .*line 3: .*"approval" was probably meant/);
  save(['"qualty": 50']);
  await person.sees("Line 3: There is no setting named “qualty”");
  await person.audit("settings-unknown-key");
  await openShop();
  const { checks } = JSON.parse(await pillion.cli("doctor", "--json"));
  expect(checks[0]).toMatchObject({ verdict: "warn", detail: expect.stringMatching(/line 3: .*"qualty"/) });
  await person.press("Dismiss");
  await person.page.getByText("qualty").waitFor({ state: "detached" });
});

test("Pillion does not start on a broken file, and the agent is told its line", async () => {
  const unstarted = await startPillion({ kind: "own", args: null });
  save(MISSING_COMMA, unstarted);
  const early = await unstarted.agent();
  expect(await early.fails("browser_tabs", { action: "list" })).toMatch(/did not start: .*settings\.json, line 4/);
  save([], unstarted);
  await early.ok("browser_tabs", { action: "list" });
});
