//! What is due later. A timer names a function and never holds one, so it survives a reload.

use std::{collections::BTreeMap, rc::Rc};

use mlua::{Lua, MultiValue, Table};
use rustc_hash::FxHashMap;

use super::Handle;
use crate::{
    content::limits,
    world::{Kick, Tick},
};

pub(super) enum Job {
    Call {
        on: Handle,
        /// Shared with the script's table of functions, so that a timer copies no string.
        name: Rc<str>,
        /// From [`pack`].
        args: Option<Table>,
    },
    /// A delayed impulse that had to wait for an earlier one.
    Kick { on: Handle, kick: Kick },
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
    /// Every job is due this many ticks later than its key says.
    postponed: u32,
    /// Calls that were set before this count are cancelled.
    cancelled: FxHashMap<(Handle, Rc<str>), u64>,
}

impl Timers {
    pub fn is_full(&self) -> bool {
        self.jobs.len() >= 2 * limits::ENTITIES
    }

    pub fn set(&mut self, due: Tick, mut job: Job) {
        self.count += 1;
        if let Job::Kick { kick, .. } = &mut job {
            kick.at = kick.at - self.postponed;
        }
        self.jobs.insert((due - self.postponed, self.count), job);
    }

    /// Makes every job due one tick later.
    pub fn postpone(&mut self) {
        self.postponed += 1;
    }

    pub fn cancel(&mut self, on: Handle, name: Rc<str>) {
        self.cancelled.insert((on, name), self.count);
        // Cancelled jobs are skipped when they fall due, and swept out only once the record outgrows the queue.
        if self.cancelled.len() > 64 + self.jobs.len() {
            let cancelled = std::mem::take(&mut self.cancelled);
            self.jobs
                .retain(|(_, count), job| !is_cancelled(&cancelled, *count, job));
        }
    }

    pub fn next_due(&mut self, now: Tick) -> Option<Job> {
        loop {
            let first = self.jobs.first_entry()?;
            let (due, count) = *first.key();
            if due + self.postponed > now {
                return None;
            }
            let mut job = first.remove();
            if let Job::Kick { kick, .. } = &mut job {
                kick.at = kick.at + self.postponed;
            }
            if !is_cancelled(&self.cancelled, count, &job) {
                return Some(job);
            }
        }
    }

    /// The jobs that are not cancelled, each with when it is due, in the order in which they will run.
    pub fn pending(&self) -> impl Iterator<Item = (Tick, &Job)> {
        self.jobs
            .iter()
            .filter(|((_, count), job)| !is_cancelled(&self.cancelled, *count, job))
            .map(|((due, _), job)| (*due + self.postponed, job))
    }

    pub fn pending_spawns(&self) -> impl Iterator<Item = usize> {
        self.jobs.values().filter_map(|job| {
            if let Job::Spawn(index) = job {
                Some(*index)
            } else {
                None
            }
        })
    }

    pub fn drop_spawns(&mut self) {
        self.jobs.retain(|_, job| !matches!(job, Job::Spawn(_)));
    }
}

fn is_cancelled(cancelled: &FxHashMap<(Handle, Rc<str>), u64>, count: u64, job: &Job) -> bool {
    let Job::Call { on, name, .. } = job else {
        return false;
    };
    !cancelled.is_empty()
        && cancelled
            .get(&(*on, name.clone()))
            .is_some_and(|until| count <= *until)
}

/// Keeps a timer's arguments in Lua, where they count against the scripts' memory. The count is at index 0, since
/// some may be nil.
pub(super) fn pack(lua: &Lua, args: MultiValue) -> mlua::Result<Option<Table>> {
    if args.is_empty() {
        return Ok(None);
    }
    let count = args.len();
    let table = lua.create_sequence_from(args)?;
    table.raw_set(0, count)?;
    Ok(Some(table))
}

pub(super) fn unpack(args: Option<Table>) -> mlua::Result<MultiValue> {
    let Some(table) = args else {
        return Ok(MultiValue::new());
    };
    (1..=table.raw_get::<usize>(0)?)
        .map(|index| table.raw_get(index))
        .collect()
}
