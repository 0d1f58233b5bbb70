// Roles, names and states as the ARIA standards derive them from the DOM, which is what a script's getByRole means.
import { cellRoles, widgetRoles } from "../words.generated";
import { labelsOf } from "./labels";
import { isDisabled, selectorsByRole } from "./semantics";
import { childrenOf, closest, is, isRendered, squeeze } from "./tree";

const outsideSections = ":not(:is(article,aside,main,nav,section) *)";
const named = ":is([aria-label],[aria-labelledby],[title])";
const rowHeader = "th:is([scope^=row],:not([scope^=col],thead *):is(:has(~ td),td ~ *))";
const inGrid = ":is([role=grid],[role=treegrid]) td";

const implicit: Record<string, string | undefined> = {
  ...selectorsByRole,
  button: "button,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])",
  textbox:
    "textarea,input:not([list],[type=button],[type=submit],[type=reset],[type=image],[type=file],[type=hidden]," +
    "[type=checkbox],[type=radio],[type=range],[type=number],[type=search])",
  combobox: 'select:not([multiple],[size]),select[size="1"]:not([multiple]),input[list]',
  listbox: 'datalist,select[multiple],select[size]:not([size="1"])',
  img: 'img:not([alt=""]),svg',
  cell: `td:not(${inGrid})`,
  gridcell: inGrid,
  rowheader: rowHeader,
  columnheader: `th:not(${rowHeader})`,
  rowgroup: "thead,tbody,tfoot",
  group: "fieldset,details,optgroup,address",
  banner: `header${outsideSections}`,
  contentinfo: `footer${outsideSections}`,
  complementary: "aside",
  region: `section${named}`,
  form: `form${named}`,
  search: "search",
  separator: "hr",
  figure: "figure",
  caption: "caption",
  term: "dt",
  definition: "dd",
  meter: "meter",
  code: "code",
  strong: "strong",
  emphasis: "em",
  blockquote: "blockquote",
};

export function selectorOfRole(given: string): string {
  const role = given === "image" ? "img" : given;
  const own = `[role~="${CSS.escape(role)}" i]`;
  return implicit[role] ? `${own},:is(${implicit[role]}):not([role]:not([role=""]))` : own;
}

export function isExposed(element: Element): boolean {
  const drawn = (is(element, "option,optgroup") && closest(element, "select")) || element;
  return isRendered(drawn) && !closest(element, "[aria-hidden=true]");
}

const namedByContent = `${widgetRoles} ${cellRoles} heading row tooltip`.split(" ");

function generated(element: Element, pseudo: string): string {
  const { content, display } = getComputedStyle(element, pseudo);
  const text = /"([^"]*)"$/.exec(content)?.[1] ?? "";
  return !text || display === "inline" || content.startsWith("url") ? text : ` ${text} `;
}

/** `seen` stops a label from naming itself. Hidden content only counts under a label that is itself hidden. */
function contentOf(element: Element, seen: Set<Element>, withHidden: boolean): string {
  const parts = childrenOf(element).map((child) => {
    if (!(child instanceof Element)) return child.nodeValue;
    if (seen.has(child) || is(child, "script,style") || (!withHidden && !isExposed(child))) return "";
    const text = isField(child) ? shownValue(child) : textFor(child, true, seen, withHidden);
    return getComputedStyle(child).display === "inline" && child.localName !== "br" ? text : ` ${text} `;
  });
  return generated(element, "::before") + parts.join("") + generated(element, "::after");
}

function isField(element: Element): boolean {
  return is(element, `select,${implicit.textbox},input[type=number]`);
}

function shownValue(field: Element): string {
  if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, ({ label }) => label).join(" ");
  // A value that may be a secret would give itself away to a pattern, letter by letter.
  return is(field, "input[type=number]") ? (field as HTMLInputElement).value : "";
}

function textFor(element: Element, byContent: boolean, seen: Set<Element>, withHidden: boolean): string {
  const isFirst = seen.size === 0;
  seen.add(element);
  const attribute = (name: string) => element.getAttribute(name) ?? "";
  const joined = (labels: readonly Element[]) =>
    labels.map((label) => textFor(label, true, new Set([element]), withHidden || !isRendered(label))).join(" ");
  const sources = [
    () => (isFirst || !is(element, "label") ? joined((element.ariaLabelledByElements ?? []).filter(isNew)) : ""),
    () => attribute("aria-label"),
    () => joined(labelsOf(element).filter(isNew)),
    () => (is(element, "input:is([type=button],[type=submit],[type=reset])") ? attribute("value") : ""),
    () => (is(element, "input:is([type=submit],[type=reset]):not([value])") ? attribute("type") : ""),
    () => attribute("alt"),
    () => (is(element, "fieldset,table,figure,svg") ? caption(element) : ""),
    () => (byContent ? contentOf(element, seen, withHidden) : ""),
    () => attribute("title"),
    () => attribute("placeholder"),
  ];
  function isNew(label: Element) {
    return isFirst || !seen.has(label);
  }
  let blank = "";
  for (const source of sources) {
    const text = source();
    if (text.trim()) return text;
    blank += text;
  }
  return blank;
}

function caption(element: Element): string {
  return element.querySelector(":scope > :is(legend,caption,figcaption,title)")?.textContent ?? "";
}

export function accessibleName(element: Element, role: string): string {
  return squeeze(textFor(element, namedByContent.includes(role), new Set(), !isRendered(element)));
}

/** Each state that getByRole can ask for, or undefined where an element has none. */
export const states = {
  checked: (element: Element) =>
    element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)
      ? element.checked
      : element.ariaChecked === "true",
  disabled: isDisabled,
  expanded: (element: Element) => (element.ariaExpanded === null ? undefined : element.ariaExpanded === "true"),
  level: (element: Element) => Number(/^h(\d)$/.exec(element.localName)?.[1] ?? element.ariaLevel),
  pressed: (element: Element) => element.ariaPressed === "true",
  selected: (element: Element) =>
    element instanceof HTMLOptionElement ? element.selected : element.ariaSelected === "true",
};
