import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { refOf } from "../harness/agent.ts";
import { until } from "../harness/wait.ts";
import { type Job, wordFor } from "./job.ts";
import type { JupyterLab } from "./jupyterlab.ts";

/** A command goes over a socket, so a flow needs it to show something. This renames the terminal's tab. */
const SET_TITLE = "printf '\\e]0;Stored\\a'";
const definition = (limit: string) => `def total():\n    return sum(n for n in range(${limit}))`;

export const runNotebook: Job<JupyterLab, Record<"notebook" | "limit" | "word", string>> = {
  values: (n) => ({ notebook: `sums${wordFor(n)}`, limit: String(1000 + n), word: `pelican${wordFor(n)}` }),
  prepare: (app) => app.closeAll(),

  async perform(task, app, work) {
    await task.openBriefly(app.url("/lab?reset"));
    await task.act({ op: "wait", role: "button", name: "Terminal", value: "30000" });
    const notebook =
      (await task.act({ op: "click", role: "button", name: "Python 3", index: 0 })) +
      (await task.act({ op: "wait", role: "button", name: "Python 3 (ipykernel) | Idle", value: "30000" }));
    await task.actBriefly(
      { op: "set_value", ref: refOf(notebook, /textbox.*multiline/), value: definition(work.limit) },
      { op: "press", value: "shift+enter" },
      { op: "set_value", role: "textbox", index: 1, value: 'print("The total " + "is", total())' },
      { op: "press", value: "shift+enter" },
      { op: "wait", text: "The total is" },
    );
    await task.act({ op: "click", ref: refOf(notebook, "Save and create checkpoint") });
    await task.actBriefly(
      { op: "set_value", label: "File name", value: `${work.notebook}.ipynb` },
      { op: "click", role: "button", name: "Rename and Save" },
      { op: "click", role: "button", name: "New Launcher" },
      { op: "click", role: "button", name: "Terminal" },
      { op: "wait", role: "textbox", name: "Terminal input" },
      {
        op: "type",
        role: "textbox",
        name: "Terminal input",
        value: `echo ${work.word} >> ${work.notebook}.txt && ${SET_TITLE}`,
      },
      { op: "press", value: "enter" },
    );
    await task.actBriefly({ op: "wait", role: "tab", name: "Stored", value: "30000" });
  },

  async expectResult(app, { notebook, limit, word }) {
    const sum = (Number(limit) * (Number(limit) - 1)) / 2;
    expect((await app.cells(`${notebook}.ipynb`)).slice(0, 2)).toMatchObject([
      { source: definition(limit) },
      { outputs: [{ text: `The total is ${sum}\n` }] },
    ]);
    const file = join(app.workDir, `${notebook}.txt`);
    await until("the command to run", () => existsSync(file) && readFileSync(file, "utf8") === `${word}\n`, 20_000);
  },
};
