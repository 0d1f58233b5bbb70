// Builds each released commit once, into tests/output/releases.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../harness/pillion.ts";

/** The released commits, oldest first. Add each new release. */
export const RELEASES = ["cdb4b0d", "a591c2a"];

const folderOf = (commit: string) => join(ROOT, "tests/output/releases", commit);
export const programOf = (commit: string) => join(folderOf(commit), "pillion");
export const goNamesFileOf = (commit: string) => join(folderOf(commit), "go-names.txt");

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

/** The exported names of the backend package in a source tree, one a line. */
export function goNames(source: string): string {
  const compiled = run(source, "go", "list", "-export", "-f", "{{.Export}}", "./backend");
  return run(ROOT, "go", "run", "./tests/release/names", compiled);
}

function build(commit: string): void {
  const source = join(folderOf(commit), "source");
  rmSync(source, { recursive: true, force: true });
  mkdirSync(source, { recursive: true });
  try {
    run(ROOT, "git", "archive", "--output", join(source, "source.tar"), commit);
  } catch (cause) {
    throw new Error(`Cannot read the released commit ${commit}. In a shallow clone, run: git fetch --unshallow`, {
      cause,
    });
  }
  run(source, "tar", "-xf", "source.tar");
  run(source, "build/compile", "--windowless");
  writeFileSync(goNamesFileOf(commit), goNames(source));
  // The program comes last, because it marks the build as complete.
  renameSync(join(source, "build/bin/pillion"), programOf(commit));
  rmSync(source, { recursive: true });
}

export function builtProgramOf(commit: string): string {
  if (!existsSync(programOf(commit))) build(commit);
  return programOf(commit);
}

export function setup(): void {
  for (const commit of RELEASES) builtProgramOf(commit);
}
