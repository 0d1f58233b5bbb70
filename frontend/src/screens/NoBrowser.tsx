import { useSignal } from "@preact/signals";
import { SearchX } from "lucide-preact";
import { ask } from "../link/socket";
import { setup, state } from "../store";
import { sizeOf, t } from "../text";
import { explain, say } from "../text/explain";
import { submitted } from "../ui/form";
import { Problem } from "../ui/Problem";
import { StatusPage } from "../ui/StatusPage";

export function NoBrowser() {
  const problem = useSignal("");
  const startWith = async (path: string) => {
    try {
      await ask("setSetting", { key: "executablePath", value: path });
      await ask("startBrowser", {});
    } catch (error) {
      problem.value = explain(error);
    }
  };
  const path = setup.value?.settings.executablePath;
  const error = state.value?.browser.error;
  return (
    <StatusPage icon={SearchX} title={t("No browser found")}>
      <p>{error ? say(error) : t("Pillion needs Chrome, Edge, Brave or Chromium.")}</p>
      {setup.value && (
        <>
          <InstallButton />
          <form class="inline" onSubmit={submitted((field) => void startWith(field("path")))}>
            <input
              name="path"
              aria-label={t("Or the path of a browser")}
              placeholder={t("Or the path of a browser")}
              defaultValue={path}
              spellcheck={false}
            />
            <button type="submit">{t("Use")}</button>
          </form>
          <Problem text={problem.value} />
        </>
      )}
    </StatusPage>
  );
}

export function InstallButton() {
  const problem = useSignal("");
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
  const run = () => {
    problem.value = "";
    ask("install", {}).catch((error: unknown) => {
      problem.value = explain(error);
    });
  };
  return (
    <div>
      <button type="button" class="primary" onClick={run}>
        {t("Download Chrome for Testing")}
      </button>
      <Problem text={problem.value} />
    </div>
  );
}
