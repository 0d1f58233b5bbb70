import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Agent } from "../harness/agent.ts";
import { BINARY, Pillion, ROOT } from "../harness/pillion.ts";
import { builtProgramOf } from "../release/releases.ts";

const PEERS = join(ROOT, "tests/output/peers/node_modules");
export const CHROMIUM = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const FLAGS = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export type ToolCall = [tool: string, args?: Record<string, unknown>];

/** What a whole task needs beyond a click. */
export interface Hands {
  /** Added to each navigation and action, to keep the page out of the reply. */
  quietly?: Record<string, unknown>;
  fill(ref: string, text: string): ToolCall;
  /** Key by key. Where it takes no ref, the target is clicked first. */
  type: ((ref: string, text: string) => ToolCall) | { atFocus(text: string): ToolCall };
  select(ref: string, option: string): ToolCall;
  press(keys: string): ToolCall;
  /** The ways to read a page, as calls or files, with the one that costs the fewest characters first. */
  reads(words: string | undefined, linked: string): (ToolCall | string)[];
  /** Set when a ref outlasts the next read. */
  refsLast: boolean;
}

export const act = (action: Record<string, unknown>): ToolCall => ["browser_act", { actions: [action] }];

/** How one MCP server is started and asked. */
export interface Contender {
  name: string;
  launch(folder: string): { command: string; args: string[]; env?: Record<string, string> };
  navigate(url: string): ToolCall;
  snapshot: ToolCall;
  click(ref: string): ToolCall;
  /** Finds the ref in a snapshot's line. */
  ref: RegExp;
  find?(text: string): ToolCall;
  close?: ToolCall;
  hands: Hands;
}

export const PILLION: Contender = {
  name: "Pillion",
  launch: () => ({ command: BINARY, args: ["mcp"] }),
  navigate: (url) => ["browser_navigate", { url }],
  snapshot: ["browser_snapshot"],
  click: (ref) => act({ op: "click", ref }),
  ref: /\[(e\d+)\]/,
  find: (query) => ["browser_snapshot", { query }],
  hands: {
    quietly: { reply: "brief" },
    fill: (ref, value) => act({ op: "set_value", ref, value }),
    type: (ref, value) => act({ op: "type", ref, value }),
    select: (ref, value) => act({ op: "select", ref, value }),
    press: (value) => act({ op: "press", value }),
    reads: (query) => [["browser_snapshot", { query }], ["browser_snapshot"]],
    refsLast: true,
  },
};

export const WITH_FULL_REPLIES: Contender = {
  ...PILLION,
  name: "with full replies",
  hands: { ...PILLION.hands, quietly: undefined },
};

/** The release that the Node-RED task is measured against, since no peer can do that. */
export const EARLIER: Contender = {
  ...PILLION,
  name: "release 0.2",
  launch: () => ({ command: builtProgramOf("a591c2a"), args: ["mcp"] }),
};

export const PLAYWRIGHT: Contender = {
  name: "Playwright MCP",
  launch(folder) {
    const config = join(folder, "playwright.json");
    writeFileSync(config, JSON.stringify({ browser: { launchOptions: { args: FLAGS } } }));
    const args = ["--headless", "--isolated", "--executable-path", CHROMIUM, "--config", config];
    return { command: process.execPath, args: [join(PEERS, ".bin/playwright-mcp"), ...args] };
  },
  navigate: (url) => ["browser_navigate", { url }],
  snapshot: ["browser_snapshot"],
  click: (target) => ["browser_click", { target }],
  ref: /ref=(\w+)/,
  find: (text) => ["browser_find", { text }],
  hands: {
    fill: (target, text) => ["browser_type", { target, text }],
    type: (target, text) => ["browser_type", { target, text, slowly: true }],
    select: (target, option) => ["browser_select_option", { target, values: [option] }],
    press: (key) => ["browser_press_key", { key }],
    reads: (text, linked) => [
      ...(text ? [["browser_find", { text }] as ToolCall] : []),
      linked || ["browser_snapshot"],
    ],
    refsLast: true,
  },
};

