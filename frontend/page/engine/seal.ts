// Keeps the person from typing a password where an agent's script may have left something to catch it.
import { sendIfBound } from "../send";
import { isPassword } from "./secrets";

let sealed = false;
let lifted = false;
/** What to say in the page itself, where the person may have no viewer before them. */
let explanation = "";

/** A sandboxed or insecure document has neither. */
async function registrations(): Promise<readonly ServiceWorkerRegistration[]> {
  try {
    return await navigator.serviceWorker.getRegistrations();
  } catch {
    return [];
  }
}

/** Whether a service worker can see this document's requests, now or after a reload. */
export async function hasWorker(): Promise<boolean> {
  return (
    (await registrations()).length > 0 || (isSecureContext && origin !== "null" && !!navigator.serviceWorker.controller)
  );
}

/** Seals the password fields if the document has run an agent's code, or else if a worker could be that code's. */
export async function seal(tampered: boolean, message: string): Promise<void> {
  explanation = message;
  sealed ||= tampered || (await hasWorker());
}

/** An agent knows the password that it types. */
export function liftSeal(): void {
  lifted = true;
}

export function lowerSeal(): void {
  lifted = false;
}

/** Removes the origin's service workers, and the cached answers that the site's own worker would serve. */
export async function dropWorkers(): Promise<void> {
  await Promise.all((await registrations()).map((one) => one.unregister()));
  if (isSecureContext && origin !== "null") await Promise.all((await caches.keys()).map((name) => caches.delete(name)));
}

function entersText(event: Event): boolean {
  if (event instanceof KeyboardEvent)
    return [...event.key].length === 1 && event.ctrlKey === event.altKey && !event.metaKey;
  return !(event instanceof InputEvent) || /^insert(?!LineBreak)/.test(event.inputType);
}

// These listeners are there before any script of the page's or an agent's, and so run first.
export function watchSeal(): void {
  const stop = (event: Event) => {
    const [field] = event.composedPath();
    if (!sealed || lifted || !(field instanceof HTMLInputElement) || !isPassword(field) || !entersText(event)) return;
    if (!event.isTrusted && event.type !== "paste") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    sendIfBound({ passwordStopped: true });
    if (explanation) {
      field.setCustomValidity(explanation);
      field.reportValidity();
    }
  };
  for (const type of ["keydown", "keypress", "keyup", "beforeinput", "textInput", "paste", "drop"])
    addEventListener(type, stop, true);
}
