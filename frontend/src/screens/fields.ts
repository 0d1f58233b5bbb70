import type { Settings } from "../link/protocol";
import type { Phrase } from "../text";
import { languages } from "./languages";

export interface Field {
  label: Phrase;
  help?: Phrase;
  example?: string;
  choices?: Record<string, Phrase>;
  /** Computes the choices, given the current value. */
  list?(current: string): [value: string, label: string][];
  /** What to enter, said when a value is refused. */
  allowed?: Phrase;
}

/** Every setting has a field: a new one does not compile until it is described here. */
export const fields: Record<keyof Settings, Field> = {
  mode: {
    label: "Mode",
    allowed: "In settings.json it is headless or window.",
    help: "A window helps with sign-ins and captchas. Tabs and sign-ins carry over.",
    choices: { headless: "Inside Pillion", window: "In a window of its own" },
  },
  searchUrl: {
    label: "Search engine",
    allowed: "Enter an http or https address with %s where the search words go.",
    help: "%s stands for the search words.",
  },
  lang: {
    label: "Language",
    allowed: "In settings.json it is a tag such as en-US or zh-CN.",
    help: "For pages. Pillion itself speaks English and Simplified Chinese.",
    list: languages,
  },
  downloadDir: {
    label: "Downloads folder",
    allowed: "Enter the full path of a folder.",
    help: "Empty uses Pillion’s own folder.",
  },
  profiles: {
    label: "Further profiles",
    allowed: "Each needs a name of its own without spaces, other than pillion, user and those of remote browsers.",
    help: "One name on each line. Each keeps its own cookies.",
    example: "work",
  },
  restoreTabs: { label: "Restore tabs on start" },
  idleMinutes: {
    label: "Close the browser when idle",
    allowed: "Enter a number from 0 to 525600.",
    help: "Minutes with no viewer and no busy agent. 0 is never.",
  },
  startAtLogin: { label: "Start Pillion at login" },
  approval: {
    label: "Approval",
    allowed: "In settings.json it is host, ask or readonly.",
    help: "Who confirms what agents do.",
    choices: { host: "The agent’s own app", ask: "Ask me for each site", readonly: "Reading only" },
  },
  guard: {
    label: "Guard your sign-ins and your network",
    help: "Asks before a signed-in site’s text goes to another site, and before a page leads an agent to a local address.",
  },
  showOnActivity: { label: "Show the window when an agent starts browsing" },
  closeTabsAtTurnEnd: { label: "Close an agent’s tabs when its turn ends" },
  allowEval: {
    label: "Let agents run scripts in pages",
    help: "A script can read anything in a page but a saved sign-in.",
  },
  agentClipboard: { label: "Let agents use my clipboard" },
  allowFileUrls: { label: "Let agents open file: addresses" },
  uploadDirs: {
    label: "Folders that agents may upload from",
    allowed: "Enter the full path of each folder.",
    help: "One on each line, besides their working folder and downloads.",
  },
  quality: {
    label: "Picture quality",
    allowed: "Enter a whole number from 1 to 100.",
    help: "From 1 to 100, while the page moves. A still page is always sharp.",
  },
  maxFps: { label: "Frames per second, at most", allowed: "Enter a whole number from 1 to 120." },
  mobile: { label: "Show mobile pages on a phone" },
  defaultBrowser: { label: "Browser that agents use by default" },
  sharing: { label: "Let paired devices watch and take over", help: "Only the viewer is shared, over TLS." },
  sharingAddress: {
    label: "Address to listen on",
    allowed: "Enter an address and a port, such as 192.168.1.20:17430.",
    help: "This computer’s address on your network.",
    example: "192.168.1.20:17430",
  },
  sharingHosts: {
    label: "Host names of a tunnel or proxy",
    allowed: "Enter host names only, without https:// or a path.",
    help: "One on each line.",
    example: "pillion.example.com",
  },
  executablePath: { label: "Browser program", help: "Empty finds Chrome, Edge, Brave or Chromium." },
  proxy: {
    label: "Proxy",
    allowed: "Enter an http, https or socks5 address with a host and a port, and no user name.",
    example: "socks5://127.0.0.1:1080",
  },
  chromiumArgs: {
    label: "Browser flags",
    allowed: "Each flag starts with a dash. Pillion sets --user-data-dir and --remote-debugging-… itself.",
    help: "One on each line.",
    example: "--disable-gpu",
  },
  launcher: { label: "Launcher command", help: "Starts the browser inside a guest system. One word on each line." },
  remoteBrowsers: {
    label: "Remote browsers",
    allowed: "Each needs a name of its own, other than pillion, user and the profiles, and a ws or http address.",
    help: "A name and an address on each line.",
    example: "grid ws://host:9222",
  },
  port: {
    label: "Port",
    allowed: "Enter a whole number from 0 to 65535.",
    help: "0 picks a free one. Applies when Pillion next starts.",
  },
};

type Value = Settings[keyof Settings];

export function textOf(value: Value): string {
  if (!Array.isArray(value)) return String(value);
  return value.map((item) => (typeof item === "string" ? item : `${item.id} ${item.url}`)).join("\n");
}

/** Reads typed text as a setting's type. What does not fit stays text, for the backend to refuse in its own words. */
export function valueFrom(key: keyof Settings, current: Value, text: string): unknown {
  if (typeof current === "number") return text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
  if (!Array.isArray(current)) return text;
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  if (key !== "remoteBrowsers") return lines;
  return lines.map((line) => {
    const [id, ...address] = line.split(/\s+/);
    return { id, url: address.join(" ") };
  });
}
