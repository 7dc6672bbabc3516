//! Sorting and choosing. One stable sort serves every list, as the standard one is compiled afresh for each closure, at
//! about 7 kB of wasm a time.

use core::cmp::Ordering;

use crate::prelude::*;

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
    places
}

pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut sources = order(self.len(), &|a, b| compare(&self[a], &self[b]));
        // Each cycle of the permutation is walked once.
        for start in 0..sources.len() {
            let mut at = start;
            loop {
                let source = core::mem::replace(&mut sources[at], at);
                if source == start || source == at {
                    break;
                }
                self.swap(at, source);
                at = source;
            }
        }
    }
}

/// The items that rank highest, in their order.
pub fn top<T, Rank: Ord>(items: impl IntoIterator<Item = T>, rank: impl Fn(&T) -> Option<Rank>) -> Vec<T> {
    let ranked = items.into_iter().filter_map(|item| Some((rank(&item)?, item)));
    ranked.max_set_by(|a, b| a.0.cmp(&b.0)).into_iter().map(|(_, item)| item).collect()
}

/// The item with the highest score, unless another is within `tie` of it.
pub fn winner<T>(mut scored: Vec<(T, f32)>, tie: f32) -> Option<(T, f32)> {
    scored.arrange_by(|a, b| a.1.total_cmp(&b.1));
    scored.pop().filter(|best| scored.last().is_none_or(|second| best.1 - second.1 >= tie))
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded())]
#[test]
    fn it_agrees_with_the_standard_sort(mut items: Vec<(u8, u8)>) {
        let mut expected = items.clone();
        expected.sort_by_key(|(key, _)| key % 8);
        items.arrange_by_key(|(key, _)| key % 8);
        proptest::prop_assert_eq!(items, expected);
    }
}
