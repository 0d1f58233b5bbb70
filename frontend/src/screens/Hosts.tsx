import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Host, HostList } from "../link/protocol";
import { ask, link } from "../link/socket";
import { setup } from "../store";
import { type Phrase, t } from "../text";
import { explain, say } from "../text/explain";
import { BusyButton, useBusy } from "../ui/BusyButton";
import { Copyable } from "../ui/Copyable";
import { Problem } from "../ui/Problem";

// Shared, because the settings open over the first page and both show it.
const list = signal<HostList | undefined>();
const listProblem = signal("");

async function load(): Promise<void> {
  try {
    [list.value, listProblem.value] = [await ask("hosts", {}), ""];
  } catch (error) {
    listProblem.value = explain(error);
  }
}

/** The hosts on this computer, each with a button, and the command for any other. */
export function ConnectAgent() {
  useEffect(() => {
    if (link.value !== "open") return;
    void load();
    // The person may have left to install a host, or to correct its file.
    const onFocus = () => void load();
    addEventListener("focus", onFocus);
    return () => removeEventListener("focus", onFocus);
  }, [link.value, String(setup.value?.clients)]);
  const found = list.value?.hosts.filter(({ installed }) => installed) ?? [];
  return (
    <>
      {found.map((host) => (
        <HostRow key={host.id} {...host} />
      ))}
      <div class="connect">
        <Problem text={listProblem.value} />
        {list.value &&
          (found.length > 0 ? (
            <details>
              <summary>{t("Another agent")}</summary>
              <ByCommand {...list.value} />
            </details>
          ) : (
            <ByCommand {...list.value} />
          ))}
        <p>{t("Then ask it to browse. You watch here, and can take over at any moment.")}</p>
      </div>
    </>
  );
}

function HostRow({ id, name, next, configured, running, changes, problem, why }: Host) {
  const setUp = (remove: boolean) => () => ask("setUpHost", { id, remove }).finally(load);
  const connect = useBusy(setUp(false));
  const ready = configured && changes.length === 0 && !problem;
  return (
    <section class="row host" aria-label={name}>
      <div class="words">
        <span>{name}</span>
        <small role="status" class={configured && running ? "running" : ""}>
          {configured && running ? t("Connected") : ready && `${t("Set up.")} ${t(next as Phrase)}`}
        </small>
      </div>
      {configured && <BusyButton label={t("Disconnect")} run={setUp(true)} />}
      {changes.length > 0 &&
        (connect.note || (
          <button type="button" class="primary" onClick={connect.start}>
            {t(configured ? "Update" : "Connect")}
          </button>
        ))}
      <Problem text={why ? say(why) : problem} />
      {changes.length > 0 && (
        <div class="changes">
          <small>{t("Pillion adds itself to these files, and keeps the rest of them:")}</small>
          {changes.map(({ path, text }) => (
            <details key={path}>
              <summary>{path}</summary>
              <pre>{text}</pre>
            </details>
          ))}
        </div>
      )}
    </section>
  );
}

function ByCommand({ hosts, server }: HostList) {
  const chosen = useSignal(hosts.find(({ installed }) => !installed)?.id ?? "");
  const command = hosts.find(({ id }) => id === chosen.value)?.command;
  return (
    <div class="by-command">
      <div class="choices">
        {[...hosts.filter(({ installed }) => !installed), { id: "", name: t("Other") }].map(({ id, name }) => (
          <button
            key={id}
            type="button"
            aria-pressed={id === chosen.value}
            onClick={() => {
              chosen.value = id;
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <p>
        {t(
          command
            ? "Run this in a terminal, then restart your agent:"
            : "Add this command to your agent as an MCP server:",
        )}
      </p>
      <Copyable text={command ?? server} />
    </div>
  );
}
