import { useSignal } from "@preact/signals";
import { Bot, Eye, MessageCircleQuestion, Users } from "lucide-preact";
import { focusPage, follow, viewTab } from "../actions";
import { tell } from "../link/socket";
import { following, phone, state, tab, tabs } from "../store";
import { t } from "../text";
import { doing } from "../text/verbs";
import { IconButton } from "../ui/IconButton";
import { type Groups, Menu } from "../ui/Menu";
import { boxOf, Popover } from "../ui/Popover";

/** Says who is doing what, in other tabs and in this one, and offers to step in. */
export function AgentLine() {
  return (
    <>
      <AgentMenu />
      <Elsewhere />
      <Here />
    </>
  );
}

function Here() {
  const { activity, owner, held } = tab.value ?? {};
  const agent = activity?.agent || owner;
  if (!agent || held) return null;
  const text = activity ? `${agent} ${doing(activity.verb, activity.object)}` : t("Used by {agent}", { agent });
  const takeOver = () => {
    tell("takeOver", {});
    if (!phone.value) focusPage();
  };
  // A new button for each agent, so that a click meant for one never stops the next.
  return (
    <Line
      key={agent}
      agent={agent}
      kind={activity ? "driving" : ""}
      text={text}
      action={t("Take over")}
      run={takeOver}
    />
  );
}

function Elsewhere() {
  const current = tab.value;
  const shown = current?.ask;
  const request = state.value?.requests.find(({ agent, tab }) => agent !== shown?.agent || tab !== shown.tab);
  if (request) {
    const text = t("{agent} needs your help", { agent: request.agent });
    return <Line key={request.tab} kind="yours" text={text} action={t("Show")} run={() => viewTab(request.tab)} />;
  }
  const agent = tabs.value.find((other) => other !== current && other.activity)?.activity?.agent;
  if (!agent) return null;
  const text = t("{agent} is working in another tab", { agent });
  return <Line key={agent} kind="driving" text={text} action={t("Follow")} run={() => follow(agent)} />;
}

/** Lists every agent and request, where the lines have no room for them all. */
function AgentMenu() {
  const open = useSignal(false);
  const setOpen = (to: boolean) => () => {
    open.value = to;
  };
  const { agents = [], requests = [] } = state.value ?? {};
  const browsing = agents.filter((agent) => agent.tab);
  if (browsing.length < 2 && requests.length < 2) return null;
  const groups: Groups = [
    requests.map(({ agent, tab }) => ({
      label: t("{agent} needs your help", { agent }),
      hint: tabs.value.find(({ id }) => id === tab)?.title.slice(0, 24),
      icon: MessageCircleQuestion,
      run: () => viewTab(tab),
    })),
    browsing.map(({ name: agent }) => ({
      ...(agent === following.value
        ? { label: t("Following {agent}", { agent }), icon: Eye }
        : { label: t("Follow {agent}", { agent }), icon: Bot }),
      run: () => follow(agent),
    })),
  ];
  return (
    <>
      <IconButton id="agents" icon={Users} label={t("All agents")} aria-expanded={open.value} onClick={setOpen(true)} />
      {open.value && (
        <Popover anchor={boxOf("agents")} label={t("All agents")} onClose={setOpen(false)}>
          <Menu label={t("All agents")} groups={groups} onClose={setOpen(false)} />
        </Popover>
      )}
    </>
  );
}

interface LineProps {
  /** The agent of the viewed tab, which is marked while the view stays with it. */
  agent?: string;
  kind: string;
  text: string;
  action: string;
  run(): void;
}

function Line({ agent, kind, text, action, run }: LineProps) {
  return (
    <div class={`agent ${kind}`}>
      {agent && agent === following.value ? (
        <strong
          class="followed"
          role="img"
          aria-label={t("Following {agent}", { agent })}
          title={t("Following {agent}", { agent })}
        >
          <Eye size={16} />
          <small>{t("Following")}</small>
        </strong>
      ) : (
        <Bot size={16} />
      )}
      <span role="status" title={text}>
        {text}
      </span>
      <button type="button" onClick={run}>
        {action}
      </button>
    </div>
  );
}
