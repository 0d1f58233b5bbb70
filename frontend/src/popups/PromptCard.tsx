import type { Prompt } from "../link/protocol";
import { tell } from "../link/socket";
import { hostOf, t } from "../text";
import { Problem } from "../ui/Problem";
import { Card } from "./Card";
import { FileCard } from "./FileCard";

/** A question from the page: a dialog, HTTP sign-in, or a choice of files. */
export function PromptCard({ tab, prompt }: { tab: string; prompt: Prompt }) {
  const { id, kind, message } = prompt;
  if (kind === "file" || kind === "files") return <FileCard tab={tab} prompt={prompt} />;

  const site = hostOf(prompt.url);
  const answer = (accept: boolean, text = "", user = "") => tell("answer", { id, accept, text, user });
  const wording = {
    beforeunload: { title: t("Leave this page?"), text: t("Changes that you made may not be saved."), yes: t("Leave") },
    repost: {
      title: t("Send the form again?"),
      text: t("This page came from a form. Reloading repeats what that did, such as an order or a payment."),
      yes: t("Send again"),
    },
    auth: { title: t("Sign in to {site}", { site }), text: message, yes: t("Sign in") },
  }[kind as string] ?? { title: t("{site} says", { site }), text: message, yes: t("OK") };

  return (
    <Card
      title={wording.title}
      accept={(field) => answer(true, field("text"), field("user"))}
      cancel={() => answer(false)}
    >
      {wording.text && (
        <p class="message" tabIndex={wording.text.length > 400 ? 0 : undefined}>
          {wording.text}
        </p>
      )}
      {kind === "prompt" && (
        <input name="text" aria-label={t("Answer")} autocomplete="off" defaultValue={prompt.default} />
      )}
      {kind === "auth" && (
        <>
          {prompt.refused && <Problem text={t("The user name or password is wrong.")} />}
          <input
            name="user"
            aria-label={t("User name")}
            placeholder={t("User name")}
            autocomplete="off"
            autocapitalize="off"
          />
          <input
            name="text"
            type="password"
            aria-label={t("Password")}
            placeholder={t("Password")}
            autocomplete="off"
          />
        </>
      )}
      <div class="actions">
        {kind !== "alert" && (
          <button type="button" data-first={kind === "repost" || undefined} onClick={() => answer(false)}>
            {t("Cancel")}
          </button>
        )}
        <button type="submit" class="primary">
          {wording.yes}
        </button>
      </div>
    </Card>
  );
}
