import { SearchX, TriangleAlert } from "lucide-preact";
import type { BrowserState } from "../link/protocol";
import { ask, tell } from "../link/socket";
import { settingsSection, setup } from "../store";
import { sizeOf, t } from "../text";
import { say } from "../text/explain";
import { submitted } from "../ui/form";
import { Problem, useProblem } from "../ui/Problem";
import { StatusPage } from "../ui/StatusPage";

function openAdvanced(): void {
  settingsSection.value = "advanced";
}

/** Why the browser is missing or has failed, and each way on from there. */
export function NoBrowser({ phase, error }: BrowserState) {
  const missing = phase === "missing";
  const path = setup.value?.settings.executablePath;
  return (
    <StatusPage
      icon={missing ? SearchX : TriangleAlert}
      title={t(missing ? "No browser found" : "The browser is not running")}
    >
      <p class="message">{error && say(error)}</p>
      {setup.value && missing && <InstallButton />}
      {setup.value && (missing || path) && <PathForm key={path} path={path} />}
      <div class="actions">
        <button type="button" class={missing ? "" : "primary"} onClick={() => tell("startBrowser", {})}>
          {t("Try again")}
        </button>
        {setup.value && (
          <button type="button" onClick={openAdvanced}>
            {t("Settings")}
          </button>
        )}
      </div>
    </StatusPage>
  );
}

function PathForm({ path }: { path: string | undefined }) {
  const { problem, attempt, forget } = useProblem();
  const startWith = async (value: string) => {
    await ask("setSetting", { key: "executablePath", value });
    tell("startBrowser", {});
  };
  return (
    <>
      <form class="inline" onInput={forget} onSubmit={submitted((field) => attempt(startWith(field("path"))))}>
        <input
          name="path"
          aria-label={t("Or the path of a browser")}
          placeholder={t("Or the path of a browser")}
          defaultValue={path}
          spellcheck={false}
        />
        <button type="submit">{t("Use")}</button>
      </form>
      <Problem text={problem} />
    </>
  );
}

export function InstallButton() {
  const { problem, attempt } = useProblem();
  const install = setup.value?.install;
  if (install?.running) {
    return (
      <div class="installing">
        <progress
          aria-label={t("Downloading")}
          max={install.total || 1}
          value={install.total ? install.received : undefined}
        />
        <small>{install.total ? `${sizeOf(install.received)} / ${sizeOf(install.total)}` : t("Downloading")}</small>
      </div>
    );
  }
  return (
    <div>
      <button type="button" class="primary" onClick={() => attempt(ask("install", {}))}>
        {t("Download Chrome for Testing")}
      </button>
      <Problem text={problem} />
    </div>
  );
}
