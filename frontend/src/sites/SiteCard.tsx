// Bringing a site's sign-in from the person's own browser, step by step, and deleting a site's cookies.
import { useSignal } from "@preact/signals";
import { Cookie, Import } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Arrived, Brought, SiteMenu, Tab } from "../link/protocol";
import { ask, tell } from "../link/socket";
import { AddExtension } from "../screens/Extension";
import { attempt, setup, state, tabs } from "../store";
import { t } from "../text";
import { explain } from "../text/explain";
import { Problem } from "../ui/Problem";
import { closeSiteCard, siteCard, undo } from "./state";

/** For a request for help, which is most often for a sign-in. */
export function BringButton({ tab }: { tab: Tab }) {
  const inOwnBrowser = setup.value?.profiles.some(({ name }) => name === tab.browser);
  if (!setup.value || inOwnBrowser || !/^https?:/.test(tab.url)) return null;
  const open = async () => {
    siteCard.value = { kind: "bring", tab: tab.id, menu: await ask("siteMenu", {}) };
  };
  return (
    <button type="button" onClick={() => attempt(open())}>
      {t("Use my Chrome’s sign-in")}
    </button>
  );
}

export function SiteCard() {
  const card = siteCard.value;
  if (!card || !tabs.value.some(({ id }) => id === card.tab)) return null;
  const key = `${card.tab} ${card.menu.sites}`;
  // It is hidden, not removed, while another tab is viewed, so that it goes on waiting.
  return (
    <div hidden={card.tab !== state.value?.viewed}>
      {card.kind === "bring" ? <Bring key={key} {...card} /> : <Delete tab={card.tab} site={card.menu.shown} />}
    </div>
  );
}

function Frame({ title, icon, children }: { title: string; icon: ComponentChildren; children: ComponentChildren }) {
  const card = useRef<HTMLElement>(null);
  // The person opened it, so it may take the focus. It takes it back when a step's button goes.
  useLayoutEffect(() => card.current?.focus(), []);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) card.current?.focus();
  });
  return (
    <section
      ref={card}
      class="card site"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && closeSiteCard()}
    >
      <h2>
        {icon}
        {title}
      </h2>
      {children}
    </section>
  );
}

function Actions({ close = t("Cancel"), children }: { close?: string; children?: ComponentChildren }) {
  return (
    <div class="actions">
      <button type="button" onClick={closeSiteCard}>
        {close}
      </button>
      {children}
    </div>
  );
}

function Delete({ tab, site }: { tab: string; site: string }) {
  return (
    <Frame title={t("Delete the cookies of {site}?", { site })} icon={<Cookie size={18} />}>
      <p>{t("This signs you and your agents out of it in Pillion, and empties the page’s local storage.")}</p>
      <Actions>
        <button
          type="button"
          class="primary"
          onClick={() => attempt(ask("deleteCookies", { site }, tab).then(closeSiteCard))}
        >
          {t("Delete")}
        </button>
      </Actions>
    </Frame>
  );
}

