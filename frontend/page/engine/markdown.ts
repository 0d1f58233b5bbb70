// The document as Markdown, for reading rather than acting.
import { allEditors, drawnText, editorOf } from "./editors";
import { gridOf, tables } from "./grid";
import { firstInView } from "./position";
import { secrecyOf } from "./secrets";
import { seenText } from "./shown";
import { childrenOf, is, squeeze } from "./tree";
import { leavesOut, takeLeftOut } from "./unseen";

// Private-use characters mark places in the text; any that the page itself has are dropped.
const viewMark = "\uf8f0";
const partMark = "\uf8f1";
const marks = /[\uf8f0\uf8f1]/g;
const frames = "iframe,frame,embed";

/** What only Go can write: a frame's own text, or a field's value, which may be a secret. */
type Part = { frame: Element } | { field: ReturnType<typeof secrecyOf> & { value: string } };

interface Writer {
  start: Node | undefined;
  parts: Part[];
  /** The boxes that editors draw in. */
  faces: Set<Element | undefined>;
}

function block(text: string): string {
  return `\n\n${text.trim()}\n\n`;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function part(writer: Writer, added: Part): string {
  writer.parts.push(added);
  return partMark;
}

function table(element: Element, writer: Writer): string {
  const rows = gridOf(element);
  const width = rows.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  const textOf = (cell?: Element) => (cell ? oneLine(write(cell, writer)).replaceAll("|", "\\|") : "");
  const lines = rows.map((row) => {
    const cells = Array.from({ length: width }, (_, column) => textOf(row.cells[column]));
    return `${row.element === writer.start ? viewMark : ""}| ${cells.join(" | ")} |`;
  });
  lines.splice(
    Math.max(
      1,
      rows.findIndex((row) => !row.heading),
    ),
    0,
    `|${" --- |".repeat(width)}`,
  );
  return rows.length > 0 ? block(lines.join("\n")) : "";
}

function fenced(text: string): string {
  const code = text.replace(marks, "").trimEnd();
  const fence = "`".repeat(Math.max(2, ...Array.from(code.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return block(`${fence}\n${code}\n${fence}`);
}

/** A link within the site is written without its origin. */
function addressOf(link: HTMLAnchorElement): string {
  return window === top && link.origin === location.origin ? link.pathname + link.search + link.hash : link.href;
}

function field(element: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement, writer: Writer): string {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.checked ? " (x) " : " ( ) ";
  const value =
    element instanceof HTMLSelectElement
      ? [...element.selectedOptions].map((option) => option.label).join(", ")
      : element.value;
  return value ? ` ${part(writer, { field: { ...secrecyOf(element), value } })} ` : " ";
}

function writeElement(element: Element, writer: Writer): string {
  const style = getComputedStyle(element);
  if (style.display === "none" || (style.display !== "contents" && !element.checkVisibility())) return "";
  if (is(element, frames) || (element instanceof HTMLObjectElement && element.contentWindow))
    return block(part(writer, { frame: element }));
  if (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  ) {
    return field(element, writer);
  }
  if (element instanceof HTMLImageElement) return element.alt ? `![${squeeze(element.alt).replace(marks, "")}]` : "";
  if (element instanceof HTMLBRElement) return "\n";
  if (writer.faces.has(element)) return fenced(drawnText(element).text);
  if (element instanceof HTMLPreElement && !element.querySelector(frames)) return fenced(seenText(element));
  if (is(element, tables) && !element.querySelector(tables)) {
    const caption = element instanceof HTMLTableElement && element.caption ? write(element.caption, writer) : "";
    const rows = table(element, writer);
    if (rows) return caption + rows;
  }

  const shown = style.visibility === "visible";
  const closed = element instanceof HTMLDetailsElement && !element.open;
  const keepsLines = style.whiteSpaceCollapse !== "collapse";
  let inner = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Element) inner += write(child, writer);
    else if (shown && !closed && !(child instanceof Text && leavesOut(child)))
      inner += plain(child.nodeValue ?? "", keepsLines);
  }
  if (!inner.trim()) return inner;
  const level = /^h([1-6])$/.exec(element.localName)?.[1];
  if (level) return block(`${"#".repeat(Number(level))} ${oneLine(inner)}`);
  if (
    element instanceof HTMLAnchorElement &&
    /^https?:/.test(element.href) &&
    !element.getAttribute("href")?.startsWith("#")
  ) {
    return `[${oneLine(inner)}](${addressOf(element)})`;
  }
  if (element instanceof HTMLLIElement) {
    const bullet = element.parentElement instanceof HTMLOListElement ? "1." : "*";
    return `\n${bullet} ${inner.trim().replace(/\n+/g, "\n  ")}`;
  }
  if (element.localName === "code") return `\`${oneLine(inner)}\``;
  if (element.localName === "blockquote")
    return block(
      inner
        .trim()
        .replace(/\n{3,}/g, "\n\n")
        .replace(/^/gm, "> "),
    );
  return /^(inline|contents)/.test(style.display) ? inner : block(inner);
}

function plain(text: string, keepsLines: boolean): string {
  return text.replace(marks, "").replace(keepsLines ? /[^\S\n]+/g : /\s+/g, " ");
}

function write(node: Node, writer: Writer): string {
  const text = node instanceof Element ? writeElement(node, writer) : plain(node.nodeValue ?? "", false);
  return node === writer.start ? text.replace(/^\s*/, `$&${viewMark}`) : text;
}

/** The text of the nodes, or with none the document. Each part mark stands for the next of `parts`. */
export function markdown(...nodes: Node[]): { text: string; parts: Part[]; leftOut: boolean } {
  takeLeftOut();
  const faces = new Set(allEditors().map(({ face }) => face));
  const writer: Writer = { start: nodes.length === 0 ? firstInView() : undefined, parts: [], faces };
  const text = (nodes.length > 0 ? nodes : [document.documentElement])
    .map((node) => write((node instanceof Element && editorOf(node)?.face) || node, writer))
    .join("\n\n");
  return {
    text: text
      .replace(/ +\n/g, "\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    parts: writer.parts,
    leftOut: takeLeftOut(),
  };
}
