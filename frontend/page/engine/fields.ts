// Reads, checks and prepares form fields and editors.
import { drawnText, editorOf, relayFor } from "./editors";
import { wasPressed } from "./guard";
import { secrecyOf } from "./secrets";
import { editable } from "./selectors";
import { isDisabled } from "./semantics";
import { activeElement, closest, contains, elementOf, is, isVisible, walk } from "./tree";

const fieldSelector = `input:not([type=hidden]),textarea,select,[role=textbox],${editable}`;

const formats: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM, 24-hour",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
  range: "a number",
  number: "a number, such as 12 or 3.5",
};

type Kind = "text" | "rich" | "code" | "terminal" | "picker" | "select" | "check" | "file" | "slider" | "none";

interface Field extends ReturnType<typeof secrecyOf> {
  node: Element;
  kind: Kind;
  value: string;
  multiline: boolean;
  multiple: boolean;
  readonly: boolean;
  disabled: boolean;
  focused: boolean;
  connected: boolean;
  /** Set when it has had the focus since the pointer pressed it. */
  pressed: boolean;
  /** Set where the page's language writes a comma before decimals. */
  decimalComma: boolean;
}

/** Whether a node is one block of a rich text that has more, so that an edit must stay within it. */
function isPartOf(editor: Element, node: Node): node is HTMLElement {
  const inner = node instanceof HTMLElement && node !== editor && node.isContentEditable && !editorOf(node);
  return inner && !editorOf(editor) && editorText(node) !== editorText(editor);
}

/** The field that a node refers to: itself, its label's control, the editor around it, or the only field inside it. */
function fieldOf(node: Node): Element {
  const around = closest(node, `${fieldSelector},label,[role=slider]`);
  const control = around instanceof HTMLLabelElement ? around.control : around;
  if (control && isPartOf(control, node)) return node;
  if (control) return control;
  if (node instanceof Element && editorOf(node)) return node;
  const relay = relayFor(node);
  if (relay) return relay;
  const inside: Element[] = [];
  walk(node, (inner) => {
    if (!(inner instanceof Element && is(inner, fieldSelector))) return true;
    if ((isVisible(inner) || editorOf(inner)) && inner.ariaHidden !== "true") inside.push(inner);
    return inside.length > 1 ? "stop" : false;
  });
  return (inside.length === 1 && inside[0]) || elementOf(node);
}

function kindOf(field: Element): Kind {
  const editor = editorOf(field);
  if (editor) return editor.kind;
  if (field instanceof HTMLSelectElement) return "select";
  if (field instanceof HTMLTextAreaElement) return "text";
  if (field instanceof HTMLInputElement) {
    if (/^(checkbox|radio)$/.test(field.type)) return "check";
    if (field.type === "file") return "file";
    if (/^(button|submit|reset|image)$/.test(field.type)) return "none";
    return field.type in formats && field.type !== "number" ? "picker" : "text";
  }
  if (field.role === "slider") return "slider";
  return (field instanceof HTMLElement && field.isContentEditable) || field.role === "textbox" ? "rich" : "none";
}

export function editorText(editor: Element): string {
  let text = "";
  walk(editor, (node) => {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element)) return false;
    if (node.ariaHidden === "true" || /placeholder/i.test(node === editor ? "" : node.className.toString()))
      return false;
    if (text && (node.localName === "br" || getComputedStyle(node).display === "block")) text += "\n";
    return true;
  });
  return text.replace(/[\u200b\ufeff]/g, "").trim();
}

function currentValue(field: Element): string {
  const editor = editorOf(field);
  if (editor) return drawnText(editor.face).text;
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.label).join(", ");
  if (field instanceof HTMLInputElement && field.files) return [...field.files].map((file) => file.name).join(", ");
  if (field instanceof HTMLInputElement && kindOf(field) === "check") return String(field.checked);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field.ariaValueNow ?? editorText(field);
}

export function field(node: Node): Field {
  const found = fieldOf(node);
  const kind = kindOf(found);
  const active = activeElement();
  return {
    ...secrecyOf(found),
    node: found,
    kind,
    value: kind === "none" ? "" : currentValue(found),
    multiline: !(found instanceof HTMLInputElement),
    multiple: found.hasAttribute("multiple"),
    // A relay is read-only at times for its own reasons, such as to keep a phone's keyboard away.
    readonly: (found.hasAttribute("readonly") && !editorOf(found)) || found.ariaReadOnly === "true",
    disabled: isDisabled(found),
    connected: found.isConnected,
    pressed: found === active && wasPressed(found),
    decimalComma: /^(de|es|fr|id|it|nl|pl|pt|ru|sv|tr|vi)\b/i.test(
      closest(found, "[lang]")?.getAttribute("lang") ?? "",
    ),
    focused: active !== null && (contains(found, active) || closest(found, editable) === active),
  };
}

