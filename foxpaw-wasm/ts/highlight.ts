// Points controls out to a person.

import drawMarks from "./page/highlight.page.ts";
import type { ScriptingApi } from "./page-data.ts";
import { scriptingApi } from "./tab.ts";

/**
 * Outlines controls of the last snapshot and numbers them from 1, for a minute, in place of any earlier marks.
 * An empty list clears them. The page is given no value.
 */
export async function highlight(tabId: number, controlIds: readonly string[], browser?: ScriptingApi): Promise<void> {
  const draw = (target: object, marks: number[][]): Promise<unknown> =>
    scriptingApi(browser).scripting.executeScript({
      target: { tabId, ...target },
      func: drawMarks,
      args: [marks],
      injectImmediately: true,
    } as never);
  const places = controlIds.map((id, at) => [...id.split(":").map(Number), at + 1]);
  await draw({ allFrames: true }, []);
  await Promise.all(
    [...Map.groupBy(places, ([frameId]) => frameId)].map(([frameId, own]) =>
      draw(
        { frameIds: [frameId] },
        own.map(([, ...mark]) => mark),
      ),
    ),
  );
}
