//! The RON format of a level: `content/levels/*.ron`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Bicho, Goal, Id, Mode, Picture, Props, Sound, Tile, limits,
    scalar::{Color, Count, Length, Num, Point, Seconds, Share, Speed},
};

/// Only `title` and `mode` are required. Its `props` serve its mode, its goal and its own script.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Level {
    pub title: String,
    pub hint: String,
    pub mode: Option<Id<Mode>>,
    /// Replaces the goal of the level's own mode.
    pub goal: Option<Id<Goal>>,
    /// Without one, the size of the tile map, or else 1024 × 768.
    pub size: Option<(Length, Length)>,
    /// A fade from top to bottom.
    pub background: (Color, Color),
    /// Stretched over the arena, above the fade.
    pub backdrop: Option<Picture>,
    pub music: Option<Id<Sound>>,
    pub view: View,
    pub medals: Option<super::Medals>,
    /// How much a scrolling view magnifies.
    pub zoom: Zoom,
    /// Pictures behind the tiles or in front of everything, in the order in which they are drawn.
    pub layers: Vec<Layer>,
    /// How dark it is where no light falls and no `sight` reaches.
    pub darkness: Share,
    pub lights: Vec<Light>,
    /// The fewest and the most players that it suits.
    pub players: (Count<256>, Count<256>),
    /// Modes choose stages by them. "lobby" marks where hosted games gather, and "menu" what plays behind the menus.
    pub tags: Vec<String>,
    /// Uniform gravity, in px/s².
    pub gravity: Point,
    pub wells: Vec<Well>,
    /// Everything that leaves by one edge returns by the opposite one.
    pub wrap: bool,
    pub tiles: Option<TileMap>,
    pub zones: Vec<Zone>,
    pub starts: Vec<Start>,
    pub spawns: Vec<Spawn>,
    /// Spawns its bichos in a random order, so that the order gives nothing away.
    pub shuffle: bool,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            title: String::new(),
            hint: String::new(),
            mode: None,
            goal: None,
            size: None,
            background: (Color([16, 12, 48, 255]), Color([6, 40, 70, 255])),
            backdrop: None,
            music: None,
            view: View::Arena,
            medals: None,
            zoom: Zoom::default(),
            layers: Vec::new(),
            darkness: Num(0.0),
            lights: Vec::new(),
            players: (Count(0), Count(256)),
            tags: Vec::new(),
            gravity: Point::default(),
            wells: Vec::new(),
            wrap: false,
            tiles: None,
            zones: Vec::new(),
            starts: Vec::new(),
            spawns: Vec::new(),
            shuffle: false,
        }
    }
}

impl Level {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether it is the lobby or what plays behind the menus, and so not a level to choose.
    pub fn is_scenery(&self) -> bool {
        self.has_tag("menu") || self.has_tag("lobby")
    }

    pub fn fewest_players(&self) -> u32 {
        let (fewest, _) = self.players;
        fewest.0
    }

    /// The arena's width and height in px.
    pub fn arena(&self) -> (f32, f32) {
        match (&self.size, &self.tiles) {
            (Some((width, height)), _) => (width.0, height.0),
            (None, Some(map)) if map.columns() > 0 => (
                map.columns() as f32 * map.size.0,
                map.rows.len() as f32 * map.size.0,
            ),
            _ => (1024.0, 768.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    /// The whole arena.
    #[default]
    Arena,
    /// 768 px of height, following the player.
    Scrolling,
    /// Through the player's eyes. Walls are as high as a tile is wide.
    FirstPerson,
}

/// From 0.25 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Num<0, 4>", into = "Num<0, 4>")]
pub struct Zoom(pub f32);

impl Default for Zoom {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<Num<0, 4>> for Zoom {
    type Error = String;

    fn try_from(Num(zoom): Num<0, 4>) -> Result<Self, String> {
        if zoom < 0.25 {
            return Err(format!("a zoom of {zoom} is too small\nthe least is 0.25"));
        }
        Ok(Self(zoom))
    }
}

impl From<Zoom> for Num<0, 4> {
    fn from(zoom: Zoom) -> Self {
        Self(zoom.0)
    }
}

/// A picture that only decorates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    pub sprite: Picture,
    /// Its centre, while the view is centred there.
    pub at: Point,
    pub size: (Length, Length),
    /// How fast it scrolls: 1 with the level, less if it is far away, and 0 not at all.
    #[serde(default = "with_the_level")]
    pub parallax: Num<0, 4>,
    /// It repeats to the left and right.
    #[serde(default)]
    pub repeat: bool,
    /// It is drawn over the entities.
    #[serde(default)]
    pub front: bool,
    #[serde(default)]
    pub tint: Color,
}

fn with_the_level() -> Num<0, 4> {
    Num(1.0)
}

/// Lights what is within `radius` of it and not behind a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Light {
    pub at: Point,
    pub radius: Num<0, 2048>,
    #[serde(default)]
    pub color: Color,
}

/// A fixed point that attracts by the inverse square: `pull` px/s² at `radius`, and no more within it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Well {
    pub at: Point,
    pub radius: Length,
    pub pull: Speed,
}

/// Rows of glyphs from the top left. A space or a dot is empty unless the legend names it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileMap {
    /// A tile's side in px.
    pub size: Num<2, 1024>,
    #[serde(default)]
    pub legend: BTreeMap<String, Id<Tile>>,
    /// May be short or absent: the rest of the arena is empty, for scripts to fill.
    #[serde(default)]
    pub rows: Vec<String>,
}

impl TileMap {
    pub fn columns(&self) -> usize {
        self.rows
            .iter()
            .map(|row| row.chars().count())
            .max()
            .unwrap_or(0)
    }
}

/// A named rectangle about `at`. It is drawn if it has a colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub name: String,
    pub at: Point,
    pub size: (Length, Length),
    #[serde(default)]
    pub color: Option<Color>,
}

/// Where players appear: at a point, or anywhere free in an `area` about it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub at: Point,
    pub team: Option<String>,
    pub area: Option<(Length, Length)>,
    /// The first aim, in degrees clockwise from the right.
    #[serde(default)]
    pub aim: Num<-360, 360>,
}

/// One bicho or a group. Without `at` the place comes from the seed, clear of walls and starts; with `speed`, so
/// does the heading.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    pub bicho: Id<Bicho>,
    pub at: Option<Point>,
    /// Scatters the group over this rectangle about `at`.
    pub area: Option<(Length, Length)>,
    pub vel: Option<Point>,
    pub speed: Option<(Speed, Speed)>,
    #[serde(default = "Count::one")]
    pub count: Count<{ limits::ENTITIES as u32 }>,
    /// For `game.find`.
    pub name: Option<String>,
    #[serde(default)]
    pub props: Props,
    #[serde(default)]
    pub delay: Seconds,
}
