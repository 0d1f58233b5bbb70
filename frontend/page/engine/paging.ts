// What a page says about the rest of a list: its total, and the controls that lead to more.
import { tables } from "./grid";
import { interactive } from "./selectors";
import { isDisabled } from "./semantics";
import { closest, is, isVisible, lineage, selectAll, squeeze, walk } from "./tree";

const count = String.raw`(\d+(?:[,.'\u00a0\u202f]\d{3})*)`;
const range = new RegExp(
  String.raw`(?<![\d/.:-])${count} ?(?:[-–—]|to) ?${count} ?(?:\w+ )?(?:of|/|out of) ?${count}(?![\d/:+-]| ?\+)`,
  "i",
);
const partOfAll = new RegExp(`^(?:showing|displaying|loaded) ${count} (?:of|out of) ${count}`, "i");
const all = new RegExp(
  String.raw`^(?:total:? |共 ?)?${count} ?(?:matching \w+|items?|results?|rows?|records?|entries|条)(?: found| in total)?\.?$`,
  "i",
);
const longestStatement = 80;
const furthestAncestor = 6;

function statementIn(text: string, drawn: number, partly: boolean): { from: number; total: number } | undefined {
  const numbers = (form: RegExp) =>
    form
      .exec(text)
      ?.slice(1)
      .map((digits) => Number(digits.replace(/\D/g, ""))) ?? [];
  // A statement about something else seldom has the number of rows that are drawn.
  const fits = (shown: number) => shown > 0 && (shown === drawn || (partly && shown > drawn));
  const [from = 0, to = 0, total = 0] = numbers(range);
  if (from > 0 && to <= total && fits(to - from + 1)) return { from, total };
  const [shown = 0, whole = 0] = numbers(partOfAll);
  if (fits(shown)) return { from: 0, total: whole };
  const [stated = 0] = numbers(all);
  return stated > 0 && stated >= drawn ? { from: 0, total: stated } : undefined;
}

/** The total that stands nearest to a list, and the number of its first row if that is given too. Both are 0 if unknown. */
export function statedCount(rows: Element[], drawn: number, partly: boolean): { from: number; total: number } {
  const read = new Set<Node>(rows);
  const own = rows[0] && closest(rows[0], tables);
  let found: ReturnType<typeof statementIn>;
  let beyond = 0;
  for (const around of rows[0] ? lineage(rows[0]) : []) {
    // Beside another table, a total may be that one's.
    const isOther = (table: Element) =>
      !own?.contains(table) &&
      !table.contains(own ?? null) &&
      isVisible(table) &&
      table.querySelectorAll("tr,[role=row]").length > 1;
    if (!own?.contains(around) && [...around.querySelectorAll(tables)].some(isOther)) break;
    walk(around, (node) => {
      if (
        read.has(node) ||
        !(node instanceof Element) ||
        is(node, "script,style,select,aside,body>header,[role=banner]")
      )
        return false;
      const text = node.textContent?.trim() ?? "";
      if (!/\d/.test(text)) return false;
      found =
        text.length <= 4 * longestStatement && isVisible(node) ? statementIn(squeeze(text), drawn, partly) : undefined;
      return found ? "stop" : true;
    });
    read.add(around);
    const isWrapper = own?.contains(around) || around.childElementCount === 1;
    if (found || (!isWrapper && ++beyond > furthestAncestor)) break;
  }
  return found ?? { from: 0, total: 0 };
}

interface Control {
  /** Null if it is disabled. */
  control: Element | null;
  named: boolean;
  label: string;
}

function labelsOf(control: Element): string[] {
  return [control.textContent, control.ariaLabel, control.getAttribute("title"), control.getAttribute("value")].map(
    squeeze,
  );
}

function firstOf(rows: Element[], ...tests: ((label: string) => boolean)[]): Control {
  const inRows = new Set(rows);
  const controls = selectAll(`${interactive},[onclick],[tabindex],[class*=next],[class*=more]`)
    .filter(
      (control) =>
        (control.textContent?.length ?? 0) < 200 &&
        labelsOf(control).some((label) => tests.some((test) => test(label))),
    )
    .filter((control) => isVisible(control) && ![...lineage(control)].some((above) => inRows.has(above)));
  const isOff = (control: Element) =>
    isDisabled(control) || closest(control, ".disabled,[aria-current=page]") !== undefined;
  for (const test of tests) {
    const fitting = controls.filter((control) => labelsOf(control).some(test));
    const innermost = fitting.filter(
      (control) => !fitting.some((other) => other !== control && control.contains(other)),
    );
    // A box that is only styled like the control, as the last page has one, does nothing.
    const control = innermost.find(
      (one) =>
        !isOff(one) &&
        (is(one, `${interactive},[onclick],[tabindex]`) ||
          getComputedStyle(one).cursor === "pointer" ||
          !is(one, "li,span")),
    );
    if (fitting.length > 0)
      return { control: control ?? null, named: true, label: (control && labelsOf(control).find(test)) ?? "" };
  }
  return { control: null, named: false, label: "" };
}

const wordsOf = (label: string) =>
  label
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** The control with a whole label, or else with some of its words. */
export function controlNamed(name: string, rows: Element[]): Control {
  const wanted = squeeze(name).toLowerCase();
  const exact = (label: string) => label.toLowerCase() === wanted;
  return /^\d+$/.test(wanted)
    ? firstOf(rows, exact)
    : firstOf(rows, exact, (label) => ` ${wordsOf(label)} `.includes(` ${wanted} `));
}

const onward = /^((go to )?(the )?next( page)?|(load|show) more( \w+)?|下一页|加载更多)$/;
const backward = /^((go to )?(the )?prev(ious)?( page)?|上一页)$/;

/** A control whose label says that the list has rows after these, or before them. */
export function controlBeyond(back: boolean, rows: Element[]): Control {
  return firstOf(rows, (label) => (back ? backward : onward).test(wordsOf(label)));
}
