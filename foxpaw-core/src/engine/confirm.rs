//! Loads a record's pages afresh, for `proof` to see whether a write has been kept.

use super::{Done, End, Run, act, putting_away, reveal, seek};
use crate::page::{APPEAR_MS, Control, SILENCE_MS};
use crate::policy::address_acts;
use crate::prelude::*;
use crate::proof::{Change, Claim, Evidence, Freshness, Reading};
use crate::resolve::{Focus, Hands, Missing, Record, Scene, notice, rows};

/// What the page in hand shows of a write, short of turning its list's pages.
pub fn glance(run: &Run, change: &mut Change, freshness: Freshness) -> Reading {
    let page = &run.browser.page;
    let is_paged = rows::onward(page, 1).or(rows::backward(page)).is_some();
    let scrolls = |own: &Record| {
        let (list, scroll) = (own.rows(page), rows::scroll_of(page, &own.rows(page)));
        scroll.is_hollow || (scroll.is_boxed && list.len() > 4)
    };
    let is_whole = change.record.as_ref().is_some_and(|own| !is_paged && !scrolls(own));
    change.read(page, freshness, is_whole, run.terms.calendar)
}

/// Reads a page that has been loaded, giving its scripts time to bring the record.
async fn look(run: &mut Run, change: &mut Change, is_whole: bool) -> Done<Reading> {
    loop {
        let page = run.page();
        // A notice hides the fields behind it.
        let is_hidden = page.controls.iter().all(|own| own.dialog) && !notice(&page).is_empty();
        if let Some(way) =
            putting_away(&page, &|own| !run.log.cleared.contains(&page.key_of(own))).filter(|_| is_hidden)
        {
            run.log.cleared.push(page.key_of(&way.intent.control));
            run.log.allow(1);
            act(run, way).await?;
            continue;
        }
        let reading = change.read(&page, Freshness::Loaded, is_whole, run.terms.calendar);
        let mut fields = change.values.iter().filter_map(|own| own.field(&page, None));
        let is_unfilled = fields.any(|field| field.is_typeable() && field.value.is_empty());
        let has_waited = match reading {
            Reading::Shown => false,
            Reading::Otherwise(_) if is_unfilled && page.is_scripted() && run.browser.wait(SILENCE_MS).await? => true,
            _ => run.browser.calm(APPEAR_MS).await?,
        };
        if !has_waited {
            return Ok(reading);
        }
    }
}

async fn load(run: &mut Run, address: &str) -> Done<bool> {
    Ok(!address_acts(address) && run.gate.admit_visit(&run.browser.page, address).is_ok() && run.go(address).await?)
}

async fn look_in_list(run: &mut Run, change: &mut Change, record: &Record) -> Done<Reading> {
    // A list that has yet to be drawn lacks every record.
    while record.rows(&run.page()).is_empty()
        && run.page().is_scripted()
        && (run.browser.calm(APPEAR_MS).await? || (!record.is_alone && run.browser.wait(SILENCE_MS).await?))
    {}
    let end = seek(run, record, &|page| change.row(page).is_some()).await?;
    Ok(change.read(&run.page(), Freshness::Loaded, end == End::Complete, run.terms.calendar))
}

/// Opens the record's form again, where that has no address of its own.
async fn reopen(run: &mut Run, change: &mut Change, record: Record) -> Done {
    let missing =
        Missing { words: change.values.iter().flat_map(|own| content(&own.label)).collect(), ..Missing::default() };
    let (focus, name) = (run.focus.take(), record.name.clone());
    run.focus = Some(Focus::on(&run.page(), record, &name));
    let is_its = |own: &&Control| !own.is_pressable() && change.values.iter().any(|value| value.label == own.label);
    let has_form = |scene: Scene| Ok(scene.pool().iter().any(is_its));
    let is_open = reveal(run, &missing, "", &has_form).await;
    run.focus = focus;
    if is_open? {
        look(run, change, false).await?;
    }
    Ok(())
}

