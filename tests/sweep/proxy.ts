import { createServer, request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

export const FAULTS = ["refused", "dropped", "refused late", "forwarded late"] as const;
/** Longer than a step's reply waits for a request. */
const DELAY_MS = 4000;

/** A request that may write. It is known in another run by its name, and by its place among those of that name. */
export interface Write {
  name: string;
  nth: number;
}

export interface Fault extends Write {
  kind: (typeof FAULTS)[number];
  /** That of a refusal. */
  status: number;
}

/** What the proxy does and sees during one run. */
interface Watch {
  fault?: Fault;
  /** The run's values, which names leave out. */
  values: string[];
  writes: Write[];
  /** The body of the write that met the fault. */
  struck?: Buffer;
  ended: AbortController;
}

/** An HTTP proxy that reaches only one origin, and can spoil one write of a run. */
export class FaultyProxy {
  readonly server = createServer((request, response) => {
    this.answer(request, response).catch(() => response.destroy());
  }).on("connect", (request, socket, head) => this.tunnel(request, socket, head));
  private readonly target: URL;
  private watch?: Watch;

  constructor(address: string) {
    this.target = new URL(address);
  }

  /** A write that is still held when the run ends is never forwarded, so the application's data stays as it was then. */
  async during<T>(run: () => Promise<T>, values: string[], fault?: Fault) {
    const watch: Watch = { fault, values, writes: [], ended: new AbortController() };
    this.watch = watch;
    try {
      return { result: await run(), writes: watch.writes, struck: watch.struck !== undefined };
    } finally {
      this.watch = undefined;
      watch.ended.abort();
    }
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = "GET", headers } = request;
    const url = new URL(request.url ?? "");
    if (url.origin !== this.target.origin) return response.destroy();
    const [watch, body] = [this.watch, await buffer(request)];
    const fault = watch && !["GET", "HEAD", "OPTIONS"].includes(method) && faultFor(watch, method, url, body);
    if (fault) {
      if (fault.kind === "dropped") return response.destroy();
      if (fault.kind !== "refused") await pause(DELAY_MS, undefined, { signal: watch.ended.signal });
      if (fault.kind !== "forwarded late")
        return response.writeHead(fault.status, { "Content-Type": "text/plain" }).end("Not now");
    }
    const { hostname, port } = this.target;
    // A connection that is kept could be closed by the application just as it is used again.
    const options = { hostname, port, method, path: url.pathname + url.search, agent: false };
    forward({ ...options, headers: { ...headers, connection: "close" } }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {});
    })
      .on("error", () => response.destroy())
      .end(body);
  }

  /** Chromium asks for a tunnel for each WebSocket. */
  private tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (request.url !== this.target.host) return void socket.destroy();
    const upstream = connect(Number(this.target.port), this.target.hostname);
    socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    upstream.write(head);
    pipeline(socket, upstream, socket, () => {});
  }
}

/** Notes a write, and returns the fault if that is meant for it. */
function faultFor(watch: Watch, method: string, url: URL, body: Buffer): Fault | undefined {
  const { fault, values, writes } = watch;
  // A query may choose the route, but a key without a value only defeats caches.
  const query = [...url.searchParams].flatMap(([key, value]) => (value ? `${key}=${value}` : [])).join("&");
  const address = values.reduce((text, value) => text.replaceAll(value, "*"), url.pathname + (query && `?${query}`));
  const name = `${method} ${address.replace(/[\da-f-]{16,}|\b\d+\b/g, "*")}`;
  // Chromium sends a request again when a socket that it had kept is closed, and so may the page.
  if (name === fault?.name && watch.struck?.equals(body)) return fault;
  const nth = writes.filter((write) => write.name === name).length + 1;
  writes.push({ name, nth });
  if (name !== fault?.name || nth !== fault.nth) return undefined;
  watch.struck = body;
  return fault;
}
