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
  duplicate: "skipped: an earlier row has the same user and site",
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
      <Row label={t("Import from Chrome, Bitwarden or 1Password")} help={t("Choose the exported CSV file.")}>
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
          "Added {added}, updated {updated}, unchanged {unchanged}. Delete the file now: it holds the passwords unencrypted.",
          counts,
        )}
        {skipped.map(({ line, title, reason }) => (
          <small key={line}>{t("Line {line}: {reason}", { line, reason: `“${title}” ${t(reasons[reason])}` })}</small>
        ))}
      </div>
    </div>
  );
}
