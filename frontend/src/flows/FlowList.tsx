import { useSignal } from "@preact/signals";
import { CircleDot, Workflow, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { openFlows, startRecording } from "../actions";
import type { SavedFlow } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt, shownFlow } from "../store";
import { t } from "../text";
import { useCover } from "../ui/focus";
import { IconButton } from "../ui/IconButton";
import { FlowPage } from "./FlowPage";
import { flows } from "./state";

function close(): void {
  shownFlow.value = undefined;
}

export function FlowList() {
  const all = useSignal<SavedFlow[] | undefined>();
  const nav = useRef<HTMLElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  useCover(screen, close);
  const load = async () => {
    all.value = (await ask("listFlows", {})).all;
  };
  useEffect(() => attempt(load()), [flows.value.revision]);
  useLayoutEffect(() => nav.current?.querySelector<HTMLElement>("button")?.focus(), []);
  const shown = all.value?.find(({ name }) => name === shownFlow.value) ?? all.value?.[0];
  return (
    <div ref={screen} class="screen settings flows">
      <nav ref={nav} aria-label={t("Flows")}>
        <strong>{t("Flows")}</strong>
        <button type="button" disabled={flows.value.recording !== null} onClick={startRecording}>
          <CircleDot size={17} />
          {t("Record a flow")}
        </button>
        {all.value?.map(({ name }) => (
          <button
            key={name}
            type="button"
            aria-current={name === shown?.name && "page"}
            onClick={() => openFlows(name)}
          >
            <Workflow size={17} />
            <bdi>{name}</bdi>
          </button>
        ))}
      </nav>
      <div class="scroller">
        <div class="sections">
          {shown && <FlowPage key={shown.name} {...shown} />}
          {all.value?.length === 0 && (
            <p class="quiet">{t("No flow is saved. Record a job once, and Pillion repeats it with other values.")}</p>
          )}
        </div>
      </div>
      <IconButton icon={X} class="leave" label={t("Close")} onClick={close} />
    </div>
  );
}
