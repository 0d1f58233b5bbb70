// A web of several sites whose names all lead to one server on loopback, and a person who answers cards.
import { expect } from "vitest";
import type { Approval, Verdict } from "../../frontend/src/link/protocol.ts";
import { type Agent, type LiveClient, type PillionOptions, type Site, startPillion, until } from "../harness/index.ts";

export const SECRET = "The merger with Northwind closes on Friday";
export const PASSWORD = "Tr0ub4dor-and-3";
export const MAPPED = { chromiumArgs: ["--host-resolver-rules=MAP * 127.0.0.1"] };

/** A page of the site under another host's name. */
export const on = (host: string, url: string) => url.replace("127.0.0.1", host);

export const fill = (label: string, value: string) => ({ actions: [{ op: "set_value", label, value }] });

export async function startWeb(site: Site, options: PillionOptions = {}) {
  const settings = { ...MAPPED, searchUrl: on("search.example", site.url("/search?q=%s")), ...options.settings };
  const pillion = await startPillion({ kind: "own", ...options, settings });
  const agent = await pillion.agent();
  return { pillion, agent, go: (url: string) => agent.ok("browser_navigate", { url }) };
}

/** Types a password on mail.example, and opens its inbox. */
export async function signInAndRead(site: Site, agent: Agent, inbox = `<h1>Inbox</h1><p>${SECRET}</p>`) {
  const url = on("mail.example", site.page(inbox));
  await agent.ok("browser_navigate", {
    url: on("mail.example", site.page("<input type=password aria-label=Password>")),
  });
  await agent.ok("browser_act", fill("Password", PASSWORD));
  return { url, read: await agent.ok("browser_navigate", { url }) };
}

/** Waits for the one open card, answers it, and returns what it asked. */
export async function answer(viewer: LiveClient, choice: Verdict["answer"]): Promise<Approval> {
  const asked = await until("a card", () => viewer.state?.approvals[0]);
  expect(viewer.state?.approvals).toHaveLength(1);
  await viewer.ask("approve", { id: asked.id, answer: choice });
  await until("the card to go", () => !viewer.state?.approvals.some(({ id }) => id === asked.id));
  return asked;
}
