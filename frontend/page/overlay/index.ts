// Reports what Chromium would draw outside the page, so that the viewer can draw it instead.
import { watchCaret } from "./caret";
import { watchCopies } from "./clipboard";
import { watchHover } from "./hover";
import { watchKeys } from "./keys";
import { watchMenu } from "./menu";
import { watchPickers } from "./pickers";
import { watchSealedFocus } from "./sealed";

export { awaitPaste, edit, hasKeyboard, pastedText } from "./clipboard";
export { findNext, forgetMatch, rewindFind } from "./find";
export { tookKey } from "./keys";
export { arm } from "./listen";
export { paste } from "./paste";
export { pick } from "./pickers";
export { iconAddress, menuImage, readLocal } from "./resources";
export { enterRoot, focusedNode } from "./sealed";
export { awaitDrawn, leaveFullScreen, resume, wantedFiles } from "./window";

watchCaret();
watchCopies();
watchHover();
watchKeys();
watchMenu();
watchPickers();
watchSealedFocus();
