// Each application's list, as extracted, against its own data. Django's is with its other tests.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { extractWith, range } from "../agent/extraction.ts";
import type { Agent } from "../harness/index.ts";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { Gitea } from "./gitea.ts";
import { JupyterLab } from "./jupyterlab.ts";
import { MLflow } from "./mlflow.ts";
import { Redmine } from "./redmine.ts";
import { WordPress } from "./wordpress.ts";

async function listAt(
  agent: Agent,
  url: string,
  shows: string,
  args: object,
  ...actions: object[]
): Promise<Record<string, string>[]> {
  await agent.ok("browser_navigate", { url });
  await agent.ok("browser_wait", { text: shows, index: 0, timeoutMs: 40_000 });
  if (actions.length > 0) await agent.ok("browser_act", { actions });
  const { reply, rows } = await extractWith(agent, args);
  if (process.env.PILLION_TEST_SHOW_REPLIES) console.log(reply);
  expect(reply).toContain(". That is all.");
  expect(reply).not.toContain("missing");
  return rows;
}

describe("Redmine", () => {
  const { app, agent } = useApplication(new Redmine());
  test("issues", async () => {
    await APPLICATIONS.redmine.signIn(agent, app);
    const rows = await listAt(agent, app.url("/issues?status_id=*&set_filter=1"), "Subject", { next: "Next" });
    const stored = (await app.issues()).map(({ id, subject, status }) => [String(id), subject, status.name]);
    expect(rows.map((row) => [row["#"], row.Subject, row.Status])).toEqual(stored);
  });
});

describe("WordPress", () => {
  const { app, agent } = useApplication(new WordPress());
  test("posts", async () => {
    await APPLICATIONS.wordpress.signIn(agent, app);
    const rows = await listAt(agent, app.url("/wp-admin/edit.php"), "Workshop note", { next: "Next page" });
    expect(rows.map(({ Title }) => Title?.replace(" — Draft", "")).sort()).toEqual((await app.titles()).sort());
  });
});

describe("Gitea", () => {
  const { app, agent } = useApplication(new Gitea());
  test("issues", async () => {
    const titles = range(45).map((n) => `Loose screw ${n >> 1}`);
    for (const title of titles) await app.api(`/repos/${app.repository}/issues`, { title });
    await APPLICATIONS.gitea.signIn(agent, app);
    const rows = await listAt(agent, app.url(`/${app.repository}/issues`), "Loose screw", { next: "Next" });
    expect(rows.map(({ text }) => text?.split("\n")[0]).sort()).toEqual(titles.sort());
  });
});

describe("JupyterLab", () => {
  const { app, agent } = useApplication(new JupyterLab());
  test("files", async () => {
    for (const n of range(120)) writeFileSync(join(app.workDir, `note-${100 + n}.txt`), "");
    await APPLICATIONS.jupyterlab.signIn(agent, app);
    const args = { next: "scroll", selector: ".jp-DirListing-item", fields: ["name=.jp-DirListing-itemText"] };
    const rows = await listAt(agent, app.url(), "note-100", args);
    expect(rows.map(({ name }) => name)).toEqual(readdirSync(app.workDir).sort());
  });
});

describe("MLflow", () => {
  const { app, agent } = useApplication(new MLflow());
  test("runs, through scrolling and Load more", async () => {
    for (let n = 31; n <= 115; n++) await app.addRun(n);
    const menu = { op: "click", role: "button", name: "Columns" };
    const columns = [menu, { op: "click", text: "Metrics (2)" }, { op: "click", text: "Parameters (3)" }, menu];
    const rows = await listAt(agent, app.url("/#/experiments/1/runs"), "trial-115", { next: "Load more" }, ...columns);
    const stored = (await app.runs()).map(({ info, data }) => {
      const named = <T>(pairs: { key: string; value: T }[], name: string) =>
        pairs.find(({ key }) => key === name)?.value;
      return [info.run_name, named(data.metrics, "loss"), named(data.params, "depth")];
    });
    expect(rows.map((row) => [row["Run Name"], Number(row["Metrics / loss"]), row["Parameters / depth"]])).toEqual(
      stored,
    );
  });
});
