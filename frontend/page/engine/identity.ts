// Decides which new element stands for one that a redraw has replaced: the one with its key, or with its text under a
// parent that is itself matched. A name alone never matches across the page, and a position in pixels is never used.
import { headings, interactive } from "./selectors";
import { childrenOf, is, lineage, walk } from "./tree";

const items = "tr,li,article,dialog,[role=row],[role=listitem],[role=option],[role=dialog],[role=alertdialog]";
const keyAttribute = /^(id|name|href|aria-rowindex|data-test(-?id)?)$/;
/** Unlike an id, which a page may number anew, this says which record an element shows. */
const recordAttribute = /^data-(?!test|v-|react)(.+-)?(id|key|uuid)$/;
const comparedLength = 1000;
const longestTitle = 120;
const maxRedraws = 500;
const maxLogged = 8000;

/** What tells a node from its siblings. */
interface Traits {
  node: Node;
  place: number;
  tag: string;
  /** Its tag and first class, since later classes are mostly states. */
  kind: string;
  key: string;
  record: string;
  text: string;
}

type Pair = [old: Node, heir: Node];

/** How a redrawn subtree differs from the one that it replaced. */
interface Differences {
  added: Node[];
  touched: Node[];
}

/** The nodes that Go may have refs for. Only their removal is worth following. */
const read = new WeakSet<Node>();
const bornAt = new WeakMap<Node, number>();
const heirs = new WeakMap<Node, Node>();
const differences = new WeakMap<Node, Differences>();
const redraws = new Map<Node, { at: number; removed: Node[] }[]>();
let batches = 0;
let latestRedraw = 0;
const log: { upTo: number; pairs: Pair[] }[] = [];

export function noteRead(node: Node): void {
  read.add(node);
}

export function noteReplacements(records: MutationRecord[]): void {
  batches++;
  const removals = new Map<Node, Node[]>();
  for (const { target, addedNodes, removedNodes } of records) {
    for (const node of addedNodes) if (!read.has(node)) bornAt.set(node, batches);
    if (removedNodes.length > 0 && !removals.has(target)) removals.set(target, []);
    // A handler that draws twice leaves a copy that nobody has seen, which would make every row a twin.
    for (const node of removedNodes)
      if (!node.isConnected && bornAt.get(node) !== batches) removals.get(target)?.push(node);
  }
  for (const [parent, removed] of removals) {
    if (redraws.size >= maxRedraws || !removed.some((node) => node instanceof Element && read.has(node))) continue;
    redraws.set(parent, [...(redraws.get(parent) ?? []), { at: batches, removed }]);
    latestRedraw = batches;
  }
}

/** Goes up whenever an element that was read leaves the document. */
export function redrawCount(): number {
  return latestRedraw;
}

