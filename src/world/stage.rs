//! The fixed part of a level: its size, gravity and tiles, and how it is presented.

use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Seat, Slot, Tick, surfaces::Surfaces, units};
use crate::content::{
    Catalog, Color, Id, Layer, Level, Light, Mode, Names, Optics, Picture, Share, Sound, Tile,
    View, Well, Zone, Zoom, limits,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Running,
    Won(Winner),
    Lost,
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Winner {
    Everyone,
    /// It counts for no medal and no best time.
    EveryoneWithHelp,
    Player(Seat),
    Team(u8),
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Won(_) => "won",
            Self::Lost => "lost",
            Self::Draw => "draw",
        }
    }
}

/// What players are told of the level being played.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub level: Id<Level>,
    pub mode: Id<Mode>,
    pub goal: Option<String>,
    /// The rules' props as JSON, for bots.
    pub props: String,
    pub title: String,
    pub hint: String,
    pub background: (Color, Color),
    pub backdrop: Option<Picture>,
    pub music: Option<Id<Sound>>,
    pub view: View,
    pub zoom: Zoom,
    pub layers: Vec<Layer>,
    pub darkness: Share,
    pub lights: Vec<Light>,
    pub started: Tick,
}

impl Scene {
    /// Whether one from a stranger keeps to the limits.
    pub fn is_within_limits(&self) -> bool {
        self.lights.len() <= limits::LIGHTS && self.layers.len() <= limits::LAYERS
    }
    /// A level's looks, without its rules.
    pub fn of(level: &Level) -> Self {
        let Level {
            background,
            backdrop,
            music,
            view,
            ..
        } = *level;
        Self {
            title: level.title.clone(),
            hint: level.hint.clone(),
            background,
            backdrop,
            music,
            view,
            zoom: level.zoom,
            layers: level.layers.clone(),
            darkness: level.darkness,
            lights: level.lights.clone(),
            ..Self::default()
        }
    }
}

/// One square of a tile map: nothing, or a tile and whether it is solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell(pub u16);

impl Cell {
    pub fn new(tile: Option<Id<Tile>>, catalog: &Catalog) -> Self {
        Self(tile.map_or(0, |tile| {
            (tile.0 + 1) << 1 | u16::from(catalog.tiles[tile].solid)
        }))
    }

    pub fn tile(self) -> Option<Id<Tile>> {
        (self.0 >> 1).checked_sub(1).map(Id::new)
    }

    #[inline]
    pub fn is_solid(self) -> bool {
        self.0 & 1 == 1
    }
}

/// How far a line got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ray {
    pub end: IVec2,
    pub is_blocked: bool,
    /// What blocked it, unless that was a wall.
    pub entity: Option<Slot>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stage {
    pub size: IVec2,
    pub wrap: bool,
    /// In px/s².
    pub gravity: crate::content::Point,
    pub wells: Vec<Well>,
    pub zones: Vec<Zone>,
    /// A tile's side, or 0 with no map.
    pub tile: i32,
    /// Columns and rows.
    pub grid: IVec2,
    pub cells: Vec<Cell>,
    /// Counts changes to `cells`, so that what is built from them can be rebuilt.
    #[serde(skip)]
    pub edits: u64,
    #[serde(skip)]
    pub surfaces: Surfaces,
}

impl Stage {
    pub fn of(level: &Level, catalog: &Catalog) -> Self {
        let size =
            units::place(Vec2::from(level.arena()).min(Vec2::splat(limits::ARENA_PX as f32)));
        let wrap = level.wrap;
        let gravity = level.gravity;
        let wells = level.wells.clone();
        let zones = level.zones.clone();
        let mut stage = Self {
            size,
            wrap,
            gravity,
            wells,
            zones,
            ..Self::default()
        };
        let Some(map) = &level.tiles else {
            return stage;
        };
        let tile = units::length(map.size.0);
        let grid = (size + tile - 1) / tile;
        if grid.element_product() as usize > limits::TILES {
            return stage;
        }
        stage.tile = tile;
        stage.grid = grid;
        stage.cells = vec![Cell::default(); grid.element_product() as usize];
        let glyph = |(key, tile): (&String, &Id<Tile>)| {
            Some((key.chars().next()?, Cell::new(Some(*tile), catalog)))
        };
        let legend: Vec<(char, Cell)> = map.legend.iter().filter_map(glyph).collect();
        for (cells, row) in stage.cells.chunks_mut(grid.x as usize).zip(&map.rows) {
            for (cell, glyph) in cells.iter_mut().zip(row.chars()) {
                *cell = legend
                    .iter()
                    .find(|(key, _)| *key == glyph)
                    .map_or_else(Cell::default, |(_, cell)| *cell);
            }
        }
        stage
    }

