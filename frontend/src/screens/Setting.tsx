import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Settings } from "../link/protocol";
import { ask } from "../link/socket";
import { setup } from "../store";
import { t } from "../text";
import { explain } from "../text/explain";
import { BusyButton } from "../ui/BusyButton";
import { Problem } from "../ui/Problem";
import { draftOf, dropDraft, editDraft, saveSetting } from "./drafts";
import { fields, textOf, valueFrom } from "./fields";

export function Row({ label, help, children }: { label: string; help?: string; children?: ComponentChildren }) {
  return (
    <div class="row">
      <div class="words">
        <span>{label}</span>
        {help && <small>{help}</small>}
      </div>
      {children}
    </div>
  );
}

function saveText(name: keyof Settings): void {
  const { text } = draftOf(name);
  if (setup.value && text !== undefined) void saveSetting(name, valueFrom(name, setup.value.settings[name], text));
}

function leave(name: keyof Settings): void {
  if (draftOf(name).editing) saveText(name);
}

/** One setting, saved as soon as it is changed or left. A refused value stays in its field with the reason below. */
export function Setting({ name, choices }: { name: keyof Settings; choices?: [value: string, label: string][] }) {
  // A field that goes with the focus in it gets no blur.
  useEffect(() => () => leave(name), [name]);
  if (!setup.value) return null;
  const field = fields[name];
  const current = setup.value.settings[name];
  const options =
    choices ??
    field.list?.(String(current)) ??
    Object.entries(field.choices ?? {}).map(([value, label]) => [value, t(label)]);

  const save = (value: unknown) => void saveSetting(name, value);
  const { text = textOf(current), editing, error } = draftOf(name);
  const common = { id: `setting-${name}`, "aria-invalid": !!error };
  const typed = {
    ...common,
    value: text,
    placeholder: field.example,
    spellcheck: false,
    onInput: (event: Event) => editDraft(name, (event.currentTarget as HTMLInputElement).value),
    onBlur: () => leave(name),
  };
  return (
    <div class="row">
      <div class="words">
        <label for={common.id}>{t(field.label)}</label>
        {field.help && <small>{t(field.help)}</small>}
      </div>
      {typeof current === "boolean" ? (
        <input {...common} type="checkbox" class="switch" checked={current} onChange={() => save(!current)} />
      ) : options.length > 0 ? (
        <select {...common} value={String(current)} onChange={({ currentTarget }) => save(currentTarget.value)}>
          {options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : Array.isArray(current) ? (
        <textarea {...typed} rows={2} />
      ) : (
        <input
          {...typed}
          class={typeof current === "number" ? "number" : ""}
          autocomplete="off"
          onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && saveText(name)}
        />
      )}
      <Problem text={error ? explain(error) : undefined} />
      {text !== textOf(current) && !editing && !error && <Unsaved name={name} />}
      {setup.value.unapplied.includes(name) && <RestartOffer />}
    </div>
  );
}

function Unsaved({ name }: { name: keyof Settings }) {
  return (
    <div class="offer" role="status">
      <span>{t("This value is not saved.")}</span>
      <button type="button" onClick={() => saveText(name)}>
        {t("Save")}
      </button>
      <button type="button" onClick={() => dropDraft(name)}>
        {t("Show the saved one")}
      </button>
    </div>
  );
}

function RestartOffer() {
  return (
    <div class="offer restart" role="status">
      <span>{t("This applies once the browser restarts. Your tabs load again.")}</span>
      <BusyButton label={t("Restart the browser")} run={() => ask("restartBrowser", {})} />
    </div>
  );
}

export function Panel({
  title,
  names = [],
  children,
}: {
  title?: string;
  names?: (keyof Settings)[];
  children?: ComponentChildren;
}) {
  return (
    <section>
      {title && <h3>{title}</h3>}
      <div class="panel rows">
        {names.map((name) => (
          <Setting key={name} name={name} />
        ))}
        {children}
      </div>
    </section>
  );
}
