import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../text";
import { moved, typedTo } from "./choosing";
import type { PickerProps } from "./picker";

const typingPause = 1000;

/** The list of a select, or the suggestions of a datalist, whose field keeps the focus. */
export function OptionList({ popup: { kind, options, value }, set, close }: PickerProps) {
  const suggesting = kind === "suggestions";
  const active = useSignal(suggesting ? -1 : Number(value));
  const typing = useRef({ text: "", time: 0 });

  const choose = (index: number) => {
    const option = options[index];
    if (option?.disabled) return;
    if (option) set(option.value);
    close();
  };
  const reveal = (block: ScrollLogicalPosition) =>
    document.getElementById(`option-${active.value}`)?.scrollIntoView({ block });

  /** Returns whether the list handled the key. */
  const takeKey = ({ key, timeStamp, ctrlKey, metaKey, isComposing }: KeyboardEvent): boolean => {
    if (isComposing) return false;
    if (suggesting && !["ArrowDown", "ArrowUp", "Escape"].includes(key) && (key !== "Enter" || active.value < 0)) {
      if (key === "Enter" || key === "Tab") close();
      return false;
    }
    const before = timeStamp - typing.current.time < typingPause ? typing.current.text : "";
    if (key === "Escape") close();
    else if (key === "Enter" || key === "Tab" || (key === " " && !before)) choose(active.value);
    else if ([...key].length === 1 && !ctrlKey && !metaKey) {
      typing.current = { text: before + key, time: timeStamp };
      active.value = typedTo(options, active.value, typing.current.text);
    } else active.value = moved(options, active.value, key) ?? active.value;
    reveal("nearest");
    return true;
  };

  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => takeKey(event) && event.preventDefault();
    document.addEventListener("keydown", listener, true);
    return () => document.removeEventListener("keydown", listener, true);
  }, []);
  useEffect(() => reveal("center"), []);

  return (
    <div
      class="options"
      role="listbox"
      aria-label={t("Choose a value")}
      aria-activedescendant={options[active.value] && `option-${active.value}`}
      tabIndex={0}
      data-first
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map(({ label, group, disabled }, index) => (
        <Fragment key={index}>
          {group && group !== options[index - 1]?.group && (
            <div class="group" aria-hidden="true">
              {group}
            </div>
          )}
          {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys */}
          <div
            id={`option-${index}`}
            class={group ? "grouped" : ""}
            role="option"
            tabIndex={-1}
            aria-selected={index === active.value}
            aria-disabled={disabled}
            onClick={() => choose(index)}
          >
            {label || "\u00a0"}
          </div>
        </Fragment>
      ))}
    </div>
  );
}
