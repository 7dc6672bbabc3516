// The scopes, under the names that agents and messages use for them.

import type { Scope } from "foxgate";
import type { VNode } from "preact";
import { Choice } from "../base/parts.tsx";

export const MEANINGS: Record<Scope, string> = {
  read: "It can follow links, search, filter and export.",
  fill: "It can read, and fill in forms without sending them.",
  submit: "It can fill in forms, and send each that you approve.",
  pay: "It can send forms and make payments, each once you approve it.",
};

const OPTIONS = (Object.keys(MEANINGS) as Scope[]).map((scope) => [scope, scope] as const);

export function ScopeChoice(props: { label: string; value: Scope; onPick(scope: Scope): unknown }): VNode {
  return <Choice {...props} options={OPTIONS} />;
}
