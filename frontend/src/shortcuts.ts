import * as actions from "./actions";
import { downloadsOpen, onMac, settingsSection, setup, tabs, timelineOpen } from "./store";

/** "mod" is Command on a Mac and Control elsewhere. */
const shortcuts: Record<string, () => void> = {
  "mod+t": actions.newTab,
  "mod+shift+t": actions.reopenTab,
  "mod+shift+n": () => actions.newPlacedTab(),
  "mod+w": () => {
    if (settingsSection.value) settingsSection.value = undefined;
    else actions.closeTab();
  },
  "mod+l": actions.focusAddress,
  f6: () => (document.activeElement?.id === "address" ? actions.focusPage() : actions.focusAddress()),
  "mod+r": actions.go("reload"),
  f5: actions.go("reload"),
  [onMac ? "mod+[" : "alt+arrowleft"]: actions.go("back"),
  [onMac ? "mod+]" : "alt+arrowright"]: actions.go("forward"),
  "mod+f": actions.openFind,
  "mod+p": actions.print,
  "mod+=": () => actions.zoom(1),
  "mod++": () => actions.zoom(1),
  "mod+shift++": () => actions.zoom(1),
  "mod+-": () => actions.zoom(-1),
  "mod+0": () => actions.zoom(0),
  [onMac ? "ctrl+tab" : "mod+tab"]: () => actions.viewNeighbour(1),
  [onMac ? "ctrl+shift+tab" : "mod+shift+tab"]: () => actions.viewNeighbour(-1),
  "mod+pagedown": () => actions.viewNeighbour(1),
  "mod+pageup": () => actions.viewNeighbour(-1),
  "mod+shift+pagedown": () => actions.shiftTab(1),
  "mod+shift+pageup": () => actions.shiftTab(-1),
  "mod+9": () => actions.viewTab(tabs.value.at(-1)?.id),
  "mod+j": () => {
    downloadsOpen.value = !downloadsOpen.value;
  },
  [onMac ? "mod+y" : "mod+h"]: () => {
    timelineOpen.value = !timelineOpen.value;
  },
  "mod+,": () => {
    if (setup.value) actions.openSettings();
  },
};
for (let n = 1; n <= 8; n++) shortcuts[`mod+${n}`] = () => actions.viewTab(tabs.value[n - 1]?.id);

function nameOf(event: KeyboardEvent): string {
  const held = {
    mod: onMac ? event.metaKey : event.ctrlKey,
    ctrl: onMac && event.ctrlKey,
    alt: event.altKey,
    shift: event.shiftKey,
  };
  // GTK has a key of its own for Shift+Tab.
  const key = event.code === "Tab" ? "tab" : event.key.toLowerCase();
  return [...Object.entries(held).flatMap(([name, down]) => (down ? name : [])), key].join("+");
}

export function isFindKey(event: KeyboardEvent): boolean {
  return nameOf(event) === "mod+f";
}

export function watchShortcuts(): void {
  const run = (event: KeyboardEvent) => {
    const shortcut = event.isComposing ? undefined : shortcuts[nameOf(event)];
    // A page may have a search of its own; see stage/pageFirst.ts.
    if (!shortcut || (isFindKey(event) && (event.target as Element).matches(".keyboard"))) return;
    event.preventDefault();
    event.stopPropagation();
    shortcut();
  };
  addEventListener("keydown", run, true);
}

/** How a shortcut is written in a menu. */
export function hint(key: string, shift = false): string {
  if (shift) return onMac ? `⇧⌘${key}` : `Ctrl+Shift+${key}`;
  return onMac ? `⌘${key}` : `Ctrl+${key}`;
}
