// Finds the point at which a pointer reaches an element, or the reason why there is none.
import { editorOf } from "./editors";
import { labelsOf } from "./labels";
import { reveal } from "./scroll";
import { interactive } from "./selectors";
import { isDisabled } from "./semantics";
import { isBoxedIn, isInPlainSight } from "./sight";
import {
  boxesOf,
  closest,
  contains,
  elementOf,
  is,
  isRendered,
  isVisible,
  lineage,
  parentOf,
  selectAll,
  shadowOf,
} from "./tree";

export interface Point {
  x: number;
  y: number;
}

interface Aim {
  problem?: "gone" | "hidden" | "disabled" | "covered" | "outside";
  point?: Point;
  /** What is in the way, from the element that was hit up to the banner or dialog that it belongs to. */
  cover?: Element[];
  /** What a person sees around a target that is out of sight. */
  holder?: Element;
}

const alignments: ScrollLogicalPosition[] = ["center", "end", "start"];
const tallestSkin = 80;
/** Hovering over more than a row or a card shows nothing in particular. */
const tallestHolder = 500;
const spots = [0.5, 0.2, 0.8, 0.04, 0.96];

export function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  const entered = new Set<Element>();
  while (hit && !entered.has(hit)) {
    entered.add(hit);
    hit = shadowOf(hit)?.elementFromPoint(x, y) ?? hit;
  }
  // Slotted text counts as its host's, though it is drawn inside the shadow tree.
  const inside = (box: DOMRect) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  const slotted =
    hit && shadowOf(hit) && [...hit.childNodes].find((node) => node instanceof Text && boxesOf(node).some(inside));
  return slotted ? parentOf(slotted) : hit;
}

/** Whether a control is see-through, shrunk or clipped, so that people see something else in its place. */
function isConcealed(element: Element): boolean {
  const { opacity, clip, clipPath } = getComputedStyle(element);
  const large = boxesOf(element).some((box) => box.width > 4 && box.height > 4);
  return !large || opacity === "0" || clip !== "auto" || clipPath !== "none" || isBoxedIn(element);
}

/** Whether an element is what a page draws for a native control: part of a small wrapper that has no other control. */
function isSkin(hit: Element, control: Element): boolean {
  const ticked = is(control, "input:is([type=checkbox],[type=radio])");
  const passesPointer = getComputedStyle(control).pointerEvents === "none";
  if (ticked ? !isConcealed(control) && !passesPointer : !is(control, "select,input[type=range]")) return false;
  const wrapper = [...lineage(control)].slice(1, 4).find((above) => contains(above, hit));
  if (!wrapper || is(wrapper, "body,form") || getComputedStyle(hit).position === "fixed") return false;
  const alone = wrapper.querySelectorAll(`:is(${interactive}):not([type=hidden],option)`).length === 1;
  return alone && wrapper.getBoundingClientRect().height <= tallestSkin;
}

/** Whether a pointer event on `hit` activates the target. */
export function reaches(hit: Element | null, target: Node): boolean {
  if (!hit) return false;
  const element = elementOf(target);
  if (contains(editorOf(element)?.face ?? element, hit)) return true;
  // A link inside a label does not activate the label's control.
  const control = closest(hit, `label,${interactive}`);
  if (labelsOf(element).some((label) => label === control)) return true;
  if (isSkin(hit, element)) return true;
  if (target instanceof Text && element instanceof HTMLSlotElement) return contains(hit, element);
  const decorative = getComputedStyle(element).pointerEvents === "none" && !is(element, interactive);
  if (!decorative || hit === document.body || hit === document.documentElement) return false;
  // A label lets the pointer through to what it is written on: its container, or a shape drawn before it in its group.
  const group = [...lineage(element)].find((above) => getComputedStyle(above).pointerEvents !== "none");
  const below = hit.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  return contains(hit, element) || Boolean(below && group && group !== document.body && contains(group, hit));
}

