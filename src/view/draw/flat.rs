//! The view from above, or from the side: its bichos, and what any entity may have around it.

use glam::Vec2;

use super::{Atlas, Camera, Fill, Layers, Quad, Tint, atlas::Sheet};
use crate::{
    content::{Bicho, Color, Facing, Picture},
    frame::{BichoFigure, Bounds, Extras, Frame, Health, Tether},
    world::{Angle, Seat},
};

/// An entity's aura and bar may reach this far past its picture, in px.
const EXTRAS_REACH: f32 = 32.0;
/// How far above an entity its health bar and its caption are.
const BAR_GAP: f32 = 9.0;
const CAPTION_GAP: f32 = 12.0;

/// How a bicho is drawn. For most, it is worked out once a frame for their whole type.
struct Look<'a> {
    bicho: &'a Bicho,
    /// The parts of the atlas that its animation goes through, and how far that has gone.
    cells: &'a [[u16; 4]],
    cells_played: u32,
    sheet: Option<&'a Sheet>,
    tint: Tint,
    scale: f32,
}

impl<'a> Look<'a> {
    fn new(
        bicho: &'a Bicho,
        sprite: Option<Picture>,
        tint: Option<Color>,
        atlas: &'a Atlas,
        seconds: f32,
    ) -> Self {
        let plain = Self {
            bicho,
            cells: &[],
            cells_played: 0,
            sheet: None,
            tint: tint.unwrap_or(bicho.color).into(),
            scale: 1.0,
        };
        match sprite.map(|sprite| atlas.cells(sprite)) {
            Some((cells, sheet)) if !cells.is_empty() => Self {
                bicho,
                cells,
                cells_played: (seconds * sheet.fps) as u32,
                sheet: Some(sheet),
                tint: tint.unwrap_or(bicho.tint).into(),
                scale: bicho.scale.0,
            },
            _ => plain,
        }
    }

    #[inline]
    fn quad(&self, figure: &BichoFigure) -> Quad {
        // Each begins its animation elsewhere, so that a crowd does not move in step.
        let played = self.cells_played.wrapping_add(figure.slot.0);
        let fill = match self.sheet {
            None => self.bicho.shape.into(),
            Some(sheet) => sheet.fill(self.cells[(played % self.cells.len() as u32) as usize]),
        };
        let mut quad = Quad::new(fill, figure.pos, figure.half * self.scale, self.tint);
        match self.bicho.facing {
            Facing::Mirror => quad.half.x = quad.half.x.copysign(figure.heading.x),
            Facing::Rotate => quad = quad.turned(Angle::of(figure.heading.as_dvec2())),
            Facing::Fixed => {}
        }
        quad
    }
}

/// A bar's back and its fill, about (0, 0), for an entity that is twice `half_width` wide.
pub(super) fn health_bar(health: Health, half_width: f32) -> [Quad; 2] {
    let share = health.share();
    let half = Vec2::new(half_width.max(18.0), 2.0);
    let red = (510.0 * (1.0 - share)).min(255.0);
    let green = (60.0 + 340.0 * share).min(235.0);
    let back = Quad::new(Fill::Box, Vec2::ZERO, half + 1.0, Tint([0, 0, 0, 200]));
    let fill_centre = Vec2::X * half.x * (share - 1.0);
    let fill = Quad::new(
        Fill::Box,
        fill_centre,
        half * Vec2::new(share, 1.0),
        Tint([red as u8, green as u8, 90, 255]),
    );
    [back, fill]
}

/// Words to be written over an entity.
pub(super) struct Caption<'a> {
    /// The point in the arena that they stand on.
    pub pos: Vec2,
    /// Whose name they include.
    pub seat: Option<Seat>,
    pub label: Option<&'a str>,
}

pub(super) struct FlatView<'a> {
    pub frame: &'a Frame<'a>,
    pub camera: Camera,
    pub atlas: &'a Atlas,
    pub layers: &'a mut Layers,
}

impl<'a> FlatView<'a> {
    /// A picture as it is on this frame, if it has been loaded.
    pub fn fill_of(&self, picture: Option<Picture>) -> Option<Fill> {
        self.atlas
            .picture(picture?, self.frame.seconds)
            .map(|shown| shown.fill)
    }

