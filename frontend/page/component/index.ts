// Which component drew an element, and from which line. Only development builds tell, and only in the page's own world.

interface Told {
  /** Innermost first. */
  components: string[];
  source: string;
  /** Where the element was made, for a source map to place. */
  stack: string;
}

const mostComponents = 3;

function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => Reflect.get(Object(inner), key), value);
}

const text = (value: unknown) => (typeof value === "string" || typeof value === "number" ? String(value) : "");
const joined = (...parts: unknown[]) => parts.map(text).filter(Boolean).join(":");

function namesFrom(first: unknown, up: string, nameOf: (component: unknown) => unknown): string[] {
  const names: string[] = [];
  for (let one = first, depth = 0; one && depth < 50; one = at(one, up), depth++) names.push(text(nameOf(one)));
  return names.filter(Boolean);
}

function react(element: Element): Partial<Told> {
  const fiber = at(element, Object.keys(element).find((key) => key.startsWith("__reactFiber$")) ?? "");
  const nameOf = (owner: unknown) =>
    [at(owner, "type"), at(owner, "type", "render"), at(owner, "type", "type"), owner]
      .map((type) => at(type, "displayName") || at(type, "name"))
      .find(Boolean);
  return {
    components: namesFrom(at(fiber, "_debugOwner"), "_debugOwner", nameOf),
    source: joined(at(fiber, "_debugSource", "fileName"), at(fiber, "_debugSource", "lineNumber")),
    stack: text(at(fiber, "_debugStack", "stack")),
  };
}

function vue(element: Element): Partial<Told> {
  const instance = at(element, "__vueParentComponent");
  return {
    components: namesFrom(instance, "parent", (one) => at(one, "type", "name") || at(one, "type", "__name")),
    source: text(at(instance, "type", "__file")),
  };
}

function svelte(element: Element): Partial<Told> {
  const place = at(element, "__svelte_meta", "loc");
  return { source: joined(at(place, "file"), at(place, "line")) };
}

function angular(element: Element): Partial<Told> {
  const owner = at(window, "ng", "getOwningComponent");
  const kind = typeof owner === "function" && at(owner(element), "constructor");
  const place = at(kind, "ɵcmp", "debugInfo");
  return { components: [text(at(place, "className"))], source: joined(at(place, "filePath"), at(place, "lineNumber")) };
}

/** Build plug-ins write the place into an attribute. */
function marked(element: Element): Partial<Told> {
  const { dataset } = element as HTMLElement;
  const inspected = dataset.vInspector ?? dataset.inspPath ?? dataset.sourceLocation;
  return { source: inspected ?? joined(dataset.astroSourceFile, dataset.astroSourceLoc) };
}

export default function component(this: Element): Told {
  const told = [marked, react, vue, svelte, angular].map((ask) => ask(this));
  return {
    components: told.flatMap(({ components = [] }) => components.filter(Boolean)).slice(0, mostComponents),
    source: told.find(({ source }) => source)?.source ?? "",
    stack: told.find(({ stack }) => stack)?.stack ?? "",
  };
}
