// What can be done about a run that has stopped, and the card that is shown while a person does it.

import type { VNode } from "preact";
import type { Stop, Way } from "../../background/base/core.ts";
import type { Showing } from "../../background/runs/showing.ts";
import { call } from "../base/background.ts";
import { useAction } from "../base/parts.tsx";
import { Sentences } from "../base/sentences.tsx";

export interface WaysOn {
  onWay(way: Way): unknown;
  onShow(): unknown;
}

export function Ways({ stop: { ways, canShow }, onWay, onShow }: WaysOn & { stop: Stop }): VNode {
  const { doing, problem } = useAction();
  return (
    <>
      {(ways.length > 0 || canShow) && (
        <div class="buttons">
          {ways.map((way) => (
            <button
              key={way.instead}
              type="button"
              class={ways.length === 1 ? "primary" : ""}
              onClick={doing(() => onWay(way))}
            >
              {way.label}
            </button>
          ))}
          {canShow && (
            <button type="button" onClick={doing(onShow)}>
              Show me how
            </button>
          )}
        </div>
      )}
      {problem}
    </>
  );
}

const ADVICE: Record<Showing["of"], string> = {
  chore: "Do the chore once, for real. Passwords and cards are not kept. Leaving the site ends it.",
  step: "On the page, do just the step that foxpaw could not.",
  job: "Do the job for one row, for real. Copy each value on one site, and paste it on the other. Every tab that you bring to the front is recorded.",
};

export function Recording({ showing: { of, sentences } }: { showing: Showing }): VNode {
  return (
    <section class="card" aria-label="Recording">
      <h2 class="note bad">● Recording</h2>
      <p class="quiet">{ADVICE[of]}</p>
      <div class="buttons">
        <button type="button" class="primary" onClick={() => call("stopShowing", true)}>
          {of === "step" ? "Done: go on" : "Stop recording"}
        </button>
        <button type="button" onClick={() => call("stopShowing", false)}>
          Cancel
        </button>
      </div>
      <div aria-live="polite">
        <Sentences all={sentences} />
      </div>
    </section>
  );
}
