//! What lingers after an event: particles, beams, pop-ups and shake.

use std::collections::VecDeque;

use glam::Vec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Atlas, Quad, Shape, Tint};
use crate::{
    client::RenderState,
    content::{Color, Effect, Picture},
    world::{Angle, Beam, Slot, Text, units},
};

pub(super) struct Particle {
    /// From the entity that it rides on, if it does.
    pos: Vec2,
    rides: Option<Slot>,
    vel: Vec2,
    age: f32,
    life: f32,
    size: (f32, f32),
    gravity: f32,
    drag: f32,
    angle: Angle,
    sprite: Option<Picture>,
    tint: Tint,
}

impl Particle {
    pub fn quad(&self, sight: &RenderState, atlas: &Atlas) -> Option<Quad> {
        let (shape, aspect) = self.sprite.map_or(Some((Shape::Glow, 1.0)), |sprite| atlas.frame(sprite, self.age))?;
        let share = self.age / self.life;
        let half = Vec2::new(1.0, aspect) * (self.size.0 + (self.size.1 - self.size.0) * share) / 2.0;
        let pos = self.pos + self.rides.map_or(Vec2::ZERO, |slot| sight.place(slot));
        Some(Quad::new(shape, pos, half, self.tint.faded(1.0 - share * share)).turned(self.angle))
    }
}

pub(super) struct Flash {
    pub beam: Beam,
    pub color: Color,
    pub age: f32,
}

impl Flash {
    const LIFE: f32 = 0.32;

    /// The share of its life that is left.
    pub fn left(&self) -> f32 {
        1.0 - self.age / Self::LIFE
    }

    /// A white core that is gone at once, a body of the true width, and a wide glow. `calm` leaves out the core.
    pub fn quads(&self, calm: bool) -> Vec<Quad> {
        let (left, tint) = (self.left(), Tint::from(self.color));
        match self.beam {
            Beam::Line { from, to, width } => {
                let width = units::px(glam::IVec2::splat(width)).x;
                let line = |shape: Shape, width: f32, tint: Tint| {
                    Quad::line(shape, units::px(from), units::px(to), width, tint)
                };
                let core =
                    (!calm).then(|| line(Shape::Beam, width * (1.0 + left), Tint::WHITE.glowing().faded(left.powi(3))));
                let glow = line(
                    Shape::Beam,
                    width * 2.0 + 36.0 * left,
                    tint.glowing().faded(left * if calm { 0.3 } else { 0.8 }),
                );
                [glow, line(Shape::Box, width * left.sqrt(), tint.faded(left * if calm { 0.6 } else { 1.0 }))]
                    .into_iter()
                    .chain(core)
                    .collect()
            }
            Beam::Arc { from, aim, range, degrees } => {
                let (shape, half) = (
                    Shape::Ring { inner: 0.9 - 0.6 * left, turn: (degrees / 360.0).min(1.0) },
                    units::px(glam::IVec2::splat(range)),
                );
                vec![
                    Quad::new(shape, units::px(from), half, tint.glowing().faded(0.7 * left))
                        .turned(aim.turned(f64::from(-degrees / 2.0))),
                ]
            }
        }
    }
}

pub(super) struct Popup {
    pub text: Text,
    pub pos: Vec2,
    pub color: Color,
    pub age: f32,
}

impl Popup {
    pub const LIFE: f32 = 1.1;
}

pub(super) struct Effects {
    /// Each oldest first.
    pub ground: VecDeque<Particle>,
    pub air: VecDeque<Particle>,
    pub flashes: VecDeque<Flash>,
    pub popups: VecDeque<Popup>,
    /// In px.
    pub shake: f32,
    rng: Pcg64Mcg,
}

impl Default for Effects {
    fn default() -> Self {
        let (ground, air, flashes, popups, shake) = Default::default();
        Self { ground, air, flashes, popups, shake, rng: Pcg64Mcg::seed_from_u64(0) }
    }
}

impl Effects {
    /// Past these, the oldest go first.
    const MOST_AIR: usize = 6000;
    const MOST_GROUND: usize = 400;
    const MOST_OTHERS: usize = 256;

    /// Sprays an effect's particles. Those in the air ride on the entity, if there is one.
    pub fn spray(&mut self, effect: &Effect, pos: Vec2, on: Option<Slot>, color: Color, aim: Angle) {
        for spray in effect.particles.iter().take(32) {
            for _ in 0..spray.count.0 {
                let mut between = |least: f32, most: f32| least + (most - least) * self.rng.random::<f32>();
                let heading = aim.turned(between(-spray.spread.0, spray.spread.0) as f64 / 2.0);
                let (speed, life) =
                    (between(spray.speed.0.0, spray.speed.1.0), between(spray.life.0.0, spray.life.1.0).max(0.01));
                let (tint, rides) = (Tint::from(spray.color.unwrap_or(color)), on.filter(|_| !spray.ground));
                // Splats are dimmed, so that none is taken for a bicho.
                let tint = if spray.glow {
                    tint.glowing()
                } else if spray.ground {
                    tint.faded(0.42)
                } else {
                    tint
                };
                let (list, most) =
                    if spray.ground { (&mut self.ground, Self::MOST_GROUND) } else { (&mut self.air, Self::MOST_AIR) };
                list.drain(..list.len().saturating_sub(most));
                list.push_back(Particle {
                    pos: if rides.is_some() { Vec2::ZERO } else { pos },
                    rides,
                    vel: heading.heading().as_vec2() * speed,
                    age: 0.0,
                    life,
                    size: (spray.size.0.0, spray.size.1.0),
                    gravity: spray.gravity.0,
                    drag: spray.drag.0,
                    angle: heading,
                    sprite: spray.sprite,
                    tint,
                });
            }
        }
    }

    /// Leaves particles where their entity last was, once that has gone. Its slot will be another's.
    pub fn release_riders(&mut self, sight: &RenderState) {
        for particle in self.ground.iter_mut().chain(&mut self.air) {
            if let Some(slot) = particle.rides.take_if(|slot| !sight.world.exists(*slot)) {
                particle.pos += sight.place(slot);
            }
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        for particles in [&mut self.ground, &mut self.air] {
            particles.retain_mut(|particle| {
                let kept = (-particle.drag * seconds).exp();
                particle.pos += particle.vel * if particle.drag > 0.0 { (1.0 - kept) / particle.drag } else { seconds };
                particle.vel = particle.vel * kept + Vec2::Y * particle.gravity * seconds;
                particle.age += seconds;
                particle.age < particle.life
            });
        }
        self.flashes.iter_mut().for_each(|flash| flash.age += seconds);
        self.flashes.retain(|flash| flash.age < Flash::LIFE);
        self.flashes.drain(..self.flashes.len().saturating_sub(Self::MOST_OTHERS));
        self.popups.iter_mut().for_each(|popup| popup.age += seconds);
        self.popups.retain(|popup| popup.age < Popup::LIFE);
        self.popups.drain(..self.popups.len().saturating_sub(Self::MOST_OTHERS));
        self.shake *= (-12.0 * seconds).exp();
    }
}
