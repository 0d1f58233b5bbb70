import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { Agent, freePort } from "../harness/index.ts";
import { useViewer } from "./person.ts";

const { pillion, agent, arrive } = useViewer();

function hostFile(folder: string, name: string, text: string): string {
  mkdirSync(join(pillion.userHome, folder), { recursive: true });
  writeFileSync(join(pillion.userHome, folder, name), text);
  return join(pillion.userHome, folder, name);
}

test("a host that is found is connected with one click, shows when its server starts, and is disconnected again", async () => {
  await agent.close();
  const before = `{\n  "mcpServers": {\n    "files": { "command": "npx", "env": { "KEY": "private" } }\n  }\n}\n`;
  const file = hostFile(".cursor", "mcp.json", before);
  hostFile(".gemini", "settings.json", "{ broken");
  const person = await arrive();
  const [cursor, gemini] = [person.role("region", "Cursor"), person.role("region", "Gemini CLI")];
  await cursor.getByText(file).click();
  expect(await cursor.textContent()).toContain('"mcp"');
  expect(await cursor.textContent()).not.toContain("private");
  expect(await gemini.getByRole("alert").textContent()).toContain("Nothing was changed");
  expect(await gemini.getByRole("button").count()).toBe(0);
  await person.page.getByText("Another agent").click();
  await person.press("Other");
  await person.press("Copy");
  await expect.poll(() => person.clipboard()).toContain(`pillion mcp --home ${pillion.home}`);
  await person.audit("first-run-hosts");

  await person.address.focus();
  const connect = cursor.getByRole("button", { name: "Connect" }).and(person.page.locator(":focus"));
  for (let presses = 0; presses < 30 && (await connect.count()) === 0; presses++) await person.keys("Tab");
  await person.keys("Enter");
  await cursor.getByText("Set up. Restart Cursor.").waitFor();
  const { command, args } = JSON.parse(readFileSync(file, "utf8")).mcpServers.pillion;
  for (const stateless of [false, true]) {
    // Like a desktop host, it has only its file to find Pillion by.
    const transport = new StdioClientTransport({ command, args, env: { HOME: pillion.userHome } });
    const host = await Agent.connect(transport, "", {
      name: "cursor-vscode",
      stateless,
    });
    await host.client.listTools();
    await cursor.getByText("Connected").waitFor();
    await person.sees("Connected: cursor-vscode");
    expect(JSON.parse(await pillion.cli("status", "--json")).agents).toEqual([]);
    await host.close();
    await cursor.getByText("Set up.").waitFor();
  }

  await person.settings("Advanced");
  await person.press("Run the checks");
  await person.sees(/host cursor the command in .* lists \d+ tools/);
  await person.page.locator(".findings li").last().scrollIntoViewIfNeeded();
  await person.audit("doctor");
  await person.settings("Agents");
  await person.audit("settings-hosts");
  await person.page.locator(".settings").getByRole("button", { name: "Disconnect" }).click();
  await expect.poll(() => readFileSync(file, "utf8")).toBe(before);
});

test("the checks and a host's mistake are in the viewer's language, and the command's stay as they are", async () => {
  const file = hostFile(".gemini", "settings.json", '["pillion"]');
  const url = `ws://127.0.0.1:${await freePort()}`;
  pillion.writeSettings({ lang: "zh-CN", qualty: 1, remoteBrowsers: [{ id: "grid", url }] });
  const person = await arrive();
  await person.sees(`${file}：该文件不是 JSON 对象。未作任何更改。`);
  await person.keys("Control+,");
  await person.press("高级");
  await person.press("运行检查");
  await person.sees("无法连接 grid");
  await person.sees("不属于任何设置的键：qualty");
  const findings = person.page.locator(".findings");
  await findings.getByText(`${file}：该文件不是 JSON 对象`).scrollIntoViewIfNeeded();
  await person.audit("doctor-chinese");
  for (const text of await findings.locator("strong, small").allTextContents()) expect(text).toMatch(/\p{Script=Han}/u);

  const { checks } = JSON.parse((await pillion.run(["doctor", "--json"])).stdout);
  expect(checks).toContainEqual({
    name: "host gemini",
    verdict: "fail",
    detail: `${file}: the file is not a JSON object`,
    cure: "Run: pillion setup gemini",
  });
});
