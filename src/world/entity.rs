//! The state of one thing in the arena, and of one player.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::units::{self, Angle, FARTHEST, FASTEST, PX, Tick};
use crate::content::{
    Avatar, Bicho, Catalog, Color, Effect, Id, Motion, Picture, Spin, Sprite, Weapon, WeaponShape,
    extent, limits,
};

/// An entity's place in the world's arrays. The first 256 are the avatars of the seats of the same number.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Slot(pub u32);

impl Slot {
    /// Freed slots rest before they are used again, so there can be more of them than entities.
    pub const COUNT: usize = limits::PLAYERS + 2 * limits::ENTITIES;

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn seat(self) -> Option<Seat> {
        u8::try_from(self.0).ok().map(Seat)
    }
}

/// A player's place in a match.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Seat(pub u8);

impl Seat {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn slot(self) -> Slot {
        Slot(self.0.into())
    }
}

/// Which code moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MotionClass {
    #[default]
    Absent,
    /// It only flies straight and bounces off the edges, which has a fast path.
    Plain,
    General,
}

/// What every tick reads of every entity, kept small and in one array.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub pos: IVec2,
    pub vel: IVec2,
    pub half: IVec2,
    /// A bicho's true type. On a client, its apparent one.
    pub kind: Id<Bicho>,
    pub class: MotionClass,
    /// Something other than its own motion moves it so often that clients are sent its positions.
    pub driven: bool,
    /// Drawing it takes more than its type.
    pub is_customised: bool,
    /// How many times in close succession something has moved it, and when that last was.
    pub(super) streak: u8,
    pub(super) moved_at: Tick,
    /// Its [`Dirty`](super::Dirty) bits on this tick.
    pub(super) dirty: u32,
}

impl Body {
    #[inline]
    pub fn exists(&self) -> bool {
        self.class != MotionClass::Absent
    }
}

/// The part of an avatar's motion that a bicho lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pilot {
    pub stick: [i8; 2],
    pub aim: Angle,
    /// What is left of pushes on a walker.
    pub drift: IVec2,
    pub loaded_at: Tick,
    pub moves: super::MoveState,
}

/// An entity is carried by another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub parent: Slot,
    pub offset: IVec2,
}

impl Attachment {
    /// The most links in a chain of them.
    pub const MAX_CHAIN: usize = 8;
}

/// An impulse that is still to come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kick {
    pub at: Tick,
    pub vel: IVec2,
}

/// For a while, an entity moves straight toward a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    pub to: IVec2,
    pub speed: i32,
    pub from: Tick,
    pub until: Tick,
}

/// A line that is drawn to another entity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub to: Slot,
    pub color: Color,
    pub width: u8,
}

/// How an entity is turned. Its angle and spin at any later tick follow from this and its drag, so it is sent once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rotation {
    pub angle: Angle,
    /// In degrees a second.
    pub spin: Spin,
    /// In ticks of play: see [`World::age`](super::World::age).
    pub since: u32,
}

/// An animation that a script has chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayingClip {
    pub name: Box<str>,
    pub since: Tick,
}

