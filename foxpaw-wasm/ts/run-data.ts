// Goals, runs and their results. All are plain objects.

import type { ActRequest, Control, Refusal, ScriptingApi, Snapshot } from "./page-data.ts";

/** `YYYY-MM-DD`. */
export type IsoDate = string;

/** One part of a goal. */
export interface Requirement {
  text: string;
  /** The words that name the field. */
  key: string;
  kind: "value" | "date" | "setting";
  value?: string;
  date?: IsoDate;
  /** What a setting asks for, where it is not "switch this on". */
  verb?: "off" | "press" | "open" | "task" | "blank" | { add: number };
  /** A date as the goal spells it. */
  written?: string;
  /** The value came from the `secrets` option. */
  secret?: boolean;
}

/** A parsed goal. */
export interface Goal {
  requirements: Requirement[];
  submit: boolean;
}

/** A value that is taken as it is. A boolean ticks or unticks, and an array picks several choices. */
export type GoalValue = string | number | boolean | readonly string[];

/** Plain words; or values by field name; or `{ values }` with more words in `text`, `submit`, and fields to leave `blank`. */
export type GoalInput =
  | string
  | Record<string, GoalValue>
  | { values: Record<string, GoalValue>; text?: string; submit?: boolean; blank?: readonly string[] };

/** A chooser's answer. A score under `FLOOR` is no match. */
export interface Choice {
  controlId: string;
  score: number;
}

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

/** One attempt. */
export interface StepRecord {
  step: number;
  operation: "CLICK" | "TYPE_TEXT" | "SELECT" | "CHECK" | "SET_DATE" | "PRESS_ENTER";
  /** The control's label. */
  action: string;
  controlId: string;
  requirement: string | null;
  text: string | null;
  ok: boolean;
  reason?: Refusal;
  submitted?: boolean;
}

/** An attempt that the page refused. */
export interface RefusalRecord {
  step: number;
  action: string;
  reason: Refusal;
  detail?: string;
}

/** One claim, and what backs or breaks it. */
export interface Check {
  part: string;
  ok: boolean;
  evidence: string;
}

/** Whether a run did what its goal says. */
export interface Verdict {
  verified: boolean;
  checks: Check[];
  problem?: string;
}

/** A value, masked if it is sensitive, and the field that it goes to. */
export interface PlannedField {
  label: string;
  value: string;
}

/** A press that pays, sends or deletes. */
export interface Press {
  label: string;
  risk: string | null;
  url: string;
  destination: string | null;
  fields: PlannedField[];
}

/** A file that a goal may name. */
export type Attachment = File | { name: string; type?: string; data: string | BufferSource | Blob };

/** Lets a run go on after a handover. It is plain data, and holds no secret. */
export type Resume = { readonly goal: number };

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

/** How a run is carried out. */
export interface RunOptions extends PreviewOptions {
  /** The most attempts: 40 by default. */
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
  /** The files that the goal names. */
  files?: readonly Attachment[] | undefined;
  /** From the result of a run of the same goal that handed over to a person. */
  resume?: Resume | undefined;
}

/** What a run did, and what it proved. It holds no secret. */
export interface RunResult extends Verdict {
  goal: string;
  url: string;
  status: "done" | "blocked" | "stopped" | "error";
  message?: string;
  blockedReason?: string;
  steps: StepRecord[];
  refusals: RefusalRecord[];
  unmatched: string[];
  chooser: string;
  totalMs: number;
  /** What became of the form, and so whether it is safe to run the goal again. Every run reports it. */
  delivery?: "unsent" | "sent" | "rejected" | "unknown";
  /** The HTTP status of 400 or more that the run ended on. */
  httpStatus?: number;
  /** What a person must supply. Once they have, run the goal again with `resume`. */
  needs?: "sign-in" | "code" | "captcha";
  resume?: Resume;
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

/** What a goal would do on a page. */
export interface FormPlan {
  sends: boolean;
  destination: string | null;
  button?: string;
  fields: PlannedField[];
  /** The control behind each of `fields`. */
  controlIds: string[];
  /** The parts of the goal that each of `fields` serves, by their place in it. Every preview reports them. */
  parts?: number[][];
  unmatched: string[];
  blocked?: string;
}

/** What `pageText` takes. */
export interface PageTextOptions {
  maxControls?: number;
}

/** What `changeText` takes. `target` is a control that is always listed. */
export interface ChangeOptions extends PageTextOptions {
  target?: string;
}

/** What changed, or with `full`, the whole page. */
export interface Change {
  full: boolean;
  text: string;
}
