//! What tiles do beside being solid: friction, one-way platforms and optics.

use glam::IVec2;

use super::{Body, Stage, units};
use crate::content::{Catalog, Optics};

/// The traits of one type of tile, copied from the catalog so that motion needs only the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub friction: f32,
    pub is_one_way: bool,
    pub optics: Optics,
}

impl Surface {
    const OPEN: Self = Self {
        friction: 1.0,
        is_one_way: false,
        optics: Optics::Pass,
    };
}

/// By type of tile.
#[derive(Clone, Debug, Default)]
pub struct Surfaces {
    types: Vec<Surface>,
    /// Whether any tile that the level has had does each of these. Most levels have none, and skip the work.
    pub has_friction: bool,
    pub has_one_way: bool,
    pub has_optics: bool,
}

/// Something stands on a floor that is nearer than this.
pub(super) const GROUND_GAP: i32 = 2 * units::PX;

impl Stage {
    /// Must follow any change of the catalog.
    pub fn learn_surfaces(&mut self, catalog: &Catalog) {
        let types = catalog.tiles.all.iter().map(|tile| Surface {
            friction: tile.friction.0,
            is_one_way: tile.one_way && !tile.solid,
            optics: tile.beams.unwrap_or(if tile.solid {
                Optics::Stop
            } else {
                Optics::Pass
            }),
        });
        self.surfaces = Surfaces {
            types: types.collect(),
            ..Surfaces::default()
        };
        for index in 0..self.cells.len() {
            self.notice_surface(self.cells[index]);
        }
    }

    pub fn notice_surface(&mut self, cell: super::Cell) {
        let surface = self.surface_of(cell);
        let usual_optics = if cell.is_solid() {
            Optics::Stop
        } else {
            Optics::Pass
        };
        self.surfaces.has_friction |= surface.friction != 1.0;
        self.surfaces.has_one_way |= surface.is_one_way;
        self.surfaces.has_optics |= surface.optics != usual_optics;
    }

    fn surface_of(&self, cell: super::Cell) -> Surface {
        let known = cell
            .tile()
            .and_then(|tile| self.surfaces.types.get(tile.index()));
        known.copied().unwrap_or(Surface::OPEN)
    }

    #[inline]
    pub fn surface(&self, square: IVec2) -> Surface {
        self.surface_of(self.cell(square))
    }

    /// The friction of the tile at a point.
    pub(super) fn friction_at(&self, pos: IVec2) -> f64 {
        if !self.surfaces.has_friction {
            return 1.0;
        }
        self.surface(self.square(pos)).friction.into()
    }

    /// The friction of what a body stands on, seen from the side.
    pub(super) fn friction_under(&self, body: &Body) -> f64 {
        self.friction_at(body.pos + IVec2::Y * (body.half.y + GROUND_GAP))
    }

    /// Whether a body is on the arena's floor or on a tile. `drops` is as for [`Self::free_travel`].
    pub fn supports(&self, body: &Body, drops: bool) -> bool {
        let is_on_floor = !self.wrap && body.pos.y + body.half.y >= self.size.y;
        is_on_floor || self.free_travel(body, super::walls::Y, GROUND_GAP, drops) < GROUND_GAP
    }
}
