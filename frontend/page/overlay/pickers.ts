import type { Option, Popup } from "../../src/link/protocol";
import { pickerTypes } from "../words.generated";
import { closest, focused, listen, replaceDefault, reportPopup, visibleBox } from "./listen";

type Control = HTMLSelectElement | HTMLInputElement;

const pickerKinds = pickerTypes.split(" ") as Popup["kind"][];
const maxOptions = 10_000;
const maxSuggestions = 200;
const maxLabel = 300;
/** The width of the button at the end of a date or time field; the rest of it is edited in place. */
const pickerButton = 28;

let open: { control: Control; options: HTMLOptionElement[] } | undefined;

export function watchPickers(): void {
  listen("mousedown", (event) => {
    const select = closest(event, "select");
    if (event.button === 0 && isDropDown(select)) replaceDefault(event, () => show(select));
    else setTimeout(adoptNativePopup);
  });
  listen("click", (event, target) => {
    if (isPicker(target) && opensPicker(event, target)) replaceDefault(event, () => show(target));
    else if (target instanceof HTMLInputElement && target.list) suggest(target);
    else setTimeout(adoptNativePopup);
  });
  listen("keydown", (event, target) => {
    const opens = event.key === " " || event.key === "F4" || (event.altKey && /^Arrow(Up|Down)$/.test(event.key));
    if ((opens || event.key === "Enter") && isDropDown(target)) replaceDefault(event, () => show(target));
    else if (opens && isPicker(target)) replaceDefault(event, () => show(target));
    else if (event.key === "ArrowDown" && target instanceof HTMLInputElement && target.list) suggest(target);
    else if (opens || event.key === "Enter") setTimeout(adoptNativePopup);
  });
  listen("input", (_, target) => {
    if (target instanceof HTMLInputElement && target.list && !isPicker(target)) suggest(target);
  });
  listen("focusout", (_, target) => {
    if (target === open?.control) reportPopup({ kind: "none" });
  });
}

function isDropDown(element: Element | undefined): element is HTMLSelectElement {
  if (!(element instanceof HTMLSelectElement) || element.multiple || element.size > 1) return false;
  // A customisable select draws its list inside the page.
  return !element.matches(":disabled") && getComputedStyle(element).appearance !== "base-select";
}

function pickerKind(input: HTMLInputElement): Popup["kind"] | undefined {
  return pickerKinds.find((type) => type === input.type);
}

function isPicker(element: Element): element is HTMLInputElement & { readOnly: false } {
  return element instanceof HTMLInputElement && !!pickerKind(element) && !element.readOnly && !element.disabled;
}

function opensPicker(event: PointerEvent, input: HTMLInputElement): boolean {
  if (input.type === "color" || event.pointerType === "touch") return true;
  const box = input.getBoundingClientRect();
  const style = getComputedStyle(input);
  const fromEnd = style.direction === "rtl" ? event.clientX - box.left : box.right - event.clientX;
  return fromEnd >= 0 && fromEnd <= pickerButton + Number.parseFloat(style.paddingInlineEnd);
}

/** Takes over a pop-up that was opened by script or inside a closed shadow root, which no frame would show. */
export function adoptNativePopup(): void {
  const root = (focused()?.getRootNode() ?? document) as ParentNode;
  const control = CSS.supports("selector(:open)") && root.querySelector<Control>("select:open, input:open");
  if (!control || !(isDropDown(control) || isPicker(control))) return;
  // Chromium closes the pop-up of a control that is not laid out.
  const hide = control.animate({ display: ["none", "none"] }, 1000);
  control.getBoundingClientRect();
  hide.cancel();
  control.blur();
  show(control);
}

function show(control: Control): void {
  if (focused() !== control) control.focus({ preventScroll: true });
  const box = visibleBox(control.getBoundingClientRect());
  if (control instanceof HTMLInputElement) {
    open = { control, options: [] };
    const { value, min, max, step, defaultValue } = control;
    reportPopup({ kind: pickerKind(control) ?? "none", box, value, min, max, step, base: min || defaultValue });
    return;
  }
  const options = [...control.options].slice(0, maxOptions).filter((o) => getComputedStyle(o).display !== "none");
  open = { control, options };
  reportPopup({
    kind: "select",
    box,
    value: String(options.findIndex((option) => option.selected)),
    options: options.map((option, index) => describe(option, index, option.label)),
  });
}

function suggest(control: HTMLInputElement): void {
  const typed = control.value.toLowerCase();
  const options = [...(control.list?.options ?? [])]
    .filter((option) => !option.disabled && `${option.value} ${option.label}`.toLowerCase().includes(typed))
    .slice(0, maxSuggestions);
  open = { control, options };
  reportPopup({
    kind: options.length > 0 ? "suggestions" : "none",
    box: visibleBox(control.getBoundingClientRect()),
    options: options.map((option, index) =>
      describe(option, index, [...new Set([option.value, option.label])].join("  ")),
    ),
  });
}

function describe(option: HTMLOptionElement, index: number, label: string): Option {
  return {
    value: String(index),
    label: label.trim().slice(0, maxLabel),
    group: option.closest("optgroup")?.label.slice(0, maxLabel) ?? "",
    disabled: option.matches(":disabled"),
  };
}

/** Gives the open control what the person chose: the number of an option, or a picker's value. */
export function pick(value: string): void {
  if (!open) return;
  const { control, options } = open;
  const option = options[Number(value)];
  if (control instanceof HTMLSelectElement) {
    if (!option || option.selected || option.matches(":disabled")) return;
    option.selected = true;
  } else {
    const before = control.value;
    control.value = option?.value ?? value;
    if (control.value === before) return;
  }
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}
