// The Recipes view: record a chore, or run, import and export those that are saved.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Summary } from "../../background/base/core.ts";
import { call } from "../base/background.ts";
import { Field, Problem, pageOf, useAction } from "../base/parts.tsx";
import type { World } from "../base/world.ts";
import { Keeping, RecipeCard } from "./card.tsx";
import { Review } from "./review.tsx";
import { RecipeSummary, Sentences } from "./summary.tsx";

/** Enough for Rust to refuse a file that is past the limit. */
const BYTES_READ = 300_000;

function Import(): VNode {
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

export function RecipesView({ world: { recipes: view, front } }: { world: World }): VNode {
  const { recipes = [], recording, draft, run } = view ?? {};
  const { doing, problem } = useAction();
  if (draft && !recording) return <Review draft={draft} front={front} />;
  return (
    <>
      <div class="buttons">
        <button
          type="button"
          class="primary"
          onClick={doing(() => (recording ? call("stopRecipe") : call("record", pageOf(front).id)))}
        >
          {recording ? "Stop recording" : "Record a chore"}
        </button>
      </div>
      {problem}
      {recording ? (
        <section class="card" aria-label="Recording" aria-live="polite">
          <h2 class="note bad">● Recording</h2>
          <p class="quiet">Do the chore once, for real. Passwords and cards are not kept. Leaving the site ends it.</p>
          <Sentences all={recording} />
        </section>
      ) : (
        <>
          {recipes.length === 0 && (
            <p class="empty">
              Open the page where a chore starts, and show it once. foxpaw then repeats it with other values.
            </p>
          )}
          {recipes.map((own) =>
            "fault" in own ? (
              <section key={own.name} class="card" aria-label={own.name}>
                <h2>{own.name}</h2>
                <Problem text={own.fault} />
                <Keeping name={own.name} />
              </section>
            ) : (
              <RecipeCard key={own.name} recipe={own} run={run?.name === own.name ? run : undefined} front={front} />
            ),
          )}
          <Import />
        </>
      )}
    </>
  );
}
