//! Moving a running match to reloaded content.

use std::sync::Arc;

use super::{Traits, World};
use crate::content::{Avatar, Bicho, Catalog, Id};

impl World {
    /// Moves a running match to a reloaded set. Entities take their new definitions in each field that no script has
    /// changed, and those whose type is gone vanish.
    pub fn adopt(&mut self, catalog: Arc<Catalog>) {
        let old = std::mem::replace(&mut self.catalog, catalog.clone());
        let (names, was) = (&catalog.names, &old.names);
        self.stage.adopt(&catalog, was);
        for player in &mut self.players {
            player.icon = player.icon.and_then(|icon| names.translate(was, icon));
        }
        self.attractors.clear();
        for slot in self.everything().collect::<Vec<_>>() {
            let (kind, shown) = (self.body(slot).kind, self.entities[slot.index()].shown);
            let (mut before, renamed) = if slot.seat().is_some() {
                let avatar = names.translate::<Avatar>(was, Id::new(shown)).or(catalog.modes[self.scene.mode].avatar);
                (Traits::of_avatar(&old.avatars[Id::new(shown)], &old), avatar.map(|id| (id.0, id.0)))
            } else {
                let guise = |kind: Id<Bicho>| match old.bichos[self.body(slot).kind]
                    .appears_as
                    .unwrap_or(self.body(slot).kind)
                    .0
                    == shown
                {
                    true => catalog.bichos[kind].appears_as.unwrap_or(kind),
                    false => names.translate(was, Id::new(shown)).unwrap_or(kind),
                };
                (Traits::of_bicho(&old.bichos[kind]), names.translate(was, kind).map(|kind| (kind.0, guise(kind).0)))
            };
            let Some((kind, shown)) = renamed else {
                self.remove(slot, false);
                continue;
            };
            let entity = &mut self.entities[slot.index()];
            for traits in [&mut before, &mut entity.traits] {
                traits.weapon = traits.weapon.and_then(|weapon| names.translate(was, weapon));
                traits.sprite = traits.sprite.and_then(|picture| names.translate_picture(was, picture));
            }
            entity.shown = shown;
            self.disguises |= shown != kind;
            self.bodies[slot.index()].kind = Id::new(kind);
            let untouched = !self.traits(slot).differences(&before);
            for one in self.default_traits(slot, kind).select(untouched) {
                self.set(slot, one);
            }
            self.refit(slot);
        }
        let mut census = vec![0; catalog.bichos.all.len()];
        self.bichos().for_each(|slot| census[self.body(slot).kind.index()] += 1);
        self.census = census;
    }
}
