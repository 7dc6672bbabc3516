//! Carries a job out, leg by leg. The caller runs each plan, and has each entry on disk before it answers.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use foxpaw_core::{Delivery, Handover, ModelReply, Snapshot, Table, value_beside, wall};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::journal::{JobEntry, Journal};
use super::leg::{Errand, Gift, Leg};
use super::reference::{references, references_in};
use super::report::{Fate, JobCheck, JobReport};
use super::values::{Held, Values};
use super::{Job, Operation, Part, Port, host_of, rows, watch};
use crate::stop::Stopped;
use crate::{Error, refuse};

/// A page's process grows with each page that it loads, and gives little of that back while it lives.
const VISITS_IN_A_PROCESS: usize = 40;
/// The most of a field's text that a snapshot holds.
const FIELD_CHARS: usize = 500;

/// What a job asks of its caller.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase")]
pub enum JobEffect {
    /// Run a plan.
    Run(Box<Errand>),
    /// Put an entry on disk.
    Store(JobEntry),
    /// A row's turn has come: its key, how many have had theirs, and how many are to. The last row's files can go.
    Row(String, usize, usize),
    /// Ask the model.
    Prompt(#[tsify(type = "import('foxpaw/model').Prompt")] Value),
}

/// What came of an effect.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct JobReply {
    /// A run's result.
    pub result: Option<Value>,
    /// The page that it ended on, if that was asked for.
    pub page: Option<Snapshot>,
    /// The names of the files that it has brought.
    pub files: Vec<String>,
    /// How many writes were approved in it.
    pub spent: usize,
    /// A press was not approved.
    pub denied: bool,
    /// What the model has said.
    pub said: Option<ModelReply>,
    /// Why it could not be done.
    pub failed: Option<String>,
}

/// A person's word on all rows that are in doubt, or have changed.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Settling {
    /// The site has them as it should.
    Done,
    /// Those in doubt did not go through.
    Again,
}

/// What a run of a job is given.
#[derive(Default, Deserialize, Tsify)]
pub struct JobSetup {
    /// The parameters' values.
    #[tsify(type = "Record<string, string>")]
    pub values: BTreeMap<String, String>,
    /// The user's day, as `YYYY-MM-DD`.
    pub today: String,
    /// The journal's secret.
    pub key: String,
    /// Its entries.
    pub entries: Vec<JobEntry>,
    /// See [`Settling`].
    #[serde(default)]
    pub settle: Option<Settling>,
}

/// Why a leg is not verified.
pub struct Miss {
    pub why: String,
    /// No other row would fare better.
    pub ends_job: bool,
}

impl From<Error> for Miss {
    fn from(Error(why): Error) -> Self {
        Self { why, ends_job: false }
    }
}

pub struct Runner {
    pub port: Port,
    pub job: Rc<Job>,
    pub journal: Journal,
    pub report: JobReport,
    pub settle: Option<Settling>,
    spent: usize,
    visits: HashMap<String, usize>,
}

/// A text with the value of each reference.
pub fn filled(text: &str, values: &Values) -> Result<String, Error> {
    let (mut whole, mut rest) = (String::new(), text);
    for own in references(text) {
        let (before, after) = rest.split_once(&own.written).unwrap_or((rest, ""));
        whole.extend([before, &values.copy(&own)?.text]);
        rest = after;
    }
    Ok(whole + rest)
}

impl Leg {
    /// Notes the record that it has made, whose run ended on `url`.
    pub fn give_record(&self, url: &str, record: Option<&str>, values: &mut Values) {
        if let Some((name, Gift::Record)) = &self.gives {
            let is_secret = |text: &&str| references(text).iter().any(|own| self.secrets.contains(&own.name));
            let first = self.naming_value().filter(|own| !is_secret(own)).and_then(|own| filled(own, values).ok());
            let own = record.map(String::from).or(first).unwrap_or_default();
            values.held.insert(name.clone(), Held::Record { name: own, url: url.into() });
        }
    }

    fn give(&self, mut reply: JobReply, values: &mut Values) -> Result<(), Error> {
        let mut result = reply.result.unwrap_or_default();
        let held = match &self.gives {
            Some((_, Gift::Rows)) => {
                let table = result["data"]
                    .as_array_mut()
                    .and_then(Vec::pop)
                    .and_then(|own| serde_json::from_value::<Table>(own).ok());
                let is_whole = |own: &Table| own.complete && own.rows.iter().all(|row| row.len() == own.columns.len());
                Held::Rows(table.filter(is_whole).ok_or(Error("not all of the list could be read".into()))?.into())
            }
            Some((_, Gift::File)) => Held::Text(reply.files.pop().ok_or(Error("no file came".into()))?),
            Some((_, Gift::Field(label))) => match reply.page.and_then(|page| value_beside(&page, label)) {
                Some(text) if text.chars().count() < FIELD_CHARS => Held::Field(text.trim().into()),
                Some(_) => refuse!("\"{label}\" holds more than {FIELD_CHARS} characters, which is too much to copy"),
                None => refuse!("the page shows no value for \"{label}\", or more than one"),
            },
            _ => {
                let record = result["writes"].as_array().and_then(|all| all.last()?["record"].as_str());
                self.give_record(result["url"].as_str().unwrap_or(&self.site), record, values);
                return Ok(());
            }
        };
        values.held.extend(self.gives.as_ref().map(|(name, _)| (name.clone(), held)));
        Ok(())
    }
}

