// The data that foxgate takes and gives. Times are epoch milliseconds.

/** How far an action goes. No scope implies another. */
export type Scope = "read" | "fill" | "submit" | "pay";

/** Minor units, and three letters A to Z. */
export interface Money {
  value: number;
  currency: string;
}

/** What an agent asks to do. */
export interface Action {
  tool: string;
  args: Record<string, unknown>;
  domain: string;
  scope: Scope;
  amount?: Money;
}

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

/** A standing permission, and how much of it has been used. */
export interface Grant extends GrantInput {
  id: string;
  createdAt: number;
  approval: "always" | "never";
  uses: number;
  spent: number;
}

/** A person's standing answer for one site. */
export interface RuleInput {
  site: string;
  scope: "read" | "submit";
  effect: "allow" | "ask" | "deny";
  tool?: string;
  expiresAt?: number;
}

/** A stored rule. */
export interface Rule extends RuleInput {
  id: string;
  createdAt: number;
}

/** An action that needs a person's yes. */
export interface ApprovalRequest {
  id: string;
  grantId: string;
  action: Action;
  text: string;
  digest: string;
  createdAt: number;
  expiresAt: number;
  status: "pending" | "approved" | "used" | "rejected";
  nonce?: string;
}

/** Why an action may not go ahead. */
export type DenyReason =
  | "bad-action"
  | "unknown-tool"
  | "wrong-scope"
  | "wrong-amount"
  | "no-grant"
  | "expired"
  | "used-up"
  | "currency"
  | "spend-cap"
  | "rejected"
  | "too-many-requests"
  | "bad-token"
  | "token-expired"
  | "token-used"
  | "action-changed"
  | "rule"
  | "storage-error"
  | "clock-error"
  | "hook-failed";

/** A ruling. `ruleId` names the rule that changed the outcome. */
export type Decision =
  | { decision: "allow"; grantId: string; action: Action; ruleId?: string }
  | { decision: "ask"; grantId: string; requestId: string; expiresAt: number; ruleId?: string }
  | { decision: "deny"; reason: DenyReason; message: string; ruleId?: string };

/** A decision that is about to be saved. */
export interface DecisionEvent {
  kind: "check" | "redeem" | "approve" | "reject";
  at: number;
  decision: Decision;
  action?: Action;
  requestId?: string;
}

/** An action laid out for a prompt, with every hidden character spelled out. */
export interface VisibleAction {
  site: string;
  what: string;
  rows: [key: string, value: string][];
  scope: string;
}
