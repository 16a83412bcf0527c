//! A hash of the state of a match, by which two runs can be compared.

use serde::Serialize;

use super::World;

/// Hashes values by their postcard encoding, which is the same on every platform.
#[derive(Default)]
pub struct Digest {
    hasher: blake3::Hasher,
}

impl Digest {
    pub fn add(&mut self, value: &impl Serialize) {
        // Writing to a hasher cannot fail.
        _ = postcard::to_io(value, &mut self.hasher);
    }

    pub fn finish(self) -> String {
        const HEX_DIGITS: usize = 32;
        self.hasher.finalize().to_hex()[..HEX_DIGITS].to_owned()
    }
}

impl World {
    /// Adds all of the world that decides what happens next. What only serves to tell clients is left out.
    pub fn digest(&self, digest: &mut Digest) {
        digest.add(&self.tick);
        digest.add(&self.scene);
        digest.add(&self.stage);
        digest.add(&self.outcome);
        digest.add(&self.pause);
        digest.add(&self.seats);
        digest.add(&self.players);
        digest.add(&self.inputs);
        digest.add(&self.screens);
        digest.add(&self.attractors);
        digest.add(&self.last_id);
        digest.add(&self.freed);
        for slot in self.everything() {
            let body = self.body(slot);
            let entity = &self.entities[slot.index()];
            digest.add(&(slot, entity.id, entity.born, body.kind, entity.shown));
            digest.add(&(body.pos, body.vel, entity.target, &entity.seen_by));
            digest.add(&entity.properties);
            if let Some(pilot) = self.pilots.get(slot.index()) {
                digest.add(&(
                    pilot.stick,
                    pilot.aim,
                    pilot.drift,
                    pilot.loaded_at,
                    pilot.moves,
                ));
            }
        }
    }
}
