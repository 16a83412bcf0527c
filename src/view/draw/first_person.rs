//! The view through a player's eyes: walls, entities as billboards, and the weapon in hand.

use glam::{Mat4, Vec2, Vec3};

use super::{
    Atlas, Fill, Quad, Tint,
    canvas::{FirstPersonView, Panel},
    effects::Effects,
    flat::health_bar,
    walls::{BLOCK, WallMesh},
};
use crate::{
    content::{Color, Picture, Shape},
    frame::{AvatarFigure, BichoFigure, Bounds, Extras, Frame},
    world::{Angle, Beam, Seat, units},
};

/// The fog hides everything past this many tiles.
const FOG_TILES: f32 = 22.0;
/// From top to bottom, in radians.
const FIELD_OF_VIEW: f32 = 1.1;
/// Projectiles and beams are at this share of a wall's height.
const FLIGHT_HEIGHT: f32 = 0.44;
/// A particle nearer to the eye than this, in px, would fill the screen.
const MIN_PARTICLE_DISTANCE: f32 = 24.0;

/// Where a first-person view looks from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    pub area: egui::Rect,
    pub pos: Vec2,
    pub aim: Angle,
    /// Whose avatar is not drawn.
    pub seat: Seat,
}

/// In px. It is also a tile's side.
pub(super) fn wall_height(frame: &Frame) -> f32 {
    const WITHOUT_TILES: f32 = 64.0;
    if frame.stage.tile > 0 {
        frame.stage.tile as f32 / units::PX as f32
    } else {
        WITHOUT_TILES
    }
}

impl Eye {
    fn matrix(&self, frame: &Frame) -> Mat4 {
        let height = wall_height(frame);
        // With y down the map and z up, the axes are left-handed.
        let view = Mat4::look_to_lh(
            self.pos.extend(height / 2.0),
            self.aim.heading().as_vec2().extend(0.0),
            Vec3::Z,
        );
        Mat4::perspective_lh(
            FIELD_OF_VIEW,
            self.area.aspect_ratio(),
            2.0,
            height * FOG_TILES * 1.5,
        ) * view
    }

    /// Whether any of a disc is within the view's wedge, and nearer than the fog.
    fn sees(&self, frame: &Frame, pos: Vec2, radius: f32) -> bool {
        let ahead = self.aim.heading().as_vec2();
        let slope = (FIELD_OF_VIEW / 2.0).tan() * self.area.aspect_ratio();
        let depth = (pos - self.pos).dot(ahead);
        let aside = (pos - self.pos).dot(ahead.perp()).abs();
        let is_in_wedge = aside - depth * slope < radius * slope.hypot(1.0);
        is_in_wedge && pos.distance(self.pos) - radius < wall_height(frame) * FOG_TILES
    }

    pub fn view(
        self,
        frame: &Frame,
        mesh: &WallMesh,
        effects: &Effects,
        atlas: &Atlas,
    ) -> FirstPersonView {
        let side = wall_height(frame);
        let block_radius = BLOCK as f32 * side * std::f32::consts::FRAC_1_SQRT_2;
        let seen_blocks = mesh
            .blocks
            .iter()
            .filter(|block| self.sees(frame, block.centre, block_radius));

        let mut billboards = Billboards {
            frame,
            eye: self,
            atlas,
            panels: Vec::new(),
        };
        billboards.add_entities();
        billboards.add_effects(effects);
        let mut panels = billboards.panels;
        panels.retain(|panel| self.sees(frame, panel.centre.truncate(), side * 2.0));
        let distance = |panel: &Panel| panel.centre.truncate().distance_squared(self.pos);
        panels.sort_by(|a, b| distance(b).total_cmp(&distance(a)));

        FirstPersonView {
            area: self.area,
            matrix: self.matrix(frame),
            eye: self.pos.extend(side / 2.0),
            fog_color: frame.scene.background.0,
            fog_distance: side * FOG_TILES,
            mesh: mesh.panels.clone(),
            visible: seen_blocks.map(|block| block.faces.clone()).collect(),
            billboards: panels,
        }
    }
}

