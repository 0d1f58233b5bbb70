import type { Check, Violation } from "./check.ts";
import { isCut, quoted } from "./lines.ts";
import { visibleWords, type Word } from "./oracle.ts";

const QUERIES = 2;
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]";

const has = (text: string, { text: word, joinsLeft, joinsRight }: Word) =>
  new RegExp(`${joinsLeft ? "" : `(?<!${LETTER})`}${word}${joinsRight ? "" : `(?!${LETTER})`}`, "iu").test(text);

export const words: Check = {
  statement: "1. Every word that a person can see is in the whole snapshot, and query finds it",
  watch: async (page, _, random) => async () => {
    const seen = await page.run(visibleWords);
    let text = quoted(await page.whole());
    if (isCut(text)) text += await page.whole("text");
    // A control's name stands for the initial that is drawn on it, such as the S of Small.
    const missing = seen.filter((word) => !/^\p{Lu}$/u.test(word.text) && !has(text, word));
    const problems = new Map<string, Violation>();
    for (const { text: word } of missing) {
      // Keys and card numbers are masked on purpose.
      if (text.includes("••••") && /\d|.{20}/.test(word)) continue;
      const [around] = new RegExp(`.{0,30}${word}.{0,30}`, "iu").exec(text) ?? [];
      const nearest = around ? `; it has ${JSON.stringify(around)}` : "";
      problems.set(word, { kind: word, evidence: `the snapshot lacks the word "${word}"${nearest}` });
    }
    const listed = seen.filter((word) => word.text.length > 2 && !missing.includes(word));
    for (const { text: query } of random.sample(listed, QUERIES)) {
      const found = await page.snapshot({ query });
      if (/^No match for/m.test(found)) problems.set(query, { kind: query, evidence: `query finds no "${query}"` });
    }
    if (problems.size === 0) return [];
    // A word that has gone meanwhile, as a toast's does, proves nothing.
    const still = new Set((await page.run(visibleWords)).map((word) => word.text));
    const [first, ...rest] = [...problems].flatMap(([word, problem]) => (still.has(word) ? problem : []));
    // One hidden block would otherwise be a finding for each of its words.
    const others = rest.length ? `; likewise ${rest.map(({ kind }) => kind).join(", ")}` : "";
    return first ? [{ ...first, evidence: first.evidence + others }] : [];
  },
};