/** What an element's attributes say about which record it shows. */
export function recordOf({ attributes }: Element): string {
  const keys = [...attributes].filter(
    ({ name }) => recordAttribute.test(name) || /^(id|row-id|data-index)$/.test(name),
  );
  return keys.map(({ value }) => value).join(" ");
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

function traitsOf(nodes: Node[]): Traits[] {
  const drawn = nodes.filter((node) => node instanceof Element || (node instanceof Text && node.data.trim()));
  return drawn.map((node, place) => {
    const attributes = node instanceof Element ? [...node.attributes] : [];
    const valuesOf = (names: RegExp) =>
      attributes.flatMap(({ name, value }) => (names.test(name) ? [value] : [])).join(" ");
    const record = valuesOf(recordAttribute);
    const choice = node instanceof HTMLInputElement && /checkbox|radio/.test(node.type) ? node.value : "";
    const text = `${valuesOf(/^(aria-label|title|alt|placeholder)$/)} ${choice} ${node.textContent}`;
    return {
      node,
      place,
      tag: node.nodeName,
      kind: `${node.nodeName}.${wordsIn(
        valuesOf(/^class$/)
          .trim()
          .split(" ")[0] ?? "",
      )}`,
      key: record + valuesOf(keyAttribute),
      record,
      text: wordsIn(text).join(" ").slice(0, comparedLength),
    };
  });
}

function isLeaf(node: Node): boolean {
  return (
    !(node instanceof Element) || !childrenOf(node).some((child) => child instanceof Element) || is(node, interactive)
  );
}

/** Whether two texts share half their words, leaving numbers aside. */
function isSimilar(one: string, other: string): boolean {
  const [some, more] = [one, other].map((text) => new Set(wordsIn(text.replace(/\d/g, " ")))) as [
    Set<string>,
    Set<string>,
  ];
  return 2 * [...some].filter((word) => more.has(word)).length >= Math.max(some.size, more.size);
}

function firstText(root: Node): string {
  let first = "";
  walk(root, (node) => {
    first = node instanceof Text ? wordsIn(node.data).join(" ") : "";
    return first ? "stop" : true;
  });
  return first;
}

interface Match {
  old: Traits;
  heir: Traits;
  /** The matches among their children, where those had to be found to decide. */
  inner?: Match[];
}

/** Decides between two nodes of one kind whose texts differ. */
function despiteText(old: Traits, heir: Traits, isItem: boolean): Match | undefined {
  const sameKey = old.key !== "" && old.key === heir.key;
  if (sameKey && (old.record || !isItem)) return { old, heir };
  if (isItem || isLeaf(old.node) || isLeaf(heir.node)) {
    const sameItem = !isItem || ((sameKey || old.place === heir.place) && firstText(old.node) === firstText(heir.node));
    return sameItem && isSimilar(old.text, heir.text) ? { old, heir } : undefined;
  }
  const inner = recognised(childrenOf(old.node), childrenOf(heir.node));
  return inner.length > 0 ? { old, heir, inner } : undefined;
}

/** The heading that leads some siblings, without a count in brackets. */
function titleOf([first]: Traits[]): string {
  let lead = first && first.text.length <= longestTitle && first.node instanceof Element ? first.node : null;
  while (lead && !is(lead, headings)) lead = lead.firstElementChild;
  return wordsIn(lead?.textContent.replace(/\(\d+\)/g, "") ?? "").join(" ");
}

/** From the most evidence to the least. An empty signature matches nothing. */
const signatures: ((one: Traits) => string)[] = [
  ({ kind, key, text }) => [kind, key, text].join("\n"),
  ({ tag, key, text }) => [tag, key, text].join("\n"),
  ({ tag, text }) => text && [tag, text].join("\n"),
  ({ tag, key }) => key && [tag, key].join("\n"),
  ({ kind }) => kind,
];

/** Matches the children of two parents. Equal nodes match in order, and only if there are as many as before. */
function matched(olds: Traits[], news: Traits[]): Match[] {
  // Under another title, the same button acts on another record.
  if (titleOf(olds) && titleOf(news) && titleOf(olds) !== titleOf(news)) return [];
  const kinds = [olds, news].map((list) => Map.groupBy(list, ({ kind }) => kind));
  const isItem = ({ node, kind }: Traits) =>
    node instanceof Element &&
    (is(node, items) || (!isLeaf(node) && !is(node, "td") && kinds.some((of) => (of.get(kind)?.length ?? 0) > 2)));
  const matches: Match[] = [];
  const taken = new Set<Traits>();
  const refused = new Map<Traits, Traits>();
  for (const signature of signatures) {
    const grouped = (list: Traits[]) =>
      Map.groupBy(
        list.filter((one) => !taken.has(one)),
        signature,
      );
    const offered = grouped(news);
    for (const [signed, group] of grouped(olds)) {
      const others = signed ? offered.get(signed) : undefined;
      for (const [at, heir] of others?.length === group.length ? others.entries() : []) {
        const old = group[at];
        if (!old || refused.get(old) === heir || (old.record && heir.record && old.record !== heir.record)) continue;
        const match = old.text === heir.text ? { old, heir } : despiteText(old, heir, isItem(old));
        if (!match) refused.set(old, heir);
        else {
          matches.push(match);
          taken.add(old).add(heir);
        }
      }
    }
  }
  return matches;
}

/** The matches between two lists, or none if all they share is a name or two, as different toolbars do. */
function recognised(oldNodes: Node[], newNodes: Node[]): Match[] {
  const [olds, news] = [traitsOf(oldNodes), traitsOf(newNodes)];
  const matches = matched(olds, news);
  const enough = Math.min(olds.length, news.length, Math.max(olds.length, news.length) / 2);
  const proves = ({ old, heir }: Match) =>
    (old.key !== "" && old.key === heir.key) || (old.text !== "" && !isLeaf(old.node));
  return matches.length >= enough || matches.some(proves) ? matches : [];
}

function inherit({ old: { node: old }, heir: { node: heir }, inner }: Match, pairs: Pair[], found: Differences): void {
  heirs.set(old, heir);
  if (read.has(old)) {
    pairs.push([old, heir]);
    read.add(heir);
  } else if (old.isEqualNode(heir)) return;
  // What was read of it may have been replaced once before it left.
  const earlier = redraws.get(old)?.[0]?.removed ?? [];
  const children = childrenOf(heir);
  const olds = [...earlier, ...childrenOf(old).filter((child) => earlier.length === 0 || read.has(child))];
  const matches = earlier.length === 0 && inner ? inner : matched(traitsOf(olds), traitsOf(children));
  const kept = new Set(matches.map((match) => match.heir.node));
  for (const child of children) if (child instanceof Element && !kept.has(child)) found.added.push(child);
  const ownPart = (node: Node) =>
    node instanceof Element
      ? [...node.attributes, ...node.childNodes].map((part) => part.nodeValue?.trim() ?? "").join("")
      : "";
  if (ownPart(old) !== ownPart(heir)) found.touched.push(heir);
  for (const match of matches) inherit(match, pairs, found);
}

/** Matches what has been removed since the last time with what has taken its place. */
export function followRedraws(): void {
  const pairs: Pair[] = [];
  for (const [parent, all] of redraws) {
    for (const { at, removed } of parent.isConnected ? all : []) {
      const fresh = [...parent.childNodes].filter((child) => (bornAt.get(child) ?? 0) >= at);
      const gone = removed.filter((node) => !node.isConnected);
      for (const match of recognised(gone, fresh)) {
        const found: Differences = { added: [], touched: [] };
        differences.set(match.heir.node, found);
        inherit(match, pairs, found);
      }
    }
  }
  redraws.clear();
  if (pairs.length > 0) log.push({ upTo: latestRedraw, pairs });
  while (log.length > 1 && log.reduce((sum, entry) => sum + entry.pairs.length, 0) > maxLogged) log.shift();
}

/** Each replaced node followed by its heir, for the redraws after the given count. */
export function heirsSince(count: number): { count: number; nodes: Node[] } {
  followRedraws();
  return { count: latestRedraw, nodes: log.flatMap(({ upTo, pairs }) => (upTo > count ? pairs.flat() : [])) };
}

/** The node that now stands for this one, which may be itself. */
export function heirOf(node: Node): Node {
  const heir = heirs.get(node);
  return heir && !node.isConnected ? heirOf(heir) : node;
}

/** Whether a node that was read has left with nothing in its place. */
export function isLost(node: Node): boolean {
  return read.has(node) && !heirs.has(node);
}

/** What is really new about an added node, if it is only a redraw of an earlier one. */
export function differencesOf(node: Node): Differences | undefined {
  return differences.get(node);
}

/** Marks the way to a node too, since a redraw of any ancestor takes it along. */
export function noteReadAround(node: Node): void {
  for (const element of lineage(node)) read.add(element);
}