impl Runner {
    pub async fn store(&mut self, entry: &JobEntry) -> Result<(), Miss> {
        if let Some(why) = self.port.ask(JobEffect::Store(entry.clone())).await.failed {
            return Err(Miss { why, ends_job: true });
        }
        self.journal.note(entry.clone());
        Ok(())
    }

    fn miss(&mut self, site: &str, reply: &JobReply) -> Option<Miss> {
        let result = reply.result.clone().unwrap_or_default();
        let (needs, is_stopped) = (result["needs"].as_str(), result["status"] == "stopped");
        let why = match (&reply.failed, needs) {
            (Some(why), _) => why.clone(),
            _ if reply.result.is_none() || result["verified"] == true => return None,
            (_, Some("sign-in")) => {
                format!("the login to {} has expired: sign in there, and run the job again", host_of(site))
            }
            (_, Some(needs)) => format!("{} asks for a {needs}", host_of(site)),
            _ if reply.denied => "a write that the job's approval does not cover was not allowed".into(),
            _ => serde_json::from_value::<Stopped>(result.clone())
                .map_or("the run has failed".into(), |own| own.stop().sentence),
        };
        self.report.needs = needs.map(String::from);
        self.report.status = if is_stopped { "stopped" } else { self.report.status };
        Some(Miss {
            why,
            ends_job: needs.is_some()
                || is_stopped
                || reply.denied
                || reply.failed.is_some()
                || result["httpStatus"] == 429,
        })
    }

    /// Runs a leg. With an `entry`, that is in doubt from its first press until it is known what came of it.
    pub async fn take(&mut self, leg: &Leg, values: &mut Values, entry: Option<&mut JobEntry>) -> Result<Value, Miss> {
        let mut errand = leg.bind(values, self.job.parameters())?;
        let visits = self.visits.entry(leg.site.clone()).or_default();
        *visits += usize::from(errand.url.is_some());
        errand.refreshes = errand.url.is_some() && visits.is_multiple_of(VISITS_IN_A_PROCESS);
        errand.allowance = self.job.reach.most.saturating_sub(self.spent);
        errand.doubt =
            entry.as_deref().filter(|_| leg.is_final).map(|own| JobEntry { is_sending: true, ..own.clone() });
        let reply = self.port.ask(JobEffect::Run(errand.into())).await;
        self.spent += reply.spent;
        let (miss, result) = (self.miss(&leg.site, &reply), reply.result.as_ref().unwrap_or(&Value::Null));
        let told = serde_json::from_value(result["delivery"].clone()).ok().filter(|_| result["status"] != "error");
        let delivery = told.filter(|_| reply.spent > 0 || result["verified"] == true).unwrap_or(if reply.spent > 0 {
            Delivery::Unknown
        } else {
            Delivery::Unsent
        });
        self.report.delivery = match (self.report.delivery, delivery) {
            (all @ Delivery::Unknown, _) | (all, Delivery::Unsent) | (all @ Delivery::Sent, Delivery::Rejected) => all,
            _ => delivery,
        };
        if let Some(entry) = entry.filter(|_| !leg.writes.is_empty() && (miss.is_none() || reply.spent > 0)) {
            entry.made.extend(miss.is_none().then(|| result["url"].as_str().unwrap_or(&leg.site).to_owned()));
            entry.is_sending =
                leg.is_final && miss.is_some() && !matches!(delivery, Delivery::Unsent | Delivery::Rejected);
            self.store(entry).await?;
        }
        miss.map_or(Ok(()), Err)?;
        let data = if leg.gives.is_none() { result["data"].clone() } else { Value::Null };
        leg.give(reply, values)?;
        Ok(data)
    }

    /// A login that has expired must be found before any other site has been written to.
    async fn check_logins(&mut self) -> Result<(), Miss> {
        let job = self.job.clone();
        let signs_in = |origin: &String| job.legs().any(|leg| leg.site == *origin && !leg.secrets.is_empty());
        for site in job.reach.sites.iter().filter(|own| !signs_in(&own.origin)) {
            let errand =
                Errand { site: site.origin.clone(), url: Some(site.url.clone()), looks: true, ..Errand::default() };
            let reply = self.port.ask(JobEffect::Run(errand.into())).await;
            self.miss(&site.origin, &reply).map_or(Ok(()), Err)?;
            if reply.page.is_some_and(|page| wall(&page) == Some(Handover::SignIn)) {
                self.report.needs = Some("sign-in".into());
                let why = format!(
                    "the login to {} has expired, so nothing was written: sign in there, and run the job again",
                    host_of(&site.origin)
                );
                return Err(Miss { why, ends_job: true });
            }
        }
        Ok(())
    }

