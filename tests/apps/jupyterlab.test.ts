import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { JupyterLab } from "./jupyterlab.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new JupyterLab());
const signIn = () => APPLICATIONS.jupyterlab.signIn(agent, app);

beforeAll(signIn);

const work = { notebook: "sums", limit: "1000", word: "pelican" };
const definition = (limit: string) => `def total():\n    return sum(n for n in range(${limit}))`;

async function expectWork({ notebook, limit, word }: typeof work): Promise<void> {
  const sum = (Number(limit) * (Number(limit) - 1)) / 2;
  expect((await app.cells(`${notebook}.ipynb`)).slice(0, 2)).toMatchObject([
    { source: definition(limit) },
    { outputs: [{ text: `The total is ${sum}\n` }] },
  ]);
  await expect.poll(() => readFileSync(join(app.workDir, `${notebook}.txt`), "utf8")).toBe(`${word}\n`);
}

test("a notebook's cells and a terminal command are run", async () => {
  const task = new Task(agent);
  await task.openBriefly(app.url("/lab?reset"));
  await task.act({ op: "wait", role: "button", name: "Terminal", value: "30000" });
  const notebook = await task.act(
    { op: "click", role: "button", name: "Python 3", index: 0 },
    { op: "wait", role: "button", name: "Python 3 (ipykernel) | Idle", value: "30000" },
  );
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
    { op: "type", role: "textbox", name: "Terminal input", value: `echo ${work.word} >> ${work.notebook}.txt` },
    { op: "press", value: "enter" },
  );
  task.end("jupyterlab");
  await expectWork(work);

  const other = { notebook: "totals", limit: "250", word: "heron" };
  await task.replay(pillion, work, other, signIn);
  await expectWork(other);
});
