//! Drags a card to a column, and reads back where it lies.

use crate::engine::{Action, Done, Made, Run, write};
use crate::page::{APPEAR_MS, Control, Op, SILENCE_MS, Snapshot};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::proof::{Aftermath, Change, Departure, Reading};
use crate::resolve::{card, column};

pub async fn drag(run: &mut Run, what: &str, to: &str, check: usize) -> Done {
    let is_in = |page: &Snapshot| Some(page.lies_in(&card(page, what).ok()??, column(page, to)?));
    let is_there = |page: &Snapshot| is_in(page) == Some(true);
    while !is_there(&*run.browser.loaded().await?) {
        let page = run.page();
        let (Some(card), Some(place)) = (card(&page, what)?, column(&page, to)) else {
            let names =
                page.regions.iter().map(|own| own.name.clone()).filter(|name| !name.is_empty()).take(6).collect();
            let name = if card(&page, what)?.is_some() { to } else { what };
            run.browser.calm(APPEAR_MS).await?.then_some(()).ok_or(Reason::NotFound(name.into(), names, Vec::new()))?;
            continue;
        };
        let card = &Control { draggable: true, ..card };
        let mut action = Action::with(card, Op::Drag, &page.regions[place].node.to_string(), Warrant::Asked);
        let mut departure = Departure::new(&page, card, &[]);
        action.intent.words = format!("move {what} to {to}");
        if write(run, action, &departure).await? == Made::Again {
            continue;
        }
        departure.activity = run.browser.seen.answer();
        Aftermath::new(&departure, &run.page(), &[], &run.browser.secrets).trouble().map_or(Ok(()), Err)?;
        while !is_there(&run.page()) && run.browser.wait(SILENCE_MS).await? {}
        run.in_hand = None;
        if is_there(&run.page()) && run.has_posted() && run.go(&page.url).await? {
            while !is_there(&run.page()) && run.browser.calm(APPEAR_MS).await? {}
        }
        let elsewhere = Reading::Otherwise(format!("\"{what}\" is not in \"{to}\""));
        let seen = vec![if is_there(&run.page()) { Reading::Shown } else { elsewhere }];
        Change { seen, ..Change::told(&run.ledger) }.settle(&mut run.ledger, true, Reason::NoSign(None))?;
    }
    run.checks.prove(check, format!("\"{what}\" is in \"{to}\""));
    Ok(())
}
