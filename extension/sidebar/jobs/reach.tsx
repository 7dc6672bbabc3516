// What a job may do, for a person who is to approve or import it: its sites, its writes, and what crosses.

import type { VNode } from "preact";
import type { Summary } from "../../background/base/core.ts";
import type { Question } from "../../background/base/questions.ts";
import { counted, Tick, Values } from "../base/parts.tsx";
import { Sentences } from "../base/sentences.tsx";

const hostOf = (origin: string): string => new URL(origin).host;

export function JobReach({ job: { job: reach, sentences }, isBrief }: { job: Summary; isBrief?: boolean }): VNode {
  const { sites = [], flows = [], most = 0 } = reach ?? {};
  return (
    <>
      {sites.map(({ origin, scope, reads, writes }) => (
        <div key={origin}>
          <p>
            <strong>{hostOf(origin)}</strong> {writes.length > 0 ? "is written to" : "is only read"}{" "}
            <small>(scope: {scope})</small>
          </p>
          {reads.length + writes.length > 0 && <Sentences all={[...reads, ...writes]} />}
        </div>
      ))}
      {flows.map(({ from, to, values }) => (
        <p key={from + to} class="note warn">
          From {hostOf(from)} to {hostOf(to)}: {values.join(", ")}.
        </p>
      ))}
      {sites.length > 1 && <p>Nothing {flows.length > 0 && "else "}goes from one site to another.</p>}
      {sites.some(({ writes }) => writes.length > 0) && (
        <p>After {counted(most, "write")} in one run, you are asked again.</p>
      )}
      {!isBrief && (
        <details>
          <summary>All its steps ({sentences.length})</summary>
          <Sentences all={sentences} />
        </details>
      )}
    </>
  );
}

const SETTLING = {
  done: "Each row that is in doubt, or has changed, is to count as done.",
  again: "Each row that is in doubt is to be sent again, which could store it twice.",
};

interface Props {
  question: Extract<Question, { kind: "job" }>;
  storage: boolean;
  onStorage(on: boolean): unknown;
}

export function JobApproval({
  question: { job, surveys, assets, given, when, settle },
  storage,
  onStorage,
}: Props): VNode {
  const signedOut = surveys.filter(({ cookies }) => cookies === 0).map(({ site }) => site);
  const hosts = [...new Set(assets.flat())];
  return (
    <>
      {when && <p class="note warn">It is to run {when} while Firefox is open, and ask you nothing.</p>}
      {when && surveys[0]?.isTemporary && (
        <p class="note warn">
          foxlend is a temporary add-on, so the schedule stops when Firefox closes, until you load foxlend again.
        </p>
      )}
      {settle && <p class="note warn">{SETTLING[settle]}</p>}
      <JobReach job={job} />
      {given.length > 0 && <Values fields={given} />}
      {signedOut.length > 0 && (
        <p class="quiet">You do not seem to be signed in to {signedOut.join(" or ")} with cookies.</p>
      )}
      {hosts.length > 0 && <p class="quiet">Its pages may load assets from {hosts.join(", ")}.</p>}
      <Tick on={storage} onFlip={onStorage}>
        Also lend what the sites keep in this browser, as some logins need
      </Tick>
    </>
  );
}
