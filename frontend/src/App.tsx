import { useSignalEffect } from "@preact/signals";
import { Alterations } from "./chrome/Alterations";
import { Approvals } from "./chrome/Approvals";
import { HandBack } from "./chrome/HandBack";
import { SettingsNotice } from "./chrome/SettingsNotice";
import { SignedOutNotice } from "./chrome/SignedOutNotice";
import { TabStrip } from "./chrome/TabStrip";
import { Toolbar } from "./chrome/Toolbar";
import { CommentBar } from "./comments/CommentBar";
import { Pins } from "./comments/Pins";
import { FlowBanners } from "./flows/Banners";
import { FlowList } from "./flows/FlowList";
import { link } from "./link/socket";
import { Settings } from "./screens/Settings";
import { Unlinked } from "./screens/Status";
import { Stage } from "./stage/Stage";
import { phone, settingsSection, shownFlow, state, tab, timelineOpen } from "./store";
import { language, t } from "./text";
import { Timeline } from "./timeline/Timeline";
import { Toast } from "./ui/Toast";

export function App() {
  useSignalEffect(() => {
    document.documentElement.lang = language.value;
  });
  if (!state.value || link.value === "refused") return <Unlinked />;
  return (
    <div class={phone.value ? "app phone" : "app"}>
      <header>
        <h1 class="unseen">Pillion</h1>
        <TabStrip />
        <Toolbar />
        {link.value === "connecting" && (
          <p class="banner offline" role="status">
            <span class="spinner" />
            {t("Reconnecting to Pillion…")}
          </p>
        )}
        <SettingsNotice {...state.value.settingsFile} />
        {state.value.browser.signedOut && <SignedOutNotice />}
        <Alterations all={tab.value?.alterations ?? []} />
        <FlowBanners />
        {tab.value?.held && <HandBack tab={tab.value} />}
        {tab.value && <CommentBar tab={tab.value} />}
      </header>
      <main>
        <div class="content">
          <Stage />
          <Pins />
          {settingsSection.value && <Settings />}
          {shownFlow.value !== undefined && <FlowList />}
          <Approvals />
          <Toast />
        </div>
        {timelineOpen.value && <Timeline />}
      </main>
    </div>
  );
}
