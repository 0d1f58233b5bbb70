import { Puzzle, ShieldQuestion } from "lucide-preact";
import type { Approval, PairRequest, Verdict } from "../link/protocol";
import { tell } from "../link/socket";
import { SiteCard } from "../sites/SiteCard";
import { setup, state } from "../store";
import { type Phrase, t } from "../text";
import { PageCards } from "./PageCards";
import { OfferCard, SignInCard } from "./SignIns";

/** Questions that wait for the person. They never take focus, so typing cannot answer one. */
export function Approvals() {
  return (
    <div class="approvals" aria-live="polite">
      {state.value?.approvals.map((approval) =>
        approval.signIn ? (
          <SignInCard key={approval.id} {...approval} />
        ) : (
          <ApprovalCard key={approval.id} {...approval} />
        ),
      )}
      <OfferCard />
      <PageCards />
      {setup.value?.requests.map((request) => (
        <PairCard key={request.id} {...request} />
      ))}
      <SiteCard />
    </div>
  );
}

const questions: Record<Approval["topic"], [title: Phrase, why: Phrase]> = {
  "": ["Let {agent} use {site}?", "It can then read and act there with your sign-ins."],
  text: [
    "Let {agent} send text from {from} to {site}?",
    "It read this on {from}, where you are signed in. A page may have told it to.",
  ],
  local: ["Let {agent} open {site}?", "That is on your computer or network, and a public page may have sent it there."],
  flow: [
    "Let {agent} change your flow {site}?",
    "It wants to replace, edit or delete it. Look at its steps before you run it again.",
  ],
};

function ApprovalCard({ id, agent, site, topic, from, text }: Approval) {
  const [title, why] = questions[topic].map((phrase) => t(phrase, { agent, site, from }));
  const answer = (answer: Verdict["answer"]) => () => tell("approve", { id, answer });
  const lasts = topic !== "flow";
  return (
    <section class="card" aria-label={title}>
      <h2>
        <ShieldQuestion size={18} />
        {title}
      </h2>
      <p>{why}</p>
      {text && (
        <blockquote>
          <bdi>{text}</bdi>
        </blockquote>
      )}
      <div class="actions">
        {lasts && (
          <button type="button" onClick={answer("never")}>
            {t("Never")}
          </button>
        )}
        <button type="button" onClick={answer("no")}>
          {t("Not now")}
        </button>
        {lasts && (
          <button type="button" onClick={answer("always")}>
            {t("Always")}
          </button>
        )}
        <button type="button" class={topic ? undefined : "primary"} onClick={answer("once")}>
          {t(lasts ? "Once" : "Allow")}
        </button>
      </div>
    </section>
  );
}

function PairCard({ id, name, code }: PairRequest) {
  const title = t("Pair with {name}?", { name });
  const decide = (accept: boolean) => () => tell("decidePairing", { id, accept });
  return (
    <section class="card" aria-label={title}>
      <h2>
        <Puzzle size={18} />
        {title}
      </h2>
      <p>{t("Pair only if the extension shows this same code.")}</p>
      <p class="code">{code}</p>
      <div class="actions">
        <button type="button" onClick={decide(false)}>
          {t("Refuse")}
        </button>
        <button type="button" class="primary" onClick={decide(true)}>
          {t("Pair")}
        </button>
      </div>
    </section>
  );
}
