import type { Move } from "./check.ts";
import { isCut, type Line, quoted } from "./lines.ts";
import type { Random } from "./random.ts";

/** What would end the session or the application. */
export const ENDS_SESSION = /(sign|log)[ _-]?(out|off)|shut ?down|(delete|close) (your |my )?account/i;

const FIELDS = /^(textbox|searchbox|spinbutton|combobox)$/;
const SWITCHES = /^(checkbox|switch|menuitemcheckbox)$/;
const CONTROLS = /^(button|tab|menuitem\w*|option|radio|treeitem|combobox)$/;
const VALUES = ["amber", "two words", "Größe 7", "42"];

const optionsOf = ({ states }: Line) => / options=\[.*\]/.exec(states)?.[0];
const isField = (line: Line) => FIELDS.test(line.role) && !optionsOf(line) && !line.states.includes(" password");
const isControl = ({ role, states }: Line) => CONTROLS.test(role) || states.includes(" clickable");

/** Each op with the lines that suit it. One that is listed twice comes twice as often. */
const OPS: [string, (line: Line) => boolean][] = [
  ["click", isControl],
  ["click", isControl],
  ["click", isControl],
  ["click", ({ role }) => role === "link"],
  ["click", () => true],
  ["hover", () => true],
  ["set_value", isField],
  ["set_value", isField],
  ["type", isField],
  ["select", (line) => Boolean(optionsOf(line))],
  ["toggle", ({ role }) => SWITCHES.test(role)],
];

export const ESCAPE: Move = { action: { op: "press", value: "Escape" } };

export function chooseMove(lines: Line[], random: Random): Move {
  const safe = lines.filter(({ name }) => !ENDS_SESSION.test(name));
  const [op, suits] = random.pick(OPS.filter(([, suits]) => safe.some(suits))) ?? [];
  const line = suits && random.pick(safe.filter(suits));
  if (!line || random.next() < 0.08) return ESCAPE;
  const { ref, role, name } = line;
  const target = name && !isCut(name) && random.next() < 0.4 ? { role, name } : { ref };
  const values = op === "select" ? quoted(optionsOf(line) ?? "").split("\n") : VALUES;
  const value = op === "select" || op === "set_value" || op === "type" ? random.pick(values) : undefined;
  return { action: { op, ...target, value }, line };
}
