// Whether agents can connect, and which have.

import type { VNode } from "preact";
import type { World } from "../base/world.ts";

export function AgentStatus({ world: { bridge } }: { world: World }): VNode {
  return (
    <p class="quiet">
      {bridge?.ready ? (
        `Agents can ask for a loan. Connected: ${bridge.agents.join(", ") || "none"}.`
      ) : (
        <>
          To let agents ask for a loan, run <code>foxpaw install</code>, then open this sidebar again.
        </>
      )}
    </p>
  );
}
