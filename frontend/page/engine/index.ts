// The agents' half of a page: everything that Go asks of a document to read it or act on it.
import type { Broken, None } from "../contract";
import { pack } from "../pack";
import * as aim from "./aim";
import { declineAllAppLinks, watchAppLinks } from "./applinks";
import type { Calls } from "./calls.generated";
import { matchesAhead } from "./caret";
import * as changes from "./changes";
import * as clipboard from "./clipboard";
import { conceal, contents, texts, unveil, veil } from "./conceal";
import { copy, partialEditors, paste, spanOf } from "./editors";
import { hasEntries, watchEntries } from "./entries";
import * as fields from "./fields";
import * as files from "./files";
import * as glance from "./glance";
import * as guard from "./guard";
import { hoversBefore, watchHovers } from "./hovers";
import { heirsSince } from "./identity";
import { intake } from "./intake";
import * as lists from "./lists";
import { isRestyled } from "./looks";
import { markdown } from "./markdown";
import * as matches from "./matches";
import { matching } from "./matching";
import * as options from "./options";
import * as pins from "./pins";
import * as position from "./position";
import * as rows from "./rows";
import * as scroll from "./scroll";
import { followScroll } from "./scrolled";
import { dropWorkers, hasWorker, liftSeal, lowerSeal, seal, watchSeal } from "./seal";
import * as search from "./search";
import { filledFields, watchSecrets } from "./secrets";
import { keepsSelection, prepareSelectAll, selectText } from "./selection";
import { domSemantics } from "./semantics";
import { codeIn, fillSecret, secretTarget, signInForm, watchSignIns } from "./signin";
import { standing } from "./standing";
import * as storage from "./storage";
import * as surroundings from "./surroundings";
import { inspect, survey } from "./survey";
import * as sweep from "./sweep";
import { leadsAway, watchTimers } from "./timers";
import { childrenOf, countForSearch, learnRoots } from "./tree";

const questions = {
  ...aim,
  ...changes,
  ...clipboard,
  ...fields,
  ...files,
  ...glance,
  ...guard,
  ...lists,
  ...matches,
  ...options,
  ...pins,
  ...position,
  ...rows,
  ...scroll,
  ...search,
  ...storage,
  ...surroundings,
  ...sweep,
  childrenOf,
  codeIn,
  dropWorkers,
  hasWorker,
  liftSeal,
  lowerSeal,
  seal,
  conceal,
  contents,
  texts,
  fillSecret,
  secretTarget,
  signInForm,
  unveil,
  veil,
  copy,
  partialEditors,
  paste,
  selectText,
  keepsSelection,
  prepareSelectAll,
  intake,
  heirsSince,
  isRestyled,
  spanOf,
  countForSearch,
  domSemantics,
  inspect,
  leadsAway,
  learnRoots,
  markdown,
  matching,
  matchesAhead,
  followScroll,
  filledFields,
  hasEntries,
  standing,
  hoversBefore,
  watchHovers,
  survey,
  watchTimers,
};

export type Checked = None<Broken<typeof questions, Calls>>;

/** The tree has nodes for ::before and ::after, which a script can only reach through their element. */
function outOfPseudo(arg: unknown): unknown {
  return arg?.constructor?.name === "CSSPseudoElement" ? Reflect.get(Object(arg), "element") : arg;
}

export async function ask(name: keyof typeof questions, ...given: unknown[]): Promise<[string, ...Node[]]> {
  const args = given.map(outOfPseudo);
  learnRoots(...args.filter((arg) => arg instanceof Node));
  return pack(await Reflect.apply(questions[name], undefined, args));
}

export { declineAllAppLinks, watchTimers };

watchSeal();
watchAppLinks();
watchEntries();
watchSecrets();
watchSignIns();
guard.watchPointer();
