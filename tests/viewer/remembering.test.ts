// What outlasts a restart, and what "Clear everything" deletes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });

test("a restart keeps the order of tabs, the viewed one, downloads and visits; clearing keeps only the tabs", async () => {
  let viewer = await (await pillion.live()).look();
  const titles = () => viewer.state?.tabs.map(({ title }) => title);
  const open = async (title: string) => {
    await viewer.ask("newTab", { url: site.page(`<title>${title}</title>`), background: false });
    await until(`${title} to load`, () => titles()?.includes(title));
    return viewer.state?.viewed ?? "";
  };
  const [first, second, third] = [await open("One"), await open("Two"), await open("Three")];
  const file = site.route("/report", (_, response) =>
    response.setHeader("Content-Disposition", "attachment; filename=report.txt").end("figures"),
  );
  await viewer.ask("navigate", { input: file });
  await until("the download", () => viewer.state?.downloads[0]?.state === "done");
  await viewer.ask("moveTab", { tab: third, before: first });
  await viewer.view(second);

  await pillion.cli("quit");
  await pillion.start();
  viewer = await (await pillion.live()).look();
  expect([titles(), viewer.state?.viewed]).toEqual([["Three", "One", "Two"], second]);
  const [download] = viewer.state?.downloads ?? [];
  expect(atob(await viewer.ask("readDownload", { id: download?.id ?? "", offset: 0 }))).toBe("figures");
  expect(await viewer.ask("suggest", { input: "three" })).toMatchObject([{ title: "Three" }]);

  await agent.ok("browser_navigate", { url: site.page("<title>Agent’s</title>"), newTab: true });
  await until("a picture", async () => (await viewer.ask("timeline", { limit: 9 })).some((step) => step.thumbnail));
  expect(await viewer.ask("suggest", { input: "agent" })).toEqual([]);
  await viewer.ask("closeTab", { tab: third });
  expect(viewer.state?.canReopen).toBe(true);
  await viewer.ask("clearData", {});
  expect(viewer.state).toMatchObject({ canReopen: false, downloads: [], timeline: 0 });
  expect(await viewer.ask("suggest", { input: "127" })).toEqual([]);
  const left = readdirSync(pillion.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const telling = left.filter(
    ({ parentPath, name }) =>
      name.endsWith(".jpg") || /Three|report\.txt/.test(readFileSync(join(parentPath, name), "latin1")),
  );
  expect(telling).toEqual([]);

  await viewer.ask("setSetting", { key: "restoreTabs", value: false });
  await viewer.ask("startBrowser", {});
  await viewer.ask("closeBrowser", {});
  expect(viewer.state?.tabs.map(({ id }) => id)).toEqual(expect.arrayContaining([first, second]));
  viewer.close();
});
