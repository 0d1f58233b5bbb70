import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { AskChoice } from "../chrome/SignIns";
import type { SignIn, SignInWarnings } from "../link/protocol";
import { ask, Refused } from "../link/socket";
import { notice } from "../store";
import { type Phrase, t } from "../text";
import { submitted } from "../ui/form";
import { Problem, useProblem } from "../ui/Problem";

interface Props {
  /** The sign-in to change. */
  saved?: SignIn;
  /** Existing sign-ins. A new one may not reuse their names, since it would replace them. */
  taken?: SignIn[];
  onClose(): void;
}

const plain = (name: string) => ({ id: `sign-in-${name}`, name, autocomplete: "off", spellcheck: false });
// The web browser that shows the viewer must not offer its own passwords here.
const unseen = (name: string) => ({ ...plain(name), autocomplete: "new-password" });

function inWords({ weak, commandFailure, changedFlows, failedFlows }: SignInWarnings): string {
  const sentences = [
    commandFailure
      ? t("Saved, but its command gave no password just now: {cause}", { cause: commandFailure })
      : weak && t("Saved. This password also occurs in ordinary text, so agents may guess it from where it is masked."),
    changedFlows.length > 0 && t("These flows now use the new name: {flows}.", { flows: changedFlows.join(", ") }),
    failedFlows.length > 0 &&
      t("These flows could not be changed, so correct the name in their files: {flows}.", {
        flows: failedFlows.join(", "),
      }),
  ];
  return sentences.filter(Boolean).join(" ");
}

export function SignInForm({ saved, taken = [], onClose }: Props) {
  const [asks, busy] = [useSignal(saved?.ask ?? false), useSignal(false)];
  const { problem, attempt, forget } = useProblem();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("input, textarea")?.focus(), []);

  const save = async (field: (name: string) => string) => {
    const name = field("name").trim();
    if (taken.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
      throw new Refused({ code: "A sign-in named {name} exists. Edit it, or choose another name.", args: { name } });
    }
    busy.value = true;
    const warnings = await ask("saveSignIn", {
      name,
      oldName: saved?.name,
      // A comma with no space after it may be a mistyped dot, which must not make two sites.
      sites: field("sites").split(/,?(?:\s+|$)/),
      username: field("username"),
      password: field("password"),
      command: field("command"),
      totp: field("totp"),
      removeTotp: field("removeTotp") !== "",
      ask: asks.value,
    }).finally(() => {
      busy.value = false;
    });
    const text = inWords(warnings);
    if (text) notice.value = { text };
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    onClose();
  };

  const title = saved ? t("Edit {name}", { name: saved.name }) : t("Add a sign-in");
  const keeps = "Empty keeps the saved one, unless the sites change.";
  return (
    <form
      ref={form}
      class="sign-in"
      aria-label={title}
      onSubmit={submitted((field) => attempt(save(field)))}
      onInput={forget}
      onKeyDown={onKeyDown}
    >
      <h3>{title}</h3>
      <Field
        name="name"
        label="Name"
        help={
          saved
            ? "Agents use it as NAME.password. Flows follow a new name; your own scripts do not."
            : "Agents use it as NAME.password."
        }
      >
        <input {...plain("name")} required placeholder="shop" defaultValue={saved?.name} />
      </Field>
      <Field name="sites" label="Sites" help="One on each line, and each subdomain by itself.">
        <textarea {...plain("sites")} required placeholder="shop.example.com" defaultValue={saved?.sites.join("\n")} />
      </Field>
      <Field name="username" label="User name">
        <input {...plain("username")} defaultValue={saved?.username} />
      </Field>
      <Field name="password" label="Password" help={saved && !saved.fromCommand ? keeps : undefined}>
        <input {...unseen("password")} type="password" />
      </Field>
      <Field
        name="command"
        label="Or a command that prints it"
        help={saved?.fromCommand ? keeps : "It runs at each use."}
      >
        <input {...plain("command")} placeholder="pass shop" />
      </Field>
      <Field
        name="totp"
        label="TOTP key"
        help={
          saved?.hasCode ? "Empty keeps the saved one." : "The text beside the site’s QR code, or an otpauth address."
        }
      >
        <input {...unseen("totp")} type="password" />
      </Field>
      <div class="row">
        <div class="words">
          <AskChoice asks={asks} />
          {saved?.hasCode && (
            <label class="actions choice">
              <input type="checkbox" name="removeTotp" />
              {t("Remove the TOTP key")}
            </label>
          )}
        </div>
        <button type="button" onClick={onClose}>
          {t("Cancel")}
        </button>
        <button type="submit" class="primary" disabled={busy.value}>
          {t("Save")}
        </button>
        <Problem text={problem} />
      </div>
    </form>
  );
}

function Field({
  name,
  label,
  help,
  children,
}: {
  name: string;
  label: Phrase;
  help?: Phrase;
  children: ComponentChildren;
}) {
  return (
    <div class="row">
      <div class="words">
        <label for={plain(name).id}>{t(label)}</label>
        {help && <small>{t(help)}</small>}
      </div>
      {children}
    </div>
  );
}
