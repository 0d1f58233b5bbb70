import { expect, test } from "vitest";
import { useBrowsing } from "./browsing.ts";

const { agent, site, open, act, refused, snapshot, inPage } = useBrowsing();

/** Select-all takes every block when `widens` holds, and what is entered then replaces them all. */
const blocks = (widens: string) => `<div id=post>${["One oak", "Two ashes", "Three elms"]
  .map((text, n) => `<p contenteditable role=document aria-label="Block ${n}">${text}</p>`)
  .join("")}</div><script>let all = false;
  post.onmousedown = () => { all = false };
  post.onkeydown = (e) => { if (e.ctrlKey && e.key == 'a' && (${widens})) { e.preventDefault(); all = true; getSelection().selectAllChildren(post) } };
  post.onbeforeinput = post.onpaste = () => { if (all) post.textContent = 'Lost' }</script>`;
const texts = (parent: string) => inPage(`[...${parent}.children].map((block) => block.textContent)`);

test.for([
  ["a second time", "getSelection().toString().trim() == e.target.textContent"],
  ["at once", "true"],
])("an edit stays in its block where select-all widens %s", async ([, widens = ""]) => {
  expect(await open(blocks(widens))).toContain('textbox "Block 1" = "Two ashes"');
  expect(await snapshot({ query: "elms" })).toContain('"Block 2" = "Three elms"');
  await act(
    { op: "set_value", label: "Block 0", value: "A birch" },
    { op: "clear", role: "document", name: "Block 2" },
    { op: "set_value", role: "textbox", name: "Block 2", value: "A fir" },
  );
  expect(await texts("post")).toEqual(["A birch", "Two ashes", "A fir"]);
});

test("an edit of one paragraph of a rich text leaves the others", async () => {
  await open("<div id=post contenteditable><p>One oak</p><p id=second>Two ashes</p><p>Three elms</p></div>");
  await act(
    { op: "set_value", selector: "#second", value: "A birch" },
    { op: "type", selector: "#second", value: " tree" },
  );
  expect(await texts("post")).toEqual(["One oak", "A birch tree", "Three elms"]);
});

test("text that a tag field consumes is entered once", async () => {
  await open(`<ul id=tags></ul><input aria-label=Tags oninput="const parts = value.split(','); value = parts.pop();
    for (const tag of parts) tags.appendChild(document.createElement('li')).textContent = tag">`);
  expect(await act({ op: "set_value", label: "Tags", value: "c,d," })).toContain("the page took the text out");
  expect(await act({ op: "type", label: "Tags", value: "oak,as" })).toContain('now holds "as"');
  expect(await texts("tags")).toEqual(["c", "d", "oak"]);
});

test("a field that is emptied for no clear reason is not filled again, and a refusal stays one", async () => {
  await open(`<input aria-label=Scan oninput="value = ''; cart.append('Oak shelf. ')"><p id=cart></p>
    <input aria-label=Count oninput="value = ''; why.textContent = 'many is no number'"><p id=why role=alert></p>`);
  expect(await refused({ op: "set_value", label: "Scan", value: "4006381" })).toContain("OPERATION_UNCERTAIN");
  expect(await inPage("cart.textContent")).toBe("Oak shelf. ");
  expect(await refused({ op: "set_value", label: "Count", value: "many" })).toContain("VALUE_REJECTED");
});

test("the keys reach a terminal that empties its hidden field at each", async () => {
  await open(`<div onclick="keys.focus()"><pre id=out>$ </pre><input id=keys style="position: absolute; opacity: 0"
    oninput="out.append(value); value = ''" onkeydown="event.key == 'Enter' && saw('ran', out.textContent)"></div>`);
  await act({ op: "click", text: "$" });
  expect(await agent.ok("browser_keys", { text: "ls -l", keys: "Enter" })).toContain("$ ls -l");
  await site.saw("ran", "$ ls -l");
});

const picker = (
  rowStyle: string,
) => `<input id=key aria-label=Key role=combobox aria-controls=spoken><div id=list></div><script>
  key.oninput = () => { list.innerHTML = \`<div id=spoken role=listbox style="width: 0; height: 0; overflow: hidden">
    <div role=option>\${key.value}</div></div><div style="${rowStyle}" onclick="saw('chose', key.value)">Add "\${key.value}"</div>\` }</script>`;

test("select chooses the visible row, not the option that is only for screen readers", async () => {
  await open(picker(""));
  await act({ op: "select", label: "Key", value: "stage" });
  await site.saw("chose", "stage");
});

test("a select that has typed never says that nothing was done", async () => {
  await open(`${picker("")}<div style="position: absolute; top: 30px; inset-inline: 0; height: 90px">Cover</div>`);
  const reply = await refused({ op: "select", label: "Key", value: "stage" });
  expect(reply).toContain("stopped there, after its first input");
  expect(reply).not.toMatch(/nothing was (done|sent)/i);
});
