import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { focusPage } from "../actions";
import type { Matches } from "../link/protocol";
import { ask, tell } from "../link/socket";
import { attempt, findOpen, findTyped } from "../store";
import { t } from "../text";
import { IconButton } from "../ui/IconButton";

function close(): void {
  findOpen.value = false;
  focusPage();
}

/** Escape has a meaning of its own in these. The page's is dealt with in pageFirst.ts. */
const takesEscape = ".keyboard, .address, .popover, .card";

function closeOnEscape({ key, target, isComposing }: KeyboardEvent): void {
  if (key === "Escape" && !isComposing && !(target as Element).closest(takesEscape)) close();
}

export function FindBar() {
  const field = useRef<HTMLInputElement>(null);
  const searching = useRef<Promise<unknown>>(undefined);
  const matches = useSignal<Matches | undefined>();
  useLayoutEffect(() => {
    field.current?.focus();
    addEventListener("keydown", closeOnEscape, true);
    return () => {
      removeEventListener("keydown", closeOnEscape, true);
      tell("find", { text: "", step: 0 });
    };
  }, []);

  const find = async (step: number) => {
    const text = field.current?.value ?? "";
    if (step === 0 && text) {
      // Counting matches in a long page takes a moment, so letters typed meanwhile are merged into one search.
      await searching.current;
      if (text !== field.current?.value) return;
    }
    const asked = ask("find", { text, step });
    searching.current = asked.catch(() => {});
    const found = await asked;
    matches.value = text ? found : undefined;
  };
  useLayoutEffect(() => {
    if (!findTyped.value || !field.current) return;
    field.current.value = findTyped.value;
    findTyped.value = "";
    attempt(find(0));
  }, [findTyped.value]);
  const onKeyDown = ({ key, shiftKey, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing) attempt(find(shiftKey ? -1 : 1));
  };
  const none = !matches.value?.total && !matches.value?.uncounted;
  return (
    <search class="find">
      <input
        ref={field}
        id="find"
        aria-label={t("Find in page")}
        placeholder={t("Find in page")}
        autocomplete="off"
        onInput={() => attempt(find(0))}
        onKeyDown={onKeyDown}
      />
      <output>{matches.value?.uncounted === false && `${matches.value.current}/${matches.value.total}`}</output>
      <IconButton icon={ChevronUp} label={t("Previous match")} disabled={none} onClick={() => attempt(find(-1))} />
      <IconButton icon={ChevronDown} label={t("Next match")} disabled={none} onClick={() => attempt(find(1))} />
      <IconButton icon={X} label={t("Close the find bar")} onClick={close} />
    </search>
  );
}
