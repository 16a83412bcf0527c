//! Which part of the arena a client is told about.

use glam::IVec2;

use crate::{
    content::View,
    world::{Seat, Slot, World, units::PX},
};

/// How far each view shows, in px, with a margin for what it will show soon.
const SCROLLING_RANGE: IVec2 = IVec2::new(1300, 750);
const FIRST_PERSON_RANGE: IVec2 = IVec2::splat(3000);

pub struct Interest {
    /// The client's seats.
    pub own: Vec<Seat>,
    /// Where it looks when none of its own avatars are in the arena.
    pub focus: Option<IVec2>,
}

impl Interest {
    pub fn is_own(&self, slot: Slot) -> bool {
        slot.seat().is_some_and(|seat| self.own.contains(&seat))
    }

    /// How far a client sees on each axis, unless that is the whole arena.
    fn range(world: &World) -> Option<IVec2> {
        let range = match world.scene.view {
            View::Arena => return None,
            View::Scrolling => SCROLLING_RANGE * PX,
            View::FirstPerson => FIRST_PERSON_RANGE * PX,
        };
        range.cmplt(world.stage.size).any().then_some(range)
    }

    pub fn is_limited(world: &World) -> bool {
        Self::range(world).is_some()
    }

    /// The places that the client looks from.
    pub fn eyes(&self, world: &World) -> impl Iterator<Item = IVec2> {
        let is_in_arena = self.own.iter().any(|seat| world.exists(seat.slot()));
        let avatars = self
            .own
            .iter()
            .map(|seat| world.body(world.root(seat.slot()).parent).pos);
        avatars.chain(self.focus.filter(|_| !is_in_arena))
    }

    /// Whether any of a box is in range.
    pub fn covers(&self, world: &World, pos: IVec2, half: IVec2) -> bool {
        let Some(range) = Self::range(world) else {
            return true;
        };
        self.eyes(world)
            .any(|eye| (pos - eye).abs().cmple(range + half).all())
    }
}
