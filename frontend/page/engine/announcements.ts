// Sends Go each message that a page shows briefly, since it may be gone before an agent reads the page.
import { sendIfBound } from "../send";
import { labelable } from "./selectors";
import { closest, elementOf, is, isRendered, lineage, squeeze, walk } from "./tree";
import { isUnseen } from "./unseen";

const liveRegion = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]";
const popUp = "dialog,nav,header,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[role=tooltip]";
const toastWords = /toast|notif|snack|flash|growl/i;
const maxMessage = 300;
const maxRegionText = 2000;
// A toast without a role is recognized by its style, which is checked for only this many
// elements at each end of a render.
const styledAtEachEnd = 12;
/** A toast may come transparent, and begin to fade in a moment later. */
const lookAgainAfter = [20, 80, 300];

/** The lines that each region last showed, without their digits, so that a clock or a counter is reported once. */
const lastShown = new WeakMap<Element, Set<string>>();

function linesOf(region: Element, onUnseen?: () => void): string[] {
  let text = "";
  walk(region, (node) => {
    if (node instanceof Text && isUnseen(node)) onUnseen?.();
    else if (node instanceof Text) text += node.data.replaceAll("\n", " ");
    if (text.length > maxRegionText) return "stop";
    if (!(node instanceof Element) || is(node, "script,style,textarea,button") || !isRendered(node)) return false;
    if (!getComputedStyle(node).display.startsWith("inline")) text += "\n";
    return true;
  });
  // The last line of a longer text is cut, perhaps through a secret.
  return text.length > maxRegionText
    ? []
    : text
        .split("\n")
        .map(squeeze)
        .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

function newLines(region: Element, onUnseen?: () => void): string[] {
  const shape = (line: string) => line.replace(/\d+/g, "0");
  const before = lastShown.get(region);
  const lines = linesOf(region, onUnseen);
  lastShown.set(region, new Set(lines.map(shape)));
  return lines.filter((line) => !before?.has(shape(line)));
}

/** The small floating box around an element, which is how a toast without a role looks. */
function floatingBox(element: Element): Element | undefined {
  if (element.childElementCount > 30 || (element.textContent?.length ?? 0) > maxMessage) return undefined;
  const floats = (above: Element) => {
    const { position, zIndex } = getComputedStyle(above);
    // An application that fills the window never scrolls, so its toasts need not be fixed.
    return (
      position === "fixed" ||
      (position === "absolute" && Number(zIndex) > 0 && toastWords.test(`${above.id} ${above.className}`))
    );
  };
  const box = [...lineage(element)].slice(0, 3).find(floats);
  if (!box || (box.textContent?.length ?? 0) > maxRegionText || closest(element, popUp)) return undefined;
  const operated = box.querySelector(`${popUp},${labelable}`) || box.querySelectorAll("a,button,li").length > 2;
  return operated ? undefined : box;
}

/** Marks the live regions' current content as already known. */
export function noteRegions(root: Document | ShadowRoot): void {
  for (const region of root.querySelectorAll(liveRegion)) newLines(region);
}

export function announce(records: MutationRecord[]): void {
  const regions = new Set<Element>();
  const seen = new Set<Element>();
  const roleless: Element[] = [];
  for (const { target, type, addedNodes } of records) {
    const added = [...addedNodes].filter((node) => node instanceof Element);
    for (const element of [elementOf(target), ...added]) {
      if (seen.has(element)) continue;
      seen.add(element);
      const region = element.closest(liveRegion);
      const isNew = added.includes(element);
      const reveals = isNew || (type === "attributes" && element.childElementCount <= 3 && element !== document.body);
      const inner = !region && reveals ? [...element.querySelectorAll(liveRegion)] : [];
      for (const found of [region, ...inner]) if (found) regions.add(found);
      if (!region && inner.length === 0 && type !== "attributes" && element instanceof HTMLElement)
        roleless.push(element);
    }
  }
  for (const element of new Set([...roleless.slice(0, styledAtEachEnd), ...roleless.slice(-styledAtEachEnd)])) {
    const box = floatingBox(element);
    if (box) regions.add(box);
  }
  for (const region of regions) announceIn(region);
}

function announceIn(region: Element, looks = 0): void {
  let mayAppear = false;
  const announced = newLines(region, () => (mayAppear = true)).join("\n");
  if (announced && announced.length <= maxMessage) sendIfBound({ announced });
  if (mayAppear && looks < lookAgainAfter.length) setTimeout(announceIn, lookAgainAfter[looks], region, looks + 1);
}
