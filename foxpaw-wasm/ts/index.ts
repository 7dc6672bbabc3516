// The `foxpaw` package: acts on a page from a goal in plain words, and proves the result.

import { core, isoDay, json } from "./core.ts";
import { goalOf } from "./job.ts";
import type { Snapshot } from "./page-data.ts";
import type { Change, ChangeOptions, Goal, GoalInput, IsoDate, PageTextOptions } from "./run-data.ts";

export { glinerChooser, ruleChooser } from "./choosers.ts";
export * from "./gestures.ts";
export { highlight } from "./highlight.ts";
export * from "./loop.ts";
export type * from "./page-data.ts";
export type * from "./plan-data.ts";
export * from "./recipe.ts";
export * from "./run.ts";
export type * from "./run-data.ts";
export { act, settle, snapshot } from "./single-steps.ts";
export * from "./tab-group.ts";

/** A chooser's score under this is no match. */
export const FLOOR = 0.4;
/** The most controls that a model is shown at once. */
export const LABEL_CAP = 32;

const lines = ({ maxControls = 40 }: PageTextOptions): number => Math.min(Math.max(maxControls, 0), 1e6);

/** Cuts a goal into its parts. */
export const parseGoal = (goal: GoalInput, today?: Date): Goal =>
  JSON.parse(core().parse_goal(json({ ...goalOf(goal), today: isoDay(today) })));

/** The JSON Schema of a plan. */
export const planSchema = (): Record<string, unknown> => JSON.parse(core().plan_schema());

/** What makes a page useless: `captcha`, `empty page` or `error page`. */
export const problemOf = (page: Snapshot): string | undefined => core().problem_of(json(page));

/** A page as compact text for a model. */
export const pageText = (page: Snapshot, options: PageTextOptions = {}): string =>
  core().page_text(json(page), lines(options));

/** What changed between two readings, as text for a model. */
export const changeText = (before: Snapshot, after: Snapshot, options: ChangeOptions = {}): Change =>
  JSON.parse(core().change_text(json(before), json(after), lines(options), options.target));

/** Finds a calendar or relative date anywhere in `text`. */
export const resolveDate = (text: string, today?: Date): IsoDate | null =>
  core().resolve_date(text, isoDay(today)) ?? null;

/** Reads a field's content, whose numbers are in the order of `format`. */
export const readDate = (text: string, format: string | undefined, today?: Date): IsoDate | null =>
  core().read_date(text, format, isoDay(today)) ?? null;

/** Fills `YYYY`, `MM` and `DD` in. */
export const formatDate = (date: IsoDate, format: string | undefined): string => core().format_date(date, format);

/** Whether `value` occurs in `label` as consecutive whole words. */
export const namesValue = (label: string, value: string): boolean => core().names_value(label, value);

/** `namesValue`, tolerating slips of spelling and up to 8 words in between. */
export const nearlyNames = (label: string, value: string): boolean => core().nearly_names(label, value);

/** The registrable domain of a URL. */
export const siteOf = (url: string): string | null => core().site_of(url) ?? null;

/** Whether `url` is on the site of `start`, or under one of `allowHosts`. */
export const sameSite = (start: string, url: string, allowHosts: readonly string[] = []): boolean =>
  core().same_site(start, url, [...allowHosts]);

/** What pressing a control with this label would risk. */
export const risky = (label: string): string | null => core().risky(label) ?? null;

/** Whether the label is harmless, or the goal asks for its risk. */
export const allowedBy = (label: string, goal: string): boolean => core().allowed_by(label, goal);
