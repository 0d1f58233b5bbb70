// The banners above the page while the person records a flow or watches one run.
import { useSignal } from "@preact/signals";
import { CircleAlert, CircleCheck, CircleDot, CirclePause } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { openFlows, startRecording } from "../actions";
import type { FlowRun } from "../link/protocol";
import { ask, tell } from "../link/socket";
import { attempt } from "../store";
import { t } from "../text";
import { explain } from "../text/explain";
import { reasonFor } from "../text/reasons";
import { Confirm } from "../ui/Confirm";
import { submitted } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { flows } from "./state";
import { wordsFor } from "./words";
import "../styles/flows.css";

export function RecordButton() {
  const busy = flows.value.recording !== null;
  return <IconButton icon={CircleDot} class="wide" label={t("Record")} disabled={busy} onClick={startRecording} />;
}

export function FlowBanners() {
  const { recording, run } = flows.value;
  return (
    <>
      {recording && (recording.stopped ? <Naming /> : <Recording steps={recording.steps} />)}
      {run && <Running {...run} />}
    </>
  );
}

function Recording({ steps }: { steps: number }) {
  return (
    <section class="banner flow recording" aria-label={t("Recording")}>
      <CircleDot size={16} />
      <p>
        <strong>{t("Recording")}</strong> {t("Steps so far: {steps}. Passwords are never stored.", { steps })}
      </p>
      <button type="button" class="primary" onClick={() => attempt(ask("stopRecording", {}))}>
        {t("Finish")}
      </button>
    </section>
  );
}

function Naming() {
  const problem = useSignal<string | undefined>();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const save = async (field: (name: string) => string) => {
    const name = field("name").trim();
    try {
      await ask("saveRecording", { name });
      openFlows(name);
    } catch (error) {
      problem.value = explain(error);
    }
  };
  return (
    <form class="banner flow" aria-label={t("Save the recording")} onSubmit={submitted(save)}>
      <label for="flow-name">{t("Name this flow")}</label>
      <input ref={input} id="flow-name" name="name" required pattern=".*\S.*" autocomplete="off" />
      <button type="submit" class="primary">
        {t("Save")}
      </button>
      <Confirm label={t("Discard…")} confirm={t("Discard")} run={() => ask("saveRecording", { name: "" })} />
      <Problem text={problem.value} />
    </form>
  );
}

function wordsOfRun({ name, step, number, of, phase, code, sent }: FlowRun): string {
  const values = { name, number, of, step: wordsFor(step) };
  if (phase === "running") return t("{name}, step {number} of {of}: {step}", values);
  if (phase === "paused") return t("{name} waits at step {number} of {of} until you hand back.", values);
  if (phase === "done") return t("{name} is done.", values);
  const reason = code === "OPERATION_UNCERTAIN" && sent ? t("Nothing shows that the site took it.") : reasonFor(code);
  const fate = sent ? t("That step was sent.") : t("That step was not sent.");
  return `${t("{name} stopped at step {number} of {of}: {step}.", values)} ${reason} ${fate}`;
}

function Running(run: FlowRun) {
  const { phase, sent, said, mended, files } = run;
  const resume = (done: boolean) => () => attempt(ask("resumeFlow", { done }));
  return (
    <section class={`banner flow ${phase}`} aria-label={t("Flows")}>
      {phase === "running" && <span class="spinner" />}
      {phase === "paused" && <CirclePause size={16} />}
      {phase === "done" && <CircleCheck size={16} />}
      {(phase === "stopped" || phase === "waiting") && <CircleAlert size={16} />}
      <p role="status">
        {wordsOfRun(run)} {said && t("The site says: “{said}”", { said })}{" "}
        {files.length > 0 && t("Saved: {files}", { files: files.join(", ") })}
      </p>
      {phase === "waiting" && !sent && (
        <button type="button" onClick={resume(false)}>
          {t("Try the step again")}
        </button>
      )}
      {phase === "waiting" && (
        <button type="button" class="primary" onClick={resume(true)}>
          {sent ? t("I put it right, continue") : t("I did it, continue")}
        </button>
      )}
      {mended && (
        <button type="button" class="primary" onClick={() => attempt(ask("saveMended", {}))}>
          {t("Save my steps in the flow")}
        </button>
      )}
      <button type="button" onClick={() => tell("endFlow", {})}>
        {phase === "running" || phase === "paused" ? t("Stop") : t("Close")}
      </button>
    </section>
  );
}
