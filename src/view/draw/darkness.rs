//! Shades what is dark, and what a player's sight does not reach.
//!
//! This is only the look of it. What a player cannot see is not in their frame at all.

use glam::{IVec2, Vec2};

use super::{Fill, Quad, Tint, flat::FlatView};
use crate::{
    content::limits,
    world::{Gaze, Lamp, Seat, units},
};

/// Light is worked out at the corners of a grid of squares this large on the screen, in points, and blended between.
const SQUARE_POINTS: f32 = 14.0;
/// What lies outside a player's sight is shaded at least this much, even in a level that is not dark.
const MIN_UNSEEN_SHADE: f32 = 0.45;
/// Light goes this far into a wall, in px, so that its face shows.
const WALL_DEPTH: f32 = 14.0;
const SHADE: Tint = Tint([1, 1, 6, 255]);
const LAMP_GLOW: f32 = 0.22;

impl FlatView<'_> {
    /// `viewers` share the view, so all that any of them sees is lit.
    pub fn darkness(&mut self, viewers: &[Seat]) {
        let frame = self.frame;
        let viewers = viewers.iter().filter_map(|seat| frame.participant(*seat));
        let gazes: Option<Vec<Gaze>> = viewers
            .map(|viewer| {
                Some(Gaze::new(
                    viewer.sight?,
                    units::place(viewer.pos),
                    viewer.aim,
                ))
            })
            .collect();
        let gazes = gazes.unwrap_or_default();
        let least_shade = if gazes.is_empty() {
            0.0
        } else {
            MIN_UNSEEN_SHADE
        };
        let darkness = frame.scene.darkness.0.max(least_shade);
        if darkness == 0.0 {
            return;
        }

        let lamps = self.lamps();
        let depth = units::length(WALL_DEPTH);
        let light_at = |pos: IVec2| {
            if gazes.is_empty() {
                lamps
                    .iter()
                    .map(|lamp| lamp.brightness(frame.stage, pos, depth))
                    .fold(0.0, f64::max)
            } else {
                gazes
                    .iter()
                    .map(|gaze| gaze.clarity(frame.stage, &lamps, pos, depth))
                    .fold(0.0, f64::max)
            }
        };
        for light in &frame.scene.lights {
            let tint = Tint::from(light.color).glowing().faded(LAMP_GLOW);
            self.layers.lowest().push(Quad::new(
                Fill::Glow,
                light.at.px(),
                Vec2::splat(light.radius.0),
                tint,
            ));
        }
        self.shade(|pos| darkness * (1.0 - light_at(units::place(pos)) as f32));
    }

    /// Those that shine into the view.
    fn lamps(&self) -> Vec<Lamp> {
        let frame = self.frame;
        let fixed = frame
            .scene
            .lights
            .iter()
            .map(|light| (light.at.px(), light.radius.0));
        let bichos = frame
            .bichos
            .iter()
            .filter_map(|bicho| Some((bicho.pos, bicho.extras.as_ref()?.light)));
        let avatars = frame
            .avatars()
            .map(|(participant, avatar)| (participant.pos, avatar.extras.light));
        fixed
            .chain(avatars)
            .chain(bichos)
            .filter(|(pos, radius)| *radius > 0.0 && self.camera.sees(*pos, *radius))
            .take(limits::LIGHTS)
            .map(|(pos, radius)| Lamp {
                pos: units::place(pos),
                radius: units::length(radius),
            })
            .collect()
    }

    /// Covers the view. The grid is fixed to the arena, so that shadows do not crawl as the view scrolls.
    fn shade(&mut self, shade_at: impl Fn(Vec2) -> f32) {
        /// However large the window is.
        const MAX_SQUARES_ACROSS: f32 = 110.0;
        let reach = self.camera.reach();
        let side =
            (SQUARE_POINTS / self.camera.zoom).max(2.0 * reach.max_element() / MAX_SQUARES_ACROSS);
        let origin = ((self.camera.centre - reach) / side).floor() * side;
        let count = (2.0 * reach / side).as_ivec2() + 2;
        let corner = |x: i32, y: i32| origin + IVec2::new(x, y).as_vec2() * side;
        let row_of = |y: i32| Vec::from_iter((0..=count.x).map(|x| shade_at(corner(x, y))));

        let half = Vec2::splat(side / 2.0);
        let mut above = row_of(0);
        for y in 0..count.y {
            let below = row_of(y + 1);
            for (x, (top, bottom)) in (0..).zip(above.windows(2).zip(below.windows(2))) {
                let corners = [top[0], top[1], bottom[0], bottom[1]];
                if corners != [0.0; 4] {
                    self.layers.air().push(Quad::new(
                        Fill::Shade(corners),
                        corner(x, y) + half,
                        half,
                        SHADE,
                    ));
                }
            }
            above = below;
        }
    }
}
