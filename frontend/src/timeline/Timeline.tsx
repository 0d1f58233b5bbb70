import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Step } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt, state, timelineOpen } from "../store";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { IconButton } from "../ui/IconButton";
import { Enlarged } from "./Enlarged";
import { exportTimeline } from "./export";
import { usePicture } from "./picture";
import { Story } from "./Story";
import { turnsOf } from "./turns";

const pageSize = 30;

function close(): void {
  timelineOpen.value = false;
}

export function Timeline() {
  const limit = useSignal(pageSize);
  const steps = useSignal<Step[] | undefined>();
  const enlargedId = useSignal<number | undefined>();
  useEffect(() => {
    let current = true;
    const load = async () => {
      const newest = await ask("timeline", { limit: limit.value });
      // New steps must not push out the picture that the person is looking at.
      const kept = enlargedId.value && newest.length > 0 ? (steps.value ?? []) : [];
      if (current) steps.value = [...newest, ...kept.filter(({ id }) => !newest.some((step) => step.id === id))];
    };
    attempt(load());
    return () => {
      current = false;
    };
  }, [state.value?.timeline, limit.value]);

  const enlarge = (step: Step | undefined) => {
    enlargedId.value = step?.id;
  };
  const pictured = turnsOf(steps.value ?? []).flatMap((turn) => turn.filter((step) => step.thumbnail));
  const enlarged = pictured.find(({ id }) => id === enlargedId.value);
  const count = steps.value?.length;
  return (
    <aside class="timeline" aria-label={t("Timeline")}>
      <div class="heading">
        <h2>{t("Timeline")}</h2>
        <IconButton icon={X} label={t("Close the timeline")} onClick={close} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling list must be reachable by keyboard */}
      <div class="steps" tabIndex={0}>
        <div>
          {count === 0 && <p class="quiet">{t("What your agents do appears here, step by step.")}</p>}
          {(count ?? 0) >= limit.value && (
            <button
              type="button"
              onClick={() => {
                limit.value = (count ?? 0) + pageSize;
              }}
            >
              {t("Show earlier steps")}
            </button>
          )}
          <Story steps={steps.value ?? []} picture={(step) => <Thumbnail step={step} enlarge={enlarge} />} />
        </div>
      </div>
      {enlarged && <Enlarged step={enlarged} pictured={pictured} show={enlarge} />}
      {!!count && (
        <div class="actions">
          <Confirm label={t("Clear")} confirm={t("Clear all steps")} run={() => ask("clearTimeline", {})} />
          <button type="button" onClick={() => attempt(exportTimeline())}>
            {t("Export")}
          </button>
        </div>
      )}
    </aside>
  );
}

function Thumbnail({ step, enlarge }: { step: Step; enlarge(step: Step): void }) {
  const picture = usePicture(step);
  return (
    <button type="button" class="thumbnail" aria-label={t("Enlarge the picture")} onClick={() => enlarge(step)}>
      {picture && <img src={picture} alt="" />}
    </button>
  );
}
