import type { Message, Settings } from "../link/protocol";
import { Refused } from "../link/socket";
import { fields } from "../screens/fields";
import { type Phrase, t } from ".";

/** A message of the backend's in the person's language, with settings named as on screen. */
export function say({ code, args, clauses = {} }: Message): string {
  const field = fields[args.setting as keyof Settings];
  const named = field && { setting: t(field.label), allowed: field.allowed ? t(field.allowed) : "" };
  const inner = Object.fromEntries(Object.entries(clauses).map(([slot, clause]) => [slot, say(clause)]));
  return t(code as Phrase, { ...args, ...inner, ...named }).trim();
}

/** Turns whatever a command or the device has thrown into a message. */
export function explain(error: unknown): string {
  if (error instanceof Refused) return say(error.why);
  if (error instanceof DOMException && error.name === "NotAllowedError") {
    return t("Your web browser did not allow that. Check its permissions for this page.");
  }
  return t("That did not work: {cause}", { cause: error instanceof Error ? error.message : String(error) });
}
