// Names for what the page left unnamed: icons, the shapes of a drawing, and fields without a label.

import { labelsOf } from "./labels";
import { interactive, labelable } from "./selectors";
import { shownText } from "./shown";
import {
  boxesOf,
  childrenOf,
  closest,
  contains,
  is,
  isRendered,
  isVisible,
  lineage,
  parentOf,
  squeeze,
  standsApart,
} from "./tree";

const wordCharacter = /[^\s\p{Co}]/u;
const maxName = 60;
export const largestFigure = 200;
const iconWords = /^(\w*icons?|fa[srb]?|fw|bi|mdi|btn|svg|lucide|solid)$/;
const layoutWords = new RegExp(
  `^(${[
    "[mp][trblxyse]?|[whdz]|x?[sl]|sm|md|lg|ui|js|is|has|css|sc|min|max|no|none|auto|full|small|large|tiny|mini",
    "flex|grid|inline|block|row|col|gap|space|items|justify|align|self|center|middle|grow|shrink|wrap|nowrap|float|pull",
    "absolute|relative|fixed|sticky|inset|overflow|hidden|visible|container|wrapper|inner|outer|group|box|item|mod",
    "text|font|bg|border|rounded|shadow|opacity|ring|outline|transition|duration|transform|cursor|pointer|size|tw",
    "hover|active|selected|focus|clickable|draggable",
  ].join("|")})$`,
);

/** Text without the private-use characters that icon fonts draw. */
export function withoutGlyphs(text: string | null): string {
  return squeeze(text?.replace(/\p{Co}/gu, ""));
}

