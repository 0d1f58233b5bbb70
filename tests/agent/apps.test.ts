// Real tasks in apps built from other people's packages, by snapshot and refs alone.
import { expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { useBrowsing } from "./browsing.ts";
import { usePackages } from "./packages.ts";

const browsing = useBrowsing();
const { agent, site, open, act, snapshot } = browsing;
const { bundle } = usePackages(browsing);

const openApp = async (entry: string) => open(`<body><script src="${await bundle(entry)}"></script>`);

test("React with MUI: text, autocomplete, select, slider, checkbox and a modal", async () => {
  const page = await openApp("mui.tsx");
  const suggestions = await act(
    { op: "set_value", ref: refOf(page, 'textbox "Name"'), value: "李雷" },
    { op: "type", ref: refOf(page, 'combobox "City"'), value: "Lis" },
  );
  await act(
    { op: "click", ref: refOf(suggestions, 'option "Lisbon"') },
    { op: "select", ref: refOf(page, 'combobox "Seat'), value: "Business" },
    { op: "set_value", ref: refOf(page, 'slider "Bags"'), value: "2" },
    { op: "toggle", ref: refOf(page, 'checkbox "Insurance"') },
  );
  const modal = await act({ op: "click", ref: refOf(page, /button "Book"/i) });
  expect(modal).toContain("Fly to Lisbon?");
  expect(
    await agent.fails("browser_act", { actions: [{ op: "click", ref: refOf(page, 'checkbox "Insurance"') }] }),
  ).toMatch(/^TARGET_COVERED: /);
  expect(await act({ op: "click", ref: refOf(modal, /button "Confirm"/i) })).toMatch(/^\+ .*textbox "Name" = "李雷"/m);
  await site.saw("booked", { name: "李雷", city: "Lisbon", seat: "Business", bags: 2, insured: true });
});

test("Shoelace: input, select, switch and a dialog, all in shadow roots", async () => {
  await open(`<link rel=stylesheet href=/npm/@shoelace-style/shoelace/cdn/themes/light.css>
    <script type=module src=/npm/@shoelace-style/shoelace/cdn/shoelace.js></script>
    <sl-input id=pet label=Pet></sl-input>
    <sl-select id=kind label=Kind><sl-option value=cat>Cat</sl-option><sl-option value=dog>Dog</sl-option></sl-select>
    <sl-switch id=tame>Tame</sl-switch><sl-button onclick="ask.show()">Register</sl-button>
    <sl-dialog id=ask label="Are you sure?"><sl-button slot=footer onclick="saw('pet', [pet.value, kind.value, tame.checked]); ask.hide()">Yes</sl-button></sl-dialog>`);
  await agent.ok("browser_wait", { role: "button", name: "Register", timeoutMs: 30_000 });
  const page = await snapshot();
  const dialog = await act(
    { op: "set_value", ref: refOf(page, 'textbox "Pet"'), value: "Rex" },
    { op: "select", ref: refOf(page, 'combobox "Kind"'), value: "Dog" },
    { op: "toggle", ref: refOf(page, 'switch "Tame"') },
    { op: "click", ref: refOf(page, 'button "Register"') },
  );
  expect(await act({ op: "click", ref: refOf(dialog, 'button "Yes"') })).toMatch(/^- .*dialog "Are you sure\?"/m);
  await site.saw("pet", ["Rex", "dog", true]);
});

test("Quill: replaces, appends and formats text", async () => {
  const page =
    await open(`<link rel=stylesheet href=/npm/quill/dist/quill.snow.css><script src=/npm/quill/dist/quill.js></script>
    <div id=editor><p>Draft</p></div><script>
    const quill = new Quill(editor, {theme: "snow"}); quill.on("text-change", () => saw("delta", quill.getContents().ops))</script>`);
  const editor = refOf(page, 'textbox = "Draft"');
  await act(
    { op: "set_value", ref: editor, value: "你好\nWorld " },
    { op: "click", ref: refOf(page, 'button "bold"') },
    { op: "type", ref: editor, value: "loud" },
  );
  const plain = (ops: unknown) => JSON.stringify(ops).replaceAll("\u00a0", " ");
  await expect
    .poll(() => plain(site.seen("delta").at(-1)))
    .toBe(plain([{ insert: "你好\nWorld " }, { attributes: { bold: true }, insert: "loud" }, { insert: "\n" }]));
});

test("CodeMirror: takes indented code whole, then more", async () => {
  const editor = refOf(await openApp("codemirror.ts"), 'textbox "Code"');
  const code = 'function greet() {\n  return "你好";\n}';
  await act({ op: "set_value", ref: editor, value: code }, { op: "type", ref: editor, value: " // done" });
  await site.saw("code", `${code} // done`);
});

test.each([false, true])("SortableJS: reorders a list (forceFallback %s)", async (forceFallback) => {
  const page = await open(`<script src=/npm/sortablejs/Sortable.min.js></script><style>li{padding:12px}</style>
    <ul id=list><li>One</li><li>Two</li><li>Three</li></ul><script>
    new Sortable(list, {forceFallback: ${forceFallback}, fallbackTolerance: 5, animation: 100, onEnd: () => saw("order", [...list.children].map((li) => li.textContent))})</script>`);
  expect(await act({ op: "drag", ref: refOf(page, '"One"'), to: refOf(page, '"Three"') })).toMatch(
    /^~ .*"One".* moved/m,
  );
  await site.saw("order", ["Two", "Three", "One"]);
});

test("Swagger UI: tries an operation out and reads its answer", async () => {
  const parameters = [{ name: "id", in: "path", required: true, schema: { type: "string" } }];
  const spec = {
    openapi: "3.0.0",
    info: { title: "Pets", version: "1" },
    paths: { "/pets/{id}": { get: { parameters, responses: { 200: { description: "A pet" } } } } },
  };
  site.route("/pets/7", (_, response) =>
    response.setHeader("Content-Type", "application/json").end('{"name":"Biscuit"}'),
  );
  await open(`<link rel=stylesheet href=/npm/swagger-ui-dist/swagger-ui.css><div id=ui></div><script src=/npm/swagger-ui-dist/swagger-ui-bundle.js></script>
    <script>SwaggerUIBundle({domNode: ui, validatorUrl: null, spec: ${JSON.stringify(spec)}})</script>`);
  await agent.ok("browser_wait", { text: "/pets" });
  const expanded = await act({ op: "expand", ref: refOf(await snapshot(), /button "GET .*pets/) });
  const form = await act({ op: "click", ref: refOf(expanded, '"Try it out"') });
  const answer = await act(
    { op: "set_value", ref: refOf(form, 'textbox "id"'), value: "7" },
    { op: "click", ref: refOf(form, '"Execute"') },
  );
  expect(answer).toContain("Biscuit");
  expect(site.requests).toContain("/pets/7");
});
