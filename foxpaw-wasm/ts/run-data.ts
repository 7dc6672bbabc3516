// Goals, runs and their results. All are plain objects.

import type {
  Attempt,
  Choice,
  Goal,
  Press,
  Receipt,
  RefusalRecord,
  Requirement,
  RunOutcome,
  StepRecord,
} from "../generated/data.ts";
import type { ActRequest, Control, ScriptingApi, Snapshot } from "./page-data.ts";

export type {
  Answer,
  Attempt,
  Cause,
  Change,
  ChangedField,
  Check,
  Choice,
  Edit,
  FormPlan,
  Goal,
  ModelUse,
  PlannedField,
  PlannedWrite,
  Press,
  Receipt,
  RefusalRecord,
  Requirement,
  Selection,
  StepRecord,
  Table,
  Verdict,
  Write,
} from "../generated/data.ts";

/** `YYYY-MM-DD`. */
export type IsoDate = string;

/** A value that is taken as it is. A boolean ticks or unticks, and an array picks several choices. */
export type GoalValue = string | number | boolean | readonly string[];

/** Plain words; or values by field name; or `{ values }` with more words in `text`, `submit`, and fields to leave `blank`. */
export type GoalInput =
  | string
  | Record<string, GoalValue>
  | { values: Record<string, GoalValue>; text?: string; submit?: boolean; blank?: readonly string[] };

/** Matches the parts of a goal to controls. */
export interface Chooser {
  name: string;
  choose(requirement: Requirement, controls: Control[]): Promise<Choice | null> | Choice | null;
  extract(goal: string, labels: string[]): Promise<Record<string, string[]>> | Record<string, string[]>;
}

/** A model that finds spans and ranks labels, such as a foxmind `Mind`. */
export interface MindLike {
  extract(
    text: string,
    labels: Record<string, string | undefined>,
  ): Promise<{ entities: Record<string, { text: string }[]> }>;
  classify(
    texts: string[],
    prompt: string,
    labels: Record<string, string | undefined>,
  ): Promise<{ scores: Record<string, number>[] }>;
}

/** A file that a goal may name. */
export type Attachment = File | { name: string; type?: string; data: string | BufferSource | Blob };

/** Lets a run go on after a handover. It is plain data, and holds no secret. */
export type Resume = { readonly goal: number };

/** A run has made a write, and has more to make. */
export interface Milestone {
  /** What it has made so far. */
  writes: RunOutcome["writes"];
  /** The page that it goes on from. */
  url: string;
  /** Has a later run of the same plan, on that page, do only the rest. Absent where the address is not enough. */
  resume?: Resume;
  /** None of those writes has yet to be read back. */
  isReadBack: boolean;
}

/** What shapes the reading of a goal. */
export interface PreviewOptions {
  chooser?: Chooser | undefined;
  today?: Date | undefined;
  /** A BCP 47 tag. It says whether `04/06/2027` in the goal is month first, the default. */
  locale?: string | undefined;
  /** Other hosts that the run may go or send to; or, as URLs, the only addresses that it may send to. */
  allowHosts?: readonly string[] | undefined;
  /** Each takes the place of its `{{NAME}}` in the goal's values, and is never parsed or reported. */
  secrets?: Readonly<Record<string, string>> | undefined;
}

/** Watches a run from outside the page, as foxlend's `wire` does. Under one, a search needs no approval. */
export interface Supervisor {
  /**
   * Asked before each action, and each address that is loaded. `false` stops the run, `"follow"` has a link's address
   * loaded in place of a click, and `"changed"` has the page read again first.
   */
  attempt(attempt: Attempt): Promise<boolean | "follow" | "changed">;
  /**
   * Called after each reading of the page, and once more at the `last`. It waits for held requests, and gives all of
   * the run's receipts. With `changed`, the page is read again. With `drafts`, the page's requests are not waited for.
   * With `socket`, no press counts as unsent.
   */
  hear(last: boolean): Promise<{ receipts: readonly Receipt[]; changed: boolean; drafts?: boolean; socket?: boolean }>;
}

/** Saves the files of `download` steps. `fetch` and `collect` give the file's name, or reject with why there is none. */
export interface Downloader {
  /** Saves the file at a link's address. */
  fetch(url: string): Promise<string>;
  /** The next press is to bring a file. */
  expect(): Promise<void>;
  /** Waits for that file, and saves it. */
  collect(): Promise<string>;
}

/** How a run is carried out. */
export interface RunOptions extends PreviewOptions {
  /** The most attempts. By default 40, and more with each value, page and record of the plan. */
  maxSteps?: number | undefined;
  /** Show the run's progress as a tab group. */
  group?: boolean | undefined;
  onStep?: ((step: StepRecord) => unknown) | undefined;
  signal?: AbortSignal | undefined;
  browser?: ScriptingApi | undefined;
  /** The run's only source of page reads. Controls that it omits are off limits. */
  read?: ((tabId: number, browser: ScriptingApi) => Promise<Snapshot>) | undefined;
  /** Asked before a press that pays, sends or deletes. Only `true` lets it go ahead. */
  approve?: ((press: Press) => boolean | Promise<boolean>) | undefined;
  /** Ask `approve` before any other press that may change something on the site, too. */
  approveAll?: boolean | undefined;
  /** Show `approve` a plan's later writes with its first, in `press.writes`, and do not ask again for those. */
  approvePlan?: boolean | undefined;
  /** Without one, a plan with a `download` step is not begun. */
  downloader?: Downloader | undefined;
  /** The files that the goal names. */
  files?: readonly Attachment[] | undefined;
  /** From the result of a run of the same goal that handed over to a person. */
  resume?: Resume | undefined;
  /** Awaited after each write that others follow, so that a run which is killed need not repeat it. */
  onMilestone?: ((milestone: Milestone) => unknown) | undefined;
  supervisor?: Supervisor | undefined;
}

/** What a run did, and what it proved. It holds no secret. */
export interface RunResult extends RunOutcome {
  /** The name of what matched the goal to the page. */
  chooser: string;
  totalMs: number;
}

/** What to do next. */
export type Next =
  | { kind: "done" }
  | { kind: "blocked"; reason: string }
  | {
      kind: "act";
      control: Control;
      request: ActRequest;
      operation: StepRecord["operation"];
      requirement: Requirement | null;
      index: number | null;
      form?: string;
      effect: "done" | "list" | "option" | "open-picker" | "page-picker" | "day" | "send";
    };

/** A run between two steps. It holds the goal's secrets, and more members than those named here. */
export interface RunState extends Goal {
  goal: string;
  today: Date;
  maxSteps: number;
  allowHosts: string[];
  status: ("pending" | "done" | "unmatched")[];
  unmatched: Requirement[];
  taken: Map<string, number>;
  refused: Set<string>;
  awaiting: { kind: "list" | "picker"; index: number; controlId: string } | null;
  pickerTurns: number;
  stale: number;
  filled: Set<string>;
  tried: Set<string>;
  sentForms: Set<string>;
  pendingSend: string | null;
  sent: boolean;
  history: StepRecord[];
  refusals: RefusalRecord[];
  form: string | null;
  later: number[];
}

/** What `pageText` takes. */
export interface PageTextOptions {
  maxControls?: number;
}

/** What `changeText` takes. `target` is a control that is always listed. */
export interface ChangeOptions extends PageTextOptions {
  target?: string;
}
