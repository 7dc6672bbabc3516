// A new job: the review of one that has been shown, and the form for one in words.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { JobView } from "../../background/jobs/commands.ts";
import { call } from "../base/background.ts";
import { Choice, Field, Line, listed, useAction } from "../base/parts.tsx";
import { Sentences } from "../base/sentences.tsx";
import { JobReach } from "./reach.tsx";

const SPANS = ["last month", "this month", "last week", "this week", "yesterday", "today"];

export function JobReview({ draft: { job, dateColumns } }: { draft: NonNullable<JobView["draft"]> }): VNode {
  const [name, setName] = useState("");
  const [only, setOnly] = useState("[]");
  const { doing, problem } = useAction();
  const choices = dateColumns.flatMap((column) =>
    SPANS.map((span): [string, string] => [JSON.stringify([column, span]), `${column}: ${span}`]),
  );
  return (
    <form class="stack" onSubmit={doing(() => call("saveJob", name, ...(JSON.parse(only) as [string?, string?])))}>
      <Line label="The job's name" value={name} hint="Enter new invoices" onEdit={setName} />
      {choices.length > 0 && (
        <Choice
          label="Which rows"
          value={only}
          options={[["[]", "All that it has not done"], ...choices]}
          onPick={setOnly}
        />
      )}
      <section class="card" aria-label="Steps">
        <Sentences all={job.sentences} />
        <JobReach job={job} isBrief />
      </section>
      <p class="quiet">
        The row that you have shown counts as done. foxpaw does not know of others that were entered by hand.
      </p>
      {problem}
      <div class="buttons">
        <button type="submit" class="primary">
          Save the job
        </button>
        <button type="button" onClick={doing(() => call("discardJob"))}>
          Discard
        </button>
      </div>
    </form>
  );
}

/** `onFile` gets the job that the model has written, to show it before it is kept. */
export function JobInWords({ onFile }: { onFile(file: string): Promise<unknown> }): VNode {
  const [name, setName] = useState("");
  const [goal, setGoal] = useState("");
  const [urls, setUrls] = useState("");
  const { doing, problem, isBusy } = useAction();
  return (
    <details>
      <summary>Have the model write a job</summary>
      <form class="stack" onSubmit={doing(async () => onFile(await call("wordJob", name, goal, listed(urls))))}>
        <Line label="The job's name" value={name} onEdit={setName} />
        <Field label="What should it do?">
          {(id) => (
            <textarea id={id} rows={4} value={goal} onInput={({ currentTarget }) => setGoal(currentTarget.value)} />
          )}
        </Field>
        <Field label="The address of each site, one on a line">
          {(id) => (
            <textarea id={id} rows={2} value={urls} onInput={({ currentTarget }) => setUrls(currentTarget.value)} />
          )}
        </Field>
        <div class="buttons">
          <button type="submit" disabled={isBusy}>
            Write the job
          </button>
        </div>
        {problem}
      </form>
    </details>
  );
}
