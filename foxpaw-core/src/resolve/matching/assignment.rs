//! The assignment of slots to fields with the greatest total fit: the Hungarian method on a sparse graph.
//! (The crates that have it need `std` and a dense matrix.)

use crate::prelude::*;

/// Each slot's field. `fits` lists each slot's candidates.
pub fn best(fits: &[Vec<(usize, f32)>], fields: usize) -> Vec<Option<usize>> {
    // Cubing makes one good fit worth more than two poor ones. Column `fields + slot` means "no field".
    let edges = |slot: usize| {
        fits[slot].iter().map(|(field, fit)| (*field, -((fit * fit * fit * 1e6) as i64))).chain([(fields + slot, 0)])
    };
    let columns = fields + fits.len();
    let (mut price, mut owner, mut held) =
        (vec![0i64; columns], vec![None::<usize>; columns], vec![(0, 0); fits.len()]);
    for start in 0..fits.len() {
        // Dijkstra over columns; each entry is (column, distance, the slot that reaches it, that edge's cost).
        let mut open: Vec<_> = edges(start).map(|(column, cost)| (column, cost - price[column], start, cost)).collect();
        let mut closed = Vec::<(usize, i64, usize, i64)>::new();
        while let Some(nearest) =
            (0..open.len()).min_by_key(|at| (open[*at].1, owner[open[*at].0].is_some(), open[*at].0))
        {
            let (column, distance, ..) = open[nearest];
            closed.push(open[nearest]);
            open.retain(|entry| entry.0 != column);
            let Some(slot) = owner[column] else { break };
            let base = distance - (held[slot].1 - price[column]);
            let fresh = edges(slot).filter(|(next, _)| !closed.iter().any(|entry| entry.0 == *next));
            open.extend(fresh.map(|(next, cost)| (next, base + cost - price[next], slot, cost)));
        }
        let Some(&(mut column, length, ..)) = closed.last() else { continue };
        closed.iter().for_each(|(column, distance, ..)| price[*column] += distance - length);
        while let Some(&(_, _, slot, cost)) = closed.iter().find(|entry| entry.0 == column) {
            owner[column] = Some(slot);
            column = core::mem::replace(&mut held[slot], (column, cost)).0;
            if slot == start {
                break;
            }
        }
    }
    held.into_iter().map(|(column, _)| (column < fields).then_some(column)).collect()
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded())]
#[test]
    fn no_other_assignment_is_better(table in proptest::array::uniform4(proptest::array::uniform3(0..4u8))) {
        let candidates = |row: &[u8; 3]| (0..3).filter(|f| row[*f] > 0).map(|f| (f, f32::from(row[f]))).collect();
        let total = |choice: &[Option<usize>]| -> u32 { choice.iter().zip(&table).filter_map(|(f, row)| Some(u32::from(row[(*f)?]).pow(3))).sum() };
        let is_valid = |choice: &Vec<Option<usize>>| (0..3).all(|f| choice.iter().filter(|c| **c == Some(f)).count() <= 1);
        let every = (0..256).map(|code: usize| (0..4).map(|slot| Some(code >> (2 * slot) & 3).filter(|f| *f < 3)).collect_vec());
        let ours = best(&table.iter().map(candidates).collect_vec(), 3);
        proptest::prop_assert!(is_valid(&ours));
        proptest::prop_assert_eq!(Some(total(&ours)), every.filter(is_valid).map(|choice| total(&choice)).max());
    }
}
