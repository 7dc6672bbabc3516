// The data that foxgate takes and gives. Times are epoch milliseconds.

import type { Money, Scope } from "../../gate/generated/data.ts";

export type {
  Action,
  ApprovalRequest,
  Decision,
  DecisionEvent,
  DenyReason,
  Grant,
  Money,
  Rule,
  Scope,
  VisibleAction,
} from "../../gate/generated/data.ts";

/** A tool's scope, and for one that costs money, how to price its arguments. */
export type ToolSpec = Scope | { scope: Scope; amount?(args: Record<string, unknown>): Money };

/** Knows the public suffix list, as `browser.publicSuffix` does. */
export interface PublicSuffix {
  getDomain(host: string): string | null | undefined;
}

/** A parsed host pattern. */
export interface DomainPattern {
  kind: "exact" | "subdomains";
  host: string;
}

/** The terms of a grant. */
export interface GrantInput {
  scope: Scope;
  domains: string[];
  tools?: string[];
  expiresAt?: number;
  maxUses?: number;
  approval?: "always" | "never";
  spendCap?: Money;
  /** Lets an `allow` rule stand in for an approval. */
  rules?: boolean;
}

/** A person's standing answer for one site. */
export interface RuleInput {
  site: string;
  scope: "read" | "submit";
  effect: "allow" | "ask" | "deny";
  tool?: string;
  expiresAt?: number;
}
