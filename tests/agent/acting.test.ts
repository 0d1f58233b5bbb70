import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { useBrowsing } from "./browsing.ts";

const { agent, site, open, act, refused, snapshot, inPage } = useBrowsing();

test("hits a target that is far below, under a fixed bar, or still moving", async () => {
  const page =
    await open(`<style>html{scroll-behavior:smooth} #bar{position:fixed;top:30%;height:40%;left:0;right:0;background:#ccc}</style>
    <button onclick="slide.animate([{left:0},{left:'500px'}], {delay: 800, duration: 400, fill: 'forwards'})">Start</button>
    <button id=slide style="position:relative" onclick="saw('slid', this.getAnimations()[0].playState)">Slide</button>
    <div style="height:4000px"></div><button onclick="saw('far', event.isTrusted)">Far</button><div style="height:4000px"></div>
    <div id=bar onclick="saw('bar')"></div>`);
  await act(
    { op: "click", ref: refOf(page, '"Start"') },
    { op: "click", ref: refOf(page, '"Slide"') },
    { op: "click", ref: refOf(page, '"Far"') },
  );
  await site.saw("slid", "finished");
  await site.saw("far", true);
  expect(site.seen("bar")).toEqual([]);
});

test("clicks nothing under a banner, in its own frame or a parent's, and names the cover", async () => {
  const frame = site.crossSite(site.page(`<button onclick="saw('clicked')">Framed</button>`));
  const page =
    await open(`<button onclick="saw('clicked')">Buy</button><input aria-label=Name><iframe src="${frame}"></iframe>
    <div id=banner style="position:fixed;inset:0;background:#0008" onmousedown="saw('banner')"><p>We use cookies</p>
    <button onclick="banner.remove()">Accept</button></div>`);
  let error = "";
  for (const step of [
    { op: "click", name: "Buy" },
    { op: "set_value", name: "Name", value: "x" },
    { op: "click", name: "Framed" },
  ]) {
    error = await refused({ ...step, name: "", ref: refOf(page, `"${step.name}"`) });
    expect(error).toMatch(/^TARGET_COVERED: .* is covered by \[e\d+\] .*We use cookies/);
  }
  expect([...site.seen("clicked"), ...site.seen("banner")]).toEqual([]);
  await act({ op: "click", ref: refOf(error, 'button "Accept"') }, { op: "click", ref: refOf(page, '"Framed"') });
  await site.saw("clicked");
});

test("sends no press when hovering brings up a cover", async () => {
  const page = await open(`<button onmouseenter="cover.hidden = false" onclick="saw('clicked')">Buy</button>
    <div id=cover hidden style="position:fixed;inset:0" onclick="saw('clicked')">Offer</div>`);
  expect(await refused({ op: "click", ref: refOf(page, '"Buy"') })).toMatch(
    /^TARGET_COVERED: .* is covered by .*Offer/,
  );
  expect(site.seen("clicked")).toEqual([]);
});

test.each([
  "opacity:0;position:absolute;z-index:-1",
  "display:none",
  "position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)",
  "position:absolute;left:-9999px",
])("toggles a checkbox that is hidden by %s under its styled label", async (style) => {
  const page = await open(
    `<input id=c type=checkbox style="${style}" onchange="saw('checked', this.checked)"><label for=c style="padding:9px;background:#eee">Notify me</label>`,
  );
  expect(await act({ op: "toggle", ref: refOf(page, 'checkbox "Notify me"') })).toMatch(
    /^~ .*checkbox "Notify me" checked/m,
  );
  expect(await act({ op: "toggle", role: "checkbox", name: "Notify me", value: "true" })).toContain("already on");
  await site.saw("checked", true);
  expect(site.seen("checked")).toHaveLength(1);
});

