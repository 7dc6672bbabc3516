// The two packages' error classes. The wasm constructs them too.

import type { FoxlendErrorCode } from "../generated/data.ts";

export type { FoxlendErrorCode } from "../generated/data.ts";

/** Why foxgate refused a call. */
export type FoxgateErrorCode =
  | "bad-tools"
  | "bad-key"
  | "bad-option"
  | "not-json"
  | "too-large"
  | "bad-domain"
  | "bad-grant"
  | "bad-rule"
  | "not-found"
  | "bad-state"
  | "hook-failed"
  | "bad-action";

/** Thrown by foxgate's parsers and host methods. */
export class FoxgateError extends Error {
  override name = "FoxgateError";
  readonly code: FoxgateErrorCode;

  constructor(code: FoxgateErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Thrown by foxlend. */
export class FoxlendError extends Error {
  override name = "FoxlendError";
  readonly code: FoxlendErrorCode;

  constructor(code: FoxlendErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
