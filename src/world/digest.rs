//! Hashes the world.

use super::World;

impl World {
    /// Hashes everything that decides what happens next.
    pub fn digest(&self, hasher: &mut blake3::Hasher) {
        let mut add =
            |bytes: postcard::Result<Vec<u8>>| _ = hasher.update(&bytes.unwrap_or_default());
        add(postcard::to_stdvec(&(
            self.tick,
            self.outcome,
            &self.stage,
            &self.players,
        )));
        for slot in self.everything() {
            let body = self.body(slot);
            let entity = &self.entities[slot.index()];
            let pilot = self
                .pilots
                .get(slot.index())
                .map(|pilot| (pilot.stick, pilot.aim, pilot.drift, pilot.loaded_at));
            add(postcard::to_stdvec(&(
                entity.id,
                body.kind,
                entity.shown,
                body.pos,
                body.vel,
                &entity.properties,
                pilot,
            )));
        }
    }
}
