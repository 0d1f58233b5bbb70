import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../harness/pillion.ts";
import { freePort, runProgram } from "../harness/processes.ts";
import { until } from "../harness/wait.ts";

export const START_TIMEOUT_MS = 120_000;

/** A file of an application that build/apps has installed. */
export function installed(path: string): string {
  const file = join(ROOT, "build/tools/apps", path);
  if (!existsSync(file)) throw new Error(`${file} is missing. Install it with build/apps`);
  return file;
}

/** A real application on loopback, with fresh data in a temporary folder. */
export abstract class Application {
  readonly credentials = { user: "tester", password: randomUUID() };
  /** Holds its data and settings, and is removed by stop. */
  folder = "";
  protected port = 0;
  /** Latest first, so that a server stops before its database. */
  private readonly servers: ChildProcess[] = [];

  /** Writes its settings and data, and starts it with serve. */
  protected abstract launch(): Promise<void>;

  async start(): Promise<void> {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "pillion-app-")));
    this.port = await freePort();
    await this.launch();
  }

  async stop(): Promise<void> {
    for (const server of this.servers.splice(0)) {
      if (!isRunning(server)) continue;
      server.kill();
      await once(server, "exit");
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  /** The address of a path, or of the page where a person starts. */
  url(path = "/"): string {
    return `http://127.0.0.1:${this.port}${path}`;
  }

  /** How its programs are run. */
  protected spawnOptions(): SpawnOptions {
    return { cwd: this.folder, env: { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: this.folder } };
  }

  /** The output of one of its commands, which must succeed. */
  protected async run(program: string, ...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await runProgram(program, args, this.spawnOptions());
    if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  /** Starts its server, and waits until that answers. */
  protected serve(program: string, ...args: string[]): Promise<void> {
    const answers = () =>
      fetch(this.url(), { redirect: "manual" }).then(
        ({ status }) => status < 400,
        () => false,
      );
    return this.keepRunning(program, args, answers);
  }

  /** Starts a program that runs until stop, and waits until it is ready. */
  protected async keepRunning(
    program: string,
    args: string[],
    isReady: () => boolean | Promise<boolean>,
  ): Promise<void> {
    const server = spawn(program, args, { ...this.spawnOptions(), stdio: ["ignore", "pipe", "pipe"] });
    this.servers.unshift(server);
    let said = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        said = (said + text).slice(-4000);
      });
    }
    const answers = () => {
      if (!isRunning(server)) throw new Error(`${program} exited at its start:\n${said}`);
      return isReady();
    };
    await until(() => `${program} to answer; it said: ${said}`, answers, START_TIMEOUT_MS);
  }

  /** A request to its API, which must succeed. Without a body it is a GET. */
  protected async request(path: string, authorization: string, body?: object, method = "POST"): Promise<Response> {
    const response = await fetch(this.url(path), {
      headers: { Authorization: authorization, "Content-Type": "application/json" },
      ...(body && { method, body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response;
  }
}

const isRunning = (child: ChildProcess) => child.exitCode === null && !child.signalCode;
