// The first release's kinds of file, as each release stored them, are whole in today's build.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort, LiveClient, type Pillion, tabOf, until, useSite } from "../harness/index.ts";
import { PersonalBrowser } from "../harness/personal.ts";
import { request } from "../server/request.ts";
import { RELEASES } from "./releases.ts";
import { ReleasedPillion } from "./upgrade.ts";

const site = useSite();

/** All that the person can see of the stored data. */
async function storedIn(pillion: Pillion) {
  const person = await pillion.live();
  const { settings, grants, profiles, sharing } = await until("the settings", () => person.setup);
  const steps = await person.ask("timeline", { limit: 1000 });
  return {
    keys: [pillion.endpoint.token, pillion.viewerKey],
    settings,
    grants,
    tabs: person.state?.tabs.map(({ id, url, title }) => ({ id, url, title })),
    profiles: profiles.map(({ id, name }) => ({ id, name })),
    devices: sharing.devices.map(({ id, name, paired }) => ({ id, name, paired })),
    steps,
    thumbnails: await Promise.all(steps.map(({ id }) => person.ask("thumbnail", { id }))),
  };
}

/** Pairs a device, and returns how it connects from then on. */
async function pairPhone(pillion: Pillion, person: LiveClient): Promise<() => Promise<LiveClient>> {
  const [origin = "", code] = (await person.ask("invite", {})).link.split("/#pair=");
  const ca: string = JSON.parse(readFileSync(join(pillion.home, "certificate.json"), "utf8")).data.certificate;
  const { body } = await request(`${origin}/pair`, {
    ca,
    method: "POST",
    body: JSON.stringify({ code, name: "Phone" }),
  });
  return () => LiveClient.connect(origin, JSON.parse(body).key, { ca });
}

test.for(RELEASES)("what release %s stored is whole", async (commit) => {
  const pillion = await ReleasedPillion.serve(commit, {
    sharing: true,
    sharingAddress: `127.0.0.1:${await freePort()}`,
  });
  const person = await pillion.live();
  const chosen = { quality: 55, allowEval: false, lang: "zh-CN", uploadDirs: [pillion.folder("发票")] };
  for (const [key, value] of Object.entries(chosen)) await person.ask("setSetting", { key, value });
  await person.ask("setGrant", { site: "shop.test", allowed: true });
  await person.ask("setGrant", { site: "bank.test", allowed: false });
  const connectPhone = await pairPhone(pillion, person);
  const personal = await (await PersonalBrowser.open(pillion)).pair(pillion);

  const account = site.route("/account", ({ headers }, response) =>
    response.setHeader("Content-Type", "text/html").end(`<title>Account</title><h1>Hello ${headers.cookie}</h1>`),
  );
  const signIn = site.route("/sign-in", (_, response) =>
    response.writeHead(302, { "Set-Cookie": "who=ann; Max-Age=86400; HttpOnly", Location: account }).end(),
  );
  const agent = await pillion.httpAgent();
  const tab = tabOf(await agent.ok("browser_navigate", { url: signIn }));
  await agent.ok("browser_navigate", { url: site.page("<title>Second</title>"), newTab: true });
  await agent.fails("browser_act", { actions: [{ op: "click", ref: "e999" }] });
  await until("the timeline", async () => (await person.ask("timeline", { limit: 1 }))[0]?.failure);

  // After a restart nothing is still on its way to the disk.
  await pillion.cli("restart");
  const released = await storedIn(pillion);
  expect(released).toMatchObject({
    settings: chosen,
    grants: { "shop.test": true, "bank.test": false },
    tabs: [{ url: account }, { title: "Second" }],
    profiles: [{ id: personal.id }],
    devices: [{ name: "Phone" }],
    thumbnails: expect.arrayContaining([expect.stringMatching(/^\/9j\//)]),
  });

  await pillion.upgrade();
  expect(await storedIn(pillion)).toMatchObject(released);
  await personal.connected(pillion);
  expect((await connectPhone()).state?.tabs).toHaveLength(2);
  site.forget();
  expect(await (await pillion.httpAgent()).ok("browser_snapshot", { tab })).toContain("Hello who=ann");
  expect(site.requests).toContain("/account");
});
