//! What lies under everything in a flat view: the background, the tiles and the zones.

use glam::{IVec2, Vec2};

use super::{Fill, Quad, Tint, flat::FlatView};
use crate::world::{Angle, units};

/// Between the faint lines of a level that has no backdrop, in px.
pub(super) const GRID_SPACING: f32 = 64.0;
const GRID_TINT: Tint = Tint([7, 9, 14, 0]);
/// For a zone whose colour does not say.
const ZONE_OPACITY: f32 = 0.2;
/// An outline glows where tiles are larger than this on the screen, in points.
const MIN_GLOWING_TILE: f32 = 12.0;
const GLOW_RADIUS: f32 = 9.0;

impl FlatView<'_> {
    pub fn ground(&mut self) {
        let scene = self.frame.scene;
        let half = units::px(self.frame.stage.size) / 2.0;
        let (top, bottom) = scene.background;
        self.layers
            .ground()
            .push(Quad::new(Fill::Fade(bottom.into()), half, half, top.into()));
        match self.fill_of(scene.backdrop) {
            Some(backdrop) => {
                self.layers
                    .ground()
                    .push(Quad::new(backdrop, half, half, Tint::WHITE))
            }
            None if scene.layers.is_empty() => self.grid(half),
            None => {}
        }
        self.decorations(false);
        self.tiles();
        self.zones();
    }

    /// The level's `layers` that lie behind everything, or those in front.
    pub fn decorations(&mut self, are_in_front: bool) {
        const MAX_REPEATS: usize = 256;
        let camera = self.camera;
        for layer in self
            .frame
            .scene
            .layers
            .iter()
            .filter(|layer| layer.front == are_in_front)
        {
            let Some(fill) = self.fill_of(Some(layer.sprite)) else {
                continue;
            };
            let (width, height) = layer.size;
            let half = Vec2::new(width.0, height.0) / 2.0;
            let mut pos = camera.centre.lerp(layer.at.px(), layer.parallax.0);
            let mut copies = 1;
            if layer.repeat {
                let left_edge = camera.centre.x - camera.reach().x;
                pos.x = left_edge - half.x + (pos.x - left_edge + half.x).rem_euclid(width.0);
                copies = (2.0 * camera.reach().x / width.0) as usize + 2;
            }
            let quads = if are_in_front {
                self.layers.air()
            } else {
                self.layers.ground()
            };
            for copy in 0..copies.min(MAX_REPEATS) {
                let quad = Quad::new(
                    fill,
                    pos + Vec2::X * width.0 * copy as f32,
                    half,
                    layer.tint.into(),
                );
                if camera.sees(quad.pos, quad.reach()) {
                    quads.push(quad);
                }
            }
        }
    }

    /// Faint lines give depth, and show motion when the view scrolls.
    fn grid(&mut self, half_arena: Vec2) {
        let low = (self.camera.centre - self.camera.reach()).max(Vec2::ZERO);
        let high = (self.camera.centre + self.camera.reach()).min(2.0 * half_arena);
        let half_width = 0.5 / self.camera.zoom.min(1.0);
        for axis in [Vec2::X, Vec2::Y] {
            let half_length = half_arena * (1.0 - axis);
            let first = (low.dot(axis) / GRID_SPACING).ceil() as i32;
            let last = (high.dot(axis) / GRID_SPACING) as i32;
            for line in first..=last {
                let centre = half_length + axis * line as f32 * GRID_SPACING;
                self.layers.ground().push(Quad::new(
                    Fill::Box,
                    centre,
                    half_length + axis * half_width,
                    GRID_TINT,
                ));
            }
        }
    }

    fn zones(&mut self) {
        for zone in &self.frame.stage.zones {
            let Some(mut tint) = zone.color.map(Tint::from) else {
                continue;
            };
            let [.., alpha] = tint.0;
            if alpha == u8::MAX {
                tint = tint.faded(ZONE_OPACITY);
            }
            let (width, height) = zone.size;
            self.layers.ground().push(Quad::new(
                Fill::Box,
                zone.at.px(),
                Vec2::new(width.0, height.0) / 2.0,
                tint,
            ));
        }
    }

    fn tile_side(&self) -> f32 {
        self.frame.stage.tile as f32 / units::PX as f32
    }

    fn tiles(&mut self) {
        let stage = self.frame.stage;
        if stage.tile == 0 {
            return;
        }
        let types = &self.frame.catalog.tiles.all;
        let sprites: Vec<Option<Fill>> =
            types.iter().map(|tile| self.fill_of(tile.sprite)).collect();
        let side = self.tile_side();
        let half_shown = units::place(self.camera.reach()) + stage.tile;
        let mut squares = stage
            .squares(units::place(self.camera.centre), half_shown)
            .peekable();
        while let Some(first) = squares.next() {
            let cell = stage.cell(first);
            let Some(index) = cell
                .tile()
                .map(|tile| tile.index())
                .filter(|index| *index < types.len())
            else {
                continue;
            };
            let tile = &types[index];
            // A row of one plain colour is drawn as one quad.
            let mut run = 1;
            while sprites[index].is_none()
                && squares
                    .next_if(|next| next.y == first.y && stage.cell(*next) == cell)
                    .is_some()
            {
                run += 1;
            }
            let half = Vec2::new(run as f32, 1.0) * side / 2.0;
            let fill = sprites[index].unwrap_or(Fill::Box);
            self.layers.ground().push(Quad::new(
                fill,
                first.as_vec2() * side + half,
                half,
                tile.color.into(),
            ));
            if let Some(outline) = tile.outline.filter(|_| cell.is_solid()) {
                for step in 0..run {
                    self.outline(first + IVec2::X * step, outline.into());
                }
            }
        }
    }

    /// Draws those sides of a solid square that face open ground.
    fn outline(&mut self, square: IVec2, tint: Tint) {
        let stage = self.frame.stage;
        let side = self.tile_side();
        let half_width = (side / 8.0).clamp(0.75, 1.25).max(0.5 / self.camera.zoom);
        for outward in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
            let neighbour = square + outward;
            if stage.index(neighbour).is_none() || stage.cell(neighbour).is_solid() {
                continue;
            }
            let pos = (square.as_vec2() + 0.5 + outward.as_vec2() / 2.0) * side;
            let angle = if outward.x == 0 {
                Angle::RIGHT
            } else {
                Angle::DOWN
            };
            if side * self.camera.zoom > MIN_GLOWING_TILE {
                let glow = Quad::new(
                    Fill::Beam,
                    pos,
                    Vec2::new(side / 2.0, GLOW_RADIUS),
                    tint.glowing().faded(0.45),
                );
                self.layers.lowest().push(glow.turned(angle));
            }
            let line = Quad::new(
                Fill::Box,
                pos,
                Vec2::new(side / 2.0 + half_width, half_width),
                tint,
            );
            self.layers.lowest().push(line.turned(angle));
        }
    }
}