export const DEVTOOLS: Contender = {
  name: "DevTools MCP",
  launch: () => ({
    command: process.execPath,
    args: [
      join(PEERS, ".bin/chrome-devtools-mcp"),
      ...["--headless", "--isolated", "--executablePath", CHROMIUM, "--no-usage-statistics", "--no-performance-crux"],
      ...FLAGS.map((flag) => `--chromeArg=${flag}`),
    ],
    env: { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" },
  }),
  navigate: (url) => ["navigate_page", { url, pageId: 1 }],
  snapshot: ["take_snapshot", { pageId: 1 }],
  click: (uid) => ["click", { uid, pageId: 1 }],
  ref: /uid=(\S+)/,
  hands: {
    fill: (uid, value) => ["fill", { uid, value, pageId: 1 }],
    type: { atFocus: (text) => ["type_text", { text, pageId: 1 }] },
    select: (uid, value) => ["fill", { uid, value, pageId: 1 }],
    press: (key) => ["press_key", { key, pageId: 1 }],
    reads: () => [["take_snapshot", { pageId: 1 }]],
    refsLast: false,
  },
};

export const AGENT_BROWSER: Contender = {
  name: "agent-browser",
  launch() {
    // Its install script, which is not run here, links the command straight to this program.
    const command = join(PEERS, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
    chmodSync(command, 0o755);
    const env = {
      AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
      AGENT_BROWSER_ARGS: FLAGS.join(","),
      AGENT_BROWSER_NO_VERSION_CHECK: "1",
    };
    return { command, args: ["mcp"], env };
  },
  navigate: (url) => ["agent_browser_open", { url }],
  snapshot: ["agent_browser_snapshot", { interactive: false }],
  click: (ref) => ["agent_browser_click", { selector: `@${ref}` }],
  ref: /ref=(\w+)/,
  close: ["agent_browser_close"],
  hands: {
    fill: (ref, text) => ["agent_browser_fill", { selector: `@${ref}`, text }],
    type: (ref, text) => ["agent_browser_type", { selector: `@${ref}`, text }],
    select: (ref, option) => ["agent_browser_select", { selector: `@${ref}`, values: [option] }],
    press: (key) => ["agent_browser_press", { key }],
    reads: () => [true, false].map((interactive) => ["agent_browser_snapshot", { interactive }]),
    refsLast: false,
  },
};

/** Its batch is not among its default tools. */
export const WITH_BATCH: Contender = {
  ...AGENT_BROWSER,
  launch: (folder) => ({ ...AGENT_BROWSER.launch(folder), args: ["mcp", "--tools", "core,debug"] }),
};

export const PEER_LIST = [PLAYWRIGHT, DEVTOOLS, AGENT_BROWSER];

/** One run of a contender, with a new home folder and profile. */
export class Run {
  private agent?: Agent;
  /** The latest text that showed each button's ref. */
  private withButton = "";

  private constructor(
    readonly contender: Contender,
    /** The folders and environment; only Pillion's own run starts a Pillion in it. */
    readonly home: Pillion,
  ) {}

  static async prepare(contender: Contender): Promise<Run> {
    return new Run(
      contender,
      await new Pillion().start({ kind: "own", args: null, settings: { executablePath: CHROMIUM } }),
    );
  }

  get pid(): number {
    return this.connected.pid;
  }

  get workDir(): string {
    return this.connected.workDir;
  }

  call(call: ToolCall): Promise<string> {
    return this.connected.ok(...call);
  }

  async start(): Promise<this> {
    const cwd = this.home.folder("work");
    const { env, ...program } = this.contender.launch(cwd);
    const transport = new StdioClientTransport({
      ...program,
      cwd,
      env: { ...this.home.env, ...env },
      stderr: "ignore",
    });
    this.agent = await Agent.connect(transport, cwd);
    await this.agent.client.listTools();
    return this;
  }

  /** Opens a page and returns the text that shows `sign`. */
  open(url: string, sign: RegExp): Promise<string> {
    return this.see(this.contender.navigate(url), sign);
  }

  /** Clicks the page's Count button and returns the text that shows `sign`. */
  step(sign: RegExp): Promise<string> {
    const line = this.withButton.split("\n").find((text) => text.includes('button "Count"')) ?? "";
    const ref = this.contender.ref.exec(line)?.[1];
    if (!ref) throw new Error(`${this.contender.name} has shown no Count button`);
    return this.see(this.contender.click(ref), sign);
  }

  /** Pillion's step with the button described, and no ref. */
  stepByName(sign: RegExp): Promise<string> {
    return this.see(act({ op: "click", role: "button", name: "Count" }), sign);
  }

  async find(phrase: string): Promise<string> {
    if (!this.contender.find) throw new Error(`${this.contender.name} cannot search a page`);
    return this.connected.ok(...this.contender.find(phrase));
  }

  async stop(): Promise<void> {
    if (this.contender.close) await this.agent?.call(...this.contender.close);
    await this.agent?.close();
    await this.home.stop();
  }

  /** A call, plus the least that it takes to see its result: the reply, a file that it links, or a snapshot. */
  private async see(call: ToolCall, sign: RegExp): Promise<string> {
    let text = await this.connected.ok(...call);
    const linked = /\[Snapshot\]\(([^)]+)\)/.exec(text)?.[1];
    if (linked) text += readFileSync(resolve(this.connected.workDir, linked), "utf8");
    if (!sign.test(text)) text += await this.connected.ok(...this.contender.snapshot);
    if (!sign.test(text)) throw new Error(`${this.contender.name} did not show ${sign}:\n${text.slice(0, 2000)}`);
    if (text.includes('button "Count"')) this.withButton = text;
    return text;
  }

  private get connected(): Agent {
    if (!this.agent) throw new Error(`${this.contender.name} has not been started`);
    return this.agent;
  }
}
