// What a recipe would do, for a person who has not made it: its site and its writes first.

import type { VNode } from "preact";
import type { Summary } from "../../background/base/core.ts";

/** A step's sentence, with each parameter set off. */
export function Sentence({ text }: { text: string }): VNode {
  const parts = (text.charAt(0).toUpperCase() + text.slice(1)).split(/"?\{\{(\w+)\}\}"?/);
  return <>{[...parts.entries()].map(([at, part]) => (at % 2 ? <mark key={at}>{part}</mark> : part))}</>;
}

export function Sentences({ all }: { all: string[] }): VNode {
  return (
    <ol>
      {[...all.entries()].map(([place, text]) => (
        <li key={place}>
          <Sentence text={text} />
        </li>
      ))}
    </ol>
  );
}

export function RecipeSummary({ recipe: { url, writes, sentences, scope } }: { recipe: Summary }): VNode {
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
