//! What `game.save` and `game.load` stand on.

use std::collections::BTreeMap;

/// What one mod may keep, counting keys and values.
const MAX_BYTES: usize = 64 << 20;

/// Values as JSON, by mod and key. A save is seen by the very next load, whenever it reaches a disk.
pub trait Storage {
    /// The error is a message for the mod's author.
    fn get(&mut self, owner: &str, key: &str) -> Result<Option<String>, String>;

    /// The values whose keys start with a text. It may stop once it has `limit` of them.
    fn list(
        &mut self,
        owner: &str,
        prefix: &str,
        limit: usize,
    ) -> Result<BTreeMap<String, String>, String>;

    /// Without a value, it forgets the key. `growth` is what that adds to [`Self::bytes`].
    fn set(&mut self, owner: &str, key: &str, value: Option<String>, growth: isize);

    /// The length of all of a mod's keys and values.
    fn bytes(&self, owner: &str) -> usize;

    /// As [`Self::set`], unless that takes the mod past its limit.
    fn save(&mut self, owner: &str, key: &str, value: Option<String>) -> Result<(), String> {
        let old = self.get(owner, key)?;
        let bytes_of = |value: &Option<String>| {
            value.as_ref().map_or(0, |value| key.len() + value.len()) as isize
        };
        let growth = bytes_of(&value) - bytes_of(&old);
        if growth > 0 && self.bytes(owner).saturating_add_signed(growth) > MAX_BYTES {
            return Err("a mod's storage is limited to 64 MB".into());
        }
        if value != old {
            self.set(owner, key, value, growth);
        }
        Ok(())
    }
}

/// Starts empty, and keeps nothing after the match.
#[derive(Default)]
pub struct MemoryStorage(BTreeMap<String, ModValues>);

#[derive(Default)]
struct ModValues {
    values: BTreeMap<String, String>,
    bytes: usize,
}

impl Storage for MemoryStorage {
    fn get(&mut self, owner: &str, key: &str) -> Result<Option<String>, String> {
        Ok(self
            .0
            .get(owner)
            .and_then(|own| own.values.get(key))
            .cloned())
    }

    fn list(
        &mut self,
        owner: &str,
        prefix: &str,
        limit: usize,
    ) -> Result<BTreeMap<String, String>, String> {
        let from_prefix = self
            .0
            .get(owner)
            .into_iter()
            .flat_map(|own| own.values.range(prefix.to_owned()..));
        let found = from_prefix
            .take_while(|(key, _)| key.starts_with(prefix))
            .take(limit);
        Ok(found
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect())
    }

    fn set(&mut self, owner: &str, key: &str, value: Option<String>, growth: isize) {
        let own = self.0.entry(owner.to_owned()).or_default();
        own.bytes = own.bytes.saturating_add_signed(growth);
        match value {
            Some(value) => own.values.insert(key.to_owned(), value),
            None => own.values.remove(key),
        };
    }

    fn bytes(&self, owner: &str) -> usize {
        self.0.get(owner).map_or(0, |own| own.bytes)
    }
}
