//! Moves a box or a disc among tiles and edges, at any speed, without tunnelling.

use glam::{DVec2, IVec2};

use super::{Body, Stage, units};
use crate::content::Shape;

/// The axes, as indices of a vector.
pub(super) const X: usize = 0;
pub(super) const Y: usize = 1;

/// How a body meets walls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Collider {
    pub shape: Shape,
    /// The share of its speed into a wall that comes back.
    pub bounce: f64,
    /// It stays where it first touches.
    pub sticks: bool,
    pub heeds_tiles: bool,
    pub wraps: bool,
    /// It falls through one-way tiles.
    pub drops: bool,
}

impl Collider {
    /// One that slides along walls.
    pub fn sliding(shape: Shape, stage: &Stage) -> Self {
        Self {
            shape,
            bounce: 0.0,
            sticks: false,
            heeds_tiles: true,
            wraps: stage.wrap,
            drops: false,
        }
    }
}

/// The common case: mirrors the overshoot at an edge. Returns the edge's normal, or zero.
#[inline]
pub(super) fn bounce_off_edges(body: &mut Body, size: IVec2) -> IVec2 {
    let low = body.half.min(size / 2);
    let high = size - low;
    if body.pos.cmpge(low).all() && body.pos.cmple(high).all() {
        return IVec2::ZERO;
    }
    let normal = IVec2::from(body.pos.cmplt(low)) - IVec2::from(body.pos.cmpgt(high));
    body.pos = (2 * body.pos.clamp(low, high) - body.pos).clamp(low, high);
    body.vel = IVec2::select(normal.cmpeq(IVec2::ZERO), body.vel, body.vel.abs() * normal);
    normal
}

impl Stage {
    /// Moves a body by its velocity. Returns a direction away from the wall that it met, or zero.
    pub(super) fn move_body(&self, body: &mut Body, collider: Collider) -> IVec2 {
        let mut normal = IVec2::ZERO;
        if self.tile > 0 && collider.heeds_tiles {
            normal = self.move_among_tiles(body, collider);
        } else {
            body.pos += body.vel;
        }
        if collider.wraps {
            body.pos = body.pos.rem_euclid(self.size);
        } else if let Some(edge) = self.keep_within_edges(body, collider) {
            normal = edge;
        }
        if collider.sticks && normal != IVec2::ZERO {
            body.vel = IVec2::ZERO;
        }
        normal
    }

    /// Goes in steps that are too short to pass through a tile. Returns the normal of the last wall, or zero.
    fn move_among_tiles(&self, body: &mut Body, collider: Collider) -> IVec2 {
        let longest = if collider.shape == Shape::Disc {
            (body.half.x / 2).max(1)
        } else {
            self.tile
        };
        let steps = body.vel.abs().max_element() / longest + 1;
        let mut normal = IVec2::ZERO;
        for step in 0..steps {
            let travel = |steps_done: i32| {
                (body.vel.as_i64vec2() * i64::from(steps_done) / i64::from(steps)).as_ivec2()
            };
            let delta = travel(step + 1) - travel(step);
            let met = match collider.shape {
                Shape::Box => IVec2::new(
                    self.move_box(body, X, delta.x, collider),
                    self.move_box(body, Y, delta.y, collider),
                ),
                Shape::Disc => self.move_disc(body, delta, collider),
            };
            if met != IVec2::ZERO {
                normal = met;
                if collider.sticks {
                    break;
                }
            }
        }
        normal
    }

    /// Returns the normal of the edge that the body has crossed, if any.
    fn keep_within_edges(&self, body: &mut Body, collider: Collider) -> Option<IVec2> {
        let outside = *body;
        let normal = bounce_off_edges(body, self.size);
        if normal == IVec2::ZERO {
            return None;
        }
        // Only a full bounce mirrors the overshoot, and not into a wall. Any other stops at the edge.
        if collider.bounce < 1.0
            || (self.tile > 0 && collider.heeds_tiles && self.blocks(body.pos, body.half))
        {
            let low = body.half.min(self.size / 2);
            body.pos = outside.pos.clamp(low, self.size - low);
            let is_inward = (outside.vel * normal).cmpge(IVec2::ZERO);
            body.vel = IVec2::select(
                is_inward,
                outside.vel,
                (body.vel.as_dvec2() * collider.bounce).as_ivec2(),
            );
        }
        Some(normal)
    }

    /// How far a box can go along an axis. Tiles that it overlaps already do not hold it, so it can leave them.
    /// One-way tiles hold it on its way down, unless it `drops`.
    pub(super) fn free_travel(&self, body: &Body, axis: usize, delta: i32, drops: bool) -> i32 {
        if self.tile == 0 || delta == 0 {
            return delta;
        }
        let other = 1 - axis;
        let sign = delta.signum();
        let front = body.pos[axis] + sign * body.half[axis];
        let line = |at: i32| (at - i32::from(sign > 0)).div_euclid(self.tile);
        let across =
            self.square(body.pos - body.half)[other]..=self.square(body.pos + body.half - 1)[other];
        let lands = self.surfaces.has_one_way && axis == Y && sign > 0 && !drops;
        let holds = |square: IVec2| {
            self.cell(square).is_solid() || (lands && self.surface(square).is_one_way)
        };
        let mut next = line(front);
        let last = line(front + delta);
        while next != last {
            next += sign;
            let square = |side: i32| {
                if axis == X {
                    IVec2::new(next, side)
                } else {
                    IVec2::new(side, next)
                }
            };
            if across.clone().any(|side| holds(square(side))) {
                return (next + i32::from(sign < 0)) * self.tile - front;
            }
        }
        delta
    }

    /// Moves a box along one axis, and returns the sign of the normal of the wall that it met.
    fn move_box(&self, body: &mut Body, axis: usize, delta: i32, collider: Collider) -> i32 {
        let free = self.free_travel(body, axis, delta, collider.drops);
        body.pos[axis] += free;
        if free == delta {
            return 0;
        }
        body.pos[axis] += self.free_travel(
            body,
            axis,
            (f64::from(free - delta) * collider.bounce) as i32,
            collider.drops,
        );
        body.vel[axis] = (f64::from(-body.vel[axis]) * collider.bounce) as i32;
        -delta.signum()
    }

    /// Moves a disc by less than its radius, then pushes it out of the tiles, deepest first.
    fn move_disc(&self, body: &mut Body, delta: IVec2, collider: Collider) -> IVec2 {
        body.pos += delta;
        let radius = body.half.x;
        let mut met = IVec2::ZERO;
        for _ in 0..3 {
            let solid = self
                .squares(body.pos, IVec2::splat(radius))
                .filter(|square| self.cell(*square).is_solid());
            let gaps = solid.map(|square| {
                body.pos - body.pos.clamp(square * self.tile, (square + 1) * self.tile)
            });
            let Some(gap) = gaps.min_by_key(|gap| gap.as_i64vec2().length_squared()) else {
                break;
            };
            let distance = gap.as_dvec2().length();
            if distance >= f64::from(radius - 1) {
                break;
            }
            if gap == IVec2::ZERO {
                // Its centre began inside a wall: there is no way to push it, so it drifts until it is out.
                return -delta;
            }
            let normal: DVec2 = gap.as_dvec2() / distance;
            body.pos += units::round(normal * (f64::from(radius) - distance));
            let inward = body.vel.as_dvec2().dot(normal).min(0.0);
            body.vel -= units::round(normal * inward * (1.0 + collider.bounce));
            met = gap;
        }
        met
    }
}
