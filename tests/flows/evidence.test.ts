// A step that writes is done only on evidence.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { useBrowsing } from "../agent/browsing.ts";
import type { Args } from "../harness/index.ts";

const { pillion, site, agent, open, act } = useBrowsing();
const flow = (action: string, args: Args = {}) => agent.ok("browser_flow", { action, name: "job", ...args });
const file = () => join(pillion.home, "flows/job.json");
const fill = (label: string, value: string) => ({ op: "set_value", label, value });
const press = (name: string) => ({ op: "click", role: "button", name });

async function run(...values: string[]) {
  const { code, stdout } = await pillion.run(["run", "job", "--json", ...values.flatMap((value) => ["--set", value])]);
  return { exit: code, ...JSON.parse(stdout) };
}

/** Rewrites the flow as the first release would have saved it. */
function withoutEvidence(): void {
  const { params, steps } = JSON.parse(readFileSync(file(), "utf8"));
  const old = steps.map(({ expect: { url } = {}, ...step }: { expect?: Args }) => ({ ...step, expect: { url } }));
  writeFileSync(file(), JSON.stringify({ version: 1, params, steps: old }));
}

beforeEach(async () => {
  // A flow of the first release counts as the person's, which an agent may not replace.
  rmSync(file(), { force: true });
  await agent.ok("browser_manage", { action: "end_turn" });
});

describe.for([
  ["marked by a class", "class=notice", "id=errorExplanation"],
  ["not marked at all", "", ""],
])("a form that answers at its own address, in words that are %s", ([, good, bad]) => {
  const form = () =>
    site.page(`<h1>Harbour App</h1><div id=m></div><form><label>Hours <input name=hours></label><button>Submit</button></form>
      <button onclick="location = '${site.page("<h1>Bye</h1>")}'">Sign out</button><script>
      const hours = new URLSearchParams(location.search).get('hours');
      if (hours) m.innerHTML = hours > 0 ? '<div ${good}>Entry ' + hours * 7 + ' was saved.</div>' : '<div ${bad}>Hours is invalid</div>'</script>`);

  test("is done with the site's words, and stops on a refusal before it signs out", async () => {
    await agent.ok("browser_navigate", { url: form(), reply: "brief" });
    await act(fill("Hours", "3"), press("Submit"));
    await act(press("Sign out"));
    await flow("save", { params: { hours: "3" } });
    expect(await flow("show")).toContain('brings "Entry*was saved."');
    expect(await run("hours=5")).toMatchObject({ exit: 0, said: "Entry 35 was saved." });
    expect(await run("hours=-2")).toMatchObject({ exit: 1, ran: 2, stepSent: true, said: "Hours is invalid" });
    if (!bad) return;
    withoutEvidence();
    expect([(await run("hours=5")).exit, (await run("hours=-2")).exit]).toEqual([0, 1]);
  });
});

describe("a row that is shown before the server has answered", () => {
  let answer: "yes" | "no with 200" | "late no" | "drop" | "late yes";
  const notes: string[] = [];

  async function record(onRefusal: string, recordedAnswer: typeof answer = "yes") {
    [answer, notes.length] = [recordedAnswer, 0];
    site.route("/api", async (request, response) => {
      const note = await text(request);
      if (answer.startsWith("late")) await pause(3500);
      if (answer === "drop") return response.destroy();
      if (answer.endsWith("yes")) notes.push(note);
      response.writeHead(answer === "late no" ? 409 : 200, { "Content-Type": "application/json" });
      response.end(JSON.stringify(answer.endsWith("yes") ? { data: {} } : { errors: [{ message: "not allowed" }] }));
    });
    await open(`<input id=n aria-label=Note><button id=b>Add</button><ul id=l></ul><p id=e role=alert></p><script>
      b.onclick = async () => { const li = l.appendChild(document.createElement('li')); li.textContent = n.value;
        if ((await (await fetch('/api', { method: 'POST', body: n.value })).json()).errors) { ${onRefusal} } }</script>`);
    await act(fill("Note", "Buy oak"), press("Add"));
    return flow("save", { params: { note: "Buy oak" } });
  }

  test("is never done by a refusal, though the recording had one too", async () => {
    expect(await record("li.remove(); e.textContent = 'Could not save'", "no with 200")).toContain(
      "Nothing proves step 3",
    );
    expect(await run("note=Buy ash")).toMatchObject({ exit: 1, said: "Could not save" });
  });

  test("is done only once its write is taken", async () => {
    const saved = await record("li.remove(); e.textContent = 'Could not save the note'");
    expect(saved).toMatch(/Step 3 is proved when it .*writes POST .*\/api, brings "\{\{note\}\}"/);
    answer = "late yes";
    expect(await run("note=Buy ash")).toMatchObject({ exit: 0, said: "Buy ash" });
    expect(notes).toEqual(["Buy oak", "Buy ash"]);
    for (answer of ["no with 200", "late no"] as const)
      expect(await run("note=Buy elm")).toMatchObject({
        exit: 1,
        code: "FLOW_STOPPED",
        said: "Could not save the note",
      });
    answer = "drop";
    expect(await run("note=Buy elm")).toMatchObject({ exit: 1, code: "OPERATION_UNCERTAIN" });
  });

  test("stops although the page hides the refusal, also in a flow of an earlier release", async () => {
    await record("");
    withoutEvidence();
    expect((await run("note=Buy ash")).exit).toBe(0);
    for (answer of ["no with 200", "late no"] as const) expect((await run("note=Buy elm")).exit).toBe(1);
  });
});

