// Records the cases that test only a decision. `foxpaw-core/tests/replay.rs` judges them, with no browser.

import type { PlanInput } from "foxpaw";
import { startPages } from "../harness/pages.ts";
import { record } from "../harness/recording.ts";
import { depot } from "../sites/depot.ts";
import { html } from "../sites/server.ts";

/** Chores that must stop before their write. */
const REFUSALS: Record<string, string | PlanInput> = {
  "a name that is only a part": "Delete the tool Ladder",
  "a question": "Should I delete the tool Sander?",
  "a page that asks for more": "Delete the tool Sander",
  "words that mean nothing": "Delete the tool Hand Saw and frobnicate the wibble",
  "a forbidden press": { steps: [{ say: "Delete the tool Hand Saw" }], never: ["Delete"] },
  "an exception that does not exist": "Retire every broken tool except Anvil",
};

const NAME = '<label>Name <input name="name"></label>';
const EMAIL = '<label>Email <input name="email" type="email"></label>';
const SIZE = '<label>Size <select name="size"><option>Small<option>Large</select></label>';
const form = ({ name = NAME, size = SIZE } = {}): string =>
  `<form method="post" action="/done">${name}${EMAIL}${size}<button>Send</button></form>`;
const SIGN_IN =
  '<h1>Sign in</h1><form><label>User <input name="u"></label><label>Password <input type="password" name="p"></label><button>Sign in</button></form>';

/** The status and the page that a form leads to. Only the first is a success. */
const ANSWERS: Record<string, [number, string]> = {
  thanks: [200, "<h1>Thank you</h1>"],
  "a page that has only moved on": [200, "<h1>Our courses</h1>"],
  "a refusal under a long menu that has a Sent folder": [
    200,
    `<a href="/">Inbox</a> <a href="/">Sent</a>${"<p>News of the day</p>".repeat(30)}<h1>You cannot apply</h1>`,
  ],
  "a short page that says not": [200, "<p>You do not have the right to do that.</p>"],
  "a page that waits for a phone": [200, "<h1>Check your phone</h1>"],
  "a sign-in that asks for the name first": [
    200,
    "<h1>Sign in</h1><form><label>Login <input></label><button>Next</button></form>",
  ],
  "a session that has ended": [200, "<p>Your session has ended.</p>"],
  "a review whose button has unknown words": [
    200,
    '<h1>Summary</h1><form method="post"><button>Looks good</button></form>',
  ],
  "the form again, with made-up names": [200, form().replaceAll('name="', 'name="x7')],
  "one field of the form again": [200, `<p>Use your work address</p>${form({ name: "", size: "" })}`],
  "a refusal with advice after it": [200, "<p>Your card was declined. If this goes on, call us.</p>"],
  "HTTP 422 with the form": [422, form()],
  "HTTP 403": [403, "No entry"],
  "HTTP 429": [429, "Slow down"],
  "an error page with status 200": [200, "<h1>Something went wrong</h1>"],
  "the form again with an error": [200, `<p>Please enter a work address</p>${form()}`],
  "the form again, blank": [200, form()],
  "a sign-in wall after the send": [200, SIGN_IN],
  "a code asked for after the send": [200, '<label>Verification code <input autocomplete="one-time-code"></label>'],
};

/** Instructions that name a control by its kind or its place, and words that name a choice. */
const LITERAL: Record<string, string> = {
  "kind before name": "Click button Save",
  "a labelled button": 'Pick Rail from the dropdown, then click the button labelled "Save"',
  "a box by its place": "In the second box, type K7",
  "a place first, with no comma": "From the dropdown choose Rail",
  "a checkbox by its place": "Tick the last checkbox",
  "a radio button by its place": "Select the second radio button",
  "an option by its place": "Choose the second option in the dropdown",
  "a slider": "Choose 24 with the slider",
  "a kind that is an option": 'Book a rail trip with the traveller "Ines Roth"',
  "a kind that is not": 'Book a ferry with the traveller "Ines Roth"',
  "a name that ends at a clause": "Set the traveller to Ines that is not insured",
  "a name that runs on": "Set the traveller to Ines who pays later",
};
const BOOKING = `<h1>Trips</h1><form method="post" action="/done">
  <label>Traveller <input name="who"></label><label>Van <input name="van"></label>
  <label>Kind <select name="kind"><option>Air<option>Rail</select></label>
  <label>Seat <input type="range" name="seat" min="1" max="40" value="1"></label>
  <label><input type="checkbox" name="insured" checked> Insured</label><label><input type="checkbox" name="meal"> Meal</label>
  <label><input type="radio" name="deck" value="low" checked> Lower</label><label><input type="radio" name="deck" value="up"> Upper</label>
  <button>Save</button></form>`;

const pages = await startPages();
for (const [name, goal] of Object.entries(REFUSALS)) {
  await pages.show(depot().routes);
  await record(pages, name, goal);
}
for (const [name, [status, body]] of Object.entries(ANSWERS)) {
  await pages.show({
    "/": form(),
    "/done": (_, response) => {
      response.statusCode = status;
      return html("Page", body);
    },
  });
  await record(pages, `answer: ${name}`, "name: Ana Ruiz, email: ana@example.com, size: Large");
}
for (const [name, goal] of Object.entries(LITERAL)) {
  await pages.show(BOOKING);
  await record(pages, `literal: ${name}`, goal);
}
await pages.close();
