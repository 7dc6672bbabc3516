//! A plan of steps, checked before any browser is asked.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use foxpaw_core::{Date, MAX_PLAN_BYTES, Order, Plan};
use serde_json::Value;

/// Whether a plan is sound does not depend on the day.
pub fn check(json: &str) -> Result<()> {
    Ok(Plan::from_json(json, Date::default(), Order::default()).map(drop)?)
}

/// The text of a plan's or a recipe's file, or with `-` of stdin.
pub fn text_of(path: &Path) -> Result<String> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_PLAN_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_PLAN_BYTES, "the plan: it is larger than {MAX_PLAN_BYTES} bytes");
    let (json, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "it is not UTF-8 or UTF-16 text");
    Ok(json.into())
}

pub fn read(path: &Path) -> Result<Value> {
    let read = || -> Result<Value> {
        let json = text_of(path)?;
        check(&json)?;
        Ok(serde_json::from_str(&json)?)
    };
    read().with_context(|| format!("--steps {}", path.display()))
}

pub fn schema() -> Result<String> {
    Ok(format!("{:#}", serde_json::from_str::<Value>(&foxpaw_core::plan_schema())?))
}