function imageOf(area: Node): Element | undefined {
  const map = area instanceof HTMLAreaElement ? area.closest("map") : null;
  const usesMap = (image: Element) => image.getAttribute("usemap") === `#${map?.name || map?.id}` && isVisible(image);
  return map ? selectAll("img[usemap]").find(usesMap) : undefined;
}

/** Points over the bounds of a map's area. The hit test then picks one within its shape. */
function pointsInArea(area: HTMLAreaElement): Point[] {
  const image = imageOf(area)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,;]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const whole = area.shape === "default" && [0, 0, image?.width ?? 0, image?.height ?? 0];
  const corners = whole || (/^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers);
  const along = (axis: number) => {
    const values = corners.filter((_, at) => at % 2 === axis);
    return [...spots, 0.35, 0.65].map(
      (part) => Math.min(...values) + part * (Math.max(...values) - Math.min(...values)),
    );
  };
  return image
    ? along(1).flatMap((down) => along(0).map((across) => ({ x: image.x + across, y: image.y + down })))
    : [];
}

/** A line or a curve fills little of its box, and a map's area has none. */
function pointsAlong(node: Node): Point[] {
  if (node instanceof HTMLAreaElement) return pointsInArea(node);
  const shapes = node instanceof SVGElement ? [node, ...node.querySelectorAll("path,line,polyline")].slice(0, 4) : [];
  return shapes.flatMap((shape) => {
    if (!(shape instanceof SVGGeometryElement) || !isRendered(shape)) return [];
    const onScreen = (along: number) =>
      shape.getPointAtLength(along * shape.getTotalLength()).matrixTransform(shape.getScreenCTM() ?? undefined);
    return spots.map(onScreen).map(({ x, y }) => ({ x, y }));
  });
}

function pointsOn(node: Node): Point[] {
  return [...pointsInBoxes(node), ...pointsAlong(node)];
}

function pointsInBoxes(node: Node): Point[] {
  return boxesOf(node)
    .slice(0, 4)
    .flatMap((box) => {
      const left = Math.max(box.left, 0);
      const top = Math.max(box.top, 0);
      const width = Math.min(box.right, innerWidth) - left;
      const height = Math.min(box.bottom, innerHeight) - top;
      if (width < 1 || height < 1) return [];
      return spots.flatMap((down) => spots.map((across) => ({ x: left + width * across, y: top + height * down })));
    });
}

function coverOf(hit: Element, target: Node): Element[] {
  const outside = [...lineage(hit)].filter((element) => !contains(element, target));
  const floating = outside.findLastIndex((element) => getComputedStyle(element).position !== "static");
  return outside.length === 0 ? [hit] : outside.slice(0, floating + 1 || 1);
}

/** Looks for a free point without scrolling. One on a control inside the target is the last resort. */
function look(target: Node, surfaces: Node[], tries: number): Aim {
  let cover: Element[] | undefined;
  let onInnerControl: Point | undefined;
  for (const point of surfaces.flatMap((surface) => pointsOn(surface).slice(0, tries))) {
    const hit = elementAt(point);
    if (!hit) continue;
    const control = closest(hit, interactive);
    if (!reaches(hit, target)) cover ??= coverOf(hit, target);
    else if (control && control !== target && contains(target, control)) onInnerControl ??= point;
    else return { point };
  }
  if (onInnerControl && tries > 1) return { point: onInnerControl };
  return cover ? { problem: "covered", cover } : { problem: "outside" };
}

/** With `alignment` at 0 or more it first scrolls that way, because something in a parent frame was in the way. */
export function aim(target: Node, mustBeEnabled: boolean, alignment: number): Aim {
  const found = aimAt(target, mustBeEnabled, alignment);
  if (found.point || !target.isConnected || isInPlainSight(elementOf(target))) return found;
  const holder = [...lineage(target)].find(isInPlainSight);
  return holder && holder !== document.body && holder.clientHeight < tallestHolder ? { ...found, holder } : found;
}

