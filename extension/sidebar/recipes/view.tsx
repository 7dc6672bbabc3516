// The Recipes view: record a chore, or run, import and export those that are saved.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Summary } from "../../background/base/core.ts";
import type { Listed } from "../../background/recipes/store.ts";
import { call } from "../base/background.ts";
import { Field, Line, listed, Problem, pageOf, useAction } from "../base/parts.tsx";
import type { World } from "../base/world.ts";
import { JobInWords, JobReview } from "../jobs/making.tsx";
import { Scheduled } from "../jobs/schedule.tsx";
import { Keeping, RecipeCard } from "./card.tsx";
import { Review } from "./review.tsx";
import { RecipeSummary } from "./summary.tsx";

/** Enough for Rust to refuse a file that is past the limit. */
const BYTES_READ = 300_000;

function Import({ hasModel }: { hasModel: boolean }): VNode {
  const [offer, setOffer] = useState<{ file: string; recipe: Summary }>();
  const { doing, problem } = useAction();
  async function pick(input: HTMLInputElement): Promise<void> {
    const file = await input.files?.[0]?.slice(0, BYTES_READ).text();
    input.value = "";
    setOffer(undefined);
    if (file !== undefined) setOffer({ file, recipe: await call("describeRecipe", file) });
  }
  return (
    <>
      {hasModel && (
        <JobInWords onFile={async (file) => setOffer({ file, recipe: await call("describeRecipe", file) })} />
      )}
      <Field label="Import a recipe's file">
        {(id) => (
          <input
            id={id}
            type="file"
            accept=".json"
            onChange={({ currentTarget }) => doing(() => pick(currentTarget))()}
          />
        )}
      </Field>
      {offer && (
        <section class="card" aria-label="The recipe to import">
          <h2>Import “{offer.recipe.name}”?</h2>
          <RecipeSummary recipe={offer.recipe} />
          <p class="quiet">It gains no rights: each run still asks you before it writes.</p>
          <div class="buttons">
            <button
              type="button"
              class="primary"
              onClick={doing(() => call("importRecipe", offer.file).then(() => setOffer(undefined)))}
            >
              Add the recipe
            </button>
            <button type="button" onClick={() => setOffer(undefined)}>
              Cancel
            </button>
          </div>
        </section>
      )}
      {problem}
    </>
  );
}

/** A shorter list needs no search. */
const SEARCHED_FROM = 3;

export function RecipesView({ world: { recipes: view, front, jobs, model } }: { world: World }): VNode {
  const { recipes = [], draft, run } = view ?? {};
  const [sought, setSought] = useState("");
  const { doing, problem } = useAction();
  // One that has just been saved is shown open.
  const [known] = useState(recipes.map(({ name }) => name));
  if (draft) return <Review draft={draft} front={front} />;
  if (jobs?.draft) return <JobReview draft={jobs.draft} />;

  const hostOf = (own: Listed): string => ("fault" in own ? "" : new URL(own.url).host);
  const fits = (own: Listed): boolean =>
    listed(sought.toLowerCase()).every((word) => `${own.name} ${hostOf(own)}`.toLowerCase().includes(word));
  const isElsewhere = (own: Listed): number => Number(hostOf(own) !== front?.host);
  const shown = recipes.filter(fits).sort((a, b) => isElsewhere(a) - isElsewhere(b));
  return (
    <>
      <div class="buttons">
        <button type="button" class="primary" onClick={doing(() => call("record", pageOf(front).id))}>
          Record a chore
        </button>
        {jobs && (
          <button type="button" onClick={doing(() => call("recordJob", pageOf(front).id))}>
            Record a job
          </button>
        )}
      </div>
      {problem}
      <Problem text={jobs?.fault} />
      {jobs?.schedules
        .filter((own) => recipes.every(({ name }) => name !== own.name))
        .map((own) => (
          <Scheduled key={own.name} own={own} />
        ))}
      {recipes.length === 0 && (
        <p class="empty">
          Open the page where a chore starts, and show it once. foxpaw then repeats it with other values.
        </p>
      )}
      {(recipes.length >= SEARCHED_FROM || sought) && <Line label="Find a recipe" value={sought} onEdit={setSought} />}
      <div role="status">
        {sought && shown.length === 0 && <p class="quiet">No recipe has those words in its name or its site.</p>}
      </div>
      {shown.map((own) =>
        "fault" in own ? (
          <section key={own.name} class="card" aria-label={own.name}>
            <h2>{own.name}</h2>
            <Problem text={own.fault} />
            <Keeping name={own.name} />
          </section>
        ) : (
          <RecipeCard
            key={own.name}
            recipe={own}
            run={run?.name === own.name ? run : undefined}
            front={front}
            jobs={jobs}
            isOpen={
              shown.length === 1 ||
              !known.includes(own.name) ||
              run?.name === own.name ||
              Boolean(jobs?.progress[own.name] ?? jobs?.reports[own.name])
            }
          />
        ),
      )}
      <Import hasModel={Boolean(model && jobs)} />
    </>
  );
}
