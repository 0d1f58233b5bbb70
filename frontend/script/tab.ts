// One tab as a script knows it: the requests that run in it, and its events.
import { type DialogNews, type DownloadNews, type Request, type Response, StepError, send } from "./host";
import { AGAIN, enqueue, until } from "./loop";

const noLimit = 2 ** 30;

export interface Events {
  dialog: DialogNews;
  download: DownloadNews;
  popup: Tab;
  close: Tab;
}

type Listeners = { [Name in keyof Events]: Set<(event: Events[Name]) => void> };

export const tabs: Tab[] = [];

export class Tab {
  readonly listeners: Listeners = { dialog: new Set(), download: new Set(), popup: new Set(), close: new Set() };
  /** How long a target is waited for, and how long a call that only waits does. */
  timeouts = { target: 5000, wait: 10_000 };
  /** The modifier keys that the script holds down. */
  readonly held = new Set<string>();
  closed = false;
  private lastDialog = -1;

  /** The id is empty until Pillion has chosen a tab. */
  constructor(
    public id: string,
    readonly opener?: Tab,
  ) {
    tabs.push(this);
  }

  /** Sends a request at once. It gives AGAIN if a dialog that nobody knew of was in the way. */
  now<T>(request: Request, line: number): T | typeof AGAIN {
    const response = send({ tab: this.id, ...request }, line);
    const { error } = response;
    if (this.take(response, line) && error?.code === "DIALOG_OPEN" && error.unsent) return AGAIN;
    if (error) throw new StepError(error.code, error.message, line, error.number);
    return response.value as T;
  }

  step<T = void>(request: Request, timeout = this.timeouts.target, isAnswer = false): Promise<T> {
    return enqueue((line) => this.now<T>({ timeout: timeout || noLimit, ...request }, line), isAnswer);
  }

  /** Asks again after each change, until `holds` is true of the answer. */
  poll<T>(request: Request, holds: (answer: T) => boolean, what: string, timeout?: number): Promise<T> {
    const check = (line: number) => {
      const answer = this.now<T>(request, line);
      return answer !== AGAIN && holds(answer) ? { answer } : undefined;
    };
    return this.until(check, what, timeout).then(({ answer }) => answer);
  }

  until<T>(check: (line: number) => T | undefined, what: string, timeout = this.timeouts.wait): Promise<T> {
    return until(check, timeout || noLimit, this.pause, what);
  }

  sleep(ms: number): Promise<void> {
    return until(() => undefined, ms, this.pause);
  }

  private readonly pause = (ms: number, line: number) =>
    this.take(send({ do: "pause", tab: this.id, timeout: Math.ceil(ms) }, line), line);

  private emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of [...this.listeners[name]]) listener(event);
  }

  /** Passes a response's news on, and reports whether there is a new dialog. */
  private take({ tab, dialog, opened = [], closed = [], downloads = [] }: Response, line: number): boolean {
    const tabOf = (id: string) => tabs.find((one) => one.id === id);
    this.id ||= tab;
    for (const news of opened) tabOf(news.opener)?.emit("popup", new Tab(news.tab, tabOf(news.opener)));
    for (const download of downloads) {
      // A pop-up that only starts a download is gone before a script could listen to it.
      const source = tabOf(download.tab);
      (source?.listeners.download.size ? source : (source?.opener ?? this)).emit("download", download);
    }
    for (const gone of closed.flatMap((id) => tabOf(id) ?? [])) {
      gone.closed = true;
      gone.emit("close", gone);
    }
    if (!dialog || dialog.id === this.lastDialog) return false;
    this.lastDialog = dialog.id;
    if (this.listeners.dialog.size > 0) this.emit("dialog", dialog);
    else {
      const args = { op: dialog.type === "beforeunload" ? "accept" : "dismiss", ref: "dialog" };
      void enqueue(() => this.now({ do: "act", name: "unasked", args }, line), true);
    }
    return true;
  }
}
