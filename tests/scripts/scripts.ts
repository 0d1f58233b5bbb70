import { useBrowsing } from "../agent/browsing.ts";
import type { Args, PillionOptions } from "../harness/index.ts";

export function useScripts(options?: PillionOptions) {
  const browsing = useBrowsing(options);
  const run = (code: string, args: Args = {}) => browsing.agent.ok("browser_run", { code, ...args });
  return {
    ...browsing,
    run,
    /** The reply of a script that must fail. */
    stopped: (code: string, args: Args = {}) => browsing.agent.fails("browser_run", { code, ...args }),
    /** What a script returns. */
    result: async (code: string, params?: Args) =>
      JSON.parse(/^returned: (.*)$/m.exec(await run(code, { params, reply: "brief" }))?.[1] ?? "null"),
  };
}
