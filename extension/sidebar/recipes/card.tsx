// One saved recipe: the form for its parameters, and its last run.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Summary, Way } from "../../background/base/core.ts";
import type { JobView } from "../../background/jobs/commands.ts";
import type { RecipeRun } from "../../background/recipes/running.ts";
import { call } from "../base/background.ts";
import { saveFile, useAction } from "../base/parts.tsx";
import { Sentences } from "../base/sentences.tsx";
import type { Front } from "../base/world.ts";
import { Report } from "../jobs/report.tsx";
import { Scheduled, Scheduling } from "../jobs/schedule.tsx";
import { Result } from "../runs/result.tsx";
import type { WaysOn } from "../runs/stop.tsx";
import { useValues } from "./values.tsx";

function LastRun({
  run: { result, stop, lost, repair, isPointing, note },
  ...ways
}: WaysOn & { run: RecipeRun }): VNode {
  const { doing, problem } = useAction();
  return (
    <div class="stack" aria-live="polite">
      {note && <p class="note good">{note}</p>}
      {repair && (
        <section class="stack" aria-label="Repair">
          <p class="note warn">A step no longer fitted the page, and another way has been found.</p>
          <strong>It was</strong>
          <Sentences all={repair.was} />
          <strong>It would be</strong>
          <Sentences all={repair.now} />
          <div class="buttons">
            <button type="button" onClick={doing(() => call("settleRepair", true))}>
              Keep the repair
            </button>
            <button type="button" onClick={doing(() => call("settleRepair", false))}>
              Leave it as it was
            </button>
          </div>
        </section>
      )}
      {result ? <Result result={result} stop={stop} {...ways} /> : <p>Running…</p>}
      {lost && isPointing && (
        <p class="note warn">On the page, click what was called “{lost.name}”. It will not be pressed.</p>
      )}
      {(lost || !result) && (
        <div class="buttons">
          <button type="button" onClick={doing(() => call(result && !isPointing ? "point" : "stopRecipe"))}>
            {result && !isPointing ? "Point at the new one" : "Stop"}
          </button>
        </div>
      )}
      {problem}
    </div>
  );
}

/** Deleting takes a second click. */
export function Keeping({ name }: { name: string }): VNode {
  const [isSure, setSure] = useState(false);
  const { doing, problem } = useAction();
  const save = async (): Promise<void> => saveFile(`${name}.json`, await call("recipeFile", name), "application/json");
  return (
    <>
      <div class="buttons small">
        <button type="button" aria-label={`Export ${name}`} onClick={doing(save)}>
          Export
        </button>
        <button
          type="button"
          aria-label={isSure ? `Delete it for good: ${name}` : `Delete ${name}`}
          onBlur={() => setSure(false)}
          onClick={doing(() => (isSure ? call("dropRecipe", name) : setSure(true)))}
        >
          {isSure ? "Delete it for good" : "Delete"}
        </button>
      </div>
      {problem}
    </>
  );
}

interface CardProps {
  recipe: Summary;
  run: RecipeRun | undefined;
  front: Front | undefined;
  isOpen: boolean;
  /** Only foxlend runs jobs and schedules. */
  jobs: JobView | undefined;
}

export function RecipeCard({ recipe, run, front, isOpen, jobs }: CardProps): VNode {
  const { name, url, sentences, job } = recipe;
  const [progress, report, scheduled] = [
    jobs?.progress[name],
    jobs?.reports[name],
    jobs?.schedules.find((own) => own.name === name),
  ];
  const hosts = (job?.sites ?? [{ url }]).map((own) => new URL(own.url).host);
  const { fields, files, values, set } = useValues(recipe);
  const [ways, setWays] = useState<Way[]>([]);
  const { doing, problem, isBusy } = useAction();

  function start(given: Record<string, string>, taken: Way[]): Promise<unknown> {
    if (job && !jobs) throw new Error("A job borrows its logins, so it needs the foxlend extension.");
    if (job) return call("runJob", name, given);
    setWays(taken);
    return call("runRecipe", name, given, front?.id, { files, ways: taken });
  }
  /** A way that corrects a parameter shows in its field. */
  function take(way: Way): Promise<unknown> {
    const [instead, [own] = []] = [
      JSON.parse(way.instead),
      Object.entries(values()).find(([, value]) => value === way.name),
    ];
    if (!own || typeof instead !== "string") return start(values(), [...ways, way]);
    set(own, instead);
    return start({ ...values(), [own]: instead }, ways);
  }
  return (
    <details class="card" open={isOpen}>
      <summary>
        <strong>{name}</strong>{" "}
        <small class="line">
          On {hosts.join(" and ")}
          {scheduled && ", at set times"}
        </small>
      </summary>
      <form class="stack" aria-label={name} onSubmit={doing(() => start(values(), []))}>
        {fields}
        <div class="buttons">
          <button type="submit" class="primary" aria-label={`Run ${name}`} disabled={isBusy}>
            Run
          </button>
          {!job && (
            <button type="button" aria-label={`Edit ${name}`} onClick={doing(() => call("editRecipe", name))}>
              Edit
            </button>
          )}
          {progress && (
            <button type="button" onClick={() => call("stopJob", name)}>
              Stop
            </button>
          )}
        </div>
        {problem}
        {run && (
          <LastRun
            run={run}
            onWay={(way) => doing(() => take(way))()}
            onShow={doing(() => call("showRecipeHow", values(), { files, ways }))}
          />
        )}
        <div class="stack" aria-live="polite">
          {progress ? <p>{progress}…</p> : report && <Report name={name} report={report} />}
        </div>
        {scheduled && <Scheduled own={scheduled} />}
        {jobs && <Scheduling name={name} values={values} />}
        <details>
          <summary>Steps and file</summary>
          <Sentences all={sentences} />
          <Keeping name={name} />
        </details>
      </form>
    </details>
  );
}
