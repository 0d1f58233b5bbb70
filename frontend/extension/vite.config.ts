import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";

const root = import.meta.dirname;

export default defineConfig({
  root,
  base: "./",
  plugins: [
    {
      name: "icons",
      generateBundle() {
        for (const size of [32, 48, 128]) {
          const source = readFileSync(join(root, `../../build/icons/pillion-${size}.png`));
          this.emitFile({ type: "asset", fileName: `icon-${size}.png`, source });
        }
      },
    },
  ],
  build: {
    outDir: join(root, "../dist/extension"),
    emptyOutDir: true,
    // The person who installs it can read what it does.
    minify: false,
    modulePreload: false,
    rolldownOptions: {
      input: { worker: join(root, "worker.ts"), popup: join(root, "popup.html"), consent: join(root, "consent.html") },
      // Stable names let an update overwrite the folder in place.
      output: { entryFileNames: "[name].js", chunkFileNames: "[name].js", assetFileNames: "[name][extname]" },
    },
  },
});
