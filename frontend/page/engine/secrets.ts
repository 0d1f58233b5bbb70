import { sendIfBound } from "../send";
import { labelText } from "./labels";
import { selectAll } from "./tree";

// A field still counts as a password when the page reveals it, and so does its value in any other field.
const passwordFields = new WeakSet<Element>();
const passwords = new Set<string>();
const shortestKnownPassword = 4;
// As many as Go remembers.
const maxFilledFields = 5000;

function isMasked(input: HTMLInputElement): boolean {
  return (
    input.type === "password" ||
    /disc|circle|square/.test(getComputedStyle(input).getPropertyValue("-webkit-text-security"))
  );
}

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (isMasked(element) || passwords.has(element.value)) passwordFields.add(element);
  return passwordFields.has(element);
}

export function isRevealedPassword(element: Element): boolean {
  return element instanceof HTMLInputElement && element.value !== "" && isPassword(element) && !isMasked(element);
}

/** What Go needs to decide whether a field contains a secret. */
export function secrecyOf(element: Element): { password: boolean; autocomplete: string; label: string } {
  const attribute = (name: string) => element.getAttribute(name) ?? "";
  return {
    password: isPassword(element),
    autocomplete: attribute("autocomplete"),
    label: labelText(element) || attribute("placeholder") || attribute("name"),
  };
}

/** The fields that have a value, for Go to pick the secret ones from. */
export function filledFields(): (ReturnType<typeof secrecyOf> & { value: string; box: DOMRect })[] {
  return selectAll("input:not([type=checkbox],[type=radio],[type=hidden],[type=submit],[type=button])")
    .filter((input): input is HTMLInputElement => input instanceof HTMLInputElement && input.value !== "")
    .slice(0, maxFilledFields)
    .map((input) => ({ ...secrecyOf(input), value: input.value, box: input.getBoundingClientRect() }));
}

export function watchSecrets(): void {
  new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (target instanceof Element && oldValue?.toLowerCase() === "password") passwordFields.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  let typed = "";
  const fieldOf = (event: Event) => event.composedPath().find((target) => target instanceof HTMLInputElement);
  const onInput = (event: Event) => {
    const field = fieldOf(event);
    if (!field || !isPassword(field)) return;
    // The guard takes the site for signed in from now on. A page's own event only makes it more careful.
    if (!typed) sendIfBound({ typedPassword: true });
    passwords.delete(typed);
    typed = field.value;
    if (typed.length >= shortestKnownPassword) passwords.add(typed);
  };
  // Go masks a secret wherever it turns up later, such as in a request or an error message.
  const onDone = (event: Event) => {
    const field = fieldOf(event);
    if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
    if (field?.value) sendIfBound({ entered: { ...secrecyOf(field), value: field.value } });
    typed = "";
  };
  addEventListener("input", onInput, true);
  addEventListener("focusout", onDone, true);
  addEventListener("keydown", onDone, true);
}
