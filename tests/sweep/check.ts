import type { Args } from "../harness/agent.ts";
import type { Line } from "./lines.ts";
import type { Page } from "./page.ts";
import type { Random } from "./random.ts";

export interface Move {
  action: Args;
  /** The line that it aims at, whether by ref or by role and name. */
  line?: Line;
}

export interface Violation {
  /** Violations of one statement with the same kind are counted as one finding. */
  kind: string;
  evidence: string;
}

export interface Check {
  statement: string;
  /** Runs before the move. What it returns is given the move's reply. */
  watch(page: Page, move: Move, random: Random): Promise<(reply: string) => Promise<Violation[]>>;
}