function Bring({ tab, menu }: { tab: string; menu: SiteMenu }) {
  const paired = setup.value?.profiles ?? [];
  const usable = paired.filter(({ connected, problem }) => connected && !problem);
  const chosenId = useSignal("");
  const from = usable.find(({ id }) => id === chosenId.value) ?? usable[0];
  // A provider's sign-in opens far more than one site, so it is the person's choice.
  const sites = useSignal(menu.sites.slice(0, 1));
  const waiting = useSignal(false);
  const problem = useSignal("");
  const arrived = useSignal<Arrived | undefined>();
  useEffect(() => () => tell("stopBringing", {}), []);

  const bring = async (wanted: string[]) => {
    [waiting.value, problem.value] = [true, ""];
    try {
      const now = await ask("bringSignIn", { from: from?.id ?? "", sites: wanted }, tab);
      arrived.value = { ...now, brought: [...(arrived.value?.brought ?? []), ...now.brought] };
    } catch (error) {
      problem.value = explain(error);
    }
    waiting.value = false;
  };
  const toggle = (site: string) => () => {
    sites.value = menu.sites.filter((one) => (one === site) !== sites.value.includes(one));
  };
  const step = () => {
    if (waiting.value) return <Waiting browser={from?.name ?? ""} />;
    if (arrived.value) return <Outcome tab={tab} {...arrived.value} bring={bring} />;
    if (!from) return <Unconnected names={paired.map(({ name }) => name)} />;
    return (
      <>
        <p>
          {t(
            "Pillion copies the site’s cookies and local storage, in place of those that it has. Agents can then act there as you.",
          )}
        </p>
        {menu.sites.map((site, at) => (
          <label key={site} class="actions choice">
            <input type="checkbox" checked={sites.value.includes(site)} onChange={toggle(site)} />
            {at === 0 ? site : t("{site}, where it sent you to sign in", { site })}
          </label>
        ))}
        {usable.length > 1 && (
          <select
            aria-label={t("Browser")}
            value={from.id}
            onChange={({ currentTarget }) => {
              chosenId.value = currentTarget.value;
            }}
          >
            {usable.map(({ id, name }) => (
              <option key={id} value={id}>{`${name} (${id})`}</option>
            ))}
          </select>
        )}
        <Actions>
          <button type="button" class="primary" disabled={sites.value.length === 0} onClick={() => bring(sites.value)}>
            {t("Ask in {browser}", { browser: from.name })}
          </button>
        </Actions>
      </>
    );
  };
  return (
    <Frame title={t("Use my Chrome’s sign-in")} icon={<Import size={18} />}>
      <Problem text={problem.value} />
      {step()}
    </Frame>
  );
}

function Unconnected({ names }: { names: string[] }) {
  return (
    <>
      {names.length > 0 ? (
        <p>{t("Open {browser}, with the Pillion extension on and up to date.", { browser: names.join(" / ") })}</p>
      ) : (
        <>
          <p>{t("First pair your Chrome or Edge with Pillion. That is needed only once.")}</p>
          <AddExtension />
        </>
      )}
      <Actions />
    </>
  );
}

function Waiting({ browser }: { browser: string }) {
  return (
    <>
      <p class="actions choice">
        <span class="spinner" />
        {t("Answer in the window that {browser} has opened.", { browser })}
      </p>
      <Actions />
    </>
  );
}

const isEmpty = ({ cookies, items }: Brought) => cookies + items === 0;

function wordsFor(brought: Brought): string {
  const lost = brought.refused > 0 ? ` ${t("Cookies that Pillion’s browser refused: {refused}.", { ...brought })}` : "";
  const phrase = isEmpty(brought)
    ? "Your browser has nothing for {site}. Sign in there first."
    : "Copied for {site}: cookies ({cookies}) and stored items ({items}).";
  return t(phrase, { ...brought }) + lost;
}

function Outcome({ tab, brought, menu, bring }: Arrived & { tab: string; bring(sites: string[]): void }) {
  const changed = brought.filter((one) => !isEmpty(one)).map(({ site }) => site);
  const next = brought.some(({ site }) => site === menu.shown) ? "" : menu.shown;
  return (
    <>
      {brought.map((one) => (
        <p key={one.site}>{wordsFor(one)}</p>
      ))}
      {next && <p>{t("The tab shows {site}, which may need your sign-in too.", { site: next })}</p>}
      {!next && changed.length > 0 && <p class="quiet">{t("Check that the page shows you as signed in.")}</p>}
      <Actions close={t("Done")}>
        {changed.length > 0 && (
          <button type="button" onClick={() => attempt(undo(tab, changed))}>
            {t("Undo")}
          </button>
        )}
        {next && (
          <button type="button" class="primary" onClick={() => bring([next])}>
            {t("Use it for {site}", { site: next })}
          </button>
        )}
      </Actions>
    </>
  );
}
