//! What is due later. A timer names a function and never holds one, so it survives a reload.

use std::collections::BTreeMap;

use mlua::MultiValue;
use rustc_hash::FxHashMap;

use super::Handle;
use crate::{content::limits, world::Tick};

pub(super) enum Job {
    Call {
        on: Handle,
        name: String,
        args: MultiValue,
    },
    /// A bicho's lifetime is over.
    Expire(Handle),
    /// The level's spawn of this index.
    Spawn(usize),
}

#[derive(Default)]
pub(super) struct Timers {
    /// By when they are due, then by the order in which they were set.
    jobs: BTreeMap<(Tick, u64), Job>,
    count: u64,
    /// Calls that were set before this count are cancelled.
    cancelled: FxHashMap<(Handle, String), u64>,
}

impl Timers {
    pub fn is_full(&self) -> bool {
        self.jobs.len() >= 2 * limits::ENTITIES
    }

    pub fn set(&mut self, due: Tick, job: Job) {
        self.count += 1;
        self.jobs.insert((due, self.count), job);
    }

    pub fn cancel(&mut self, on: Handle, name: String) {
        self.cancelled.insert((on, name), self.count);
        if self.cancelled.len() > 64 + self.jobs.len() {
            let cancelled = std::mem::take(&mut self.cancelled);
            self.jobs.retain(|(_, count), job| !is_cancelled(&cancelled, *count, job));
        }
    }

    pub fn next_due(&mut self, now: Tick) -> Option<Job> {
        loop {
            let ((_, count), job) = self.jobs.first_entry().filter(|first| first.key().0 <= now)?.remove_entry();
            if !is_cancelled(&self.cancelled, count, &job) {
                return Some(job);
            }
        }
    }

    pub fn pending_spawns(&self) -> impl Iterator<Item = usize> {
        self.jobs.values().filter_map(|job| if let Job::Spawn(index) = job { Some(*index) } else { None })
    }

    pub fn drop_spawns(&mut self) {
        self.jobs.retain(|_, job| !matches!(job, Job::Spawn(_)));
    }
}

fn is_cancelled(cancelled: &FxHashMap<(Handle, String), u64>, count: u64, job: &Job) -> bool {
    matches!(job, Job::Call { on, name, .. } if !cancelled.is_empty() && cancelled.get(&(*on, name.clone())).is_some_and(|until| count <= *until))
}
