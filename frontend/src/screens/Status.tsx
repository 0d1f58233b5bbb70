import { CloudOff, Frown, KeyRound, Moon, ShieldAlert } from "lucide-preact";
import type { VNode } from "preact";
import { closeTab, go } from "../actions";
import type { State, Tab } from "../link/protocol";
import { link, notPaired, tell } from "../link/socket";
import { hostOf, type Phrase, t } from "../text";
import { say } from "../text/explain";
import { StatusPage } from "../ui/StatusPage";
import { Home } from "./Home";
import { NoBrowser } from "./NoBrowser";

function Action({ label, run, primary }: { label: Phrase; run(): void; primary?: boolean }) {
  return (
    <button type="button" class={primary ? "primary" : ""} onClick={run}>
      {t(label)}
    </button>
  );
}

/** Shown until Pillion has answered, or when it refuses this viewer. */
export function Unlinked() {
  return (
    <main class="app">
      <h1 class="unseen">Pillion</h1>
      {link.value === "refused" ? (
        <StatusPage icon={KeyRound} title={t("This link does not open Pillion")}>
          <p>
            {notPaired.value
              ? t("This pairing code has expired or been used. Show a new QR code in Pillion’s settings.")
              : t("Run “pillion open --print” for a new link, or pair this device again under Settings, Sharing.")}
          </p>
        </StatusPage>
      ) : (
        <StatusPage title={t("Connecting to Pillion…")} />
      )}
    </main>
  );
}

const reload = go("reload");
const start = () => tell("startBrowser", {});

/** What stands in for the page's picture, if anything does. */
export function statusOf({ browser, profiles }: State, tab: Tab | undefined): VNode | undefined {
  const own = !tab?.browser || profiles.includes(tab.browser);
  if (own && ["missing", "failed"].includes(browser.phase)) return <NoBrowser {...browser} />;
  if (own && browser.phase === "starting") return <StatusPage title={t("Starting the browser…")} />;
  if (!tab || (tab.blank && !tab.crashed)) return <Home />;
  if (own && browser.phase === "closed") {
    return (
      <StatusPage icon={Moon} title={t("The browser is closed")}>
        <p>{t("It starts again, with your tabs, when you or an agent needs it.")}</p>
        <Action primary label="Start the browser" run={start} />
      </StatusPage>
    );
  }
  if (tab.crashed || tab.unavailable) {
    return (
      <StatusPage icon={Frown} title={tab.crashed ? t("This page crashed") : t("This tab cannot be shown")}>
        <p>{tab.unavailable ? say(tab.unavailable) : t("Your other tabs are not affected.")}</p>
        <div class="actions">
          <Action primary label="Reload" run={reload} />
          <Action label="Close tab" run={() => closeTab(tab.id)} />
        </div>
      </StatusPage>
    );
  }
  return tab.loadError ? <LoadFailed tab={tab} /> : undefined;
}

const causes: [RegExp, Phrase][] = [
  [/NAME_NOT_RESOLVED/, "No server has the name {site}. Check the spelling."],
  [/CONNECTION_REFUSED/, "{site} refused the connection."],
  [/HTTP_RESPONSE_CODE_FAILURE|INVALID_AUTH/, "{site} answered with an error and no page."],
  [/CACHE_MISS/, "This page came from a form. To see it again, the form must be sent again."],
  [/TOO_MANY_REDIRECTS/, "{site} redirects in a circle."],
  [/FILE_NOT_FOUND/, "The file has been moved or deleted."],
  [/TIMED_OUT/, "{site} took too long to answer."],
  [/INTERNET_DISCONNECTED/, "This computer is offline."],
  [/PROXY|TUNNEL|SOCKS/, "The proxy did not answer. Check it in Settings."],
];

function LoadFailed({ tab }: { tab: Tab }) {
  const site = hostOf(tab.url);
  if (tab.loadError.startsWith("net::ERR_CERT_")) {
    return (
      <StatusPage icon={ShieldAlert} title={t("Your connection is not private")}>
        <p>{t("The certificate of {site} is not trusted. Someone may be posing as that site.", { site })}</p>
        <code>{tab.loadError}</code>
        <div class="actions">
          <Action primary label="Back to safety" run={tab.canGoBack ? go("back") : () => closeTab(tab.id)} />
          <Action label="Continue to this site" run={() => tell("allowCertificate", {})} />
        </div>
      </StatusPage>
    );
  }
  const cause = causes.find(([pattern]) => pattern.test(tab.loadError))?.[1] ?? "{site} did not send the page.";
  return (
    <StatusPage icon={CloudOff} title={t("This page could not be loaded")}>
      <p>{t(cause, { site })}</p>
      <code>{tab.status >= 400 ? `HTTP ${tab.status}` : tab.loadError}</code>
      <Action primary label="Try again" run={reload} />
    </StatusPage>
  );
}
