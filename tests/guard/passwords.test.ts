// A password that somebody typed is in no file and no picture, whatever the site does with it.
import { decode } from "jpeg-js";
import { expect, test } from "vitest";
import { type Agent, type LiveClient, startPillion, tabOf, until, useSite, withSaw } from "../harness/index.ts";
import { colourAt } from "../harness/pictures.ts";
import { filesWith } from "../harness/secrets.ts";
import { fill, PASSWORD } from "./web.ts";

const site = useSite();
// What shows the password fills the view and is red, so any picture that has it legible is red in the middle.
const RED = "position:fixed; inset:60px 0 0; width:100%; height:90vh; margin:0; background:red";
const click = (text: string) => ({ actions: [{ op: "click", text }] });

function signInForm(): string {
  const cacheable = { "Content-Type": "text/html", "Cache-Control": "max-age=600" };
  site.route("/icon.svg", (_, response) =>
    response
      .setHeader("Content-Type", "image/svg+xml")
      .end('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>'),
  );
  site.route("/welcome", (_, response, url) => {
    const password = url.searchParams.get("pw");
    const page = `<title>Hello ${password}</title><link rel=icon href=/icon.svg><p style="${RED}">You sent ${password}</p>`;
    response.writeHead(200, cacheable).end(withSaw(page));
  });
  return site.route("/form", (_, response) =>
    response.writeHead(200, cacheable).end(
      withSaw(`<style>#pw:is([type=password], :placeholder-shown) { background:white !important }</style><form action=/welcome><input name=user value=ann aria-label=User>
        <input id=pw name=pw type=password aria-label=Password placeholder=Password style="${RED}" oninput="saw('typed', value)">
        <button type=button onclick="pw.type = 'text'">Show password</button><button>Sign in</button></form>`),
    ),
  );
}

function isRed(picture: Buffer): boolean {
  const { width, height } = decode(picture);
  return colourAt(picture, width >> 1, height >> 1) === "100";
}

async function legibleIn(agent: Agent, viewer: LiveClient): Promise<boolean[]> {
  const { image } = await agent.image("browser_screenshot");
  const step = await until("the step's picture", async () =>
    (await viewer.ask("timeline", { limit: 1 })).find(({ verb, thumbnail }) => verb === "screenshot" && thumbnail),
  );
  return [image, Buffer.from(await viewer.ask("thumbnail", { id: step.id }), "base64")].map(isRed);
}

test.for(["the agent", "the person"])("a password that %s typed", async (who) => {
  const pillion = await startPillion({ kind: "own" });
  const agent = await pillion.agent();
  const [url, viewer] = [signInForm(), await pillion.live()];
  await agent.ok("browser_navigate", { url: site.url("/welcome?pw=nothing") });
  expect(await legibleIn(agent, viewer)).toEqual([true, true]);
  const tab = tabOf(await agent.ok("browser_navigate", { url }));
  if (who === "the agent") await agent.ok("browser_act", fill("Password", PASSWORD));
  else {
    await (await viewer.look()).view(tab);
    await viewer.ask("takeOver", {});
    viewer.click(300, 300);
    viewer.tell("text", { text: PASSWORD });
    await site.saw("typed", PASSWORD);
    await viewer.ask("handBack", { note: "" });
    await agent.ok("browser_snapshot");
  }
  await agent.ok("browser_act", click("Show password"));
  expect(await legibleIn(agent, viewer), "revealed").toEqual([false, false]);
  await agent.ok("browser_act", click("Sign in"));
  expect(await legibleIn(agent, viewer), "printed").toEqual([false, false]);
  await agent.ok("browser_navigate", { action: "back" });
  expect(await legibleIn(agent, viewer), "after Back").toEqual([false, false]);
  await agent.ok("browser_navigate", { action: "forward" });
  await pillion.kill("SIGTERM");
  expect(filesWith(pillion.home, [PASSWORD])).toEqual([]);
});
