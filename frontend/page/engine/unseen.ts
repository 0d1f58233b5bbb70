// Text that is laid out, and that nobody can see. A page could instruct an agent in it without the person knowing.
import { blendsIn, canvasColour, colourOf, mayStandOut, over } from "./backdrop";
import { interactive } from "./selectors";
import { closest, lineage, parentOf, squeeze } from "./tree";

/** The most that passes as a text for screen readers, such as a price. */
const shortLength = 40;
const shortWords = 6;
const faintest = 0.03;
const smallestFont = 2;
/** Offsets of a drawer or a carousel are smaller, and a transform also pans a drawing. */
const farOff = 999;
const veryFarOff = 5000;

interface Drawn {
  opacity: number;
  /** The element that makes it transparent, and the one that clips it away. */
  fadedBy?: Element;
  clippedBy?: Element;
  ground: ReturnType<typeof colourOf>;
}

// Kept for one task, in which no style can change.
let drawn: Map<Element, Drawn> | undefined;
const verdicts = new Map<Element, boolean>();
let leftOut = false;

function isOutOfFlow({ position }: CSSStyleDeclaration): boolean {
  return position === "absolute" || position === "fixed";
}

function isClippedAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (!isOutOfFlow(style)) return false;
  if (/^rect\(([01]px(, |\)))+/.test(style.clip) && !/\d\d|[2-9]/.test(style.clip)) return true;
  if (/^inset\((50|100)%\)/.test(style.clipPath)) return true;
  return /hidden|clip/.test(style.overflow) && element.clientWidth <= 1 && element.clientHeight <= 1;
}

function drawnOf(element: Element): Drawn {
  if (!drawn) {
    drawn = new Map();
    queueMicrotask(() => {
      drawn = undefined;
      verdicts.clear();
    });
  }
  let own = drawn.get(element);
  if (!own) {
    const parent = parentOf(element);
    const outer: Drawn = parent ? drawnOf(parent) : { opacity: 1, ground: canvasColour() };
    const style = getComputedStyle(element);
    // A whole page is transparent only until it is ready.
    const opacity = outer.opacity * (parent && element !== document.body ? Number(style.opacity) : 1);
    own = {
      opacity,
      fadedBy: outer.fadedBy ?? (opacity <= faintest ? element : undefined),
      clippedBy: outer.clippedBy ?? (isClippedAway(element, style) ? element : undefined),
      ground: over(colourOf(style.backgroundColor), outer.ground),
    };
    drawn.set(element, own);
  }
  return own;
}

function isAnimating(holder: Element): boolean {
  const fades = ({ playState, effect }: Animation) =>
    playState === "running" &&
    effect instanceof KeyframeEffect &&
    effect.getKeyframes().some((frame) => Number(frame.opacity) > 0 || frame.color || frame.backgroundColor);
  return [...lineage(holder)].some((element) => element.getAnimations().some(fades));
}

/** Whether a transparent element is of the kind that fades in once the person has scrolled to it. */
function awaitsScroll(element: Element): boolean {
  const style = getComputedStyle(element);
  const { top, bottom } = element.getBoundingClientRect();
  const moves = style.transform !== "none" || style.animationName !== "none" || /[1-9]/.test(style.transitionDuration);
  return moves && !isOutOfFlow(style) && (top > 0.7 * innerHeight || bottom < 0);
}

/** The element that a style has put where no scrolling leads. */
function displacedBy(holder: Element, box: DOMRect): Element | undefined {
  const indented = Number.parseFloat(getComputedStyle(holder).textIndent) <= -farOff;
  if (indented) return holder;
  if (box.right > 0 && box.bottom > 0 && box.left < veryFarOff) return undefined;
  let found: Element | undefined;
  for (const element of lineage(holder)) {
    const style = getComputedStyle(element);
    const isPage = element === document.body || element === document.documentElement;
    if (found) {
      if (style.overflow !== "visible" && !isPage) return undefined;
      continue;
    }
    const offsets = [style.left, style.top, style.marginLeft, style.marginTop].map(Number.parseFloat);
    const { e, f } = new DOMMatrix(style.transform);
    if (offsets.some((offset) => offset <= -farOff) || Math.min(e, f) <= -veryFarOff) {
      const { left, top, width, height } = element.getBoundingClientRect();
      // A track that reaches into view is a carousel's or an editor's.
      if (left + Math.max(width, element.scrollWidth) <= 0 || top + Math.max(height, element.scrollHeight) <= 0)
        return element;
    }
    // To the right it is only out of sight if no board or timeline scrolls there.
    if (box.left >= veryFarOff && isOutOfFlow(style) && Number.parseFloat(style.left) >= veryFarOff) found = element;
  }
  return found;
}

function hasGroundsColour(holder: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  const [ink, { ground }] = [colourOf(style.webkitTextFillColor), drawnOf(holder)];
  return holder instanceof HTMLElement && blendsIn(ink, ground) && !mayStandOut(holder, box, ink, ground);
}

function isShort(text: string): boolean {
  const words = squeeze(text);
  return words.length <= shortLength && words.split(" ").length <= shortWords;
}

/** An instruction could be cut into short pieces, so those that follow one another count as one. */
function isShortRun(element: Element): boolean {
  let text = element.textContent;
  for (const step of ["previousSibling", "nextSibling"] as const) {
    for (let next = element[step]; next && isShort(text); next = next[step]) {
      if (!next.textContent?.trim()) continue;
      if (!(next instanceof Element) || !isOutOfFlow(getComputedStyle(next)) || !hiderOf(next)) break;
      text += ` ${next.textContent}`;
    }
  }
  return isShort(text);
}

/** The element whose style hides a holder's own text, if one does. */
function hiderOf(holder: Element): Element | undefined {
  const { fadedBy, clippedBy } = drawnOf(holder);
  if (clippedBy) return clippedBy;
  if (fadedBy && !awaitsScroll(fadedBy) && !isAnimating(holder)) return fadedBy;
  const style = getComputedStyle(holder);
  // A drawing scales its text.
  if (holder instanceof HTMLElement && Number.parseFloat(style.fontSize) < smallestFont) return holder;
  const box = holder.getBoundingClientRect();
  return (
    displacedBy(holder, box) ?? (hasGroundsColour(holder, style, box) && !isAnimating(holder) ? holder : undefined)
  );
}

function judge(holder: Element): boolean {
  const hider = hiderOf(holder);
  if (!hider || closest(holder, `${interactive},label`)) return false;
  const style = getComputedStyle(hider);
  // Row actions appear on hover, and may be controls by their cursor alone.
  if (getComputedStyle(holder).cursor === "pointer" && isShort(holder.textContent)) return false;
  return !((isOutOfFlow(style) || style.textIndent.startsWith("-")) && isShortRun(hider));
}

/** Whether a text is one that agents are not given. Controls keep their names, and screen readers their few words. */
export function isUnseen(text: Text): boolean {
  const holder = parentOf(text);
  if (!holder || !/[\p{L}\p{N}]/u.test(text.data)) return false;
  let verdict = verdicts.get(holder);
  if (verdict === undefined) {
    verdict = judge(holder) && (holder.checkVisibility() || getComputedStyle(holder).display === "contents");
    verdicts.set(holder, verdict);
  }
  return verdict;
}

/** isUnseen for a read that must say that it left something out. */
export function leavesOut(text: Text): boolean {
  const unseen = isUnseen(text);
  leftOut ||= unseen;
  return unseen;
}

/** Whether leavesOut has left anything out since this was last asked. */
export function takeLeftOut(): boolean {
  const was = leftOut;
  leftOut = false;
  return was;
}