/// Declares a struct whose fields are replicated one by one, and an enum that holds any one of them.
macro_rules! replicated {
    ($(#[$doc:meta])* $name:ident, $one:ident { $($(#[$about:meta])* $variant:ident $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $($(#[$about])* pub $field: $type,)* }

        /// One field, with its value.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum $one { $($variant($type),)* }

        impl $name {
            /// Sets a field, and returns its bit if that changed it.
            pub(super) fn set(&mut self, one: $one) -> u32 {
                enum Bit { $($variant,)* }
                match one {
                    $($one::$variant(value) if self.$field != value => {
                        self.$field = value;
                        1 << Bit::$variant as u32
                    })*
                    _ => 0,
                }
            }

            /// The bits of the fields that differ from `other`'s.
            pub fn differences(&self, other: &Self) -> u32 {
                let differ = [$(self.$field != other.$field,)*];
                differ.iter().rev().fold(0, |bits, differs| bits << 1 | u32::from(*differs))
            }

            /// The fields whose bits are set.
            pub fn select(&self, bits: u32) -> Vec<$one> {
                let readers: &[fn(&Self) -> $one] = &[$(|all| $one::$variant(Clone::clone(&all.$field)),)*];
                (0..readers.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| readers[bit](self)).collect()
            }
        }
    };
}

replicated! {
    /// What clients know of an entity, beside its motion.
    Properties, Property {
        Size size: IVec2,
        Motion motion: Motion,
        /// The centre of an orbit.
        Anchor anchor: IVec2,
        Sprite sprite: Option<Picture>,
        Tint tint: Option<Color>,
        Aura aura: Option<Color>,
        Label label: Option<Box<str>>,
        Shootable shootable: bool,
        Health health: i32,
        MaxHealth max_health: i32,
        Attachment attachment: Option<Attachment>,
        Line line: Option<Line>,
        Pull pull: Option<Pull>,
        Kick kick: Option<Kick>,
        Owner owner: Option<Seat>,
        Weapon weapon: Option<Id<Weapon>>,
        Speed speed: i32,
        /// In ticks.
        Reload reload: u32,
        BeamWidth beam_width: i32,
        CanMove can_move: bool,
        CanFire can_fire: bool,
        Rotation rotation: Rotation,
        /// In px.
        Light light: u16,
        Clip clip: Option<PlayingClip>,
    }
}

impl Properties {
    pub fn of_bicho(bicho: &Bicho) -> Self {
        let health = bicho.health.0 as i32;
        let size = units::place(extent(bicho.size, bicho.height).px());
        Self {
            size,
            motion: bicho.motion,
            shootable: bicho.shootable,
            rotation: Rotation {
                angle: Angle::from_degrees(bicho.angle.0.into()),
                spin: bicho.spin,
                since: 0,
            },
            light: bicho.light.0 as u16,
            health,
            max_health: health,
            ..Self::default()
        }
    }

    pub fn of_avatar(avatar: &Avatar, catalog: &Catalog) -> Self {
        let health = avatar.health.0 as i32;
        let mut properties = Self {
            size: units::place(extent(avatar.size, avatar.height).px()),
            speed: units::speed(avatar.speed.0),
            shootable: true,
            can_move: true,
            can_fire: true,
            light: avatar.light.0 as u16,
            health,
            max_health: health,
            ..Self::default()
        };
        for one in Self::of_weapon(avatar.weapon, catalog) {
            properties.set(one);
        }
        properties
    }

    /// Whether nothing but walls changes its velocity, between one tick's motion and the next.
    pub(super) fn is_coasting(&self) -> bool {
        let straight = matches!(
            self.motion,
            Motion::Bounce | Motion::Seek { .. } | Motion::Navigate { .. } | Motion::Flee { .. }
        );
        straight && self.attachment.is_none() && self.pull.is_none() && self.kick.is_none()
    }

    /// The fields that a weapon decides.
    pub fn of_weapon(weapon: Option<Id<Weapon>>, catalog: &Catalog) -> [Property; 3] {
        let def = weapon.map(|weapon| &catalog.weapons[weapon]);
        let width = match def.map(|def| def.shape) {
            Some(WeaponShape::Cross { width } | WeaponShape::Ray { width, .. }) => {
                units::length(width.0)
            }
            Some(
                WeaponShape::Trigger | WeaponShape::Arc { .. } | WeaponShape::Projectile { .. },
            )
            | None => 0,
        };
        [
            Property::Weapon(weapon),
            Property::Reload(def.map_or(0, |def| units::ticks(def.reload.0))),
            Property::BeamWidth(width),
        ]
    }
}

impl Property {
    /// The same, within the range that motion can compute with.
    pub(super) fn bounded(self) -> Self {
        let longest = limits::ARENA_PX * PX;
        match self {
            Self::Size(size) => Self::Size(size.clamp(IVec2::splat(PX), IVec2::splat(longest))),
            Self::Anchor(anchor) => Self::Anchor(units::within(anchor, FARTHEST)),
            Self::Attachment(Some(Attachment { parent, offset })) => {
                Self::Attachment(Some(Attachment {
                    parent,
                    offset: units::within(offset, FARTHEST),
                }))
            }
            Self::Pull(Some(pull)) => Self::Pull(Some(Pull {
                to: units::within(pull.to, FARTHEST),
                speed: pull.speed.clamp(0, FASTEST),
                ..pull
            })),
            Self::Kick(Some(Kick { at, vel })) => Self::Kick(Some(Kick {
                at,
                vel: units::within(vel, FASTEST),
            })),
            Self::Speed(speed) => Self::Speed(speed.clamp(0, FASTEST)),
            Self::BeamWidth(width) => Self::BeamWidth(width.clamp(0, longest)),
            other => other,
        }
    }
}

/// What a seeking or fleeing bicho heeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Target {
    #[default]
    NearestPlayer,
    Entity {
        slot: Slot,
        id: u32,
    },
    Point(IVec2),
}

/// The rest of an entity.
#[derive(Clone, Debug, Default)]
pub struct Entity {
    /// Unique in the match. An avatar has its player's.
    pub id: u32,
    /// The avatar, or the type of bicho, that clients see.
    pub shown: u16,
    pub born: Tick,
    /// When it left the arena, if it has.
    pub gone: Tick,
    pub target: Target,
    /// Clients do not have it.
    pub seen_by: super::Audience,
    pub properties: Properties,
}

replicated! {
    /// What clients know of a player.
    Player, Stat {
        /// 0 for an empty seat. It rises in join order.
        Id id: u32,
        Name name: String,
        /// Among `Color::NAMED`.
        Color color: u8,
        Icon icon: Option<Id<Sprite>>,
        /// These two are looks that medals have unlocked.
        Trail trail: Option<Id<Effect>>,
        Beam beam: Option<Color>,
        Bot bot: bool,
        /// In the match, as against spectating.
        Playing playing: bool,
        /// Among the mode's teams.
        Team team: Option<u8>,
        Lives lives: i32,
        Score score: i32,
        /// In milliseconds.
        Ping ping: u16,
    }
}

impl Player {
    pub fn named_color(&self) -> (&'static str, Color) {
        Color::NAMED[usize::from(self.color) % Color::NAMED.len()]
    }
}
