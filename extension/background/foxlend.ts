// The background page of the foxlend extension.

import "./agents/head-start.ts";
import { bridge, connect } from "./agents/bridge.ts";
import { ownDownloader } from "./agents/own-downloads.ts";
import { showBadge } from "./base/questions.ts";
import { changed, serve } from "./base/serve.ts";
import { commonCommands } from "./common.ts";
import { jobCommands } from "./jobs/commands.ts";
import { activity, clearActivity, exportActivity } from "./loans/activity.ts";
import { blocked } from "./loans/blocked-log.ts";
import { boundsOf } from "./loans/bounds.ts";
import { extend, lend, lender, loanViews, rescope, tabOfLoan, wire } from "./loans/lender.ts";
import { removeOrphans } from "./loans/orphans.ts";
import { survey } from "./loans/survey.ts";
import { isRecording } from "./runs/showing.ts";

const commands = {
  ...commonCommands({ boundsOf, downloaderFor: ownDownloader }),
  ...jobCommands,
  survey,
  lend,
  extend,
  rescope,
  tabOfLoan,
  activity,
  exportActivity,
  clearActivity,
  rules: wire.rules,
  removeRule: (id: number) => wire.removeRule(id).finally(changed),
  blocked,
  bridge,
  connect,
  loans: loanViews,
  revoke: (id: string) => lender.revoke(id).finally(changed),
  allow: (id: string, host: string, assets: boolean) => lender.allow(id, host, { assets }).finally(changed),
};
export type Commands = typeof commands;

serve(commands);
showBadge(async () => (isRecording() ? "REC" : (await lender.listLoans()).length));
connect();
browser.runtime.onInstalled.addListener(({ reason }) => reason === "install" && removeOrphans());

// A notification's click does not count as the user action that opening the sidebar needs.
browser.notifications.onClicked.addListener(() =>
  browser.windows.create({ url: "sidebar.html", type: "popup", width: 380, height: 720 }),
);
