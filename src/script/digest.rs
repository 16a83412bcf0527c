//! Hashes what scripts keep.

use std::hash::{Hash, Hasher};

use mlua::Value;
use rustc_hash::{FxHashSet, FxHasher};

use super::Vm;

impl Vm {
    pub(super) fn digest(&self, hasher: &mut blake3::Hasher) {
        hasher.update(&rand::Rng::random::<u128>(&mut self.state().rng.clone()).to_le_bytes());
        hasher.update(
            &fingerprint(
                &Value::Table(self.tables.data.clone()),
                &mut FxHashSet::default(),
            )
            .to_le_bytes(),
        );
    }
}

/// A hash that no table's order or address plays a part in. `above` holds the tables that contain this value.
fn fingerprint(value: &Value, above: &mut FxHashSet<usize>) -> u64 {
    let mut hasher = FxHasher::default();
    match value {
        Value::Table(table) if above.len() < 8 && above.insert(table.to_pointer().addr()) => {
            let entries = table.pairs::<Value, Value>().flatten();
            let mixed = entries.map(|(key, item)| {
                (fingerprint(&key, above) ^ fingerprint(&item, above).rotate_left(21))
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            });
            mixed.fold(0, u64::wrapping_add).hash(&mut hasher);
            above.remove(&table.to_pointer().addr());
        }
        Value::LightUserData(handle) => handle.0.addr().hash(&mut hasher),
        Value::Boolean(_)
        | Value::Integer(_)
        | Value::Number(_)
        | Value::Vector(_)
        | Value::String(_) => value.to_string().unwrap_or_default().hash(&mut hasher),
        _ => {}
    }
    hasher.finish()
}
