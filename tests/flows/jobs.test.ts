// Flows as real jobs need them: as the right person, signed in, and open to correction.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, expect, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
import { answer } from "../guard/web.ts";
import { type Args, until } from "../harness/index.ts";
import { saveSignIn } from "../harness/secrets.ts";

const { pillion, site, agent, open, act, refused } = useBrowsing({ kind: "own", settings: { profiles: ["work"] } });
const flow = (action: string, args: Args = {}) => agent.ok("browser_flow", { action, name: "job", ...args });
const fill = (label: string, value: string) => ({ op: "set_value", label, value });
const press = (name: string) => ({ op: "click", role: "button", name });
const go = (path: string, args: Args = {}) => agent.ok("browser_navigate", { url: site.url(path), ...args });

beforeEach(() =>
  agent.ok("browser_manage", { action: "reset" }).then(() => agent.ok("browser_manage", { action: "end_turn" })),
);

test("a flow runs where it was made, unless another place is chosen", async () => {
  const visitors: string[] = [];
  site.route("/who", (request, response, url) => {
    const as = url.searchParams.get("as");
    if (as) response.setHeader("Set-Cookie", `who=${as}; Max-Age=3600`);
    else visitors.push(/who=(\w+)/.exec(request.headers.cookie ?? "")?.[1] ?? "nobody");
    response.setHeader("Content-Type", "text/html").end("<h1>Hello</h1>");
  });
  await go("/who?as=home");
  await go("/who?as=work", { browser: "work" });
  await go("/who");
  await flow("save", { steps: 1 });
  for (const flags of [[], ["--browser", "pillion"], ["--private"]]) await pillion.cli("run", "job", ...flags);
  await go("/who?as=guest", { context: "guest" });
  await flow("run");
  expect(visitors).toEqual(["work", "work", "home", "nobody", "work"]);
});

test("sign-in steps are skipped when signed in, and a saved sign-in renews a session", async () => {
  let [session, signIns, stamps] = ["first", 0, 0];
  const page = (path: string, html: string, guarded: boolean) =>
    site.route(path, async (request, response) => {
      const signedIn = request.headers.cookie?.includes(`session=${session}`) ?? false;
      if (request.method === "POST" && (await text(request)).includes("plum-Tree-4821")) {
        signIns++;
        return response.writeHead(303, { "Set-Cookie": `session=${session}`, Location: "/desk" }).end();
      }
      if (signedIn !== guarded) return response.writeHead(303, { Location: guarded ? "/login" : "/desk" }).end();
      const stamped = request.method === "POST" ? `<p role=status>Stamp ${++stamps} made` : "";
      return response.setHeader("Content-Type", "text/html").end(html + stamped);
    });
  page(
    "/login",
    "<form method=post><label>User <input name=user></label><label>Password <input type=password name=key></label><button>Log in</button>",
    false,
  );
  page("/desk", "<form method=post><button>Stamp</button></form>", true);
  await saveSignIn(pillion, "desk", { site: site.url(""), username: "clerk", password: "plum-Tree-4821" });
  await go("/login");
  await act(fill("User", "clerk"), { op: "set_value", label: "Password", secret: "desk.password" }, press("Log in"));
  await act(press("Stamp"));
  await flow("save");
  expect(await pillion.cli("run", "job")).toContain("steps 2 to 4 were skipped");
  session = "second";
  await pillion.cli("run", "job");
  expect([signIns, stamps]).toEqual([2, 3]);

  await go("/desk");
  await act(press("Stamp"));
  await flow("save");
  session = "third";
  expect(await pillion.cli("run", "job")).toContain("the saved one desk was used");
  expect([signIns, stamps]).toEqual([3, 5]);
  session = "fourth";
  await pillion.cli("secret", "remove", "desk");
  expect((await pillion.run(["run", "job"])).stdout).toContain("The site asks for a sign-in. None is saved for it");
});

test("a value becomes a parameter only where it is meant, and edit changes that", async () => {
  await open(`<label>Fee <input></label><label>Parking level 120 <input></label><label>Note <input></label>
    <label><input type=checkbox>Gift</label><label><input type=checkbox>Terms</label>`);
  await refused({ op: "click", role: "button", name: "Nothing" });
  await agent.ok("browser_eval", { expression: "document.title" });
  const tick = (label: string) => ({ op: "toggle", label, value: "true" });
  await act(fill("Fee", "120"), fill("Parking level 120", "B"), fill("Note", "Level 120"), tick("Gift"), tick("Terms"));
  const saved = await flow("save", { params: { fee: "120", gift: "true" } });
  expect(saved).toContain("{{fee}} is in step 2\n{{gift}} is in step 5\n");
  expect(saved).toContain('Left out: click "Nothing" (TARGET_NOT_FOUND); eval, which only looked');

  const edited = await flow("edit", { remove: "fee", params: { level: "120" }, step: 4, optional: "level", drop: 6 });
  expect(edited).toMatch(/5 steps.*\n2\. .*= "120"\n3\. .*"Parking level 120".*\n4\. .*= "Level \{\{level\}\}"/s);
  await flow("run", { params: { gift: "false" } });
  expect(await agent.fails("browser_flow", { action: "run", name: "job", params: { gift: "" } })).toContain("is empty");
});

