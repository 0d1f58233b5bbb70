import { createHash, randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPillion, useSite } from "../harness/index.ts";

const site = useSite();

test.each(["remote", "extension"])(
  "an upload of the largest size reaches a page of the %s browser whole",
  async (kind) => {
    const agent = await (await startPillion({ kind })).agent();
    const content = randomBytes(200 * 2 ** 20);
    writeFileSync(join(agent.workDir, "largest.bin"), content);
    const url = site.page(`<label>File <input type="file" onchange="files[0].arrayBuffer()
    .then((bytes) => crypto.subtle.digest('SHA-256', bytes)).then((sum) => saw('sum', [...new Uint8Array(sum)]))"></label>`);
    await agent.ok("browser_navigate", { url });
    const reply = await agent.ok("browser_act", { actions: [{ op: "upload", label: "File", files: ["largest.bin"] }] });
    expect(reply).toContain("largest.bin");
    await site.saw("sum", [...createHash("sha256").update(content).digest()]);
  },
);
