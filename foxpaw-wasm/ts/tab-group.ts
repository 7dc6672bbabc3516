// Shows a run's progress as the title of a tab group.

import type { ScriptingApi } from "./page-data.ts";

/** A group that foxpaw may retitle. */
export interface TabGroupStatus {
  /** Never rejects. The colour is orange by default. */
  title(text: string, color?: string): Promise<void>;
}

interface Grouping {
  tabs: { get(tabId: number): Promise<{ groupId?: number }>; group(options: { tabIds: number[] }): Promise<number> };
  tabGroups: {
    get(groupId: number): Promise<{ title?: string }>;
    update(groupId: number, change: object): Promise<unknown>;
  };
}

/** Groups an ungrouped tab, or reuses its foxpaw group. Gives `null` in any other group, or without the APIs. */
export async function groupTab(tabId: number, browser?: ScriptingApi): Promise<TabGroupStatus | null> {
  try {
    const { tabs, tabGroups } = (browser ?? (globalThis as { browser?: unknown }).browser) as unknown as Grouping;
    if (!tabGroups) return null;
    const { groupId: own = -1 } = await tabs.get(tabId);
    if (own !== -1 && !(await tabGroups.get(own)).title?.startsWith("foxpaw")) return null;
    const groupId = own === -1 ? await tabs.group({ tabIds: [tabId] }) : own;
    const retitle = async (title: string, color: string): Promise<unknown> =>
      tabGroups.update(groupId, { title, color });
    return { title: async (text, color = "orange") => void (await retitle(text, color).catch(() => undefined)) };
  } catch {
    return null;
  }
}
