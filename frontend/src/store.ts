import { computed, effect, signal } from "@preact/signals";
import { native } from "./link/native";
import type { Setup, State, Tab } from "./link/protocol";
import { link, on, Refused, tell } from "./link/socket";

export const state = signal<State | undefined>();
/** Undefined on other devices, which may watch and drive but not change settings. */
export const setup = signal<Setup | undefined>();
export const tabs = computed(() => state.value?.tabs ?? []);
export const tab = computed(() => tabs.value.find(({ id }) => id === state.value?.viewed));
export const viewed = computed(() => state.value?.viewed ?? "");
export const following = computed(() => state.value?.following ?? "");
export const icons = signal<Record<string, string>>({});

/** The additional profile and the context that a tab is in, or "" for neither. */
export function placeOf({ browser, context }: Tab): string {
  return [state.value?.profiles.includes(browser) && browser, context].filter(Boolean).join(" · ");
}

export type Section = "browser" | "agents" | "signIns" | "view" | "extension" | "sharing" | "advanced";
export const settingsSection = signal<Section | undefined>();
/** The flow that the list has open, "" for none, or undefined while the list is closed. */
export const shownFlow = signal<string | undefined>();
export const timelineOpen = signal(false);
export const downloadsOpen = signal(false);
export const findOpen = signal(false);
/** What was typed for the find bar before it had the focus. */
export const findTyped = signal("");

type Notice = { text: string; action?: { label: string; run(): void } } | { error: unknown };
export const notice = signal<Notice | undefined>();

export const onMac = /Mac|iPhone|iPad/.test(navigator.platform);

const phoneQuery = matchMedia("(max-width: 700px) and (pointer: coarse)");
export const phone = signal(phoneQuery.matches);
/** Set while the person uses a finger, and so has no keyboard but the one on screen. */
export const touching = signal(matchMedia("(pointer: coarse)").matches);
const shown = signal(!document.hidden);

/** Runs something that the person asked for, and shows them why if it fails. */
export function attempt(work: Promise<unknown> | undefined): void {
  work?.catch((error: unknown) => {
    notice.value = { error };
  });
}

/** Whom a viewer follows outlasts its connection, and so a reload. */
const followedKey = "pillion.following";

export function watchBackend(): void {
  on("state", (next) => {
    state.value = next;
    sessionStorage.setItem(followedKey, next.following);
  });
  on("setup", (next) => {
    setup.value = next;
  });
  on("icon", (icon) => {
    const kept = Object.entries(icons.value).filter(([id]) => tabs.value.some((open) => open.id === id));
    icons.value = { ...Object.fromEntries(kept), [icon.tab]: icon.url };
  });
  on("reply", ({ id, error }) => {
    if (id === 0 && error) notice.value = { error: new Refused(error) };
  });
  phoneQuery.addEventListener("change", () => {
    phone.value = phoneQuery.matches;
  });
  const notePointer = ({ pointerType }: PointerEvent) => {
    touching.value = pointerType !== "mouse";
  };
  addEventListener("pointerdown", notePointer, true);
  document.addEventListener("visibilitychange", () => {
    shown.value = !document.hidden;
  });
  // On Windows the document never counts as hidden.
  window.runtime?.EventsOn("shown", (now) => {
    shown.value = now;
  });
  effect(() => {
    const agent = link.value === "open" && sessionStorage.getItem(followedKey);
    if (agent) tell("follow", { agent });
  });
  effect(() => {
    if (link.value !== "open") return;
    tell("visible", { visible: shown.value });
    void native()?.Shown(shown.value);
  });
}
