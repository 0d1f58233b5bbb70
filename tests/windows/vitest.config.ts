import { join } from "node:path";
import { defineConfig } from "vitest/config";

const times = { testTimeout: 180_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000, interval: 100 } } };

export default defineConfig({
  root: join(import.meta.dirname, ".."),
  test: {
    projects: [
      { test: { ...times, name: "package", include: ["windows/*.wine.ts"] } },
      {
        test: {
          ...times,
          name: "agent",
          include: ["agent/*.test.ts"],
          globalSetup: "windows/setup.ts",
          env: { PILLION_TEST_BROWSER: "remote", PILLION_TEST_WINE: "1" },
        },
      },
    ],
  },
});
