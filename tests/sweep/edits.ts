import type { Check } from "./check.ts";
import { targetOf } from "./lines.ts";
import { changedTexts, finishTyping, noteTexts, selectContents } from "./oracle.ts";

export const edits: Check = {
  statement: "4. An edit changes no text outside its target that the same edit by hand would not",
  async watch(page, { action, line }) {
    const nothing = async () => [];
    if (action.op !== "set_value" || !line) return nothing;
    await page.run(noteTexts, line.ref);
    if (!(await page.run(selectContents, line.ref))) return nothing;
    // Another value than the move's, so that the move still changes whatever follows this field.
    await page.call("browser_cdp", { method: "Input.insertText", params: { text: `9${action.value}` } });
    await page.run(finishTyping, line.ref);
    // A read gives the page time to react.
    await page.snapshot();
    const byHand = await page.run(changedTexts);
    await page.run(noteTexts, line.ref);
    return async (reply) => {
      if ((targetOf(reply) ?? line.ref) !== line.ref) return [];
      const others = (await page.run(changedTexts)).filter((name) => !byHand.includes(name));
      return others.length ? [{ kind: line.role + line.name, evidence: `it also changed ${others.join(", ")}` }] : [];
    };
  },
};