    pub fn bichos(&mut self, captions: &mut Vec<Caption<'a>>) {
        let frame = self.frame;
        let types = frame.catalog.bichos.all.iter();
        let looks: Vec<Look> = types
            .map(|bicho| Look::new(bicho, bicho.sprite, None, self.atlas, frame.seconds))
            .collect();
        for figure in frame.bichos.iter().chain(&frame.previews) {
            let Some(look) = looks.get(figure.kind.index()) else {
                continue;
            };
            if let Some(extras) = &figure.extras {
                self.special_bicho(figure, extras, captions);
                continue;
            }
            let quad = look.quad(figure);
            if self.camera.sees(quad.pos, quad.reach()) {
                self.layers.entities(look.bicho.layer.0).push(quad);
            }
        }
    }

    fn special_bicho(
        &mut self,
        figure: &BichoFigure,
        extras: &Extras<'a>,
        captions: &mut Vec<Caption<'a>>,
    ) {
        let bicho = &self.frame.catalog.bichos[figure.kind];
        let mut quad = Look::new(
            bicho,
            figure.sprite(bicho),
            extras.tint,
            self.atlas,
            self.frame.seconds,
        )
        .quad(figure);
        if bicho.facing != Facing::Rotate {
            quad = quad.turned(extras.angle);
        }
        let bounds = Bounds {
            pos: figure.pos,
            half: figure.half,
        };
        if !self.extras(extras, bounds, quad.reach(), bicho.layer.0) {
            return;
        }
        self.layers.entities(bicho.layer.0).push(quad);
        if extras.label.is_some() {
            captions.push(Caption::over(bounds, None, extras.label));
        }
    }

    /// Draws an entity's tether and, if it is in view, its aura and health. Returns whether it is.
    pub fn extras(&mut self, extras: &Extras, bounds: Bounds, reach: f32, layer: u32) -> bool {
        if let Some(tether) = extras.tether {
            self.tether(bounds.pos, tether);
        }
        if !self.camera.sees(bounds.pos, reach + EXTRAS_REACH) {
            return false;
        }
        if let Some(aura) = extras.aura {
            self.aura(bounds, aura.into(), layer);
        }
        if let Some(health) = extras.health {
            for mut quad in health_bar(health, bounds.half.x) {
                quad.pos += bounds.pos - Vec2::Y * (bounds.half.y + BAR_GAP);
                self.layers.air().push(quad);
            }
        }
        true
    }

    pub fn tether(&mut self, from: Vec2, Tether { to, color, width }: Tether) {
        let tint = Tint::from(color);
        self.layers.lowest().push(Quad::line(
            Fill::Beam,
            from,
            to,
            width * 5.0,
            tint.glowing().faded(0.5),
        ));
        self.layers
            .lowest()
            .push(Quad::line(Fill::Box, from, to, width, tint));
    }

    fn aura(&mut self, bounds: Bounds, tint: Tint, layer: u32) {
        const RING_WIDTH: f32 = 2.5;
        let pulse = (self.frame.seconds * 6.0).sin();
        let radius = corner_radius(bounds.half) + 5.0 + pulse;
        let half = Vec2::splat(radius);
        let quads = self.layers.entities(layer);
        quads.push(Quad::new(
            Fill::Glow,
            bounds.pos,
            half * 1.7,
            tint.glowing().faded(0.8),
        ));
        quads.push(Quad::new(
            Fill::Ring {
                inner: 1.0 - RING_WIDTH / radius,
                turn: 1.0,
            },
            bounds.pos,
            half,
            tint,
        ));
    }
}

/// The radius of a circle that just clears a box's corners.
pub(super) fn corner_radius(half: Vec2) -> f32 {
    half.max_element() * 1.42
}

impl<'a> Caption<'a> {
    pub fn over(bounds: Bounds, seat: Option<Seat>, label: Option<&'a str>) -> Self {
        Self {
            pos: bounds.pos - Vec2::Y * (bounds.half.y + CAPTION_GAP),
            seat,
            label,
        }
    }
}