function aimAt(target: Node, mustBeEnabled: boolean, alignment: number): Aim {
  if (!target.isConnected) return { problem: "gone" };
  const face = target instanceof Element && editorOf(target)?.face;
  if (face && face !== target) return aimAt(face, mustBeEnabled, alignment);
  if (mustBeEnabled && isDisabled(target)) return { problem: "disabled" };
  const drawn = (node: Node) => isVisible(node) || pointsAlong(node).length > 0;
  const skin = faceOf(target);
  const standIns =
    target instanceof Element ? [...labelsOf(target), ...(isSkin(elementOf(skin), target) ? [skin] : [])] : [];
  const surfaces = [...new Set([target, ...standIns])].filter(drawn);
  // A control shrunk to a dot is there for screen readers; people use its label.
  const tiny = (node: Node) => Number(boxesOf(node).every((box) => box.width <= 2 || box.height <= 2 || box.right < 0));
  const [surface] = surfaces.sort((a, b) => tiny(a) - tiny(b));
  if (!surface) return { problem: "hidden" };

  const scrolled = imageOf(surface) ?? surface;
  const forced = alignments[alignment % alignments.length];
  if (forced) reveal(scrolled, forced);
  const every = Number.POSITIVE_INFINITY;
  const whole = boxesOf(surface).some((box) => (box.top >= 0 && box.bottom <= innerHeight) || box.height > innerHeight);
  const direct = whole || forced ? look(target, [surface], 1) : undefined;
  if (direct?.point) return direct;
  // The middle may be under a sticky bar at one position, and free at another.
  for (const tries of [1, every]) {
    for (const position of alignments) {
      reveal(scrolled, position);
      const found = look(target, tries === 1 ? [surface] : surfaces, tries);
      if (found.point) return found;
    }
  }
  reveal(scrolled, "center");
  return look(target, surfaces, every);
}

/** What blocks a point of this document from reaching a frame inside it; nothing if the point is uncovered. */
export function frameCover(frame: Element, point: Point): Aim {
  const hit = elementAt(point);
  if (!hit) return { problem: "outside" };
  return hit === frame ? {} : { problem: "covered", cover: coverOf(hit, frame) };
}

/**
 * The visible part of a field: the field itself, or the widget if that hides the field and only uses it for key input.
 */
export function faceOf(node: Node): Node {
  const editor = node instanceof Element && editorOf(node);
  if (editor) return editor.face;
  if (!(node instanceof Element) || !isRendered(node) || !isConcealed(node)) return node;
  return [...lineage(node)].slice(1, 4).find((element) => !isConcealed(element) && element !== document.body) ?? node;
}

/** Whether a node and its neighbours are side by side, and not one below the other. */
export function flowsAcross(node: Node): boolean {
  const item = [...lineage(node)].find((element) => element.nextElementSibling ?? element.previousElementSibling);
  const [own] = item ? boxesOf(item) : [];
  const neighbour = item?.nextElementSibling ?? item?.previousElementSibling;
  const [other] = neighbour ? boxesOf(neighbour) : [];
  return own !== undefined && other !== undefined && Math.abs(own.x - other.x) > Math.abs(own.y - other.y);
}

export function isInSight(node: Node): boolean {
  const [box] = boxesOf(node);
  return box !== undefined && reaches(elementAt({ x: box.x + box.width / 2, y: box.y + box.height / 2 }), node);
}

/** The control at a point, or whatever else is there. */
export function controlAt(point: Point): Element | null {
  const hit = elementAt(point);
  return hit && (closest(hit, interactive) ?? hit);
}

export function stateOf(node: Node): { connected: boolean; visible: boolean; disabled: boolean } {
  const labelled =
    node instanceof Element && labelsOf(node).some(isVisible) && is(node, "[type=checkbox],[type=radio]");
  const face = (node instanceof Element && editorOf(node)?.face) || node;
  const visible = isVisible(face) || labelled || pointsAlong(node).length > 0;
  return { connected: node.isConnected, visible, disabled: isDisabled(node) };
}
