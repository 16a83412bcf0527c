//! One frame's quads, before they reach the GPU.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::Atlas;
use crate::{
    content::{Color, Shape},
    world::Angle,
};

/// sRGB with alpha multiplied in. With an alpha of 0 it adds light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Tint(pub [u8; 4]);

impl From<Color> for Tint {
    fn from(Color([r, g, b, a]): Color) -> Self {
        Self([r, g, b, 255]).faded(f32::from(a) / 255.0)
    }
}

impl Tint {
    pub const WHITE: Self = Self([255; 4]);
    pub const BLACK: Self = Self([0, 0, 0, 255]);

    pub fn faded(self, share: f32) -> Self {
        Self(self.0.map(|channel| (f32::from(channel) * share) as u8))
    }

    pub fn glowing(self) -> Self {
        Self([self.0[0], self.0[1], self.0[2], 0])
    }

    pub fn darkened(self, share: f32) -> Self {
        let [r, g, b, _] = self.faded(share).0;
        Self([r, g, b, self.0[3]])
    }
}

impl From<Tint> for egui::Color32 {
    fn from(Tint([r, g, b, a]): Tint) -> Self {
        Self::from_rgba_premultiplied(r, g, b, a)
    }
}

/// What fills a quad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    /// Part of the atlas: left, top, right and bottom, in 65,535ths.
    Sprite([u16; 4]),
    /// The same, with pixels that stay square.
    CrispSprite([u16; 4]),
    /// The tint, by a share at each corner: top left, top right, bottom left and bottom right.
    Shade([f32; 4]),
    Box,
    Disc,
    Glow,
    /// From this share of the radius outward, and this share of a turn clockwise from the right.
    Ring {
        inner: f32,
        turn: f32,
    },
    /// Brightest along its middle.
    Beam,
    /// To this colour at the bottom.
    Fade(Tint),
    /// The opening's sea, at this many seconds.
    Water(f32),
    Vignette,
}

impl From<Shape> for Fill {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Box => Self::Box,
            Shape::Disc => Self::Disc,
        }
    }
}

impl Fill {
    /// Its number and its four parameters, as the shader takes them.
    #[inline]
    fn encode(self) -> (u16, [u16; 4]) {
        let share = |value: f32| (value * 65_535.0) as u16;
        match self {
            Self::Sprite(cell) => (0, cell),
            Self::Box => (1, [0; 4]),
            Self::Disc => (2, [0; 4]),
            Self::Glow => (3, [0; 4]),
            Self::Ring { inner, turn } => (4, [share(inner), share(turn), 0, 0]),
            Self::Beam => (5, [0; 4]),
            Self::Fade(Tint(color)) => (6, color.map(|channel| u16::from(channel) * 257)),
            Self::Water(seconds) => (7, [share(seconds / 64.0), 0, 0, 0]),
            Self::Vignette => (8, [0; 4]),
            Self::CrispSprite(cell) => (9, cell),
            Self::Shade(corners) => (10, corners.map(share)),
        }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    pub pos: Vec2,
    /// A negative width mirrors it.
    pub half: Vec2,
    cell: [u16; 4],
    tint: Tint,
    angle: u16,
    shape: u16,
}

impl Quad {
    #[inline]
    pub fn new(shape: Fill, pos: Vec2, half: Vec2, tint: Tint) -> Self {
        let (shape, cell) = shape.encode();
        Self {
            pos,
            half,
            cell,
            tint,
            angle: 0,
            shape,
        }
    }

    #[inline]
    pub fn turned(self, angle: Angle) -> Self {
        Self {
            angle: angle.0,
            ..self
        }
    }

    /// How far it extends from its centre, along its longer side.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        self.half.abs().max_element()
    }

    pub(super) fn faded(self, share: f32) -> Self {
        Self {
            tint: self.tint.faded(share),
            ..self
        }
    }

    pub(super) fn tint(&self) -> Tint {
        self.tint
    }

