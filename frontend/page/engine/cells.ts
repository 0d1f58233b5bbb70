// The value of a table's cell or a card's field, as a person would copy it.
import type { Field } from "./lists";
import { isPassword } from "./secrets";
import { interactive } from "./selectors";
import { seenText } from "./shown";
import { is, squeeze, standsApart } from "./tree";
import { leavesOut } from "./unseen";

const mask = "••••";
const farOff = 500;

/** The kinds of part that other rows keep out of sight. The row under the pointer shows them. */
const tuckedKinds = new Set<string>();

/** Whether a part is drawn only for screen readers, or until its row is pointed at. */
function isTucked(part: Element, cell: Element): boolean {
  const kind = `${part.localName}.${part.classList[0]}`;
  if (tuckedKinds.has(kind) && cell.parentElement && is(cell.parentElement, ":hover,:focus-within")) return true;
  const style = getComputedStyle(part);
  if (style.position === "static" && style.opacity !== "0") return false;
  const box = part.getBoundingClientRect();
  const isDot = style.overflow !== "visible" && box.width <= 1 && box.height <= 1;
  const tucked = style.opacity === "0" || isDot || box.right < cell.getBoundingClientRect().left - farOff;
  if (tucked && part.classList[0] && part.querySelector(interactive)) tuckedKinds.add(kind);
  return tucked;
}

function textInSight(cell: Element): string {
  const tucked = [...cell.querySelectorAll("*")].filter((part) => part.textContent?.trim() && isTucked(part, cell));
  // A tucked part may be text that nobody sees, which a reply must own up to.
  for (const part of tucked) seenText(part);
  const write = (node: Node): string => {
    if (!(node instanceof Element))
      return node instanceof Text && !leavesOut(node) ? node.data.replace(/\s+/g, " ") : "";
    if (tucked.includes(node) || (!node.checkVisibility() && getComputedStyle(node).display !== "contents")) return "";
    const text = tucked.some((part) => node.contains(part))
      ? Array.from(node.childNodes, write).join("")
      : seenText(node);
    return standsApart(node) ? `\n${text}\n` : text;
  };
  return tucked.length > 0 ? write(cell) : seenText(cell);
}

const tidy = (text: string) =>
  text
    .trim()
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n");

export function textOf(element: Element): string {
  const field = is(element, "input,select,textarea")
    ? element
    : element.firstElementChild &&
      element.querySelector("input:not([type=hidden],[type=submit],[type=button]),select,textarea");
  if (field instanceof HTMLSelectElement && field.checkVisibility())
    return Array.from(field.selectedOptions, ({ label }) => label).join(", ");
  const text = tidy(element.firstElementChild ? textInSight(element) : seenText(element));
  if (text) return text;
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) return String(field.checked);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return field.value && isPassword(field) ? mask : field.value;
  }
  const picture = is(element, "img") ? element : element.querySelector("img[alt],[aria-label]");
  // An icon's words for screen readers are all that its cell says.
  return (
    squeeze(picture?.getAttribute("alt") ?? picture?.ariaLabel ?? element.shadowRoot?.textContent) ||
    tidy(seenText(element))
  );
}

/** A column's name, without the value of a filter or a box that selects all. */
export function headingOf(cell: Element): string {
  const fields = cell.querySelectorAll("input,select");
  if (fields.length === 0) return squeeze(textOf(cell));
  return squeeze([...fields].reduce((text, field) => text.replace(seenText(field), ""), textInSight(cell)));
}

export function fieldOf(row: Element, { selector, attribute }: Field): string {
  const element =
    !selector || selector === ":scope" ? row : (row.querySelector(selector) ?? (is(row, selector) && row));
  if (!element) return "";
  if (!attribute || (attribute === "value" && isPassword(element))) return textOf(element);
  const value = element.getAttribute(attribute) ?? "";
  return value && /^(href|src)$/.test(attribute) ? (URL.parse(value, document.baseURI)?.href ?? value) : value;
}

const loadingMarks =
  "[aria-busy=true],[class*=skeleton i],[class*=shimmer i],[class*=spinner i],[class~=loading],[class~=ag-loading]";
const loadingWords = /^((loading|fetching|加载中)( \w+)?)?(…|\.{3})$|^(loading|加载中)$/i;

/** Whether a row shows a sign that its values have yet to come. */
export function isPending(row: Element, cells: string[]): boolean {
  const marks = [row, ...row.querySelectorAll(loadingMarks)];
  if (marks.some((mark) => is(mark, loadingMarks) && mark.checkVisibility({ visibilityProperty: true }))) return true;
  const isMenu = (text: string) =>
    [...row.querySelectorAll(interactive)].some((one) => one.textContent?.trim() === text);
  return cells.some((text) => loadingWords.test(text) && !isMenu(text));
}
