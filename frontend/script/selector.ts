// Turns Playwright's selector strings into parts.
import type { Part, Words } from "../page/query";
import { text } from "./strict";

export function wordsOf(given: unknown, exact = false): Words {
  return given instanceof RegExp
    ? { source: given.source, flags: given.flags }
    : { text: text(given, "A text"), exact };
}

/** Splits at each match of a pattern that is outside quotes and brackets, and keeps the matches between the pieces. */
function split(source: string, separator: RegExp): string[] {
  const pieces = [""];
  const sticky = new RegExp(separator.source, "y");
  for (let at = 0, depth = 0; at < source.length; ) {
    sticky.lastIndex = at;
    const between = depth === 0 ? sticky.exec(source)?.[0] : undefined;
    const token = between ?? /^("(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\\?[\s\S])/.exec(source.slice(at))?.[0] ?? "";
    if (between) pieces.push(between, "");
    else pieces[pieces.length - 1] += token;
    if (/^[([]$/.test(token)) depth++;
    if (/^[)\]]$/.test(token)) depth--;
    at += token.length;
  }
  return pieces;
}

const without = (source: string, separator: RegExp) =>
  split(source, separator).flatMap((piece, at) => (at % 2 ? [] : piece.trim()));

const isQuoted = (source: string) => /^(["']).*\1$/s.test(source);
const unquoted = (source: string) => (isQuoted(source) ? source.slice(1, -1).replace(/\\(.)/g, "$1") : source);

function wordsIn(source: string, quotesMeanExact: boolean): Words {
  const [, pattern, flags = ""] = /^\/(.*)\/([a-z]*)$/s.exec(source) ?? [];
  return pattern ? { source: pattern, flags } : { text: unquoted(source), exact: quotesMeanExact && isQuoted(source) };
}

const ownPseudo = /:(has-text|text|text-is|text-matches|visible)\b/;

/** Playwright's own pseudo-classes become filters. */
function filterFor(name: string, inner: string): Part[] | undefined {
  const self = (words: Words): Part[] => [
    { by: "hasText", words },
    {
      by: "hasNot",
      lists: [
        [
          { by: "css", combinator: ">", css: "*" },
          { by: "hasText", words },
        ],
      ],
    },
  ];
  const [first = "", flags = ""] = without(inner, /,/).map(unquoted);
  if (name === "visible") return [{ by: "visible", is: true }];
  if (name === "has-text") return [{ by: "hasText", words: wordsOf(first) }];
  if (name === "text" || name === "text-is") return self(wordsOf(first, name === "text-is"));
  if (name === "text-matches") return self({ source: first, flags });
  if (!ownPseudo.test(inner)) return undefined;
  const lists = without(inner, /,/).map((one) => complex(one, name === "has" ? " " : "is"));
  return [{ by: name === "not" ? "hasNot" : "has", lists }];
}

function compound(source: string, combinator: Extract<Part, { by: "css" }>["combinator"]): Part[] {
  const [base = "", ...pseudos] = without(source, /:/);
  let css = base;
  const filters = pseudos.flatMap((pseudo) => {
    const [, name = "", inner = "", rest = ""] = /^([\w-]*)(?:\((.*)\))?(.*)$/s.exec(pseudo) ?? [];
    const filter = filterFor(name, inner);
    css += filter || name === "scope" ? rest : `:${pseudo}`;
    return filter ?? [];
  });
  return [{ by: "css", combinator: source.startsWith(":scope") ? "is" : combinator, css: css || "*" }, ...filters];
}

function complex(source: string, lead: " " | "is"): Part[] {
  const pieces = split(source, /\s*[>+~]\s*|\s+/);
  return pieces.flatMap((piece, at) => {
    const combinator = at === 0 ? lead : ((pieces[at - 1]?.trim() || " ") as ">");
    return at % 2 || (at === 0 && !piece && pieces.length > 1) ? [] : compound(piece, combinator);
  });
}

function partsFor(source: string): Part[] {
  const [, engine, body = source] = /^([\w-]+)\s*=\s*(.*)$/s.exec(source) ?? [];
  if (engine === "xpath" || /^(\(*\/\/|\.\.)/.test(source)) return [{ by: "xpath", path: body }];
  if (engine === "text" || isQuoted(source)) return [{ by: "text", words: wordsIn(body, true) }];
  if (engine === "nth") return [{ by: "nth", index: Number(body) }];
  if (engine === "visible") return [{ by: "visible", is: body === "true" }];
  if (engine && /^(id|data-test(-?id)?)$/.test(engine))
    return [{ by: "attribute", name: engine, words: wordsOf(unquoted(body), true) }];
  if (engine && engine !== "css")
    throw new TypeError(`There is no selector ${engine}= here. The nearest are getByRole, css=, text= and xpath=.`);
  return [{ by: "any", lists: without(body, /,/).map((one) => complex(one, " ")) }];
}

export function parseSelector(selector: string): Part[] {
  if (!selector.trim()) throw new TypeError("A selector cannot be empty.");
  return without(selector, />>/).flatMap(partsFor);
}
