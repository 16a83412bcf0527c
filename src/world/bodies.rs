//! Bodies as things with mass: collisions between solid ones, drag, spin, and the push of a beam.

use glam::{DVec2, IVec2};

use super::{
    Angle, Beam, Body, Limit, Properties, Property, Rotation, Seat, Slot, Tick, World,
    units::{self, FASTEST, TICKS_PER_SECOND},
    walls::Collider,
};
use crate::content::{Bicho, Num};

/// Half the width of a body whose mass is 1, unless it says otherwise.
const UNIT_RADIUS: f64 = 16.0 * units::PX as f64;
/// A body with drag stops once it is slower than this.
const RESTING_SPEED: f64 = units::PX_PER_SECOND as f64;

/// One side of a collision.
pub struct Party<'a> {
    pub slot: Slot,
    pub body: &'a mut Body,
}

/// The share of its speed that a body with this drag keeps over a tick.
fn kept_each_tick(drag: f64) -> f64 {
    (1.0 - drag / f64::from(TICKS_PER_SECOND)).max(0.0)
}

impl Rotation {
    /// How it has become by a later age of the level, for a body with this drag.
    pub fn at(self, age: u32, drag: f32) -> Self {
        if self.spin.0 == 0.0 {
            return Self { since: age, ..self };
        }
        let ticks = f64::from(age.saturating_sub(self.since));
        let kept = kept_each_tick(drag.into());
        let left = libm::pow(kept, ticks);
        // What it turns by on each tick is a geometric series.
        let ticks_at_full_spin = if kept < 1.0 {
            (1.0 - left) / (1.0 - kept)
        } else {
            ticks
        };
        let spin = f64::from(self.spin.0);
        Self {
            angle: self
                .angle
                .turned(spin * ticks_at_full_spin / f64::from(TICKS_PER_SECOND)),
            spin: Num((spin * left) as f32),
            since: age,
        }
    }
}

impl World {
    /// A bicho's rotation at a tick.
    pub fn rotation(&self, slot: Slot, tick: Tick) -> Rotation {
        self.properties(slot)
            .rotation
            .at(self.age_at(tick), self.shown(slot).drag.0)
    }

    /// A bicho's velocity after a tick of its drag, and of the bend that its spin gives it.
    pub(super) fn drag_and_curve(
        &self,
        properties: &Properties,
        bicho: &Bicho,
        body: &Body,
        tick: Tick,
    ) -> IVec2 {
        let drag = f64::from(bicho.drag.0) * self.stage.friction_at(body.pos);
        let mut vel = body.vel.as_dvec2() * kept_each_tick(drag);
        if bicho.curve.0 > 0.0 && properties.rotation.spin.0 != 0.0 {
            let spin = properties
                .rotation
                .at(self.age_at(tick), bicho.drag.0)
                .spin
                .0;
            let bend = f64::from(spin * bicho.curve.0) / f64::from(TICKS_PER_SECOND);
            vel = Angle::from_degrees(bend).heading().rotate(vel);
        }
        let falls = matches!(properties.motion, crate::content::Motion::Gravity { .. });
        if drag > 0.0 && !falls && vel.length() < RESTING_SPEED {
            return IVec2::ZERO;
        }
        // Rounding toward zero lets even a slight drag bring it to rest.
        vel.as_ivec2()
    }

    /// For a fixed body it is infinite.
    fn mass(&self, slot: Slot) -> f64 {
        let stated = match slot.seat() {
            Some(seat) => self.avatar(seat).mass,
            None if self.shown(slot).fixed => return f64::INFINITY,
            None => self.shown(slot).mass,
        };
        let size = f64::from(self.body(slot).half.x) / UNIT_RADIUS;
        stated.map_or(size * size, |mass| f64::from(mass.0))
    }

    /// Whether clients work out for themselves what happens when their avatar meets this bicho.
    pub fn is_predicted_obstacle(&self, slot: Slot) -> bool {
        let bicho = self.shown(slot);
        bicho.solid
            && (bicho.fixed || bicho.mass.is_some())
            && !super::follows(self.properties(slot))
    }

