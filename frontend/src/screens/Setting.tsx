import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Settings } from "../link/protocol";
import { ask } from "../link/socket";
import { notice, setup } from "../store";
import { t } from "../text";
import { explain } from "../text/explain";
import { BusyButton } from "../ui/BusyButton";
import { Problem } from "../ui/Problem";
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

/** What was typed and not saved, and why. It stays while the person looks at another section. */
const unsaved = signal<Partial<Record<keyof Settings, { draft?: string; error?: unknown }>>>({});

/** One setting, saved as soon as it is changed. A refused value stays in its field with the reason below. */
export function Setting({ name, choices }: { name: keyof Settings; choices?: [value: string, label: string][] }) {
  const pending = () => unsaved.value[name] ?? {};
  const keep = (change: ReturnType<typeof pending>) => {
    unsaved.value = { ...unsaved.value, [name]: { ...pending(), ...change } };
  };
  if (!setup.value) return null;
  const field = fields[name];
  const current = setup.value.settings[name];
  const options =
    choices ??
    field.list?.(String(current)) ??
    Object.entries(field.choices ?? {}).map(([value, label]) => [value, t(label)]);

  const id = `setting-${name}`;
  const save = async (value: unknown) => {
    const sent = pending().draft;
    try {
      await ask("setSetting", { key: name, value });
      keep({ error: undefined, ...(pending().draft === sent && { draft: undefined }) });
    } catch (error) {
      keep({ error });
      if (!document.getElementById(id)) notice.value = { error };
    }
  };
  const { draft, error } = pending();
  const common = { id, "aria-invalid": !!error };
  const typed = {
    ...common,
    value: draft ?? textOf(current),
    placeholder: field.example,
    spellcheck: false,
    onInput: (event: Event) => keep({ draft: (event.currentTarget as HTMLInputElement).value }),
    onChange: () => void save(valueFrom(name, current, pending().draft ?? textOf(current))),
  };
  return (
    <div class="row">
      <div class="words">
        <label for={common.id}>{t(field.label)}</label>
        {field.help && <small>{t(field.help)}</small>}
      </div>
      {typeof current === "boolean" ? (
        <input {...common} type="checkbox" class="switch" checked={current} onChange={() => void save(!current)} />
      ) : options.length > 0 ? (
        <select {...common} value={String(current)} onChange={({ currentTarget }) => void save(currentTarget.value)}>
          {options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : Array.isArray(current) ? (
        <textarea {...typed} rows={2} />
      ) : (
        <input {...typed} class={typeof current === "number" ? "number" : ""} autocomplete="off" />
      )}
      <Problem text={error ? explain(error) : undefined} />
      {setup.value.unapplied.includes(name) && <RestartOffer />}
    </div>
  );
}

function RestartOffer() {
  return (
    <div class="restart" role="status">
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
