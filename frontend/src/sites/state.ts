import { signal } from "@preact/signals";
import type { SiteMenu } from "../link/protocol";
import { ask } from "../link/socket";
import { notice } from "../store";
import { t } from "../text";

/** The card that the person has opened about a tab's site. */
export const siteCard = signal<{ kind: "bring" | "delete"; tab: string; menu: SiteMenu } | undefined>();

export function closeSiteCard(): void {
  siteCard.value = undefined;
}

export async function undo(tab: string, sites: string[]): Promise<void> {
  for (const site of sites) await ask("undoSignIn", { site }, tab);
  closeSiteCard();
  notice.value = { text: t("The cookies and storage of {site} are as they were before.", { site: sites.join(", ") }) };
}