/// An entity as a picture that faces the eye.
struct Cutout {
    sprite: Option<Picture>,
    shape: Shape,
    scale: f32,
    tint: Color,
    /// As against standing on the floor.
    flies: bool,
}

struct Billboards<'a> {
    frame: &'a Frame<'a>,
    eye: Eye,
    atlas: &'a Atlas,
    panels: Vec<Panel>,
}

impl Billboards<'_> {
    fn right(&self) -> Vec3 {
        self.eye.aim.heading().as_vec2().perp().extend(0.0)
    }

    fn flight_height(&self) -> f32 {
        wall_height(self.frame) * FLIGHT_HEIGHT
    }

    fn add_upright(&mut self, fill: Fill, centre: Vec3, half: Vec2, tint: Tint) {
        self.panels.push(Panel::new(
            fill,
            centre,
            self.right() * half.x,
            Vec3::NEG_Z * half.y,
            tint,
        ));
    }

    /// A line that lies flat at some height.
    fn add_ribbon(&mut self, from: Vec2, to: Vec2, height: f32, width: f32, tint: Tint) {
        let along = (to - from) / 2.0;
        let across = along.normalize_or_zero().perp() * width;
        self.panels.push(Panel::new(
            Fill::Beam,
            (from + along).extend(height),
            along.extend(0.0),
            across.extend(0.0),
            tint,
        ));
    }

    fn add_entities(&mut self) {
        let frame = self.frame;
        for figure in &frame.bichos {
            self.add_bicho(figure);
        }
        for (participant, figure) in frame.avatars() {
            if participant.seat == self.eye.seat {
                continue;
            }
            let avatar = &frame.catalog.avatars[figure.kind];
            let cutout = Cutout {
                sprite: figure.extras.sprite.or(avatar.sprite),
                shape: avatar.shape,
                scale: avatar.scale.0,
                tint: participant.tint(),
                flies: false,
            };
            self.add_entity(
                &cutout,
                Bounds {
                    pos: participant.pos,
                    half: figure.half,
                },
                Some(&figure.extras),
            );
        }
        // One's own projectile would fill the screen as it leaves.
        for figure in &frame.previews {
            if figure.pos.distance(self.eye.pos) > wall_height(frame) {
                self.add_bicho(figure);
            }
        }
    }

    fn add_bicho(&mut self, figure: &BichoFigure) {
        let bicho = &self.frame.catalog.bichos[figure.kind];
        let usual_tint = if bicho.sprite.is_some() {
            bicho.tint
        } else {
            bicho.color
        };
        let cutout = Cutout {
            sprite: figure.sprite(bicho),
            shape: bicho.shape,
            scale: bicho.scale.0,
            tint: figure.tint().unwrap_or(usual_tint),
            // That is how a projectile is told from what lives on the floor.
            flies: !bicho.shootable && bicho.lifetime.is_some(),
        };
        self.add_entity(
            &cutout,
            Bounds {
                pos: figure.pos,
                half: figure.half,
            },
            figure.extras.as_deref(),
        );
    }

    fn add_entity(&mut self, cutout: &Cutout, bounds: Bounds, extras: Option<&Extras>) {
        let pos = bounds.pos;
        if !self.eye.sees(self.frame, pos, 4.0 * self.flight_height()) {
            return;
        }
        let shown = cutout
            .sprite
            .and_then(|sprite| self.atlas.picture(sprite, self.frame.seconds));
        let fill = shown.map_or(cutout.shape.into(), |shown| shown.fill);
        let half =
            Vec2::new(1.0, shown.map_or(1.0, |shown| shown.aspect)) * bounds.half.x * cutout.scale;
        let centre = pos.extend(if cutout.flies {
            self.flight_height()
        } else {
            half.y
        });
        if let Some(aura) = extras.and_then(|extras| extras.aura) {
            self.add_upright(Fill::Glow, centre, half * 1.8, Tint::from(aura).glowing());
        }
        self.add_upright(fill, centre, half, cutout.tint.into());

        if let Some(health) = extras.and_then(|extras| extras.health) {
            const BAR_SCALE: f32 = 0.6;
            let mut above = centre + Vec3::Z * (half.y + 3.0);
            for part in health_bar(health, bounds.half.x) {
                self.add_upright(
                    Fill::Box,
                    above + self.right() * part.pos.x * BAR_SCALE,
                    part.half * BAR_SCALE,
                    part.tint(),
                );
                // The fill is a little nearer than its back.
                above += (self.eye.pos - pos).normalize_or_zero().extend(0.0) * 0.8;
            }
        }
        if let Some(tether) = extras.and_then(|extras| extras.tether) {
            self.add_ribbon(
                pos,
                tether.to,
                self.flight_height(),
                tether.width,
                tether.color.into(),
            );
        }
    }

    fn add_effects(&mut self, effects: &Effects) {
        let atlas = self.atlas;
        for quad in effects
            .ground
            .iter()
            .filter_map(|particle| particle.quad(atlas))
        {
            let just_over_floor = quad.pos.extend(0.3);
            self.panels
                .push(quad.as_panel(just_over_floor, Vec3::X, Vec3::Y));
        }
        for quad in effects
            .air
            .iter()
            .filter_map(|particle| particle.quad(atlas))
        {
            if quad.pos.distance(self.eye.pos) > quad.half.x + MIN_PARTICLE_DISTANCE {
                self.panels.push(quad.as_panel(
                    quad.pos.extend(self.flight_height()),
                    self.right(),
                    Vec3::NEG_Z,
                ));
            }
        }
        for flash in &effects.flashes {
            if let Beam::Line { from, to, width } = flash.beam {
                let tint = Tint::from(flash.color).glowing().faded(flash.left());
                let width = width as f32 / units::PX as f32;
                self.add_ribbon(
                    units::px(from),
                    units::px(to),
                    self.flight_height() * 0.8,
                    width,
                    tint,
                );
            }
        }
    }
}

