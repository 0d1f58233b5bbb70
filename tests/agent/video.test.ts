import { expect, test } from "vitest";
import { kindName, tabOf } from "../harness/index.ts";
import { useBrowsing } from "./browsing.ts";

const { pillion, agent, site, open, inPage } = useBrowsing();

/** A page that takes its colour from the server, and reports once it has shown that for a second's frames. */
const PAINTED = `<body><p id="clock"></p><script>let frames = 0;
  new EventSource("/colour").onmessage = ({ data }) => { document.body.style.background = data; frames = 0 };
  (function draw() { clock.textContent = ++frames; if (frames === 40) saw(document.body.style.background); requestAnimationFrame(draw) })()</script>`;

/** Plays a file in the browser, and names the colours in its middle. */
const coloursIn = (file: string) =>
  inPage(`(async () => {
    const video = document.createElement("video"), seen = new Set(), canvas = new OffscreenCanvas(1, 1).getContext("2d");
    video.src = URL.createObjectURL(await (await fetch("/saved/${file}")).blob());
    await new Promise((done, fail) => { video.onloadeddata = done; video.onerror = () => fail(video.error.message) });
    for (let time = 0.01; time < video.duration; time += 0.1) {
      await new Promise((done) => { video.onseeked = done; video.currentTime = time });
      canvas.drawImage(video, -video.videoWidth / 2, -video.videoHeight / 2);
      const [r, g, b] = canvas.getImageData(0, 0, 1, 1).data;
      if (r + g + b < 400) seen.add(r > 200 ? "red" : g > 200 ? "lime" : b > 200 ? "blue" : "black");
    }
    return [...seen];
  })()`);

test("a video plays, and has nothing of the time that the person held the tab", async () => {
  const colours = site.hold("/colour");
  const tab = tabOf(await open(PAINTED));
  if (kindName === "extension") {
    expect(await agent.fails("browser_files", { action: "video_start" })).toMatch(/^NOT_ALLOWED: .*screenshots/);
    return;
  }
  const stream = (await colours).setHeader("Content-Type", "text/event-stream");
  const paint = async (colour: string) => {
    stream.write(`data: ${colour}\n\n`);
    await site.saw(colour);
  };
  await agent.ok("browser_files", { action: "video_start" });
  expect(await agent.fails("browser_files", { action: "video_start" })).toContain("already");
  await paint("red");
  const live = await (await pillion.live()).view(tab);
  await live.ask("takeOver", {});
  await paint("lime");
  await paint("blue");
  await live.ask("handBack", { note: "" });
  await paint("black");
  expect(await agent.fails("browser_files", { action: "video_stop", path: "../outside.mp4" })).toContain("is kept");
  expect(await agent.ok("browser_files", { action: "video_stop", path: "tab.mp4" })).toMatch(
    /tab\.mp4 .*\n.*tab-2\.mp4/,
  );
  expect(await agent.fails("browser_files", { action: "video_stop" })).toContain("no video");

  site.folder("/saved/", agent.workDir);
  await open("<p>Player");
  expect(await coloursIn("tab.mp4")).toEqual(["red"]);
  expect(await coloursIn("tab-2.mp4")).toSatisfy((seen: string[]) => seen.includes("black") && !seen.includes("lime"));
});
