import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// These need the applications that build/apps installs, and run with `npm run test:apps`.
const apps = "apps/*.test.ts";
// The browsers check runs all of tests/agent through the extension, and e2e only this.
const throughExtension = "agent/main-job.test.ts";
const chosenKind = process.env.PILLION_TEST_BROWSER;

/** Test files to run against one kind of browser from harness/kinds.ts. */
interface Pass {
  kind: string;
  name?: string;
  /** In place of PILLION_TEST_BINARY. */
  binary?: string;
  include: string[];
  exclude?: string[];
}

function passesFor(mode: string): Pass[] {
  const kind = chosenKind || "own";
  if (mode === "apps") return [{ kind, include: [apps] }];
  const desktop = ["window/*.test.ts", "cli/*.test.ts", "package/*.test.ts"];
  const passes = [
    { name: "desktop", kind, include: desktop, binary: process.env.PILLION_TEST_DESKTOP_BINARY },
    { kind, include: ["**/*.test.ts"], exclude: [apps, ...desktop] },
  ];
  return chosenKind ? passes : [...passes, { kind: "extension", include: [throughExtension] }];
}

export default defineConfig(({ mode }) => ({
  test: {
    // Files often wait, so one more than there are cores keeps those busy.
    maxWorkers: availableParallelism() + 1,
    projects: passesFor(mode).map(({ kind, name = kind, binary, include, exclude = [] }) => ({
      test: {
        name,
        env: { PILLION_TEST_BROWSER: kind, ...(binary && { PILLION_TEST_BINARY: binary }) },
        include,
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