test("refuses a control that is disabled by itself, a fieldset or ARIA, and a toggle that the page undoes", async () => {
  const page = await open(`<button disabled>A</button><fieldset disabled><input aria-label=B></fieldset>
    <div aria-disabled=true><div role=button onclick="saw('clicked')">C</div></div><input aria-label=D readonly>
    <input type=checkbox aria-label=E onclick="return false">`);
  for (const [name, op] of [
    ["A", "click"],
    ["B", "set_value"],
    ["C", "click"],
    ["D", "type"],
  ]) {
    expect(await refused({ op, ref: refOf(page, `"${name}"`), value: op === "click" ? "" : "x" })).toMatch(
      /^TARGET_DISABLED: /,
    );
  }
  expect(await refused({ op: "toggle", ref: refOf(page, '"E"') })).toMatch(/^VALUE_REJECTED: .*still off/);
  expect(site.seen("clicked")).toEqual([]);
});

test("sets typed inputs, and keeps the old value when one is rejected", async () => {
  const page = await open(`<form oninput="saw(event.target.ariaLabel, event.target.value)">
    <input aria-label=date type=date value=2024-01-01><input aria-label=number type=number value=1 max=99><input aria-label=range type=range max=10 value=1>
    <input aria-label=color type=color value=#000001><input aria-label=short maxlength=4 value=ab><input aria-label=time type=time value=01:00>
    <input aria-label=digits value=12 oninput="this.value = this.value.replace(/\\D/g, '')">
    <select aria-label=size><option>S<option disabled>M<option>L</select></form>`);
  const cases = [
    ["date", "03/04/2025", "YYYY-MM-DD", "2025-03-04"],
    ["number", "lots", "a number", "42"],
    ["range", "11", "max 10", "7"],
    ["color", "reddish", "#rrggbb", "#ff0000"],
    ["short", "abcde", "at most 4", "abcd"],
    ["time", "1pm", "HH:MM", "13:00"],
    ["digits", "3x4", 'made it "34"', "56"],
    ["size", "XL", '"S", "M", "L"', "L"],
  ] as const;
  for (const [name, bad, format, good] of cases) {
    const [ref, value] = [refOf(page, `"${name}"`), `document.querySelector("[aria-label=${name}]").value`];
    const before = await inPage(value);
    const error = await refused({ op: "set_value", ref, value: bad });
    expect(error).toMatch(/^VALUE_REJECTED: /);
    expect(error).toContain(format);
    expect(await inPage(value)).toBe(before);
    expect(await act({ op: "set_value", ref, value: good })).toContain(`now "${good}"`);
    await site.saw(name, good);
  }
  expect(await refused({ op: "select", ref: refOf(page, '"size"'), value: "M" })).toMatch(/^TARGET_DISABLED: /);
  expect(await refused({ op: "type", ref: refOf(page, '"short"'), value: "e" })).toMatch(
    /^VALUE_REJECTED: .*at most 4/,
  );
});

test("types after what is there, clears, and accepts a mask's punctuation", async () => {
  const page =
    await open(`<input aria-label=Mail type=email value=a@b onkeydown="saw('key', event.code)"><textarea aria-label=Note>one</textarea>
    <input aria-label=Phone oninput="this.value = this.value.replace(/^(\\d{3})(\\d{4})$/, '($1) $2')">`);
  expect(await act({ op: "type", ref: refOf(page, '"Mail"'), value: ".test" })).toContain('now "a@b.test"');
  await site.saw("key", "Period");
  expect(await act({ op: "type", ref: refOf(page, '"Note"'), value: "\n二" })).toContain('now "one\\n二"');
  expect(await act({ op: "clear", ref: refOf(page, '"Note"') })).toContain('now ""');
  expect(await act({ op: "set_value", ref: refOf(page, '"Phone"'), value: "5551234" })).toContain('"(555) 1234"');
  await agent.ok("browser_keys", { keys: "ctrl+a backspace shift+a b" });
  expect(await agent.ok("browser_keys", { text: "é!", keys: "home delete" })).toContain('= "bé!"');
  expect(await agent.ok("browser_keys", { keys: "shift+tab" })).toMatch(/"Note".* focused/);
  expect(await agent.fails("browser_keys", { keys: "a ctrl+nope" })).toMatch(/^INVALID_REQUEST: "ctrl\+nope"/);
});

