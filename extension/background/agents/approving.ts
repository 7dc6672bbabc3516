// What an agent's runs and single actions share: its uploads, and asking the user about a press.

import type { Attachment } from "foxpaw";
import type { Upload } from "../../generated/data.ts";
import type { Press } from "../base/core.ts";
import { askAboutPress } from "../base/questions.ts";
import { settings } from "../base/settings.ts";
import type { Call } from "./agent.ts";

export const attachments = (files: Upload[] = []): Attachment[] =>
  files.map(({ base64, ...file }) => ({ ...file, data: Uint8Array.fromBase64(base64) }));

export function approved(
  { agent, signal, report }: Call,
  tabId: number,
  press: Press,
  drafts?: string[],
): Promise<boolean> {
  if (!settings.throwaway) report("Waiting for the user to approve a press", { waits: true });
  return askAboutPress(press, { tabId, signal, drafts, by: agent.name });
}
