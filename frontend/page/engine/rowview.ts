// Where rows stand in what scrolls them.
import { lineage, nextFrame } from "./tree";

export function scrollerOf(row: Element, axis: "x" | "y"): Element {
  const scrolls = (box: Element) => {
    const style = getComputedStyle(box);
    const hidden = axis === "y" ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
    return hidden > 1 && /auto|scroll/.test(axis === "y" ? style.overflowY : style.overflowX);
  };
  return [...lineage(row)].slice(1).find(scrolls) ?? document.scrollingElement ?? document.documentElement;
}

/** Measures from the top of a scroller's content. */
export function spanWithin(scroller: Element): (element: Element) => { top: number; bottom: number } {
  const origin =
    (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;
  return (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return { top: Math.round(top - origin), bottom: Math.round(bottom - origin) };
  };
}

/** Whether a list keeps empty space for rows that it has not drawn, beyond the view. */
export function roomAround(rows: Element[]): { roomAbove: boolean; roomBelow: boolean } {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return { roomAbove: false, roomBelow: false };
  const scroller = scrollerOf(first, "y");
  const spanOf = spanWithin(scroller);
  const [top, bottom] = [spanOf(first).top, spanOf(last).bottom];
  const slack = Math.max((2 * (bottom - top)) / rows.length, 40);
  const hasWords = (element: Element) => element.checkVisibility() && Boolean(element.textContent?.trim());
  // Other content ends the space. In the page itself, only the list's nearest boxes can be its own.
  const boxes = [...lineage(first)].slice(1, scroller === document.scrollingElement ? 4 : undefined);
  let [start, end] = [top, bottom];
  for (const box of boxes) {
    const others = [...box.children].filter((child) => !child.contains(first) && hasWords(child)).map(spanOf);
    const whole = box === scroller ? { top: 0, bottom: box.scrollHeight } : spanOf(box);
    const [above, below] = [others.filter((one) => one.bottom <= top), others.filter((one) => one.top >= bottom)];
    start = Math.min(start, Math.max(whole.top, ...above.map((one) => one.bottom)));
    end = Math.max(end, Math.min(whole.bottom, ...below.map((one) => one.top)));
    if (box === scroller || box === document.body || below.length > 0) break;
  }
  const { scrollTop, clientHeight } = scroller;
  return {
    roomAbove: top - start > slack && start < scrollTop - slack,
    roomBelow: end - bottom > slack && (end > scrollTop + clientHeight + slack || end - bottom > clientHeight),
  };
}

/** Waits for three frames. A busy page is late with them, and a hidden one draws none. */
export async function drawn(): Promise<void> {
  for (let frames = 0, tries = 0; frames < 3 && tries < 12; tries++) {
    if ((await nextFrame()) || document.hidden) frames++;
  }
}
