// Where a reader is in a document.
import { send } from "../send";
import { isCard } from "./cards";
import { changeCount } from "./changes";
import { redrawCount } from "./identity";
import { drawnModal } from "./modal";
import { pageScroller } from "./scroll";
import { shownText } from "./shown";
import {
  boxesOf,
  childrenOf,
  contains,
  elementOf,
  is,
  isLongText,
  isRendered,
  lineage,
  parentOf,
  squeeze,
} from "./tree";

const lineHolders = "tr,li,p,h1,h2,h3,h4,h5,h6,dt,pre,label,button,a,[role=row],[role=listitem],[role=option]";

function isPinned(element: Element): boolean {
  return /fixed|sticky/.test(getComputedStyle(element).position);
}

/** The first thing in view that scrolls with the page, or nothing when the page is at its top. */
export function firstInView(): Node | undefined {
  const scroller = pageScroller();
  if (scroller.scrollTop < 1) return undefined;
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const reachesView = (node: Node) => boxesOf(node).some((box) => box.bottom > top + 1);
  const flows = (node: Node) =>
    node instanceof Element && isRendered(node) && !isPinned(node) && boxesOf(node).length > 0;
  let holder: Element = scroller === document.scrollingElement ? document.body : scroller;
  for (;;) {
    const children = childrenOf(holder);
    // Children are ordered top to bottom, so a binary search of a long list needs only a few checks.
    let low = 0;
    for (let high = children.length; high - low > 32; ) {
      const middle = (low + high) >> 1;
      const sample = children.slice(middle, middle + 8).find(flows);
      if (sample && !reachesView(sample)) low = middle;
      else high = middle;
    }
    const next = children.slice(low).find((child) => flows(child) && reachesView(child));
    if (!(next instanceof Element)) return holder;
    const box = next.getBoundingClientRect();
    if (box.top >= top || ((is(next, lineHolders) || isCard(next)) && box.height < innerHeight)) return next;
    holder = next;
  }
}

function outsideLongText(node: Node): Node {
  return isLongText(node) ? elementOf(node) : node;
}

interface Overview {
  title: string;
  elements: number;
  start: Node[];
  sequence: number;
  redraws: number;
  modal?: Node;
}

export function overview(): Overview {
  const modal = drawnModal()?.dialog;
  const inView = firstInView();
  const first = modal && !(inView && contains(modal, inView)) ? modal : inView;
  // The accessibility tree omits some wrappers, so nearby nodes are included too.
  const start = first ? [first, ...childrenOf(first).slice(0, 3), ...[...lineage(first)].slice(1, 3)] : [];
  return {
    title: document.title,
    elements: document.getElementsByTagName("*").length,
    start: start.map(outsideLongText),
    sequence: changeCount(),
    redraws: redrawCount(),
    modal,
  };
}

/** The banners, bars and pop-ups that stay in view wherever they are in the document. */
export function overlays(): Element[] {
  const found = new Set<Element>(document.querySelectorAll("dialog[open],:popover-open"));
  for (const x of [24, innerWidth / 2, innerWidth - 40]) {
    for (const y of [24, innerHeight / 2, innerHeight - 24]) {
      const hit = document.elementFromPoint(x, y);
      const fixed = hit && [...lineage(hit)].findLast((element) => getComputedStyle(element).position === "fixed");
      if (fixed && !fixed.contains(pageScroller())) found.add(fixed);
    }
  }
  return [...found];
}

function inOrder(): TreeWalker {
  return document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
}

/** How many nodes come before this one in the document. */
export function offsetOf(node: Node): number {
  let target = node;
  for (let root = target.getRootNode(); root instanceof ShadowRoot; root = target.getRootNode()) target = root.host;
  const walker = inOrder();
  let offset = 0;
  while (walker.nextNode() && walker.currentNode !== target) offset++;
  return offset;
}

/** The first few drawn nodes from an offset on. */
export function nodesAt(offset: number): Node[] {
  const walker = inOrder();
  const nodes: Node[] = [];
  for (let index = 0; nodes.length < 8 && walker.nextNode(); index++) {
    if (index >= offset && isRendered(walker.currentNode) && boxesOf(walker.currentNode).length > 0)
      nodes.push(outsideLongText(walker.currentNode));
  }
  return nodes;
}

/** Whether an element is one of a list's similar items, which a page may reuse for another item. */
export function isRepeated(element: Element): boolean {
  const elementsIn = (holder: Element) => childrenOf(holder).filter((child) => child instanceof Element);
  const shape = (item: Element) => [item, ...elementsIn(item)].map((part) => part.localName).join();
  const siblings = elementsIn(parentOf(element) ?? element).slice(0, 200);
  return siblings.filter((sibling) => shape(sibling) === shape(element)).length >= 2;
}

/** The boxes of nodes in this frame's viewport; an empty one for a node that is not drawn. */
export function boundsOf(...nodes: Node[]): DOMRect[] {
  return nodes.map((node) => {
    const boxes = isRendered(node) ? boxesOf(node) : [];
    if (boxes.length === 0) return new DOMRect();
    const left = Math.min(...boxes.map((box) => box.left));
    const top = Math.min(...boxes.map((box) => box.top));
    return new DOMRect(
      left,
      top,
      Math.max(...boxes.map((box) => box.right)) - left,
      Math.max(...boxes.map((box) => box.bottom)) - top,
    );
  });
}

/** A short description of an element that has no line of its own in a snapshot. */
export function sketch(node: Node): string {
  const element = elementOf(node);
  const id = element.getAttribute("id");
  const kind = element.classList[0];
  const tag = element.localName + (id ? `#${id}` : kind ? `.${kind}` : "");
  return shownText(node, 80) || element.ariaLabel || squeeze(node.textContent).slice(0, 80) || `<${tag}>`;
}

export function rootElement(): Element {
  return document.documentElement;
}

/** Tells Go the title now and whenever it changes, which the protocol does not. */
export function reportTitle(): void {
  let reported: string | undefined;
  const observer = new MutationObserver(report);
  function report(): void {
    if (document.head) observer.observe(document.head, { subtree: true, childList: true, characterData: true });
    if (document.title !== reported) send({ title: document.title.slice(0, 2000) });
    reported = document.title;
  }
  document.addEventListener("readystatechange", report);
  report();
}

export function layout(): { view: DOMRect; width: number; height: number } {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    view: new DOMRect(scrollX, scrollY, innerWidth, innerHeight),
    width: scrollWidth,
    height: Math.max(scrollHeight, innerHeight),
  };
}
