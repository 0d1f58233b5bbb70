import type { Agent, Args } from "../harness/agent.ts";
import type { Application } from "./application.ts";
import { Django } from "./django.ts";
import { enterOrder } from "./django-job.ts";
import { Gitea } from "./gitea.ts";
import { commitChange } from "./gitea-job.ts";
import type { Job } from "./job.ts";
import { JupyterLab } from "./jupyterlab.ts";
import { runNotebook } from "./jupyterlab-job.ts";
import { MLflow } from "./mlflow.ts";
import { tagRun } from "./mlflow-job.ts";
import { NodeRed } from "./node-red.ts";
import { deployEndpoint } from "./node-red-job.ts";
import { Redmine } from "./redmine.ts";
import { resolveIssue } from "./redmine-job.ts";
import { WordPress } from "./wordpress.ts";
import { editPost } from "./wordpress-job.ts";

export interface Listing {
  create(): Application;
  job: Job;
  /** Signs in through Pillion's tools, unless the browser is signed in already. */
  signIn(agent: Agent, app: Application): Promise<void>;
  /** The paths of its richest pages, for `app.url`. */
  starts: string[];
}

const shows = async (agent: Agent, url: string, text: string) =>
  (await agent.ok("browser_navigate", { url })).includes(text);
const act = (agent: Agent, ...actions: Args[]) => agent.ok("browser_act", { actions });
const see = (agent: Agent, target: Args) => agent.ok("browser_wait", { ...target, timeoutMs: 40_000 });

export const APPLICATIONS = {
  gitea: {
    create: () => new Gitea(),
    job: commitChange,
    async signIn(agent, app) {
      if (!(await shows(agent, app.url("/user/login"), "Username or Email"))) return;
      await act(
        agent,
        { op: "set_value", label: "Username or Email Address", value: app.credentials.user },
        { op: "set_value", role: "textbox", name: "Password", value: app.credentials.password },
        { op: "click", role: "button", name: "Sign In" },
      );
    },
    starts: [
      "/tester/notes",
      "/tester/notes/issues/new",
      "/tester/notes/_edit/main/README.md",
      "/tester/notes/settings",
    ],
  },
  jupyterlab: {
    create: () => new JupyterLab(),
    job: runNotebook,
    async signIn(agent, app) {
      if (!(await shows(agent, app.url(), "Password or token"))) return;
      await act(
        agent,
        { op: "set_value", label: "Password or token", value: app.credentials.password },
        { op: "click", role: "button", name: "Log in", index: 0 },
      );
      await see(agent, { text: "Terminal" });
    },
    starts: ["/lab?reset", "/doc"],
  },
  "node-red": {
    create: () => new NodeRed(),
    job: deployEndpoint,
    async signIn(agent, app) {
      await agent.ok("browser_navigate", { url: app.url() });
      // A script draws either the sign-in or the editor.
      await see(agent, { selector: "#node-dialog-login-username, .red-ui-tab-label", index: 0 });
      if (!(await agent.ok("browser_snapshot")).includes("Username")) return;
      await act(
        agent,
        { op: "set_value", label: "Username", value: app.credentials.user },
        { op: "set_value", label: "Password", value: app.credentials.password },
        { op: "click", role: "button", name: "Login" },
      );
      await see(agent, { text: "Flow 1" });
    },
    // The editor is its only page.
    starts: ["/"],
  },
  django: {
    create: () => new Django(),
    job: enterOrder,
    async signIn(agent, app) {
      if (!(await shows(agent, app.url(), "Log in"))) return;
      await act(
        agent,
        { op: "set_value", label: "Username", value: app.credentials.user },
        { op: "set_value", label: "Password", value: app.credentials.password },
        { op: "click", role: "button", name: "Log in" },
      );
    },
    starts: ["/admin/shop/order/", "/admin/shop/order/add/", "/admin/shop/order/1/change/"],
  },
  wordpress: {
    create: () => new WordPress(),
    job: editPost,
    async signIn(agent, app) {
      if (!(await shows(agent, app.url("/wp-admin/"), "Username or Email"))) return;
      await act(
        agent,
        { op: "set_value", label: "Username or Email Address", value: app.credentials.user },
        { op: "set_value", role: "textbox", name: "Password", value: app.credentials.password },
        { op: "click", role: "button", name: "Log In" },
      );
    },
    starts: [
      "/wp-admin/edit.php",
      `/wp-admin/post.php?post=${WordPress.postWithBlocks}&action=edit`,
      "/wp-admin/edit-tags.php?taxonomy=post_tag",
      "/wp-admin/",
    ],
  },
  redmine: {
    create: () => new Redmine(),
    job: resolveIssue,
    async signIn(agent, app) {
      if (!(await shows(agent, app.url("/login"), "Password"))) return;
      await act(
        agent,
        { op: "set_value", role: "textbox", name: "Login", value: app.credentials.user },
        { op: "set_value", role: "textbox", name: "Password", value: app.credentials.password },
        { op: "click", role: "button", name: "Login" },
      );
    },
    starts: ["/projects/workshop/issues", "/projects/workshop/issues/new", "/issues/1", "/projects/workshop/settings"],
  },
  mlflow: {
    create: () => new MLflow(),
    job: tagRun,
    async signIn(_agent, _app) {},
    starts: ["/#/experiments/1/runs", "/#/experiments", "/#/models"],
  },
} satisfies Record<string, Listing>;
