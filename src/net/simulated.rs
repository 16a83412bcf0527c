//! A virtual link: one direction of a path that delays, loses, reorders and duplicates.

use std::{collections::BTreeMap, time::Duration};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Time;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkConditions {
    pub round_trip: Duration,
    /// Each datagram's delay varies over a range this wide, which reorders them.
    pub jitter: Duration,
    /// The shares, from 0 to 1, that are lost and that arrive twice.
    pub loss: f64,
    pub duplication: f64,
}

pub struct SimulatedLink<T> {
    pub conditions: LinkConditions,
    rng: Pcg64Mcg,
    /// By when each arrives, then by the order of sending.
    travelling: BTreeMap<(Time, u64), T>,
    count: u64,
}

impl<T: Clone> SimulatedLink<T> {
    pub fn new(conditions: LinkConditions, seed: u64) -> Self {
        Self {
            conditions,
            rng: Pcg64Mcg::seed_from_u64(seed),
            travelling: BTreeMap::new(),
            count: 0,
        }
    }

    pub fn send(&mut self, item: T, now: Time) {
        let LinkConditions {
            round_trip,
            jitter,
            loss,
            duplication,
        } = self.conditions;
        let copies = if self.rng.random::<f64>() < loss {
            0
        } else {
            1 + usize::from(self.rng.random::<f64>() < duplication)
        };
        for item in std::iter::repeat_n(item, copies) {
            self.count += 1;
            let delay =
                (round_trip / 2 + jitter.mul_f64(self.rng.random())).saturating_sub(jitter / 2);
            self.travelling.insert((now + delay, self.count), item);
        }
    }

    /// The next that has arrived by now.
    pub fn receive(&mut self, now: Time) -> Option<T> {
        Some(
            self.travelling
                .first_entry()
                .filter(|first| first.key().0 <= now)?
                .remove(),
        )
    }
}
