//! Judges a condition on the page, for `expect` and `if`. Where the page shows neither, the run stops.

use super::find::{find, is_here};
use super::sent::SENT;
use crate::engine::{Care, Done, Left, List, Run, Waiting, search};
use crate::page::{APPEAR_MS, SILENCE_MS, Snapshot};
use crate::plan::{Claim, Condition, Relation, Row};
use crate::prelude::*;
use crate::proof::Change;
use crate::resolve::{Finding, Scene, Search, backward, condition, main_list};

pub fn finding(run: &Run, claim: &Claim) -> Finding {
    condition::judge(&run.browser.page, claim, run.focus.as_ref(), run.terms.calendar)
}

/// What shows an `expect` to hold while the last write is still in hand. It confirms one that had no evidence, if it
/// is about what the page said to that, or about a record or a label.
pub fn at_once(run: &mut Run, condition: &Condition, left: &mut Left) -> Option<String> {
    let said = |Claim { of, row, test }: &Claim| {
        let is_text = of.is_empty() && row.is_none() && test.relation == Relation::Contains && !test.is_negated;
        left.said.iter().find(|line| is_text && contains(line, &test.value)).cloned()
    };
    let is_unconfirmed = matches!(left.waiting, Some(Waiting::Unconfirmed(..)));
    let shown = |claim: &Claim| {
        let tells = if is_unconfirmed { !claim.of.is_empty() } else { left.waiting.is_some() && claim.row.is_none() };
        finding(run, claim).filter(|(is_so, _)| *is_so && tells).map(|(_, shown)| shown)
    };
    let all = condition.claims.iter().map(|claim| said(claim).or_else(|| shown(claim)));
    let all = all.collect::<Option<Vec<_>>>()?.join("; ");
    if let Some(Waiting::Unconfirmed(check, doubt, form)) = left.waiting.take_if(|_| is_unconfirmed) {
        _ = Change::told(&run.ledger).settle(&mut run.ledger, false, doubt);
        run.checks.prove(check, all.clone());
        form.inspect(|sent| sent.conclude(run, Ok(SENT.into()), None));
    }
    left.waiting.take_if(|own| matches!(own, Waiting::Doubt(..)));
    Some(all)
}

/// Goes through the list that is showing, until it has the record.
async fn look_for(run: &mut Run, row: &Row) -> Done {
    let (terms, draft) = (run.terms.clone(), Default::default());
    let is_listed = |scene: Scene| Ok(is_here(scene, row) != Ok(false));
    if backward(&run.page()).is_some() && !is_listed(run.scene())? {
        let list = List { rows_of: &|page| main_list(page, page.rows(), ""), care: Care::Quick };
        let clock = run.browser.clock;
        let mut visit =
            |page: &Snapshot, _: &[usize]| is_listed(Scene { page, clock, terms: &terms, focus: None, draft: &draft });
        let end = list.walk(run, &mut visit).await?;
        return Ok(end.or_fail().map(drop)?);
    }
    search(run, &Search { keeps_to_list: true, ..Search::for_name(row.name()) }, "", &is_listed).await.map(drop)
}

/// Whether it holds, and what the page shows.
pub async fn judge(run: &mut Run, condition: &Condition) -> Done<(bool, String)> {
    while run.browser.calm(APPEAR_MS / 4.0).await? {}
    let (mut all, mut is_decided, mut sought) = (Vec::new(), true, None);
    for claim in &condition.claims {
        if let Some(row) = claim.row.as_ref().filter(|row| sought.replace(*row) != Some(*row)) {
            let focus = run.focus.take();
            let may_lack = claim.test.relation == Relation::Exists;
            if may_lack {
                look_for(run, row).await?
            } else {
                find(run, row, usize::MAX).await?
            }
            run.focus = focus;
        }
        while finding(run, claim).is_none() && run.browser.calm(APPEAR_MS).await? {}
        match finding(run, claim) {
            Some((is_so, shown)) if is_so == condition.any => return Ok((is_so, shown)),
            Some((_, shown)) => all.push(shown),
            None => is_decided = false,
        }
    }
    is_decided.then(|| (!condition.any, all.join("; "))).ok_or_else(|| Reason::Undecided(condition.text.clone()).into())
}

pub async fn expect(run: &mut Run, condition: &Condition, check: usize) -> Done {
    loop {
        let (is_so, shown) = judge(run, condition).await?;
        if is_so {
            run.checks.prove(check, shown);
            return Ok(());
        }
        let before = run.page();
        // A record that has been sought in vain is not sought again.
        let may_change = before.is_scripted()
            && condition.claims.iter().all(|own| own.test.relation != Relation::Exists || own.test.is_negated);
        (may_change && run.browser.wait(SILENCE_MS).await?).then_some(()).ok_or(Reason::NotSo(shown))?;
    }
}
