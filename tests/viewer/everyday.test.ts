// What people expect of any browser.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { until } from "../harness/index.ts";
import { LAYOUT, type Person, useViewer } from "./person.ts";

const { pillion, site, agent, arrive } = useViewer();

const ACTIVE_MATCH = [255, 150, 50];
const PDF_MATCH = [153, 193, 218];

/** The top of the marked match, in the page's pixels, or -1. It looks from `left` on. */
function markTop(person: Person, colour = ACTIVE_MATCH, left = 0): Promise<number> {
  return person.page.evaluate(
    ([wanted, left]) => {
      const canvas = document.getElementById("canvas") as HTMLCanvasElement;
      const probe = new OffscreenCanvas(canvas.width, canvas.height).getContext(
        "2d",
      ) as OffscreenCanvasRenderingContext2D;
      probe.drawImage(canvas, -left, 0);
      const { data } = probe.getImageData(0, 0, canvas.width, canvas.height);
      for (let at = 0; at < data.length; at += 4) {
        // The fringe of a letter can have the colour too, but for no more than a pixel or two.
        if (
          [0, 4, 8, 12].every((next) => wanted.every((level, i) => Math.abs(level - (data[at + next + i] ?? 0)) < 14))
        )
          return Math.floor(at / 4 / canvas.width);
      }
      return -1;
    },
    [colour, left] as const,
  );
}

async function savedBy(person: Person, act: () => Promise<void>): Promise<[name: string, content: Buffer]> {
  const [saved] = await Promise.all([person.page.waitForEvent("download"), act()]);
  return [saved.suggestedFilename(), readFileSync(await saved.path())];
}

