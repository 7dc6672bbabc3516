// The background page's commands, with their types.

import type { Command } from "../../background/base/serve.ts";
import type { Commands } from "../../background/foxlend.ts";

export type Answer<Name extends keyof Commands> = Awaited<ReturnType<Commands[Name]>>;

/** Whether this is foxlend, and not foxpaw alone. */
export const lends: boolean = Boolean(browser.contextualIdentities);

export const call = <Name extends keyof Commands>(
  name: Name,
  ...args: Parameters<Commands[Name]>
): Promise<Answer<Name>> => browser.runtime.sendMessage({ name, args } satisfies Command);
