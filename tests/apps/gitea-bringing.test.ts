import { expect, onTestFinished, test } from "vitest";
import { Popup } from "../extension/popup.ts";
import { until } from "../harness/index.ts";
import { PersonalBrowser } from "../harness/personal.ts";
import { overhear } from "../harness/secrets.ts";
import { launchViewerBrowser, Person } from "../viewer/person.ts";
import { useApplication } from "./fixture.ts";
import { Gitea } from "./gitea.ts";

const { app, pillion, site, agent, act } = useApplication(new Gitea());

async function signInThere(theirs: PersonalBrowser): Promise<void> {
  await theirs.openTab(app.url("/user/login"));
  const form = await until("the form", async () => (await theirs.targets()).find(({ url }) => url.endsWith("/login")));
  const submit = ({ user, password }: typeof app.credentials) => {
    const field = (id: string) => document.getElementById(id) as HTMLInputElement;
    [field("user_name").value, field("password").value] = [user, password];
    field("password").form?.submit();
  };
  await theirs.evaluate(form.targetId, submit, app.credentials);
  await until("the dashboard", async () => (await theirs.targets()).find(({ title }) => title.includes("Dashboard")));
}

test("an agent works under the sign-in that the person brings from their Chrome, until they undo it", async () => {
  await app.api("/user/repos", { name: "diary", private: true });
  const theirs = await (await PersonalBrowser.open(pillion)).pair(pillion);
  await signInThere(theirs);
  const browser = await launchViewerBrowser();
  onTestFinished(() => browser.close());
  const person = await Person.open(browser, site, pillion.viewerLink);
  const heard = overhear(agent);

  expect(await agent.ok("browser_navigate", { url: app.url("/user/settings") })).toContain("Sign In");
  const asking = agent.ok("browser_ask_user", { message: "Please sign in to Gitea" });
  await person.press("Use my Chrome’s sign-in");
  await person.press("Ask in Chrome");
  await (await Popup.consent(theirs)).click("Allow");
  await person.press("Done");
  await person.press("Hand back");
  expect(await asking).toContain("Public Profile");

  const issues = `/${app.credentials.user}/diary/issues`;
  await agent.ok("browser_navigate", { url: app.url(`${issues}/new`) });
  await act(
    { op: "set_value", role: "textbox", name: "Title", value: "Brought along" },
    { op: "click", role: "button", name: "Create Issue" },
  );
  expect(await (await app.api(`/repos${issues}`)).json()).toMatchObject([
    { title: "Brought along", user: { login: app.credentials.user } },
  ]);
  const { cookies } = await theirs.send<{ cookies: { name: string; value: string }[] }>("Storage.getCookies");
  expect(heard.join() + pillion.log).not.toContain(cookies.find(({ name }) => name === "i_like_gitea")?.value);

  await person.press(/^This site/);
  await person.role("menuitem", /^Undo the sign-in/).click();
  await person.sees("as they were before");
  expect(await agent.ok("browser_navigate", { url: app.url("/user/settings") })).toContain("Sign In");
  await theirs.openTab(app.url("/user/settings"));
  expect((await theirs.targets()).map(({ url }) => url)).toContain(app.url("/user/settings"));
});
