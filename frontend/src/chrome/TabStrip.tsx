import { useSignal } from "@preact/signals";
import { ArrowLeft, ArrowRight, Bot, Globe, Hand, MessageCircleQuestion, Plus, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { closeTab, focusPage, moveTab, newTab, viewTab } from "../actions";
import type { Tab } from "../link/protocol";
import { icons, phone, tabs, viewed } from "../store";
import { hostOf, t } from "../text";
import { IconButton } from "../ui/IconButton";
import { type Groups, Menu } from "../ui/Menu";
import { Popover } from "../ui/Popover";
import { dragTab } from "./dragTab";
import { PlaceBadge } from "./Places";
import { tabItems } from "./tabItems";

/** The name of a PDF, an image or another file that has no title. */
function fileOf(url: string): string | undefined {
  const name = URL.canParse(url) ? /\/([^/]+\.\w+)$/.exec(new URL(url).pathname)?.[1] : undefined;
  // Unlike decodeURIComponent, this tolerates a stray percent sign.
  return name && (new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? name);
}

function menuOf(id: string): Groups {
  const place = tabs.value.findIndex((tab) => tab.id === id);
  const last = tabs.value.length - 1;
  return [
    tabItems(id),
    [
      { label: t("Move left"), icon: ArrowLeft, disabled: place === 0, run: () => moveTab(id, place - 1) },
      { label: t("Move right"), icon: ArrowRight, disabled: place === last, run: () => moveTab(id, place + 1) },
    ],
    [{ label: t("Close tab"), icon: X, run: () => closeTab(id) }],
  ];
}

/** Most mice have no sideways wheel, and the strip has no scrollbar. */
function scrollAlong({ currentTarget, deltaY }: WheelEvent): void {
  (currentTarget as HTMLElement).scrollBy({ left: deltaY });
}

export function TabStrip() {
  const menu = useSignal<{ id: string; at: DOMRect } | undefined>();
  const openMenu = (id: string) => (event: MouseEvent) => {
    event.preventDefault();
    menu.value = { id, at: new DOMRect(event.clientX, event.clientY) };
  };
  const closeMenu = () => {
    menu.value = undefined;
  };
  const { id, at } = menu.value ?? {};
  useEffect(() => {
    document.querySelector(".tab.viewed")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [viewed.value]);
  return (
    <nav class="strip" aria-label={t("Tabs")}>
      <ul onWheel={scrollAlong}>
        {tabs.value.map((tab) => (
          <TabButton key={tab.id} tab={tab} onMenu={openMenu(tab.id)} />
        ))}
        {tabs.value.length === 0 && (
          <li class="tab viewed">
            <span class="face">
              <img src="./icon.svg" alt="" width={16} height={16} />
              {t("New tab")}
            </span>
          </li>
        )}
      </ul>
      <IconButton icon={Plus} label={t("New tab")} onClick={newTab} />
      {id && at && (
        <Popover anchor={() => at} label={t("Tab menu")} onClose={closeMenu}>
          <Menu label={t("Tab menu")} groups={menuOf(id)} onClose={closeMenu} />
        </Popover>
      )}
    </nav>
  );
}

function TabButton({ tab, onMenu }: { tab: Tab; onMenu(event: MouseEvent): void }) {
  const title = tab.blank || tab.url === "about:blank" ? t("New tab") : tab.title || fileOf(tab.url) || hostOf(tab.url);
  const isViewed = tab.id === viewed.value;
  return (
    <li
      class={isViewed ? "tab viewed" : "tab"}
      onContextMenu={onMenu}
      onPointerDown={(event) => dragTab(tab.id, event)}
      onAuxClick={({ button }) => button === 1 && closeTab(tab.id)}
    >
      <button
        type="button"
        class="face"
        title={[title, tab.browser].filter(Boolean).join("\n")}
        aria-current={isViewed && "page"}
        onClick={({ detail }) => {
          viewTab(tab.id);
          if (detail > 0 && !phone.value) focusPage();
        }}
      >
        <Favicon tab={tab} />
        <PlaceBadge tab={tab} />
        <span class="title">{title}</span>
        <Mark tab={tab} />
      </button>
      <IconButton icon={X} class="close" label={t("Close {title}", { title })} onClick={() => closeTab(tab.id)} />
    </li>
  );
}

function Favicon({ tab }: { tab: Tab }) {
  if (tab.loading) return <span class="spinner" role="img" aria-label={t("Loading")} />;
  const icon = tab.blank ? "./icon.svg" : icons.value[tab.id];
  return icon ? <img src={icon} draggable={false} alt="" width={16} height={16} /> : <Globe size={16} />;
}

function Mark({ tab }: { tab: Tab }) {
  const mark = (Icon: typeof Bot, kind: string, label: string) => (
    <span class={`mark ${kind}`} role="img" aria-label={label} title={label}>
      <Icon size={15} />
    </span>
  );
  if (tab.ask) return mark(MessageCircleQuestion, "yours", t("{agent} needs your help", { agent: tab.ask.agent }));
  if (tab.held) return mark(Hand, "yours", t("You are in control"));
  const agent = tab.activity?.agent || tab.owner;
  return agent ? mark(Bot, tab.activity ? "driving" : "", t("Used by {agent}", { agent })) : null;
}
