// Reads the lines of snapshots and diffs: `[ref] role "name" = "value" states`.
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const LINE = new RegExp(
  `^(?:([-+~]) )? *\\[(e\\d+)\\] ([\\w-]+)(?: (${QUOTED.source}))?(?: = (${QUOTED.source}))?(.*)$`,
);
const FLEETING = new RegExp(`(${QUOTED.source})| (?:focused|scrollX?=\\S+|moved|after=e\\d+)(?= |$)`, "g");

export interface Line {
  /** `+`, `-` or `~` in a diff, and empty in a snapshot. */
  mark: string;
  ref: string;
  role: string;
  name: string;
  value: string;
  /** Without the focus, scroll positions and moves. */
  states: string;
}

export function linesOf(reply: string): Line[] {
  return reply.split("\n").flatMap((row) => {
    const [, mark = "", ref, role, name = '""', value = '""', states = ""] = LINE.exec(row) ?? [];
    if (!ref || !role) return [];
    return {
      mark,
      ref,
      role,
      name: JSON.parse(name),
      value: JSON.parse(value),
      states: states.replace(FLEETING, "$1"),
    };
  });
}

export const byRef = (reply: string) => new Map(linesOf(reply).map((line) => [line.ref, line]));

/** A line without its ref. */
export const textOf = ({ role, name, value, states }: Line) =>
  `${role}${name && ` ${JSON.stringify(name)}`}${value && ` = ${JSON.stringify(value)}`}${states}`;

/** Pillion's own words: a reply without what it quotes from the page. */
export const unquoted = (reply: string) => reply.replace(QUOTED, '""');

/** All that a reply quotes from the page. */
export const quoted = (reply: string) => (reply.match(QUOTED) ?? []).map((text) => JSON.parse(text)).join("\n");

/** The element that an action's reply says it acted on. */
export const targetOf = (reply: string) => /^\w+ \[(e\d+)\]/m.exec(reply)?.[1];

/** Whether a line says that it has only a part of its text. */
export const isCut = (text: string) => /… \(\d+ (more characters|lines as before)/.test(text);
