// Whether a text has the colour of what is behind it.
import { childrenOf, is, lineage, parentOf } from "./tree";

type Colour = [red: number, green: number, blue: number, alpha: number];

/** The contrast, from 1, below which nobody reads a text. The palest real hints have about 1.4. */
const leastContrast = 1.12;
const mostSearched = 3000;
const pictures = "img,video,canvas,svg,iframe,embed,object,picture";

const parsed = new Map<string, Colour>();
let brush: OffscreenCanvasRenderingContext2D | null | undefined;

/** A canvas knows every colour space that a style can be in. */
export function colourOf(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    brush ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    brush?.clearRect(0, 0, 1, 1);
    if (brush) brush.fillStyle = css;
    brush?.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 255] = brush?.getImageData(0, 0, 1, 1).data ?? [];
    colour = [red, green, blue, alpha / 255];
    parsed.set(css, colour);
  }
  return colour;
}

export function over(top: Colour, below: Colour): Colour {
  const mix = (at: 0 | 1 | 2) => top[at] * top[3] + below[at] * (1 - top[3]);
  return top[3] === 0 ? below : [mix(0), mix(1), mix(2), 1];
}

function luminance([red, green, blue]: Colour): number {
  const linear = (level: number) => ((level / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** Two colours of equal brightness can still differ to the eye. */
export function blendsIn(ink: Colour, ground: Colour): boolean {
  const drawn = over(ink, ground);
  if (([0, 1, 2] as const).some((at) => Math.abs(drawn[at] - ground[at]) > 24)) return false;
  const [own, behind] = [luminance(drawn) + 0.05, luminance(ground) + 0.05];
  return Math.max(own / behind, behind / own) < leastContrast;
}

/** What a page without a background is drawn on. */
export function canvasColour(): Colour {
  const scheme = `${getComputedStyle(document.documentElement).colorScheme} ${document.querySelector<HTMLMetaElement>("meta[name=color-scheme]")?.content}`;
  const dark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

function paints(style: CSSStyleDeclaration, ink: Colour, ground: Colour): boolean {
  const ownGround = over(colourOf(style.backgroundColor), ground);
  return style.backgroundImage !== "none" || style.boxShadow.includes("inset") || !blendsIn(ink, ownGround);
}

function drawsBehind(element: Element, ink: Colour, ground: Colour): boolean {
  return ["::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    return style.content !== "none" && paints(style, ink, ground);
  });
}

/**
 * Whether anything could make a text legible that blends in with its ancestors' colours: a picture, a layer beside them,
 * an outline or a filter. What is in doubt counts as legible.
 */
export function mayStandOut(holder: Element, box: DOMRect, ink: Colour, ground: Colour): boolean {
  const own = getComputedStyle(holder);
  if (own.textShadow !== "none" || Number.parseFloat(own.webkitTextStrokeWidth) > 0) return true;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const covers = ({ left, right, top, bottom }: DOMRect) => left <= x && x <= right && top <= y && y <= bottom;
  let searched = 0;
  const isLayer = (node: Node): boolean => {
    if (!(node instanceof Element) || searched++ > mostSearched) return false;
    const place = node.getBoundingClientRect();
    if (place.width * place.height > 0 && !covers(place)) return false;
    const drawn = covers(place) && node.checkVisibility();
    if (drawn && (is(node, pictures) || paints(getComputedStyle(node), ink, ground) || drawsBehind(node, ink, ground)))
      return true;
    return childrenOf(node).some(isLayer);
  };
  let inner: Element | undefined;
  for (const element of lineage(holder)) {
    const style = getComputedStyle(element);
    if (style.backgroundImage !== "none" || style.backgroundClip === "text" || style.boxShadow.includes("inset"))
      return true;
    if (style.mixBlendMode !== "normal" || style.backdropFilter !== "none" || drawsBehind(element, ink, ground))
      return true;
    if (childrenOf(element).some((child) => child !== inner && isLayer(child))) return true;
    if (colourOf(style.backgroundColor)[3] === 1) {
      // A text that lies outside this box has some other ground.
      const isPage = element === document.body || !parentOf(element);
      if (!covers(element.getBoundingClientRect()) && !isPage) return true;
      if (!isPage) return false;
    }
    inner = element;
  }
  // A frame shows its parent through.
  return window !== top && colourOf(getComputedStyle(document.body).backgroundColor)[3] < 1;
}
