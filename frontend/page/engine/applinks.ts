// A link to another application opens a browser dialog, which blocks all input to the tab.
import { askedPrefix, browserSchemes } from "../words.generated";
import { isActing } from "./changes";

const forTheBrowser = new RegExp(`^(${browserSchemes}):`);
let always = false;

/** In a real window the person sees that dialog, so there only an agent's links are declined. */
export function declineAllAppLinks(): void {
  always = true;
}

function declines(url: string): boolean {
  if (!(always || isActing()) || !url || forTheBrowser.test(url)) return false;
  console.debug(`${askedPrefix} app ${url}`);
  return true;
}

export function watchAppLinks(): void {
  const navigation: EventTarget | undefined = Reflect.get(globalThis, "navigation");
  navigation?.addEventListener("navigate", (event) => {
    if (declines(Reflect.get(event, "destination").url)) event.preventDefault();
  });
  // A link to a new tab has no such event.
  addEventListener("click", (event) => {
    const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
    if (link?.target && !event.defaultPrevented && declines(link.href)) event.preventDefault();
  });
}
