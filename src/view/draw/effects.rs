//! What lingers after an event: particles, beams, pop-ups and shake.

use std::collections::VecDeque;

use glam::Vec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Atlas, Fill, Quad, Tint, atlas::ShownPicture};
use crate::{
    content::{Color, Effect, Particles, Picture},
    frame::Frame,
    world::{Angle, Beam, Slot, Text, units},
};

pub(super) struct Particle {
    /// From `origin`, which follows the entity that it rides on, if it does.
    offset: Vec2,
    origin: Vec2,
    rides: Option<Slot>,
    vel: Vec2,
    age: f32,
    life: f32,
    first_size: f32,
    last_size: f32,
    gravity: f32,
    drag: f32,
    angle: Angle,
    sprite: Option<Picture>,
    tint: Tint,
}

impl Particle {
    pub fn quad(&self, atlas: &Atlas) -> Option<Quad> {
        let ShownPicture {
            fill: shape,
            aspect,
        } = match self.sprite {
            Some(sprite) => atlas.picture(sprite, self.age)?,
            None => ShownPicture {
                fill: Fill::Glow,
                aspect: 1.0,
            },
        };
        let share = self.age / self.life;
        let half = Vec2::new(1.0, aspect)
            * (self.first_size + (self.last_size - self.first_size) * share)
            / 2.0;
        let pos = self.origin + self.offset;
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
        let left = self.left();
        let tint = Tint::from(self.color);
        match self.beam {
            Beam::Line { from, to, width } => {
                let width = units::px(glam::IVec2::splat(width)).x;
                let line = |shape: Fill, width: f32, tint: Tint| {
                    Quad::line(shape, units::px(from), units::px(to), width, tint)
                };
                let (glow_strength, body_strength) = if calm { (0.3, 0.6) } else { (0.8, 1.0) };
                let mut quads = vec![
                    line(
                        Fill::Beam,
                        width * 2.0 + 36.0 * left,
                        tint.glowing().faded(left * glow_strength),
                    ),
                    line(
                        Fill::Box,
                        width * left.sqrt(),
                        tint.faded(left * body_strength),
                    ),
                ];
                if !calm {
                    quads.push(line(
                        Fill::Beam,
                        width * (1.0 + left),
                        Tint::WHITE.glowing().faded(left.powi(3)),
                    ));
                }
                quads
            }
            Beam::Arc {
                from,
                aim,
                range,
                degrees,
            } => {
                let shape = Fill::Ring {
                    inner: 0.9 - 0.6 * left,
                    turn: (degrees / 360.0).min(1.0),
                };
                let half = units::px(glam::IVec2::splat(range));
                vec![
                    Quad::new(
                        shape,
                        units::px(from),
                        half,
                        tint.glowing().faded(0.7 * left),
                    )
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

/// Where an effect's particles come from.
#[derive(Clone, Copy)]
pub(super) struct Emitter {
    pub pos: Vec2,
    /// Particles in the air ride on it.
    pub on: Option<Slot>,
    pub color: Color,
    pub aim: Angle,
}

fn push_within(particles: &mut VecDeque<Particle>, particle: Particle, max_count: usize) {
    if particles.len() > max_count {
        particles.pop_front();
    }
    particles.push_back(particle);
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
        Self {
            ground: VecDeque::new(),
            air: VecDeque::new(),
            flashes: VecDeque::new(),
            popups: VecDeque::new(),
            shake: 0.0,
            rng: Pcg64Mcg::seed_from_u64(0),
        }
    }
}

impl Effects {
    /// Past these, the oldest go first.
    const MAX_AIR: usize = 6000;
    const MAX_GROUND: usize = 400;
    const MAX_OTHERS: usize = 256;

    pub fn reseed(&mut self, seed: u32) {
        self.rng = Pcg64Mcg::seed_from_u64(seed.into());
    }

    /// Starts an effect's particles.
    pub fn spray(&mut self, effect: &Effect, source: Emitter) {
        const MAX_SPRAYS: usize = 32;
        for spray in effect.particles.iter().take(MAX_SPRAYS) {
            for _ in 0..spray.count.0 {
                let particle = self.particle(spray, source);
                if spray.ground {
                    push_within(&mut self.ground, particle, Self::MAX_GROUND);
                } else {
                    push_within(&mut self.air, particle, Self::MAX_AIR);
                }
            }
        }
    }

    fn particle(&mut self, spray: &Particles, source: Emitter) -> Particle {
        /// Splats are dimmed, so that none is taken for a bicho.
        const SPLAT_OPACITY: f32 = 0.42;
        let mut between = |least: f32, most: f32| least + (most - least) * self.rng.random::<f32>();
        let angle = source
            .aim
            .turned(f64::from(between(-spray.spread.0, spray.spread.0)) / 2.0);
        let (slowest, fastest) = spray.speed;
        let speed = between(slowest.0, fastest.0);
        let (shortest, longest) = spray.life;
        let life = between(shortest.0, longest.0).max(0.01);
        let (first_size, last_size) = spray.size;
        let mut tint = Tint::from(spray.color.unwrap_or(source.color));
        if spray.glow {
            tint = tint.glowing();
        } else if spray.ground {
            tint = tint.faded(SPLAT_OPACITY);
        }
        Particle {
            offset: Vec2::ZERO,
            origin: source.pos,
            rides: source.on.filter(|_| !spray.ground),
            vel: angle.heading().as_vec2() * speed,
            age: 0.0,
            life,
            first_size: first_size.0,
            last_size: last_size.0,
            gravity: spray.gravity.0,
            drag: spray.drag.0,
            angle,
            sprite: spray.sprite,
            tint,
        }
    }

    /// Once an entity has gone its riders stay where it last was, since its slot will be another's.
    pub fn carry_riders(&mut self, frame: &Frame) {
        for particle in &mut self.air {
            match particle.rides.and_then(|slot| frame.bounds(slot)) {
                Some(bounds) => particle.origin = bounds.pos,
                None => particle.rides = None,
            }
        }
    }
    pub fn advance(&mut self, seconds: f32) {
        for particles in [&mut self.ground, &mut self.air] {
            particles.retain_mut(|particle| {
                let kept = (-particle.drag * seconds).exp();
                particle.offset += particle.vel
                    * if particle.drag > 0.0 {
                        (1.0 - kept) / particle.drag
                    } else {
                        seconds
                    };
                particle.vel = particle.vel * kept + Vec2::Y * particle.gravity * seconds;
                particle.age += seconds;
                particle.age < particle.life
            });
        }
        for flash in &mut self.flashes {
            flash.age += seconds;
        }
        self.flashes.retain(|flash| flash.age < Flash::LIFE);
        self.flashes
            .drain(..self.flashes.len().saturating_sub(Self::MAX_OTHERS));
        for popup in &mut self.popups {
            popup.age += seconds;
        }
        self.popups.retain(|popup| popup.age < Popup::LIFE);
        self.popups
            .drain(..self.popups.len().saturating_sub(Self::MAX_OTHERS));
        self.shake *= (-12.0 * seconds).exp();
    }
}
