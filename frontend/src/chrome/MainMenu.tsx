import { useSignal } from "@preact/signals";
import {
  AppWindow,
  ArrowRight,
  Bell,
  Download,
  EllipsisVertical,
  ExternalLink,
  History,
  Plus,
  Printer,
  RotateCw,
  Search,
  Settings,
  Workflow,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-preact";

import { go, newTab, openFind, openFlows, openSettings, print, setWindowMode, zoom } from "../actions";
import { commentItem } from "../comments/CommentBar";
import { openOutside } from "../device";
import { askToNotify, permission } from "../requests";
import { hint } from "../shortcuts";
import { downloadsOpen, onMac, phone, setup, state, tab, timelineOpen } from "../store";
import { t } from "../text";
import { IconButton } from "../ui/IconButton";
import { type Groups, Menu } from "../ui/Menu";
import { boxOf, Popover } from "../ui/Popover";
import { placedTabItems } from "./Places";
import { tabItems } from "./tabItems";

const setter =
  <T,>(target: { value: T }, value: T) =>
  () => {
    target.value = value;
  };

function groups(): Groups {
  const url = tab.value?.url ?? "";
  const disabled = !tab.value || tab.value.blank;
  const windowed = state.value?.browser.windowed;
  return [
    [
      { label: t("New tab"), icon: Plus, hint: hint("T"), run: newTab },
      ...placedTabItems(),
      ...tabItems(tab.value?.id ?? ""),
      phone.value && {
        label: t("Forward"),
        icon: ArrowRight,
        disabled: !tab.value?.canGoForward,
        run: go("forward"),
      },
      phone.value &&
        (tab.value?.loading
          ? { label: t("Stop"), icon: X, run: go("stop") }
          : { label: t("Reload"), icon: RotateCw, disabled, run: go("reload") }),
    ],
    [
      { label: t("Find in page"), icon: Search, hint: hint("F"), disabled, run: openFind },
      commentItem(),
      { label: t("Zoom in"), icon: ZoomIn, hint: hint("+"), disabled, run: () => zoom(1) },
      { label: t("Zoom out"), icon: ZoomOut, hint: hint("−"), disabled, run: () => zoom(-1) },
      { label: t("Print to PDF"), icon: Printer, hint: hint("P"), disabled, run: print },
      {
        label: t("Open in your browser"),
        icon: ExternalLink,
        disabled: !/^https?:/.test(url),
        run: () => openOutside(url),
      },
    ],
    [
      { label: t("Timeline"), icon: History, hint: hint(onMac ? "Y" : "H"), run: setter(timelineOpen, true) },
      { label: t("Flows"), icon: Workflow, run: () => openFlows() },
      { label: t("Downloads"), icon: Download, hint: hint("J"), run: setter(downloadsOpen, true) },
    ],
    [
      setup.value && {
        label: windowed ? t("Leave window mode") : t("Window mode"),
        icon: AppWindow,
        run: () => setWindowMode(!windowed),
      },
      permission.value === "default" && { label: t("Notify me when an agent needs me"), icon: Bell, run: askToNotify },
      setup.value && { label: t("Settings"), icon: Settings, hint: hint(","), run: openSettings },
    ],
  ];
}

export function MainMenu() {
  const open = useSignal(false);
  const close = setter(open, false);
  return (
    <>
      <IconButton
        id="menu"
        icon={EllipsisVertical}
        label={t("Menu")}
        aria-expanded={open.value}
        onClick={setter(open, true)}
      />
      {open.value && (
        <Popover anchor={boxOf("menu")} placement="bottom-end" label={t("Menu")} onClose={close}>
          <Menu label={t("Menu")} groups={groups()} onClose={close} />
        </Popover>
      )}
    </>
  );
}
