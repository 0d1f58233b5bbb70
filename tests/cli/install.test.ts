import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPillion, useSite } from "../harness/index.ts";

const site = useSite();

test("install-browser fetches a browser that Pillion then starts, and --remove deletes it", async () => {
  const pillion = await startPillion({ kind: "own", args: null, env: { PILLION_BROWSER_MIRROR: site.url("/mirror") } });
  const failed = await pillion.run(["install-browser"]);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("404") });

  const started = join(pillion.root, "started");
  const program = `#!/bin/sh\ntouch ${started}\nexec chromium "$@"\n`;
  writeFileSync(join(pillion.folder("archive/chrome-linux64"), "chrome"), program, { mode: 0o755 });
  const archive = execFileSync("zip", ["-qr", "-", "."], { cwd: pillion.folder("archive") });
  const url = site.route("/mirror/150.0.1.0/linux64/chrome-linux64.zip", (_, response) => response.end(archive));
  const Stable = { channel: "Stable", version: "150.0.1.0", downloads: { chrome: [{ platform: "linux64", url }] } };
  site.route("/mirror/last-known-good-versions-with-downloads.json", (_, response) =>
    response.end(JSON.stringify({ channels: { Stable } })),
  );

  const installed = (await pillion.cli("install-browser")).replace("Installed ", "");
  expect(installed).toContain(pillion.home);
  await pillion.cli("call", "browser_tabs", '{"action": "new"}');
  expect(existsSync(started)).toBe(true);

  await pillion.cli("quit");
  await pillion.cli("install-browser", "--remove");
  expect(existsSync(installed)).toBe(false);
});
