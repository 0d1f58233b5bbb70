import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// These need the applications that build/apps installs, and run with `npm run test:apps`.
const apps = "apps/*.test.ts";
// The browsers check runs all of tests/agent through the extension, and e2e only this.
const throughExtension = "agent/main-job.test.ts";
// Moving 200 MB takes half of a call's time on two idle cores, so this cannot share them with other files.
const heavy = "remote/upload.test.ts";
const chosenKind = process.env.PILLION_TEST_BROWSER;

/** Test files to run against one kind of browser from harness/kinds.ts. */
interface Pass {
  kind: string;
  name?: string;
  /** In place of PILLION_TEST_BINARY. */
  binary?: string;
  include: string[];
  exclude?: string[];
  /** Passes run in this order, and equal ones side by side. */
  order?: number;
}

function passesFor(mode: string): Pass[] {
  const kind = chosenKind || "own";
  if (mode === "apps") return [{ kind, include: [apps] }];
  const desktop = ["window/*.test.ts", "cli/*.test.ts", "package/*.test.ts"];
  const passes = [
    { name: "desktop", kind, include: desktop, binary: process.env.PILLION_TEST_DESKTOP_BINARY },
    { kind, include: ["**/*.test.ts"], exclude: [apps, heavy, ...desktop] },
    { name: "alone", kind, include: [heavy], order: 1 },
  ];
  return chosenKind ? passes : [...passes, { kind: "extension", include: [throughExtension] }];
}

export default defineConfig(({ mode }) => ({
  test: {
    // Files often wait, so one more than there are cores keeps those busy.
    maxWorkers: availableParallelism() + 1,
    projects: passesFor(mode).map(({ kind, name = kind, binary, include, exclude = [], order = 0 }) => ({
      test: {
        name,
        env: { PILLION_TEST_BROWSER: kind, ...(binary && { PILLION_TEST_BINARY: binary }) },
        include,
        sequence: { groupOrder: order },
        exclude: ["node_modules", "output", ...exclude],
        // Files share no state, so a worker loads the libraries once for all of its files.
        isolate: false,
        testTimeout: mode === "apps" ? 300_000 : 90_000,
        hookTimeout: 60_000,
        expect: { poll: { timeout: 20_000, interval: 25 } },
      },
    })),
  },
}));
