// Counts what Chromium's find in page marks, since that gives no count.
import { childrenOf } from "./tree";

const unsearched = "script, style, noscript, iframe, object, video, audio, canvas, meter, progress, [inert]";
const showsValue = new Set(["text", "search", "url", "tel", "email", "number", "button", "submit", "reset"]);
const plainLetters: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ł: "l", ς: "σ" };

/** Drops what a search ignores: case, accents, and the kinds of quote and space. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u00ad\u200b]/g, "")
    .replace(/[ßæœøđłς]/g, (letter) => plainLetters[letter] ?? letter)
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

function fieldText(element: Element): string | undefined {
  if (element instanceof HTMLTextAreaElement) return element.value || element.placeholder;
  if (element instanceof HTMLInputElement)
    return showsValue.has(element.type) ? element.value || element.placeholder : "";
  if (!(element instanceof HTMLSelectElement)) return undefined;
  return element.multiple || element.size > 1 ? Array.from(element.options, ({ label }) => label).join("\n") : "";
}

/** Gives the part of a text node's or a field's text that is searched. */
type Part = (node: Node, whole: string) => string;

/** The drawn text, with a line for each block, since no match spans two. Closed details count, because find opens them. */
function drawnText(part: Part): string {
  const parts: string[] = [];
  let afterSpace = true;
  const breakLine = () => {
    parts.push("\n");
    afterSpace = true;
  };
  const visit = (element: Element) => {
    const { display, visibility, whiteSpaceCollapse } = getComputedStyle(element);
    if (display === "none" || Element.prototype.matches.call(element, unsearched)) return;
    const field = fieldText(element);
    const isBlock = field !== undefined || !["inline", "contents"].includes(display) || element.localName === "br";
    if (isBlock) breakLine();
    if (field && visibility === "visible") parts.push(part(element, field));
    for (const child of field === undefined ? childrenOf(element) : []) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && visibility === "visible") {
        let text = part(child, child.data);
        if (whiteSpaceCollapse === "collapse")
          text = text.replace(/[ \t\r\n]+/g, " ").replace(/^ /, afterSpace ? "" : " ");
        if (text) afterSpace = text.endsWith(" ");
        parts.push(text);
      }
    }
    if (isBlock) breakLine();
  };
  if (document.documentElement) visit(document.documentElement);
  return parts.join("");
}

export function countMatches(text: string, part: Part = (_, whole) => whole): number {
  const wanted = fold(text);
  return wanted ? fold(drawnText(part)).split(wanted).length - 1 : 0;
}
