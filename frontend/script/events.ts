// What a page's events carry.
import type { DialogNews, DownloadNews } from "./host";
import { Strict, text } from "./strict";
import type { Tab } from "./tab";

export class Dialog extends Strict {
  constructor(
    private readonly _tab: Tab,
    private readonly _news: DialogNews,
  ) {
    super();
  }

  type = () => this._news.type;
  message = () => this._news.message;
  defaultValue = () => this._news.default;
  accept = (value?: string) => this._answer({ op: "accept", value });
  dismiss = () => this._answer({ op: "dismiss" });

  private _answer(args: object): Promise<void> {
    return this._tab.step({ do: "act", args: { ...args, ref: "dialog" } }, undefined, true);
  }
}

export class Download extends Strict {
  constructor(
    private readonly _tab: Tab,
    private readonly _news: DownloadNews,
  ) {
    super();
  }

  suggestedFilename = () => this._news.name;
  url = () => this._news.url;
  path = () => this._finish();
  failure = () => this._finish().then(() => null, String);

  async saveAs(path: string): Promise<void> {
    await this._finish(text(path, "The path"));
  }

  private _finish(path?: string): Promise<string> {
    return this._tab.step({ do: "download", name: this._news.id, args: { path } });
  }
}
