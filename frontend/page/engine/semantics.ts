// Roles and names as the DOM alone suggests them. Chromium's accessibility tree has the final say; these narrow a
// search down, and are the fallback where that tree is unavailable.

import { fieldRoles, widgetRoles } from "../words.generated";
import { labelText } from "./labels";
import { editable, interactive } from "./selectors";
import { shownText } from "./shown";
import { showsMoreThanTree } from "./sight";
import { activeElement, childrenOf, closest, is, isRendered, parentOf } from "./tree";

export const selectorsByRole: Record<string, string> = {
  button: "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])",
  link: "a[href],area[href]",
  checkbox: "input[type=checkbox]",
  radio: "input[type=radio]",
  slider: "input[type=range]",
  spinbutton: "input[type=number]",
  searchbox: "input[type=search]",
  listbox: "select[multiple],select[size]",
  combobox: "select,input[list]",
  textbox: `input,textarea,${editable}`,
  option: "option",
  heading: "h1,h2,h3,h4,h5,h6",
  image: "img,svg",
  canvas: "canvas",
  iframe: "iframe,frame",
  list: "ul,ol,menu",
  listitem: "li",
  table: "table",
  row: "tr",
  cell: "td",
  columnheader: "th",
  paragraph: "p",
  dialog: "dialog",
  group: "fieldset,details",
  form: "form",
  navigation: "nav",
  main: "main",
  article: "article",
  status: "output",
  progressbar: "progress",
};

/** Whether Chromium might give the element this role. */
export function mayHaveRole(element: Element, role: string): boolean {
  // A custom element can set its role from script, and Chromium's names for roles have synonyms.
  if (element.hasAttribute("role") || element.localName.includes("-")) return true;
  const selector = selectorsByRole[role];
  return selector ? is(element, selector) : !is(element, `div,span,p,td,tr,li,${interactive}`);
}

/** A selector that matches everything that mayHaveRole accepts, so that most of a large page skips the closer check. */
export function roughSelector(role: string): string {
  return `${selectorsByRole[role] ?? "[role]"},[role],:not(div,span,p,td,tr,li,a[href],button)`;
}

export function roleOf(element: Element): string | undefined {
  const implicit = () => Object.entries(selectorsByRole).find(([, selector]) => is(element, selector))?.[0];
  return element.getAttribute("role")?.split(" ")[0] ?? implicit();
}

export function isDisabled(node: Node): boolean {
  const control = closest(node, "button,input,select,textarea,option,label");
  const subject = control instanceof HTMLLabelElement ? control.control : control;
  return Boolean(
    subject?.matches(":disabled") ||
      closest(node, '[aria-disabled="true"]') ||
      (node instanceof Element && is(node, ":disabled")),
  );
}

interface Semantics {
  role: string;
  name: string;
  value?: string;
  properties: Record<string, string>;
  children: Node[];
  parent: Node | null;
}

function describe(node: Node): Semantics {
  const parent = parentOf(node) ?? node.parentNode;
  const plain = { role: "generic", name: "", properties: {}, children: [], parent };
  if (node instanceof Text) return { ...plain, role: "StaticText", name: isRendered(node) ? node.data : "" };
  if (!(node instanceof Element)) return { ...plain, children: childrenOf(node) };
  if (!isRendered(node) || is(node, "[inert]")) return plain;
  if (node.ariaHidden === "true" && !showsMoreThanTree(node)) return plain;

  const inline = getComputedStyle(node).display === "inline";
  const role = roleOf(node) ?? (inline ? "emphasis" : "generic");
  const input = node instanceof HTMLInputElement ? node : undefined;
  const isField = fieldRoles.includes(role);
  const ownText = `${widgetRoles} heading`.split(" ").includes(role)
    ? shownText(node) || (role === "button" && input?.value)
    : "";
  const checked = input && /checkbox|radio/.test(input.type) ? String(input.checked) : node.ariaChecked;
  const properties = {
    checked,
    expanded: node.ariaExpanded,
    selected: node instanceof HTMLOptionElement ? String(node.selected) : node.ariaSelected,
    multiline: node instanceof HTMLTextAreaElement ? "true" : node.ariaMultiLine,
    pressed: node.ariaPressed,
    level: /^h(\d)$/.exec(node.localName)?.[1],
    disabled: is(node, interactive) && isDisabled(node) ? "true" : undefined,
    focused: node === activeElement() ? "true" : undefined,
    required: is(node, ":required") ? "true" : undefined,
  };
  return {
    role,
    name: labelText(node) || ownText || node.getAttribute("alt") || node.getAttribute("title") || "",
    value: isField ? ("value" in node ? String(node.value) : shownText(node, 2000)) : undefined,
    properties: Object.fromEntries(
      Object.entries(properties).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ),
    children: childrenOf(node),
    parent,
  };
}

/** Describes each node, or with none the document. */
export function domSemantics(...nodes: Node[]): (Semantics & { node: Node })[] {
  return (nodes.length > 0 ? nodes : [document]).map((node) => ({ node, ...describe(node) }));
}
