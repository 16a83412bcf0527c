//! Adds what scripts keep to a match's digest.
//!
//! A script's own local variables cannot be seen from outside, and neither can what a function has captured.

use std::collections::{BTreeMap, VecDeque};

use mlua::{Table, Value};
use rand::Rng;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Vm, timers::Job};
use crate::world::Digest;

impl Vm {
    pub(super) fn digest(&self, digest: &mut Digest) {
        let state = self.state();
        digest.add(&state.rng.clone().random::<u128>());
        digest.add(&state.away);
        digest.add(&state.next_level);
        digest.add(&(&state.playlist, state.next_round));
        digest.add(&state.paused_until);
        digest.add(&state.triggers);
        digest.add(&(state.wants_restart, state.is_helped));
        digest.add(&BTreeMap::from_iter(&state.zones));
        for (id, bicho) in &state.named {
            digest.add(&(id, &bicho.name));
        }
        let mut tables = vec![self.tables.data.clone(), self.tables.own_props.clone()];
        for (due, job) in state.timers.pending() {
            digest.add(&due);
            match job {
                Job::Call { on, name, args } => {
                    digest.add(&("call", on, &**name, args.is_some()));
                    tables.extend(args.clone());
                }
                Job::Kick { on, kick } => digest.add(&("kick", on, kick)),
                Job::Expire(bicho) => digest.add(&("expire", bicho)),
                Job::Spawn(index) => digest.add(&("spawn", index)),
            }
        }
        add_tables(digest, tables);
    }
}

/// A Lua value that has no address, or else only its type.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Scalar {
    Bool(bool),
    /// These two are the bits of floats.
    Number(u64),
    Vector([u32; 3]),
    Text(Vec<u8>),
    Handle(u64),
    Other(&'static str),
}

impl Scalar {
    fn of(value: &Value) -> Self {
        match value {
            Value::Boolean(value) => Self::Bool(*value),
            Value::Integer(value) => Self::Number((*value as f64).to_bits()),
            // The sign of a NaN depends on the processor.
            Value::Number(value) if !value.is_nan() => Self::Number(value.to_bits()),
            Value::Vector(value) => {
                Self::Vector([value.x(), value.y(), value.z()].map(f32::to_bits))
            }
            Value::String(text) => Self::Text(text.as_bytes().to_vec()),
            Value::LightUserData(handle) => Self::Handle(handle.0.addr() as u64),
            other => Self::Other(other.type_name()),
        }
    }
}

/// Adds these tables and all that they lead to, each once, in an order that their addresses play no part in.
pub(super) fn add_tables(digest: &mut Digest, roots: Vec<Table>) {
    // Tables are numbered as they are met, and one that is met again is added by its number.
    let mut numbers = FxHashMap::default();
    let mut queue = VecDeque::from(roots);
    while let Some(table) = queue.pop_front() {
        let next_number = numbers.len();
        let number = *numbers.entry(table.to_pointer()).or_insert(next_number);
        digest.add(&number);
        if number != next_number {
            continue;
        }
        let pairs = table.pairs::<Value, Value>().flatten();
        let mut entries: Vec<_> = pairs
            .map(|(key, value)| (Scalar::of(&key), Scalar::of(&value), value))
            .collect();
        entries.sort_by(|(key, scalar, _), (other_key, other_scalar, _)| {
            (key, scalar).cmp(&(other_key, other_scalar))
        });
        digest.add(&entries.len());
        for (key, scalar, value) in entries {
            digest.add(&(&key, scalar));
            // Keys that are tables or functions have no order, so what they lead to is not followed.
            if let Value::Table(inner) = value
                && !matches!(key, Scalar::Other(_))
            {
                queue.push_back(inner);
            }
        }
    }
}
