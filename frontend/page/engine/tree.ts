// The flat tree: the document as it is drawn, through shadow roots and slots.

const closedRoots = new WeakMap<Element, ShadowRoot>();

/** Remembers the closed shadow roots that contain these nodes; only Go can find a way into one. */
export function learnRoots(...nodes: Node[]): void {
  for (const node of nodes) {
    for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      closedRoots.set(root.host, root);
    }
  }
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

export function childrenOf(node: Node): Node[] {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const children: Node[] = [];
  const holder = (node instanceof Element && shadowOf(node)) || node;
  for (let child = holder.firstChild; child; child = child.nextSibling) {
    if (child instanceof Element || child instanceof Text) children.push(child);
  }
  return children;
}

export function elementOf(node: Node): Element {
  return node instanceof Element ? node : (parentOf(node) ?? document.documentElement);
}

/** The node's element and its ancestors, innermost first. */
export function* lineage(node: Node): Generator<Element> {
  for (let element = node instanceof Element ? node : parentOf(node); element; element = parentOf(element)) {
    yield element;
  }
}

/** Element.matches, which a form hides when one of its fields is called "matches". */
export function is(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function closest(node: Node, selector: string): Element | undefined {
  for (const element of lineage(node)) if (is(element, selector)) return element;
  return undefined;
}

export function contains(ancestor: Node, node: Node): boolean {
  for (const element of lineage(node)) if (element === ancestor) return true;
  return ancestor === node;
}

/** Visits a node and its descendants. The visitor returns false to skip what is below, "stop" to end the walk. */
export function walk(node: Node, visit: (node: Node) => boolean | "stop"): boolean {
  const verdict = visit(node);
  return verdict === true ? everyChild(node, (child) => walk(child, visit)) : verdict !== "stop";
}

export function everyChild(node: Node, test: (child: Node) => boolean): boolean {
  if (node instanceof HTMLSlotElement) return childrenOf(node).every(test);
  const shadow = node instanceof Element && shadowOf(node);
  for (let child = (shadow || node).firstChild; child; child = child.nextSibling) {
    if (!test(child)) return false;
  }
  return true;
}

/** The document and every shadow root that is known in it. */
export function allRoots(): (Document | ShadowRoot)[] {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(walker.currentNode as Element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export function selectAll(selector: string, roots = allRoots()): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

let countedRoots: (Document | ShadowRoot)[] = [document];

/** The roots as of the latest count, which Go has found to contain every element. It saves walking the document. */
export function rootsWithElements(): (Document | ShadowRoot)[] {
  return countedRoots.filter((root) => root.isConnected);
}

/**
 * How many nodes the protocol's search for "<" finds here if no closed root is unknown.
 * Unless `thorough` it may count too few: it only looks where the latest thorough count found something.
 */
export function countForSearch(thorough: boolean): number {
  countedRoots = thorough ? allRoots() : rootsWithElements();
  let count = 0;
  for (const root of countedRoots) {
    count += (root instanceof Document ? root.getElementsByTagName("*") : root.querySelectorAll("*")).length;
    if (thorough) {
      const top = root === document ? (document.firstElementChild ?? root) : root;
      const walker = document.createTreeWalker(top, NodeFilter.SHOW_ALL & ~NodeFilter.SHOW_ELEMENT);
      marked.set(root, []);
      for (let node = walker.nextNode(); node; node = walker.nextNode())
        if (isMarked(node)) marked.get(root)?.push(node);
    }
    count += marked.get(root)?.filter((node) => node.getRootNode() === root && isMarked(node)).length ?? 0;
  }
  return count;
}

/** The texts and comments of each root in which the latest thorough count found a "<". */
const marked = new WeakMap<Node, Node[]>();

function isMarked(node: Node): boolean {
  return node.nodeValue?.includes("<") === true;
}

/** Chromium takes minutes to describe a text of megabytes, so a long one is read from the DOM. */
export function isLongText(node: Node | undefined): node is Text {
  return node instanceof Text && node.length > 20_000;
}

export function activeElement(): Element | null {
  let active = document.activeElement;
  while (active && shadowOf(active)?.activeElement) active = shadowOf(active)?.activeElement ?? null;
  return active;
}

export function squeeze(text: string | null | undefined): string {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/** Whether the node takes part in layout; an element that is only see-through or clipped does. */
export function isRendered(node: Node): boolean {
  for (const element of lineage(node)) {
    if (element.checkVisibility({ visibilityProperty: true })) return true;
    if (getComputedStyle(element).display !== "contents") return false;
  }
  return false;
}

/** The boxes that a node draws in, or those of its content when it has none of its own. */
export function boxesOf(node: Node): DOMRect[] {
  const drawn = (boxes: DOMRectList) => [...boxes].filter((box) => box.width > 0 && box.height > 0);
  const own = node instanceof Element ? drawn(node.getClientRects()) : [];
  if (own.length > 0) return own;
  if (node instanceof Element) {
    if (getComputedStyle(node).overflow !== "visible") return [];
    return childrenOf(node).slice(0, 20).flatMap(boxesOf);
  }
  const range = document.createRange();
  range.selectNodeContents(node);
  return drawn(range.getClientRects());
}

export function isVisible(node: Node): boolean {
  return node.isConnected && isRendered(node) && boxesOf(node).length > 0;
}

export function breaksLine(element: Element, style = getComputedStyle(element)): boolean {
  return !/^(inline|contents|ruby)/.test(style.display) || element.localName === "br";
}

/** Whether an element's words are drawn apart from those beside it. */
export function standsApart(element: Element, style = getComputedStyle(element)): boolean {
  const { marginLeft, marginRight } = style;
  const spaced = Math.max(Number.parseFloat(marginLeft), Number.parseFloat(marginRight)) > 2;
  return breaksLine(element, style) || spaced;
}

/** In a sandbox without scripts no timer or listener runs, not even in an isolated world. */
export function isScriptless(): boolean {
  return matchMedia("(scripting: none)").matches;
}

/** Waits for the next frame and the tasks that it queued. It is false when the tab is not drawing. */
export function nextFrame(): Promise<boolean> {
  if (isScriptless()) return Promise.resolve(true);
  return new Promise((resolve) => {
    const late = setTimeout(() => resolve(false), document.hidden ? 30 : 150);
    requestAnimationFrame(() => {
      clearTimeout(late);
      setTimeout(() => resolve(true));
    });
  });
}
