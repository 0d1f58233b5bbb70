// The profile's cookies are encrypted with a key in the system's keychain, and no state of that loses one.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Pillion, startPillion, useSite } from "../harness/index.ts";
import { Keyring } from "./keyring.ts";

const site = useSite();

/** Chromium starts a value with v10 under the key that everyone knows, and with v11 under the keychain's. */
function encryptionOf(pillion: Pillion): string {
  const program = `import sqlite3, sys
print(*sorted({value[:3].decode() for value, in sqlite3.connect(sys.argv[1]).execute("select encrypted_value from cookies")}))`;
  return execFileSync("python3", ["-c", program, join(pillion.home, "profile/Default/Cookies")])
    .toString()
    .trim();
}

test("a profile moves to the keychain whole, and a locked one costs no cookie", async () => {
  const pillion = await startPillion({ kind: "own" });
  const agent = await pillion.agent();
  let sent = "";
  const page = site.route("/cookies", (request, response, url) => {
    sent = (request.headers.cookie ?? "").split("; ").sort().join(" ");
    response.setHeader("Set-Cookie", url.searchParams.getAll("set")).setHeader("Content-Type", "text/html").end("ok");
  });
  const visit = async (...set: string[]) => {
    await agent.ok("browser_navigate", { url: `${page}?${new URLSearchParams(set.map((one) => ["set", one]))}` });
    const reply = await agent.ok("browser_navigate", { url: page });
    await pillion.kill("SIGTERM");
    const outcome = [sent, encryptionOf(pillion), reply.includes("keychain was locked")];
    await pillion.launch();
    return outcome;
  };
  const all = "__Host-c=3 d=4 lasting=2 session=1";
  expect(
    await visit(
      "session=1; HttpOnly",
      "lasting=2; Max-Age=9999; SameSite=Strict",
      "__Host-c=3; Secure; Path=/",
      "d=4; Secure; SameSite=None; Partitioned",
    ),
  ).toEqual([all, "v10", false]);

  const keyring = new Keyring(pillion);
  await keyring.unlock();
  expect(await visit()).toEqual([all, "v11", false]);

  await keyring.lock();
  expect(await visit("session=anonymous", "meanwhile=5")).toEqual(["meanwhile=5 session=anonymous", "v10", true]);
  await keyring.stop();
  expect(await visit()).toEqual(["meanwhile=5 session=anonymous", "v10", true]);

  await keyring.unlock();
  expect(await visit()).toEqual(["__Host-c=3 d=4 lasting=2 meanwhile=5 session=1", "v11", false]);
  await agent.ok("browser_navigate", { url: page });
  expect(await agent.ok("browser_eval", { expression: "document.cookie.includes('session')" })).toBe("false");
});
