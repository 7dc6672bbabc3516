// The Activity view: what was done with each loan, and the rules that the user has made.

import type { WriteRule } from "foxlend";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Line, LoanRecord } from "../../background/base/core.ts";
import { type Answer, call } from "../base/background.ts";
import { counted, dayOf, Problem, saveFile, useAction } from "../base/parts.tsx";
import type { World } from "../base/world.ts";

const LINES_SHOWN = 200;
const COUNTED = ["page", "write", "download", "refusal"] as const;

const timeOf = (at: number): string => new Date(at).toLocaleTimeString();

function Entry({ line: { at, topic, words, detail, count } }: { line: Line }): VNode {
  return (
    <li>
      <p class={{ refusal: "fail", write: "strong" }[topic as string]}>
        {words}
        {count > 1 && ` (${counted(count, "time")})`}
      </p>
      <small>{[timeOf(at), detail].filter(Boolean).join(" · ")}</small>
    </li>
  );
}

function RecordCard({ record, isLive, isOpen }: { record: LoanRecord; isLive: boolean; isOpen: boolean }): VNode {
  const { site, holder, startedAt, lines, dropped } = record;
  const total = (topic: Line["topic"]): number =>
    lines.reduce((sum, own) => sum + (own.topic === topic ? own.count : 0), 0);
  return (
    <article class="card">
      <h3>{site}</h3>
      <p class="quiet">
        {dayOf(startedAt)} · {isLive ? "live" : "ended"}
        {holder && ` · held by “${holder}”`}
      </p>
      <details open={isOpen}>
        <summary>{COUNTED.map((topic) => counted(total(topic), topic)).join(", ")}</summary>
        <ul class="rows">
          {[...lines.entries()]
            .slice(-LINES_SHOWN)
            .reverse()
            .map(([place, line]) => (
              <Entry key={place} line={line} />
            ))}
        </ul>
        {lines.length > LINES_SHOWN && <p class="quiet">The export also has the earlier lines.</p>}
        {dropped > 0 && <p class="quiet">The record was full, and has lost {counted(dropped, "line")}.</p>}
      </details>
    </article>
  );
}

function Rules({ rules }: { rules: WriteRule[] }): VNode {
  const { doing, problem } = useAction();
  return (
    <section class="card" aria-label="Rules">
      <h2>Requests that you always allow</h2>
      <ul class="rows">
        {rules.map(({ id, site, scope, shape: { method, host, path, operation, keys = [] } }) => (
          <li key={id}>
            <p>{`${method} ${host}${path} ${operation}`}</p>
            {keys.length > 0 && <p class="quiet">With {keys.join(", ")}</p>}
            <div class="spread small">
              <small>
                In loans of {site}, from {scope} up
              </small>
              <button
                type="button"
                aria-label={`Remove ${method} ${path}`}
                onClick={doing(() => call("removeRule", id))}
              >
                Remove
              </button>
            </div>
          </li>
        ))}
      </ul>
      {problem}
    </section>
  );
}

export function ActivityView({ world, isShown }: { world: World; isShown: boolean }): VNode {
  const [activity, setActivity] = useState<Answer<"activity">>();
  const [rules, setRules] = useState<WriteRule[]>([]);
  const [trouble, setTrouble] = useState<string>();
  const [isClearing, setClearing] = useState(false);
  const { doing, problem } = useAction();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new world means that something has changed
  useEffect(() => {
    const loads = isShown ? [call("activity").then(setActivity), call("rules").then(setRules)] : [];
    Promise.all(loads).catch((error: Error) => setTrouble(error.message));
  }, [world, isShown]);
  const { records = [], keptDays = 0, unreadable = 0 } = activity ?? {};
  return (
    <>
      <Problem text={trouble ?? (unreadable > 0 ? `${counted(unreadable, "record")} could not be read.` : undefined)} />
      {rules.length > 0 && <Rules rules={rules} />}
      <h2>What was done with your loans</h2>
      {activity && <p class="quiet">A record stays on this device until {keptDays} days after its loan has ended.</p>}
      {records.length + unreadable === 0 ? (
        activity && <p class="empty">Each loan's pages, writes, downloads and refusals will be listed here.</p>
      ) : (
        <div class="buttons">
          <button
            type="button"
            onClick={doing(async () => saveFile("foxlend activity.csv", await call("exportActivity")))}
          >
            Export
          </button>
          <button type="button" onClick={() => setClearing(!isClearing)}>
            {isClearing ? "Keep" : "Clear"}
          </button>
          {isClearing && (
            <button type="button" onClick={doing(() => call("clearActivity").then(() => setClearing(false)))}>
              Clear every record
            </button>
          )}
        </div>
      )}
      {problem}
      {records.map((record, place) => (
        <RecordCard
          key={record.id}
          record={record}
          isLive={world.loans.some(({ id }) => id === record.id)}
          isOpen={place === 0}
        />
      ))}
    </>
  );
}
