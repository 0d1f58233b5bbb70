// What is drawn over the page for comments: the pins, what would be pinned, and the field for the words.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Rect } from "../link/protocol";
import { ask, on } from "../link/socket";
import { toViewer } from "../stage/geometry";
import { attempt, tab } from "../store";
import { t } from "../text";
import { submitted } from "../ui/form";
import { Popover } from "../ui/Popover";
import { latestOnly, point } from "./pointer";
import { boxes, type Editing, editing, editPin, pins, pointing } from "./state";
import "../styles/comments.css";

const findPins = latestOnly(async () => {
  boxes.value = pins.value.length > 0 ? await ask("findPins", {}) : {};
});

/** A page's box as a style within the content area. */
function placed(box: Rect) {
  const { x, y, width, height } = toViewer(box);
  const around = document.querySelector(".content")?.getBoundingClientRect() ?? new DOMRect();
  return { left: `${x - around.x}px`, top: `${y - around.y}px`, width: `${width}px`, height: `${height}px` };
}

export function Pins() {
  // Whatever moves an element also brings a frame.
  useEffect(() => on("frame", () => pins.value.length > 0 && findPins()), []);
  useEffect(() => void findPins(), [pins.value.map(({ id }) => id).join()]);
  if (!tab.value || tab.value.blank || tab.value.prompt || (!pointing.value && pins.value.length === 0)) return null;
  return (
    <>
      <div class="pins">
        {pointing.value && <Surface />}
        {pins.value.map(({ id }, at) => {
          const box = boxes.value[id];
          return (
            box && (
              <div key={id} class="pinned" style={placed(box)}>
                <PinButton id={id} number={at + 1} />
              </div>
            )
          );
        })}
      </div>
      {editing.value?.tab === tab.value.id && <Editor {...editing.value} />}
    </>
  );
}

export function PinButton({ id, number }: { id: string; number: number }) {
  return (
    <button
      type="button"
      class="pin"
      aria-label={t("Comment {number}", { number })}
      title={pins.value[number - 1]?.note}
      onClick={({ currentTarget }) => editPin(id, currentTarget)}
    >
      {number}
    </button>
  );
}

function Surface() {
  const surface = useRef<HTMLDivElement>(null);
  const outline = useSignal<Rect | undefined>();
  useEffect(() => {
    const ended = new AbortController();
    point(surface.current as HTMLDivElement, outline, ended.signal);
    return () => ended.abort();
  }, []);
  return (
    <div ref={surface} class="pointing">
      {outline.value && <div class="pinned aimed" style={placed(outline.value)} />}
    </div>
  );
}

function Editor({ tab, id, number, note, isNew, anchor }: Editing) {
  const words = useSignal(note);
  // A pin that could not be made has said so already.
  const withId = (send: (id: string) => Promise<unknown>) => attempt(id.then(send, () => {}));
  const close = () => {
    editing.value = undefined;
  };
  const remove = () => {
    withId((id) => ask("removePins", [id], tab));
    close();
  };
  const label = t("Comment {number}", { number });
  return (
    <Popover anchor={anchor} label={label} onClose={isNew && !words.value.trim() ? remove : close}>
      <form class="pin-editor" onSubmit={submitted(close)}>
        <textarea
          data-first
          rows={3}
          maxLength={2000}
          aria-label={t("Your comment")}
          placeholder={t("Your comment")}
          value={words.value}
          onInput={({ currentTarget: { value } }) => {
            words.value = value;
            withId((id) => ask("writePin", { id, note: value }, tab));
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
            event.preventDefault();
            close();
          }}
        />
        <div class="actions">
          <button type="button" onClick={remove}>
            {t("Delete")}
          </button>
          <button type="submit" class="primary">
            {t("Done")}
          </button>
        </div>
      </form>
    </Popover>
  );
}
