// Chromium keeps a folder in TMPDIR, which it removes only when it exits by itself.
import { readdirSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { descendants, type Pillion, startPillion, useSite } from "../harness/index.ts";

const site = useSite();

// Folders only: a kill can fall between the making and the unlinking of one of Chromium's temporary files.
const temporary = (pillion: Pillion) =>
  readdirSync(pillion.folder("tmp"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
const visit = (pillion: Pillion) =>
  pillion.run(["call", "browser_navigate", JSON.stringify({ url: site.page("Hello") })]);

async function startBrowsing() {
  const pillion = await startPillion({ kind: "own" });
  await visit(pillion);
  expect(temporary(pillion)).not.toEqual([]);
  return { pillion, browser: descendants(pillion.endpoint.pid)[0]?.pid ?? Number.NaN };
}

test("a killed Chromium leaves no temporary folder", async () => {
  const { pillion, browser } = await startBrowsing();
  process.kill(browser, "SIGKILL");
  await expect.poll(() => temporary(pillion)).toEqual([]);
});

test("the next start removes the folder of a Chromium that was killed with its Pillion while it exited", async () => {
  const { pillion, browser } = await startBrowsing();
  // Pillion is stopped first, so that neither can tidy up after the other.
  process.kill(pillion.endpoint.pid, "SIGSTOP");
  process.kill(-browser, "SIGKILL");
  await pillion.kill();
  // An exit removes these links first and the folder last.
  for (const link of ["Socket", "Cookie", "Lock"]) unlinkSync(join(pillion.home, "profile", `Singleton${link}`));
  expect(temporary(pillion)).not.toEqual([]);

  expect((await visit(pillion)).stdout).toContain("Hello");
  await pillion.cli("quit");
  expect(temporary(pillion)).toEqual([]);
});

test("a Chromium that dies as it starts leaves no temporary folder", async () => {
  const pillion = await startPillion({ kind: "own" });
  const executablePath = join(pillion.root, "doomed");
  // The browser gets no commands, so Pillion still waits for it when the script exits and it is killed.
  const script = `#!/bin/sh
    [ "$1" = --version ] && exit
    sleep 600 | chromium "$@" 3<&0 &
    until [ -L "$PILLION_HOME/profile/SingletonSocket" ]; do sleep 0.02; done
    echo "Dying with a socket" >&2`;
  writeFileSync(executablePath, script, { mode: 0o755 });
  pillion.writeSettings({ executablePath });

  const { stdout, stderr } = await visit(pillion);
  expect(stdout + stderr).toMatch(/BROWSER_UNAVAILABLE: .*did not start.*Dying with/);
  expect(temporary(pillion)).toEqual([]);
});