/// The height of the view that [`weapon_and_sight`] draws in. Its middle is (0, 0).
pub(super) const OVERLAY_HEIGHT: f32 = 768.0;

pub(super) fn weapon_and_sight(frame: &Frame, figure: &AvatarFigure, atlas: &Atlas) -> Vec<Quad> {
    /// Half of the weapon's longer side, and how far it dips while it reloads.
    const WEAPON_HALF: f32 = 140.0;
    const RELOAD_DIP: f32 = 26.0;
    let mut quads = Vec::new();
    let sprite = figure
        .weapon
        .and_then(|weapon| frame.catalog.weapons[weapon].sprite);
    if let Some(shown) = sprite.and_then(|sprite| atlas.picture(sprite, frame.seconds)) {
        let half = Vec2::new(1.0, shown.aspect) * WEAPON_HALF / shown.aspect.max(1.0);
        let sway = if figure.is_moving {
            (frame.seconds * 9.0).sin() * 5.0
        } else {
            0.0
        };
        let dip = 8.0 + RELOAD_DIP * (1.0 - figure.reloaded).powi(2);
        quads.push(Quad::new(
            shown.fill,
            Vec2::new(sway, OVERLAY_HEIGHT / 2.0 - half.y + dip),
            half,
            Tint::WHITE,
        ));
    }
    quads.push(Quad::new(
        Fill::Disc,
        Vec2::ZERO,
        Vec2::splat(2.0),
        Tint::WHITE,
    ));
    let reload_ring = Fill::Ring {
        inner: 0.84,
        turn: figure.reloaded,
    };
    quads.push(
        Quad::new(
            reload_ring,
            Vec2::ZERO,
            Vec2::splat(12.0),
            Tint::WHITE.faded(0.7),
        )
        .turned(Angle::UP),
    );
    quads
}
