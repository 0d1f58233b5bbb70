import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Application, installed } from "./application.ts";

export interface FlowNode {
  id: string;
  type: string;
  /** For each output, the ids of the nodes that it leads to. */
  wires?: string[][];
  [property: string]: unknown;
}

/** Node-RED with its built-in nodes and no flow. */
export class NodeRed extends Application {
  /** The deployed tabs and nodes. */
  async flows(): Promise<FlowNode[]> {
    return (await this.request("/flows", await this.authorization())).json();
  }

  /** Removes all but the first tabs, with their nodes. */
  async keepTabs(count: number): Promise<void> {
    for (const { id } of (await this.flows()).filter(({ type }) => type === "tab").slice(count))
      await this.request(`/flow/${id}`, await this.authorization(), {}, "DELETE");
  }

  private async authorization(): Promise<string> {
    const { user: username, password } = this.credentials;
    const grant = { client_id: "node-red-admin", grant_type: "password", scope: "*", username, password };
    const { access_token } = await (await this.request("/auth/token", "", grant)).json();
    return `Bearer ${access_token}`;
  }

  protected async launch(): Promise<void> {
    const red = installed("node-red/node_modules/node-red/red.js");
    const { user: username, password } = this.credentials;
    const hash = await this.run(
      process.execPath,
      "-p",
      `require(${JSON.stringify(installed("node-red/node_modules/bcryptjs"))}).hashSync("${password}")`,
    );
    const settings = {
      uiHost: "127.0.0.1",
      uiPort: this.port,
      flowFile: "flows.json",
      adminAuth: { type: "credentials", users: [{ username, password: hash.trim(), permissions: "*" }] },
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    };
    writeFileSync(join(this.folder, "settings.js"), `module.exports = ${JSON.stringify(settings)};`);
    await this.serve(process.execPath, red, "--userDir", this.folder);
  }
}
