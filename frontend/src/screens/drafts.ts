// What was typed into a setting and is not saved. It stays while the person looks elsewhere.
import { effect, signal } from "@preact/signals";
import type { Settings } from "../link/protocol";
import { ask } from "../link/socket";
import { notice, settingsSection, setup, state } from "../store";

type Name = keyof Settings;

interface Draft {
  text?: string;
  /** Set from a keystroke until the answer to saving it. */
  editing?: boolean;
  refusal?: { error: unknown; grounds: string };
}

const drafts = signal<Partial<Record<Name, Draft>>>({});

function keep(name: Name, draft: Draft): void {
  drafts.value = { ...drafts.value, [name]: draft };
}

let closings = 0;
effect(() => {
  if (!settingsSection.value) closings++;
});

/** A refusal may no longer be true once any of these has changed. */
function groundsOf(name: Name): string {
  return JSON.stringify([closings, setup.value?.settings[name], state.value?.settingsFile.mistakes]);
}

export function draftOf(name: Name) {
  const { text, editing, refusal } = drafts.value[name] ?? {};
  return { text, editing, error: refusal?.grounds === groundsOf(name) ? refusal.error : undefined };
}

export function editDraft(name: Name, text: string): void {
  keep(name, { text, editing: true });
}

export function dropDraft(name: Name): void {
  keep(name, {});
}

export async function saveSetting(name: Name, value: unknown): Promise<void> {
  const { text } = draftOf(name);
  let outcome: Draft = {};
  try {
    await ask("setSetting", { key: name, value });
  } catch (error) {
    outcome = { text, refusal: { error, grounds: groundsOf(name) } };
    if (!document.getElementById(`setting-${name}`)) notice.value = { error };
  }
  // The person may have typed on.
  if (draftOf(name).text === text) keep(name, outcome);
}