    /// The velocity that a shot adds to something that it hits at `pos`.
    pub fn beam_push(
        &self,
        push: f32,
        beams: &[Beam],
        muzzle: IVec2,
        slot: Slot,
        pos: IVec2,
    ) -> IVec2 {
        let direction = match self.first_to_reach(beams, muzzle, slot, pos) {
            // A whole line of a cross runs through the shooter, and pushes away from them at both ends.
            Some(Beam::Line { from, to, .. }) => {
                let along = (*to - *from).as_dvec2().normalize_or_zero();
                let muzzle_is_on_it = (muzzle - *from).as_dvec2().perp_dot(along).abs() < 1.0;
                let is_behind = muzzle_is_on_it
                    && *from != muzzle
                    && (pos - muzzle).as_dvec2().dot(along) < 0.0
                    && (muzzle - *from).as_dvec2().dot(along) > 0.0;
                if is_behind { -along } else { along }
            }
            _ => (pos - muzzle).as_dvec2().normalize_or_zero(),
        };
        let speed = f64::from(units::speed(push)) / self.mass(slot);
        units::within(units::round(direction * speed), FASTEST)
    }

    /// Of the legs of a shot that cover an entity, the one with the shortest way there from the muzzle.
    fn first_to_reach<'a>(
        &self,
        beams: &'a [Beam],
        muzzle: IVec2,
        slot: Slot,
        pos: IVec2,
    ) -> Option<&'a Beam> {
        let distance = |a: IVec2, b: IVec2| (a - b).as_dvec2().length() as i64;
        let mut travelled = 0;
        let mut reaching = Vec::new();
        for beam in beams {
            let (from, to) = match *beam {
                Beam::Line { from, to, .. } => (from, to),
                Beam::Arc { from, .. } => (from, from),
            };
            if from == muzzle {
                travelled = 0;
            }
            if self.covers(beam, slot, pos) {
                reaching.push((travelled + distance(from, pos), beam));
            }
            travelled += distance(from, to);
        }
        reaching
            .into_iter()
            .min_by_key(|(length, _)| *length)
            .map(|(_, beam)| beam)
    }

    /// Spins a bicho that curves, for a blow that adds this velocity to it and lands off its centre.
    pub fn glance(&mut self, slot: Slot, lever: DVec2, blow: DVec2) {
        /// The share of a blow along its rim that becomes spin.
        const RIM_GRIP: f64 = 0.5;
        if slot.seat().is_some() || self.shown(slot).curve.0 == 0.0 {
            return;
        }
        let radius = f64::from(self.body(slot).half.x);
        let radians_a_tick =
            lever.clamp_length_max(radius).perp_dot(blow) / (radius * radius) * RIM_GRIP;
        let now = self.rotation(slot, self.tick);
        let spin =
            f64::from(now.spin.0) + radians_a_tick.to_degrees() * f64::from(TICKS_PER_SECOND);
        self.set(
            slot,
            Property::Rotation(Rotation {
                spin: Num(spin.clamp(-1440.0, 1440.0) as f32),
                ..now
            }),
        );
    }

    /// Pushes overlapping solid bodies apart.
    pub(super) fn separate_solids(&mut self) {
        self.contacts.clear();
        for [a, b] in self.overlapping_solids() {
            let mut first = *self.body(a);
            let mut second = *self.body(b);
            let between = (second.pos - first.pos).as_dvec2();
            let sliding = (first.vel - second.vel).as_dvec2();
            let lag = self.lag_in_queue(a, b);
            if !self.collide_in_queue(
                Party {
                    slot: a,
                    body: &mut first,
                },
                Party {
                    slot: b,
                    body: &mut second,
                },
                lag,
            ) {
                continue;
            }
            for (slot, body) in [(a, first), (b, second)] {
                if self.mass(slot).is_finite() {
                    self.set_pos(slot, body.pos);
                    self.set_vel(slot, body.vel);
                }
            }
            self.contacts.push([a, b]);
            self.glance(a, between, -sliding);
            self.glance(b, -between, sliding);
        }
    }

    /// Makes copies of two bodies collide as discs, if they overlap. Returns whether they did.
    pub fn collide(&self, first: Party, second: Party) -> bool {
        self.collide_in_queue(first, second, 0.0)
    }

    /// How much one seeker gives way to another for being behind it, from -1 to 1. It is 0 unless both seek.
    ///
    /// If they shoved each other alike, the pressure of a whole horde would make its middle boil.
    fn lag_in_queue(&self, a: Slot, b: Slot) -> f64 {
        /// For one that is right behind the other.
        const YIELDING: f64 = 0.65;
        let way_of = |slot: Slot| self.way_to_go.get(slot.index()).copied().flatten();
        let Some((way_of_a, way_of_b)) = way_of(a).zip(way_of(b)) else {
            return 0.0;
        };
        let widths_behind =
            (way_of_a - way_of_b) as f64 / f64::from(self.body(a).half.x + self.body(b).half.x);
        widths_behind.clamp(-1.0, 1.0) * YIELDING
    }

    /// With a `lag` of 1 the first gives way entirely, and with -1 the second.
    fn collide_in_queue(&self, first: Party, second: Party, lag: f64) -> bool {
        /// A shallower overlap is only rounding.
        const MIN_DEPTH: f64 = 2.0;
        let between = (second.body.pos - first.body.pos).as_dvec2();
        let depth = f64::from(first.body.half.x + second.body.half.x) - between.length();
        if depth < MIN_DEPTH {
            return false;
        }
        let first_mass = self.mass(first.slot);
        let second_mass = self.mass(second.slot);
        let first_share = match (first_mass.is_finite(), second_mass.is_finite()) {
            (false, false) => return false,
            (true, false) => 1.0,
            (false, true) => 0.0,
            (true, true) => {
                let first_gives = second_mass * (1.0 + lag);
                first_gives / (first_gives + first_mass * (1.0 - lag))
            }
        };
        let normal = between.normalize_or(DVec2::X);
        let bounce_of = |slot: Slot| {
            if slot.seat().is_some() {
                1.0
            } else {
                self.shown(slot).bounce.0
            }
        };
        let bounce = f64::from(bounce_of(first.slot).min(bounce_of(second.slot)));
        let closing_speed = (first.body.vel - second.body.vel)
            .as_dvec2()
            .dot(normal)
            .max(0.0);
        let parting_speed = (1.0 + bounce) * closing_speed;
        self.shove(first, normal * -first_share, depth, parting_speed);
        self.shove(second, normal * (1.0 - first_share), depth, parting_speed);
        true
    }

    /// Gives one side of a collision its part. The length of `away` is its share of the whole.
    fn shove(&self, Party { slot, body }: Party, away: DVec2, depth: f64, parting_speed: f64) {
        // It is moved as if by a velocity, so that walls stop it.
        let mut pushed = Body {
            vel: units::within(units::round(away * depth), FASTEST),
            ..*body
        };
        self.stage.move_body(
            &mut pushed,
            Collider::sliding(self.shape(slot), &self.stage),
        );
        body.pos = pushed.pos;
        let is_walker = slot
            .seat()
            .is_some_and(|seat| self.avatar(seat).controls.walks());
        if !is_walker {
            body.vel = units::within(
                body.vel + units::round((away * parting_speed).clamp_length_max(FASTEST.into())),
                FASTEST,
            );
        }
    }

    fn overlapping_solids(&mut self) -> Vec<[Slot; 2]> {
        /// In a pile, each is pushed off only this many others in a tick.
        const MAX_PARTNERS: usize = 8;
        let mut solid: Vec<Slot> = self
            .living()
            .filter(|seat| self.avatar(*seat).solid)
            .map(Seat::slot)
            .collect();
        if self
            .census()
            .any(|(kind, _)| self.catalog.bichos[kind].solid)
        {
            solid.extend(
                self.bichos()
                    .filter(|slot| self.catalog.bichos[self.body(*slot).kind].solid),
            );
        }
        solid.retain(|slot| self.properties(*slot).attachment.is_none());
        solid.sort_unstable();
        let mut pairs = Vec::new();
        if solid.len() < 2 {
            return pairs;
        }
        self.grid.begin_sweep();
        for a in solid.iter().copied() {
            if self.grid.is_overworked() {
                self.note_limit(Limit::Shoves);
                break;
            }
            let near = self.overlapping(self.body(a).pos, self.body(a).half);
            let partners = near
                .into_iter()
                .filter(|b| *b > a && solid.binary_search(b).is_ok());
            pairs.extend(partners.take(MAX_PARTNERS).map(|b| [a, b]));
        }
        pairs
    }
}
