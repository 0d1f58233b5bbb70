// The site's menu, at the start of the address bar.
import { useSignal } from "@preact/signals";
import { Cookie, Import, Info, Lock, TriangleAlert, Undo2 } from "lucide-preact";
import type { SiteMenu as Choices, Tab } from "../link/protocol";
import { ask } from "../link/socket";
import { attempt, setup } from "../store";
import { t } from "../text";
import { type Groups, Menu } from "../ui/Menu";
import { boxOf, Popover } from "../ui/Popover";
import { siteCard, undo } from "./state";
import "../styles/sites.css";

const local = /^http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?\//;

function securityOf({ url, badCertificate, loadError }: Tab) {
  if (badCertificate || (url.startsWith("http:") && !local.test(url)))
    return { icon: <TriangleAlert size={15} />, label: t("Not secure"), warns: true };
  return url.startsWith("https:") && !loadError
    ? { icon: <Lock size={14} />, label: t("Connection is secure") }
    : { icon: <Info size={15} />, label: t("Not an encrypted page") };
}

function groupsOf(tab: string, menu: Choices): Groups {
  const show = (kind: "bring" | "delete") => () => {
    siteCard.value = { kind, tab, menu };
  };
  return [
    [
      menu.sites.length > 0 && { label: t("Use my Chrome’s sign-in for this site…"), icon: Import, run: show("bring") },
      ...menu.undoable.map((site) => ({
        label: t("Undo the sign-in for {site}", { site }),
        icon: Undo2,
        run: () => attempt(undo(tab, [site])),
      })),
    ],
    [menu.shown && { label: t("Delete this site’s cookies…"), icon: Cookie, run: show("delete") }],
  ];
}

export function SiteMenu({ tab }: { tab: Tab }) {
  const groups = useSignal<Groups | undefined>();
  const open = async () => {
    groups.value = setup.value ? groupsOf(tab.id, await ask("siteMenu", {})) : [];
  };
  const close = () => {
    groups.value = undefined;
  };
  const { icon, label, warns } = securityOf(tab);
  return (
    <>
      <button
        type="button"
        id="site"
        class={tab.badCertificate ? "security broken" : "security"}
        aria-label={t("This site: {security}", { security: label })}
        title={label}
        aria-expanded={groups.value !== undefined}
        onClick={() => attempt(open())}
      >
        {icon}
        {warns && <span class="wide">{label}</span>}
      </button>
      {groups.value && (
        <Popover anchor={boxOf("site")} label={t("This site")} onClose={close}>
          <p class="site-security">{label}</p>
          {groups.value.flat().some(Boolean) && <Menu label={t("This site")} groups={groups.value} onClose={close} />}
        </Popover>
      )}
    </>
  );
}
