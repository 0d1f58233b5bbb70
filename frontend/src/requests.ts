// Announces pending requests outside the viewer's page: in its title, and as a web notification.
import { computed, effect, signal } from "@preact/signals";
import { inWindow } from "./link/native";
import { attempt, phone, state } from "./store";
import { t } from "./text";

const titles = {
  "": "{agent} asks to use a site",
  text: "{agent} asks to send text to another site",
  local: "{agent} asks to open a local address",
  flow: "{agent} asks to change your flow",
} as const;

const waiting = computed(() => [
  ...(state.value?.requests ?? []).map(({ agent, message }) => ({
    title: t("{agent} needs your help", { agent }),
    body: message,
  })),
  ...(state.value?.approvals ?? []).map(({ agent, site, signIn, topic }) => ({
    title: t(signIn ? "{agent} asks to use a saved sign-in" : titles[topic], { agent }),
    body: site,
  })),
]);

/** The window has the desktop's own notifications, and a phone's browser lets no plain page raise one. */
export const permission = signal(inWindow || phone.value ? "denied" : (window.Notification?.permission ?? "denied"));

export function askToNotify(): void {
  attempt(
    Notification.requestPermission().then((answer) => {
      permission.value = answer;
    }),
  );
}

export function announceRequests(): void {
  let announced: string[] = [];
  effect(() => {
    document.title = waiting.value[0] ? `${waiting.value[0].title} - Pillion` : "Pillion";
    const before = announced;
    announced = waiting.value.map(({ title, body }) => `${title}\n${body}`);
    const fresh = waiting.value.find((_, index) => !before.includes(announced[index] ?? ""));
    if (fresh && permission.value === "granted" && !document.hasFocus()) attempt(notify(fresh.title, fresh.body));
  });
}

async function notify(title: string, body: string): Promise<void> {
  new Notification(title, { body, tag: "request" }).onclick = () => focus();
}