test("find marks and counts the same matches, wherever they are", async () => {
  const person = await arrive();
  const frame = site.crossSite(site.page(`<body style="margin:0;font-size:24px">cafe`));
  const rows = [
    "Café",
    `<input value="a cafe" style="font-size:24px">`,
    `<div style="height:40px;overflow:auto"><p style="margin:900px 0">CAFE</div>`,
    `<span><template shadowrootmode="open">cafe</template></span>`,
    `<span><template shadowrootmode="closed">ca<b>fe</b></template></span>`,
    `<details><summary style="font-size:5px">More</summary>cafe</details>`,
    `<input placeholder="cafe" style="font-size:24px">`,
    `<input type="button" value="cafe" style="font-size:24px">`,
    `<textarea rows="1" style="font-size:24px">cafe</textarea>`,
    `<iframe src="${frame}" height="40"></iframe>`,
  ];
  await person.visit(`<body style="margin:0;font-size:24px">${rows.map((row) => `<div style="height:50px">${row}</div>`).join("")}
    <p hidden>cafe</p><span style="visibility:hidden">cafe</span><input type="password" value="cafe"><select><option>cafe</select>
    <a id="jump" href="#end" style="position:fixed;left:500px;top:300px">End</a>`);
  await person.keys("Control+f");
  await person.role("textbox", "Find in page").pressSequentially("cafe");
  const marks = async (row: number) => {
    await person.sees(`${row + 1}/${rows.length}`);
    await expect.poll(async () => Math.floor((await markTop(person)) / 50)).toBe(row);
  };
  for (const row of [...rows.keys(), 0, 1]) {
    await marks(row);
    await person.keys("Enter");
  }
  await marks(2);
  await person.click("jump");
  await expect.poll(() => person.address.inputValue()).toMatch(/#end$/);
  await person.press("Previous match");
  await marks(1);
  await person.press("Previous match");
  await marks(0);
  await person.press("Previous match");
  await marks(rows.length - 1);
  await person.press("Close the find bar");
  await expect.poll(() => markTop(person)).toBe(-1);
});

describe("the find bar", () => {
  const findField = (person: Person) => person.role("textbox", "Find in page");

  test("goes on from a click in the page, in a field, a shadow root or a frame", async () => {
    const person = await arrive();
    const frame = site.crossSite(site.page(`<body style="margin:0;font-size:24px">some words, cafe`));
    const rows = [
      "some words, cafe",
      "some words, cafe",
      `<input value="some words, cafe" style="font-size:24px">`,
      `<span><template shadowrootmode="open">some words, cafe</template></span>`,
      "some words, cafe",
      `<iframe src="${frame}" height="40" style="border:0"></iframe>`,
    ];
    await person.visit(`<body style="margin:0;font-size:24px">
      ${rows.map((row) => `<div style="height:50px">${row}</div>`).join("")}`);
    const marks = async (row: number) => {
      await expect.poll(async () => Math.floor((await markTop(person)) / 50)).toBe(row);
      await person.sees(`${row + 1}/${rows.length}`);
    };
    await person.click([20, 65]);
    await person.keys("Control+f");
    await findField(person).pressSequentially("cafe");
    await marks(1);
    for (const [row, button, marked] of [
      [4, "Next match", 4],
      [2, "Next match", 2],
      [1, "Previous match", 0],
      [3, "Next match", 3],
      [5, "Next match", 5],
      [0, "Previous match", 5],
      [3, "Previous match", 2],
    ] as const) {
      await person.click([20, row * 50 + 15]);
      await person.press(button);
      await marks(marked);
    }
  });

  test("closes at Escape wherever the focus is, unless the page takes that", async () => {
    const person = await arrive();
    await person.visit(`<p id="text">cafe</p><input id="own" onkeydown="saw('own', event.key); return false">`);
    const search = async () => {
      await person.menu(/^Find in page/);
      await findField(person).fill("cafe");
      await person.sees("1/1");
    };
    for (const leaveField of [() => person.press("Next match"), () => person.click("text")]) {
      await search();
      await leaveField();
      await person.keys("Escape");
      await findField(person).waitFor({ state: "detached" });
    }
    await search();
    await person.click("own");
    await person.keys("Escape", "x");
    await site.saw("own", "x");
    expect(await findField(person).count()).toBe(1);
  });

  test("leaves Ctrl+F to a page that has its own search, and loses nothing typed right after it", async () => {
    const person = await arrive();
    await person.visit(`<p>needle</p><input id="plain" oninput="saw('plain', value)"><input id="own" oninput="saw('own', value)"
      onkeydown="if (event.ctrlKey && event.key === 'f') { value = 'find '; return false }">`);
    await person.click("own");
    await person.keys("Control+f", ..."this");
    await site.saw("own", "find this");
    expect(await findField(person).count()).toBe(0);

    await person.click("plain");
    await person.keys("Control+f", ..."needle");
    await person.sees("1/1");
    expect(await findField(person).inputValue()).toBe("needle");
    await person.click("plain");
    await person.keys("!");
    await site.saw("plain", "!");
  });

  test("opens on a hung page", async () => {
    const person = await arrive();
    await person.visit(`<button id="hang" onclick="for (;;);">Hang</button>`);
    await person.click("hang");
    await person.keys("Control+f", ..."abc");
    await expect.poll(() => findField(person).inputValue()).toBe("abc");
  });
});

test("Print saves a PDF, which can be searched, and printed from its own button", async () => {
  const person = await arrive();
  await person.visit(`<title>Bill 3/4</title><h1>Invoice</h1><button id="print" onclick="print()">Print</button>`);
  await person.click("print");
  const [name, file] = await savedBy(person, () => person.press("Save as PDF"));
  expect([name, file.subarray(0, 5).toString()]).toEqual(["Bill 3 4.pdf", "%PDF-"]);

  await person.go(
    site.route("/bill.pdf", (_, response) => response.setHeader("Content-Type", "application/pdf").end(file)),
  );
  await expect.poll(() => person.viewedTab()).toMatch(/bill|Bill 3\/4/);
  await person.page.waitForFunction(() => {
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    probe?.drawImage(document.getElementById("canvas") as HTMLCanvasElement, -500, -5);
    return (probe?.getImageData(0, 0, 1, 1).data[0] ?? 255) < 100;
  });
  await person.seesColour(255, 255, 255);
  const marked = () => markTop(person, PDF_MATCH, 320);
  expect(await marked()).toBe(-1);
  await person.keys("Control+f");
  await person.role("textbox", "Find in page").fill("invoice");
  await expect.poll(marked).toBeGreaterThan(50);
  expect(await person.viewedTab()).toMatch(/bill|Bill 3\/4/);
  await person.press("Close the find bar");
  await person.click([400, 122], { button: "right" });
  await person.role("menuitem", /^Select all/).click();
  await person.click([400, 122], { button: "right" });
  await person.role("menuitem", /^Copy/).click();
  await expect.poll(() => person.clipboard()).toMatch(/^Invoice/);
  await person.click([932, 28]);
  expect(await savedBy(person, () => person.press("Save as PDF"))).toEqual(["bill.pdf", file]);
  expect(await savedBy(person, () => person.keys("Control+p"))).toEqual(["bill.pdf", file]);
  await person.seesColour(255, 255, 255);
});

describe("cards", () => {
  const LOCATE = `navigator.geolocation.getCurrentPosition((p) => saw('place', p.coords.latitude), (e) => saw('refused', e.code))`;

  test("a page waits for the answer about location, notifications and the clipboard", async () => {
    const geolocation = { latitude: 59.9, longitude: 10.7 };
    const person = await arrive({ geolocation, permissions: ["geolocation", "clipboard-read", "clipboard-write"] });
    await person.visit(`<button id="locate" onclick="${LOCATE}">Locate</button>
      <button id="watch" onclick="navigator.geolocation.clearWatch(navigator.geolocation.watchPosition(() => saw('cleared')));
        navigator.geolocation.watchPosition((p) => saw('watched', p.coords.longitude))">Watch</button>
      <button id="read" onclick="navigator.clipboard.readText().then((text) => saw('read', text), (e) => saw('unread', e.name))">Read</button>
      <script>Notification.requestPermission().then((answer) => saw("notify", answer))</script>`);
    await person.sees("wants to show notifications");
    await person.press("Allow");
    await site.saw("notify", "granted");

    await person.click("locate");
    await person.press("Not now");
    await site.saw("refused", 1);
    await person.click("locate");
    await person.sees("wants to know your location");
    await person.audit("permission");
    await person.keys("Control+f");
    await person.press("Close the find bar");
    await person.press("Allow");
    await site.saw("place", 59.9);
    await person.click("watch");
    await site.saw("watched", 10.7);
    expect(site.seen("cleared")).toEqual([]);

    await person.page.evaluate(() => navigator.clipboard.writeText("mine"));
    await person.click("read");
    await person.press("Allow once");
    await site.saw("read", "mine");
    await person.click("read");
    await person.press("Block");
    await site.saw("unread", "NotAllowedError");
    await person.click("read");
    await expect.poll(() => site.seen("unread").length).toBe(2);
  });

  test("an agent's page is refused at once, and waits for no card", async () => {
    const person = await arrive();
    await agent.ok("browser_navigate", { url: site.crossSite(site.page(`<script>${LOCATE}</script>`)) });
    await site.saw("refused", 1);
    expect(await person.role("button", "Allow").count()).toBe(0);
  });

  test("blocked pop-ups, links to applications, passkeys and pickers", async () => {
    const person = await arrive();
    await person.visit(`<title>Opener</title><a id="mail" href="mailto:ann@example.test">Mail</a>
      <button id="key" onclick="navigator.credentials.get({ publicKey: { challenge: new Uint8Array(8) } }).catch(() => {})">Key</button>
      <button id="pick" onclick="showOpenFilePicker().catch(() => {})">Pick</button>
      <button id="ask" onclick="saw('confirmed', confirm('Can this be reached past the cards?'))">Ask</button>
      <script>console.debug("pillion-asked app javascript:alert(1)"); open("${site.page("<title>Blocked</title>")}")</script>`);
    await person.sees(/^A pop-up from .* was blocked/);
    await person.press("Open");
    await expect.poll(() => person.tabs()).toEqual(["Opener", "Blocked"]);
    await person.press("Opener");
    await expect.poll(() => person.viewedTab()).toBe("Opener");
    await person.click("mail");
    await person.press("Copy");
    await expect.poll(() => person.clipboard()).toBe("mailto:ann@example.test");
    await person.press("Not now");
    await person.click("key");
    await person
      .role("region", /asks for a passkey/)
      .getByRole("button", { name: "Use window mode" })
      .waitFor();
    await person.click("pick");
    await person.sees("wants to open or save files directly");
    await person.click("ask");
    await person.press("OK");
    await site.saw("confirmed", true);
  });
});

test("Esc leaves full screen, and only then reaches the page", async () => {
  const person = await arrive();
  await person.visit(`<button id="full" onclick="document.body.requestFullscreen()">Full</button><script>
    document.onfullscreenchange = () => saw("full", !!document.fullscreenElement); onkeydown = (e) => saw("key", e.key)</script>`);
  await person.click("full");
  await site.saw("full", true);
  await person.keys("Escape");
  await site.saw("full", false);
  await person.keys("a", "Escape");
  await expect.poll(() => site.seen("key")).toEqual(["a", "Escape"]);
});

describe("files", () => {
  test("a folder is chosen or dropped whole, and accept filters the chooser", async () => {
    const folder = join(pillion.folder("chosen"), "相册");
    mkdirSync(join(folder, "inner"), { recursive: true });
    for (const name of ["a.txt", "inner/b.txt"]) writeFileSync(join(folder, name), name);
    const person = await arrive();
    await person.visit(`<input id="images" type="file" accept="image/*,.pdf"><input id="folder" type="file" webkitdirectory
      onchange="Promise.all([...files].map(async (f) => f.webkitRelativePath + '=' + await f.text())).then((all) => saw('folder', all.sort()))">
      <p id="zone" style="height:200px" ondragover="return false" ondrop="event.dataTransfer.items[0].webkitGetAsEntry().createReader()
        .readEntries((all) => saw('dropped', all.map((e) => e.fullPath).sort())); return false">Drop</p>`);
    const chooserOf = async (id: string) =>
      (await Promise.all([person.page.waitForEvent("filechooser"), person.click(id)]))[0];
    expect(await (await chooserOf("images")).element().getAttribute("accept")).toBe("image/*,.pdf");
    await person.press("Cancel");
    await person.role("alertdialog").waitFor({ state: "detached" });
    await (await chooserOf("folder")).setFiles(folder);
    await site.saw("folder", ["相册/a.txt=a.txt", "相册/inner/b.txt=inner/b.txt"]);
    await person.role("alertdialog").waitFor({ state: "detached" });

    const system = await person.page.context().newCDPSession(person.page);
    const [x, y] = await person.at("zone");
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await system.send("Input.dispatchDragEvent", {
        type,
        x,
        y,
        data: { items: [], files: [folder], dragOperationsMask: 1 },
      });
    }
    await site.saw("dropped", ["/相册/a.txt", "/相册/inner"]);
  });

  test("rich text and images are pasted, without their scripts", async () => {
    const person = await arrive();
    await person.visit(`<div id="editor" contenteditable style="height:200px" oninput="saw('html', innerHTML)"
      onpaste="saw('files', [...event.clipboardData.files].map((f) => f.type))"></div><input id="plain" oninput="saw('plain', value)">`);
    await person.click("plain");
    const pasteMarkup = () =>
      person.page.locator("#keyboard").evaluate((field) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "bold");
        clipboardData.setData(
          "text/html",
          `<b>bold</b><img src="/none" onerror="saw('ran')"><script>saw('ran')</script>`,
        );
        field.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      });
    await pasteMarkup();
    await site.saw("plain", "bold");
    await person.click("editor");
    await pasteMarkup();
    expect(await site.saw<string>("html")).toMatch(/^<b>bold<\/b><img src="[^"]*\/none">$/);

    await person.page.evaluate(async () => {
      const canvas = new OffscreenCanvas(4, 4);
      canvas.getContext("2d")?.fillRect(0, 0, 4, 4);
      await navigator.clipboard.write([new ClipboardItem({ "image/png": await canvas.convertToBlob() })]);
    });
    await person.keys("Control+v");
    await site.saw("files", ["image/png"]);
    await expect.poll(() => site.seen("html").at(-1)).toContain('<img src="data:image/png;base64,');
    expect(site.seen("ran")).toEqual([]);
  });

  test("downloads are cancelled, and give their true name or why they failed", async () => {
    const person = await arrive();
    const serve = (name: string, go: (response: ServerResponse) => void) =>
      person.go(
        site.route(`/${name}`, (_, response) =>
          go(
            response.writeHead(200, { "Content-Length": 4000, "Content-Disposition": `attachment; filename=${name}` }),
          ),
        ),
      );
    const listed = async (text: string) => {
      await person.press("Downloads");
      await person.sees(text);
      await person.keys("Escape");
    };
    const whole = (response: ServerResponse) => response.end("x".repeat(4000));
    await serve("same.bin", whole);
    await listed("4 kB");
    await serve("same.bin", whole);
    await listed("same (1).bin");
    await serve("cut.bin", (response) => response.write("x".repeat(2000), () => response.socket?.end()));
    await person.sees("cut.bin was not downloaded. Failed: the site stopped sending it");
    await person.audit("download-failure");
    await person.press("Dismiss");
    await listed("Failed: the site stopped sending it");
    for (const [name, headers] of Object.entries({
      "chunked.bin": {},
      "resumable.bin": { "Content-Length": 4000, "Accept-Ranges": "bytes", ETag: '"one"' },
    })) {
      const url = site.route(`/${name}`, (_, response) =>
        response
          .writeHead(200, { ...headers, "Content-Disposition": "attachment" })
          .write("x".repeat(2000), () => response.socket?.end()),
      );
      await person.go(url);
      await person.sees(`${name} was not downloaded. Failed: the site stopped sending it`);
      await person.press("Dismiss");
    }

    let dropped = false;
    await serve("long.bin", (response) => response.on("close", () => (dropped = true)).write("x".repeat(2000)));
    await person.press("Downloads");
    await person.press("Cancel long.bin");
    await person.sees("Cancelled");
    await until("the site to lose the request", () => dropped);
    await person.audit("downloads-failed");
    await person.keys("Escape");
    expect(await person.role("alert").count()).toBe(0);

    const folder = join(pillion.home, "downloads");
    rmSync(folder, { recursive: true });
    writeFileSync(folder, "in the way");
    await serve("homeless.bin", whole);
    await person.sees("homeless.bin was not downloaded. Failed: the download folder is full or cannot be written to");
    pillion.writeSettings({ downloadDir: join(folder, "below") });
    await pillion.cli("quit");
    await pillion.launch();
    await person.page.getByText("Reconnecting").waitFor({ state: "detached" });
    await person.menu(/^New private tab/);
    await serve("private.bin", whole);
    await person.sees("private.bin was not downloaded. Failed: the download folder");
    rmSync(folder);
    pillion.writeSettings({ downloadDir: "" });
  });
});

