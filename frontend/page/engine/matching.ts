// Finds and reads the elements of a script's locator, with Playwright's meanings.

import { type Part, type Reading, roleStates, type Words } from "../query";
import { accessibleName, isExposed, selectorOfRole, states } from "./aria";
import { showsSecret, withoutSecrets } from "./conceal";
import { isOn } from "./fields";
import { labelsOf } from "./labels";
import { drawnModal } from "./modal";
import { isPassword } from "./secrets";
import { isDisabled } from "./semantics";
import { seenText } from "./shown";
import { allRoots, is, isVisible, selectAll, shadowOf, squeeze } from "./tree";

type Scope = Element | Document;

class Refusal extends Error {}

function tester(words: Words): (text: string) => boolean {
  if ("source" in words) {
    const pattern = new RegExp(words.source, words.flags.replace(/[gy]/g, ""));
    return (text) => pattern.test(withoutSecrets(text));
  }
  const plain = (text: string) => squeeze(text.replace(/[\u200b\u00ad]/g, ""));
  const wanted = plain(words.text);
  if (words.exact) return (text) => plain(withoutSecrets(text)) === wanted;
  return (text) => plain(withoutSecrets(text)).toLowerCase().includes(wanted.toLowerCase());
}

/** The node and the shadow hosts around it, outermost first. */
function hostsOf(node: Node): Node[] {
  const root = node.getRootNode();
  return root instanceof ShadowRoot ? [...hostsOf(root.host), node] : [node];
}

function inOrder(elements: Element[]): Element[] {
  return [...new Set(elements)].sort((one, other) => {
    const [ours, theirs] = [hostsOf(one), hostsOf(other)];
    const at = ours.findIndex((node, depth) => node !== theirs[depth]);
    const [a, b] = [ours[at], theirs[at]];
    if (!a || !b) return ours.length - theirs.length;
    return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  });
}

const encloses = (scope: Scope, node: Node) => hostsOf(node).some((host) => scope.contains(host));

class Search {
  private readonly texts = new Map<Element, string>();
  private readonly shadows = allRoots().filter((root) => root instanceof ShadowRoot);

  constructor(private readonly printed: Element[][]) {}

  /** The elements that parts lead to from some others. `origin` is where the locator began. */
  follow(parts: Part[], from: Scope[], origin = from): Scope[] {
    return parts.reduce((scopes, part) => this.apply(part, scopes, origin), from);
  }

  private below(scopes: Scope[], selector: string): Element[] {
    let outer: Scope | undefined;
    const roots: (Scope | ShadowRoot)[] = [];
    for (const scope of scopes) {
      if (outer && encloses(outer, scope)) continue;
      outer = scope;
      roots.push(scope, ...this.shadows.filter((root) => encloses(scope, root.host)));
    }
    const found = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    return this.shadows.length > 0 ? inOrder(found) : found;
  }

  private textOf(element: Element): string {
    let text = this.texts.get(element);
    if (text !== undefined) return text;
    const nodes = [...element.childNodes, ...(shadowOf(element)?.childNodes ?? [])];
    const own = (node: Node) => (node instanceof Element ? this.textOf(node) : node instanceof Text ? node.data : "");
    if (is(element, "script,noscript,style,head,head *")) text = "";
    else if (is(element, "input:is([type=submit],[type=button])")) text = (element as HTMLInputElement).value;
    else text = nodes.map(own).join("");
    this.texts.set(element, text);
    return text;
  }

  private labelsFor(element: Element): string[] {
    const labellers = element.ariaLabelledByElements ?? [];
    if (labellers.length === 0 && element.ariaLabel?.trim()) return [element.ariaLabel];
    return (labellers.length > 0 ? labellers : labelsOf(element)).map((label) => this.textOf(label));
  }

  private orPrinted(found: Element[], scopes: Scope[], index = -1): Element[] {
    const printed = this.printed[index]?.filter((one) => scopes.some((scope) => scope !== one && encloses(scope, one)));
    return printed?.length && found.length === 0 ? printed : found;
  }

