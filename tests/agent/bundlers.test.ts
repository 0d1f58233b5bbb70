// One error, followed to its source through what each bundler makes of apps/bundled/src.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { freePort, kindName, ROOT } from "../harness/index.ts";
import { useBrowsing } from "./browsing.ts";

const { agent, site, open, act } = useBrowsing();
const root = join(ROOT, `tests/output/bundled-${kindName}`);
const entry = join(root, "src/main.js");

beforeAll(() => {
  cpSync(join(import.meta.dirname, "apps/bundled"), root, { recursive: true });
  site.folder("/bundled/", root);
});

/** Loads scripts, makes them throw, and expects the places in their source, whose folder the bundler calls src. */
async function expectMapped(scripts: string, src: string): Promise<void> {
  await open(`${scripts}<button onclick="checkOut('fr')">Total</button>`);
  await act({ op: "click", role: "button", name: "Total" });
  expect(await agent.ok("browser_console", { only: "errors", current: true })).toContain(
    `at ${src}/cart.js:6 "sum += item.price * rates[item.country].vat; /* thrown */"\n  called from ${src}/main.js:4`,
  );
}

test.for([true, "inline"] as const)("a Vite build with sourcemap: %s", async (sourcemap) => {
  const output = { entryFileNames: "main.js" };
  const outDir = `vite-${sourcemap}`;
  await build({ root, logLevel: "error", build: { sourcemap, outDir, rolldownOptions: { input: entry, output } } });
  await expectMapped(`<script type="module" src="/bundled/${outDir}/main.js"></script>`, "bundled/src");
});

test("Vite's development server", async () => {
  const port = await freePort();
  const server = await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port, watch: null } });
  onTestFinished(() => server.close());
  await server.listen();
  const src = `http://127.0.0.1:${port}/src`;
  await expectMapped(`<script type="module" src="${src}/main.js"></script>`, src);
});

test.for([
  ["production", "source-map"],
  ["development", "inline-source-map"],
  ["development", "eval-source-map"],
  ["development", "eval-cheap-module-source-map"],
] as const)("webpack in %s with %s", async ([mode, devtool]) => {
  const output = { path: join(root, devtool), devtoolNamespace: "shop" };
  await new Promise((resolve, reject) =>
    webpack({ context: root, mode, devtool, entry, output }, (error, stats) =>
      error || stats?.hasErrors() ? reject(error ?? new Error(stats?.toString())) : resolve(stats),
    ),
  );
  await expectMapped(`<script src="/bundled/${devtool}/main.js"></script>`, "webpack://shop/./src");
});

// Next.js is too large to install for one test. The chunk and its map are what `next build` 16.5.3 wrote, with
// productionBrowserSourceMaps, for a page that calls import("../src/main.js"). The last script stands in for its runtime.
test("a Turbopack build, whose map has sections in mid-line and an empty one for the JSON", async () => {
  await expectMapped(
    `<script src="/bundled/turbopack/0t201u9ust34s.js"></script>
    <script>{
      const [, , main, , rates] = TURBOPACK[0], json = {};
      rates(null, json);
      main({ i: () => ({ default: json.exports }), s() {} });
    }</script>`,
    "turbopack:///[project]/src",
  );
});
