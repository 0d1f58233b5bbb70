// Options of native selects, and of lists that a page draws itself.
import { announce } from "./fields";
import { isDisabled } from "./semantics";
import { shownText } from "./shown";
import { isBoxedIn } from "./sight";
import {
  activeElement,
  allRoots,
  boxesOf,
  closest,
  contains,
  is,
  isVisible,
  lineage,
  selectAll,
  squeeze,
} from "./tree";

interface Choice {
  problem?: "missing" | "ambiguous" | "disabled";
  /** The chosen labels, or the available ones if there is a problem. */
  labels: string[];
}

/** Chooses options of a select by label or value. `byValue` tries the value first. */
export function choose(select: HTMLSelectElement, wanted: string[], byValue = false): Choice {
  const options = [...select.options];
  const hasValue = (option: HTMLOptionElement, text: string) => option.value === text;
  const tests = [
    ...(byValue ? [hasValue] : []),
    (option: HTMLOptionElement, text: string) => squeeze(option.label) === squeeze(text),
    hasValue,
    (option: HTMLOptionElement, text: string) => squeeze(option.label).toLowerCase() === squeeze(text).toLowerCase(),
  ];
  const chosen: HTMLOptionElement[] = [];
  for (const text of wanted) {
    const matches =
      tests.map((test) => options.filter((option) => test(option, text))).find((found) => found.length > 0) ?? [];
    const [match] = matches;
    if (!match) {
      const near = options.filter((option) => option.label.toLowerCase().includes(text.toLowerCase()));
      return {
        problem: "missing",
        labels: (near.length > 0 ? near : options).slice(0, 40).map((option) => option.label),
      };
    }
    if (matches.some((other) => other.value !== match.value))
      return { problem: "ambiguous", labels: matches.map((option) => option.value) };
    if (is(match, ":disabled")) return { problem: "disabled", labels: [match.label] };
    chosen.push(match);
  }
  select.focus({ preventScroll: true });
  for (const option of options) option.selected = chosen.includes(option);
  const labels = [...select.selectedOptions].map((option) => option.label);
  announce(select, "input", "change");
  return { labels };
}

export function labelOfOption(node: Node): string {
  const option = closest(node, "option");
  return option instanceof HTMLOptionElement ? option.label : "";
}

const lists = "[role=listbox],[role=menu],[role=tree],[role=grid]";
const items = "[role=option],[role^=menuitem],[role=treeitem]";
const searchBoxes = "input:not([readonly],[disabled]):is(:not([type]),[type=text],[type=search])";
const longestLabel = 300;
const maxListed = 20;

/** Whether a person can see it: a control shrunk to a dot is only there for the form or for screen readers. */
function isShown(element: Element): boolean {
  return (
    isVisible(element) && boxesOf(element).some(({ width, height }) => width > 2 && height > 2) && !isBoxedIn(element)
  );
}

/** What a page draws in place of a native select that it has hidden; null when the select itself is shown. */
export function widgetOver(select: Element): Element | null {
  if (!(select instanceof HTMLSelectElement) || isShown(select)) return null;
  const parent = select.parentElement;
  const beside = [select.nextElementSibling, select.previousElementSibling];
  const wrapper = parent && parent.querySelectorAll("select").length === 1 && is(parent, "[role=combobox],[tabindex]");
  const isWidget = (near: Element | null) =>
    near !== null && !is(near, "label,select,input,a[href],br,h1,h2,h3,h4,p") && isShown(near);
  const widget = wrapper ? parent : beside.find(isWidget);
  return widget && isShown(widget) ? (widget.querySelector("[role=combobox]:not(input)") ?? widget) : null;
}

/** The hidden native select that a widget stands for, or null. */
export function selectUnder(widget: Node): Element | null {
  for (const around of [...lineage(widget)].slice(0, 6)) {
    const found = [...around.querySelectorAll("select")].slice(0, 20).find((select) => {
      const over = widgetOver(select);
      return over !== null && contains(over, widget);
    });
    if (found) return found;
  }
  return null;
}

/** The labels of a native select's chosen options. */
export function chosenIn(select: HTMLSelectElement): string[] {
  return Array.from(select.selectedOptions, (option) => squeeze(option.label));
}

