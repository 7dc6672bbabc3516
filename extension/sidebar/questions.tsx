// The cards that wait for a yes or a no. They stand above every view.

import type { VNode } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import type { Question, Terms } from "../background/base/questions.ts";
import { call } from "./base/background.ts";
import { counted, useAction, Values } from "./base/parts.tsx";
import { bringForward } from "./base/world.ts";
import { JobApproval } from "./jobs/reach.tsx";
import { HeldRequests } from "./loans/held.tsx";
import { LendForm, proposed } from "./loans/lend-form.tsx";
import { MEANINGS } from "./loans/scope.tsx";
import { RecipeSummary } from "./recipes/summary.tsx";
import { PressDetails } from "./runs/press.tsx";
import { FirstRows } from "./sheets/outlook.tsx";

/** A card that has just appeared or moved must not take a click that was meant for something else. */
const ARMING_MS = 600;

const NEEDS: Record<string, string> = { "sign-in": "Sign in", code: "Enter the code", captcha: "Solve the captcha" };

interface Wording {
  title: string;
  body: VNode;
  yes: string;
  /** A second yes, which makes a rule. */
  always?: string | undefined;
}

function wordingOf(question: Question, terms: Terms | undefined, onEdit: (terms: Terms) => void): Wording {
  const { host } = new URL(question.url);
  switch (question.kind) {
    case "press": {
      const { press, effects, drafts } = question;
      const body = (
        <>
          {effects.length > 0 && <p class="quiet">On {host}</p>}
          <PressDetails press={press} />
          {drafts.length > 0 && <p class="quiet">Also sends the form's previews and autosaves: {drafts.join(", ")}</p>}
        </>
      );
      return { title: effects.join("; ") || `Press “${press.label}” on ${host}?`, body, yes: "Approve once" };
    }
    case "rows": {
      const presses = question.presses.map((label) => `“${label}”`).join(", then ");
      const body = (
        <>
          <FirstRows outlook={question.outlook} />
          <p class="quiet">
            Each row of {question.file} is entered like the first{presses && `, by pressing ${presses}`}. Any other
            press is asked about.
          </p>
        </>
      );
      return { title: `Send ${counted(question.count, "more row")} to ${host}?`, body, yes: "Approve all" };
    }
    case "recipe":
      return {
        title: `Save the recipe “${question.recipe.name}”?`,
        body: <RecipeSummary recipe={question.recipe} />,
        yes: "Save",
      };
    case "job": {
      const onStorage = (storage: boolean): void =>
        onEdit({ scope: "read", minutes: 0, allow: [], assets: [], storage });
      const body = <JobApproval question={question} storage={Boolean(terms?.storage)} onStorage={onStorage} />;
      return {
        title: `${question.when ? "Schedule" : "Run"} “${question.job.name}”?`,
        body,
        yes: question.when ? "Approve the schedule" : "Approve the job",
      };
    }
    case "again": {
      const body = (
        <p class="note warn">
          {host} has had {counted(question.count, "row")}, or may have. Entering {question.file} could store each a
          second time.
        </p>
      );
      return { title: `Forget that ${counted(question.count, "row")} went to ${host}?`, body, yes: "Forget" };
    }
    case "loan": {
      const { survey, terms: asked } = question;
      const body = <LendForm survey={survey} asked={asked} terms={terms ?? asked} onEdit={onEdit} />;
      return { title: `Lend your login to ${survey.site}?`, body, yes: "Lend" };
    }
    case "hosts": {
      const fields = [
        ...question.allow.map((label) => ({ label, value: "can be sent data" })),
        ...question.assets.map((label) => ({ label, value: "assets only" })),
      ];
      return { title: `Let the loan of ${host} reach more hosts?`, body: <Values fields={fields} />, yes: "Allow" };
    }
    case "scope": {
      const title = `Raise the loan of ${host} from ${question.held} to ${question.scope}?`;
      return { title, body: <p>{MEANINGS[question.scope]}</p>, yes: "Raise" };
    }
    case "write": {
      const { writes } = question;
      const always = writes.some(({ shapes }) => shapes.length > 0) ? "Always" : undefined;
      const what = writes.length > 1 ? `${writes.length} requests` : "a request";
      const body = <HeldRequests writes={writes} />;
      return { title: `Let ${what} that may write go to ${host}?`, body, yes: "Allow once", always };
    }
    case "misfit": {
      const body = <p class="note warn">{question.misfit.charAt(0).toUpperCase() + question.misfit.slice(1)}.</p>;
      return { title: "Let the model go beyond what you asked?", body, yes: "Allow" };
    }
    case "model": {
      const body = (
        <p>
          The model there gets your goal, and the text of each page of {question.site} that a run opens, now and later.
          Passwords, cards and secrets are masked.
        </p>
      );
      return { title: `Send the pages of ${question.site} to ${question.host}?`, body, yes: "Send" };
    }
    case "clean": {
      const body = (
        <>
          <p class="note warn">
            The agent has seen one of your logins, and could pass what it read to any site from there.
          </p>
          <p class="quiet">{question.url}</p>
        </>
      );
      return { title: `Open ${host} outside any loan?`, body, yes: "Allow" };
    }
    case "nearby": {
      const body = <p class="note warn">It is on your own network, and may show the agent things without a sign-in.</p>;
      return { title: `Let an agent see ${host}?`, body, yes: "Allow" };
    }
    case "person":
      return {
        title: `${NEEDS[question.needs] ?? "Help"} on ${host}`,
        body: <p>Only you can do this, in the agent's tab.</p>,
        yes: "Done",
      };
  }
}

function Card({ question, place }: { question: Question; place: number }): VNode {
  const [terms, setTerms] = useState(question.kind === "loan" ? proposed(question.survey, question.terms) : undefined);
  const [armedAt, setArmedAt] = useState(-1);
  const { doing, problem } = useAction();
  const id = useId();
  useEffect(() => {
    const timer = setTimeout(() => setArmedAt(place), ARMING_MS);
    return () => clearTimeout(timer);
  }, [place]);
  const { title, body, yes, always } = wordingOf(question, terms, setTerms);
  return (
    <section class="card question" aria-labelledby={id}>
      {question.by && <p class="quiet">Asked by “{question.by}”</p>}
      <h2 id={id}>{title}</h2>
      {"reason" in question && question.reason && <blockquote>{question.reason}</blockquote>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
      <div class="stack details" tabIndex={0}>
        {body}
      </div>
      <div class="buttons">
        <button
          type="button"
          class="primary"
          disabled={armedAt !== place}
          onClick={doing(() => call("answer", question.id, true, terms))}
        >
          {yes}
        </button>
        {always && (
          <button
            type="button"
            disabled={armedAt !== place}
            onClick={doing(() => call("answer", question.id, true, undefined, true))}
          >
            {always}
          </button>
        )}
        <button type="button" onClick={doing(() => call("answer", question.id, false))}>
          {question.kind === "person" ? "Dismiss" : "Deny"}
        </button>
        {"tabId" in question && (
          <button type="button" onClick={doing(() => bringForward(question.tabId))}>
            Show tab
          </button>
        )}
      </div>
      {problem}
    </section>
  );
}

export function Questions({ questions }: { questions: Question[] }): VNode {
  const newest = questions.at(-1)?.id;
  useEffect(() => void (newest && scrollTo({ top: 0 })), [newest]);
  return (
    <div class="stack" aria-live="assertive">
      {questions.map((question, place) => (
        <Card key={question.id} question={question} place={place} />
      ))}
    </div>
  );
}
