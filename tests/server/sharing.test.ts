import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { freePort, LiveClient, tabOf, until, usePillion } from "../harness/index.ts";
import { saveSignIn } from "../harness/secrets.ts";
import { bearer, handshake, type Request, request } from "./request.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });

let person: LiveClient;
let port: number;
let origin: string;

const set = (key: string, value: unknown) => person.ask("setSetting", { key, value });
const sharing = () => person.setup?.sharing;
const stored = (name: string) => readFileSync(join(pillion.home, name), "utf8");
const ca = (): string => JSON.parse(stored("certificate.json")).data.certificate;
const ask = (path: string, options: Request = {}) => request(origin + path, { ca: ca(), ...options });
const redeem = (code: string, name = "Phone") => ask("/pair", { method: "POST", body: JSON.stringify({ code, name }) });
const invite = async () => (await person.ask("invite", {})).link;
const codeOf = (link: string) => link.split("#pair=")[1] ?? "";
const pair = async (name?: string): Promise<string> =>
  JSON.parse((await redeem(codeOf(await invite()), name)).body).key;
const knock = () => once(connect(port, "127.0.0.1").end(), "connect");

beforeAll(async () => {
  person = await pillion.live();
  port = await freePort();
  origin = `https://127.0.0.1:${port}`;
});

test("nothing listens until sharing is on, with one usable address", async () => {
  await set("sharingAddress", `127.0.0.1:${port}`);
  await expect(knock()).rejects.toThrow("ECONNREFUSED");
  await expect(invite()).rejects.toThrow("not shared");

  await set("sharingAddress", "");
  await set("sharing", true);
  await expect.poll(() => sharing()?.error?.code).toContain("to one address of this computer");
  await set("sharingAddress", `127.0.0.1:${site.port}`);
  await expect.poll(() => sharing()?.error?.code).toContain("Cannot listen");
  await set("sharingAddress", `127.0.0.1:${port}`);
  await expect.poll(sharing).toEqual({ url: origin, error: null, devices: [] });
});

test("it serves the viewer alone, and takes neither of the computer's keys", async () => {
  expect((await ask("/")).headers["content-security-policy"]).toContain("default-src 'none'");
  for (const key of [pillion.endpoint.token, pillion.viewerKey]) {
    for (const path of ["/mcp", "/bridge", "/hello", "/api/status", "/api/quit"]) {
      for (const method of ["GET", "POST"])
        expect((await ask(path, { method, headers: bearer(key) })).status).toBe(404);
    }
    expect((await ask("/live", { headers: handshake(key) })).status).toBe(401);
  }
  expect(await agent.fails("browser_navigate", { url: origin })).toMatch(/^BLOCKED_URL/);
});

test("a code pairs one device, which watches until it is revoked", async () => {
  const [replaced, code] = [codeOf(await invite()), codeOf(await invite())];
  for (const wrong of ["", replaced]) expect((await redeem(wrong)).status).toBe(401);
  const { key } = JSON.parse((await redeem(code, "  My\nphone ")).body);
  expect(await redeem(code)).toMatchObject({ status: 401, body: expect.stringContaining("expired or been used") });
  expect(stored("devices.json") + pillion.log).not.toContain(key);
  expect((await request(`${pillion.endpoint.url}/live`, { headers: handshake(key) })).status).toBe(401);

  const phone = await LiveClient.connect(origin, key, { ca: ca(), origin });
  await phone.look();
  await agent.ok("browser_navigate", { url: site.page("<h1>Watched</h1>") });
  await expect.poll(() => phone.frames.length).toBeGreaterThan(0);
  await expect(phone.ask("invite", {})).rejects.toThrow("on the computer");

  await expect.poll(() => sharing()?.devices).toMatchObject([{ name: "My phone" }]);
  await person.ask("revokeDevice", { id: sharing()?.devices[0]?.id ?? "" });
  await expect.poll(() => phone.closed).toBe(true);
  expect((await ask("/live", { headers: handshake(key) })).status).toBe(401);
});

test("a device fills saved sign-ins and changes flows only while the person allows it, on the computer", async () => {
  await saveSignIn(pillion, "shop", { site: site.url(), password: "s4ved-secret" });
  const url = site.page(`<input type=password aria-label=Password oninput="saw('typed', value)">`);
  await agent.ok("browser_navigate", { url });
  await agent.ok("browser_act", { actions: [{ op: "set_value", label: "Password", secret: "shop.password" }] });
  await agent.ok("browser_flow", { action: "save", name: "enter" });
  const tab = tabOf(await agent.ok("browser_navigate", { url }));
  site.forget();
  const phone = await LiveClient.connect(origin, await pair("Tablet"), { ca: ca(), origin });
  await (await phone.look()).view(tab);
  const { id } = await until("the device", () => sharing()?.devices.find(({ name }) => name === "Tablet"));
  const rename = { name: "enter", change: "rename" as const, to: "in", value: "", steps: [], of: 0 };
  const refused = async () => {
    await expect(phone.ask("fillSignIn", { name: "shop" })).rejects.toThrow("Allow it on the computer");
    await expect(phone.ask("editFlow", rename)).rejects.toThrow("Allow it on the computer");
    await expect(phone.ask("startRecording", {})).rejects.toThrow("Allow it on the computer");
  };
  await refused();
  const start = { name: "enter", params: {}, place: { browser: "", context: "" } };
  await expect(phone.ask("startFlow", start)).rejects.toThrow("Allow it on the computer");
  await expect(phone.ask("trustDevice", { id, trusted: true })).rejects.toThrow("on the computer that runs");
  expect(site.seen("typed")).toEqual([]);

  await person.ask("trustDevice", { id, trusted: true });
  await phone.ask("fillSignIn", { name: "shop" });
  await site.saw("typed", "s4ved-secret");
  await phone.ask("editFlow", rename);
  await person.ask("trustDevice", { id, trusted: false });
  await refused();
  phone.close();
});

test("behind a proxy it answers to the allowed names only", async () => {
  const key = await pair();
  const live = async (headers: object) => (await ask("/live", { headers: { ...handshake(key), ...headers } })).status;
  const proxied = { Host: "pillion.test", Origin: "https://pillion.test" };
  expect(await live(proxied)).toBe(403);

  await set("sharingHosts", ["Pillion.test"]);
  expect(await invite()).toMatch(/^https:\/\/pillion\.test\/#pair=/);
  expect(await live(proxied)).toBe(101);
  expect(await live({ Origin: proxied.Origin })).toBe(101);
  for (const Origin of ["https://other.test", "http://pillion.test", "null"])
    expect(await live({ ...proxied, Origin })).toBe(403);
  expect(await agent.fails("browser_navigate", { url: "https://pillion.test/" })).toMatch(/^BLOCKED_URL/);
});

test("devices and the certificate outlast a restart, and turning sharing off ends every visit", async () => {
  const [key, certificate] = [await pair(), ca()];
  await pillion.cli("restart");
  const phone = await LiveClient.connect(origin, key, { ca: certificate });
  person = await pillion.live();
  await set("sharing", false);
  await expect.poll(() => phone.closed).toBe(true);
  await expect(knock()).rejects.toThrow("ECONNREFUSED");
});
