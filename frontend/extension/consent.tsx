// The question of lending.ts. The cookies are read here, since only a click may ask for the permission.
import { render } from "preact";
import type { Loan } from "./protocol";

const say = (key: string) => chrome.i18n.getMessage(key);
const sites = new URLSearchParams(location.search).getAll("site");
const sameSites: Record<string, string> = { no_restriction: "None", lax: "Lax", strict: "Strict" };

/** A partitioned cookie belongs to the site of the page around it. */
function isWanted({ domain, partitionKey }: chrome.cookies.Cookie): boolean {
  const host = partitionKey?.topLevelSite ? new URL(partitionKey.topLevelSite).hostname : domain;
  return sites.some((site) => `.${host}`.endsWith(`.${site}`));
}

function forProtocol(cookie: chrome.cookies.Cookie): object {
  const { name, value, domain, path, secure, httpOnly, partitionKey } = cookie;
  const [sameSite, expires] = [sameSites[cookie.sameSite], cookie.expirationDate ?? -1];
  return { name, value, domain, path, secure, httpOnly, sameSite, expires, partitionKey };
}

async function answer(allows: boolean): Promise<void> {
  const agreed = allows && (await chrome.permissions.request({ permissions: ["cookies"] }));
  // An empty key asks for every partition.
  const all = agreed ? await chrome.cookies.getAll({ partitionKey: {} }) : [];
  await chrome.runtime.sendMessage<Loan>({ agreed, cookies: all.filter(isWanted).map(forProtocol) });
}

document.documentElement.lang = chrome.i18n.getUILanguage().startsWith("zh") ? "zh-CN" : "en";
render(
  <main>
    <section>
      <h1>{say("lend")}</h1>
      {sites.map((site) => (
        <strong key={site}>{site}</strong>
      ))}
      <p>{say("lendHelp")}</p>
      <button type="button" class="action" onClick={() => answer(true)}>
        {say("allow")}
      </button>
      <button type="button" class="action plain" onClick={() => answer(false)}>
        {say("refuse")}
      </button>
    </section>
  </main>,
  document.body,
);
