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
  chores: [],
} satisfies Application;
