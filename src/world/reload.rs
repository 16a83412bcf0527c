//! Moving a running match to reloaded content.

use std::sync::Arc;

use super::{Properties, Slot, World};
use crate::content::{Avatar, Bicho, Catalog, Id};

/// An entity's numbers in the new catalog: what it is, and what it appears to be.
#[derive(Clone, Copy)]
struct TypeIds {
    kind: u16,
    shown: u16,
}

impl World {
    /// Moves a running match to a reloaded set. Entities take their new definitions in each field that no script has
    /// changed, and those whose type is gone vanish.
    pub fn adopt(&mut self, catalog: Arc<Catalog>) {
        let old = std::mem::replace(&mut self.catalog, catalog.clone());
        self.stage.adopt(&catalog, &old.names);
        for player in &mut self.players {
            player.trail = player
                .trail
                .and_then(|trail| catalog.names.translate(&old.names, trail));
            player.icon = player
                .icon
                .and_then(|icon| catalog.names.translate(&old.names, icon));
        }
        self.attractors.clear();
        self.screens.translate(&catalog.names, &old.names);
        let all: Vec<Slot> = self.everything().collect();
        for slot in all {
            let types = match slot.seat() {
                Some(_) => self.translate_avatar(slot, &old),
                None => self.translate_bicho(slot, &old),
            };
            match types {
                Some(types) => self.adopt_entity(slot, types, &old),
                None => self.remove(slot, false),
            }
        }
        let mut census = vec![0; catalog.bichos.all.len()];
        for slot in self.bichos() {
            census[self.body(slot).kind.index()] += 1;
        }
        self.census = census;
    }

    /// An avatar that has gone is replaced by the mode's.
    fn translate_avatar(&self, slot: Slot, old: &Catalog) -> Option<TypeIds> {
        let was = Id::<Avatar>::new(self.entities[slot.index()].shown);
        let avatar = self
            .catalog
            .names
            .translate(&old.names, was)
            .or(self.mode().avatar)?;
        Some(TypeIds {
            kind: avatar.0,
            shown: avatar.0,
        })
    }

    fn translate_bicho(&self, slot: Slot, old: &Catalog) -> Option<TypeIds> {
        let old_kind = self.body(slot).kind;
        let old_shown = Id::<Bicho>::new(self.entities[slot.index()].shown);
        let kind = self.catalog.names.translate(&old.names, old_kind)?;
        let is_as_defined = old.bichos[old_kind].appears_as.unwrap_or(old_kind) == old_shown;
        let shown = if is_as_defined {
            self.catalog.bichos[kind].appears_as
        } else {
            self.catalog.names.translate(&old.names, old_shown)
        };
        Some(TypeIds {
            kind: kind.0,
            shown: shown.unwrap_or(kind).0,
        })
    }

    fn adopt_entity(&mut self, slot: Slot, types: TypeIds, old: &Catalog) {
        let entity = &mut self.entities[slot.index()];
        let body = &mut self.bodies[slot.index()];
        let mut old_defaults = match slot.seat() {
            Some(_) => Properties::of_avatar(&old.avatars[Id::new(entity.shown)], old),
            None => Properties::of_bicho(&old.bichos[body.kind]),
        };
        let names = &self.catalog.names;
        for properties in [&mut old_defaults, &mut entity.properties] {
            properties.weapon = properties
                .weapon
                .and_then(|weapon| names.translate(&old.names, weapon));
            properties.sprite = properties
                .sprite
                .and_then(|picture| names.translate_picture(&old.names, picture));
        }
        entity.shown = types.shown;
        body.kind = Id::new(types.kind);
        self.has_disguises |= types.shown != types.kind;

        let untouched = !entity.properties.differences(&old_defaults);
        for property in self.default_properties(slot, types.kind).select(untouched) {
            self.set(slot, property);
        }
        self.refresh_body(slot);
        // The moves may be others now.
        if let Some(pilot) = self.pilots.get_mut(slot.index()) {
            pilot.moves = Default::default();
        }
    }
}
