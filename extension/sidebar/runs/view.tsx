// The Run view: a goal, its preview, its steps and its proof.

import type { FormPlan, StepRecord } from "foxpaw";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../base/background.ts";
import { useKeptText } from "../base/kept.ts";
import { Choice, Field, Line, listed, pageOf, useAction } from "../base/parts.tsx";
import { bringForward, type World } from "../base/world.ts";
import { Preview, Result } from "./result.tsx";

const VERBS: Record<StepRecord["operation"], string> = {
  CLICK: "Press",
  TYPE_TEXT: "Type into",
  SELECT: "Choose in",
  CHECK: "Set",
  SET_DATE: "Set the date in",
  PRESS_ENTER: "Press Enter in",
};

export function RunView({ world: { front, loans, run, model } }: { world: World }): VNode {
  const [goal, setGoal] = useKeptText("goal");
  const [where, setWhere] = useKeptText("where");
  const [hosts, setHosts] = useKeptText("hosts");
  const [files, setFiles] = useState<File[]>([]);
  const [previewed, setPreviewed] = useState<{ tabId: number; plan: FormPlan }>();
  const { doing, problem } = useAction();
  const loan = loans.find(({ id }) => id === where);
  const isRunning = Boolean(run && !run.result);
  const choices = { allowHosts: listed(hosts), files };

  async function target(): Promise<number> {
    if (!goal.trim()) throw new Error("Say what to do first, such as “email: ana@example.com”.");
    const tabId = loan ? await call("tabOfLoan", loan.id) : pageOf(front).id;
    await browser.tabs.update(tabId, { active: true });
    return tabId;
  }
  function forgetPreview(): void {
    if (previewed) call("unmark", previewed.tabId);
    setPreviewed(undefined);
  }
  const start = doing(async () => {
    forgetPreview();
    await call("run", await target(), goal, choices);
  });
  async function goOn(tabId: number, next: string | undefined): Promise<void> {
    if (!next) return;
    setGoal(next);
    await call("run", tabId, next, choices);
  }
  const look = doing(async () => {
    const tabId = await target();
    setPreviewed({ tabId, plan: await call("preview", tabId, goal, choices) });
  });

  return (
    <>
      <form class="stack" onSubmit={start}>
        <Field label="What should be done?">
          {(id) => (
            <textarea
              id={id}
              rows={4}
              value={goal}
              placeholder="Book a table, name: Ana Ruiz, guests: 4, date: next Friday"
              onInput={({ currentTarget }) => {
                setGoal(currentTarget.value);
                forgetPreview();
              }}
              onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && start(event)}
            />
          )}
        </Field>
        {loans.length > 0 && (
          <Choice
            label="Where"
            value={loan?.id ?? ""}
            options={[
              ["", "In this tab"],
              ...loans.map(({ id, site, scope }) => [id, `In the loan of ${site} (${scope})`] as const),
            ]}
            onPick={setWhere}
          />
        )}
        <details>
          <summary>Files and other hosts</summary>
          <Field label="Files that the goal names">
            {(id) => (
              <input
                id={id}
                type="file"
                multiple
                onChange={({ currentTarget }) => setFiles([...(currentTarget.files ?? [])])}
              />
            )}
          </Field>
          <Line
            label="Other hosts or addresses that it may send to"
            value={hosts}
            hint="pay.example.com"
            onEdit={setHosts}
          />
        </details>
        <div class="buttons">
          <button type="submit" class="primary" disabled={isRunning}>
            Run
          </button>
          <button type="button" disabled={isRunning} onClick={look}>
            Preview
          </button>
          {isRunning && (
            <button type="button" onClick={() => call("stop")}>
              Stop
            </button>
          )}
        </div>
      </form>
      {problem}
      <div class="stack" aria-live="polite">
        {previewed && <Preview plan={previewed.plan} />}
        {!previewed && !run && (
          <p class="empty">Preview shows which value goes where. Nothing is sent until you approve it.</p>
        )}
        {!previewed && run && (
          <section class="card" aria-label="The run">
            {run.result ? (
              <Result
                result={run.result}
                stop={run.stop}
                onWay={(way) => doing(async () => goOn(run.tabId, await call("reworded", goal, way)))()}
                onShow={doing(async () => goOn(run.tabId, await call("showHow", goal)))}
              />
            ) : (
              <h2>Running…</h2>
            )}
            {isRunning && run.intent?.map((sentence) => <p key={sentence}>{sentence}</p>)}
            {run.result?.advice && !run.stop?.ways.length && !model && (
              <p class="quiet">Or add a model, under Model, and word it as you like.</p>
            )}
            {run.result?.verified && (
              <div class="buttons">
                <button type="button" onClick={doing(() => call("keepRun"))}>
                  Save as a recipe
                </button>
                <p class="quiet">To take a change back, see History.</p>
              </div>
            )}
            {run.result?.resume && (
              <div class="buttons">
                <button type="button" onClick={doing(() => bringForward(run.tabId))}>
                  Show tab
                </button>
                <button type="button" onClick={doing(() => call("run", run.tabId, goal, { ...choices, resume: true }))}>
                  I have done it: go on
                </button>
              </div>
            )}
            <details open={isRunning}>
              <summary>Steps ({run.steps.length})</summary>
              <ol>
                {run.steps.map(({ step, operation, action, text, reason }) => (
                  <li key={step}>
                    {VERBS[operation]} {action ? `“${action}”` : "a box that has no name"}
                    {text && `: ${text}`}
                    {reason && ` (refused: ${reason})`}
                  </li>
                ))}
              </ol>
            </details>
          </section>
        )}
      </div>
    </>
  );
}
