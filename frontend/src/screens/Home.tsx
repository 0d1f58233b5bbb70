import { Bot, Search } from "lucide-preact";
import { useRef } from "preact/hooks";
import { focusPage, navigate } from "../actions";
import { attempt, phone, setup, state } from "../store";
import { t } from "../text";
import { useKeptFocus } from "../ui/focus";
import { submitted } from "../ui/form";
import { ConnectAgent } from "./Hosts";

/** The new-tab page. Until an agent has come, it also shows how to connect one. */
export function Home() {
  const agents = state.value?.agents ?? [];
  const firstRun = agents.length === 0 && !state.value?.timeline;
  const connected = [...new Set([...agents.map(({ name }) => name), ...(setup.value?.clients ?? [])])];
  const screen = useRef<HTMLDivElement>(null);
  useKeptFocus(screen);
  return (
    <div ref={screen} class="screen">
      <div class="home">
        <h2>
          <img src="./icon.svg" alt="" width={48} height={48} />
          Pillion
        </h2>
        <form
          class="address large"
          onSubmit={submitted((field) => {
            attempt(navigate(field("words")));
            if (!phone.value) focusPage();
          })}
        >
          <Search size={18} />
          <input
            name="words"
            aria-label={t("Search or type an address")}
            placeholder={t("Search or type an address")}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
          />
        </form>
        {connected.length > 0 && (
          <p class="connected">
            <Bot size={16} />
            {t("Connected: {agents}", { agents: connected.join(", ") })}
          </p>
        )}
        {firstRun && setup.value && (
          <section class="panel">
            <h3>{t("Connect an agent")}</h3>
            <ConnectAgent />
          </section>
        )}
      </div>
    </div>
  );
}
