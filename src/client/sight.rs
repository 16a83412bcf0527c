//! One instant of a match, as it is drawn.

use glam::{IVec2, Vec2};

use crate::{
    content::{Bicho, Id},
    world::{Angle, Body, Path, Seat, Slot, Tick, World, units},
};

/// One of the client's own avatars.
#[derive(Clone, Copy, Debug)]
pub struct Own {
    pub seat: Seat,
    pub pos: Vec2,
    pub aim: Angle,
    pub loaded_at: Tick,
}

pub struct RenderState<'a> {
    pub world: &'a World,
    /// Ballistic bichos at `tick`. Bodies marked `driven`, other players among them, are at the world's tick.
    pub bodies: &'a [Body],
    pub tick: Tick,
    /// The parts of a tick by which ballistic and driven bodies are drawn past their ticks.
    pub ahead: f32,
    pub behind: f32,
    pub own: Vec<Own>,
    /// Projectiles that the client has fired and the server has yet to send: type, place and velocity.
    pub previews: Vec<(Id<Bicho>, Vec2, IVec2)>,
}

impl<'a> RenderState<'a> {
    /// A world as it stands, or `ahead` of that by a part of a tick.
    pub fn of(world: &'a World, ahead: f32) -> Self {
        Self {
            world,
            bodies: &world.bodies,
            tick: world.tick,
            ahead,
            behind: ahead,
            own: Vec::new(),
            previews: Vec::new(),
        }
    }

    /// Where a body that is attached to nothing, and is not the client's own, is drawn.
    #[inline]
    pub fn free_place(&self, body: &Body) -> Vec2 {
        (body.pos.as_vec2() + body.vel.as_vec2() * if body.driven { self.behind } else { self.ahead })
            * (1.0 / units::PX as f32)
    }

    /// Where an entity is drawn, in px.
    pub fn place(&self, slot: Slot) -> Vec2 {
        let Some(body) = self.bodies.get(slot.index()) else { return Vec2::ZERO };
        let (root, offset) = if body.path == Path::General { self.world.root(slot) } else { (slot, IVec2::ZERO) };
        let own = self.own.iter().find(|own| own.seat.slot() == root);
        own.map_or_else(|| self.free_place(&self.bodies[root.index()]), |own| own.pos) + units::px(offset)
    }

    pub fn aim(&self, seat: Seat) -> Angle {
        self.own.iter().find(|own| own.seat == seat).map_or(self.world.pilots[seat.index()].aim, |own| own.aim)
    }

    /// How far a player's weapon has reloaded, from 0 to 1.
    pub fn reloaded(&self, seat: Seat) -> f32 {
        let left = match self.own.iter().find(|own| own.seat == seat) {
            Some(own) => own.loaded_at.since(self.tick) as f32 - self.ahead,
            None => self.world.pilots[seat.index()].loaded_at.since(self.world.tick) as f32 - self.behind - 1.0,
        };
        (1.0 - left / self.world.traits(seat.slot()).reload.max(1) as f32).clamp(0.0, 1.0)
    }

    /// Seconds since the level started.
    pub fn seconds(&self) -> f32 {
        (self.tick.since(self.world.scene.started) as f32 + self.ahead) / units::TICKS_PER_SECOND as f32
    }
}
