import { setTimeout as pause } from "node:timers/promises";
import { decode } from "jpeg-js";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { type Frame, type LiveClient, until, usePillion } from "../harness/index.ts";

const { pillion, site, agent } = usePillion({ kind: "own" });
beforeEach(async () => (await (await pillion.live()).closeEveryTab()).close());

const MOVING = `<body><script>
  let n = 0, stopped = false;
  onclick = () => { stopped = true; };
  (function draw() {
    document.body.style.background = stopped ? "#0f0" : "rgb(" + (n++ * 7) % 256 + ",0,0)";
    if (!stopped) requestAnimationFrame(draw);
  })();
</script>`;
const SIZED = `<script>(onresize = () => saw("size", [innerWidth, innerHeight]))()</script>`;

async function open(): Promise<LiveClient> {
  const viewer = await pillion.live();
  onTestFinished(() => viewer.close());
  return viewer;
}

function isGreen(frame: Frame | undefined): boolean {
  const [red = 255, green = 0] = frame ? decode(frame.jpeg).data : [];
  return red < 20 && green > 235;
}

/** Only time can show that nothing happens. */
async function expectNoMoreFrames(viewer: LiveClient): Promise<void> {
  await until("frames to stop", async () => {
    const before = viewer.frames.length;
    await pause(1000);
    return viewer.frames.length === before;
  });
}

test.each([1, 2])(
  "a still page ends in one sharp frame at scale %d, which a new viewer gets at once",
  async (scale) => {
    const first = await (await open()).look(400, 300, scale);
    await first.ask("navigate", { input: site.page(`<body style="background:#0f0"><p style="margin:40px">Still`) });
    await until("a sharp frame", () => first.frames.at(-1)?.sharp && isGreen(first.frames.at(-1)));
    await expectNoMoreFrames(first);
    const last = first.frames.at(-1) as Frame;
    expect([last.sharp, decode(last.jpeg).width]).toEqual([true, 400 * scale]);

    const second = await (await open()).look(400, 300, scale);
    expect((await until("a frame", () => second.frames[0])).jpeg.equals(last.jpeg)).toBe(true);
  },
);

test("a stalled viewer is sent two frames, holds nobody up, and resumes with the newest", async () => {
  const [quick, stalled] = [await (await open()).look(400, 300), await open()];
  stalled.draws = false;
  await quick.ask("navigate", { input: site.page(MOVING) });
  await stalled.look(400, 300);
  await until("the stalled viewer's frames", () => stalled.frames.length === 2);
  const before = quick.frames.length;
  await until("more frames", () => quick.frames.length > before + 15);
  quick.click(20, 20);
  await until("the last picture", () => isGreen(quick.frames.at(-1)));
  expect(stalled.frames.length).toBe(2);
  stalled.tell("drawn", {});
  expect(isGreen(await until("the next frame", () => stalled.frames[2]))).toBe(true);
});

test("a hidden viewer gets no frames, and a visible one only those of its tab", async () => {
  const [hidden, viewer] = [await open(), await (await open()).look(400, 300)];
  await viewer.ask("navigate", { input: site.page(MOVING) });
  await until("frames", () => viewer.frames.length > 3);
  await viewer.ask("newTab", { url: site.page(`<body style="background:#0f0">`), background: false });
  await until("the new tab's picture", () => isGreen(viewer.frames.at(-1)));
  await expectNoMoreFrames(viewer);
  expect(viewer.frames.at(-1)?.tab).toBe(viewer.state?.viewed);
  expect(hidden.frames).toEqual([]);
});

test("the last viewer resized sets the viewport, an agent's emulation outranks it, and frames are capped", async () => {
  const [one, two] = [await (await open()).look(500, 400), await open()];
  await one.ask("navigate", { input: site.page(SIZED) });
  await site.saw("size", [500, 400]);
  await two.look(640, 480);
  await site.saw("size", [640, 480]);
  await one.look(1600, 1000, 3);
  await site.saw("size", [1600, 1000]);
  const sharp = await until("a sharp frame", () => one.frames.find((frame) => frame.sharp && frame.width === 1600));
  expect(decode(sharp.jpeg)).toMatchObject({ width: 2560, height: 1600 });

  await agent.ok("browser_emulate", { width: 320, height: 240 });
  await two.look(700, 500);
  await until("the emulated size", () => two.frames.at(-1)?.width === 320);
  expect(site.seen("size").at(-1)).toEqual([320, 240]);
  await agent.ok("browser_emulate", { reset: true });
  await site.saw("size", [700, 500]);
});

test("bad messages get a reason, an oversized one ends the connection, and Pillion carries on", async () => {
  const viewer = await open();
  await expect(viewer.ask("nothing" as "drawn", {})).rejects.toThrow("no command named “nothing”");
  await expect(viewer.ask("resize", { width: "wide" } as never)).rejects.toThrow("arguments of resize");
  await expect(viewer.look(1e6, 5)).rejects.toThrow("not the size of a screen");
  const chunk = { name: "a.txt", data: btoa("four") };
  await expect(viewer.ask("upload", { ...chunk, id: 1, size: 5 * 2 ** 30 })).rejects.toThrow("4 GiB");
  await expect(viewer.ask("readDownload", { id: "../keys.json", offset: 0 })).rejects.toThrow("no longer listed");

  const closed = new Promise((resolve) => viewer.socket.on("close", resolve).on("error", () => {}));
  viewer.tell("text", { text: "x".repeat(9 * 2 ** 20) });
  await closed;
  expect((await open()).state?.tabs).toEqual([]);
});
