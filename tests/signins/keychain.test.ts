import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPillion, useSite } from "../harness/index.ts";
import { filesWith, saveSignIn } from "../harness/secrets.ts";
import { Keyring } from "./keyring.ts";

const site = useSite();
const password = "k3ychain-secret";
const form = `<input type=password aria-label=Password oninput="saw('typed', this.value)">`;
const fill = { actions: [{ op: "set_value", label: "Password", secret: "shop.password" }] };

test("the key is in the Secret Service, and a locked one is a clear error that loses nothing", async () => {
  const pillion = await startPillion({ kind: "own" });
  const keyring = new Keyring(pillion);
  await keyring.unlock();
  await saveSignIn(pillion, "shop", { site: site.url(), password });
  expect(await keyring.items()).toBe(1);
  expect(existsSync(join(pillion.home, "signins.key"))).toBe(false);
  const stored = () => readFileSync(join(pillion.home, "signins.json"), "utf8");
  const before = stored();

  const agent = await pillion.agent();
  const open = () => agent.ok("browser_navigate", { url: site.page(form) });
  await open();
  await keyring.lock();
  const locked = /keychain is locked.*Nothing is lost/;
  expect(await agent.fails("browser_act", fill)).toMatch(locked);
  await expect(saveSignIn(pillion, "other", { site: "other.test", password })).rejects.toThrow(locked);
  await expect(pillion.cli("secret", "remove", "shop")).rejects.toThrow(locked);

  await pillion.kill("SIGTERM");
  await pillion.launch();
  expect(await open()).toMatch(locked);
  await keyring.stop();
  await expect(saveSignIn(pillion, "other", { site: "other.test", password })).rejects.toThrow(locked);
  expect([stored(), site.seen("typed")]).toEqual([before, []]);

  await keyring.unlock();
  expect(await open()).toContain("secret: shop.password");
  await agent.ok("browser_act", fill);
  await site.saw("typed", password);
  expect((await pillion.run(["doctor"])).stdout).toMatch(/ok +sign-ins +their key goes in the system's keychain/);
  expect(filesWith(pillion.root, [password])).toEqual([]);
});

test("with no keychain the commands keep a key file, and doctor says so", async () => {
  const pillion = await startPillion({ kind: "own" });
  const source = join(pillion.folder("manager"), "shop");
  writeFileSync(source, "first-0utput\nnotes\n");
  const add = ["secret", "add", "shop", "--site", site.url()];
  expect(await pillion.cli(...add, "--username", "ann", "--command", `cat '${source}'`)).toContain("without asking");
  expect(await pillion.cli(...add, "--ask")).toMatch(/^Changed shop .* when you allow it/);
  expect(await pillion.cli("secret", "list")).toMatch(/^shop +"ann" +\S+ +password from a command, asks$/);
  await pillion.cli(...add);
  await expect(pillion.cli("secret", "add", "shop", "--site", "other.test")).rejects.toThrow(
    "needs its password again",
  );

  writeFileSync(source, `${password}\n`);
  const agent = await pillion.agent();
  await agent.ok("browser_navigate", { url: site.page(form) });
  await agent.ok("browser_act", fill);
  await site.saw("typed", password);

  writeFileSync(source, "\ufeffTitle,Url,Username,Password,OTPAuth\r\nMail,mail.test,ann,m4il-secret,\r\n");
  expect(await pillion.cli("secret", "import", source)).toContain("Added 1, updated 0, unchanged 0. Delete ");
  expect(await pillion.cli("secret", "import", source)).toContain("Added 0, updated 0, unchanged 1.");
  writeFileSync(source, "url,username,password\nhttp://mail.test,ann,older\nhttps://mail.test,ann,m4il-secret\n");
  const partial = await pillion.cli("secret", "import", source);
  expect(partial).toMatch(/^Line 2 .*another row has the same user and site.*\n.*Not everything was imported/);
  expect(partial).not.toContain("Delete");
  expect(statSync(join(pillion.home, "signins.key")).mode & 0o777).toBe(0o600);
  expect((await pillion.run(["doctor"])).stdout).toMatch(/warn +sign-ins +there is no keychain.*signins\.key/);
  expect(filesWith(pillion.home, [password, "m4il-secret"])).toEqual([]);
});
