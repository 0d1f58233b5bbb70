// What the extension and Pillion say to each other. backend/internal/chrome/bridge/protocol.go is the other half.

export const PROTOCOL = 1;

/** "NUMBER.FENCE": the browser's number for a tab, which it can reuse, and a fence, which is never reused. */
export type TabId = string;

export interface Status {
  state: "searching" | "stranger" | "pairing" | "confirming" | "declined" | "outdated" | "connected";
  code?: string;
  browser?: string;
  problem?: string;
}

export interface Keys {
  serverKey: string;
  profileKey: string;
}

export interface LeaseRef {
  tab: TabId;
  session: string;
}

export interface Control {
  tabs: TabId[];
  held: boolean;
}

export interface Commands {
  "Bridge.ping": object;
  "Bridge.setStatus": Status;
  "Bridge.pair": Keys;
  "Bridge.reportTabs": object;
  "Bridge.openTab": object;
  "Bridge.closeTab": { tab: TabId };
  "Bridge.attach": LeaseRef;
  "Bridge.detach": LeaseRef;
  "Bridge.glance": { tab: TabId };
  "Bridge.showControl": Control;
  "Bridge.lendCookies": { sites: string[] };
  "Bridge.endLending": object;
}

/** The person's answer about some sites' cookies, which are written as the DevTools protocol takes them. */
export interface Loan {
  agreed: boolean;
  cookies: object[];
}

export type Handlers = { [Method in keyof Commands]?: (params: Commands[Method]) => unknown };

export interface Events {
  "Bridge.askedAgain": object;
  "Bridge.renamed": { name: string };
  "Bridge.tab": { tab: TabId; opener?: TabId; url: string; title: string };
  "Bridge.tabClosed": { tab: TabId };
  "Bridge.tabUsed": { tab: TabId };
  "Bridge.detached": LeaseRef & { reason: Reason };
  "Bridge.takenOver": object;
  "Bridge.download": {
    id: string;
    tab: TabId;
    url: string;
    name: string;
    path: string;
    received: number;
    total: number;
    state: "downloading" | "done" | "failed";
  };
}

/** A command with a session is for chrome.debugger. */
export interface Command {
  id: number;
  method: string;
  sessionId?: string;
  params?: Record<string, unknown>;
}

/** Why the extension cannot work on a tab. Pillion turns it into a message. */
export type Reason =
  "closed" | "cancelled" | "fence" | "restricted" | "certificate" | "foreignFrame" | "discarded" | "busy";

export class Refusal extends Error {
  constructor(readonly reason: Reason) {
    super(reason);
  }
}

/** What the worker tells the pop-up. */
export interface View {
  status: Status;
  name: string;
  /** The port that is in use, and the one that the person typed. */
  port?: number;
  chosenPort?: number;
  paired: boolean;
  tabs: { tab: TabId; title: string }[];
  held: boolean;
}

/** What the pop-up asks of the worker. */
export type PopupCommand =
  | { command: "rename"; name: string }
  | { command: "usePort"; port: number }
  | { command: "show"; tab: TabId }
  | { command: "confirm" | "askAgain" | "forget" | "takeOver" };
