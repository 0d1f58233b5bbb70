import { useSignal } from "@preact/signals";
import {
  AppWindow,
  Bell,
  ClipboardPaste,
  ExternalLink,
  Hourglass,
  KeyRound,
  type LucideIcon,
  MapPin,
  Printer,
  ShieldAlert,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { go, print, setWindowMode } from "../actions";
import { copyText, locate, openApp, readText } from "../device";
import type { Granting, PermissionRequest } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt, settingsSection, setup, tab } from "../store";
import { hostOf, type Phrase, t } from "../text";

/** The viewed page's requests to the person. Unlike a dialog, these neither block the page nor take focus. */
export function PageCards() {
  const current = tab.value;
  if (!current || settingsSection.value) return null;
  return (
    <>
      {current.hung && <Hung key={current.id} />}
      {current.sealed && <Sealed site={current.sealed} />}
      {current.wishes.map((request) => (
        <PermissionCard key={request.id} tab={current.id} request={request} />
      ))}
    </>
  );
}

function Sealed({ site }: { site: string }) {
  return (
    <Notice icon={ShieldAlert} title={t("Your password was not typed")}>
      <p>{t("An agent’s script has run on {site}, and may have left something that could catch it.", { site })}</p>
      <div class="actions">
        <button type="button" class="primary" onClick={() => attempt(ask("cleanPage", {}))}>
          {t("Clean and reload")}
        </button>
      </div>
    </Notice>
  );
}

function Notice({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ComponentChildren }) {
  return (
    <section class="card" aria-label={title} onMouseDown={(event) => event.preventDefault()}>
      <h2>
        <Icon size={18} />
        {title}
      </h2>
      {children}
    </section>
  );
}

const askAgainAfter = 15_000;

function Hung() {
  const waiting = useSignal(false);
  const wait = (on: boolean) => () => {
    waiting.value = on;
  };
  useEffect(() => {
    const timer = setTimeout(wait(false), askAgainAfter);
    return () => clearTimeout(timer);
  }, [waiting.value]);
  if (waiting.value) return null;
  return (
    <Notice icon={Hourglass} title={t("This page is not responding")}>
      <p>{t("If it recovers, it gets your clicks and keys. Reloading drops them.")}</p>
      <div class="actions">
        <button type="button" onClick={wait(true)}>
          {t("Wait")}
        </button>
        <button type="button" class="primary" onClick={go("reload")}>
          {t("Reload page")}
        </button>
      </div>
    </Notice>
  );
}

interface Wording {
  icon: LucideIcon;
  title: Phrase;
  help?: Phrase;
  yes: Phrase;
  /** What the viewer's device does, or adds to the answer. */
  run?(url: string): Promise<Partial<Granting>> | undefined;
}

const needsWindow = (icon: LucideIcon, title: Phrase): Wording => ({
  icon,
  title,
  help: "That needs window mode, on the computer that runs Pillion. Pages load again when it starts.",
  yes: "Use window mode",
  run: () => void setWindowMode(true),
});

const wordings: Record<PermissionRequest["kind"], Wording> = {
  location: {
    icon: MapPin,
    title: "{site} wants to know your location",
    yes: "Allow",
    run: async () => ({ place: await locate() }),
  },
  notifications: {
    icon: Bell,
    title: "{site} wants to show notifications",
    help: "The viewer does not show a page’s notifications; window mode does.",
    yes: "Allow",
  },
  clipboard: {
    icon: ClipboardPaste,
    title: "{site} wants to read your clipboard",
    yes: "Allow once",
    run: async () => ({ clipboard: await readText() }),
  },
  app: {
    icon: ExternalLink,
    title: "{site} wants to open an application",
    yes: "Open",
    run: (url) => void openApp(url),
  },
  popup: { icon: AppWindow, title: "A pop-up from {site} was blocked", yes: "Open" },
  print: { icon: Printer, title: "{site} wants to print", yes: "Save as PDF", run: () => void print() },
  passkey: needsWindow(KeyRound, "{site} asks for a passkey"),
  picker: needsWindow(AppWindow, "{site} wants to open or save files directly"),
  screen: needsWindow(AppWindow, "{site} wants to share the screen"),
  payment: needsWindow(AppWindow, "{site} wants to show a payment sheet"),
  device: needsWindow(AppWindow, "{site} wants to connect to a device"),
};

function PermissionCard({ tab, request: { id, kind, origin, url } }: { tab: string; request: PermissionRequest }) {
  const { icon, title, help, yes, run } = wordings[kind];
  const busy = useSignal(false);
  const answer = (answer: Granting["answer"], more?: Partial<Granting>) =>
    ask("grantWish", { id, answer, ...more }, tab);
  const allow = async () => {
    busy.value = true;
    try {
      await answer("allow", await run?.(url));
    } finally {
      busy.value = false;
    }
  };
  return (
    <Notice icon={icon} title={t(title, { site: hostOf(origin) })}>
      {url && <p class="link">{url}</p>}
      {help && <p>{t(help)}</p>}
      <div class="actions">
        <button type="button" onClick={() => attempt(answer("block"))}>
          {t("Block")}
        </button>
        <button type="button" onClick={() => attempt(answer("dismiss"))}>
          {t("Not now")}
        </button>
        {kind === "app" && (
          <button type="button" onClick={() => attempt(copyText(url))}>
            {t("Copy")}
          </button>
        )}
        {(setup.value || yes !== "Use window mode") && (
          <button type="button" class="primary" disabled={busy.value} onClick={() => attempt(allow())}>
            {t(yes)}
          </button>
        )}
      </div>
    </Notice>
  );
}
