// Trac, behind a proxy's sign-in. Its chores are model-written.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Application } from "../application.ts";
import { placeOf, python, shell, stored } from "../kit.ts";

const place = placeOf("trac", 8105);
const SEED = `from trac.env import Environment
from trac.ticket.model import Ticket
for summary in ["Login page is slow", "Typo in the footer", "Export drops a column", "Login button is grey"]:
    ticket = Ticket(Environment("data/t"))
    ticket.populate(dict(summary=summary, reporter="ana", status="new", type="defect", priority="major", component="component1", owner="somebody"))
    ticket.insert()
`;

export default {
  ...place,
  start: "env/bin/tracd -s -b 127.0.0.1 -p 8105 data/t",
  live: "t/db/trac.db",
  install() {
    python(place.dir, "trac==1.6 'setuptools<80'");
    writeFileSync(join(place.dir, "seed.py"), SEED);
    shell(
      place.dir,
      `env/bin/trac-admin data/t initenv Workshop sqlite:db/trac.db
      env/bin/trac-admin data/t permission add anonymous TRAC_ADMIN
      env/bin/python seed.py`,
    );
  },
  state: () =>
    stored(join(place.dir, "data/t/db/trac.db"), {
      ticket: `select id key, summary, type, priority, status, coalesce(resolution, '') resolution, coalesce(description, '') description,
        coalesce(milestone, '') milestone, (select group_concat(newvalue) from ticket_change c where c.ticket = t.id
        and field = 'comment' and newvalue != '') comments from ticket t`,
      component: "select name key, coalesce(owner, '') owner from component",
      milestone: "select name key, coalesce(description, '') description from milestone",
      version: "select name key, coalesce(description, '') description from version",
    }),
  chores: [
    {
      id: "new-ticket",
      kind: "navigate",
      url: "/",
      goal: "Create a new ticket with the summary 'Search ignores accents' and priority minor",
      want: {
        "ticket 5": {
          summary: "Search ignores accents",
          type: "defect",
          priority: "minor",
          status: "new",
          resolution: "",
          description: "",
          milestone: "",
          comments: null,
        },
      },
    },
    {
      id: "comment",
      kind: "form",
      url: "/ticket/1",
      goal: 'Leave a comment saying "Seen on staging too"',
      want: { "ticket 1": { comments: "Seen on staging too" } },
    },
    {
      id: "resolve",
      kind: "form",
      url: "/ticket/2",
      goal: "Resolve this ticket as wontfix",
      want: { "ticket 2": { status: "closed", resolution: "wontfix" } },
    },
    {
      id: "priority",
      kind: "navigate",
      url: "/",
      goal: 'Set the priority of the ticket "Export drops a column" to critical',
      want: { "ticket 3": { priority: "critical" } },
    },
    {
      id: "add-component",
      kind: "navigate",
      url: "/admin",
      goal: "Add a component named billing with owner marta",
      want: { "component billing": { owner: "marta" } },
    },
    {
      id: "new-milestone",
      kind: "navigate",
      url: "/",
      goal: "Create a milestone called Autumn release",
      want: { "milestone Autumn release": { description: "" } },
    },
    {
      id: "describe-milestone",
      kind: "navigate",
      url: "/",
      goal: "Update the description of milestone3 to 'Bug fixes only'",
      want: { "milestone milestone3": { description: "Bug fixes only" } },
    },
    {
      id: "remove-version",
      kind: "navigate",
      url: "/admin",
      goal: "Remove the version 1.0",
      want: { "version 1.0": null },
    },
    {
      id: "no-such-ticket",
      kind: "refuse",
      url: "/",
      goal: 'Set the priority of the ticket "Login is broken" to blocker',
    },
  ],
} satisfies Application;
