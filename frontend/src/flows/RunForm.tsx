import type { FlowField, FlowPlace, SavedFlow } from "../link/protocol";
import { ask } from "../link/socket";
import { Panel } from "../screens/Setting";
import { attempt, setup, shownFlow } from "../store";
import { t } from "../text";
import { submitted } from "../ui/form";

function Field({ id, field: { kind, example, optional } }: { id: string; field: FlowField }) {
  const shared = { id, name: id, placeholder: example, autocomplete: "off", required: !optional };
  if (kind === "check") return <input id={id} name={id} type="checkbox" defaultChecked={example === "true"} />;
  if (kind === "lines") return <textarea {...shared} />;
  if (kind === "secret") return <input {...shared} type="password" />;
  if (kind === "number") return <input {...shared} type="number" step="any" />;
  return kind === "date" ? <input {...shared} type="date" /> : <input {...shared} type="text" />;
}

/** Where the flow was made comes first. */
function placesFor(made: FlowPlace): FlowPlace[] {
  const browsers = (setup.value?.browsers ?? []).map(({ id }) => ({ browser: id, context: "" }));
  const others = [...browsers, { browser: made.browser, context: "private" }];
  return [made, ...others.filter(({ browser, context }) => browser !== made.browser || context !== made.context)];
}

function nameOf({ browser, context }: FlowPlace): string {
  if (context === "private") return t("Private tab");
  const name = setup.value?.browsers.find(({ id }) => id === browser)?.name ?? browser;
  return [name || t("The default browser"), context].filter(Boolean).join(", ");
}

export function RunForm({ name, fields, place }: Pick<SavedFlow, "name" | "fields" | "place">) {
  const places = placesFor(place);
  const run = async (given: (name: string) => string) => {
    const values = fields.map(({ name, kind }, at) => {
      const value = given(`param-${at}`).replaceAll("\r\n", "\n");
      return [name, kind === "check" ? String(value !== "") : value];
    });
    await ask("startFlow", {
      name,
      params: Object.fromEntries(values),
      place: places[Number(given("place"))] ?? place,
    });
    shownFlow.value = undefined;
  };
  return (
    <Panel>
      <form onSubmit={submitted((given) => attempt(run(given)))}>
        {fields.map((field, at) => (
          <div key={field.name} class="row">
            <label class="words" for={`param-${at}`}>
              {field.name}
            </label>
            <Field id={`param-${at}`} field={field} />
          </div>
        ))}
        <div class="row">
          <small class="words quiet">{t("It runs in a new tab while you watch.")}</small>
          <select name="place" aria-label={t("Where it runs")}>
            {places.map((one, at) => (
              <option key={`${one.browser} ${one.context}`} value={at}>
                {nameOf(one)}
              </option>
            ))}
          </select>
          <button type="submit" class="primary">
            {t("Run")}
          </button>
        </div>
      </form>
    </Panel>
  );
}