/** Whether a checkbox, switch, toggle button, tab or disclosure is on; null for what has no such state. */
export function isOn(node: Node): boolean | null {
  const states = ["aria-checked", "aria-pressed", "aria-selected", "aria-expanded"];
  const control = fieldOf(node);
  if (control instanceof HTMLInputElement && kindOf(control) === "check") return control.checked;
  const holder = closest(node, `summary,${states.map((name) => `[${name}]`).join(",")}`);
  if (holder?.parentElement instanceof HTMLDetailsElement && holder.localName === "summary")
    return holder.parentElement.open;
  const state = states.map((name) => holder?.getAttribute(name)).find(Boolean);
  return state ? state === "true" : null;
}

/** Whether a required field is still empty, which is no error until it has been tried. */
export function isUntried(element: Element): boolean {
  const missing = "validity" in element && element.validity instanceof ValidityState && element.validity.valueMissing;
  return missing && !is(element, ":user-invalid,[aria-invalid=true]");
}

/** The element with keyboard focus, if any. */
export function focused(): Element | null {
  const active = activeElement();
  return active === document.body && !document.body.isContentEditable ? null : active;
}

/** Why a field cannot take a value, with what it takes instead; "" when it can. */
export function objection(target: Element, value: string): string {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return "";
  if (target.maxLength >= 0 && value.length > target.maxLength) {
    return `it takes at most ${target.maxLength} characters (maxlength), and the value has ${value.length}`;
  }
  if (!(target instanceof HTMLInputElement)) return "";
  if (/[\r\n]/.test(value)) return "it contains a single line; press Enter as a key";
  const format = formats[target.type];
  if (!format || (value === "" && !/^(color|range)$/.test(target.type))) return "";
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    const attribute = target.getAttribute(name);
    if (attribute !== null) trial.setAttribute(name, attribute);
  }
  trial.value = value;
  const kept = {
    range: Number(trial.value) === Number(value) && value.trim() !== "",
    color: trial.value === value.toLowerCase(),
  }[target.type];
  if ((kept ?? trial.value !== "") && !trial.validity.rangeOverflow && !trial.validity.rangeUnderflow) return "";
  const isRange = target.type === "range";
  const limits = {
    min: target.min || (isRange && "0"),
    max: target.max || (isRange && "100"),
    step: isRange && (target.step || "1"),
  };
  const stated = Object.entries(limits).flatMap(([name, limit]) => (limit ? [`${name} ${limit}`] : []));
  return `it takes ${[format, ...stated].join(", ")}`;
}

/** Focuses an element, selects all of it or moves to its end, and returns whether it has focus. */
export function focus(node: Node, caret: "keep" | "all" | "end"): boolean {
  const target = closest(node, `${fieldSelector},a[href],button,summary,iframe,[tabindex]`) ?? elementOf(node);
  const hasFocus = () => contains(target, activeElement() ?? document);
  const had = hasFocus();
  if (target instanceof HTMLElement || target instanceof SVGElement) target.focus({ preventScroll: true });
  if (!hasFocus()) return false;
  // An editor keeps its own selection.
  if (editorOf(target)) return true;
  if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) {
    if (caret !== "keep") target.select();
    // Email and number fields have no selection of their own to set.
    if (caret === "end") getSelection()?.modify("move", "forward", "documentboundary");
  } else if (caret === "all" || (caret === "end" && (!had || isPartOf(target, node)))) {
    getSelection()?.selectAllChildren(isPartOf(target, node) ? node : target);
    if (caret === "end") getSelection()?.collapseToEnd();
  }
  return true;
}

export function announce(target: Element, ...types: string[]): void {
  for (const type of types) target.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

/** Sets a value that no keys can type, as the browser's own picker would. It returns the value in the field's spelling. */
export function pick(target: HTMLInputElement, value: string): string {
  target.focus({ preventScroll: true });
  target.value = value;
  const spelled = target.value;
  announce(target, "input", "change");
  return spelled;
}