/// Reads the write's form, its row and its record's own page, until all of it has been seen or some is refuted.
/// `is_fresh` says that the page in hand has been loaded since.
async fn read_back(run: &mut Run, change: &mut Change, is_fresh: bool) -> Done {
    let is_decided = |change: &Change| change.is_shown() || (change.press.is_some() && change.has_met);
    if is_fresh && (change.row(&run.page()).is_some() || change.home.as_ref() == Some(&run.page().url)) {
        change.read(&run.page(), Freshness::Loaded, false, run.terms.calendar);
    }
    let (record, has_row) =
        (change.record.clone(), change.has_met && !change.seen.iter().any(|own| matches!(own, Reading::Otherwise(_))));
    let list = record.as_ref().and_then(|own| own.list.clone());
    let own_page = record.as_ref().filter(|_| list.is_none()).and_then(|own| own.address.clone());
    let home = change.home.clone().filter(|home| Some(home) != list.as_ref());
    for address in home.iter().chain(own_page.iter().filter(|own| home.as_ref() != Some(own))) {
        let is_loaded = !is_decided(change) && load(run, address).await?;
        if is_loaded && matches!(look(run, change, false).await?, Reading::Otherwise(_)) {
            return Ok(());
        }
    }
    let (Some(record), Some(list)) = (record, list) else { return Ok(()) };
    let is_listed = is_fresh && !record.rows(&run.page()).is_empty();
    if !is_decided(change) && !has_row && (is_listed || load(run, &list).await?) {
        look_in_list(run, change, &record).await?;
    }
    let row = change.row(&run.page()).map(|row| Record::at(&run.page(), row));
    let is_open = |change: &Change| !is_decided(change) && change.press.is_none();
    let is_unseen = change.seen.contains(&Reading::Nothing);
    match row.filter(|_| is_open(change) && home.is_none()) {
        Some(Record { address: Some(address), .. }) => {
            change.record.iter_mut().for_each(|own| own.address = Some(address.clone()));
            if load(run, &address).await? {
                look(run, change, false).await?;
            }
        }
        Some(own) if change.home.is_some() && is_unseen => reopen(run, change, own).await?,
        _ => {}
    }
    Ok(())
}

fn settle(run: &mut Run, change: &Change, has_looked: bool, doubt: Reason) -> Result<Evidence, Reason> {
    run.checks.has_seen_gone |= change.is_shown() && run.page().status() >= 400;
    change.settle(&mut run.ledger, has_looked, doubt)
}

/// What a write has come to.
pub struct Ruling {
    pub proof: Result<(), Reason>,
    /// Its record has shown it.
    pub is_read_back: bool,
    /// The page that it led to, if reading it back has left that.
    pub left: Option<String>,
}

/// Settles the last write on the evidence. `in_place` says that its own control shows it, and `doubt` is what to say if
/// there is no evidence.
pub async fn prove(run: &mut Run, mut change: Change, fresh: Freshness, in_place: bool, doubt: Reason) -> Done<Ruling> {
    (change.entry, run.in_hand) = (run.ledger.last(), None);
    run.focus.iter_mut().for_each(|focus| focus.has_written = true);
    // A page that has told its site nothing holds the only copy, which loading it again would lose.
    let (page, seen) = (run.page(), &run.browser.seen);
    let has_asked = fresh != Freshness::InPlace || seen.has_posted(&page) || !seen.activity.requests.is_empty();
    let can_load = has_asked && run.terms.hands == Hands::Browser && change.can_be_found() && run.may_go_on().is_ok();
    let reading = glance(run, &mut change, if can_load { fresh } else { Freshness::Answered });
    // A press that no row would show is proven by the site's message, or not at all.
    let is_unseen = change.press.is_some()
        && !change.removes()
        && change.is_told
        && reading == Reading::Nothing
        && change.row(&page).is_some();
    let is_due = can_load && !change.is_shown() && !is_unseen;
    let is_doubted = matches!(reading, Reading::Otherwise(_)) || change.lacking().is_some();
    let is_named = run.focus.as_ref().is_some_and(|focus| focus.record.is_some());
    let may_wait = !is_doubted && (reading == Reading::Shown || in_place || (change.is_told && !is_named));
    run.unread.retain_mut(|earlier| earlier.outlives(&change));
    if is_due && may_wait {
        _ = change.settle(&mut run.ledger, false, doubt);
        run.unread.push(change);
        return Ok(Ruling { proof: Ok(()), is_read_back: reading == Reading::Shown, left: None });
    }
    if is_due {
        _ = change.is_told.then(|| change.settle(&mut run.ledger, false, doubt.clone()));
        read_back(run, &mut change, false).await?;
    }

    let proof = settle(run, &change, is_due, doubt).map(drop);
    let left = Some(page.url.clone()).filter(|url| *url != run.browser.page.url);
    Ok(Ruling { is_read_back: change.is_shown(), proof, left })
}

/// Reads back the writes that have so far been shown only in place.
pub async fn read_all_back(run: &mut Run) -> Done {
    let (start, changes): (String, Vec<Change>) = (run.page().document(0).into(), core::mem::take(&mut run.unread));
    for mut change in changes.into_iter().rev() {
        let is_fresh = run.page().document(0) != start;
        read_back(run, &mut change, is_fresh).await?;

        let action = run.ledger.writes().nth(change.entry).map(|write| write.action.clone()).unwrap_or_default();
        let is_its = |own: &Claim| Some(&own.part) == change.part.as_ref() && matches!(own.proof, Some(Ok(_)));
        let check = run.checks.claims.iter().rposition(is_its);
        match (settle(run, &change, true, Reason::NoSignOf(action)), check) {
            (Err(reason), Some(check)) => run.checks.fail(check, reason),
            (Err(reason), None) => run.checks.sending = Some(Err(reason)),
            (Ok(_), _) => {}
        }
    }
    Ok(())
}
