// The parts of a script's locator: frontend/script writes them, and the engine matches them.

/** A text within another whatever its case, a whole text, or a pattern. */
export type Words = { text: string; exact: boolean } | { source: string; flags: string };

export const roleStates = ["checked", "disabled", "expanded", "level", "pressed", "selected"] as const;

/** A part that snapshots may print has the index of its elements among those that Go has found by that name. */
export type Part =
  | {
      by: "role";
      role: string;
      name?: Words;
      states: Partial<Record<(typeof roleStates)[number], boolean | number>>;
      hidden: boolean;
      printed?: number;
    }
  | { by: "label"; words: Words; printed?: number }
  | { by: "text" | "hasText" | "hasNotText"; words: Words }
  | { by: "attribute"; name: string; words: Words }
  /** One compound selector, after the combinator that leads to it. With "is" it tests the elements so far. */
  | { by: "css"; combinator: " " | ">" | "+" | "~" | "is"; css: string }
  | { by: "xpath"; path: string }
  | { by: "visible"; is: boolean }
  | { by: "nth"; index: number }
  /** These match their parts from each element so far, and the next two from where the locator began. */
  | { by: "has" | "hasNot" | "any"; lists: Part[][] }
  | { by: "and" | "or"; lists: Part[][] };

/** What can be read of an element. */
export type Reading =
  | "innerText"
  | "textContent"
  | "innerHTML"
  | "outerHTML"
  | "inputValue"
  | "attribute"
  | "visible"
  | "enabled"
  | "editable"
  | "checked"
  | "options";
