// The times at which a recipe or a job runs by itself.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Every, When } from "../../background/base/core.ts";
import type { ScheduleView } from "../../background/jobs/schedules.ts";
import { call } from "../base/background.ts";
import { Choice, dayOf, Field, useAction } from "../base/parts.tsx";

const EVERY: [Every, string][] = [
  ["hour", "Each hour"],
  ["day", "Each day"],
  ["weekday", "Monday to Friday"],
  ["week", "Each week"],
  ["month", "Each month"],
];
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAYS: Partial<Record<Every, string[]>> = {
  week: WEEKDAYS,
  month: Array.from({ length: 31 }, (_, at) => String(at + 1)),
};

export function Scheduled({ own: { name, times, next, isStale } }: { own: ScheduleView }): VNode {
  const { doing, problem } = useAction();
  return (
    <>
      <div class="spread small">
        <p>
          Runs {times}. <small class="line">Next: {dayOf(next)}</small>
        </p>
        <button
          type="button"
          aria-label={`End the schedule of ${name}`}
          onClick={doing(() => call("unschedule", name))}
        >
          End
        </button>
      </div>
      {isStale && (
        <p class="note warn">
          “{name}” has been changed or deleted since you approved this, so it will not run. Schedule it again.
        </p>
      )}
      {problem}
    </>
  );
}

export function Scheduling({ name, values }: { name: string; values(): Record<string, string> }): VNode {
  const [when, setWhen] = useState<When>({ every: "month", day: 1, time: "09:00" });
  const { doing, problem, isBusy } = useAction();
  const days = DAYS[when.every];
  return (
    <details>
      <summary>Run it at set times</summary>
      <Choice
        label="How often"
        value={when.every}
        options={EVERY}
        onPick={(every) => setWhen({ ...when, every, day: 1 })}
      />
      {days && (
        <Choice
          label="On"
          value={String(when.day)}
          options={days.map((words, at) => [String(at + 1), words])}
          onPick={(day) => setWhen({ ...when, day: Number(day) })}
        />
      )}
      <Field label="At">
        {(id) => (
          <input
            id={id}
            type="time"
            value={when.time}
            onInput={({ currentTarget }) => setWhen({ ...when, time: currentTarget.value })}
          />
        )}
      </Field>
      <div class="buttons">
        <button
          type="button"
          aria-label={`Schedule ${name}`}
          disabled={isBusy}
          onClick={doing(() => call("schedule", name, values(), when))}
        >
          Schedule
        </button>
      </div>
      {problem}
    </details>
  );
}
