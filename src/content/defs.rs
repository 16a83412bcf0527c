//! The RON formats of the things in an arena and of the rules around them.
//!
//! Bichos, goals, modes and levels also take `script`, `props` and `params`, and every format takes `format` and
//! `extends`. The loader keeps those apart (see [`Logic`](super::Logic)), so what is here is safe to send to clients.

use serde::{Deserialize, Serialize};

use super::{
    Effect, Id, Level, Picture, Script, Sound,
    scalar::{Color, Count, Degrees, Length, Num, Point, Seconds, Share, Speed},
};

/// Anything in the arena that is not a player: `content/bichos/*.ron`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bicho {
    /// Width, and height too unless `height` is set.
    pub size: Length,
    pub height: Option<Length>,
    pub shape: Shape,
    /// Without one, the bicho is a plain box or disc of its `color`.
    pub sprite: Option<Picture>,
    /// The sprite's size as a multiple of the body's.
    pub scale: Num<0, 16>,
    /// Multiplies the sprite.
    pub tint: Color,
    /// Its colour in effects and thumbnails.
    pub color: Color,
    pub facing: Facing,
    /// Higher layers are drawn later. Avatars are on layer 5.
    pub layer: Count<9>,
    pub tags: Vec<String>,
    pub shootable: bool,
    pub motion: Motion,
    /// What a solid tile or the arena's edge does to it.
    pub walls: Walls,
    /// Solid bodies push each other apart.
    pub solid: bool,
    /// The types or tags of bichos that `on_touch` reports. Players are always reported.
    pub touches: Vec<String>,
    /// With 0 it takes no damage.
    pub health: Count<1_000_000>,
    pub health_bar: bool,
    /// Attracts what gravity acts on, by the inverse square: the acceleration in px/s² at 100 px. The first
    /// 32 such bichos count, and the pull follows their changes ten times a second.
    pub attraction: Num<0, 100_000>,
    /// It vanishes after this long.
    pub lifetime: Option<Seconds>,
    /// Clients and bots are told that it is of this type.
    pub appears_as: Option<Id<Bicho>>,
    /// Played where it is destroyed.
    pub death: Option<Id<Effect>>,
    /// Played behind it ten times a second, silently.
    pub trail: Option<Id<Effect>>,
}

impl Default for Bicho {
    fn default() -> Self {
        Self {
            size: Num(40.0),
            height: None,
            shape: Shape::Box,
            sprite: None,
            scale: Num(1.0),
            tint: Color::WHITE,
            color: Color::WHITE,
            facing: Facing::Mirror,
            layer: Count(3),
            tags: Vec::new(),
            shootable: true,
            motion: Motion::Bounce,
            walls: Walls::Bounce,
            solid: false,
            touches: Vec::new(),
            health: Count(0),
            health_bar: false,
            attraction: Num(0.0),
            lifetime: None,
            appears_as: None,
            death: None,
            trail: None,
        }
    }
}

/// The outline that walls and touches use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Box,
    Disc,
}

/// How a sprite, drawn looking right, follows a bicho's velocity or an avatar's aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    Fixed,
    Mirror,
    Rotate,
}

/// What meeting a wall does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Walls {
    #[default]
    Bounce,
    /// Loses its speed into the wall and slides along it.
    Stop,
    /// Is destroyed, after `on_wall`.
    Destroy,
    /// Flies through tiles, and bounces at edges.
    Pass,
}

/// A native motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Motion {
    /// Straight, at constant speed.
    #[default]
    Bounce,
    /// Straight; leaves by one edge and returns by the opposite one.
    Wrap,
    /// Heads for its `target`, or else the nearest player.
    Seek { speed: Speed },
    /// Runs from its `target`, or else the nearest player, while that is within `range`.
    Flee { speed: Speed, range: Length },
    /// Circles the place where it spawned or was last put. A negative period goes anticlockwise.
    Orbit {
        radius: Length,
        period: Num<-3600, 3600>,
    },
    /// Turns by up to `turn` degrees four times a second.
    Wander { turn: Degrees },
    /// Falls under the level's gravity and wells, and attracting bichos. A bounce keeps this share of its speed.
    Gravity { bounce: Share },
}

/// A player's body: `content/avatars/*.ron`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Avatar {
    pub size: Length,
    pub height: Option<Length>,
    pub shape: Shape,
    /// Drawn in the player's colour, or the team's, so draw it in white and greys.
    pub sprite: Option<Picture>,
    pub scale: Num<0, 16>,
    pub facing: Facing,
    /// Drawn over the sprite and turned to the aim, about its centre.
    pub turret: Option<Picture>,
    /// Draws the player's chosen icon on top.
    pub icon: bool,
    pub controls: Controls,
    /// Top speed under its own power.
    pub speed: Speed,
    pub weapon: Option<Id<Weapon>>,
    pub solid: bool,
    pub health: Count<1_000_000>,
    pub health_bar: bool,
    pub death: Option<Id<Effect>>,
    /// Played behind it ten times a second while it moves under power, silently.
    pub trail: Option<Id<Effect>>,
}

