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

    /// How far the client sees on each axis, unless that is the whole arena.
    fn range(&self, world: &World) -> Option<IVec2> {
        let range = match world.scene.view {
            View::Arena => return None,
            View::Scrolling => {
                let zoom_of = |seat: &Seat| {
                    world
                        .screens
                        .camera(*seat)
                        .map_or(world.scene.zoom, |rig| rig.zoom)
                        .0
                };
                let widest = self.own.iter().map(zoom_of).fold(1.0, f32::min);
                (SCROLLING_RANGE.as_vec2() / widest).as_ivec2() * PX
            }
            View::FirstPerson => FIRST_PERSON_RANGE * PX,
        };
        range.cmplt(world.stage.size).any().then_some(range)
    }

    pub fn is_limited(&self, world: &World) -> bool {
        self.range(world).is_some()
    }
    /// The places that the client looks from.
    pub fn eyes(&self, world: &World) -> impl Iterator<Item = IVec2> {
        let is_in_arena = self.own.iter().any(|seat| world.exists(seat.slot()));
        let avatars = self
            .own
            .iter()
            .map(|seat| world.body(world.root(seat.slot()).parent).pos);
        let cameras = self.own.iter().filter_map(|seat| world.camera_focus(*seat));
        avatars
            .chain(cameras)
            .chain(self.focus.filter(|_| !is_in_arena))
    }

    /// Whether any of a box is in range.
    pub fn covers(&self, world: &World, pos: IVec2, half: IVec2) -> bool {
        let Some(range) = self.range(world) else {
            return true;
        };
        self.eyes(world)
            .any(|eye| (pos - eye).abs().cmple(range + half).all())
    }
}
