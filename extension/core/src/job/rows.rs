//! Takes a job's legs for each row that is new, once.

use std::collections::HashMap;
use std::rc::Rc;

use foxpaw_core::Table;

use super::journal::JobEntry;
use super::reference::references_in;
use super::report::Fate;
use super::run::{JobEffect, Miss, Runner, Settling};
use super::values::{Held, Values, column_in};
use super::{Each, Walk, doubt};
use crate::{Error, refuse};

const FAILURES_IN_A_ROW: usize = 3;

impl Walk {
    /// Its table, and the key of each row.
    pub fn keyed(&self, values: &Values) -> Result<(Rc<Table>, Vec<String>), Error> {
        let Some(Held::Rows(table)) = values.held.get(&self.table) else { refuse!("{} has not been read", self.table) };
        let columns = self.key.iter().map(|name| column_in(table, name)).collect::<Result<Vec<_>, _>>()?;
        let key = |row: &Vec<String>| columns.iter().map(|at| row[*at].trim()).collect::<Vec<_>>().join(" · ");
        Ok((table.clone(), table.rows.iter().map(key).collect()))
    }
}

/// One row, and what the journal knows of it.
pub struct Row {
    pub key: String,
    pub values: Values,
    pub entry: JobEntry,
}

/// The columns that the legs use, in a fixed order.
fn used_columns(each: &Each, table: &Table) -> Result<Vec<usize>, Error> {
    let all = each.legs.iter().flat_map(|leg| references_in(&leg.steps)).filter(|(own, _)| own.name == each.row);
    all.map(|(own, _)| column_in(table, own.column.as_deref().unwrap_or_default())).collect()
}

/// Takes the legs that are left. One that has written is not taken again, and nor is what only led to it.
async fn take(runner: &mut Runner, each: &Each, Row { values, entry, .. }: &mut Row) -> Result<(), Miss> {
    let (mut made, mut ended_on) = (entry.made.clone().into_iter(), HashMap::new());
    let is_over = each.legs.iter().filter(|leg| !leg.writes.is_empty()).count() == made.len() && made.len() > 0;
    for leg in each.legs.iter().filter(|_| !is_over) {
        if let Some(url) = (!leg.writes.is_empty()).then(|| made.next()).flatten() {
            leg.give_record(&url, None, values);
            ended_on.insert(&leg.site, url);
            continue;
        }
        if let Some(url) = ended_on.remove(&leg.site).filter(|_| leg.url.is_none()) {
            runner.take(&leg.looking(&url.replace("{{", "%7B%7B"), Vec::new()), values, None).await?;
        }
        runner.take(leg, values, Some(entry)).await?;
    }
    entry.done_on = Some(values.today.to_string());
    runner.store(entry).await
}

/// Gives the row that was noted last what a person may say of it, each with the entry that it would then have.
fn offer<const N: usize>(runner: &mut Runner, answers: [(&str, JobEntry); N]) {
    if let Some(last) = runner.report.rows.last_mut() {
        last.answers = answers.map(|(words, entry)| (words.into(), entry)).into();
    }
}

fn note_doubt(runner: &mut Runner, each: &Each, row: &Row, why: &str) {
    runner.report.note(&row.key, Fate::Doubt, format!("it may have been written, so it is not sent again: {why}"));
    let answers = [
        ("It was written", doubt::as_written(each, &row.entry)),
        ("It was not: send it", JobEntry { is_sending: false, ..row.entry.clone() }),
    ];
    offer(runner, answers);
}

/// Says whether it is still to be done.
async fn is_due(runner: &mut Runner, each: &Each, row: &mut Row, cells: Vec<u32>) -> Result<bool, Miss> {
    let entry = &mut row.entry;
    if entry.is_sending
        && let Some(settling) = runner.settle
    {
        *entry = if settling == Settling::Done {
            doubt::as_written(each, entry)
        } else {
            JobEntry { is_sending: false, ..entry.clone() }
        };
    }
    let has_written = entry.done_on.is_some() || entry.is_sending || !entry.made.is_empty();
    // A job that has come to use other columns has not seen a row change.
    let is_changed =
        has_written && entry.cells.chunks(2).any(|old| cells.chunks(2).any(|new| new[0] == old[0] && new != old));
    let accepted = JobEntry { cells, ..entry.clone() };
    if is_changed && runner.settle != Some(Settling::Done) {
        let since = entry.done_on.as_ref().map_or("it was begun".into(), |day| format!("it was done on {day}"));
        runner.report.note(
            &row.key,
            Fate::Changed,
            format!("it has changed since {since}, and makes no second record: correct the first by hand"),
        );
        offer(runner, [("I have dealt with it", accepted)]);
        return Ok(false);
    }
    let is_news = has_written && *entry != accepted;
    *entry = accepted;
    if is_news {
        runner.store(entry).await?;
    }
    runner.report.earlier += usize::from(entry.done_on.is_some());
    Ok(entry.done_on.is_none())
}

