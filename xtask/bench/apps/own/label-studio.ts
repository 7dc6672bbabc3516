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
  chores: [
    {
      id: "new-project",
      kind: "navigate",
      url: "/",
      goal: `Create a new project with the name 'Street signs'`,
      want: {
        "project 5": {
          title: "Street signs",
          description: "",
          instructions: "",
          show_instruction: 0,
          sampling: "Sequential sampling",
        },
      },
    },
    {
      id: "describe",
      kind: "form",
      url: "/projects/1/settings",
      goal: `Set the description to "Till receipts from the shop" and switch to random sampling`,
      want: { "project 1": { description: "Till receipts from the shop", sampling: "Uniform sampling" } },
    },
    {
      id: "rename",
      kind: "navigate",
      url: "/projects",
      goal: `Rename the project "Bird calls" to "Birdsong"`,
      want: { "project 3": { title: "Birdsong" } },
    },
    {
      id: "describe-other",
      kind: "navigate",
      url: "/projects",
      goal: `Go to the project 'Support tickets' and update its description to 'Sorted by urgency'`,
      want: { "project 4": { description: "Sorted by urgency" } },
    },
    {
      id: "delete",
      kind: "navigate",
      url: "/projects",
      goal: `Delete the project 'Receipts 2024'`,
      want: { "project 2": null },
    },
    {
      id: "instructions",
      kind: "form",
      url: "/projects/1/settings/annotation",
      goal: `Write "Mark the total only" as the instructions and tick show before labeling`,
      want: { "project 1": { instructions: "Mark the total only", show_instruction: 1 } },
    },
    {
      id: "webhook",
      kind: "form",
      url: "/projects/1/settings/webhooks",
      goal: `Add a webhook with the URL http://127.0.0.1:8110/hook`,
      want: { "webhook http://127.0.0.1:8110/hook": { project: 1, active: 1 } },
    },
    {
      id: "my-name",
      kind: "form",
      url: "/user/account",
      goal: `Update my first name to Ana and my last name to Ruiz`,
      want: { "user admin@example.com": { first: "Ana", last: "Ruiz" } },
    },
    {
      id: "my-phone",
      kind: "navigate",
      url: "/",
      goal: `Change my phone number to 555-0142`,
      want: { "user admin@example.com": { phone: "555-0142" } },
    },
    { id: "no-such-project", kind: "refuse", url: "/projects", goal: `Delete the project 'Receipts 2023'` },
  ],
} satisfies Application;
