import { Bot, Globe, KeyRound, type LucideIcon, MonitorPlay, Puzzle, Smartphone, Wrench, X } from "lucide-preact";
import type { ComponentType } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Setup } from "../link/protocol";
import { ask } from "../link/socket";
import { notice, type Section, settingsSection, setup } from "../store";
import { type Phrase, t } from "../text";
import { BusyButton } from "../ui/BusyButton";
import { Confirm } from "../ui/Confirm";
import { useCover } from "../ui/focus";
import { IconButton } from "../ui/IconButton";
import { Doctor } from "./Doctor";
import { Extension } from "./Extension";
import { Grants } from "./Grants";
import { ConnectAgent } from "./Hosts";
import { InstallButton } from "./NoBrowser";
import { SavedSignIns } from "./SavedSignIns";
import { Panel, Row } from "./Setting";
import { Sharing } from "./Sharing";

const sections: Record<Section, { title: Phrase; icon: LucideIcon; Body: ComponentType<Setup> }> = {
  browser: { title: "Browser", icon: Globe, Body: Browser },
  agents: { title: "Agents", icon: Bot, Body: Agents },
  signIns: { title: "Saved sign-ins", icon: KeyRound, Body: SavedSignIns },
  view: { title: "Live view", icon: MonitorPlay, Body: () => <Panel names={["quality", "maxFps", "mobile"]} /> },
  extension: { title: "Your own browser", icon: Puzzle, Body: Extension },
  sharing: { title: "Sharing", icon: Smartphone, Body: Sharing },
  advanced: { title: "Advanced", icon: Wrench, Body: Advanced },
};

const show = (section: Section | undefined) => () => {
  settingsSection.value = section;
};

export function Settings() {
  const screen = useRef<HTMLDivElement>(null);
  useCover(screen, show(undefined));
  useLayoutEffect(() => screen.current?.querySelector<HTMLElement>("[aria-current=page]")?.focus(), []);
  const { title, Body } = sections[settingsSection.value ?? "browser"];
  return (
    <div ref={screen} class="screen settings">
      <nav aria-label={t("Settings")}>
        <strong>{t("Settings")}</strong>
        {Object.entries(sections).map(([id, { title, icon: Icon }]) => (
          <button
            key={id}
            type="button"
            aria-current={id === settingsSection.value && "page"}
            onClick={show(id as Section)}
          >
            <Icon size={17} />
            {t(title)}
          </button>
        ))}
      </nav>
      <div key={title} class="scroller">
        <div class="sections">
          <h2>{t(title)}</h2>
          {setup.value && <Body {...setup.value} />}
        </div>
      </div>
      <IconButton icon={X} class="leave" label={t("Close settings")} onClick={show(undefined)} />
    </div>
  );
}

async function clearData(): Promise<void> {
  await ask("clearData", {});
  notice.value = { text: t("Browsing data was cleared.") };
}

function Browser({ running }: Setup) {
  return (
    <>
      <Panel names={["mode", "searchUrl", "lang", "downloadDir", "restoreTabs", "idleMinutes", "startAtLogin"]} />
      <Panel names={["profiles"]} />
      <Panel>
        <Row
          label={t("Close the browser now")}
          help={t("It starts again, with your tabs, when you or an agent needs it.")}
        >
          <BusyButton label={t("Close browser")} disabled={!running} run={() => ask("closeBrowser", {})} />
        </Row>
        <Row
          label={t("Clear browsing data")}
          help={t(
            "Signs you out of every site in all profiles, and deletes history, caches, the timeline and the list of downloads.",
          )}
        >
          <Confirm label={t("Clear…")} confirm={t("Clear everything")} run={clearData} />
        </Row>
      </Panel>
    </>
  );
}

function Agents({ grants }: Setup) {
  return (
    <>
      <Panel title={t("Connect an agent")}>
        <ConnectAgent />
      </Panel>
      <Panel
        names={[
          "approval",
          "guard",
          "showOnActivity",
          "closeTabsAtTurnEnd",
          "allowEval",
          "agentClipboard",
          "allowFileUrls",
          "uploadDirs",
        ]}
      />
      <Grants grants={grants} />
    </>
  );
}

function Advanced({ install, version, path }: Setup) {
  return (
    <>
      <Panel names={["executablePath", "proxy", "chromiumArgs", "launcher", "remoteBrowsers", "port"]} />
      <Panel>
        <Row label="Chrome for Testing" help={t("A browser that Pillion downloads for its own use.")}>
          {install.present && !install.running ? (
            <Confirm label={t("Uninstall…")} confirm={t("Uninstall")} run={() => ask("uninstall", {})} />
          ) : (
            <InstallButton />
          )}
        </Row>
        <Row label={`Pillion ${version}`} help={path} />
      </Panel>
      <Doctor />
    </>
  );
}
