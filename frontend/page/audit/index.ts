// axe-core, in a world of its own, so that only an audit pays for sending it.
import axe from "axe-core";
import type { Broken, None } from "../contract";
import { pack } from "../pack";
import type { Calls } from "./calls.generated";

// Each frame is audited by itself, so nothing may be asked of this one by message.
axe.configure({ allowedOrigins: [] });

const mostNamed = 200;

function causeOf({ any, all, none }: axe.NodeResult): string {
  // Where one of several remedies will do, the first is the usual one.
  return [...none, ...all, ...any.slice(0, 1)].map(({ message }) => message).join("; ");
}

async function audit(framed: boolean, rule: string, ...scope: Node[]) {
  const elements = scope.flatMap((node) => (node instanceof Element ? node : (node.parentElement ?? [])));
  const known = axe.getRules().some(({ ruleId }) => ruleId === rule);
  if (rule && !known) return { unknownRule: true };
  // A frame is a part of a page, and needs no title, language or landmarks of its own.
  const whole = framed ? [document.body ?? document.documentElement] : document;
  const results = await axe.run(elements.length > 0 ? elements : whole, {
    iframes: false,
    // It would fetch style sheets and media.
    preload: false,
    elementRef: true,
    selectors: false,
    resultTypes: ["violations", "incomplete"],
    ...(rule ? { runOnly: [rule] } : { rules: { region: { enabled: !framed }, "frame-tested": { enabled: false } } }),
  });
  const described = ({ id, impact, help, nodes }: axe.Result, named: number) => ({
    id,
    impact: impact ?? "",
    help,
    count: nodes.length,
    cases: nodes.slice(0, named).map((one) => ({ node: one.element, cause: causeOf(one) })),
  });
  return {
    version: axe.version,
    passed: results.passes.length,
    violations: results.violations.map((result) => described(result, mostNamed)),
    undecided: results.incomplete.map((result) => described(result, 0)),
  };
}

const questions = { audit };

export type Checked = None<Broken<typeof questions, Calls>>;

export async function ask(name: keyof typeof questions, ...args: unknown[]): Promise<[string, ...Node[]]> {
  return pack(await Reflect.apply(questions[name], undefined, args));
}
