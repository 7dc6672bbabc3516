// A run's result, for a terminal.

import type { RunResult } from "foxpaw";

/** Text from a page must not reach the terminal as control codes. */
export const plain = (text: string): string => text.replace(/\p{Cc}/gu, " ");

export function printRun(
  { steps, checks, verified, status, message, blockedReason, problem, totalMs }: RunResult,
  indent = "",
): void {
  const print = (line: string): void => console.log(indent + plain(line));
  for (const { step, operation, action, text, reason } of steps) {
    print(
      `${step}. ${operation} "${action}"${text === null ? "" : ` ← ${text}`}${reason ? ` (refused: ${reason})` : ""}`,
    );
  }
  for (const { ok, part, evidence } of checks) print(`${ok ? "✓" : "✗"} ${part} — ${evidence}`);
  print(
    verified
      ? `Verified in ${totalMs} ms.`
      : `Not verified (${message ?? blockedReason ?? problem ?? (status === "done" ? "a check failed" : status)}).`,
  );
}