test("an editor with its own model gets multi-line and Chinese text whole, and does not submit", async () => {
  const page =
    await open(`<div id=editor contenteditable role=textbox aria-label=Message style="white-space:pre-wrap"></div><script>
    let model = "";
    editor.onkeydown = (event) => { if (event.key === "Enter") { event.preventDefault(); saw("submitted", model) } };
    editor.onbeforeinput = (event) => { event.preventDefault();
      model = (getSelection().isCollapsed ? model : "") + (event.data ?? ""); editor.textContent = model;
      getSelection().selectAllChildren(editor); getSelection().collapseToEnd(); saw("model", model) };
  </script>`);
  const ref = refOf(page, '"Message"');
  await act({ op: "set_value", ref, value: "第一行\nsecond line" }, { op: "type", ref, value: "\n第三行 👨‍👩‍👧" });
  await site.saw("model", "第一行\nsecond line\n第三行 👨‍👩‍👧");
  expect(site.seen("submitted")).toEqual([]);
  await agent.ok("browser_keys", { keys: "enter" });
  await site.saw("submitted");
});

test("drags natively, and with a pointer past a threshold", async () => {
  const page = await open(`<style>div{padding:20px;margin:9px;border:1px solid;user-select:none}</style>
    <div draggable=true ondragstart="event.dataTransfer.setData('text', 'cargo')">Card</div>
    <div id=knob>Knob</div><div id=tray>Tray</div><p style="height:2000px"></p>
    <div ondragover="event.preventDefault()" ondrop="saw('dropped', event.dataTransfer.getData('text')); this.textContent = 'Full'">Bin</div><script>
    let from, moves = 0;
    knob.onpointerdown = (event) => from = event;
    onpointermove = (event) => { if (from && event.buttons && Math.abs(event.y - from.y) > 10) moves++ };
    onpointerup = (event) => { if (from) saw("moved", [moves > 2, document.elementFromPoint(event.x, event.y).id]); from = null };
  </script>`);
  await act({ op: "drag", ref: refOf(page, '"Knob"'), to: refOf(page, '"Tray"') });
  await site.saw("moved", [true, "tray"]);
  expect(await act({ op: "drag", ref: refOf(page, '"Card"'), to: refOf(page, '"Bin"') })).toContain('"Full"');
  await site.saw("dropped", "cargo");
});

test("lets go of the button when a drag fails on its way", async () => {
  const page =
    await open(`<div onpointerdown="far.remove()">Knob</div><p style="height:3000px"></p><div id=far>Far</div>
    <script>onpointerup = () => saw("released")</script>`);
  await agent.call("browser_act", { actions: [{ op: "drag", ref: refOf(page, '"Knob"'), to: refOf(page, '"Far"') }] });
  await site.saw("released");
});

test("uploads through a hidden input and through one that was never attached", async () => {
  writeFileSync(join(agent.workDir, "a.txt"), "alpha");
  writeFileSync(join(agent.workDir, ".env"), "hidden");
  const page =
    await open(`<script>const read = async (name, input) => saw(name, [input.files[0].name, await input.files[0].text()])</script>
    <input id=f type=file hidden onchange="read('hidden', this)"><button onclick="f.click()">Hidden</button>
    <button onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => read('loose', i); i.click()">Loose</button>
    <button>Plain</button>`);
  for (const name of ["Hidden", "Loose"]) {
    await act({ op: "upload", ref: refOf(page, `"${name}"`), files: ["a.txt"] });
    await site.saw(name.toLowerCase(), ["a.txt", "alpha"]);
  }
  const upload = (name: string, ...files: string[]) => refused({ op: "upload", ref: refOf(page, `"${name}"`), files });
  expect(await upload("Hidden", "a.txt", "a.txt")).toMatch(/^VALUE_REJECTED: .*one file/);
  expect(await upload("Hidden", ".env")).toMatch(/^NOT_ALLOWED: /);
  expect(await upload("Hidden", "../../etc/hostname")).toMatch(/^NOT_ALLOWED: /);
  expect(await upload("Plain", "a.txt")).toMatch(/^TARGET_NOT_FOUND: .*asked for no file/);
  expect(await act({ op: "click", ref: refOf(page, '"Hidden"') })).toContain("use op upload");
});