/** The innermost shown elements that contain a text. */
function holdersOf(text: string): Element[] {
  const wanted = squeeze(text).toLowerCase();
  const found: Element[] = [];
  const visit = (parent: ParentNode): boolean => {
    const holding = [...parent.children].filter(
      (child) =>
        !is(child, "script,style,select,textarea") && squeeze(child.textContent).toLowerCase().includes(wanted),
    );
    for (const child of holding) if (!visit(child) && isShown(child)) found.push(child);
    return holding.length > 0;
  };
  for (const root of allRoots()) visit(root);
  return found;
}

let shownBefore = new WeakSet<Element>();

/**
 * Notes which elements show a text before a list opens, since whatever appears then belongs to the
 * list, regardless of its role.
 */
export function beforeOpening(text: string): void {
  shownBefore = new WeakSet([...holdersOf(text), ...selectAll(searchBoxes).filter(isShown)]);
}

function ownLists(widget: Element): Element[] {
  const root = widget.getRootNode() as Document | ShadowRoot;
  const ids = [widget, ...widget.querySelectorAll("[aria-controls],[aria-owns]")].flatMap((part) =>
    `${part.getAttribute("aria-controls") ?? ""} ${part.getAttribute("aria-owns") ?? ""}`.split(" "),
  );
  const named = ids.flatMap((id) => root.getElementById(id) ?? []);
  return [...named, ...(is(widget, lists) ? [widget] : widget.querySelectorAll(lists))].filter(isShown);
}

/** 3 for the same words, 2 apart from case, 1 for whole words of a longer label, else 0. */
function closeness(label: string, wanted: string): number {
  if (label === wanted) return 3;
  const [have, want] = [label.toLowerCase(), wanted.toLowerCase()];
  const at = have.indexOf(want);
  const joined = /[a-z\d]/.test(have[at - 1] ?? "") || /[a-z\d]/.test(have[at + want.length] ?? "");
  return have === want ? 2 : Number(at >= 0 && !joined);
}

interface Found {
  /** The shown options that fit best; more than one is ambiguous. */
  options: Element[];
  /** False when the text matches only some of their words. */
  exact: boolean;
  chosen: boolean;
  disabled: boolean;
  /** The labels available, when none fits. */
  offered: string[];
  /** A search box that would filter the list. */
  searchBox: Element | null;
  open: boolean;
}

/** Looks for an option in a widget's own list, else in any open list, else among what opening it revealed. */
export function findOption(widget: Element, text: string): Found {
  const wanted = squeeze(text);
  const own = ownLists(widget);
  const inOwn = (element: Element) => own.some((list) => contains(list, element));
  const fits = new Map<Element, number>();
  for (const holder of [...holdersOf(wanted), ...selectAll(`:is(${items})[aria-label]`).filter(isShown)]) {
    const item = closest(holder, items);
    const listed = item !== undefined || closest(holder, lists) !== undefined;
    const isNew = !shownBefore.has(holder);
    const place = inOwn(holder) ? 3 : isNew ? 1 + Number(listed) : 0;
    const option = item ?? closest(holder, "li,a,button,label") ?? holder;
    const labels = [shownText(option, longestLabel), option.ariaLabel ?? ""];
    // Part of a label may be only the highlight of what was searched for, so it counts for less than the whole.
    const words = Math.max(...labels.map((label) => 2 * closeness(label, wanted)));
    const rank = words && words + Number(closeness(shownText(holder, longestLabel), wanted) >= 2);
    if (place && rank && (place === 3 || own.length === 0 || !listed)) fits.set(option, place * 10 + rank);
  }
  const best = Math.max(...fits.values());
  const options = [...fits.keys()].filter((option) => fits.get(option) === best);
  const [option] = options;
  const shownItems = selectAll(items).filter((item) => isShown(item) && (own.length === 0 || inOwn(item)));
  const boxes = selectAll(searchBoxes).filter(isShown);
  const isMine = (box: Element) => contains(widget, box) || !shownBefore.has(box) || box === activeElement();
  const several = option && closest(option, "[aria-multiselectable=true]");
  return {
    options,
    exact: best % 10 >= 4,
    chosen: option?.ariaChecked === "true" || Boolean(several && option.ariaSelected === "true"),
    disabled: option !== undefined && isDisabled(option),
    offered: option ? [] : shownItems.slice(0, maxListed).map((item) => shownText(item, 60)),
    searchBox: boxes.find(isMine) ?? null,
    open: widget.ariaExpanded === "true" || is(widget, lists),
  };
}
