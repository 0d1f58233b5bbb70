import type { Check } from "./check.ts";
import { unquoted } from "./lines.ts";

const RAW =
  /\b(Type|Reference|Syntax|Range)Error\b|Cannot read propert|is not a function|\b(DOM|Runtime|Page|Input|Target|Accessibility)\.[a-z]\w+|-32\d\d\d\b|No node (found|with)|Could not find (node|object)|Cannot find context|context (canceled|deadline)|nil pointer/;

export const errors: Check = {
  statement: "No reply has a raw script or protocol error",
  watch: async (page) => async () =>
    page.replies.splice(0).flatMap(({ text }) => {
      // The page's own errors are quoted, and an address may hold any word.
      const isRaw = (row: string) => RAW.test(unquoted(row).replace(/\bhttps?:\S+/g, ""));
      const row = text.split("\n").find(isRaw);
      return row ? { kind: row.replace(/\d+/g, ""), evidence: row } : [];
    }),
};