    /// Whether a stage from a stranger keeps to the limits.
    pub fn is_within_limits(&self) -> bool {
        let sized = self.size.min_element() >= units::PX
            && self.size.max_element() <= limits::ARENA_PX * units::PX;
        let tiled = match self.tile {
            0 => self.grid == IVec2::ZERO,
            tile => {
                sized
                    && (2 * units::PX..=1024 * units::PX).contains(&tile)
                    && self.grid == (self.size + tile - 1) / tile
            }
        };
        let few =
            self.cells.len() <= limits::TILES && self.wells.len() <= 64 && self.zones.len() <= 1024;
        sized && tiled && few && self.cells.len() == self.grid.element_product() as usize
    }

    pub(super) fn adopt(&mut self, catalog: &Catalog, old: &Names) {
        let renamed: Vec<Cell> = old
            .ids::<Tile>()
            .map(|tile| Cell::new(catalog.names.translate(old, tile), catalog))
            .collect();
        for cell in &mut self.cells {
            *cell = cell
                .tile()
                .map_or_else(Cell::default, |tile| renamed[tile.index()]);
        }
        self.edits += 1;
        self.learn_surfaces(catalog);
    }

    /// Whether it has only edges to bounce off.
    pub fn is_bare(&self) -> bool {
        self.tile == 0 && !self.wrap
    }

    /// The column and row of a point. There must be a map.
    #[inline]
    pub fn square(&self, pos: IVec2) -> IVec2 {
        pos.div_euclid(IVec2::splat(self.tile))
    }

    #[inline]
    pub fn index(&self, square: IVec2) -> Option<u32> {
        (square.cmpge(IVec2::ZERO) & square.cmplt(self.grid))
            .all()
            .then(|| (square.y * self.grid.x + square.x) as u32)
    }

    #[inline]
    pub fn cell(&self, square: IVec2) -> Cell {
        self.index(square)
            .map_or_else(Cell::default, |index| self.cells[index as usize])
    }

    pub fn centre(&self, square: IVec2) -> IVec2 {
        square * self.tile + self.tile / 2
    }

    /// The squares of the map that a box overlaps. Touching edges do not overlap.
    pub fn squares(&self, pos: IVec2, half: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let (first, last) = match self.tile {
            0 => (IVec2::ZERO, IVec2::NEG_ONE),
            _ => (
                self.square(pos - half).max(IVec2::ZERO),
                self.square(pos + half - 1).min(self.grid - 1),
            ),
        };
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    /// Whether a box overlaps a solid tile.
    pub fn blocks(&self, pos: IVec2, half: IVec2) -> bool {
        self.squares(pos, half)
            .any(|square| self.cell(square).is_solid())
    }

    /// Whether a box is inside the arena and clear of solid tiles.
    pub fn is_free(&self, pos: IVec2, half: IVec2) -> bool {
        (pos - half).min_element() >= 0
            && (pos + half).cmple(self.size).all()
            && !self.blocks(pos, half)
    }

    /// Follows a line to the first solid tile or edge.
    pub fn cast(&self, from: IVec2, to: IVec2) -> Ray {
        self.cast_until(from, to, |square| self.cell(square).is_solid())
    }

    /// Follows a line as far as light gets.
    pub fn cast_light(&self, from: IVec2, to: IVec2) -> Ray {
        if !self.surfaces.has_optics {
            return self.cast(from, to);
        }
        self.cast_until(from, to, |square| {
            self.surface(square).optics != Optics::Pass
        })
    }

    /// Follows a line, square by square, to an edge or the first square that `stops` it.
    pub(super) fn cast_until(
        &self,
        from: IVec2,
        to: IVec2,
        mut stops: impl FnMut(IVec2) -> bool,
    ) -> Ray {
        let origin = from.as_dvec2();
        let way = (to - from).as_dvec2();
        // On each axis, the share of the way at which it crosses that coordinate.
        let share = |line: DVec2| {
            DVec2::select(
                way.cmpeq(DVec2::ZERO),
                DVec2::INFINITY,
                (line - origin) / way,
            )
        };
        let forward = way.cmpgt(DVec2::ZERO);
        let mut stop = share(DVec2::select(forward, self.size.as_dvec2(), DVec2::ZERO))
            .min_element()
            .max(0.0);
        if self.tile > 0 {
            let mut square = self.square(from);
            let mut entered = 0.0;
            while entered < stop.min(1.0) {
                if stops(square) {
                    stop = entered;
                    break;
                }
                let next = share(((square + IVec2::from(forward)) * self.tile).as_dvec2());
                let axis = usize::from(next.y < next.x);
                entered = next[axis];
                square[axis] += if forward.test(axis) { 1 } else { -1 };
            }
        }
        let is_blocked = stop < 1.0;
        let end = if is_blocked {
            from + units::round(way * stop)
        } else {
            to
        };
        Ray {
            end,
            is_blocked,
            entity: None,
        }
    }
    /// The indices of the zones that hold a point.
    pub fn zones_at(&self, pos: IVec2) -> impl Iterator<Item = usize> {
        let at = units::px(pos);
        let holds = move |zone: &Zone| {
            ((at - zone.at.px()).abs() * 2.0)
                .cmple(crate::content::sides(zone.size))
                .all()
        };
        (0..self.zones.len()).filter(move |index| holds(&self.zones[*index]))
    }
}
