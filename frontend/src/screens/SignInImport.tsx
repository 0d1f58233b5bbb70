import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { AskChoice } from "../chrome/SignIns";
import { base64Of } from "../device";
import type { Imported, Skipped } from "../link/protocol";
import { ask } from "../link/socket";
import { type Phrase, sizeOf, t } from "../text";
import { explain } from "../text/explain";
import { Problem } from "../ui/Problem";
import { Panel, Row } from "./Setting";

/** In base64 this fits one message. */
const maxBytes = 5_000_000;

const reasons: Record<Skipped["reason"], Phrase> = {
  misaligned: "skipped: it has more cells than the header",
  archived: "skipped: it is archived",
  noPassword: "skipped: it has no password",
  noSite: "skipped: it names no HTTPS site",
  unusable: "skipped: its user name or password is not one line of text",
  deleted: "skipped: it is in the recycle bin",
  reference: "skipped: a field only refers to another entry",
  duplicate: "skipped: another row has the same user and site, with a different password or key",
  fromCommand: "not updated: the saved sign-in gets its password from a command",
  duplicateSite: "saved without a site for which another row has a different password or key",
  unclearSite: "saved without an address that is not clearly an HTTPS site",
  secondUser: "saved with only the first of its user names",
  badTotp: "saved without its TOTP key, which cannot be read",
};

export function SignInImport() {
  const asks = useSignal(false);
  const outcome = useSignal<{ report?: Imported; problem?: string }>({});
  const chooser = useRef<HTMLInputElement>(null);
  const take = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (!file) return;
    try {
      outcome.value =
        file.size > maxBytes
          ? { problem: t("The file is over {size}, so it is no export of passwords.", { size: sizeOf(maxBytes) }) }
          : { report: await ask("importSignIns", { data: await base64Of(file), ask: asks.value }) };
    } catch (error) {
      outcome.value = { problem: explain(error) };
    }
    // Choosing the same file again must count as a change.
    input.value = "";
  };
  const { report, problem } = outcome.value;
  return (
    <Panel>
      <Row
        label={t("Import from a password manager")}
        help={t("Choose the CSV file that Chrome, Bitwarden, 1Password, KeePass, Proton Pass or Dashlane exports.")}
      >
        <AskChoice asks={asks} />
        <button type="button" onClick={() => chooser.current?.click()}>
          {t("Import…")}
        </button>
        <input
          ref={chooser}
          type="file"
          accept=".csv,text/csv"
          hidden
          onChange={(event) => take(event.currentTarget)}
        />
        <Problem text={problem} />
      </Row>
      {report && <Report {...report} />}
    </Panel>
  );
}

function Report({ added, updated, unchanged, skipped }: Imported) {
  const counts = { added: added.length, updated: updated.length, unchanged: unchanged.length };
  return (
    <div class="row" role="status">
      <div class="words">
        {t(
          skipped.length > 0
            ? "Added {added}, updated {updated}, unchanged {unchanged}. Not everything was imported: check these lines in the file, which holds the passwords unencrypted."
            : "Added {added}, updated {updated}, unchanged {unchanged}. Delete the file now: it holds the passwords unencrypted.",
          counts,
        )}
        {skipped.map(({ line, title, reason }) => (
          <small key={`${line} ${reason}`}>
            {t("Line {line}: {reason}", { line, reason: `“${title}” ${t(reasons[reason])}` })}
          </small>
        ))}
      </div>
    </div>
  );
}
