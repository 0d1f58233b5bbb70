// Turning comments on and off, and sending them.
import { MessageSquarePlus } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Tab } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt, notice, tab, touching } from "../store";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { IconButton } from "../ui/IconButton";
import type { Item } from "../ui/Menu";
import { PinButton } from "./Pins";
import { editing, pinning, pins, pointing, setPointing } from "./state";

const toggle = () => setPointing(!pointing.value);

export function commentItem(): Item {
  return { label: t("Comment"), icon: MessageSquarePlus, disabled: !tab.value || tab.value.blank, run: toggle };
}

export function CommentButton() {
  const { label, disabled } = commentItem();
  const shared = { label, disabled, icon: MessageSquarePlus };
  return <IconButton {...shared} class="wide" aria-pressed={pointing.value} onClick={toggle} />;
}

async function send({ id, owner }: Tab): Promise<void> {
  await pinning();
  await ask("handBack", { note: "" }, id);
  setPointing(false);
  const text = owner
    ? t("{agent} gets your comments with its next call.", { agent: owner })
    : t("Sent. Tell your agent to look at this tab.");
  notice.value = { text };
}

export function CommentBar({ tab }: { tab: Tab }) {
  useEffect(() => {
    const leave = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || !pointing.value || editing.value) return;
      event.preventDefault();
      setPointing(false);
    };
    addEventListener("keydown", leave, true);
    return () => removeEventListener("keydown", leave, true);
  }, []);
  const ids = pins.value.map(({ id }) => id);
  if (!pointing.value && ids.length === 0) return null;
  const how = touching.value
    ? "Tap an element, or hold and drag over an area."
    : "Click an element, or drag over an area.";
  const discard = async () => {
    await ask("removePins", ids);
    setPointing(false);
  };
  return (
    <section class="banner comments" aria-label={t("Comments")}>
      <MessageSquarePlus size={16} />
      <p>
        {t(pointing.value ? how : "These comments are not sent yet.")} {tab.held && t("Hand back sends them.")}
      </p>
      <div class="numbers">
        {ids.map((id, at) => (
          <PinButton key={id} id={id} number={at + 1} />
        ))}
      </div>
      <button type="button" onClick={toggle}>
        {t(pointing.value ? "Use the page" : "Add more")}
      </button>
      {ids.length > 0 && <Confirm label={t("Discard…")} confirm={t("Discard all")} run={discard} />}
      {ids.length > 0 && !tab.held && (
        <button type="button" class="primary" onClick={() => attempt(send(tab))}>
          {t("Send")}
        </button>
      )}
    </section>
  );
}
