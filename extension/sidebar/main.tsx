// The sidebar: what waits for an answer, then one of the views.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { AgentStatus } from "./agents/status.tsx";
import { lends } from "./base/background.ts";
import { ALL_SITES, useWorld, type World } from "./base/world.ts";
import { HistoryView } from "./history/view.tsx";
import { ActivityView } from "./loans/activity.tsx";
import { LoansView } from "./loans/view.tsx";
import { ModelView } from "./model/view.tsx";
import { Questions } from "./questions.tsx";
import { RecipesView } from "./recipes/view.tsx";
import { Recording } from "./runs/stop.tsx";
import { RunView } from "./runs/view.tsx";
import { SheetView } from "./sheets/view.tsx";

const Loans = ({ world }: { world: World }): VNode => (
  <>
    <LoansView world={world} />
    <AgentStatus world={world} />
  </>
);

const VIEWS = Object.entries<(props: { world: World; isShown: boolean }) => VNode>({
  ...(lends && { Loans }),
  Run: RunView,
  Sheet: SheetView,
  Recipes: RecipesView,
  History: HistoryView,
  ...(lends && { Activity: ActivityView }),
  Model: ModelView,
});
const NAMES = VIEWS.map(([name]) => name);

function Tabs({ shown, onPick }: { shown: string; onPick(name: string): void }): VNode {
  function step({ key }: KeyboardEvent): void {
    const at = NAMES.indexOf(shown);
    const to = { ArrowRight: (at + 1) % NAMES.length, ArrowLeft: at - 1, Home: 0, End: -1 }[key];
    const name = to === undefined ? undefined : NAMES.at(to);
    if (!name) return;
    onPick(name);
    document.getElementById(`tab-${name}`)?.focus();
  }
  return (
    <div role="tablist" aria-label="Views" onKeyDown={step}>
      {NAMES.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`tab-${name}`}
          aria-controls={name}
          aria-selected={name === shown}
          tabIndex={name === shown ? 0 : -1}
          onClick={() => onPick(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function Sidebar(): VNode | null {
  const world = useWorld();
  const [shown, setShown] = useState(NAMES.find((name) => name === localStorage.view) ?? NAMES[0] ?? "");
  const hasDraft = Boolean(world?.recipes?.draft ?? world?.jobs?.draft);
  useEffect(() => void (hasDraft && setShown("Recipes")), [hasDraft]);
  if (!world) return null;
  const pick = (name: string): void => {
    localStorage.view = name;
    setShown(name);
  };
  return (
    <>
      <h1 class="unseen">{document.title}</h1>
      <Tabs shown={shown} onPick={pick} />
      {!world.hasAccess && (
        <section class="card" aria-label="Permission">
          <p class="note warn">
            {document.title} has no access to websites, so it cannot read a form{lends && " or fence a loan"}.
          </p>
          <button type="button" class="primary" onClick={() => browser.permissions.request(ALL_SITES)}>
            Allow access to websites
          </button>
        </section>
      )}
      <Questions questions={world.questions} />
      {world.showing && <Recording showing={world.showing} />}
      {VIEWS.map(([name, View]) => (
        <div
          key={name}
          role="tabpanel"
          class="stack"
          id={name}
          aria-labelledby={`tab-${name}`}
          hidden={name !== shown || Boolean(world.showing)}
        >
          <View world={world} isShown={name === shown} />
        </div>
      ))}
    </>
  );
}

document.title = browser.runtime.getManifest().name;
render(<Sidebar />, document.querySelector("main") as HTMLElement);
