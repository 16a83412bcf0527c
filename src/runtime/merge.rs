//! Combines two sets of changes to a stored value, so that both survive.
//!
//! Each function takes the `base` that both sides began from, `ours` and `theirs`.

use std::collections::{BTreeMap, BTreeSet};

use crate::server::Bans;

pub trait Merge {
    /// Where both have changed the same thing, ours stands.
    fn merge(base: &Self, ours: &Self, theirs: &Self) -> Self;
}

/// For something that is replaced whole.
pub fn value<T: Clone + PartialEq>(base: &T, ours: &T, theirs: &T) -> T {
    if ours == base {
        theirs.clone()
    } else {
        ours.clone()
    }
}

/// For a list that is used as a set: ours, without what they have removed, and then what they have added.
pub fn list<T: Clone + Ord>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
    if ours == base {
        return theirs.to_vec();
    }
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(BTreeSet::from_iter);
    let kept = ours
        .iter()
        .filter(|item| in_theirs.contains(item) || !in_base.contains(item));
    let added = theirs
        .iter()
        .filter(|item| !in_base.contains(item) && !in_ours.contains(item));
    kept.chain(added).cloned().collect()
}

pub fn set<T: Clone + Ord>(
    base: &BTreeSet<T>,
    ours: &BTreeSet<T>,
    theirs: &BTreeSet<T>,
) -> BTreeSet<T> {
    let kept = theirs
        .iter()
        .filter(|item| ours.contains(item) || !base.contains(item));
    kept.chain(ours.difference(base)).cloned().collect()
}

/// Key by key. `on_conflict` is given our value and theirs, where both have changed it.
pub fn map<K: Clone + Ord, V: Clone + PartialEq>(
    base: &BTreeMap<K, V>,
    ours: &BTreeMap<K, V>,
    theirs: &BTreeMap<K, V>,
    on_conflict: impl Fn(&V, &V) -> V,
) -> BTreeMap<K, V> {
    let mut merged = theirs.clone();
    merged.retain(|key, _| ours.contains_key(key) || !base.contains_key(key));
    for (key, own) in ours.iter().filter(|(key, own)| base.get(key) != Some(own)) {
        let rival = theirs.get(key).filter(|other| base.get(key) != Some(other));
        merged.insert(
            key.clone(),
            rival.map_or_else(|| own.clone(), |other| on_conflict(own, other)),
        );
    }
    merged
}

impl Merge for Bans {
    fn merge(base: &Self, ours: &Self, theirs: &Self) -> Self {
        Self {
            bans: list(&base.bans, &ours.bans, &theirs.bans),
        }
    }
}
