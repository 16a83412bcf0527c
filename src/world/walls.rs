//! Moves a box or a disc among tiles and edges, at any speed, without tunnelling.

use glam::{DVec2, IVec2};

use super::{Body, Stage, units};
use crate::content::Shape;

/// How a body meets walls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hull {
    pub shape: Shape,
    /// The share of its speed into a wall that comes back.
    pub bounce: f64,
    /// It stays where it first touches.
    pub sticks: bool,
    pub heeds_tiles: bool,
    pub wraps: bool,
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
    pub(super) fn fly(&self, body: &mut Body, hull: Hull) -> IVec2 {
        let mut normal = IVec2::ZERO;
        if self.tile > 0 && hull.heeds_tiles {
            let stride = if hull.shape == Shape::Disc { (body.half.x / 2).max(1) } else { self.tile };
            let steps = body.vel.abs().max_element() / stride + 1;
            for step in 0..steps {
                let share = |step: i32| (body.vel.as_i64vec2() * i64::from(step) / i64::from(steps)).as_ivec2();
                let delta = share(step + 1) - share(step);
                let met = match hull.shape {
                    Shape::Box => IVec2::new(self.sweep(body, 0, delta.x, hull), self.sweep(body, 1, delta.y, hull)),
                    Shape::Disc => self.roll(body, delta, hull),
                };
                if met != IVec2::ZERO {
                    normal = met;
                    if hull.sticks {
                        break;
                    }
                }
            }
        } else {
            body.pos += body.vel;
        }
        if hull.wraps {
            body.pos = body.pos.rem_euclid(self.size);
        } else {
            let (before, low) = (*body, body.half.min(self.size / 2));
            let edge = bounce_off_edges(body, self.size);
            if edge != IVec2::ZERO {
                normal = edge;
                if hull.bounce < 1.0 || (self.tile > 0 && hull.heeds_tiles && self.blocks(body.pos, body.half)) {
                    body.pos = before.pos.clamp(low, self.size - low);
                    let inward = (before.vel * edge).cmpge(IVec2::ZERO);
                    body.vel = IVec2::select(inward, before.vel, (body.vel.as_dvec2() * hull.bounce).as_ivec2());
                }
            }
        }
        if hull.sticks && normal != IVec2::ZERO {
            body.vel = IVec2::ZERO;
        }
        normal
    }

    /// How far a box can go along an axis. Tiles that it overlaps already do not hold it, so it can leave them.
    pub(super) fn reach(&self, body: &Body, axis: usize, delta: i32) -> i32 {
        if self.tile == 0 || delta == 0 {
            return delta;
        }
        let (other, way) = (1 - axis, delta.signum());
        let front = body.pos[axis] + way * body.half[axis];
        let line = |at: i32| (at - i32::from(way > 0)).div_euclid(self.tile);
        let across = self.square(body.pos - body.half)[other]..=self.square(body.pos + body.half - 1)[other];
        let (mut next, last) = (line(front), line(front + delta));
        while next != last {
            next += way;
            let square = |side: i32| if axis == 0 { IVec2::new(next, side) } else { IVec2::new(side, next) };
            if across.clone().any(|side| self.cell(square(side)).is_solid()) {
                return (next + i32::from(way < 0)) * self.tile - front;
            }
        }
        delta
    }

    /// Moves a box along one axis, and returns the sign of the normal of the wall that it met.
    fn sweep(&self, body: &mut Body, axis: usize, delta: i32, hull: Hull) -> i32 {
        let free = self.reach(body, axis, delta);
        body.pos[axis] += free;
        if free == delta {
            return 0;
        }
        body.pos[axis] += self.reach(body, axis, (f64::from(free - delta) * hull.bounce) as i32);
        body.vel[axis] = (f64::from(-body.vel[axis]) * hull.bounce) as i32;
        -delta.signum()
    }

    /// Moves a disc by less than its radius, then pushes it out of the tiles, deepest first.
    fn roll(&self, body: &mut Body, delta: IVec2, hull: Hull) -> IVec2 {
        body.pos += delta;
        let (radius, mut met) = (body.half.x, IVec2::ZERO);
        for _ in 0..3 {
            let solid = self.squares(body.pos, IVec2::splat(radius)).filter(|square| self.cell(*square).is_solid());
            let gaps = solid.map(|square| body.pos - body.pos.clamp(square * self.tile, (square + 1) * self.tile));
            let Some(gap) = gaps.min_by_key(|gap| gap.as_i64vec2().length_squared()) else { break };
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
            body.vel -= units::round(normal * inward * (1.0 + hull.bounce));
            met = gap;
        }
        met
    }
}
