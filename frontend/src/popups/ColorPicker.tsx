import { useSignal } from "@preact/signals";
import { type Phrase, t } from "../text";
import { submitted } from "../ui/form";
import type { PickerProps } from "./picker";

const swatches = `#000000 #5f6368 #bdc1c6 #ffffff #795548 #d93025 #f57c00 #fbc02d
  #7cb342 #188038 #00897b #039be5 #1a73e8 #3949ab #8e24aa #d81b60`.split(/\s+/);
const channels: Phrase[] = ["Red", "Green", "Blue"];

export function ColorPicker({ popup, set, close }: PickerProps) {
  const color = useSignal(popup.value);
  const typed = useSignal<string | undefined>();
  const choose = (chosen: string) => {
    color.value = chosen;
    set(chosen);
  };
  const withChannel = (index: number, level: string) =>
    color.value.slice(0, 1 + 2 * index) +
    Number(level).toString(16).padStart(2, "0") +
    color.value.slice(3 + 2 * index);

  return (
    <form class="picker color" onSubmit={submitted(close)}>
      <div class="swatches">
        {swatches.map((swatch) => (
          <button
            key={swatch}
            type="button"
            style={{ background: swatch }}
            aria-label={swatch}
            aria-pressed={swatch === color.value}
            onClick={() => choose(swatch)}
          />
        ))}
      </div>
      {channels.map((channel, index) => (
        <label key={channel}>
          <span>{t(channel)}</span>
          <input
            type="range"
            max={255}
            value={Number.parseInt(color.value.slice(1 + 2 * index, 3 + 2 * index), 16)}
            onInput={({ currentTarget }) => choose(withChannel(index, currentTarget.value))}
          />
        </label>
      ))}
      <div class="actions">
        <span class="preview" style={{ backgroundColor: color.value }} />
        <input
          data-first
          aria-label={t("Hex colour")}
          spellcheck={false}
          pattern="\s*#?[0-9a-fA-F]{6}\s*"
          value={typed.value ?? color.value}
          onBlur={() => {
            typed.value = undefined;
          }}
          onInput={({ currentTarget: { value, validity } }) => {
            typed.value = value;
            if (value && validity.valid) choose(`#${value.trim().slice(-6).toLowerCase()}`);
          }}
        />
        <button type="submit" class="primary">
          {t("Done")}
        </button>
      </div>
    </form>
  );
}
