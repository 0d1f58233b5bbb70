import { signal, useSignal } from "@preact/signals";
import { Hand, MessageCircleQuestion } from "lucide-preact";
import { focusPage } from "../actions";
import { pinning, pointing, setPointing } from "../comments/state";
import type { Tab } from "../link/protocol";
import { ask } from "../link/socket";
import { BringButton } from "../sites/SiteCard";
import { attempt, phone, state } from "../store";
import { t } from "../text";
import { submitted } from "../ui/form";

const stored = "pillion.notes";
/** The note being written for each hold. It stays while the view moves between tabs, and through a reload. */
const drafts = signal<Record<number, string>>(JSON.parse(sessionStorage.getItem(stored) ?? "{}"));

/** Shown while the person holds a tab, because they took it or an agent asked them to. */
export function HandBack({ tab }: { tab: Tab }) {
  const request = tab.ask;
  const hold = state.value?.heldAll ? 0 : tab.hold;
  const note = drafts.value[hold] ?? "";
  const write = (text: string) => {
    drafts.value = { ...drafts.value, [hold]: text };
    sessionStorage.setItem(stored, JSON.stringify(drafts.value));
  };
  const sending = useSignal(false);
  const handBack = async () => {
    if (sending.value) return;
    sending.value = true;
    await pinning();
    await ask("handBack", { note }, tab.id).finally(() => {
      sending.value = false;
    });
    setPointing(false);
    write("");
    if (!phone.value) focusPage();
  };
  const waiting = state.value?.heldAll
    ? t("Agents cannot see or use any tab until you hand back.")
    : t("Agents cannot see or use this tab until you hand back.");
  return (
    <form class="banner held" onSubmit={submitted(() => attempt(handBack()))}>
      {request ? <MessageCircleQuestion size={20} /> : <Hand size={20} />}
      <div class="words" role="status">
        <strong>{request ? t("{agent} needs your help", { agent: request.agent }) : t("You are in control")}</strong>
        <p>{request ? request.message : waiting}</p>
      </div>
      {request && !pointing.value && !phone.value && <BringButton tab={tab} />}
      <input
        value={note}
        onInput={({ currentTarget }) => write(currentTarget.value)}
        maxLength={2000}
        autocomplete="off"
        aria-label={t("Note for the agent (optional)")}
        placeholder={t("Note for the agent (optional)")}
      />
      <button key={hold} type="submit" class="primary">
        {t("Hand back")}
      </button>
    </form>
  );
}