test("saves a revoked blob under a safe name, never overwriting, and gives its path", async () => {
  const page =
    await open(`<p id=n>0</p><button onclick="const a = document.createElement('a'); a.download = '../../报告.txt';
    a.href = window.URL.createObjectURL(new Blob(['copy ' + ++n.textContent])); a.click(); window.URL.revokeObjectURL(a.href)">Export</button>`);
  const paths: string[] = [];
  for (const _ of [1, 2])
    paths.push(/^Downloaded: (.*) \(/m.exec(await act({ op: "click", ref: refOf(page, '"Export"') }))?.[1] ?? "");
  expect(paths.map((path) => readFileSync(path, "utf8"))).toEqual(["copy 1", "copy 2"]);
  expect(paths[0]).toContain("报告");
  expect(dirname(paths[0] ?? "")).toMatch(/downloads$/i);
  expect(await agent.ok("browser_files", { action: "downloads" })).toContain(paths[0]);
  expect(await agent.ok("browser_files", { action: "wait_download" })).toContain(paths[1]);
});

test("finds described targets, and fails rather than guess", async () => {
  await open(`<label>Email <input></label><input placeholder="Your city"><button data-testid=go onclick="saw('clicked', 'go')"><span>Send</span> now</button>
    <ul><li>Ann <button onclick="saw('clicked', 'Ann')">Edit</button><li>Bob <button onclick="saw('clicked', 'Bob')">Edit</button></ul>
    <button hidden>Edit</button><button hidden>Ghost</button><button>Item 10</button>
    <div aria-hidden=true style="cursor:pointer" onclick="saw('clicked', 'bare')">Bare words</div>
    <button onclick="setTimeout(() => late.hidden = false, 900)">Later</button><button id=late hidden onclick="saw('clicked', 'late')">Arrived</button>`);
  expect(
    await act(
      { op: "set_value", label: "email", value: "a@b.test" },
      { op: "type", placeholder: "Your city", value: "Oslo" },
    ),
  ).toContain('now "Oslo"');
  expect(await act({ op: "click", text: "Send" })).toMatch(/click \[e\d+\] button "Send now"$/m);
  expect(await act({ op: "click", text: "Bare words" })).toMatch(/click \[e\d+\] \w+ "Bare words"/);
  await act(
    { op: "click", testId: "go" },
    { op: "click", selector: "[data-testid]" },
    { op: "click", role: "button", name: "Edit", index: 1 },
  );
  await act({ op: "click", text: "Later" }, { op: "click", role: "button", name: "Arrived" });
  await site.saw("clicked", "late");
  expect(site.seen("clicked")).toEqual(["go", "bare", "go", "go", "Bob", "late"]);

  expect(await refused({ op: "click", role: "button", name: "Edit" })).toMatch(
    /^TARGET_AMBIGUOUS: [\s\S]*near "Ann" index=0[\s\S]*near "Bob" index=1/,
  );
  expect(await refused({ op: "click", role: "button", name: "Ghost" })).toMatch(/^TARGET_NOT_FOUND: .*is hidden/);
  const missing = await refused(
    { op: "click", testId: "go" },
    { op: "click", role: "button", name: "Item 1" },
    { op: "click", testId: "go" },
  );
  expect(missing).toMatch(/^TARGET_NOT_FOUND: Step 2 of 3: [\s\S]*"Item 10"[\s\S]*Step 1 ran/);
});

test("hovers, double-clicks, right-clicks, focuses, expands, and clicks a point", async () => {
  const page = await open(`<style>body{margin:0} #tip{display:none} #menu:hover + #tip{display:block}</style>
    <canvas width=200 height=100 style="display:block" onclick="saw('point', [event.offsetX, event.offsetY])"></canvas>
    <button id=menu ondblclick="saw('double')" oncontextmenu="saw('right'); return false">Menu</button><p id=tip>Shown by CSS</p>
    <details><summary>More</summary>Inside</details><input aria-label=Field onfocus="saw('focus')">`);
  const [menu, more] = [refOf(page, '"Menu"'), refOf(page, '"More"')];
  expect(await act({ op: "hover", ref: menu })).toMatch(/^\+ .*"Shown by CSS"/m);
  await act(
    { op: "double_click", ref: menu },
    { op: "right_click", ref: menu },
    { op: "click", x: 30, y: 40 },
    { op: "focus", label: "Field" },
  );
  await Promise.all([site.saw("double"), site.saw("right"), site.saw("point", [30, 40]), site.saw("focus")]);
  expect(await act({ op: "expand", ref: more })).toContain('"Inside"');
  expect(await act({ op: "expand", ref: more })).toContain("already expanded");
  await act({ op: "collapse", ref: more });
  expect(await snapshot()).not.toContain("Inside");
  expect(await refused({ op: "click", x: 9000, y: 10 })).toMatch(/^TARGET_NOT_FOUND: /);
});

test("stops a batch at a navigation, and says which steps ran", async () => {
  const page = await open(`<a href="${site.page(`<button onclick="saw('wrong')">Next</button>`)}">Next</a>`);
  const reply = await act({ op: "click", ref: refOf(page, '"Next"') }, { op: "click", text: "Next" });
  expect(reply).toContain("Stopped after step 1 of 2 because the page navigated");
  expect(site.seen("wrong")).toEqual([]);
});

test("works in a sandbox without scripts, a written frame, a design-mode editor and a form whose fields hide its methods", async () => {
  const page =
    await open(`<iframe sandbox srcdoc="<input type=checkbox aria-label=Sandboxed>"></iframe><iframe id=w></iframe><iframe id=d></iframe>
    <form><input name=matches><input name=children><input name=id aria-label=Clobbered></form><script>
    w.contentDocument.write("<button onclick='parent.saw(\\"written\\")'>Written</button>"); w.contentDocument.close();
    d.contentDocument.designMode = "on"; d.contentDocument.body.textContent = "Draft"</script>`);
  const reply = await act(
    { op: "toggle", ref: refOf(page, '"Sandboxed"') },
    { op: "click", ref: refOf(page, '"Written"') },
    { op: "set_value", ref: refOf(page, 'textbox = "Draft"'), value: "Final" },
    { op: "set_value", label: "Clobbered", value: "7" },
  );
  expect(reply).toMatch(/^~ .*"Sandboxed" checked/m);
  await site.saw("written");
  expect(await inPage("[d.contentDocument.body.textContent, document.forms[0].id.value]")).toEqual(["Final", "7"]);
});

test("a re-rendered table keeps the refs of the rows that stay", async () => {
  const page = await open(`<table id=t><script>let rows = ["Ann", "Bob", "Cy"];
    const draw = () => t.innerHTML = rows.map((name, n) => \`<tr><th>\${name}<td>active<td><button onclick="rows.splice(\${n}, 1); draw()">Delete</button>\`).join("");
    onload = draw</script></table>`);
  const [ann, , cy] = Array.from(page.matchAll(/\[(e\d+)\] button/g), ([, ref]) => ref);
  expect(await act({ op: "click", ref: ann })).not.toMatch(/^\+/m);
  expect(await refused({ op: "click", ref: ann })).toMatch(/^STALE_REF: /);
  await act({ op: "click", ref: cy });
  expect(await inPage("rows")).toEqual(["Bob"]);
});
