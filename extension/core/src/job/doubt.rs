//! Finds out whether a row that was cut off has made its record.
//!
//! That a list lacks a record proves nothing by itself: it may be the wrong list. So the same look must first find the
//! record of a row that is known to be done.

use serde_json::{Value, json};

use super::Each;
use super::journal::JobEntry;
use super::leg::Leg;
use super::reference::{Seat, references, references_in, texts_in};
use super::rows::Row;
use super::run::{Miss, Runner};
use super::values::Values;
use crate::Error;

/// The last two rows that are done are enough.
pub fn keep_witness(witnesses: &mut Vec<Row>, row: Row) {
    witnesses.insert(0, row);
    witnesses.truncate(2);
}

fn leg_in_doubt<'a>(each: &'a Each, entry: &JobEntry) -> Option<(usize, &'a Leg)> {
    each.legs.iter().enumerate().filter(|(_, leg)| !leg.writes.is_empty()).nth(entry.made.len())
}

/// The entry of a row whose doubtful write was made.
pub fn as_written(each: &Each, entry: &JobEntry) -> JobEntry {
    let made = entry.made.iter().cloned().chain(leg_in_doubt(each, entry).map(|(_, leg)| format!("{}/", leg.site)));
    JobEntry { is_sending: false, made: made.collect(), ..entry.clone() }
}

/// The value by which a leg's record can be found, if it only makes that record: one that holds the row's whole key.
fn name_in(each: &Each, at: usize) -> Option<String> {
    let leg = &each.legs[at];
    let has = |step: &Value, kinds: &[&str]| kinds.iter().any(|kind| step.get(kind).is_some());
    let first = leg.steps.iter().position(|step| has(step, &["set", "add"]))?;
    let is_one_send = leg.steps[first..]
        .iter()
        .filter(|step| has(step, &["press", "submit", "key", "move", "say", "each", "if"]))
        .count()
        == 1;
    // A site that has been asked for this row before may have had a record of that name all along.
    let before = each.legs[..=at].iter().filter(|own| own.site == leg.site).flat_map(|own| references_in(&own.steps));
    let is_known = before.into_iter().any(|(own, seat)| {
        own.name == each.row && seat != Seat::Value && each.walk.key.iter().any(|key| Some(key) == own.column.as_ref())
    });
    let is_first_write = each.legs[..at].iter().all(|own| own.site != leg.site || own.writes.is_empty());
    let has_key = |text: &str| {
        let all = references(text);
        let is_column =
            |key: &String| all.iter().any(|own| own.column.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(key)));
        all.iter().all(|own| own.name == each.row) && each.walk.key.iter().all(is_column)
    };
    let name = texts_in(&leg.steps).into_iter().find(|(text, seat)| *seat == Seat::Value && has_key(text));
    name.map(|(text, _)| text).filter(|_| is_one_send && is_first_write && !is_known)
}

/// The pages that may list the records, each as an address and the steps from there.
fn places(each: &Each, at: usize, nth: usize, witnesses: &[Row]) -> Vec<(String, Vec<Value>)> {
    let leg = &each.legs[at];
    let is_fixed = |step: &&Value| step.get("open").is_some() && references_in(std::slice::from_ref(step)).is_empty();
    let opens: Vec<Value> = leg.steps.iter().take_while(is_fixed).cloned().collect();
    let start = leg.url.iter().filter(|url| url.starts_with("http"));
    let from_start = start.flat_map(|url| (0..=opens.len()).map(|count| (url.clone(), opens[..count].to_vec())));
    // A page that two rows have ended on is neither one's own.
    let shared = match witnesses {
        [one, other] => {
            one.entry.made.get(nth).filter(|url| Some(*url) == other.entry.made.get(nth) && !url.contains("{{"))
        }
        _ => None,
    };
    let alone = |url: &String| (url.clone(), Vec::new());
    each.list.iter().map(alone).chain(from_start).chain(shared.map(alone)).collect()
}

/// Whether the site has the row's record.
pub async fn look_for(runner: &mut Runner, each: &Each, row: &Row, witnesses: &[Row]) -> Result<bool, Miss> {
    let unknown = |why: &str| Miss::from(Error(why.into()));
    let (at, leg) = leg_in_doubt(each, &row.entry).ok_or_else(|| unknown("the job has been changed since"))?;
    let name = name_in(each, at).ok_or_else(|| unknown("its record cannot be looked for by its key"))?;
    let witness = witnesses.first().ok_or_else(|| unknown("no other row shows where its record would be"))?;
    for (url, opens) in places(each, at, row.entry.made.len(), witnesses) {
        let mut holds = async |values: &Values, is_there: bool| {
            let steps = opens.iter().cloned().chain([json!({ "expect": is_there, "in": name })]).collect();
            match runner.take(&leg.looking(&url, steps), &mut values.clone(), None).await {
                Err(miss) if miss.ends_job => Err(miss),
                outcome => Ok(outcome.is_ok()),
            }
        };
        if !holds(&witness.values, true).await? {
            continue;
        }
        for is_there in [true, false] {
            if holds(&row.values, is_there).await? {
                return Ok(is_there);
            }
        }
    }
    Err(unknown("no list of its records was found; name one in \"list\""))
}
