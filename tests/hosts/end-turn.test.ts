import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { Agent, BINARY, runProgram, tabOf, until, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "own", settings: { closeTabsAtTurnEnd: true } });

const open = async (by: Agent, meta?: Record<string, unknown>) =>
  tabOf(await by.ok("browser_navigate", { url: site.page("<h1>Work</h1>"), newTab: true }, { meta }));
const isOpen = async (tab: string) =>
  new RegExp(`\\b${tab}\\b`).test(await pillion.cli("call", "browser_tabs", '{"action": "list"}'));

// A host of its own: it runs the server as its child, and the Stop hook through a shell when signalled.
const HOST = `
  const { spawn } = require("node:child_process");
  spawn(process.argv[1], ["mcp"], { stdio: "inherit" }).on("exit", () => process.exit());
  process.on("SIGUSR2", () => spawn("sh", ["-c", '"$0" end-turn; true', process.argv[1]], { stdio: "ignore" }));`;

async function hostedAgent(): Promise<Agent> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: ["-e", HOST, BINARY],
    env: pillion.env,
  });
  const hosted = await Agent.connect(transport, "", { name: "hosted" });
  onTestFinished(() => hosted.close());
  return hosted;
}

test("a hook ends only the turn of the host that ran it", async () => {
  const [first, second] = await Promise.all([hostedAgent(), hostedAgent()]);
  const [firstTab, secondTab, outerTab] = [await open(first), await open(second), await open(agent)];
  process.kill(first.pid, "SIGUSR2");
  await until("the first host's tab to close", async () => !(await isOpen(firstTab)));
  expect([await isOpen(secondTab), await isOpen(outerTab)]).toEqual([true, true]);
});

test("a host that never used Pillion does not end the turn of the host that started it", async () => {
  const outerTab = await open(agent);
  const inner = 'require("node:child_process").spawnSync(process.argv[1], ["end-turn"], { stdio: "inherit" })';
  const outcome = await runProgram(process.execPath, ["-e", inner, BINARY], { env: pillion.env });
  expect(outcome).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("no agent") });
  expect(await isOpen(outerTab)).toBe(true);
});

test("--agent names the agent, and the report says what became of its tabs", async () => {
  const tab = await open(await pillion.agent({ args: ["--agent", "nightly"] }));
  expect((await pillion.run(["end-turn", "--agent", "nightly"])).stderr).toMatch(
    new RegExp(`^nightly: .*closed.*${tab}`, "i"),
  );
  expect(await isOpen(tab)).toBe(false);
});

test("a new turn id from Codex ends the turn before", async () => {
  const codex = await pillion.agent({ name: "codex-mcp-client", stateless: true });
  const turn = (turn_id: string) => ({ "x-codex-turn-metadata": { turn_id } });
  const first = await open(codex, turn("1"));
  await open(codex, turn("1"));
  expect(await isOpen(first)).toBe(true);
  await open(codex, turn("2"));
  expect(await pillion.cli("status")).toContain('Agent "codex"');
  expect(await isOpen(first)).toBe(false);
});
