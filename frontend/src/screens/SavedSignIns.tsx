import { useSignal } from "@preact/signals";
import { Pencil } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { SignIn, SignInList } from "../link/protocol";
import { ask } from "../link/socket";
import { signIns } from "../signins";
import { t } from "../text";
import { explain } from "../text/explain";
import { BusyButton } from "../ui/BusyButton";
import { Confirm } from "../ui/Confirm";
import { IconButton } from "../ui/IconButton";
import { Panel, Row } from "./Setting";
import { SignInForm } from "./SignInForm";
import { SignInImport } from "./SignInImport";

/** A longer list gets a search field. */
const fewSignIns = 8;

function describe({ username, sites, hasCode, fromCommand, ask }: SignIn): string {
  const traits = [hasCode && t("with codes"), fromCommand && t("from a command"), ask && t("asks you")];
  return [username, sites.join(", "), ...traits].filter(Boolean).join(" · ");
}

export function SavedSignIns() {
  const list = useSignal<SignInList | { error: unknown } | undefined>();
  const load = async () => {
    list.value = await ask("listSignIns", {}).catch((error: unknown) => ({ error }));
  };
  useEffect(() => void load(), [signIns.value.revision]);
  if (!list.value) return <span class="spinner" role="img" aria-label={t("Loading")} />;
  if ("error" in list.value) {
    return (
      <Panel>
        <Row label={explain(list.value.error)}>
          <BusyButton label={t("Try again")} run={load} />
        </Row>
      </Panel>
    );
  }
  const { all, keyFile } = list.value;
  return (
    <>
      <p class="quiet words">
        {t("Agents fill these in by name and never see a password or a code.")}{" "}
        {keyFile
          ? t("There is no keychain, so their key is in {path}, which only you can read.", { path: keyFile })
          : t("They are encrypted with a key in the system’s keychain.")}
      </p>
      <SignInImport />
      <Entries all={all} />
    </>
  );
}

function Entries({ all }: { all: SignIn[] }) {
  /** The name of the sign-in whose form is open, or "" for a new one. */
  const editing = useSignal<string | undefined>();
  const edit = (name: string | undefined) => () => {
    editing.value = name;
  };
  const query = useSignal("");
  const searches = all.length > fewSignIns;
  const wanted = searches ? query.value.trim().toLowerCase() : "";
  const shown = all.filter((saved) => `${saved.name} ${describe(saved)}`.toLowerCase().includes(wanted));
  return (
    <Panel>
      {editing.value === "" ? (
        <SignInForm taken={all} onClose={edit(undefined)} />
      ) : (
        <div class="row">
          <button type="button" class="primary" onClick={edit("")}>
            {t("Add a sign-in")}
          </button>
          {searches && (
            <input
              type="search"
              aria-label={t("Search the sign-ins")}
              placeholder={t("Search the sign-ins")}
              value={query}
              onInput={({ currentTarget }) => {
                query.value = currentTarget.value;
              }}
            />
          )}
        </div>
      )}
      {shown.map((saved) =>
        editing.value === saved.name ? (
          <SignInForm key={saved.name} saved={saved} onClose={edit(undefined)} />
        ) : (
          <Row key={saved.name} label={saved.name} help={describe(saved)}>
            <IconButton icon={Pencil} label={t("Edit {name}", { name: saved.name })} onClick={edit(saved.name)} />
            <Confirm label={t("Remove…")} confirm={t("Remove")} run={() => ask("removeSignIn", { name: saved.name })} />
          </Row>
        ),
      )}
    </Panel>
  );
}
