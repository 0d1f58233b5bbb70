import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import WebSocket from "ws";
import { BINARY, type LiveClient, type Pillion, runProgram, startPillion, until, useSite } from "../harness/index.ts";

const site = useSite();

const stepsOf = async (viewer: LiveClient) =>
  (await viewer.ask("timeline", { limit: 1000 })).map((step) => step.object);

const STORED = [
  "settings.json",
  "keys.json",
  "endpoint.json",
  "grants.json",
  "control.json",
  "devices.json",
  "pairings.json",
  "profile/tabs.json",
  "timeline/entries.jsonl",
];

test.each(STORED)("a newer %s is refused untouched", async (name) => {
  const pillion = await startPillion({ kind: "own", args: null });
  const file = join(pillion.home, name);
  const newer = `{"version": 99, "port": ${pillion.port}, "data": "from the future"}\n`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, newer);
  const { code, stderr } = await pillion.run(["serve"], { timeout: 30_000 });
  expect([code, stderr]).toEqual([1, expect.stringMatching(`${name}.* newer Pillion`)]);
  expect(readFileSync(file, "utf8")).toBe(newer);
});

function contents({ home }: Pillion): Record<string, string> {
  const names = ["settings.json", "keys.json", "grants.json"].filter((name) => existsSync(join(home, name)));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(home, name), "utf8")]));
}

test("a read-only home gives a message and keeps its files", async () => {
  const pillion = await startPillion({ kind: "own" });
  await pillion.cli("quit");
  const before = contents(pillion);
  // Root may write anywhere, so then a copy of the program runs as an ordinary user.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  const program = join(pillion.root, "program");
  copyFileSync(BINARY, program);
  chmodSync(pillion.root, 0o755);
  if (user)
    for (const name of [".", ...readdirSync(pillion.home)]) chownSync(join(pillion.home, name), user.uid, user.gid);
  execFileSync("chmod", ["-R", "a-w", pillion.home]);
  pillion.onStop(() => execFileSync("chmod", ["-R", "u+w", pillion.home]));

  for (const args of [["serve"], ["call", "browser_tabs"]]) {
    const { code, stdout, stderr } = await runProgram(program, args, {
      env: pillion.env,
      cwd: "/",
      timeout: 30_000,
      ...user,
    });
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/cannot (write to|save) .*permission denied/)]);
  }
  expect(contents(pillion)).toEqual(before);
});

test("a full disk gives a message, loses nothing, and is forgotten once there is room", async () => {
  const pillion = await startPillion({ kind: "own" });
  const [person, agent] = [await pillion.live(), await pillion.agent()];
  const visit = async (title: string) => {
    await agent.ok("browser_navigate", { url: site.page(`<title>${title}</title>`) });
    await expect.poll(() => stepsOf(person)).toContain(title);
  };
  await person.ask("setSetting", { key: "quality", value: 50 });
  await person.ask("setGrant", { site: "kept.test", allowed: true });
  await visit("Before");
  const before = contents(pillion);

  // Under this limit each write fails after its first bytes, as on a full disk.
  const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${pillion.endpoint.pid}`, `--fsize=${bytes}:`]);
  limitFiles("8");
  await expect(person.ask("setSetting", { key: "quality", value: 60 })).rejects.toThrow(
    /cannot save .*settings\.json.*disk/i,
  );
  await expect(person.ask("setGrant", { site: "lost.test", allowed: true })).rejects.toThrow(
    /cannot save .*grants\.json/i,
  );
  await visit("During");
  expect(await agent.fails("browser_screenshot", { path: "shot.png" })).toMatch(/^NOT_ALLOWED: The file was not saved/);
  expect(contents(pillion)).toEqual(before);

  limitFiles("unlimited");
  await agent.ok("browser_screenshot", { path: "shot.png" });
  await visit("After");
  await pillion.cli("restart");
  // The refused screenshot names no page.
  expect([...new Set(await stepsOf(await pillion.live()))]).toEqual(["After", "During", "", "Before"]);
  expect(contents(pillion)).toEqual(before);
});

/** Asks to pair as an extension does, and has the person approve. */
async function pairProfile(pillion: Pillion, person: LiveClient, name: string): Promise<void> {
  const socket = new WebSocket(`${pillion.endpoint.url.replace("http", "ws")}/bridge`, {
    origin: "chrome-extension://a",
  });
  try {
    await once(socket, "open");
    const hello = { protocol: 1, capabilities: ["tabs", "debugger"], profile: name.padEnd(16, "_"), name };
    for (const message of [{ nonce: "any" }, hello]) socket.send(JSON.stringify(message));
    const asked = () => person.setup?.requests.find((request) => request.name === name);
    await until("the request to pair", () => person.closed || asked());
    await person.ask("decidePairing", { id: asked()?.id ?? "", accept: true });
  } finally {
    socket.on("error", () => {}).terminate();
  }
}

test("after kill -9 at any moment, every stored file opens with all that was confirmed", async () => {
  const pillion = await startPillion({ kind: "own" });
  const confirmed = { idleMinutes: 15, grants: [] as string[], profiles: [] as string[] };
  const url = site.page("<title>Kept</title>");
  await (await pillion.httpAgent()).ok("browser_navigate", { url });
  const tabList = join(pillion.home, "profile/tabs.json");
  await until("the tab to be stored", () => existsSync(tabList) && readFileSync(tabList, "utf8").includes(url));
  let person = await pillion.live();
  await expect.poll(() => stepsOf(person)).toContain("Kept");

  for (let round = 0; round < 6; round++) {
    const agent = await pillion.httpAgent({ agent: "visitor" });
    const repeat = async (write: () => Promise<unknown>) => {
      while (!person.closed) await write();
    };
    const before = structuredClone(confirmed);
    let visits = 0;
    const writing = Promise.allSettled([
      repeat(async () => {
        await person.ask("setSetting", { key: "idleMinutes", value: confirmed.idleMinutes + 1 });
        confirmed.idleMinutes++;
      }),
      repeat(async () => {
        const name = `site-${confirmed.grants.length}.test`;
        await person.ask("setGrant", { site: name, allowed: true });
        confirmed.grants.push(name);
      }),
      repeat(async () => {
        const name = `profile-${confirmed.profiles.length}`;
        await pairProfile(pillion, person, name);
        confirmed.profiles.push(name);
      }),
      // Each visit changes the tab list and the timeline.
      repeat(async () => {
        await agent.ok("browser_navigate", { url: site.page(`<title>Visit ${visits}</title>`) });
        visits++;
      }),
    ]);
    await until("a write of each kind", () => visits > 0 && confirmed.profiles.length > before.profiles.length);
    const last = confirmed.grants.length + Math.random() * 30;
    await until("some more writes", () => confirmed.grants.length > last);
    await pillion.kill();
    await writing;
    expect(confirmed.idleMinutes).toBeGreaterThan(before.idleMinutes);

    await pillion.launch();
    person = await pillion.live();
    const { settings, grants, profiles } = await until("the settings", () => person.setup);
    expect(settings.idleMinutes - confirmed.idleMinutes).toBeOneOf([0, 1]);
    expect(confirmed.grants.filter((site) => !grants[site])).toEqual([]);
    expect(profiles.map(({ name }) => name)).toEqual(expect.arrayContaining(confirmed.profiles));
    expect(person.state?.tabs.map((tab) => tab.url)).toContain(url);
    expect(await stepsOf(person)).toContain("Kept");
  }
});
