// The Loans view: lend the site in front, and watch each loan.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Survey, Terms } from "../../background/base/questions.ts";
import { call } from "../base/background.ts";
import { counted, Problem, useAction } from "../base/parts.tsx";
import type { Front, World } from "../base/world.ts";
import { LoanCard } from "./card.tsx";
import { LendForm, proposed } from "./lend-form.tsx";

const USUAL: Terms = { scope: "fill", minutes: 15, allow: [], assets: [], storage: false };

function Lend({ front }: { front: Front }): VNode {
  const [survey, setSurvey] = useState<Survey>();
  const [edited, setEdited] = useState<Terms>();
  const { doing, problem, isBusy } = useAction();
  const { id, url, isLoaded } = front;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a page is surveyed again once it has loaded
  useEffect(() => void doing(async () => setSurvey(await call("survey", url, id)))(), [id, url, isLoaded]);
  if (!survey) return problem;
  const terms = edited ?? proposed(survey, USUAL);
  return (
    <form class="card" onSubmit={doing(() => call("lend", survey.target, survey.from, terms))}>
      <h2>Lend {survey.site}</h2>
      <LendForm survey={survey} asked={USUAL} terms={terms} onEdit={setEdited} />
      <button type="submit" class="primary" disabled={isBusy}>
        Lend this site
      </button>
      {problem}
    </form>
  );
}

function offerFor({ front, loans }: World): VNode | undefined {
  if (!front) return <p class="empty">Open a site that you are signed in to, and you can lend its login here.</p>;
  if (front.isPrivate) return <p class="empty">A private window's logins cannot be lent.</p>;
  return loans.some(({ cookieStoreId }) => cookieStoreId === front.store) ? undefined : (
    <Lend key={front.host + front.store} front={front} />
  );
}

export function LoansView({ world }: { world: World }): VNode {
  const { loans, blocked, loanError } = world;
  const { doing, problem } = useAction();
  return (
    <>
      {offerFor(world)}
      <div class="spread">
        <h2 aria-live="polite">{loans.length > 0 ? counted(loans.length, "live loan") : "Nothing is lent"}</h2>
        {loans.length > 0 && (
          <button type="button" onClick={doing(() => Promise.all(loans.map(({ id }) => call("revoke", id))))}>
            Revoke all
          </button>
        )}
      </div>
      {problem}
      <Problem text={loanError} />
      {loans.map((loan) => (
        <LoanCard key={loan.id} loan={loan} blocked={blocked.filter(({ loanId }) => loanId === loan.id)} />
      ))}
    </>
  );
}
