//! A level's tiles in first person, as one mesh with no hidden faces.

use std::{ops::Range, sync::Arc};

use glam::{IVec2, Vec2, Vec3};

use super::{Atlas, Fill, Tint, canvas::Panel, first_person::wall_height};
use crate::{content::Picture, frame::Frame, world::Tick};

/// Tiles to a side of a block, which is drawn or left out as one.
pub(super) const BLOCK: i32 = 8;
/// A level with more faces than this loses the rest, rather than exhausting the GPU.
const MAX_FACES: usize = 2_000_000;
/// Walls that face east or west are this much darker, so that corners show.
const SIDE_SHADE: f32 = 0.78;

/// What a mesh was built from.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    level_started: Tick,
    tile_edits: u64,
    atlas_generation: u32,
}

pub(super) struct WallBlock {
    pub centre: Vec2,
    pub faces: Range<u32>,
}

#[derive(Default)]
pub(super) struct WallMesh {
    version: Option<Version>,
    pub panels: Arc<[Panel]>,
    pub blocks: Vec<WallBlock>,
}

/// The points of a grid, row by row.
fn grid_points(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

impl WallMesh {
    pub fn update(&mut self, frame: &Frame, atlas: &Atlas) {
        let version = Version {
            level_started: frame.scene.started,
            tile_edits: frame.stage.edits,
            atlas_generation: atlas.generation,
        };
        if self.version.replace(version) != Some(version) {
            self.build(frame, atlas);
        }
    }

    fn build(&mut self, frame: &Frame, atlas: &Atlas) {
        let stage = frame.stage;
        let mut panels = Vec::new();
        self.blocks.clear();
        for block in grid_points((stage.grid + BLOCK - 1) / BLOCK) {
            let first = panels.len();
            if first >= MAX_FACES {
                break;
            }
            for square in grid_points(IVec2::splat(BLOCK)).map(|within| block * BLOCK + within) {
                if stage.index(square).is_some() && !stage.cell(square).is_solid() {
                    add_faces(frame, atlas, square, &mut panels);
                }
            }
            let centre = (block.as_vec2() + 0.5) * BLOCK as f32 * wall_height(frame);
            self.blocks.push(WallBlock {
                centre,
                faces: first as u32..panels.len() as u32,
            });
        }
        // Until its pictures have come, a level would be all white.
        if atlas.is_loading() {
            for panel in &mut panels {
                panel.dim_if_plain();
            }
        }
        self.panels = panels.into();
    }
}

/// An open square's floor, its ceiling, and the walls that face it.
fn add_faces(frame: &Frame, atlas: &Atlas, square: IVec2, panels: &mut Vec<Panel>) {
    let side = wall_height(frame);
    let centre = (square.as_vec2() + 0.5) * side;
    let tile_at = |square: IVec2| {
        frame
            .stage
            .cell(square)
            .tile()
            .map(|tile| &frame.catalog.tiles[tile])
    };
    let material = |sprite: Option<Picture>| {
        sprite
            .and_then(|sprite| atlas.picture(sprite, 0.0))
            .map_or(Fill::Box, |shown| shown.fill)
    };
    let horizontal = |sprite: Option<Picture>, height: f32, tint: Tint| {
        Panel::new(
            material(sprite),
            centre.extend(height),
            Vec3::X * side / 2.0,
            Vec3::Y * side / 2.0,
            tint,
        )
    };
    match tile_at(square) {
        Some(tile) => {
            panels.push(horizontal(tile.sprite, 0.0, tile.color.into()));
            if tile.ceiling.is_some() {
                panels.push(horizontal(tile.ceiling, side, tile.color.into()));
            }
        }
        None => panels.push(horizontal(None, 0.0, frame.scene.background.1.into())),
    }

    for outward in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
        let neighbour = square + outward;
        let Some(wall) = tile_at(neighbour).filter(|_| frame.stage.cell(neighbour).is_solid())
        else {
            continue;
        };
        let to_wall = outward.as_vec2() * side / 2.0;
        let tint = Tint::from(wall.color).darkened(if outward.x == 0 { 1.0 } else { SIDE_SHADE });
        let middle = (centre + to_wall).extend(side / 2.0);
        panels.push(Panel::new(
            material(wall.sprite),
            middle,
            to_wall.perp().extend(0.0),
            Vec3::NEG_Z * side / 2.0,
            tint,
        ));
    }
}