test("date and time pop-ups offer only what the field takes, and give what they show at Done", async () => {
  const person = await arrive();
  await person.visit(`<input id="born" type="date" max="2008-02-20"><input id="both" type="datetime-local" max="2008-02-20T00:00">
    <input id="only" type="time" min="07:15" max="07:15">
    <input id="slot" type="time" min="09:00" max="11:00" step="1800"><input id="lap" type="time" step="1" value="08:30:15">
    <script>oninput = (e) => saw("input", e.target.value)</script>${LAYOUT}`);
  const open = async (id: string) => {
    const { x, y, width, height } = person.box(id);
    await person.click([x + width - 10, y + height / 2]);
    await person.role("dialog").waitFor();
  };
  const wheel = (name: string) => person.role("listbox", name).getByRole("option");
  await open("both");
  expect(await person.role("button", "February 20, 2008").getAttribute("aria-pressed")).toBe("true");
  await person.press("Done");
  await open("only");
  await person.press("Done");
  await open("lap");
  await wheel("Hour").getByText("10").click();
  await person.keys("Escape");
  await open("lap");
  await wheel("Second").getByText("45").click();
  await person.press("Done");
  await open("slot");
  expect(await wheel("Hour").allTextContents()).toEqual(["09", "10", "11"]);
  await wheel("Hour").getByText("10").click();
  expect(await wheel("Minute").allTextContents()).toEqual(["00", "30"]);
  await wheel("Minute").getByText("30").click();
  await person.keys("Enter");
  await open("born");
  await person.press("February 19, 2008");
  await expect.poll(() => site.seen("input")).toEqual(["2008-02-20T00:00", "07:15", "08:30:45", "10:30", "2008-02-19"]);
});
