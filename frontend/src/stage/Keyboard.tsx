import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { readClipboardItems } from "../device";
import { inWindow } from "../link/native";
import type { Key } from "../link/protocol";
import { on } from "../link/socket";
import { attempt, onMac, tab, touching } from "../store";
import { t } from "../text";
import { toViewer } from "./geometry";
import { platforms, pressKey, sendInput } from "./input";
import { isForMenu, keyOf } from "./keys";
import { afterPage } from "./pageFirst";
import { paste } from "./paste";

/** An on-screen keyboard reports Backspace only while there is something to delete. */
const filler = "  ";
const composingCode = 229;
const namedEdits: Record<string, [key: string, keyCode: number]> = {
  deleteContentBackward: ["Backspace", 8],
  insertLineBreak: ["Enter", 13],
  insertParagraph: ["Enter", 13],
};

/** Keys that end in a composition or a paste event, which carry their text. */
function isLeftToField(event: KeyboardEvent): boolean {
  if (event.isComposing || event.keyCode === composingCode) return true;
  if (["Dead", "Process", "Compose"].includes(event.key) || (event.key === "Unidentified" && event.code !== "Tab"))
    return true;
  const primary = (onMac ? event.metaKey : event.ctrlKey) && !event.altKey;
  return (primary && event.keyCode === 86) || (event.shiftKey && event.key === "Insert");
}

/** The input method's pre-edit text, while it has any. */
let composed: string | undefined;
/** Set from endComposition until the next key or composition, so that the ended one is not sent again. */
let ended = false;

/** Commits the pre-edit text and resets the input method, as a click or a tap does in any browser. */
export function endComposition(keep = true): void {
  const field = document.activeElement;
  if (composed === undefined || !(field instanceof HTMLElement)) return;
  if (keep) sendInput("text", { text: composed });
  composed = undefined;
  ended = true;
  field.blur();
  field.focus({ preventScroll: true });
}

function forwardKeys(field: HTMLTextAreaElement | HTMLInputElement, signal: AbortSignal): void {
  // As a property, which is how Preact sets it, "off" counts as true.
  field.setAttribute("autocorrect", "off");
  const down = new Map<string, Key>();
  const listen = <K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void) =>
    (field as HTMLElement).addEventListener(type, handle, { signal });
  const refill = () => {
    field.value = filler;
  };

  listen("keydown", (event) => {
    ended = false;
    if (event.defaultPrevented || isLeftToField(event) || isForMenu(event, onMac)) return;
    // With no page in view, Tab moves on through what stands in its place.
    if (event.code === "Tab" && field.tabIndex < 0) return;
    event.preventDefault();
    const key = keyOf("down", event, event.getModifierState("AltGraph"), platforms());
    down.set(event.code, key);
    sendInput("key", key);
    void afterPage(event);
  });
  listen("keyup", (event) => {
    if (down.delete(event.code)) sendInput("key", keyOf("up", event, event.getModifierState("AltGraph"), platforms()));
  });
  listen("blur", () => {
    for (const key of down.values()) sendInput("key", { ...key, kind: "up", text: "", commands: [], modifiers: 0 });
    down.clear();
  });
  listen("beforeinput", (event) => {
    if (event.isComposing || event.inputType.includes("Composition")) return;
    event.preventDefault();
    const [key, keyCode] = namedEdits[event.inputType] ?? [];
    if (key) pressKey({ key, code: key, keyCode });
    else if (event.data) sendInput("text", { text: event.data });
  });
  listen("compositionstart", () => {
    composed = "";
    ended = false;
  });
  listen("compositionupdate", ({ data }) => {
    if (ended) return;
    composed = data;
    sendInput("compose", { text: data });
  });
  listen("compositionend", ({ data }) => {
    // In WebKitGTK an accented letter or Chinese punctuation fires compositionend without compositionstart.
    if (!ended) sendInput(data ? "text" : "compose", { text: data });
    composed = undefined;
    refill();
  });
  listen("paste", (event) => {
    event.preventDefault();
    const read = (type: string) => event.clipboardData?.getData(type) ?? "";
    const pasted = {
      text: read("text/plain"),
      html: read("text/html"),
      files: [...(event.clipboardData?.files ?? [])],
    };
    // WebKitGTK leaves a copied image out of the event.
    const lacksImage = inWindow && !pasted.text && pasted.files.length === 0;
    attempt(lacksImage ? readClipboardItems().then(paste) : paste(pasted));
  });
  listen("focus", refill);
}

/** The hidden field that has keyboard focus for the page. It sits at the page's caret, where the IME looks. */
export function Keyboard({ covered }: { covered: boolean }) {
  const plain = useRef<HTMLTextAreaElement>(null);
  /** Only a real password field keeps an on-screen keyboard from correcting and learning what is typed. */
  const masked = useRef<HTMLInputElement>(null);
  const place = useSignal({ left: 0, top: 0 });

  useEffect(() => {
    const fields = [plain.current, masked.current] as [HTMLTextAreaElement, HTMLInputElement];
    const unmounted = new AbortController();
    for (const field of fields) forwardKeys(field, unmounted.signal);
    fields[1].hidden = true;
    const stop = on("caret", ({ editable, inputMode, secret, box }) => {
      const [field, other] = secret && touching.value ? [fields[1], fields[0]] : fields;
      const handsOver = document.activeElement === other;
      field.hidden = false;
      field.inputMode = inputMode;
      const { left, bottom } = toViewer(box);
      if (editable) place.value = { left, top: Math.min(bottom, innerHeight) - field.offsetHeight };
      const raises = touching.value && !document.querySelector(".popover, .prompt");
      if (raises && !editable) field.blur();
      else if (raises || handsOver) field.focus({ preventScroll: true });
      other.hidden = true;
    });
    return () => {
      unmounted.abort();
      stop();
    };
  }, []);
  useLayoutEffect(() => {
    // WebKitGTK tells the input method where the field is only when its selection changes.
    const field = plain.current;
    if (!inWindow || field !== document.activeElement || composed !== undefined) return;
    field?.setSelectionRange(0, 0);
    field?.setSelectionRange(filler.length, filler.length);
  }, [place.value.left, place.value.top]);
  useEffect(() => endComposition(false), [tab.value?.document]);

  const shared = {
    class: "keyboard",
    tabIndex: covered ? -1 : 0,
    style: { left: `${place.value.left}px`, top: `${place.value.top}px` },
    "aria-label": t("Page. Keys go to the page; F6 leaves it."),
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  } as const;
  return (
    <>
      <textarea ref={plain} id="keyboard" {...shared} />
      <input ref={masked} type="password" {...shared} />
    </>
  );
}
