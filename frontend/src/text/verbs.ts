import type { Step } from "../link/protocol";
import { type Phrase, t } from ".";

/** For each op and tool: what an agent is doing, and what it did. */
const verbs: Record<string, [doing: Phrase, did: Phrase]> = {
  navigate: ["is opening {object}", "Opened {object}"],
  back: ["is going back", "Went back to {object}"],
  forward: ["is going forward", "Went forward to {object}"],
  reload: ["is reloading {object}", "Reloaded {object}"],
  click: ["is clicking {object}", "Clicked {object}"],
  double_click: ["is clicking {object}", "Double-clicked {object}"],
  right_click: ["is clicking {object}", "Right-clicked {object}"],
  hover: ["is pointing at {object}", "Pointed at {object}"],
  focus: ["is pointing at {object}", "Focused {object}"],
  set_value: ["is filling in {object}", "Filled in {object}"],
  type: ["is typing in {object}", "Typed in {object}"],
  keys: ["is typing in {object}", "Pressed keys in {object}"],
  press: ["is typing in {object}", "Pressed keys in {object}"],
  select_text: ["is pointing at {object}", "Selected text in {object}"],
  extract: ["is reading {object}", "Copied rows from {object}"],
  clear: ["is filling in {object}", "Cleared {object}"],
  toggle: ["is clicking {object}", "Toggled {object}"],
  select: ["is choosing in {object}", "Chose an option in {object}"],
  expand: ["is clicking {object}", "Expanded {object}"],
  collapse: ["is clicking {object}", "Collapsed {object}"],
  scroll: ["is scrolling {object}", "Scrolled {object}"],
  drag: ["is dragging {object}", "Dragged {object}"],
  upload: ["is uploading to {object}", "Uploaded to {object}"],
  accept: ["is answering a dialog", "Accepted a dialog"],
  dismiss: ["is answering a dialog", "Dismissed a dialog"],
  snapshot: ["is reading {object}", "Read {object}"],
  screenshot: ["is looking at {object}", "Took a screenshot of {object}"],
  wait: ["is waiting for {object}", "Waited for the page to be ready"],
  wait_for: ["is waiting for {object}", "Waited for {object} to appear"],
  wait_gone: ["is waiting for {object}", "Waited for {object} to go"],
  wait_url: ["is waiting for {object}", "Waited for the address {object}"],
  eval: ["is running a script", "Ran a script in {object}"],
  console: ["is reading {object}", "Read the console of {object}"],
  network: ["is reading {object}", "Read the requests of {object}"],
  ask_user: ["is waiting for you", "Asked for your help: {object}"],
  ask_closed: ["is working", "The tab was closed, which ended the request"],
  ask_site: ["is waiting for you", "Asked to use {object}"],
  ask_text: ["is waiting for you", "Asked to send text: {object}"],
  ask_local: ["is waiting for you", "Asked to open a local address: {object}"],
  ask_flow: ["is waiting for you", "Asked to change your flow {object}"],
  act: ["is working", "Acted on {object}"],
  probe: ["is working", "Tested {object}"],
  stop: ["is working", "Stopped loading {object}"],
  cdp: ["is working", "Sent a DevTools command to {object}"],
  emulate: ["is working", "Changed the size or look of {object}"],
  mock: ["is working", "Mocked requests to {object}"],
  mock_list: ["is working", "Listed the mocks of {object}"],
  mock_clear: ["is working", "Cleared mocks of {object}"],
  perf: ["is working", "Measured the speed of {object}"],
  page_tool: ["is working", "Used the page's tool {object}"],
  page_tools: ["is reading {object}", "Listed the tools of {object}"],
  video_start: ["is working", "Started a video of {object}"],
  video_stop: ["is working", "Saved a video of {object}"],
  files: ["is working", "Worked with files"],
  clipboard: ["is working", "Used the clipboard"],
  manage: ["is working", "Managed the browser"],
  tabs: ["is working", "Managed tabs"],
  run: ["is running a script", "Ran a script"],
  flow: ["is running a flow", "Worked with flows"],
  flow_run: ["is running a flow", "Ran the flow {object}"],
  flow_save: ["is working", "Saved the flow {object}"],
  flow_delete: ["is working", "Deleted the flow {object}"],
  tab_new: ["is working", "Opened a new tab"],
  tab_select: ["is working", "Switched to {object}"],
  tab_close: ["is working", "Closed {object}"],
  tab_claim: ["is working", "Borrowed your tab {object}"],
  tab_release: ["is working", "Left {object} to you"],
  tab_handoff: ["is working", "Kept {object} open for you"],
  tab_deliverable: ["is working", "Kept {object} open for you"],
};

/** For the steps that have a choice. */
const choices: Record<string, Phrase> = {
  keys: "Pressed {choice} in {object}",
  press: "Pressed {choice} in {object}",
  select: "Chose “{choice}” in {object}",
  set_value: "Chose “{choice}” in {object}",
  upload: "Uploaded {choice} to {object}",
  accept: "Accepted the dialog “{choice}”",
  dismiss: "Dismissed the dialog “{choice}”",
};

/** What the person did. */
const persons: Record<string, Phrase> = {
  fill: "You filled in {object}",
  take_over: "You took over",
  hand_back: "You handed back with the note {object}",
  comment: "You commented: {object}",
  bring: "You brought your browser’s sign-in for {object}",
  bring_undo: "You undid the sign-in for {object}",
  delete_cookies: "You deleted the cookies of {object}",
  answer_once: "You allowed {object} once",
  answer_always: "You allowed {object} always",
  answer_never: "You barred {object}",
  answer_no: "You said not now to {object}",
};

const onPages =
  /^(navigate|back|forward|reload|stop|scroll|keys|press|extract|snapshot|screenshot|eval|console|network|cdp|emulate|act)$/;

export function isPersons(verb: string): boolean {
  return verb in persons;
}

export function doing(verb: string, object: string): string {
  return t(verbs[verb]?.[0] ?? "is working", { object: object ? `“${object}”` : t("the page") });
}

/** A step as a sentence, cut around its object. The object is empty where the sentence names none. */
export function did({ verb, object, choice }: Step): { before: string; object: string; after: string } {
  const plain = verb === "hand_back" && !object ? "You handed back" : (persons[verb] ?? verbs[verb]?.[1]);
  const sentence = t((choice && choices[verb]) || plain || "Used {tool} on {object}", { tool: verb });
  // The choice comes from a page, and may itself read "{object}".
  const [before = "", after] = sentence.split("{object}").map((part) => part.split("{choice}").join(choice));
  if (after === undefined) return { before, object: "", after: "" };
  if (object) return { before, object, after };
  const unnamed = t(onPages.test(verb) ? "the page" : verb.startsWith("tab_") ? "a tab" : "something");
  return { before: before + unnamed, object: "", after };
}
