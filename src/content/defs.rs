//! The RON formats of the things in an arena and of the rules around them.
//!
//! Bichos, goals, modes and levels also take `script`, `props` and `params`, and every format takes `format` and
//! `extends`. The loader keeps those apart (see [`Logic`](super::Logic)), so what is here is safe to send to clients.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Effect, Id, Mass, Move, Picture, Script, Sight, Sound,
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
    /// How hard it is to push. Without one, a body 32 px wide has 1, and others in proportion to their area. A solid
    /// bicho that has one, or is `fixed`, is predicted when a player runs into it.
    pub mass: Option<Mass>,
    /// Other bodies and beams cannot push it.
    pub fixed: bool,
    /// How fast it slows, and its spin too: each falls by about e to this power each second.
    pub drag: Num<0, 30>,
    /// The share of its speed into a wall or a solid body that comes back.
    pub bounce: Share,
    /// Turns its picture, in degrees clockwise.
    pub angle: Degrees,
    /// In degrees a second.
    pub spin: Spin,
    /// With more than 0, glancing blows spin it, and its path bends by this share of its spin.
    pub curve: Share,
    /// What it does to a beam.
    pub beams: Optics,
    /// It lights this far around it in a dark level, in px.
    pub light: Num<0, 2048>,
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
            mass: None,
            fixed: false,
            drag: Num(0.0),
            bounce: Num(1.0),
            angle: Num(0.0),
            spin: Num(0.0),
            curve: Num(0.0),
            beams: Optics::Pass,
            light: Num(0.0),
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

impl Bicho {
    /// Whether it flies straight, and comes off a wall as fast as it met it.
    pub fn keeps_its_speed(&self) -> bool {
        self.walls == Walls::Bounce
            && self.bounce.0 == 1.0
            && self.drag.0 == 0.0
            && self.curve.0 == 0.0
    }
}

/// In degrees a second, clockwise.
pub type Spin = Num<-7200, 7200>;

/// What a tile or a bicho does to a beam that reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Optics {
    #[default]
    Pass,
    Stop,
    /// Off its outline.
    Reflect,
    /// Off a thin mirror through its centre, at this many degrees clockwise: 45 is `\` and -45 is `/`.
    Mirror(Num<-360, 360>),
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
    /// As `Seek`, by the shortest way around solid tiles. It suits bodies that are no larger than a tile.
    Navigate { speed: Speed },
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
    /// With false, the sprite keeps its own colours.
    pub tinted: bool,
    /// Whether others see the player's name over it.
    pub name_tag: bool,
    pub controls: Controls,
    /// It aims at the mouse or with the right stick, apart from how it moves.
    pub aims: bool,
    /// By the name of the action that makes each. 4 at most.
    pub moves: BTreeMap<String, Move>,
    /// It passes over solid tiles.
    pub flies: bool,
    /// A box that walks into a corner by less than this, in px, slides round it.
    pub slide: Num<0, 256>,
    /// Without one, its player sees everything.
    pub sight: Option<Sight>,
    /// It lights this far around it in a dark level, in px.
    pub light: Num<0, 2048>,
    pub mass: Option<Mass>,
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
            tinted: true,
            name_tag: true,
            controls: Controls::Walk,
            aims: false,
            moves: BTreeMap::new(),
            flies: false,
            slide: Num(0.0),
            sight: None,
            light: Num(0.0),
            mass: None,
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
    /// Seen from the side: left and right push, in px/s², with `air` of that off the ground. Gravity acts on it, up to
    /// a speed of `fall`. Down drops through one-way tiles. Give it a jump under `moves`.
    Run {
        push: Speed,
        air: Share,
        fall: Speed,
    },
    /// Seen from above: up drives and down brakes, in px/s²; left and right turn it while it rolls, in degrees a
    /// second. It loses sideways speed by about e to the power of `grip` each second.
    Car {
        push: Speed,
        turn: Degrees,
        grip: Num<0, 60>,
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
    /// Added to the velocity of what it hits, along the beam, in px/s for a mass of 1.
    pub push: Speed,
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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tile {
    pub solid: bool,
    /// For a tile that is not solid: boxes land on its top, and pass through it every other way.
    pub one_way: bool,
    /// Multiplies the grip of what runs or drives on it, and the `drag` of what lies on it. Below 1 walkers skid, and
    /// above 1 they are slowed.
    pub friction: Num<0, 10>,
    /// What it does to a beam. Without this, a solid tile stops one. Sight and light go where beams pass.
    pub beams: Option<Optics>,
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

impl Default for Tile {
    fn default() -> Self {
        Self {
            solid: false,
            one_way: false,
            friction: Num(1.0),
            beams: None,
            sprite: None,
            ceiling: None,
            color: Color::default(),
            outline: None,
            tags: Vec::new(),
        }
    }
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
    /// One line for the shelf, one on how it is played, and a cover of 4:3.
    pub about: String,
    pub controls: String,
    pub picture: Option<Picture>,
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
    /// Players have a pointer, which the mouse or the right stick moves. Firing clicks it.
    pub pointer: bool,
    /// Whether the HUD and the scoreboard show `lives`, and `score`.
    pub shows_lives: bool,
    pub shows_score: bool,
    /// How many bots join a player who starts it alone.
    pub bots: Count<255>,
    /// Keeps it off the shelf.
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

/// Turns a width and an optional height into both.
pub fn extent(size: Length, height: Option<Length>) -> Point {
    Point(Num(size.0), Num(height.unwrap_or(size).0))
}

impl Motion {
    /// For those that steer by themselves.
    pub fn speed_mut(&mut self) -> Option<&mut Speed> {
        match self {
            Self::Seek { speed } | Self::Navigate { speed } | Self::Flee { speed, .. } => {
                Some(speed)
            }
            _ => None,
        }
    }
}
