// Builds everything that embed.go offers to Go: each folder that has a Vite
// configuration, and one self-contained script for script/ and for each folder under page/.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";

const root = import.meta.dirname;

function foldersWith(parent: string, file: string): string[] {
  return readdirSync(parent).filter((name) => existsSync(join(parent, name, file)));
}

for (const name of foldersWith(root, "vite.config.ts")) {
  await build({ configFile: join(root, name, "vite.config.ts"), logLevel: "warn" });
}

// These run in the page's own world, so they may leave no global behind.
const mainWorld = new Set(["component", "errors", "logged", "prompts", "serialize", "timers"]);

const asExpression = (bundle: string) => `(()=>{var pillion;${bundle};return pillion})()`;

/**
 * A script for an isolated world runs once however often it is sent, and Go calls its exports as
 * `pillion.NAME`. One for the page's own world is an expression whose value is its default export.
 */
function wrap(name: string, bundle: string): string {
  const exports = asExpression(bundle);
  return mainWorld.has(name) ? exports : `if(!Object.hasOwn(globalThis,"pillion"))globalThis.pillion=${exports};0`;
}

async function bundle(folder: string, minify = true): Promise<string> {
  const built = await build({
    configFile: false,
    logLevel: "warn",
    build: { write: false, minify, lib: { entry: join(folder, "index.ts"), name: "pillion", formats: ["iife"] } },
  });
  const [code] = [built].flat().flatMap((result) => ("output" in result ? [result.output[0].code] : []));
  return code?.trim() ?? "";
}

mkdirSync(join(root, "dist/page"), { recursive: true });
for (const name of foldersWith(join(root, "page"), "index.ts")) {
  writeFileSync(join(root, "dist/page", `${name}.js`), wrap(name, await bundle(join(root, "page", name))));
}
// Its errors name its classes, so it is not minified.
writeFileSync(join(root, "dist/script.js"), asExpression(await bundle(join(root, "script"), false)));
