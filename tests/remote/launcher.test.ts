import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { descendants, isAlive, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "proot" });

test("a browser inside proot shares uploads and downloads, and ends when Pillion is killed", async () => {
  const receipt = site.route("/receipt.txt", (_, response) =>
    response.setHeader("Content-Disposition", "attachment").end("paid"),
  );
  const url = site.page(`<a href="${receipt}">Receipt</a>
    <label>File <input type="file" onchange="files[0].text().then((text) => saw('got', text))"></label>`);
  writeFileSync(join(agent.workDir, "form.txt"), "filled in");
  await agent.ok("browser_navigate", { url });
  await agent.ok("browser_act", {
    actions: [
      { op: "upload", label: "File", files: ["form.txt"] },
      { op: "click", text: "Receipt" },
    ],
  });
  await site.saw("got", "filled in");
  const path = join(pillion.home, "downloads/receipt.txt");
  await expect.poll(() => agent.ok("browser_files", { action: "downloads" })).toContain(path);
  expect(readFileSync(path, "utf8")).toBe("paid");

  const started = descendants(pillion.endpoint.pid);
  expect(started.map(({ command }) => command).join("\n")).toMatch(/^proot .*--remote-debugging-port=0/m);
  await pillion.kill();
  await expect.poll(() => started.filter(({ pid }) => isAlive(pid))).toEqual([]);
});
