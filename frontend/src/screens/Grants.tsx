import { Trash2 } from "lucide-preact";
import { useRef } from "preact/hooks";
import { ask } from "../link/socket";
import { t } from "../text";
import { submitted } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { Problem, useProblem } from "../ui/Problem";
import { Panel, Row } from "./Setting";

/** A grant names a site, or what the guard asked about as "from → to". */
function inWords(grant: string): string {
  const [from = "", site] = grant.split(" → ");
  return site ? t(from === "*" ? "The local address {site}" : "Text from {from} to {site}", { from, site }) : grant;
}

/** The person's answers of Always and Never. */
export function Grants({ grants }: { grants: Record<string, boolean> }) {
  const form = useRef<HTMLFormElement>(null);
  const { problem, attempt, forget } = useProblem();
  const add = async (site: string, allowed: boolean) => {
    await ask("setGrant", { site, allowed });
    form.current?.reset();
  };
  return (
    <Panel title={t("Your lasting answers")}>
      {Object.entries(grants).map(([site, allowed]) => (
        <Row key={site} label={inWords(site)}>
          <select
            class="short"
            aria-label={inWords(site)}
            value={String(allowed)}
            onChange={({ currentTarget }) =>
              attempt(ask("setGrant", { site, allowed: currentTarget.value === "true" }))
            }
          >
            <option value="true">{t("Always")}</option>
            <option value="false">{t("Never")}</option>
          </select>
          <IconButton
            icon={Trash2}
            label={t("Forget {site}", { site: inWords(site) })}
            onClick={() => attempt(ask("removeGrant", { site }))}
          />
        </Row>
      ))}
      <form
        ref={form}
        class="row inline"
        onInput={forget}
        onSubmit={submitted((field) => attempt(add(field("site"), field("answer") !== "bar")))}
      >
        <input
          name="site"
          required
          aria-label={t("Site")}
          placeholder={t("example.com or *.example.com")}
          autocomplete="off"
          spellcheck={false}
        />
        <button type="submit">{t("Allow")}</button>
        <button type="submit" name="answer" value="bar">
          {t("Bar")}
        </button>
        <Problem text={problem} />
      </form>
    </Panel>
  );
}