    /// The same in first person, with its width and height along these directions.
    pub(super) fn as_panel(&self, centre: Vec3, right: Vec3, down: Vec3) -> Panel {
        Panel {
            centre,
            right: right * self.half.x,
            down: down * self.half.y,
            cell: self.cell,
            tint: self.tint,
            shape: self.shape.into(),
        }
    }

    pub fn line(shape: Fill, from: Vec2, to: Vec2, width: f32, tint: Tint) -> Self {
        Self::new(
            shape,
            (from + to) / 2.0,
            Vec2::new(from.distance(to), width) / 2.0,
            tint,
        )
        .turned(Angle::of((to - from).as_dvec2()))
    }
}

/// A quad in the first-person view, where z points up.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Panel {
    pub centre: Vec3,
    right: Vec3,
    down: Vec3,
    cell: [u16; 4],
    tint: Tint,
    shape: u32,
}

impl Panel {
    pub(super) fn dim_if_plain(&mut self) {
        self.tint = self
            .tint
            .darkened(if self.shape == u32::from(Fill::Box.encode().0) {
                0.15
            } else {
                1.0
            });
    }

    pub fn new(shape: Fill, centre: Vec3, right: Vec3, down: Vec3, tint: Tint) -> Self {
        let (shape, cell) = shape.encode();
        Self {
            centre,
            right,
            down,
            cell,
            tint,
            shape: shape.into(),
        }
    }
}

/// Shows part of an arena in part of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In the UI's points.
    pub area: egui::Rect,
    /// The place at the area's middle.
    pub centre: Vec2,
    /// Points to a px of the arena.
    pub zoom: f32,
}

impl Camera {
    /// Shows all of an arena, as large as it fits in `within`.
    pub fn fitting(size: Vec2, within: egui::Rect) -> Self {
        let zoom = (within.width() / size.x).min(within.height() / size.y);
        Self {
            area: egui::Rect::from_center_size(within.center(), egui::vec2(size.x, size.y) * zoom),
            centre: size / 2.0,
            zoom,
        }
    }

    /// Half of the width and height that it shows.
    pub fn reach(&self) -> Vec2 {
        Vec2::new(self.area.width(), self.area.height()) / (2.0 * self.zoom)
    }

    /// Whether it shows any of a square that reaches this far from a point.
    #[inline]
    pub fn sees(&self, pos: Vec2, reach: f32) -> bool {
        (pos - self.centre).abs().cmplt(self.reach() + reach).all()
    }

    pub fn to_screen(&self, pos: Vec2) -> egui::Pos2 {
        let offset = (pos - self.centre) * self.zoom;
        self.area.center() + egui::vec2(offset.x, offset.y)
    }

    pub fn to_arena(&self, point: egui::Pos2) -> Vec2 {
        let offset = point - self.area.center();
        self.centre + Vec2::new(offset.x, offset.y) / self.zoom
    }

    pub(super) fn matrix(&self) -> Mat4 {
        let low = self.centre - self.reach();
        let high = self.centre + self.reach();
        Mat4::orthographic_rh(low.x, high.x, high.y, low.y, -1.0, 1.0)
    }
}

/// Quads in the order of drawing: the ground, the ten layers of entities, and what lies over them.
#[derive(Debug, Default)]
pub struct Layers(pub [Vec<Quad>; 12]);

impl Layers {
    pub fn ground(&mut self) -> &mut Vec<Quad> {
        &mut self.0[0]
    }

    /// Just over the ground.
    pub fn lowest(&mut self) -> &mut Vec<Quad> {
        self.entities(0)
    }

    #[inline]
    pub fn entities(&mut self, layer: u32) -> &mut Vec<Quad> {
        &mut self.0[1 + layer.min(9) as usize]
    }

    pub fn air(&mut self) -> &mut Vec<Quad> {
        &mut self.0[11]
    }
}

