// Steps as sentences.

import type { VNode } from "preact";

/** A step's sentence, with each parameter set off. */
export function Sentence({ text }: { text: string }): VNode {
  const parts = (text.charAt(0).toUpperCase() + text.slice(1)).split(/"?\{\{([^{}]+)\}\}"?/);
  return (
    <>
      {[...parts.entries()].map(([at, part]) =>
        at % 2 ? <mark key={at}>{wordsOf(part.replace(/^(\w+)\./, "$1's ").replace(" | ", " as "))}</mark> : part,
      )}
    </>
  );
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

/** A parameter's name, as a label. */
export const wordsOf = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
