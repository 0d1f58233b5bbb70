// What became of text that a field no longer holds.
import { faceOf } from "./aim";
import { writtenByAction } from "./changes";
import { shownText } from "./shown";
import { closest, contains, is, isRendered } from "./tree";

const refusals =
  "[role=alert],[aria-invalid=true],[class*=error i],[class*=invalid i],[class*=warn i],[class*=danger i]";

/**
 * "consumed" if the page has moved the text out of the field, as a tag field or a terminal does; "unclear" if it has
 * emptied the field and written something else; and "" if it has only refused or reworded the text.
 */
export function intake(field: Element, entered: string, left: string): "consumed" | "unclear" | "" {
  if (!entered.trimEnd().endsWith(left.trimEnd()) || entered.trim() === left.trim()) return "";
  // A field that nobody sees, and that stays empty, only passes keys on.
  if (left === "" && faceOf(field) !== field && field.role !== "combobox") return "consumed";
  const written = writtenByAction().filter((node) => isRendered(node) && !contains(field, node));
  const texts = written.map((node) => shownText(node, 5000).toLowerCase());
  if (is(field, refusals) || written.some((node, at) => texts[at] && closest(node, refusals))) return "";
  const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const shown = texts.join(" ");
  const taken = wordsIn(entered.trimEnd().slice(0, entered.trimEnd().length - left.trimEnd().length));
  const isShown = (word: string) => (word.length > 2 ? shown.includes(word) : wordsIn(shown).includes(word));
  if (taken.length > 0 && taken.every(isShown)) return "consumed";
  return left === "" && shown.trim() ? "unclear" : "";
}
