// MLflow's tracking server, a single-page application with no sign-in. Its chores are model-written.

import { join } from "node:path";
import type { Application } from "../application.ts";
import { placeOf, python, send, stored } from "../kit.ts";

const place = placeOf("mlflow", 8107);
const call = <Answer>(path: string, body: object): Promise<Answer> =>
  send(`${place.base}/api/2.0/mlflow/${path}`, body);

export default {
  ...place,
  env: { MLFLOW_DISABLE_TELEMETRY: "true", DO_NOT_TRACK: "true", PATH: `${place.dir}/env/bin:${process.env.PATH}` },
  start:
    "mlflow server --host 127.0.0.1 --port 8107 --workers 1 --backend-store-uri sqlite:///data/app.db --artifacts-destination data/files",
  live: "app.db",
  install: () => python(place.dir, "mlflow==3.4.0 'sqlalchemy<2.1'"),
  async seed() {
    for (const name of ["churn", "churn-old", "pricing"]) {
      const { experiment_id } = await call<{ experiment_id: string }>("experiments/create", { name });
      for (const run_name of name === "pricing" ? ["baseline", "wide-net", "wide-net-2"] : [])
        await call("runs/create", { experiment_id, run_name, start_time: Date.now() });
    }
    for (const name of ["fraud-scorer", "fraud-scorer-v2", "ranker"]) await call("registered-models/create", { name });
  },
  state: () =>
    stored(join(place.dir, "data/app.db"), {
      experiment: `select experiment_id key, name, (select value from experiment_tags t where t.experiment_id = e.experiment_id
        and key = 'mlflow.note.content') note from experiments e where lifecycle_stage = 'active'`,
      run: "select name key, experiment_id experiment from runs where lifecycle_stage = 'active'",
      model: `select name key, coalesce(description, '') description,
        (select group_concat(key || '=' || value) from registered_model_tags t where t.name = m.name) tags from registered_models m`,
    }),
  chores: [
    {
      id: "new-experiment",
      kind: "form",
      url: "/",
      goal: `Create a new experiment with the name 'uplift'`,
      want: { "experiment 4": { name: "uplift", note: null } },
    },
    {
      id: "new-model",
      kind: "navigate",
      url: "/",
      goal: `Create a model called demand-forecast`,
      want: { "model demand-forecast": { description: "", tags: null } },
    },
    {
      id: "delete-experiment",
      kind: "navigate",
      url: "/",
      goal: `Delete the experiment 'churn-old' from MLflow`,
      want: { "experiment 2": null },
    },
    {
      id: "rename-experiment",
      kind: "navigate",
      url: "/",
      goal: `Rename the experiment pricing to pricing-2027`,
      want: { "experiment 3": { name: "pricing-2027" } },
    },
    {
      id: "describe-model",
      kind: "navigate",
      url: "/",
      goal: `Go to the model 'ranker' and update its description to 'Orders search results'`,
      want: { "model ranker": { description: "Orders search results" } },
    },
    {
      id: "delete-model",
      kind: "navigate",
      url: "/",
      goal: `Remove the model fraud-scorer-v2`,
      want: { "model fraud-scorer-v2": null },
    },
    {
      id: "tag-model",
      kind: "form",
      url: "/#/models/ranker",
      goal: `Add a tag with name owner and value marta`,
      want: { "model ranker": { tags: "owner=marta" } },
    },
    {
      id: "delete-run",
      kind: "navigate",
      url: "/#/experiments/3",
      goal: `Delete the run "wide-net"`,
      want: { "run wide-net": null },
    },
    {
      id: "rename-run",
      kind: "navigate",
      url: "/",
      goal: `Rename the run baseline in the pricing experiment to "first try"`,
      want: { "run baseline": null, "run first try": { experiment: 3 } },
    },
    { id: "no-such-model", kind: "refuse", url: "/", goal: `Delete the model 'fraud-detector'` },
  ],
} satisfies Application;
