// browser_snapshot with mode audit.
import { expect, test } from "vitest";
import { useBrowsing } from "./browsing.ts";

const { agent, site, open, act, snapshot, inPage } = useBrowsing();

const audit = (args = {}) => snapshot({ mode: "audit", ...args });
const whole = (main: string) => `<!doctype html><html lang="en"><title>Shop</title><main><h1>Shop</h1>${main}</main>`;
const refUnder = (reply: string, rule: string) => new RegExp(`^${rule} .*\\n  \\[(e\\d+)\\]`, "m").exec(reply)?.[1];

test("violations come by ref, the gravest first, from frames and shadow roots too, and the page notices nothing", async () => {
  const frame = site.page(`<input id="framed" oninput="saw('framed', value)">`).replace("127.0.0.1", "localhost");
  await open(
    whole(`<p style="color: #bbb">Pale words</p>
      <button id="buy" onclick="saw('bought')" style="width: 40px; height: 40px"></button>
      <div><template shadowrootmode="open"><img id="logo" src="data:," width="30" height="30"></template></div>
      <iframe title="Form" src="${frame}"></iframe>
      <script>
        const [before, changes] = [Object.keys(window), []];
        addEventListener("load", () => new MutationObserver((all) => changes.push(...all))
          .observe(document, { subtree: true, childList: true, attributes: true }));
      </script>`),
  );
  const reply = await audit();
  expect(reply).toMatch(/axe-core [\d.]+ found violations: 4\. Rules broken: 4\./);
  expect(reply).toMatch(/^image-alt \(critical, 1\): .*\n {2}\[e\d+\] .*alt attribute/m);
  expect(reply).toMatch(/color-contrast \(serious, 1\): .*\n {2}\[e\d+\] .*"Pale words": .*contrast of 1\.9\d.*$/);
  await act(
    { op: "click", ref: refUnder(reply, "button-name") },
    { op: "type", ref: refUnder(reply, "label"), value: "x" },
  );
  await site.saw("bought");
  await site.saw("framed", "x");
  expect(
    await inPage("[Object.keys(window).filter((key) => !before.includes(key) && isNaN(key)), changes.length]"),
  ).toEqual([[], 0]);
});

test("a scope covers its frames and nothing else, and a clean page is not called accessible", async () => {
  const frame = site.page(`<img src="data:," width="9" height="9">`);
  await open(
    whole(
      `<section id="clean"><p>Fine</p></section><div id="held"><iframe title="Art" src="${frame}"></iframe></div><input>`,
    ),
  );
  expect(await audit({ selector: "#clean" })).toMatch(/found no violation\. Its rules cover only a part/);
  const held = await audit({ selector: "#held" });
  expect(held).toContain("image-alt");
  expect(held).not.toContain("label (");
  expect(await audit({ selector: "#clean", query: "image-alt" })).toContain("nothing was checked");
  expect(await agent.fails("browser_snapshot", { mode: "audit", query: "pictures" })).toMatch(
    /^INVALID_REQUEST.*is no rule/,
  );
});

test("a long list keeps to the budget, names every rule, and goes on where it stopped", async () => {
  const images = Array.from({ length: 60 }, (_, n) => `<img id="i${n}" src="data:," width="9" height="9">`);
  await open(whole(`${images.join("")}<select><option>One</select>`));
  let reply = await audit({ maxChars: 900 });
  expect(reply.length).toBeLessThanOrEqual(900);
  expect(refUnder(reply, "select-name")).toBeDefined();
  const listed: string[] = [];
  for (;;) {
    listed.push(...(reply.match(/(?<=<img#)i\d+/g) ?? []));
    const offset = /query "image-alt", offset (\d+)/.exec(reply)?.[1];
    if (!offset) break;
    reply = await audit({ query: "image-alt", offset: Number(offset), maxChars: 900 });
  }
  expect(listed).toEqual(images.map((_, n) => `i${n}`));
});
