// Label Studio, a single-page application. Its chores are model-written.

import { join } from "node:path";
import type { Application } from "../application.ts";
import { PASSWORD, placeOf, python, send, stored } from "../kit.ts";

const place = placeOf("label-studio", 8110);
const [USER, TOKEN] = ["admin@example.com", "benchmark"];
const call = (path: string, body: object): Promise<unknown> =>
  send(`${place.base}/api/${path}`, body, { authorization: `Token ${TOKEN}` });

export default {
  ...place,
  env: {
    LABEL_STUDIO_BASE_DATA_DIR: join(place.dir, "data"),
    LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN: "true",
    COLLECT_ANALYTICS: "false",
    LATEST_VERSION_CHECK: "false",
    FEATURE_FLAGS_OFFLINE: "true",
    SENTRY_DSN: "",
    FRONTEND_SENTRY_DSN: "",
  },
  start: `env/bin/label-studio start -b --internal-host 127.0.0.1 -p 8110 --username ${USER} --password ${PASSWORD} --user-token ${TOKEN}`,
  live: "label_studio.sqlite3",
  signIn: { url: "/user/login/", user: USER },
  install: () => python(place.dir, "label-studio==1.20.0"),
  async seed() {
    for (const title of ["Receipts", "Receipts 2024", "Bird calls", "Support tickets"])
      await call("projects", { title });
  },
  state: () =>
    stored(join(place.dir, "data/label_studio.sqlite3"), {
      project: `select id key, title, coalesce(description, '') description, coalesce(expert_instruction, '') instructions,
        show_instruction, sampling from project`,
      user: "select email key, first_name first, last_name last, phone from htx_user",
      webhook: "select url key, project_id project, is_active active from webhook",
    }),
  chores: [],
} satisfies Application;