test("a field that turns invalid stops the run at the press that it blocks", async () => {
  await open(`<label>Code <input id=c oninput="this.ariaInvalid = !/^\\d+$/.test(value)"></label><button>Keep</button>
    <button onclick="saw('left')">Sign out</button>`);
  await act(fill("Code", "123"), press("Keep"), press("Sign out"));
  await flow("save", { params: { code: "123" } });
  expect((await run("code=456")).exit).toBe(0);
  expect((await run("code=abc")).message).toMatch(/step 3 of 4.*The field "Code" is invalid/);
});

test("a row that goes is evidence, and a last press with none is unconfirmed", async () => {
  await open(
    `<table><tr><th>Tree<th>${["Oak", "Ash", "Elm"]
      .map(
        (name) =>
          `<tr><td>${name}<td><button onclick="${name === "Elm" ? "" : "this.closest('tr').remove()"}">Fell</button>`,
      )
      .join("")}</table><button>Ring</button>`,
  );
  await act({ ...press("Fell"), index: 0 });
  expect(await flow("save", { params: { tree: "Oak" } })).toContain('removes "{{tree}}"');
  expect([(await run("tree=Ash")).exit, (await run("tree=Elm")).exit]).toEqual([0, 1]);
  await act(press("Ring"));
  expect(await flow("save")).toContain("Nothing proves step 2");
  expect(await run()).toMatchObject({ exit: 1, code: "OPERATION_UNCERTAIN" });
});

test("an answer that comes after the recorded step's reply is in the flow", async () => {
  site.route("/slow", (_, response) => pause(3500).then(() => response.end()));
  await open(`<p role=alert id=e></p>
    <button onclick="fetch('/slow', { method: 'POST' }).then(() => e.textContent = 'All stored')">Store</button>`);
  await act(press("Store"));
  expect(await flow("save")).toContain('brings "All stored"');
});

test("a preference that a page stores only once is not demanded, though its refusal stops a run", async () => {
  let status = 200;
  site.route("/preferences", (_, response) => response.writeHead(status).end());
  const editor = site.page(`<details ontoggle="store('open')"><summary>Tags</summary>Oak</details><script>
    const store = (key) => localStorage[key] ??= fetch('/preferences', { method: 'POST' });
    store('seen')</script>`);
  await open(`<a href="${editor}">Edit</a>`);
  await act({ op: "click", role: "link", name: "Edit" });
  await act({ op: "expand", text: "Tags" });
  await flow("save");
  expect(site.requests.filter((path) => path === "/preferences")).toHaveLength(2);
  expect(await run()).toMatchObject({ exit: 0 });
  await agent.ok("browser_eval", { expression: "localStorage.clear()" });
  status = 403;
  expect((await run()).message).toMatch(/preferences failed \(403/);
});

test("what a field says of its suggestions is no evidence", async () => {
  site.route("/tags", (_, response) => response.end());
  await open(`<p role=status id=s></p><input role=combobox aria-label=Tag
    oninput="fetch('/tags', { method: 'POST' }); s.textContent = value === 'oak' ? 'No results.' : 'Some found.'">`);
  await act(fill("Tag", "oak"));
  await flow("save", { params: { tag: "oak" } });
  expect(await run("tag=ash")).toMatchObject({ exit: 0 });
});

test.for([
  ["/notes/search", "{}"],
  ["/graphql", '{"query":"query Notes { notes }"}'],
])("a POST to %s that only reads cannot stand in for a write", async ([path = "", body]) => {
  for (const route of [path, "/notes"]) site.route(route, (_, response) => response.end());
  await open(`<input id=n aria-label=Note><button id=b>Add</button><p role=status id=s></p><script>
    b.onclick = async () => {
      if (n.value !== 'Buy elm') await fetch('/notes', { method: 'POST' });
      await fetch('${path}', { method: 'POST', body: '${body}' });
      s.textContent = 'List refreshed' }</script>`);
  await act(fill("Note", "Buy oak"), press("Add"));
  expect(await flow("save", { params: { note: "Buy oak" } })).not.toContain(path);
  expect([(await run("note=Buy ash")).exit, (await run("note=Buy elm")).exit]).toEqual([0, 1]);
});
