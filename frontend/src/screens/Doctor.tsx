import { useSignal } from "@preact/signals";
import { CircleCheck, CircleX, TriangleAlert } from "lucide-preact";
import type { Finding, Message } from "../link/protocol";
import { ask } from "../link/socket";
import { t } from "../text";
import { say } from "../text/explain";
import { BusyButton } from "../ui/BusyButton";
import { Panel, Row } from "./Setting";

const verdicts = {
  ok: { Icon: CircleCheck, label: "Works" },
  warn: { Icon: TriangleAlert, label: "Warning" },
  fail: { Icon: CircleX, label: "Broken" },
} as const;

const inWords = (message: Message | null, text: string) => (message ? say(message) : text);

/** What `pillion doctor` finds. */
export function Doctor() {
  const findings = useSignal<Finding[]>([]);
  const run = async () => {
    findings.value = [];
    findings.value = await ask("doctor", {});
  };
  return (
    <Panel>
      <Row label={t("Check Pillion")} help={t("Tries every part, and names the cure for a broken one.")}>
        <BusyButton label={t("Run the checks")} run={run} />
      </Row>
      <ul class="findings" aria-live="polite">
        {findings.value.map(({ name, verdict, detail, cure, phrases }) => {
          const { Icon, label } = verdicts[verdict];
          return (
            <li key={name + cure} class={verdict}>
              <Icon size={16} role="img" aria-label={t(label)} />
              <div class="words">
                <span>
                  <strong>{inWords(phrases.name, name)}</strong> {inWords(phrases.detail, detail)}
                </span>
                {cure && <small>{inWords(phrases.cure, cure)}</small>}
              </div>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}
