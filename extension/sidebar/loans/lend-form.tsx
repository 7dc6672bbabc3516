// The terms of a new loan, with what it would copy. The user's own loans and an agent's requests both use it.

import type { VNode } from "preact";
import type { Survey, Terms } from "../../background/base/questions.ts";
import { Choice, counted, Tick } from "../base/parts.tsx";
import { MEANINGS, ScopeChoice } from "./scope.tsx";

const MINUTES = [5, 15, 60, 240];

const duration = (minutes: number): string =>
  minutes % 60 ? counted(minutes, "minute") : counted(minutes / 60, "hour");

/** The terms to start from: what was asked for, and the hosts that the page is likely to break without. */
export function proposed({ hosts }: Survey, asked: Terms): Terms {
  const needed = hosts.filter(({ recommended }) => recommended).map(({ host }) => host);
  return { ...asked, assets: [...new Set([...asked.assets, ...needed])] };
}

interface Props {
  survey: Survey;
  /** Hosts in it stay on offer when they are unticked. */
  asked: Terms;
  terms: Terms;
  onEdit(terms: Terms): unknown;
}

export function LendForm({ survey, asked, terms, onEdit }: Props): VNode {
  const { cookies, storage, hosts, isTemporary } = survey;
  const offered = (list: "allow" | "assets"): (readonly [typeof list, string])[] => {
    const seen = hosts.filter(({ assets }) => assets === (list === "assets")).map(({ host }) => host);
    return [...new Set([...asked[list], ...seen])].map((host) => [list, host] as const);
  };
  const extras = [...offered("allow"), ...offered("assets")];
  const lengths = [...new Set([...MINUTES, asked.minutes])].sort((a, b) => a - b);
  return (
    <>
      <div class="pair">
        <ScopeChoice label="Scope" value={terms.scope} onPick={(scope) => onEdit({ ...terms, scope })} />
        <Choice
          label="For"
          value={String(terms.minutes)}
          options={lengths.map((minutes) => [String(minutes), duration(minutes)])}
          onPick={(minutes) => onEdit({ ...terms, minutes: Number(minutes) })}
        />
      </div>
      <p>{MEANINGS[terms.scope]}</p>
      <p>
        Copies {counted(cookies, "cookie")}.{cookies === 0 && " You do not seem to be signed in with cookies."}
      </p>
      {(!storage || storage.keys + storage.databases > 0) && (
        <Tick on={terms.storage} onFlip={(on) => onEdit({ ...terms, storage: on })}>
          Also copy the site's storage
          {storage && ` (${counted(storage.keys, "key")}, ${counted(storage.databases, "database")})`}
        </Tick>
      )}
      {extras.length > 0 && (
        <fieldset>
          <legend>Other hosts that it may reach</legend>
          {extras.map(([list, host]) => (
            <Tick
              key={list + host}
              on={terms[list].includes(host)}
              onFlip={(on) =>
                onEdit({ ...terms, [list]: on ? [...terms[list], host] : terms[list].filter((own) => own !== host) })
              }
            >
              {host} <small>{list === "assets" ? "assets only" : "can be sent data"}</small>
            </Tick>
          ))}
        </fieldset>
      )}
      <p class="quiet">WebRTC, which video calls use, stops in all tabs until the loan ends.</p>
      {isTemporary && (
        <p class="note warn">
          foxlend is a temporary add-on, so it goes when Firefox closes. Revoke the loan first, or its container stays
          signed in, with no fence.
        </p>
      )}
    </>
  );
}