/// A first-person view.
pub(super) struct FirstPersonView {
    pub area: egui::Rect,
    pub matrix: Mat4,
    pub eye: Vec3,
    pub fog_color: Color,
    pub fog_distance: f32,
    /// The whole level, which is uploaded only when it changes, and the parts of it that are in view.
    pub mesh: Arc<[Panel]>,
    pub visible: Vec<Range<u32>>,
    /// Far to near.
    pub billboards: Vec<Panel>,
}

pub(super) enum Pass {
    Flat(Camera, Box<Layers>),
    FirstPerson(Box<FirstPersonView>),
}

/// What a frame draws under the UI.
#[derive(Default)]
pub struct Canvas {
    pub atlas: Atlas,
    pub(super) passes: Vec<Pass>,
    /// The last frame's, kept for their memory.
    spare: Vec<Layers>,
}

impl Canvas {
    /// Forgets the last frame.
    pub fn clear(&mut self) {
        if self.atlas.is_review_due() {
            self.review_pictures();
        }
        for pass in self.passes.drain(..).rev() {
            if let Pass::Flat(_, layers) = pass {
                self.spare.push(*layers);
            }
        }
    }

    /// Tells the atlas which pictures this frame shows, and how large.
    pub fn review_pictures(&mut self) {
        /// In first person, anything may be walked up to.
        const CLOSE_UP_WIDTH: f32 = 256.0;
        let sprite_shapes =
            [Fill::Sprite([0; 4]), Fill::CrispSprite([0; 4])].map(|fill| fill.encode().0);
        for pass in &self.passes {
            match pass {
                Pass::Flat(camera, layers) => {
                    // A crowd shares a few sprites, so most quads say nothing new.
                    let mut last = None;
                    for quad in layers
                        .0
                        .iter()
                        .flatten()
                        .filter(|quad| sprite_shapes.contains(&quad.shape))
                    {
                        if last.replace((quad.cell, quad.half.x)) != Some((quad.cell, quad.half.x))
                        {
                            self.atlas
                                .note_shown(quad.cell, 2.0 * quad.half.x.abs() * camera.zoom);
                        }
                    }
                }
                Pass::FirstPerson(view) => {
                    let walls = view
                        .visible
                        .iter()
                        .flat_map(|part| &view.mesh[part.start as usize..part.end as usize]);
                    for panel in walls
                        .chain(&view.billboards)
                        .filter(|panel| sprite_shapes.map(u32::from).contains(&panel.shape))
                    {
                        self.atlas.note_shown(panel.cell, CLOSE_UP_WIDTH);
                    }
                }
            }
        }
        self.atlas.review();
    }

    /// For [`Self::push_flat`].
    pub fn blank_layers(&mut self) -> Layers {
        let mut layers = self.spare.pop().unwrap_or_default();
        for layer in &mut layers.0 {
            layer.clear();
        }
        layers
    }

    /// Adds a flat view over what has been drawn so far.
    pub fn push_flat(&mut self, camera: Camera, layers: Layers) {
        self.passes.push(Pass::Flat(camera, Box::new(layers)));
    }

    /// Fills an area of the window with one shape.
    pub fn cover(&mut self, area: egui::Rect, shape: Fill, tint: Tint) {
        let camera = Camera {
            area,
            centre: Vec2::ZERO,
            zoom: 1.0,
        };
        let mut layers = self.blank_layers();
        layers
            .air()
            .push(Quad::new(shape, Vec2::ZERO, camera.reach(), tint));
        self.push_flat(camera, layers);
    }

    /// The cameras of the frame's flat views.
    pub fn cameras(&self) -> impl Iterator<Item = Camera> {
        self.passes.iter().filter_map(|pass| match pass {
            Pass::Flat(camera, _) => Some(*camera),
            Pass::FirstPerson(_) => None,
        })
    }

    /// How many quads the frame draws.
    pub fn quads(&self) -> usize {
        let count = |pass: &Pass| match pass {
            Pass::Flat(_, layers) => layers.0.iter().map(Vec::len).sum(),
            Pass::FirstPerson(view) => {
                view.visible.iter().map(Range::len).sum::<usize>() + view.billboards.len()
            }
        };
        self.passes.iter().map(count).sum()
    }
}