test("a repair keeps its new parameter, and a press that it repeats is in the flow once", async () => {
  let needsReason = false;
  site.route("/order", (_, response, { searchParams }) => {
    const refusal = needsReason && !searchParams.get("reason") && "<p class=error>Give a reason";
    const answer = searchParams.has("item") ? refusal || "<p class=notice>Order placed" : "";
    response.setHeader("Content-Type", "text/html").end(`${answer}<form><label>Item <input name=item></label>
      <label>Reason <input name=reason></label><button>Order</button></form>`);
  });
  await go("/order");
  await act(fill("Item", "Oak"), press("Order"));
  await flow("save", { params: { item: "Oak" } });
  needsReason = true;
  expect(await agent.fails("browser_flow", { action: "run", name: "job", params: { item: "Ash" } })).toContain(
    'The site says "Give a reason"',
  );
  await agent.ok("browser_extract", { selector: "form" }).catch(() => {});
  await act(fill("Item", "Ash"), fill("Reason", "Stock"), press("Order"));
  await flow("resume");
  expect(await flow("save", { params: { reason: "Stock" } })).toContain('"job" (item, reason): 4 steps');
  site.forget();
  await flow("run", { params: { item: "Elm", reason: "Gift" } });
  expect(site.requests.filter((path) => path.includes("?"))).toEqual(["/order?item=Elm&reason=Gift"]);
});

test("a replay hovers for an entry that only shows then", async () => {
  await open(`<style>li ul { display: none } li:hover ul { display: block }</style>
    <ul><li>File<ul><li><button onclick="saw('exported')">Export</button></ul></ul>`);
  await act(press("Export"));
  await flow("save");
  await pillion.cli("run", "job");
  expect(site.seen("exported")).toHaveLength(2);
});

test("a line break that no field can keep stops the step", async () => {
  await open("<input aria-label=Title>");
  for (const focus of [[], [{ op: "click", label: "Title" }]]) {
    if (focus.length > 0) await act(...focus);
    expect(await agent.fails("browser_keys", { text: "One\nTwo" })).toContain("VALUE_REJECTED");
  }
});

test("an imported text leaves the file once its field proves to be for a password", async () => {
  const steps = [
    { type: "navigate", url: site.page(`<input type=password id=f2 oninput="saw('typed', value)">`) },
    { type: "change", value: "tall-oak-4471", selectors: [["#f2"]] },
  ];
  const recording = join(agent.workDir, "blind.json");
  writeFileSync(recording, JSON.stringify({ steps }));
  await pillion.cli("flow", "import", recording);
  expect(await pillion.cli("run", "blind")).toContain("has left the file");
  expect(readFileSync(join(pillion.home, "flows/blind.json"), "utf8")).not.toContain("oak");
});

test("saving a repair does not bring a scrubbed password back", async () => {
  const steps = [
    { type: "navigate", url: site.page("<input type=password id=f2><input id=code><button>Go on</button>") },
    { type: "change", value: "tall-oak-4471", selectors: [["#f2"]] },
    { type: "click", selectors: [["#gone"]], offsetX: 1, offsetY: 1 },
  ];
  const recording = join(agent.workDir, "mended.json");
  writeFileSync(recording, JSON.stringify({ steps }));
  await pillion.cli("flow", "import", recording);
  expect(await agent.fails("browser_flow", { action: "run", name: "mended" })).toContain("step 3 of 3");
  await act(press("Go on"));
  await flow("resume", { name: "mended", from: 4 });
  const live = await pillion.live();
  const saving = flow("save", { name: "mended" });
  await answer(live, "once");
  expect(await saving).toContain("Step 2 asks the person");
  expect(readFileSync(join(pillion.home, "flows/mended.json"), "utf8")).not.toContain("oak");
});

test("a note at a hand-back stops the person's run, and is in its report", async () => {
  const steps = [
    { op: "navigate", url: site.page("<title>Till</title>") },
    { op: "click", target: { role: "button", name: "Pay" } },
  ];
  writeFileSync(join(pillion.home, "flows/noted.json"), JSON.stringify({ version: 1, steps }));
  const live = await pillion.live();
  const running = pillion.run(["run", "noted"]);
  const till = await until("the run's tab", () => live.state?.tabs.find(({ title }) => title === "Till"));
  await (await live.view(till.id)).ask("takeOver", {});
  await live.ask("handBack", { note: "Use the other card" });
  expect(await running).toMatchObject({ code: 1, stdout: expect.stringContaining("Use the other card") });
});

test("a replay follows the link that it opens with Ctrl, and not the recorded address", async () => {
  const order = (name: string) => site.page(`<button onclick="saw('shipped', '${name}')">Ship</button>`);
  await open(`<a href="${order("Acorn")}">Acorn Mill</a> <a href="${order("Cedar")}">Cedar Works</a>`);
  await act({ op: "click", role: "link", name: "Acorn Mill", modifiers: ["ctrl"] });
  await act(press("Ship"));
  await flow("save", { steps: 3, params: { customer: "Acorn Mill" } });
  await flow("run", { params: { customer: "Cedar Works" } });
  expect(site.seen("shipped")).toEqual(["Acorn", "Cedar"]);
});
