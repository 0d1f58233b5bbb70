// A job in each real application, with the same steps for every contender.
import { setTimeout as pause } from "node:timers/promises";
import type { Application } from "../apps/application.ts";
import { Django } from "../apps/django.ts";
import { Gitea } from "../apps/gitea.ts";
import { JupyterLab } from "../apps/jupyterlab.ts";
import { NodeRed } from "../apps/node-red.ts";
import { named, type Operator, type Target } from "./operator.ts";

const SEARCH_MS = 600;

export interface Job<App extends Application> {
  app(): App;
  /** Neither this nor the check is timed. */
  signIn(agent: Operator, app: App): Promise<void>;
  work(agent: Operator, app: App): Promise<void>;
  isDone(app: App): Promise<boolean>;
}

const field = (name: string, index = 0) => named("textbox", name, index);
const button = (name: string, index = 0) => named("button", name, index);
const link = (name: string, index = 0) => named("link", name, index);
const text = (words: string): Target => ({ line: new RegExp(words), words });

export const django: Job<Django> = {
  app: () => new Django(),
  async signIn(agent, app) {
    await agent.open(app.url());
    await agent.fill(field("Username"), app.credentials.user);
    await agent.fill(field("Password"), app.credentials.password);
    await agent.follow(button("Log in"));
    await agent.see(link("Orders"));
  },
  async work(agent, app) {
    await agent.open(app.url("/admin/shop/order/"));
    await agent.follow({ line: /link "add order/i, words: "Add order" });
    await agent.fill(field("Reference"), "B-100");
    await agent.click({ line: /combobox(?! \[aria-hidden)/ });
    await agent.type({ line: /searchbox/ }, "Customer 47");
    // Not every snapshot lists this widget's options, so the pause and Enter stand in for a click on one.
    await pause(SEARCH_MS);
    await agent.press("Enter");
    await agent.fill(field("Due"), "2031-03-09");
    await agent.click(named("option", "Fragile"));
    await agent.click({ line: /link "Choose"/, words: "Choose" });
    for (const [index, product] of ["Washer", "Hinge", "Nut"].entries()) {
      if (index > 0) await agent.follow(link("Add another Line"));
      await agent.select({ line: /combobox/, index: -1 }, product);
      await agent.fill({ line: /spinbutton/, index: -1 }, String(index + 4));
    }
    await agent.follow({ line: /button "save"/i, words: "Save" });
    await agent.see(text("was added successfully"));
  },
  async isDone(app) {
    const order = (await app.rows("shop.order")).find(({ reference }) => reference === "B-100");
    const lines = (await app.rows("shop.line")).filter((line) => line.order === order?.id);
    const customer = (await app.rows("shop.customer")).find(({ id }) => id === order?.customer);
    const quantities = lines.map(({ quantity }) => quantity).join();
    return customer?.name === "Customer 47" && quantities === "4,5,6" && String(order?.tags) !== "";
  },
};

const program = Array.from({ length: 200 }, (_, n) => (n % 2 ? `    return [${n}]` : `def step_${n}():`)).join("\n");

export const gitea: Job<Gitea> = {
  app: () => new Gitea(),
  async signIn(agent, app) {
    await app.addFile("steps.py", program);
    await agent.open(app.url("/user/login"));
    await agent.fill(field("Username"), app.credentials.user);
    await agent.fill(field("Password"), app.credentials.password);
    await agent.follow(button("Sign In"));
    await agent.see(text("Dashboard"));
  },
  async work(agent, app) {
    await agent.open(app.url(`/${app.repository}`));
    await agent.follow(link("steps.py"));
    await agent.follow(link("Edit File"));
    await agent.type(field("Editor content"), "# Reviewed");
    await agent.fill({ line: /textbox .*Update steps.py/, words: "Update steps.py" }, "Mark the steps");
    await agent.follow(button("Commit Changes"));
    await agent.see(link("Edit File"));
    await agent.open(app.url(`/${app.repository}/issues`));
    await agent.follow(link("New Issue"));
    await agent.fill(field("Title"), "Review the ending");
    await agent.fill(field("Leave a comment"), "See steps.py.");
    await agent.follow(button("Create Issue"));
    await agent.follow(button("Close Issue"));
    await agent.see(button("Reopen"));
  },
  async isDone(app) {
    const edited = await app.file("steps.py");
    const closed = (await app.issues())[0]?.state === "closed";
    return closed && edited !== program && edited.replace("# Reviewed", "") === program;
  },
};

export const jupyterlab: Job<JupyterLab> = {
  app: () => new JupyterLab(),
  async signIn(agent, app) {
    await agent.open(app.url());
    await agent.fill(field("Password or token"), app.credentials.password);
    await agent.follow(button("Log in"));
    await agent.see(named("button|img", "Python 3"));
  },
  async work(agent, app) {
    await agent.open(app.url("/lab?reset"));
    await agent.click(named("button|img", "Python 3"));
    await agent.see(button("Python 3 (ipykernel) | Idle"));
    await agent.fill({ line: /textbox(?! "(Filter|File))/ }, 'print("The total " + "is", sum(range(1000)))');
    await agent.press("Shift+Enter");
    await agent.see(text("The total is 499500"));
    await agent.click(button("Save and create checkpoint"));
    await agent.fill(field("File name"), "sums.ipynb");
    await agent.click(button("Rename and Save"));
  },
  isDone: (app) => app.cells("sums.ipynb").then((cells) => JSON.stringify(cells).includes("499500")),
};

export const nodeRed: Job<NodeRed> = {
  app: () => new NodeRed(),
  async signIn(agent, app) {
    await agent.open(app.url());
    await agent.fill(field("Username"), app.credentials.user);
    await agent.fill(field("Password"), app.credentials.password);
    await agent.follow(button("Login"));
    await agent.see(text("Flow 1"));
  },
  async work(agent, app) {
    await agent.open(app.url());
    await agent.see(link("Flow 1"));
    for (const [n, node] of ["http in", "function", "http response"].entries()) {
      await agent.point(
        "drag",
        { line: new RegExp(`"${node}".* draggable`), words: node },
        { toX: 330 + 210 * n, toY: 200 },
      );
    }
    await agent.point("drag", { line: /"http: port output"/ }, { line: /"function \d: port input"/ });
    await agent.point("drag", { line: /"function \d: port output"/ }, { line: /"http: port input"/ });
    await agent.point("double_click", { line: /generic "function \d"/ });
    await agent.fill(field("Editor content"), 'return {...msg, payload: "Good morning"};');
    await agent.click(button("Done"));
    await agent.point("double_click", { line: /generic "http"/ });
    await agent.fill(field("URL"), "/greeting");
    await agent.click(button("Done"));
    await agent.click(link("Deploy"));
  },
  isDone: async (app) => (await (await fetch(app.url("/greeting"))).text()) === "Good morning",
};
