import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";

export interface Command {
  id: number;
  method: string;
  sessionId?: string;
  params?: object;
}

type Verdict = "pass" | "fail" | "cut";

/** Stands between Pillion and a browser's protocol socket, where a test can fail commands or cut the link. */
export class Relay {
  /** Says what becomes of each command, and may change or delay one that passes. */
  judge: (command: Command) => Verdict | Promise<Verdict> = () => "pass";
  private readonly server = new WebSocketServer({ host: "127.0.0.1", port: 0 });

  async start(endpoint: string): Promise<this> {
    this.server.on("connection", (pillion) => {
      const browser = new WebSocket(endpoint, { perMessageDeflate: false });
      const opened = once(browser, "open").catch(() => pillion.terminate());
      for (const [one, other] of [
        [pillion, browser],
        [browser, pillion],
      ] as const) {
        one.on("error", () => {}).on("close", () => other.terminate());
      }
      browser.on("message", (text) => pillion.send(String(text)));
      pillion.on("message", async (text) => {
        await opened;
        const command: Command = JSON.parse(String(text));
        const { id, sessionId } = command;
        const verdict = await this.judge(command);
        if (verdict === "cut") pillion.terminate();
        if (verdict === "pass") browser.send(JSON.stringify(command));
        if (verdict === "fail")
          pillion.send(JSON.stringify({ id, sessionId, error: { code: -32000, message: "Injected fault" } }));
      });
    });
    await once(this.server, "listening");
    return this;
  }

  get url(): string {
    return `ws://127.0.0.1:${(this.server.address() as AddressInfo).port}/devtools?token=relay-secret`;
  }

  cut(): void {
    for (const client of this.server.clients) client.terminate();
  }

  async stop(): Promise<void> {
    this.cut();
    await new Promise((resolve) => this.server.close(resolve));
  }
}
