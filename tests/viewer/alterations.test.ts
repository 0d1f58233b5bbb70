import { expect, test } from "vitest";
import { useViewer } from "./person.ts";

const { site, agent, arrive } = useViewer();

const ASKS = `<button id="ask" onclick="fetch('/search').then(({ status }) => saw('answer', [status, navigator.language]))">Ask</button>`;

test("the person sees what an agent has altered in their tab, can end it, and loses it with the turn", async () => {
  const person = await arrive();
  await person.visit(ASKS);
  const bar = person.role("region", "An agent has altered this tab");
  const alter = async () => {
    await agent.ok("browser_emulate", { locale: "de-DE" });
    await agent.ok("browser_mock", { url: "/search", status: 503 });
    await expect
      .poll(() => bar.getByRole("listitem").allTextContents())
      .toEqual(["Mocked /search → 503", "Locale de-DE"]);
  };
  const answer = async () => {
    site.forget();
    await agent.ok("browser_act", { actions: [{ op: "click", selector: "#ask" }] });
    return site.saw("answer");
  };
  await alter();
  expect(await answer()).toEqual([503, "de-DE"]);
  await person.audit("alterations");
  await person.press("Back to normal");
  await bar.waitFor({ state: "detached" });
  expect(await agent.ok("browser_snapshot")).toContain("The person ended this tab's mocks");

  await alter();
  await agent.ok("browser_manage", { action: "end_turn" });
  await bar.waitFor({ state: "detached" });
  expect(await answer()).toEqual([200, "en-US"]);
});
