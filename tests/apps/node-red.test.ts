import { beforeAll, expect, test } from "vitest";
import { refOf } from "../harness/index.ts";
import { APPLICATIONS } from "./all.ts";
import { useApplication } from "./fixture.ts";
import { NodeRed } from "./node-red.ts";
import { Task } from "./task.ts";

const { app, agent, pillion } = useApplication(new NodeRed());

beforeAll(() => APPLICATIONS["node-red"].signIn(agent, app));

const endpoint = { path: "/greeting", answer: "Good morning" };

async function expectEndpoint({ path, answer }: typeof endpoint): Promise<void> {
  await expect.poll(async () => (await fetch(app.url(path))).text()).toBe(answer);
}

test("an HTTP endpoint of three nodes is wired and deployed", async () => {
  const task = new Task(agent);
  const loading = await task.openBriefly(app.url());
  const editor = loading + (await task.act({ op: "wait", role: "link", name: "Flow 1", value: "30000" }));
  const place = (node: string, toX: number) => ({
    op: "drag",
    ref: refOf(editor, `generic "${node}" clickable draggable`),
    toX,
    toY: 200,
  });
  await task.actBriefly({ op: "click", ref: refOf(editor, 'link "plus"') });
  const placed = await task.act(place("http in", 330), place("function", 540), place("http response", 760));
  const wire = (from: RegExp, to: RegExp) => ({ op: "drag", ref: refOf(placed, from), to: refOf(placed, to) });
  await task.act(
    wire(/"http: port output"/, /"function \d: port input"/),
    wire(/"function \d: port output"/, /"http: port input"/),
    { op: "double_click", ref: refOf(placed, /\+ .*generic "function \d"/) },
  );
  const done = { op: "click", role: "button", name: "Done" };
  await task.actBriefly(
    { op: "set_value", role: "textbox", name: "Name", value: "answer" },
    {
      op: "set_value",
      role: "textbox",
      name: "Editor content",
      value: `return {...msg, payload: "${endpoint.answer}"};`,
    },
    done,
    { op: "double_click", ref: refOf(placed, /\+ .*generic "http"/) },
    { op: "set_value", role: "textbox", name: "URL", value: endpoint.path },
    done,
  );
  const deployed = await task.actBriefly({ op: "click", ref: refOf(editor, 'link "Deploy"') });
  expect(deployed).toContain("Successfully deployed");
  task.end("node-red");
  expect((await app.flows()).filter(({ wires }) => wires?.flat().length)).toHaveLength(2);
  await expectEndpoint(endpoint);

  const other = { path: "/farewell", answer: "Good night" };
  // Its token is in the profile's local storage.
  await task.replay(pillion, endpoint, other, async () => {});
  await expectEndpoint(other);
});
