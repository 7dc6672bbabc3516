// The `foxgate` package: grants, approvals and one-use tokens for an agent's actions.

import { core } from "./core.ts";
import type { Action, DomainPattern, PublicSuffix, VisibleAction } from "./data.ts";

export { FoxgateError, type FoxgateErrorCode } from "../errors.ts";
export type * from "./data.ts";
export * from "./gate.ts";
export * from "./store.ts";

/** JSON with sorted keys and no white space. */
export const canonicalJson = (value: unknown): string => core().canonical_json(value);

/** A bare host as a URL spells it. */
export const normalizeHost = (input: string): string => core().normalize_host(input);

/** Parses `host` or `*.host`. The wildcard needs `publicSuffix`. */
export const parsePattern = (pattern: string, publicSuffix?: PublicSuffix): DomainPattern =>
  core().parse_pattern(pattern, publicSuffix);

/** Whether a parsed pattern covers a normalised host. */
export const matchesPattern = (host: string, parsed: DomainPattern): boolean =>
  core().matches_pattern(host, parsed.kind, parsed.host);

/** Normalises a registrable domain, and refuses any other host. */
export const parseSite = (site: string, publicSuffix?: PublicSuffix): string => core().parse_site(site, publicSuffix);

/** A value as text, with hidden characters spelled out. */
export const visibleValue = (value: unknown): string => core().visible_value(value);

/** Lays an action out for an approval prompt. */
export const visibleAction = (action: Action): VisibleAction => core().visible_action(action);
