import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test, vi } from "vitest";
import {
  Agent,
  descendants,
  type Pillion,
  PYTHON_DOCS,
  ROOT,
  refOf,
  runProgram,
  startPillion,
  until,
  useSite,
} from "../harness/index.ts";

vi.setConfig({ testTimeout: 20 * 60_000 });

const VERSION = "1.2.3";
const site = useSite();
const dist = (suffix: string) => join(ROOT, `build/dist/pillion_${VERSION}_${suffix}`);
const architecture = process.arch === "x64" ? "amd64" : process.arch;
/** Root runs the programs under test as nobody. */
const AS_USER = process.getuid?.() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : ["env"];

async function run(program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runProgram(program, args, {
    env: { ...process.env, PILLION_VERSION: VERSION },
  });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

const make = (name: string) => run(join(ROOT, "build/package"), name);

async function startDisplay(pillion: Pillion): Promise<void> {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  pillion.env.DISPLAY = `:${String(await once(xvfb.stdout, "data")).trim()}`;
  pillion.onStop(async () => {
    await pillion.run(["quit"]);
    xvfb.kill();
  });
}

/** An agent reads a fact from Python's documentation, with program run by an ordinary user. */
async function doMainJob(pillion: Pillion, program: string): Promise<void> {
  const [command = "", ...switches] = AS_USER;
  const cwd = pillion.folder("work");
  if (command === "setpriv") execFileSync("chown", ["-R", "65534:65534", pillion.root]);
  const transport = new StdioClientTransport({ command, args: [...switches, program, "mcp"], env: pillion.env, cwd });
  const agent = await Agent.connect(transport, cwd);
  pillion.onStop(() => agent.close());
  expect(agent.client.getServerVersion()?.version).toBe(VERSION);

  const index = await agent.ok("browser_navigate", { url: `${site.folder("/docs/", PYTHON_DOCS)}index.html` });
  await agent.ok("browser_act", { actions: [{ op: "click", ref: refOf(index, 'link "Glossary"') }] });
  expect(await agent.ok("browser_snapshot", { query: "Benevolent Dictator" })).toContain(
    "Benevolent Dictator For Life",
  );
  const viewer = await pillion.live();
  await viewer.look();
  await expect.poll(() => viewer.frames.length).toBeGreaterThan(0);
  expect(await (await fetch(pillion.endpoint.url)).text()).toContain("<script");

  const statusOf = (pid: number) => readFileSync(`/proc/${pid}/status`, "utf8");
  expect(statusOf(pillion.endpoint.pid)).not.toMatch(/^Uid:\s+0\s/m);
  const browser = descendants(pillion.endpoint.pid);
  expect(browser.filter(({ command }) => command.includes("--no-sandbox"))).toEqual([]);
  // A sandboxed renderer is in a process namespace of its own, so it has more than one id.
  const renderer = browser.findLast(({ command }) => command.includes("--type=renderer"));
  expect(statusOf(renderer?.pid ?? 0)).toMatch(/^NSpid:\s+\d+\s+\d+/m);
}

test("the .deb's dependencies resolve, and its program does the main job in a window", async () => {
  await make("deb");
  const deb = dist(`${architecture}.deb`);
  expect(await run("apt-get", "install", "--simulate", "--no-install-recommends", deb)).toContain(
    `Inst pillion (${VERSION}`,
  );
  const pillion = await startPillion({ kind: "own", args: null });
  const root = pillion.folder("unpacked");
  await run("dpkg-deb", "--extract", deb, root);
  for (const file of [
    "applications/pillion.desktop",
    "icons/hicolor/256x256/apps/pillion.png",
    "bash-completion/completions/pillion",
    "doc/pillion/copyright",
    "doc/pillion/THIRD-PARTY-NOTICES.txt",
  ]) {
    expect(existsSync(join(root, "usr/share", file)), file).toBe(true);
  }
  await startDisplay(pillion);
  await doMainJob(pillion, join(root, "usr/bin/pillion"));
  const search = ["search", "--onlyvisible", "--name", "Pillion"];
  await until("the window", async () => (await runProgram("xdotool", search, { env: pillion.env })).code === 0);
});

test("a build from a clone does the main job once the clone is gone", async () => {
  const pillion = await startPillion({ kind: "own", args: null });
  const [clone, program] = [join(pillion.root, "clone"), join(pillion.folder("bin"), "pillion")];
  await run("git", "clone", "--quiet", pathToFileURL(ROOT).href, clone);
  await run(join(clone, "build/compile"));
  copyFileSync(join(clone, "build/bin/pillion"), program);
  rmSync(clone, { recursive: true });
  // A display that has gone must lead to a Pillion without a window, not to a crash.
  pillion.env.WAYLAND_DISPLAY = join(pillion.root, "gone");
  await doMainJob(pillion, program);
});

test("the static binaries need no loader, and this machine's does the main job", async () => {
  await make("static");
  const pillion = await startPillion({ kind: "own", args: null });
  for (const [name, machine] of [
    ["amd64", "X86-64"],
    ["arm64", "AArch64"],
  ] as const) {
    await run("tar", "-xzf", dist(`linux_${name}.tar.gz`), "-C", pillion.folder(name));
    const headers = await run("readelf", "--file-header", "--program-headers", join(pillion.root, name, "pillion"));
    expect(headers).toContain(machine);
    expect(headers).not.toContain("INTERP");
    const notices = readFileSync(join(pillion.root, name, "THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const part of ["Go standard library", "wailsapp/wails", "go-webview2", "== preact "])
      expect(notices).toContain(part);
    for (const text of ["The PDFium Authors", "The FreeType Project LICENSE", "the Brotli Authors"])
      expect(notices).toContain(text);
  }
  await doMainJob(pillion, join(pillion.root, architecture, "pillion"));
});

test("the Windows program is a windowed one with an icon, and has an installer", async () => {
  await make("windows");
  const program = execFileSync("unzip", ["-p", dist("windows_amd64.zip"), "pillion.exe"], { maxBuffer: 1 << 28 });
  const optionalHeader = program.readUInt32LE(0x3c) + 24;
  const [windowedSubsystem, iconResource] = [2, 3];
  expect(program.readUInt16LE(optionalHeader + 68)).toBe(windowedSubsystem);
  const resources = program.readUInt32LE(program.indexOf(".rsrc\0") + 20);
  expect(program.readUInt32LE(resources + 16)).toBe(iconResource);
  expect(readFileSync(dist("windows_amd64_setup.exe")).includes("NullsoftInst")).toBe(true);
});

test("the extension's zip has its manifest at the top, with the release's version", async () => {
  await make("extension");
  expect(JSON.parse(await run("unzip", "-p", dist("extension.zip"), "manifest.json"))).toMatchObject({
    manifest_version: 3,
    version: VERSION,
  });
  expect(await run("unzip", "-l", dist("extension.zip"))).toMatch(/(?=.*LICENSE.txt)(?=.*THIRD-PARTY-NOTICES.txt)/s);
});
