import { expect, test } from "vitest";
import { until, usePillion } from "../harness/index.ts";
import { withSaw } from "../harness/site.ts";

const { pillion, site } = usePillion({ kind: "own" });

// Chromium enlarges the view to draw a still at another density than it started with, and a navigation can leave it so.
test("clicks land where they were made on a page that came in during a sharp frame", async () => {
  const viewer = await (await pillion.live()).look(1000, 700, 1);
  await viewer.ask("newTab", { url: "", background: false });
  await viewer.look(1000, 700, 2);

  const pages = 12;
  for (let n = 1; n <= pages; n++) {
    const html =
      withSaw(`<body style="height:100vh;margin:0" onmousedown="saw('down', event.clientX + ',' + event.clientY)">
      <script>requestAnimationFrame(() => requestAnimationFrame(() => saw("drawn", ${n})))</script>`);
    // A still starts 150 ms after the last frame. These delays bring pages in before, during and after it.
    const url = site.route(`/late-${n}`, (_, response) => {
      setTimeout(() => response.setHeader("Content-Type", "text/html").end(html), 30 * n);
    });
    await viewer.ask("closeTab", { tab: "" });
    await viewer.ask("newTab", { url, background: false });
    await site.saw("drawn", n);
    // Chromium drops input until a new page has been shown.
    await until("the click", () => {
      viewer.click(400, 300);
      return until("the click", () => site.seen("down").length >= n, 5000).catch(() => false);
    });
  }
  expect(new Set(site.seen("down"))).toEqual(new Set(["400,300"]));
  viewer.close();
});
