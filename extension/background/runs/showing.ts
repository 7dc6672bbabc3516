// The one recording that may be under way: of a whole chore, or of the step that a run could not take.

import type { Gesture } from "foxpaw";
import { json } from "../base/core.ts";
import { changed } from "../base/serve.ts";
import { followSite } from "./recorder.ts";

/** Rust's account of what has been shown. */
interface Notebook {
  note(gesture: string): void;
  sentences(): string[];
}

export interface Showing {
  /** A `step` is shown for a run, which goes on after it. */
  of: "chore" | "step" | "job";
  sentences: string[];
}

let current: { of: Showing["of"]; notebook: Notebook; stopper: AbortController } | undefined;

export const isRecording = (): boolean => current !== undefined;
export const showing = (): Showing | undefined =>
  current && { of: current.of, sentences: current.notebook.sentences() };

/** Unless it `counts`, what has been shown is dropped. */
export const stopShowing = (counts = true): void => current?.stopper.abort(counts ? "done" : "dropped");

/** Notes each gesture until the person stops, and says whether they want it to count. */
export async function show(of: Showing["of"], tabId: number, notebook: Notebook): Promise<boolean> {
  if (current) throw new Error("Something is being recorded. Stop that first.");
  const stopper = new AbortController();
  current = { of, notebook, stopper };
  changed();
  function hear(gesture: Gesture): void {
    notebook.note(json(gesture));
    changed();
  }
  const notice = of === "job" ? "● foxpaw is recording this window" : "● foxpaw is recording this site";
  await followSite(tabId, hear, { notice, signal: stopper.signal, roams: of === "job" }).finally(() => {
    current = undefined;
    changed();
  });
  return of === "step" ? stopper.signal.reason === "done" : stopper.signal.reason !== "dropped";
}