function split(text: string | null | undefined): string[] {
  return (text ?? "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s_#-]+/)
    .filter(Boolean);
}

function words(text: string | null | undefined): string {
  return [...new Set(split(text).filter((word) => !iconWords.test(word)))].join(" ");
}

/** The words of the classes that say what elements are, as opposed to how they are laid out. */
function classWords(...elements: Element[]): string {
  const outer = [...lineage(elements.at(-1) ?? document)].slice(1, 4);
  const inherited = new Set(outer.flatMap((above) => split(`${above.getAttribute("class")} ${above.id}`)));
  const telling = elements
    .flatMap((element) => [...element.classList])
    .filter((name) => /^[a-z_-]+$/i.test(name))
    .map(split)
    .filter((parts) => !/^(text|bg|border|font|items|justify|float|pull|rounded|sc|css)$/.test(parts[0] ?? ""))
    // A prefix that the ancestors share is the application's own.
    .flatMap((parts) => parts.slice(parts.findIndex((word, at) => !inherited.has(word) || at === parts.length - 1)))
    .filter((word) => !layoutWords.test(word));
  return words(telling.join(" ")).split(" ").slice(0, 4).join(" ");
}

function givenName(parts: Element[]): string {
  const given = (part: Element) =>
    ["aria-label", "title", "alt", "data-tooltip"].map((name) => part.getAttribute(name)).find(Boolean) ??
    (part.localName === "title" ? part.textContent : "");
  return squeeze(parts.map(given).find(Boolean));
}

export function iconName(element: Element): string {
  const parts = [element, ...[...element.querySelectorAll("*")].slice(0, 6)];
  const first = (read: (part: Element) => string | null | undefined) => parts.map(read).find(Boolean);
  const attribute = (...names: string[]) => first((part) => names.map((name) => part.getAttribute(name)).find(Boolean));
  const classLike = (form: RegExp) =>
    first((part) =>
      words([...part.classList].filter((name) => form.test(name) && !/-(lg|sm|xs|\dx)$/.test(name)).join(" ")),
    );
  // An icon set's class names the picture, whereas the application's own class only names its place.
  const iconClass = classLike(/(^|-)(\w*icon|fa|bi|mdi|lucide)-/) || classLike(/-icon$/);
  const file = attribute("href", "xlink:href", "src")?.match(/([\w-]+)(\.\w+)?$/)?.[1];
  return (
    givenName(parts) ||
    words(attribute("data-icon", "icon")) ||
    iconClass ||
    words(attribute("data-testid", "data-action", "name")) ||
    words(file) ||
    words(element.getAttribute("id")) ||
    (first((part) => classWords(part)) ?? "")
  ).slice(0, maxName);
}

/** Whether an element is an SVG large enough to be drawn on. */
export function isSurface(element: Element | null): element is SVGSVGElement {
  return element instanceof SVGSVGElement && element.clientWidth >= 200 && element.clientHeight >= 60;
}

export function surfaceName(surface: Element): string {
  const holder = parentOf(surface) ?? surface;
  const named = [surface, holder].map((element) => givenName([element]) || classWords(element) || words(element.id));
  return (givenName([...surface.querySelectorAll(":scope > title")]) || named.find(Boolean) || "").slice(0, maxName);
}

/** The nearest group around a part of a drawing that has a label or a few. */
export function figureOf(part: Element): Element | undefined {
  const labelled = [...lineage(part)]
    .slice(1, 4)
    .find((above) => above instanceof SVGElement && above.querySelector("text"));
  // A whole drawing with few labels is not a figure, or each line of its grid would be named after the first.
  const isSmall = labelled && labelled.getElementsByTagName("*").item(largestFigure) === null;
  return isSmall && labelled.querySelectorAll("text").length <= 12 ? labelled : undefined;
}

/** Names a shape by the label drawn on it. One without, such as a port, is named by its figure and its classes. */
export function shapeName(shape: Element): { name: string; labels: Element[] } {
  const figure = figureOf(shape);
  const box = shape.getBoundingClientRect();
  const texts = [...(figure?.querySelectorAll("text") ?? [])].filter(isVisible);
  const labels = texts.filter((text) => {
    const { x, y, width, height } = text.getBoundingClientRect();
    const [across, down] = [x + width / 2, y + height / 2];
    return across > box.left && across < box.right && down > box.top && down < box.bottom;
  });
  const textOf = (elements: Element[]) => squeeze(elements.map((text) => text.textContent).join(" ")).slice(0, maxName);
  const given = givenName([shape, ...shape.querySelectorAll(":scope > title")]);
  if (given || textOf(labels)) return { name: given || textOf(labels), labels: given ? [] : labels };

  const holder = parentOf(shape) ?? shape;
  const wrapped = holder !== figure && holder instanceof SVGGElement;
  const part = wrapped ? holder : shape;
  const alike = [...(figure?.children ?? [])].filter(
    (other) => other.getAttribute("class") === part.getAttribute("class"),
  );
  const number = alike.length > 1 && alike.includes(part) ? ` ${alike.indexOf(part) + 1}` : "";
  const kind = (wrapped ? classWords(shape, holder) : classWords(shape)) || iconName(shape) || shape.localName;
  const owner = figure instanceof SVGGElement ? textOf(texts.slice(0, 1)) : "";
  return { name: `${owner && `${owner}: `}${kind}${number}`, labels: [] };
}

function columnHeader(field: Element): string {
  const cell = closest(field, "td,[role=cell],[role=gridcell]");
  const table = cell && closest(cell, "table,[role=table],[role=grid]");
  if (!cell || !table) return "";
  const { x, width, top } = cell.getBoundingClientRect();
  const row = table.querySelector("thead > tr:last-child, tr:has(> th + th), :has(> [role=columnheader])");
  const header = [...(row?.children ?? [])].find((candidate) => {
    const box = candidate.getBoundingClientRect();
    return box.left <= x + width / 2 && box.right >= x + width / 2 && box.top < top;
  });
  return header ? shownText(header, maxName) : "";
}

/** A row's checkbox is named after what the row is about, which is often a link. */
function firstCellText(field: Element): string {
  const cells = [...(closest(field, "tr")?.children ?? [])];
  return cells.map((cell) => shownText(cell, maxName)).find((text) => /\p{L}/u.test(text)) ?? "";
}

/** The nearest short text on one side of a field that is not another control's. */
function textBeside(field: Element, side: "before" | "after"): string {
  const isOthers = (node: Node) =>
    node instanceof Element &&
    (is(node, interactive) || (node instanceof HTMLLabelElement && node.control !== null && !isTiny(node.control)));
  const textOf = (node: Node): string =>
    node instanceof Text
      ? node.data
      : isOthers(node) || !isRendered(node)
        ? ""
        : childrenOf(node).map(textOf).join(" ");
  for (const inner of [...lineage(field)].slice(0, side === "before" ? 5 : 2)) {
    if (is(inner, "body,form,tr,li")) break;
    const step = side === "before" ? "previousSibling" : "nextSibling";
    for (let node = inner[step], looks = 0; node && looks < 8; node = node[step], looks++) {
      if (!(node instanceof Text || node instanceof Element)) continue;
      if (node instanceof Element && node.getElementsByTagName("*").length > 30 && !is(node, "select")) return "";
      const text = withoutGlyphs(textOf(node));
      // Text that shares a block with another field is that field's.
      if (text && node instanceof Element && [...node.querySelectorAll(labelable)].some(isVisible)) return "";
      // Text below a field is a hint or a result, not a label.
      if (text && side === "after" && (boxesOf(node)[0]?.top ?? 0) >= field.getBoundingClientRect().bottom) return "";
      // A setting's label is often followed by its description.
      const title =
        node instanceof Element && node.childElementCount > 1 && !is(node, "select") && node.firstElementChild;
      const label =
        title && standsApart(title) && text.startsWith(withoutGlyphs(textOf(title)))
          ? withoutGlyphs(textOf(title)) || text
          : text;
      if (/\p{L}/u.test(text)) return label.length <= maxName ? label : "";
    }
  }
  return "";
}

/** A native control that a widget stands in for is shrunk or hidden, and its label is the widget's. */
function isTiny(control: Element): boolean {
  return control.clientWidth <= 2;
}

/** A name for a field that has none, from its column's header or the text beside it. */
export function guessLabel(field: Element): string {
  const labellers = (field.ariaLabelledByElements ?? []).filter((label) => !contains(field, label));
  const labelled = [...labellers, ...labelsOf(field)].some((label) => label.textContent?.trim());
  if (labelled || field.ariaLabel?.trim() || field.getAttribute("placeholder")?.trim()) return "";
  // The parts of a widget use the widget's name.
  if (closest(parentOf(field) ?? field, "[role=combobox]")) return "";
  const ticked = is(field, "[type=checkbox],[type=radio]") && !closest(field, "[class*=switch],[class*=toggle]");
  const name =
    (ticked && !closest(field, "td") && textBeside(field, "after")) ||
    columnHeader(field) ||
    (ticked && firstCellText(field)) ||
    textBeside(field, "before");
  const choice = is(field, "input[type=radio]") ? field.getAttribute("value") : "";
  return (name || textBeside(field, "after") || words(choice)).replace(/\s*[:：]$/, "");
}

/** Whether an element is a picture: a part of an SVG, or a small element without text. */
export function isWordless(element: Element): boolean {
  const { firstChild } = element;
  if (firstChild instanceof Text && wordCharacter.test(firstChild.data)) return false;
  if (element instanceof SVGElement) return element instanceof SVGGraphicsElement;
  return (
    element.childElementCount <= 3 &&
    !is(element, "br,hr,wbr,slot,td,iframe") &&
    !hasWords(element) &&
    !shownText(element, 1).replace(/\p{Co}/gu, "")
  );
}

/** It stops at the first word, where textContent would copy all the text of a page's outer wrappers. */
function hasWords(element: Element): boolean {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (wordCharacter.test(walker.currentNode.nodeValue ?? "")) return true;
  return false;
}

/** Whether an element is a switch or a box with no words of its own, so that the text beside it is its label. */
export function isSwitch(element: Element): boolean {
  const isNamed = (name: string) => /(^|-)switch$|^toggle(-btn|-button)?$/.test(name);
  return (
    (is(element, "[role=switch],[role=checkbox],[role=radio]") || [...element.classList].some(isNamed)) &&
    !hasWords(element)
  );
}

/** The name that a snapshot gives an element for which the tree has none. */
export function madeUpName(element: Element): string {
  if (is(element, labelable)) return guessLabel(element);
  const label = isSwitch(element) && guessLabel(element);
  if (label) return label;
  if (isSurface(element)) return surfaceName(element);
  const text = withoutGlyphs(shownText(element));
  if (text) return text;
  return element instanceof SVGElement && isSurface(element.ownerSVGElement)
    ? shapeName(element).name
    : iconName(element);
}
