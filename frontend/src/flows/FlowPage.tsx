import { useSignal } from "@preact/signals";
import { Braces, Undo2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { openFlows } from "../actions";
import type { FlowEdit, FlowField, FlowStep, SavedFlow } from "../link/protocol";
import { ask } from "../link/socket";
import { Panel } from "../screens/Setting";
import { attempt } from "../store";
import { type Phrase, t } from "../text";
import { Confirm } from "../ui/Confirm";
import { submitted } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { RunForm } from "./RunForm";
import { wordsFor } from "./words";

type Edit = (change: FlowEdit["change"], details?: Partial<FlowEdit>) => Promise<unknown>;

export function FlowPage({ name, fields, place, steps, problem }: SavedFlow) {
  const edit: Edit = (change, details) =>
    ask("editFlow", { name, change, to: "", value: "", steps: [], of: steps.length, ...details });
  const rename = async (to: string) => {
    await edit("rename", { to });
    openFlows(to.trim());
  };
  return (
    <>
      <h2>
        <bdi>{name}</bdi>
      </h2>
      {problem ? <Problem text={problem} /> : <RunForm key={name} name={name} fields={fields} place={place} />}
      {fields.length > 0 && <Parameters fields={fields} edit={edit} />}
      {steps.length > 0 && (
        <Panel title={t("Steps")}>
          <ol class="flow-steps">
            {steps.map((_, index) => (
              <StepRow key={`${index} of ${steps.length}`} steps={steps} number={index + 1} edit={edit} />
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

const proofs: Record<string, Phrase> = {
  appears: "Proved when “{text}” appears.",
  gone: "Proved when “{text}” has gone.",
  address: "Proved when the site leads on to {text}.",
  answer: "Proved only by the site’s answer, with no sign on the page.",
  none: "Nothing proves that this worked, so a run ends unconfirmed.",
};

function StepRow({ steps, number, edit }: { steps: FlowStep[]; number: number; edit: Edit }) {
  const step = steps[number - 1] as FlowStep;
  const marking = useSignal(false);
  const toggle = () => {
    marking.value = !marking.value;
  };
  const mark = (to: string, value: string, also: number[]) =>
    attempt(edit("mark", { to, value, steps: [number, ...also] }).then(toggle));
  const proof = proofs[step.proof];
  return (
    <li class="row">
      <span class="words">
        {wordsFor(step)}
        {proof && <small class={`proof ${step.proof}`}>{t(proof, { text: step.proofText })}</small>}
      </span>
      {step.markable.length > 0 && (
        <IconButton
          icon={Braces}
          label={t("Make a parameter in step {number}", { number })}
          aria-expanded={marking.value}
          onClick={toggle}
        />
      )}
      <Confirm label={t("Drop…")} confirm={t("Drop the step")} run={() => edit("drop", { steps: [number] })} />
      {marking.value && <MarkForm steps={steps} number={number} mark={mark} />}
    </li>
  );
}

interface Marking {
  steps: FlowStep[];
  number: number;
  mark(name: string, value: string, also: number[]): void;
}

function MarkForm({ steps, number, mark }: Marking) {
  const text = useSignal(steps[number - 1]?.markable[0] ?? "");
  const name = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => name.current?.focus(), []);
  const hasText = ({ object, value, row }: FlowStep) =>
    text.value.trim() !== "" &&
    [text.value, encodeURIComponent(text.value), text.value.replaceAll(" ", "+")].some((form) =>
      `${object}\n${value}\n${row}`.toLowerCase().includes(form.toLowerCase()),
    );
  // A search is mostly followed by a click on what it found.
  const picksBy = ({ object, row }: FlowStep) => [object, row].includes(text.value);
  const others = steps.flatMap((step, at) => (at + 1 !== number && hasText(step) ? [{ step, number: at + 1 }] : []));
  const save = (field: (name: string) => string) => {
    const also = others.flatMap((other) => (field(`also-${other.number}`) ? other.number : []));
    mark(field("name"), text.value, also);
  };
  return (
    <form class="marking" onSubmit={submitted(save)}>
      <label>
        {t("The text that changes")}
        <textarea
          rows={1}
          value={text.value}
          onInput={(event) => {
            text.value = event.currentTarget.value;
          }}
          required
        />
      </label>
      <label>
        {t("The parameter’s name")}
        <input ref={name} name="name" required autocomplete="off" />
      </label>
      {others.map((other) => (
        <label key={other.number} class="also">
          <input type="checkbox" name={`also-${other.number}`} defaultChecked={picksBy(other.step)} />
          {t("Also in step {number}: {step}", { number: other.number, step: wordsFor(other.step) })}
        </label>
      ))}
      <button type="submit" class="primary">
        {t("Save")}
      </button>
    </form>
  );
}

function Parameters({ fields, edit }: { fields: FlowField[]; edit: Edit }) {
  return (
    <Panel title={t("Parameters")}>
      {fields.map(({ name, kind, optional, steps }) => (
        <div key={name} class="row">
          <span class="words">{t("{name}, in step {steps}", { name, steps: steps.join(", ") })}</span>
          <label class="also">
            <input
              type="checkbox"
              checked={optional}
              aria-label={t("{name} may be empty", { name })}
              onChange={() => attempt(edit(optional ? "required" : "optional", { to: name }))}
            />
            {t("may be empty")}
          </label>
          {kind !== "secret" && (
            <IconButton
              icon={Undo2}
              label={t("Undo the parameter {name}", { name })}
              onClick={() => attempt(edit("unmark", { to: name }))}
            />
          )}
        </div>
      ))}
    </Panel>
  );
}
