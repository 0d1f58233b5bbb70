import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Popup } from "../link/protocol";
import { on } from "../link/socket";
import { toViewer } from "../stage/geometry";
import { sendInput } from "../stage/input";
import { t } from "../text";
import { Menu } from "../ui/Menu";
import { Popover } from "../ui/Popover";
import { ColorPicker } from "./ColorPicker";
import { contextMenu } from "./contextMenu";
import { DatePicker } from "./DatePicker";
import { OptionList } from "./OptionList";
import type { PickerProps } from "./picker";

let lastId = 0;

/** Draws the pop-ups that Chromium leaves out of its frames. */
export function PagePopup() {
  const shown = useSignal<{ id: number; popup: Popup } | undefined>();
  useEffect(
    () =>
      on("popup", (popup) => {
        shown.value = popup.kind === "none" ? undefined : { id: ++lastId, popup };
      }),
    [],
  );
  if (!shown.value) return null;

  const { id, popup } = shown.value;
  const close = () => {
    shown.value = undefined;
  };
  const props: PickerProps = { popup, close, set: (value) => sendInput("pick", { value }) };
  const isList = popup.kind === "select" || popup.kind === "suggestions";
  const label = popup.kind === "menu" ? t("Page menu") : t("Choose a value");
  return (
    <Popover
      key={id}
      anchor={() => toViewer(popup.box)}
      label={label}
      passive={popup.kind === "suggestions"}
      matchWidth={isList}
      onClose={close}
    >
      {popup.kind === "menu" ? (
        <Menu label={label} groups={contextMenu(popup)} onClose={close} />
      ) : isList ? (
        <OptionList {...props} />
      ) : popup.kind === "color" ? (
        <ColorPicker {...props} />
      ) : (
        <DatePicker {...props} />
      )}
    </Popover>
  );
}