  private apply(part: Part, scopes: Scope[], origin: Scope[]): Scope[] {
    const elements = scopes.filter((scope) => scope instanceof Element);
    const fits = "words" in part ? tester(part.words) : () => true;
    const from = (start: Scope[]) =>
      ("lists" in part ? part.lists : []).flatMap((parts) => this.follow(parts, start) as Element[]);
    switch (part.by) {
      case "role": {
        const isName = part.name && tester(part.name);
        const inState = (one: Element) =>
          roleStates.every((state) => part.states[state] === undefined || states[state](one) === part.states[state]);
        const found = this.below(scopes, selectorOfRole(part.role)).filter(
          (one) => (part.hidden || isExposed(one)) && (!isName || isName(accessibleName(one, part.role))),
        );
        // A snapshot lists a modal as a dialog, whatever its markup.
        const drawn = part.role === "dialog" && !part.name && found.length === 0 && drawnModal()?.dialog;
        if (drawn) return scopes.some((scope) => scope !== drawn && encloses(scope, drawn)) ? [drawn] : [];
        return this.orPrinted(found, scopes, part.printed).filter(inState);
      }
      case "label": {
        const labelled = "input,select,textarea,button,meter,output,progress,[aria-label],[aria-labelledby]";
        const found = this.below(scopes, labelled).filter((one) => this.labelsFor(one).some(fits));
        return this.orPrinted(found, scopes, part.printed);
      }
      case "text": {
        const has = (one: Element) => fits(this.textOf(one));
        const inner = (one: Element) => [...one.children, ...(shadowOf(one)?.children ?? [])];
        return inOrder([...elements, ...this.below(scopes, "*")].filter((one) => has(one) && !inner(one).some(has)));
      }
      case "attribute":
        return this.below(scopes, `[${part.name}]`).filter((one) => fits(one.getAttribute(part.name) ?? ""));
      case "css":
        if (/[~|^$*]=/.test(part.css)) refuseNearSecret();
        return this.byCss(part, scopes);
      case "xpath":
        refuseNearSecret();
        return inOrder(scopes.flatMap((scope) => byXPath(part.path, scope)));
      case "hasText":
      case "hasNotText":
        return elements.filter((one) => fits(this.textOf(one)) === (part.by === "hasText"));
      case "has":
      case "hasNot":
        return elements.filter((one) => from([one]).length > 0 === (part.by === "has"));
      case "visible":
        return elements.filter((one) => isVisible(one) === part.is);
      case "nth":
        return [elements.at(part.index) ?? []].flat();
      case "any":
        return inOrder(from(scopes));
      case "or":
        return inOrder([...elements, ...from(origin)]);
      case "and": {
        const others = new Set(from(origin));
        return elements.filter((one) => others.has(one));
      }
    }
  }

  private byCss({ combinator, css }: Extract<Part, { by: "css" }>, scopes: Scope[]): Element[] {
    if (combinator === " ") return this.below(scopes, css);
    const related = (scope: Scope): Element[] => {
      if (!(scope instanceof Element)) return combinator === ">" || combinator === "is" ? [...scope.children] : [];
      if (combinator === "is") return [scope];
      if (combinator === ">") return [...scope.children, ...(shadowOf(scope)?.children ?? [])];
      const siblings = [...(scope.parentNode?.children ?? [])];
      return siblings.slice(siblings.indexOf(scope) + 1).slice(0, combinator === "+" ? 1 : undefined);
    };
    return inOrder(scopes.flatMap(related).filter((one) => is(one, css)));
  }
}

function byXPath(path: string, scope: Scope): Element[] {
  const relative = scope instanceof Element && path.startsWith("/") ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, at) => result.snapshotItem(at));
  return nodes.filter((node) => node instanceof Element);
}

/** A selector that matches a part of a value could read a secret letter by letter. */
function refuseNearSecret(): void {
  if (showsSecret() || selectAll('input[value]:not([value=""])').some(isPassword)) throw new Refusal();
}

const controlOf = (element: Element) =>
  is(element, "input,textarea,select") ? element : (element.closest("label")?.control ?? element);

/** Undefined is for an element of which that cannot be read. */
const readers: Record<Reading, (element: Element, name: string) => unknown> = {
  innerText: seenText,
  textContent: (element) => element.textContent,
  innerHTML: (element) => element.innerHTML,
  outerHTML: (element) => element.outerHTML,
  attribute: (element, name) => element.getAttribute(name),
  inputValue: (element) =>
    is(controlOf(element), "input,textarea,select") ? Reflect.get(controlOf(element), "value") : undefined,
  visible: isVisible,
  enabled: (element) => !isDisabled(element),
  editable: (element) => !isDisabled(element) && !is(controlOf(element), "[readonly],[aria-readonly=true]"),
  checked: (element) => isOn(element) ?? undefined,
  options(element) {
    const select = controlOf(element);
    const options = select instanceof HTMLSelectElement ? [...select.options] : [];
    return options.map(({ label, value, selected }) => ({ label, value, selected }));
  },
};

interface Asked {
  /** Each call of the locator, as a JSON list of parts. */
  steps: string[];
  reading: string;
  attribute: string;
  /** How many of the matches are given as nodes. */
  most: number;
  /** How many of the printed nodes belong to each name. */
  sizes: number[];
}

interface Matched {
  /** How many elements each step leaves. */
  counts: number[];
  nodes: Node[];
  /** What was read of each, as JSON, or empty where it cannot be read. */
  values: string[];
  problem?: "selector" | "secret";
}

export function matching(asked: Asked, start: Element | null, ...printed: Element[]): Matched {
  const search = new Search(asked.sizes.map((size) => printed.splice(0, size)));
  const origin = [start ?? document];
  const counts: number[] = [];
  let found: Scope[] = origin;
  try {
    for (const step of asked.steps) {
      found = search.follow(JSON.parse(step), found, origin);
      counts.push(found.length);
    }
  } catch (error) {
    return { counts, nodes: [], values: [], problem: error instanceof Refusal ? "secret" : "selector" };
  }
  const elements = found.filter((one) => one instanceof Element);
  const read = readers[asked.reading as Reading];
  const values = asked.reading ? elements.map((one) => JSON.stringify(read(one, asked.attribute)) ?? "") : [];
  return { counts: [...counts, elements.length], nodes: elements.slice(0, asked.most), values };
}