pub async fn go_through(runner: &mut Runner, each: &Each, nth: &str, values: &Values) -> Result<(), Miss> {
    let (table, keys) = each.walk.keyed(values)?;
    let (columns, mut counts) = (used_columns(each, &table)?, HashMap::<&String, usize>::new());
    keys.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    let (mut due, mut witnesses) = (Vec::new(), Vec::new());
    for (at, key) in keys.iter().enumerate() {
        if counts[key] > 1 || !key.contains(char::is_alphanumeric) {
            let why = if counts[key] > 1 {
                "another row has the same key, so they cannot be told apart"
            } else {
                "its key is empty"
            };
            runner.report.note(key, Fate::Failed, why.into());
            continue;
        }
        let mut row =
            Row { key: key.clone(), values: values.clone(), entry: runner.journal.entry(&["each", nth, key]) };
        row.values.held.insert(each.row.clone(), Held::Row(table.clone(), at));
        let cells = columns
            .iter()
            .flat_map(|own| [&table.columns[*own], &table.rows[at][*own]])
            .map(|text| runner.journal.short(text.trim()))
            .collect();
        if is_due(runner, each, &mut row, cells).await? {
            due.push(row);
        } else if row.entry.done_on.is_some() {
            doubt::keep_witness(&mut witnesses, row);
        }
    }
    let (total, mut failures) = (due.len(), 0);
    // A row in doubt waits until others have shown where their records are listed.
    let (mut doubtful, due): (Vec<Row>, Vec<Row>) = due.into_iter().partition(|row| row.entry.is_sending);
    let mut outcome = Ok(());
    for (at, mut row) in due.into_iter().enumerate() {
        runner.port.ask(JobEffect::Row(row.key.clone(), at, total)).await;
        match take(runner, each, &mut row).await {
            Ok(()) => {
                runner.report.note(&row.key, Fate::Done, "done, and verified".into());
                doubt::keep_witness(&mut witnesses, row);
                failures = 0;
            }
            Err(miss) => {
                failures += 1;
                match row.entry.is_sending {
                    true => note_doubt(runner, each, &row, &miss.why),
                    false => runner.report.note(&row.key, Fate::Failed, miss.why.clone()),
                }
                if miss.ends_job || failures == FAILURES_IN_A_ROW {
                    let why = if miss.ends_job {
                        miss.why
                    } else {
                        format!("three rows in a row did not go through, the last as {}", miss.why)
                    };
                    outcome = Err(Miss { why, ends_job: true });
                    break;
                }
            }
        }
    }
    let first = total - doubtful.len();
    for (at, row) in doubtful.iter_mut().enumerate() {
        let found = match &outcome {
            Ok(()) => {
                runner.port.ask(JobEffect::Row(row.key.clone(), first + at, total)).await;
                doubt::look_for(runner, each, row, &witnesses).await
            }
            Err(_) => Err(Error("the site was not looked at".into()).into()),
        };
        let taken = match found {
            Ok(is_there) => {
                row.entry = if is_there {
                    doubt::as_written(each, &row.entry)
                } else {
                    JobEntry { is_sending: false, ..row.entry.clone() }
                };
                take(runner, each, row).await.map(|()| is_there)
            }
            Err(miss) => Err(miss),
        };
        match taken {
            Ok(true) => runner.report.note(
                &row.key,
                Fate::Found,
                "an earlier run was cut off at it, and the site has its record".into(),
            ),
            Ok(false) => runner.report.note(&row.key, Fate::Done, "done, and verified".into()),
            Err(miss) => {
                match row.entry.is_sending {
                    true => note_doubt(runner, each, row, &miss.why),
                    false => runner.report.note(&row.key, Fate::Failed, miss.why.clone()),
                }
                outcome = if miss.ends_job { outcome.and(Err(miss)) } else { outcome };
            }
        }
    }
    outcome
}
