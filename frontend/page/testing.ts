/** Replaces the test's document with this markup, declarative shadow roots included. */
export function draw(html: string): void {
  document.body.setHTMLUnsafe(html);
}

/** The element with this id. */
export function byId<E extends Element = HTMLElement>(id: string): E {
  const element = document.querySelector<E>(`#${id}`);
  if (!element) throw new Error(`No element has the id ${id}`);
  return element;
}
