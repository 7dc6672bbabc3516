// `createFoxgate`: the Rust gate, given a store, a clock, a hook and a WebCrypto key.

import { FoxgateError } from "../errors.ts";
import { core } from "./core.ts";
import type {
  Action,
  ApprovalRequest,
  Decision,
  DecisionEvent,
  Grant,
  GrantInput,
  PublicSuffix,
  Rule,
  RuleInput,
  ToolSpec,
} from "./data.ts";
import { memoryStore, type Store } from "./store.ts";
import { Turns } from "./turns.ts";

/** How a gate is set up. */
export interface FoxgateOptions {
  /** The tools that an agent may name. */
  tools: Record<string, ToolSpec>;
  store?: Store;
  /** Where rules are kept; `store` by default. */
  ruleStore?: Store;
  now?: () => number;
  publicSuffix?: PublicSuffix;
  /** Awaited before a decision is saved. If it throws, nothing is. */
  onDecision?: (event: DecisionEvent) => unknown;
  /** A non-extractable HMAC-SHA-256 key, for tokens that outlive this gate. */
  key?: CryptoKey;
  requestTtlMs?: number;
  tokenTtlMs?: number;
  maxPending?: number;
}

/** The agent's side. Neither method rejects. */
export interface Gate {
  check(action: Action): Promise<Decision>;
  redeem(token: string, action: Action): Promise<Decision>;
}

/** The person's side. Keep it from the agent. */
export interface Host {
  addGrant(input: GrantInput): Promise<Grant>;
  revokeGrant(id: string): Promise<boolean>;
  grants(): Promise<Grant[]>;
  pending(): Promise<ApprovalRequest[]>;
  /** Gives the token that redeems the request, once. */
  approve(requestId: string): Promise<string>;
  reject(requestId: string): Promise<void>;
  addRule(input: RuleInput): Promise<Rule>;
  removeRule(id: string): Promise<boolean>;
  rules(): Promise<Rule[]>;
}

function isSigningKey(key: unknown): boolean {
  if (!(key instanceof CryptoKey) || key.extractable) return false;
  const { name, hash } = key.algorithm as HmacKeyAlgorithm;
  return name === "HMAC" && hash.name === "SHA-256" && key.usages.includes("sign") && key.usages.includes("verify");
}

/** Makes a gate, and the host that controls it. */
export function createFoxgate(options: FoxgateOptions): { gate: Gate; host: Host } {
  const { store = memoryStore(), ruleStore = store, now = Date.now, onDecision, key: given } = options ?? {};
  const turns = new Turns();
  let generated: Promise<CryptoKey> | undefined;
  const key = async (): Promise<CryptoKey> => {
    if (given) return given;
    generated ??= crypto.subtle.generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign", "verify"]);
    return generated;
  };
  const rust = new (core().GateCore)(options, {
    store,
    ruleStore,
    now: () => now(),
    hook: (event: DecisionEvent) => onDecision && turns.during(() => onDecision(event)),
    sign: async (text: string) => crypto.subtle.sign("HMAC", await key(), new TextEncoder().encode(text)),
    verify: async (text: string, mac: BufferSource) =>
      crypto.subtle.verify("HMAC", await key(), mac, new TextEncoder().encode(text)),
  });
  if (given !== undefined && !isSigningKey(given)) {
    throw new FoxgateError("bad-key", "key must be a non-extractable HMAC-SHA-256 key that can sign and verify");
  }
  return {
    gate: Object.freeze<Gate>({
      check: (action) => turns.take(rust.check(action)),
      redeem: (token, action) => turns.take(rust.redeem(token, action)),
    }),
    host: Object.freeze<Host>({
      addGrant: (input) => turns.take(rust.add_grant(input)),
      revokeGrant: (id) => turns.take(rust.revoke_grant(id)),
      grants: () => turns.take(rust.grants()),
      pending: () => turns.take(rust.pending()),
      approve: (id) => turns.take(rust.approve(id)),
      reject: (id) => turns.take(rust.reject(id)),
      addRule: (input) => turns.take(rust.add_rule(input)),
      removeRule: (id) => turns.take(rust.remove_rule(id)),
      rules: () => turns.take(rust.rules()),
    }),
  };
}
