// One live loan: its countdown, its hosts, and what its fence has stopped.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { BlockedHost } from "../../background/loans/blocked-log.ts";
import type { LoanView } from "../../background/loans/lender.ts";
import { call } from "../base/background.ts";
import { type Action, counted, useAction } from "../base/parts.tsx";
import { bringForward } from "../base/world.ts";
import { MEANINGS, ScopeChoice } from "./scope.tsx";

const EXTENSION_MINUTES = 15;

function useNow(): number {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

const clock = (ms: number): string => new Date(Math.max(ms, 0)).toISOString().slice(ms < 3_600_000 ? 14 : 11, 19);

function Blocked({ loan, entry, doing }: { loan: LoanView; entry: BlockedHost; doing: Action["doing"] }): VNode {
  const { host, count, reason, requests } = entry;
  const [isAllowed, hasAssets] = [loan.patterns.includes(host), loan.assets?.includes(host)];
  const allowing = (words: string, assets: boolean): VNode => (
    <button type="button" aria-label={`${words}: ${host}`} onClick={doing(() => call("allow", loan.id, host, assets))}>
      {words}
    </button>
  );
  return (
    <li>
      <details>
        <summary>
          {host || "No host"}{" "}
          <small>
            {counted(count, "request")}
            {isAllowed ? ", now allowed" : hasAssets && ", assets allowed"}
          </small>
        </summary>
        <ul class="quiet">
          {requests.map((request) => (
            <li key={request}>{request}</li>
          ))}
        </ul>
      </details>
      {reason === "not-allowed" ? (
        !isAllowed && (
          <div class="buttons small">
            {!hasAssets && allowing("Allow assets", true)}
            {allowing("Allow", false)}
          </div>
        )
      ) : (
        <small>
          {reason === "other-container" ? "Firefox opens it in another container" : reason.replace("-", " ")}
        </small>
      )}
    </li>
  );
}

export function LoanCard({ loan, blocked }: { loan: LoanView; blocked: BlockedHost[] }): VNode {
  const { id, site, scope, holder, expiresAt, patterns, assets = [] } = loan;
  const { doing, problem } = useAction();
  const now = useNow();
  const button = (words: string, work: () => unknown): VNode => (
    <button type="button" aria-label={`${words} ${site}`} onClick={doing(work)}>
      {words}
    </button>
  );
  return (
    <article class="card">
      <div class="spread">
        <h3>{site}</h3>
        <span role="timer" class="clock" aria-label={`${clock(expiresAt - now)} left`}>
          {clock(expiresAt - now)}
        </span>
      </div>
      <p class="quiet">
        {counted(loan.copied, "cookie")} copied
        {holder && ` · held by “${holder}”`}
      </p>
      <ScopeChoice label="Its scope" value={scope} onPick={(next) => doing(() => call("rescope", id, next))()} />
      <p>
        {MEANINGS[scope]} May reach {patterns.join(", ")}
        {assets.length > 0 && `, and load assets from ${assets.join(", ")}`}.
      </p>
      <div role="status" class="stack">
        {loan.state === "revoking" && <p class="note warn">It is blocked, and still being cleaned up.</p>}
        {now >= loan.warnAt && <p class="note warn">This loan ends soon. Extend adds {EXTENSION_MINUTES} minutes.</p>}
        {loan.rotated && (
          <p class="note warn">The site has changed the lent login. Your own tab may need to sign in again.</p>
        )}
      </div>
      <div class="buttons">
        {button("Open", async () => bringForward(await call("tabOfLoan", loan.id)))}
        {button("Extend", () => call("extend", id, EXTENSION_MINUTES))}
        {button("Revoke", () => call("revoke", id))}
      </div>
      {problem}
      <h4>{blocked.length > 0 ? "Blocked hosts" : "No host has been blocked"}</h4>
      {blocked.length > 0 && (
        <ul class="rows">
          {blocked.map((entry) => (
            <Blocked key={entry.host} loan={loan} entry={entry} doing={doing} />
          ))}
        </ul>
      )}
    </article>
  );
}
