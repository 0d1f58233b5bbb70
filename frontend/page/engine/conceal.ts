// Keeps a saved secret that is in this document out of pictures, the clipboard, selectors and partial edits.
import { isRevealedPassword } from "./secrets";
import { activeElement, allRoots, selectAll } from "./tree";

// A shorter secret can occur in other text by chance, so it only matches on its own.
const shortestEmbedded = 6;
const maxMarkup = 2_000_000;
const dots = "-webkit-text-security";
const blank = { transition: "none", background: "#808080", filter: "contrast(0)" };

const secrets = new Set<string>();
/** The fields that contain a secret, or one box's part of a code, with that value. */
const concealed = new Map<HTMLInputElement, string>();

function hasSecret(text: string): boolean {
  return [...secrets].some((secret) =>
    secret.length < shortestEmbedded ? text.trim() === secret : text.includes(secret),
  );
}

export function withoutSecrets(text: string): string {
  return secrets.size > 0 && hasSecret(text)
    ? [...secrets].reduce((rest, one) => rest.replaceAll(one, ""), text)
    : text;
}

/** Whether a secret is in the document's texts or attributes. */
export function showsSecret(): boolean {
  return secrets.size > 0 && hasSecret(contents(true).markup);
}

export function isConcealed(node: Node | null): boolean {
  return node instanceof HTMLInputElement && concealed.has(node);
}

function review(): void {
  for (const input of selectAll("input")) {
    if (!(input instanceof HTMLInputElement)) continue;
    if (hasSecret(input.value)) concealed.set(input, input.value);
    const held = concealed.get(input);
    if (held === undefined) continue;
    if (input.value.replace(/[\s-]/g, "") !== held.replace(/[\s-]/g, "")) {
      concealed.delete(input);
      input.style.removeProperty(dots);
    } else if (input.type !== "hidden") {
      hide(input);
    }
  }
}

function hide(input: HTMLInputElement): void {
  if (input.type !== "password" && !input.style.getPropertyValue(dots))
    input.style.setProperty(dots, "disc", "important");
  // React copies a value into its attribute, where a selector could read it letter by letter.
  if (input.getAttribute("value")) {
    const { value } = input;
    input.removeAttribute("value");
    if (input.value !== value) input.value = value;
  }
}

function onCopy(event: Event): void {
  const active = activeElement();
  const inField = active instanceof HTMLInputElement || active instanceof HTMLTextAreaElement;
  if (isConcealed(active) || hasSecret(inField ? active.value : String(getSelection()))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

// An edited secret would no longer be masked, so an edit replaces all of it.
function onEdit(event: InputEvent): void {
  const active = activeElement();
  if (!(active instanceof HTMLInputElement) || !isConcealed(active) || event.inputType === "insertLineBreak") return;
  active.select();
  document.execCommand("delete");
}

const observer = new MutationObserver(review);

/** Conceals these secrets from now on, in whichever field the page puts them. */
export function conceal(...found: string[]): void {
  for (const secret of found) secrets.add(secret);
  for (const root of allRoots()) {
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["type", "value", "style"] });
  }
  for (const type of ["copy", "cut", "dragstart"]) addEventListener(type, onCopy, true);
  addEventListener("beforeinput", onEdit, true);
  addEventListener("input", review);
  review();
}

/** Conceals a field for as long as it keeps its current value. */
export function concealField(input: HTMLInputElement): void {
  if (input.value) concealed.set(input, input.value);
  review();
}

/** Where a site may have put a secret back: the fields' values, and if asked the address and the markup. */
export function contents(withMarkup: boolean): { values: string[]; markup: string } {
  const values = selectAll("input,textarea").map((field) => (field as HTMLInputElement).value);
  const markupOf = (root: Document | ShadowRoot) =>
    root instanceof ShadowRoot ? root.innerHTML : (root.documentElement?.outerHTML ?? "");
  const markup = withMarkup ? [location.href, document.referrer, ...allRoots().map(markupOf)].join("\n") : "";
  return { values: [...new Set(values)], markup: markup.slice(0, maxMarkup).toWellFormed() };
}

/** The fields' values, and the text in place of the markup. */
export function texts(): ReturnType<typeof contents> {
  const text = allRoots().map((root) => (root instanceof Document ? root.body : root)?.textContent);
  return { ...contents(false), markup: text.join("\n").slice(0, maxMarkup).toWellFormed() };
}

let veils = 0;
let undoVeil: (() => void)[] = [];

/** Paints over all that shows a secret or one of these passwords, until unveil has been called as often. */
export function veil(...passwords: string[]): void {
  if (veils++ > 0) return;
  if (secrets.size > 0) review();
  const shows = (text: string) => hasSecret(text) || passwords.some((password) => text.includes(password));
  const showing = new Set<Element | null>(concealed.keys());
  for (const field of selectAll("input:not([type=password i]),textarea"))
    if (isRevealedPassword(field) || shows((field as HTMLInputElement).value)) showing.add(field);
  for (const root of secrets.size + passwords.length > 0 ? allRoots() : []) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (shows(walker.currentNode.nodeValue ?? "")) showing.add(walker.currentNode.parentElement);
    }
  }
  for (const element of showing) {
    if (!(element instanceof HTMLElement || element instanceof SVGElement)) continue;
    const before = element.style.cssText;
    undoVeil.push(() => {
      element.style.cssText = before;
    });
    for (const [name, value] of Object.entries(blank)) element.style.setProperty(name, value, "important");
  }
}

export function unveil(): void {
  veils = Math.max(veils - 1, 0);
  if (veils > 0) return;
  for (const undo of undoVeil) undo();
  undoVeil = [];
}
