import { useSignal } from "@preact/signals";
import { Braces } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { openFlows } from "../actions";
import type { FlowEdit, FlowStep, SavedFlow } from "../link/protocol";
import { ask } from "../link/socket";
import { Panel } from "../screens/Setting";
import { attempt, shownFlow } from "../store";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { submitted } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { wordsFor } from "./words";

type Edit = (change: FlowEdit["change"], details?: Partial<FlowEdit>) => Promise<unknown>;

export function FlowPage({ name, params, steps, problem }: SavedFlow) {
  const edit: Edit = (change, details) =>
    ask("editFlow", { name, change, to: "", value: "", step: 0, of: steps.length, ...details });
  const rename = async (to: string) => {
    await edit("rename", { to });
    openFlows(to.trim());
  };
  return (
    <>
      <h2>
        <bdi>{name}</bdi>
      </h2>
      {problem ? <Problem text={problem} /> : <RunForm name={name} params={params} />}
      {steps.length > 0 && (
        <Panel title={t("Steps")}>
          <ol class="flow-steps">
            {steps.map((step, index) => (
              <StepRow key={`${index} of ${steps.length}`} step={step} number={index + 1} edit={edit} />
            ))}
          </ol>
        </Panel>
      )}
      <Panel>
        <form class="row" onSubmit={submitted((field) => attempt(rename(field("to"))))}>
          <input name="to" aria-label={t("Name")} defaultValue={name} required autocomplete="off" />
          <button type="submit">{t("Rename")}</button>
          <Confirm label={t("Delete…")} confirm={t("Delete")} run={() => edit("delete")} />
        </form>
      </Panel>
    </>
  );
}

function RunForm({ name, params }: Pick<SavedFlow, "name" | "params">) {
  const run = async (field: (name: string) => string) => {
    const values = Object.keys(params).map((param, index) => [param, field(`param-${index}`)]);
    await ask("startFlow", { name, params: Object.fromEntries(values) });
    shownFlow.value = undefined;
  };
  return (
    <Panel>
      <form onSubmit={submitted((field) => attempt(run(field)))}>
        {Object.entries(params).map(([param, example], index) => {
          const shared = { id: `param-${index}`, name: `param-${index}`, placeholder: example, autocomplete: "off" };
          return (
            <div key={param} class="row">
              <label class="words" for={shared.id}>
                {param}
              </label>
              {example.includes("\n") ? (
                <textarea {...shared} />
              ) : example ? (
                <input {...shared} />
              ) : (
                <input {...shared} type="password" />
              )}
            </div>
          );
        })}
        <div class="row">
          <small class="words quiet">{t("It runs in a new tab while you watch.")}</small>
          <button type="submit" class="primary">
            {t("Run")}
          </button>
        </div>
      </form>
    </Panel>
  );
}

function StepRow({ step, number, edit }: { step: FlowStep; number: number; edit: Edit }) {
  const marking = useSignal(false);
  const toggle = () => {
    marking.value = !marking.value;
  };
  const mark = (to: string, value: string) => attempt(edit("mark", { to, value }).then(toggle));
  return (
    <li class="row">
      <span class="words">{wordsFor(step)}</span>
      {step.markable.length > 0 && (
        <IconButton
          icon={Braces}
          label={t("Make a parameter in step {number}", { number })}
          aria-expanded={marking.value}
          onClick={toggle}
        />
      )}
      <Confirm label={t("Drop…")} confirm={t("Drop the step")} run={() => edit("drop", { step: number })} />
      {marking.value && <MarkForm texts={step.markable} mark={mark} />}
    </li>
  );
}

function MarkForm({ texts, mark }: { texts: string[]; mark(name: string, value: string): void }) {
  const name = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => name.current?.focus(), []);
  return (
    <form class="marking" onSubmit={submitted((field) => mark(field("name"), field("value").replaceAll("\r\n", "\n")))}>
      <label>
        {t("The text that changes")}
        <textarea name="value" rows={1} defaultValue={texts[0]} required />
      </label>
      <label>
        {t("The parameter’s name")}
        <input ref={name} name="name" required autocomplete="off" />
      </label>
      <button type="submit" class="primary">
        {t("Save")}
      </button>
    </form>
  );
}
