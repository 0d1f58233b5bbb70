// An origin's localStorage as one text. That stays JSON outside the page, since a value may hold half a character.

export function storedItems(): { origin: string; json: string; values: string[] } {
  const names = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  const items = names.map((name) => [name, localStorage.getItem(name) ?? ""] as const);
  return { origin, json: JSON.stringify(items), values: items.map(([, value]) => value.toWellFormed()) };
}

export function replaceStored(json: string): void {
  localStorage.clear();
  for (const [name, value] of JSON.parse(json || "[]")) localStorage.setItem(name, value);
}
