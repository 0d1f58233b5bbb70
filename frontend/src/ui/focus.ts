// A browser drops the focus when its control is removed or disabled, and keys then reach nothing.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { focusPage } from "../actions";
import { touching } from "../store";

const controls = ":is(button, input, select, textarea, summary):not(:disabled, [hidden])";

const isElement = (node: Node | null | undefined): node is HTMLElement =>
  node instanceof HTMLElement && node.isConnected;

/** What has taken a lost control's place, or else what was beside or around it. */
function heirOf(lost: HTMLElement, changes: MutationRecord[]): Node | null | undefined {
  if (lost.isConnected) return lost.parentElement;
  const removal = changes.find(
    ({ target, removedNodes }) => target.isConnected && [...removedNodes].some((node) => node.contains(lost)),
  );
  const added = changes
    .flatMap(({ target, addedNodes }) => (target === removal?.target ? [...addedNodes] : []))
    .find(isElement);
  // Only a new control gets the focus: one more Enter must not press a button of the next row.
  if (added) return added.querySelector(controls) ?? added;
  return [removal?.nextSibling, removal?.previousSibling].find(isElement) ?? removal?.target;
}

/** Keeps the focus at its place within an element, whatever becomes of the control that has it. */
export function useKeptFocus(within: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const root = within.current as HTMLElement;
    let focused: HTMLElement | undefined;
    const note = ({ target }: FocusEvent) => {
      focused = target instanceof HTMLElement && root.contains(target) ? target : undefined;
    };
    const observer = new MutationObserver((changes) => {
      if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
      if (document.activeElement !== document.body && document.activeElement !== focused) return;
      const found = heirOf(focused, changes);
      let heir = isElement(found) ? found : root;
      if (heir.matches(":disabled")) heir = heir.parentElement ?? root;
      if (!heir.matches(controls)) heir.tabIndex = -1;
      heir.focus({ preventScroll: true });
    });
    observer.observe(root, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    document.addEventListener("focusin", note);
    return () => {
      observer.disconnect();
      document.removeEventListener("focusin", note);
    };
  }, []);
}

/** For a screen that covers the page: Escape closes it wherever the focus is, and the page then gets the keys. */
export function useCover(screen: RefObject<HTMLElement | null>, close: () => void): void {
  useKeptFocus(screen);
  useLayoutEffect(() => {
    const onKeyDown = ({ key, isComposing, target }: KeyboardEvent) => {
      if (key !== "Escape" || isComposing) return;
      // What lies over the screen closes first.
      if (!document.querySelector(".popover, dialog[open]") && !(target as Element).closest("[role=alertdialog]"))
        close();
    };
    document.addEventListener("keydown", onKeyDown);
    return () => {
      document.removeEventListener("keydown", onKeyDown);
      // The page is inert until this render has ended.
      queueMicrotask(() => document.activeElement === document.body && !touching.value && focusPage());
    };
  }, []);
}
