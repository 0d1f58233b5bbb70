import { AppWindow, ArrowLeft, ArrowRight, History, Keyboard, RotateCw, X } from "lucide-preact";
import { focusPage, go, setWindowMode } from "../actions";
import { CommentButton } from "../comments/CommentBar";
import { RecordButton } from "../flows/Banners";
import { setup, state, tab, timelineOpen } from "../store";
import { t } from "../text";
import { IconButton } from "../ui/IconButton";
import { AddressBar } from "./AddressBar";
import { AgentLine } from "./AgentLine";
import { Downloads } from "./Downloads";
import { MainMenu } from "./MainMenu";
import { FillButton } from "./SignIns";

const touchScreen = matchMedia("(any-pointer: coarse)").matches;

export function Toolbar() {
  const current = tab.value;
  const windowed = state.value?.browser.windowed ?? false;
  return (
    <div class="toolbar">
      <IconButton icon={ArrowLeft} label={t("Back")} disabled={!current?.canGoBack} onClick={go("back")} />
      <IconButton
        icon={ArrowRight}
        class="wide"
        label={t("Forward")}
        disabled={!current?.canGoForward}
        onClick={go("forward")}
      />
      {current?.loading ? (
        <IconButton icon={X} class="wide" label={t("Stop")} onClick={go("stop")} />
      ) : (
        <IconButton icon={RotateCw} class="wide" label={t("Reload")} disabled={!current} onClick={go("reload")} />
      )}
      <AddressBar />
      <FillButton />
      <AgentLine />
      <Downloads />
      <CommentButton />
      <RecordButton />
      {touchScreen && <IconButton icon={Keyboard} label={t("Show the keyboard")} onClick={focusPage} />}
      {setup.value && (
        <IconButton
          icon={AppWindow}
          class="wide"
          label={t("Window mode")}
          aria-pressed={windowed}
          onClick={() => setWindowMode(!windowed)}
        />
      )}
      <IconButton
        icon={History}
        class="wide"
        label={t("Timeline")}
        aria-pressed={timelineOpen.value}
        onClick={() => {
          timelineOpen.value = !timelineOpen.value;
        }}
      />
      <MainMenu />
    </div>
  );
}
