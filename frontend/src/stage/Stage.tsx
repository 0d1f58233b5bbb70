import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { link, tell } from "../link/socket";
import { PagePopup } from "../popups/PagePopup";
import { PromptCard } from "../popups/PromptCard";
import { statusOf } from "../screens/Status";
import { findOpen, phone, settingsSection, state, tab } from "../store";
import { forwardDrops } from "./drop";
import { FindBar } from "./FindBar";
import { drawnSize, shownFrame } from "./geometry";
import { Hints } from "./Hints";
import { Keyboard } from "./Keyboard";
import { forwardMouse } from "./mouse";
import { paint } from "./painter";
import { Ripples } from "./Ripples";
import { forwardTouch } from "./touch";

/** The page: its live picture, the person's input, and all that is drawn over it. */
export function Stage() {
  const stage = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSignal({ width: 0, height: 0 });
  const scale = useSignal(devicePixelRatio);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      size.value = { width: Math.floor(width), height: Math.floor(height) };
    });
    observer.observe(stage.current as HTMLDivElement);
    const element = canvas.current as HTMLCanvasElement;
    const ended = new AbortController();
    for (const forward of [forwardMouse, forwardTouch, forwardDrops]) forward(element, ended.signal);
    const stopPainting = paint(element);
    return () => {
      observer.disconnect();
      ended.abort();
      stopPainting();
    };
  }, []);

  useEffect(() => {
    // The window has moved to a screen of another density.
    const query = matchMedia(`(resolution: ${scale.value}dppx)`);
    query.onchange = () => {
      scale.value = devicePixelRatio;
    };
    return () => {
      query.onchange = null;
    };
  }, [scale.value]);

  useSignalEffect(() => {
    if (link.value !== "open" || size.value.width === 0 || size.value.height === 0) return;
    tell("resize", { ...size.value, scale: scale.value, phone: phone.value });
  });

  const current = tab.value;
  useEffect(() => {
    findOpen.value = false;
  }, [current?.id, current?.document]);

  const frame = shownFrame.value;
  const status = state.value && statusOf(state.value, current);
  const drawn = !status && frame && frame.tab === current?.id && drawnSize(frame, size.value, current.zoom);
  const activity = current?.held ? undefined : current?.activity;
  return (
    <div
      ref={stage}
      class={`stage ${activity ? "driven" : ""} ${activity?.driving ? "locked" : ""}`}
      inert={settingsSection.value !== undefined}
    >
      <canvas
        ref={canvas}
        id="canvas"
        hidden={!drawn}
        style={drawn ? { width: `${drawn.width}px`, height: `${drawn.height}px` } : {}}
      />
      <Keyboard covered={!!status || !!current?.prompt} />
      {status}
      <Hints key={current?.document} />
      <Ripples />
      <PagePopup key={`${current?.id} ${current?.document}`} />
      {findOpen.value && current && <FindBar />}
      {current?.prompt && <PromptCard key={current.prompt.id} tab={current.id} prompt={current.prompt} />}
    </div>
  );
}
