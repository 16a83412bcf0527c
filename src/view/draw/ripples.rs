//! How the floor answers a shot: it is lit along each beam, and a wave runs outward through its grid.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};

use super::{Fill, Quad, Tint, flat::FlatView, ground::GRID_SPACING};
use crate::{
    content::Color,
    world::{Beam, units},
};

const LIFE_SECONDS: f32 = 0.75;
const MAX_RIPPLES: usize = 12;
/// In px/s, and in px.
const WAVE_SPEED: f32 = 330.0;
const WAVE_WIDTH: f32 = 70.0;
const WAVE_HEIGHT: f32 = 13.0;
const LIGHT_WIDTH: f32 = 260.0;
/// A view that shows more of the grid's squares across than this is too far out for a wave to be seen.
const MAX_SQUARES_ACROSS: i32 = 72;

struct Ripple {
    from: Vec2,
    to: Vec2,
    tint: Tint,
    age: f32,
}

/// A point of the grid, as the waves have moved it and lit it.
#[derive(Clone, Copy)]
struct Knot {
    pos: Vec2,
    strength: f32,
    tint: Tint,
}

#[derive(Default)]
pub(super) struct Ripples(VecDeque<Ripple>);

impl Ripples {
    pub fn add(&mut self, beams: &[Beam], color: Color) {
        for beam in beams {
            if let Beam::Line { from, to, .. } = *beam {
                let tint = Tint::from(color).glowing();
                self.0.push_front(Ripple {
                    from: units::px(from),
                    to: units::px(to),
                    tint,
                    age: 0.0,
                });
            }
        }
        self.0.truncate(MAX_RIPPLES);
    }

    pub fn advance(&mut self, seconds: f32) {
        for ripple in &mut self.0 {
            ripple.age += seconds;
        }
        self.0.retain(|ripple| ripple.age < LIFE_SECONDS);
    }

    pub fn draw(&self, view: &mut FlatView, brightness: f32) {
        let camera = view.camera;
        let ground = view.layers.ground();
        for ripple in &self.0 {
            let light = ripple.tint.faded(0.3 * ripple.left().powi(3) * brightness);
            ground.push(Quad::line(
                Fill::Beam,
                ripple.from,
                ripple.to,
                LIGHT_WIDTH,
                light,
            ));
        }

        let spacing = GRID_SPACING / 2.0;
        let first = ((camera.centre - camera.reach()) / spacing)
            .floor()
            .as_ivec2();
        let count = (2.0 * camera.reach() / spacing).as_ivec2() + 2;
        if self.0.is_empty() || count.max_element() > MAX_SQUARES_ACROSS {
            return;
        }
        let row_of = |y: i32| {
            Vec::from_iter(
                (0..=count.x).map(|x| self.knot((first + IVec2::new(x, y)).as_vec2() * spacing)),
            )
        };
        let mut above = row_of(0);
        for y in 1..=count.y {
            let row = row_of(y);
            let along = row.iter().zip(&row[1..]);
            for (a, b) in along.chain(row.iter().zip(&above)) {
                let brighter = if a.strength > b.strength { a } else { b };
                if brighter.strength > 0.03 {
                    let tint = brighter
                        .tint
                        .faded(0.25 * (a.strength + b.strength) * brightness);
                    ground.push(Quad::line(
                        Fill::Box,
                        a.pos,
                        b.pos,
                        1.2 / camera.zoom.min(1.0),
                        tint,
                    ));
                }
            }
            above = row;
        }
    }

    fn knot(&self, rest: Vec2) -> Knot {
        let mut knot = Knot {
            pos: rest,
            strength: 0.0,
            tint: Tint::default(),
        };
        for ripple in &self.0 {
            let way = ripple.to - ripple.from;
            let share =
                ((rest - ripple.from).dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
            let outward = rest - (ripple.from + way * share);
            let off_crest = (outward.length() - WAVE_SPEED * ripple.age) / WAVE_WIDTH;
            let strength = (1.0 - off_crest * off_crest).max(0.0).powi(2) * ripple.left();
            knot.pos += outward.normalize_or_zero() * WAVE_HEIGHT * strength;
            if strength > knot.strength {
                knot.strength = strength;
                knot.tint = ripple.tint;
            }
        }
        knot
    }
}

impl Ripple {
    /// The share of its life that is left.
    fn left(&self) -> f32 {
        1.0 - self.age / LIFE_SECONDS
    }
}
