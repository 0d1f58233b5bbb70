import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { Agent } from "../harness/index.ts";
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

  await cursor.getByRole("button", { name: "Connect" }).click();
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
