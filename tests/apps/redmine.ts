import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Application } from "./application.ts";

const PACKAGE = "/usr/share/redmine";
/** Debian's package serves only Debian's Ruby. */
const RUBY = "/usr/bin/ruby";
/** The package's links to the machine's own instance. */
const SHARED = ["instances", "Gemfile.lock", "database.yml"];

export interface Issue {
  id: number;
  subject: string;
  description: string;
  tracker: { name: string };
  status: { name: string };
  priority: { name: string };
  assigned_to?: { name: string };
}

/** Redmine with one project of 30 issues. */
export class Redmine extends Application {
  /** The issues, latest first. */
  async issues(): Promise<Issue[]> {
    return (await this.api<{ issues: Issue[] }>("/issues.json?status_id=*&sort=id:desc&limit=100")).issues;
  }

  /** The note of each edit of an issue. */
  async notes(id: number): Promise<string[]> {
    const { issue } = await this.api<{ issue: { journals: { notes: string }[] } }>(
      `/issues/${id}.json?include=journals`,
    );
    return issue.journals.map(({ notes }) => notes);
  }

  async api<T>(path: string, body?: object): Promise<T> {
    const { user, password } = this.credentials;
    return (await this.request(path, `Basic ${btoa(`${user}:${password}`)}`, body)).json();
  }

  protected async launch(): Promise<void> {
    if (!existsSync(PACKAGE)) throw new Error(`${PACKAGE} is missing. Install it with build/apps`);
    // It keeps its settings and data below its own code.
    const filter = (path: string) => existsSync(path) && !SHARED.includes(basename(path));
    cpSync(PACKAGE, this.folder, { recursive: true, dereference: true, filter });
    writeFileSync(join(this.folder, "Gemfile.local"), 'gem "webrick"\ngem "sqlite3", "~> 1.4.0"\n');
    const instance = join(this.folder, "instances/default");
    for (const part of ["config", "files", "log", "tmp"]) mkdirSync(join(instance, part), { recursive: true });
    const production = { adapter: "sqlite3", database: join(instance, "redmine.db"), timeout: 10_000 };
    writeFileSync(join(instance, "config/database.yml"), JSON.stringify({ production }));
    writeFileSync(join(instance, "config/secret_key.txt"), randomUUID());

    const { user, password } = this.credentials;
    await this.run(RUBY, join(import.meta.dirname, "redmine/seed.rb"), user, password);
    await this.serve(RUBY, "bin/rails", "server", "--using=webrick", "--binding=127.0.0.1", `--port=${this.port}`);
  }
}