    /// A leg outside any `each`. It runs each time, unless it was cut off while it wrote.
    async fn once(&mut self, leg: &Leg, values: &mut Values) -> Result<(), Miss> {
        let Errand { steps, url, .. } = leg.bind(values, self.job.parameters())?;
        let mut entry = self.journal.entry(&["leg", &leg.site, &url.unwrap_or_default(), &steps.unwrap_or_default()]);
        let was_cut_off = std::mem::take(&mut entry.is_sending);
        entry.made.clear();
        if was_cut_off && self.settle.is_none() && leg.secrets.is_empty() {
            self.report.note(&leg.place, Fate::Doubt, "an earlier run may have made this write".into());
            self.report
                .rows
                .iter_mut()
                .next_back()
                .into_iter()
                .for_each(|own| own.answers = vec![("I have looked: let it run".into(), entry.clone())]);
            return Err(Miss { why: "it is not known whether its last write went through".into(), ends_job: true });
        }
        let data = self.take(leg, values, Some(&mut entry)).await?;
        self.report.data.extend(serde_json::from_value::<Vec<Table>>(data).unwrap_or_default());
        let evidence = match leg.gives.as_ref().and_then(|(name, _)| values.held.get(name)) {
            Some(Held::Rows(table)) => format!("{} rows were read", table.rows.len()),
            _ => "each of its steps is proven".into(),
        };
        self.report.checks.push(JobCheck {
            part: format!("From {} on {}", leg.place, host_of(&leg.site)),
            ok: true,
            evidence,
        });
        Ok(())
    }

    async fn all(&mut self, values: &mut Values) -> Result<(), Miss> {
        let job = self.job.clone();
        self.check_logins().await?;
        for (at, part) in job.parts.iter().enumerate() {
            // Steps may be added before a walk, and it is still the same one.
            let nth = job.parts[..at]
                .iter()
                .filter(|own| std::mem::discriminant(*own) == std::mem::discriminant(part))
                .count()
                .to_string();
            let (place, outcome) = match part {
                Part::Leg(leg) => (&leg.place, self.once(leg, values).await),
                Part::Each(each) => (&each.walk.place, rows::go_through(self, each, &nth, values).await),
                Part::Watch(walk) => (&walk.place, watch::compare(self, walk, &nth, values).await),
            };
            outcome
                .map_err(|own| if own.ends_job { own } else { Miss { why: format!("{place}: {}", own.why), ..own } })?;
        }
        Ok(())
    }
}

/// Starts a job. It is refused, before anything is touched, if a value is missing or the journal cannot be read.
pub fn run(
    job: Job,
    JobSetup { values: given, today, key, entries, settle }: JobSetup,
) -> Result<Operation<JobReport>, Error> {
    let Ok(today) = today.parse() else { refuse!("today must be YYYY-MM-DD") };
    let (mut values, journal) = (Values::new(&job.file, today), Journal::open(&key, job.name(), entries)?);
    if let Some(name) = given.keys().find(|name| job.parameters().iter().all(|own| own.name != **name)) {
        refuse!("the job has no parameter {name}");
    }
    for name in job.parameters().iter().map(|own| &own.name) {
        let Some(value) = given.get(name) else { refuse!("give a value for {name}") };
        values.held.insert(name.clone(), Held::Text(value.clone()));
    }
    Ok(Operation::start(async move |port| {
        let (report, spent, visits) = Default::default();
        let mut runner = Runner { port, job: job.into(), journal, report, settle, spent, visits };
        if let Err(Miss { why, .. }) = runner.all(&mut values).await {
            runner.report.blocked_reason = Some(why);
            runner.report.status = if runner.report.status == "stopped" { "stopped" } else { "blocked" };
        }
        let is_used = |name: &String| {
            let walks = |part: &Part| matches!(part, Part::Each(super::Each { walk, .. }) | Part::Watch(walk) if walk.table == *name);
            runner.job.parts.iter().any(walks)
                || runner.job.legs().flat_map(|leg| references_in(&leg.steps)).any(|(own, _)| own.name == *name)
        };
        for (name, _) in runner.job.legs().filter_map(|leg| leg.gives.as_ref()).filter(|(name, _)| !is_used(name)) {
            if let Some(Held::Rows(table)) = values.held.remove(name) {
                let mut table = Rc::unwrap_or_clone(table);
                table.name.clone_from(name);
                runner.report.data.push(table);
            }
        }
        runner.report.concluded()
    }))
}
