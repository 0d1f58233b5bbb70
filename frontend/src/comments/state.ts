import { computed, signal } from "@preact/signals";
import type { Comments, Rect } from "../link/protocol";
import { ask, on } from "../link/socket";
import { attempt, viewed } from "../store";

const latest = signal<Comments>({ tab: "", pins: [], wanted: false });
/** The viewed tab's unsent comments. */
export const pins = computed(() => (latest.value.tab === viewed.value ? latest.value.pins : []));
/** The tab in which a click pins a comment instead of reaching the page. */
const pointingIn = signal("");
export const pointing = computed(() => pointingIn.value !== "" && pointingIn.value === viewed.value);
/** Where the pins that are in view are, in the page's pixels. */
export const boxes = signal<Record<string, Rect>>({});

export interface Editing {
  tab: string;
  /** The person can write while Pillion still looks at the page. */
  id: Promise<string>;
  number: number;
  note: string;
  isNew: boolean;
  anchor(): DOMRect;
}
export const editing = signal<Editing | undefined>();

export function setPointing(on: boolean): void {
  pointingIn.value = on ? viewed.value : "";
}

let lastAdded: Promise<unknown> = Promise.resolve();

/** Resolves once every pin has been made and its words have been sent. */
export async function pinning(): Promise<void> {
  await lastAdded.catch(() => {});
}

export function addPin(place: Rect, anchor: DOMRect): void {
  const tab = viewed.value;
  // One at a time, so that they are numbered as they were made.
  const id = pinning().then(() => ask("addPin", place, tab));
  lastAdded = id;
  const added = { tab, id, number: pins.value.length + 1, note: "", isNew: true, anchor: () => anchor };
  editing.value = added;
  attempt(id);
  id.catch(() => {
    if (editing.value === added) editing.value = undefined;
  });
}

export function editPin(id: string, button: HTMLElement): void {
  const at = pins.value.findIndex((pin) => pin.id === id);
  const box = button.getBoundingClientRect();
  const note = pins.value[at]?.note ?? "";
  editing.value = { tab: viewed.value, id: Promise.resolve(id), number: at + 1, note, isNew: false, anchor: () => box };
}

on("comments", (next) => {
  const before = latest.value;
  latest.value = next;
  const sameTab = before.tab === next.tab;
  if (next.wanted && !(sameTab && before.wanted)) pointingIn.value = next.tab;
  if (!next.wanted && sameTab && before.wanted) pointingIn.value = "";
});
