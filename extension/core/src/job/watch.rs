//! Tells which rows of a list have come, gone or changed since it was last read.

use std::collections::HashMap;

use super::Walk;
use super::report::{Fate, JobCheck};
use super::run::{Miss, Runner};
use super::values::Values;
use crate::Error;

pub async fn compare(runner: &mut Runner, walk: &Walk, nth: &str, values: &Values) -> Result<(), Miss> {
    let (table, keys) = walk.keyed(values)?;
    let mut entry = runner.journal.entry(&["watch", nth]);
    let short = |text: &String| runner.journal.short(text.trim());
    let digests = |row: &Vec<String>| table.columns.iter().map(short).zip(row.iter().map(short)).collect::<Vec<_>>();
    let seen: Vec<(String, Vec<(u32, u32)>)> = keys.into_iter().zip(table.rows.iter().map(digests)).collect();
    let mut now = HashMap::new();
    if let Some((key, _)) = seen.iter().find(|(key, cells)| now.insert(key, cells).is_some()) {
        return Err(Error(format!("two rows have the key \"{key}\": add a column to \"key\"")).into());
    }
    let before: HashMap<_, _> = entry.seen.iter().map(|(key, cells)| (key, cells)).collect();
    let (report, is_first) = (&mut runner.report, entry.done_on.is_none());
    for ((key, cells), row) in seen.iter().zip(&table.rows).filter(|_| !is_first) {
        let Some(old) = before.get(key) else {
            report.note(
                key,
                Fate::Came,
                format!(
                    "it is new: {}",
                    row.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join(", ")
                ),
            );
            continue;
        };
        let differs = |at: &usize| old.iter().any(|(column, _)| *column == cells[*at].0) && !old.contains(&cells[*at]);
        match (0..cells.len())
            .filter(differs)
            .map(|at| format!("{} is now \"{}\"", table.columns[at], row[at]))
            .collect::<Vec<_>>()
        {
            changes if changes.is_empty() => report.earlier += 1,
            changes => report.note(key, Fate::Differs, changes.join(", ")),
        }
    }
    for (key, _) in entry.seen.iter().filter(|(key, _)| !now.contains_key(key)) {
        report.note(key, Fate::Went, "it has gone".into());
    }
    let evidence = entry
        .done_on
        .as_ref()
        .map_or(format!("{} rows are noted, to compare the next reading with", seen.len()), |day| {
            format!("compared with the list as it has been since {day}")
        });
    report.checks.push(JobCheck { part: format!("Watch {}", walk.table), ok: true, evidence });
    if is_first || entry.seen != seen {
        (entry.seen, entry.done_on) = (seen, Some(values.today.to_string()));
        runner.store(&entry).await?;
    }
    Ok(())
}
