import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Application, installed } from "./application.ts";

export interface Cell {
  cell_type: string;
  source: string;
  outputs?: { output_type: string; text?: string; data?: Record<string, string> }[];
}

/** JupyterLab with terminals and an empty folder. Its sign-in asks only for the password. */
export class JupyterLab extends Application {
  /** The folder that its file browser shows and its terminals start in. */
  get workDir(): string {
    return join(this.folder, "work");
  }

  /** The cells of a notebook as last saved. */
  async cells(path: string): Promise<Cell[]> {
    return (await this.api<{ content: { cells: Cell[] } }>(`/contents/${path}`)).content.cells;
  }

  /** The names of the open terminals. */
  async terminals(): Promise<string[]> {
    return (await this.api<{ name: string }[]>("/terminals")).map(({ name }) => name);
  }

  /** Ends its kernels and terminals, and removes the notebooks that were never named. */
  async closeAll(): Promise<void> {
    const sessions = await this.api<{ id: string }[]>("/sessions");
    const paths = [
      ...sessions.map(({ id }) => `sessions/${id}`),
      ...(await this.terminals()).map((name) => `terminals/${name}`),
      ...readdirSync(this.workDir)
        .filter((name) => name.startsWith("Untitled"))
        .map((name) => `contents/${name}`),
    ];
    for (const path of paths) await this.request(`/api/${path}`, `token ${this.credentials.password}`, {}, "DELETE");
  }

  async api<T>(path: string, body?: object): Promise<T> {
    return (await this.request(`/api${path}`, `token ${this.credentials.password}`, body)).json();
  }

  protected async launch(): Promise<void> {
    mkdirSync(this.workDir);
    // Left unset, it asks whether it may fetch news.
    const preferences = join(this.folder, ".jupyter/lab/user-settings/@jupyterlab/apputils-extension");
    mkdirSync(preferences, { recursive: true });
    writeFileSync(
      join(preferences, "notification.jupyterlab-settings"),
      JSON.stringify({ fetchNews: "false", checkForUpdates: false }),
    );

    const settings = join(this.folder, "settings.json");
    const ServerApp = {
      ip: "127.0.0.1",
      port: this.port,
      port_retries: 0,
      root_dir: this.workDir,
      allow_root: true,
      terminado_settings: { shell_command: ["env", "-C", this.workDir, "bash", "--norc"] },
    };
    const LabApp = {
      open_browser: false,
      extension_manager: "readonly",
      news_url: null,
      check_for_updates_class: "jupyterlab.NeverCheckForUpdate",
    };
    writeFileSync(
      settings,
      JSON.stringify({ ServerApp, LabApp, IdentityProvider: { token: this.credentials.password } }),
    );
    await this.serve(installed("jupyterlab/bin/python"), "-m", "jupyterlab", `--config=${settings}`);
  }
}