impl Default for Avatar {
    fn default() -> Self {
        Self {
            size: Num(32.0),
            height: None,
            shape: Shape::Box,
            sprite: None,
            scale: Num(1.0),
            facing: Facing::Fixed,
            turret: None,
            icon: false,
            controls: Controls::Walk,
            speed: Num(0.0),
            weapon: None,
            solid: false,
            health: Count(1),
            health_bar: false,
            death: None,
            trail: None,
        }
    }
}

/// How inputs move an avatar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Controls {
    /// Full speed on each axis. It aims the way that it last walked.
    Walk,
    /// The same speed in every direction. It aims the way that it last walked.
    Roam,
    /// The same speed in every direction. It aims at the mouse or with the right stick.
    Point,
    /// Up walks along the aim, left and right strafe, and the mouse turns.
    Strafe,
    /// Left and right turn, in degrees a second; up pushes ahead and down back, in px/s². Gravity acts on it.
    Thrust { push: Speed, turn: Degrees },
    /// Left and right push along the ground, up steps of `climb` px; up and down turn the aim. Gravity acts on it.
    Drive {
        push: Speed,
        turn: Degrees,
        climb: Length,
    },
}

/// `content/weapons/*.ron`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weapon {
    pub shape: WeaponShape,
    pub reload: Seconds,
    /// Holding the key fires again.
    pub automatic: bool,
    /// Dealt to everything that a beam, ray or arc hits, before `on_hit`.
    pub damage: Count<1_000_000>,
    /// Without one, beams take the player's colour.
    pub color: Option<Color>,
    /// Played at the shooter on the key press.
    pub effect: Option<Id<Effect>>,
    /// Drawn at the foot of the screen in the first-person view, and swept along an arc.
    pub sprite: Option<Picture>,
}

/// What a shot covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum WeaponShape {
    /// Nothing: `on_shot` does the work.
    #[default]
    Trigger,
    /// A horizontal and a vertical beam through the shooter, each to the first wall.
    Cross { width: Length },
    /// One beam along the aim, to the first wall.
    Ray { width: Length, range: Length },
    /// A slice of a disc about the aim. Walls block it.
    Arc { range: Length, angle: Degrees },
    /// Spawns bichos along the aim, fanned evenly over `spread`, with `inherit` of the shooter's velocity.
    Projectile {
        bicho: Id<Bicho>,
        speed: Speed,
        #[serde(default = "Count::one")]
        count: Count<64>,
        #[serde(default)]
        spread: Degrees,
        #[serde(default)]
        inherit: Share,
    },
}

/// `content/tiles/*.ron`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tile {
    pub solid: bool,
    /// Seen from above: the tile. In first person: a solid tile's walls, or an open tile's floor.
    pub sprite: Option<Picture>,
    /// In first person, over an open tile.
    pub ceiling: Option<Picture>,
    /// Multiplies the sprite, or fills the tile if it has none.
    pub color: Color,
    /// Seen from above, a line where a solid tile meets open space.
    pub outline: Option<Color>,
    pub tags: Vec<String>,
}

/// A win condition: `content/goals/*.ron`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Goal {
    pub title: String,
}

/// The rest of the rules: `content/modes/*.ron`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mode {
    pub title: String,
    /// One line for the Host screen.
    pub about: String,
    pub goal: Option<Id<Goal>>,
    /// Required, here or through `extends`.
    pub avatar: Option<Id<Avatar>>,
    /// The script that plays it for bots.
    pub brain: Option<Id<Script>>,
    /// It plays its own levels, and those with this tag.
    pub stages: Option<String>,
    /// For levels that name none.
    pub music: Option<Id<Sound>>,
    pub teams: Vec<Team>,
    /// Up to 15 inputs beside moving and firing.
    pub actions: Vec<Action>,
    /// Whether the HUD and the scoreboard show `lives`, and `score`.
    pub shows_lives: bool,
    pub shows_score: bool,
    /// How many bots join a player who starts it alone.
    pub bots: Count<255>,
    /// Keeps it off the Host screen.
    pub hidden: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Team {
    pub name: String,
    pub color: Color,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub name: String,
    pub label: String,
    /// A physical key by its place on a US keyboard, such as "E", "1" or "ShiftLeft"; or "MouseLeft", "MouseRight".
    pub key: String,
}

/// Levels in order: `content/campaigns/*.ron`. A won level leads to the next, and a lost one is played again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Campaign {
    pub title: String,
    pub levels: Vec<Id<Level>>,
    /// Shown after the last level.
    pub ending: String,
}

/// Turns a width and an optional height into both.
pub fn extent(size: Length, height: Option<Length>) -> Point {
    Point(Num(size.0), Num(height.unwrap_or(size).0))
}
