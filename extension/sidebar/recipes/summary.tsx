// What a recipe would do, for a person who has not made it: its site and its writes first.

import type { VNode } from "preact";
import type { Summary } from "../../background/base/core.ts";
import { Sentences } from "../base/sentences.tsx";
import { JobReach } from "../jobs/reach.tsx";

export function RecipeSummary({ recipe }: { recipe: Summary }): VNode {
  const { url, writes, sentences, scope } = recipe;
  if (recipe.job) return <JobReach job={recipe} />;
  return (
    <>
      <p>
        It works on <strong>{new URL(url).host}</strong>, and needs the scope {scope}.
      </p>
      <p class={writes.length > 0 ? "note warn" : "quiet"}>
        {writes.length > 0 ? "It may write by these steps:" : "It presses and sends nothing."}
      </p>
      {writes.length > 0 && <Sentences all={writes} />}
      <details>
        <summary>All its steps ({sentences.length})</summary>
        <p class="quiet">From {url}</p>
        <Sentences all={sentences} />
      </details>
    </>
  );
}
