// The jobs as agent-browser's batches. Its actions do not wait or always scroll, so those are steps of their own.
import type { Application } from "../apps/application.ts";
import type { Gitea } from "../apps/gitea.ts";

/** Waits for an element, then acts on it. */
const once = (action: string, selector: string, ...rest: string[]) => [
  ["wait", selector],
  [action, selector, ...rest],
];
const click = (role: string, name: string) => ["find", "role", role, "click", "--name", name];
const textOf = (selector: string) => [
  ["wait", selector],
  ["get", "text", selector],
];

export const django = (app: Application) => [
  ["open", app.url("/admin/shop/order/")],
  ["click", ".object-tools .addlink"],
  ...once("fill", "#id_reference", "B-100"),
  ...once("click", ".select2-selection"),
  ["type", ".select2-search__field", "Customer 47"],
  ["wait", "--text", "Customer 47"],
  click("option", "Customer 47"),
  ["fill", "#id_due", "2031-03-09"],
  ...once("click", "option[title=Fragile]"),
  ["click", ".selector-add"],
  ...["Washer", "Hinge", "Nut"].flatMap((product, index) => [
    ...(index > 0 ? [["click", ".add-row a"]] : []),
    ["select", `select[name$="-${index}-product"]`, product],
    ["fill", `input[name$="-${index}-quantity"]`, String(index + 4)],
  ]),
  ["scrollintoview", "[name=_save]"],
  ["click", "[name=_save]"],
  ...textOf(".messagelist .success"),
];

export const gitea = (app: Gitea) => [
  ["open", app.url(`/${app.repository}`)],
  ["click", "a[title='steps.py']"],
  ...once("click", "a[href*='/_edit/']"),
  ...once("click", ".monaco-editor .view-line"),
  ["keyboard", "type", "# Reviewed"],
  ["fill", "[name=commit_summary]", "Mark the steps"],
  ["click", "#commit-button"],
  ["wait", ".file-view"],
  ["open", app.url(`/${app.repository}/issues`)],
  click("link", "New Issue"),
  ...once("fill", "#issue_title", "Review the ending"),
  ["fill", "textarea[name=content]", "See steps.py."],
  click("button", "Create Issue"),
  ["wait", "#status-button"],
  ["wait", "--load", "load"],
  ["scrollintoview", "#status-button"],
  ["click", "#status-button"],
  ...textOf("#status-button[value=reopen]"),
];

export const jupyterlab = (app: Application) => [
  ["open", app.url("/lab?reset")],
  ["wait", "#jupyterlab-splash", "--state", "detached"],
  ...once("click", ".jp-LauncherCard[data-category=Notebook]"),
  ["wait", "--text", "Python 3 (ipykernel) | Idle"],
  ["fill", ".jp-Cell .cm-content", 'print("The total " + "is", sum(range(1000)))'],
  ["press", "Shift+Enter"],
  ...textOf(".jp-OutputArea-output"),
  ["click", "[data-command='docmanager:save']"],
  ...once("fill", ".jp-Dialog input[type=text], .jp-Dialog input:not([type])", "sums.ipynb"),
  ["click", ".jp-Dialog .jp-mod-accept"],
  ["wait", ".lm-DockPanel-tabBar [title*='sums.ipynb']"],
];

const node = (n: number) => `.red-ui-flow-node-group:nth-child(${n + 1})`;
const edit = (n: number, ...steps: string[][]) => [
  // Its dblclick only selects a node.
  ["click", node(n)],
  ["click", node(n)],
  ["wait", ".red-ui-tray:focus-within"],
  ...steps,
  // The key for Done, since a click can miss while the form slides in.
  ["press", "Control+Enter"],
  ["wait", "#red-ui-editor-shade", "--state", "hidden"],
];

export const nodeRed = (app: Application) => [
  ["open", app.url()],
  ["wait", "--text", "Flow 1"],
  ["wait", "#red-ui-loading-progress", "--state", "hidden"],
  // Its drag ends only on an element.
  ...["http in", "function", "http response"].flatMap((type, n) => [
    ["hover", `[data-palette-type="${type}"]`],
    ["mouse", "down"],
    ["mouse", "move", String(330 + 210 * n), "200", "--steps", "2"],
    ["mouse", "up"],
  ]),
  ...[0, 1].map((n) => ["drag", `${node(n)} .red-ui-flow-port-output`, `${node(n + 1)} .red-ui-flow-port-input`]),
  ...edit(
    1,
    ["focus", "#node-input-func-editor [role=textbox]"],
    ["press", "Control+a"],
    ["keyboard", "inserttext", 'return {...msg, payload: "Good morning"};'],
  ),
  ...edit(0, ["fill", "#node-input-url", "/greeting"]),
  ["click", "#red-ui-header-button-deploy"],
  ...textOf(".red-ui-notification-success"),
];
