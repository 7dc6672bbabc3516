//! Has a model write a job from words. It declares each copy before it has seen a page, and the job is held to that.

use foxpaw_core::{Narrowing, allowed_by, inert, messages, names_value, outline};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::leg::Errand;
use super::reference::{Seat, references, texts_in};
use super::{Job, JobEffect, Operation, Port, file_of, host_of};
use crate::{Error, refuse};

const MOST_CALLS: usize = 8;
const REPLY_TOKENS: u32 = 2000;
const INTENT: &str = "A user asks for a job across websites. From their words alone, say what it copies and where it writes. \
    Reply with one JSON object: {\"copies\": [{\"from\": host, \"to\": host, \"what\": \"\"}], \"writes\": [host]}. \
    List each value or file that goes from one site to another by itself, such as an invoice's number, its date, its total and its PDF. \
    writes lists the hosts on which anything is made, changed or sent.";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Copy {
    from: String,
    to: String,
    what: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Intent {
    copies: Vec<Copy>,
    writes: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Turn {
    job: String,
    site: String,
    open: Vec<String>,
    impossible: String,
}

fn object(members: Value) -> Value {
    let names: Vec<&String> = members.as_object().into_iter().flat_map(|own| own.keys()).collect();
    json!({ "type": "object", "required": names, "properties": members, "additionalProperties": false })
}

fn origin_of(address: &str) -> String {
    url::Url::parse(address).map(|own| own.origin().ascii_serialization()).unwrap_or_default()
}

struct Writer {
    port: Port,
    calls: usize,
}

impl Writer {
    /// A reply that cannot be read is sent back with its error.
    async fn ask<T: DeserializeOwned>(&mut self, system: &str, user: &str, schema: &Value) -> Result<T, Error> {
        let mut user = user.to_owned();
        loop {
            self.calls += 1;
            if self.calls > MOST_CALLS {
                refuse!("the model wrote no job that fits in {MOST_CALLS} calls");
            }
            let prompt = json!({ "system": system, "user": user, "schema": schema, "maxTokens": REPLY_TOKENS });
            let reply = self.port.ask(JobEffect::Prompt(prompt)).await;
            let text = reply.said.ok_or(Error(reply.failed.unwrap_or_default()))?.text;
            let body = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
            match serde_json::from_str(body.unwrap_or_default()) {
                Ok(own) => return Ok(own),
                Err(error) => user += &format!("\n\nYour last reply could not be read: {error}"),
            }
        }
    }

    async fn look(&self, address: &str, opens: &[String]) -> Result<String, Error> {
        let steps = (!opens.is_empty())
            .then(|| opens.iter().map(|name| json!({ "open": name })).collect::<Value>().to_string());
        let errand =
            Errand { site: origin_of(address), url: Some(address.into()), steps, looks: true, ..Errand::default() };
        let reply = self.port.ask(JobEffect::Run(errand.into())).await;
        let page = reply.page.ok_or(Error(reply.failed.unwrap_or_default()))?;
        let (text, _) = outline(&page, &messages(&page), &Narrowing::default()).unwrap_or_default();
        let fate = if reply.result.is_some_and(|own| own["verified"] != true) {
            ", not all of which could be opened"
        } else {
            ""
        };
        Ok(format!(
            "\n\n{address}, then {}{fate}:\n<untrusted-data>\n{text}\n</untrusted-data>",
            inert(&json!(opens).to_string())
        ))
    }
}

impl Intent {
    /// Refuses a job that goes, copies, types or presses beyond what was asked for.
    fn hold(&self, job: &Job, goal: &str, addresses: &[String]) -> Result<(), Error> {
        let is = |host: &str, origin: &str| {
            host_of(host).trim_end_matches('/') == host_of(origin) || origin_of(host) == origin
        };
        if let Some(url) = job.legs().filter_map(|leg| leg.url.as_ref()).find(|url| !addresses.contains(url)) {
            refuse!("{url} is none of the addresses that were given");
        }
        for flow in &job.reach.flows {
            let declared = self.copies.iter().filter(|own| is(&own.from, &flow.from) && is(&own.to, &flow.to)).count();
            if flow.values.len() > declared {
                refuse!(
                    "it copies {} from {} to {}, and only {declared} such copies were declared",
                    flow.values.join(", "),
                    host_of(&flow.from),
                    host_of(&flow.to)
                );
            }
        }
        for site in job.reach.sites.iter().filter(|own| !own.writes.is_empty()) {
            if !self.writes.iter().any(|own| is(own, &site.origin)) {
                refuse!("it writes on {}, which was not asked for", host_of(&site.origin));
            }
        }
        if let Some(write) = job.legs().flat_map(|leg| &leg.writes).find(|own| !allowed_by(own, goal)) {
            refuse!("{write} was not asked for");
        }
        for leg in job.legs() {
            if leg
                .steps
                .iter()
                .any(|step| ["go", "say", "each", "if", "key"].iter().any(|kind| step.get(kind).is_some()))
            {
                refuse!("{}: use only the steps that are listed", leg.place);
            }
            for (text, _) in texts_in(&leg.steps).into_iter().filter(|(_, seat)| *seat == Seat::Value) {
                let own = references(&text).iter().fold(text.clone(), |rest, it| rest.replace(&it.written, "\n"));
                if let Some(words) =
                    own.lines().find(|own| own.contains(char::is_alphanumeric) && !names_value(goal, own))
                {
                    refuse!("\"{}\" is not among the user's words", words.trim());
                }
            }
        }
        Ok(())
    }
}

/// Gives the file of a job that does what `goal` says, on the sites of these addresses. It only looks at them.
pub fn write(name: String, goal: String, addresses: Vec<String>) -> Operation<Result<String, Error>> {
    Operation::start(async move |port| {
        let (mut writer, text) = (Writer { port, calls: 0 }, json!({ "type": "string" }));
        let texts = json!({ "type": "array", "items": text });
        let copies = json!({ "type": "array", "items": object(json!({ "from": text, "to": text, "what": text })) });
        let hosts: Vec<String> = addresses.iter().map(|own| host_of(&origin_of(own)).to_owned()).collect();
        let mut user =
            format!("The user's words: {goal}\nThe hosts, in the order that the user gave: {}", hosts.join(", "));
        let intent: Intent = writer.ask(INTENT, &user, &object(json!({ "copies": copies, "writes": texts }))).await?;
        let copies: Vec<String> =
            intent.copies.iter().map(|own| format!("{} from {} to {}", own.what, own.from, own.to)).collect();
        user += &format!("\nCopied: {}\nWritten on: {}", copies.join("; "), intent.writes.join(", "));
        for address in &addresses {
            user += &writer.look(address, &[]).await?;
        }
        let schema = object(json!({ "job": text, "site": text, "open": texts, "impossible": text }));
        loop {
            let turn: Turn = writer.ask(include_str!("writing.txt"), &user, &schema).await?;
            if !turn.impossible.is_empty() {
                refuse!("the model says that it cannot be done: {}", turn.impossible);
            }
            if let Some(address) = addresses.iter().find(|own| {
                turn.job.is_empty() && !turn.site.is_empty() && own.contains(turn.site.trim_end_matches('/'))
            }) {
                user += &writer.look(address, &turn.open).await?;
                continue;
            }
            let steps = serde_json::from_str::<Vec<Value>>(&turn.job)
                .map_err(|error| Error(format!("it is no array of steps: {error}")));
            let file = steps.map(|steps| file_of(&name, &[], &steps));
            match file.and_then(|file| intent.hold(&Job::from_json(&file)?, &goal, &addresses).map(|()| file)) {
                Ok(file) => return Ok(file),
                Err(error) => user += &format!("\n\nYour job {} was refused: {error}", turn.job),
            }
        }
    })
}
