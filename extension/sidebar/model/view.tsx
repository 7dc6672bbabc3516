// The Model view: where the optional model is reached.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { dataForModel } from "../../consent.ts";
import { call } from "../base/background.ts";
import { Line, Problem, useAction } from "../base/parts.tsx";
import type { World } from "../base/world.ts";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function ModelView({ world: { model: kept, modelError } }: { world: World }): VNode {
  const [typed, setTyped] = useState<{ url?: string; model?: string; key?: string }>({});
  const [note, setNote] = useState("");
  const { doing, problem, isBusy } = useAction();
  const form = { url: typed.url ?? kept?.url ?? "", model: typed.model ?? kept?.model ?? "", key: typed.key ?? "" };
  const edit = (name: keyof typeof form) => (text: string) => {
    setTyped({ ...typed, [name]: text });
    setNote("");
  };
  const permitted = (work: () => Promise<unknown>, done: string) =>
    doing(async () => {
      const host = URL.parse(form.url)?.hostname;
      // Firefox asks only in the turn of a click, so nothing may be awaited before this.
      const asked = !host || LOOPBACK.test(host) || browser.permissions.request(dataForModel());
      setNote("");
      if (!(await asked)) throw new Error(`Firefox was not allowed to send anything to ${host}.`);
      await work();
      setNote(done);
    });
  const save = permitted(() => call("keepModel", form).then(() => setTyped({})), "Saved.");
  return (
    <form class="stack" onSubmit={save}>
      <p>
        With a model, you can word a chore as you like, and ask questions. It plans only where foxpaw's own rules give
        up, and cannot write beyond what you asked for.
      </p>
      <Problem text={modelError} />
      <Line label="Address" value={form.url} hint="http://localhost:11434/v1" onEdit={edit("url")} />
      <Line label="Model" value={form.model} hint="Its name there" onEdit={edit("model")} />
      <Line
        label="Key"
        isSecret
        value={form.key}
        hint={kept?.hasKey ? "Kept" : "If it needs one"}
        onEdit={edit("key")}
      />
      <div class="buttons">
        <button type="submit" class="primary">
          Save
        </button>
        <button
          type="button"
          disabled={isBusy}
          onClick={permitted(() => call("testModel", form), "The model answers.")}
        >
          Test
        </button>
        {kept && (
          <button type="button" onClick={doing(() => call("dropModel").then(() => setNote("No model is used.")))}>
            Turn off
          </button>
        )}
      </div>
      {problem}
      <div role="status">{note && <p class="note good">{note}</p>}</div>
      {kept && (
        <p class="quiet">
          {kept.isLoopback
            ? "It runs on this computer, so no page leaves it."
            : `You are asked before a site's pages first go to ${kept.host}.`}
          {kept.sites.length > 0 && ` So far: ${kept.sites.join(", ")}.`}
        </p>
      )}
    </form>
  );
}
