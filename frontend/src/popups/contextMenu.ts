import { go } from "../actions";
import { copyImage, copyText, readClipboard, saveImage } from "../device";
import type { Popup } from "../link/protocol";
import { tell } from "../link/socket";
import { hint } from "../shortcuts";
import { pressKey } from "../stage/input";
import { paste } from "../stage/paste";
import { attempt, onMac, tab } from "../store";
import { t } from "../text";
import type { Groups } from "../ui/Menu";

const editKeys = { cut: "X", copy: "C", selectAll: "A" };

function pressWithMod(letter: string): void {
  const key = { key: letter.toLowerCase(), code: `Key${letter}`, keyCode: letter.charCodeAt(0) };
  pressKey({ ...key, ctrlKey: !onMac, metaKey: onMac });
}

export function contextMenu({ link, image, editable, selected, pdf }: Popup): Groups {
  const edit = (command: keyof typeof editKeys) => () =>
    pdf ? pressWithMod(editKeys[command]) : tell("edit", { command });
  const copies = selected || pdf;
  return [
    [
      /^https?:/.test(link) && {
        label: t("Open link in new tab"),
        run: () => tell("newTab", { url: link, background: true }),
      },
      link && { label: t("Copy link address"), run: () => attempt(copyText(link)) },
    ],
    [
      image && { label: t("Copy image"), run: () => attempt(copyImage()) },
      image && { label: t("Save image"), run: () => attempt(saveImage()) },
    ],
    [
      editable && { label: t("Cut"), hint: hint("X"), disabled: !selected, run: edit("cut") },
      (editable || copies) && { label: t("Copy"), hint: hint("C"), disabled: !copies, run: edit("copy") },
      editable && { label: t("Paste"), hint: hint("V"), run: () => attempt(readClipboard().then(paste)) },
      { label: t("Select all"), hint: hint("A"), run: edit("selectAll") },
    ],
    [
      { label: t("Back"), disabled: !tab.value?.canGoBack, run: go("back") },
      { label: t("Forward"), disabled: !tab.value?.canGoForward, run: go("forward") },
      { label: t("Reload"), hint: hint("R"), run: go("reload") },
    ],
  ];
}
