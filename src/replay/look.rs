//! How an entity looks, between a frame's figures and a replay's attributes.

use glam::{UVec2, Vec2};

use super::format::{Attribute, Rgba, flag};
use crate::{
    content::{Color, Id, Picture, limits},
    frame::{BichoFigure, Extras, Health, Participant, Tether},
    world::{Angle, Slot, units},
};

/// In a px, of an entity's size.
const SIZE_STEPS: f32 = 16.0;
const MAX_LIGHT: u16 = 2048;

/// Declares [`Look`], with a field for each kind of [`Attribute`].
macro_rules! look {
    ($($variant:ident $field:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub(super) struct Look { $(pub $field: $type,)* }

        impl Look {
            pub fn set(&mut self, attribute: Attribute) {
                match attribute { $(Attribute::$variant(value) => self.$field = value,)* }
            }

            /// What makes `old` into this.
            pub fn changes_from(&self, old: &Self) -> Vec<Attribute> {
                let mut changes = Vec::new();
                $(if self.$field != old.$field {
                    changes.push(Attribute::$variant(Clone::clone(&self.$field)));
                })*
                changes
            }
        }
    };
}

look! {
    Kind kind: u16,
    Flags flags: u8,
    Half half: [u32; 2],
    Sprite sprite: Option<(u16, Option<u16>)>,
    Tint tint: Option<Rgba>,
    Aura aura: Option<Rgba>,
    Label label: Option<String>,
    Light light: u16,
    Health health: Option<(i32, i32)>,
    Tether tether: Option<(Rgba, u8)>,
    Hook hook: Option<(Rgba, u8)>,
    Weapon weapon: Option<u16>,
    Color color: Rgba,
    Since since: Option<u32>,
    Carrier carrier: Option<u32>,
}

fn flag_if(is_set: bool, bit: u8) -> u8 {
    if is_set { bit } else { 0 }
}

fn line_style(line: Tether) -> (Rgba, u8) {
    (line.color.0, line.width as u8)
}

pub(super) fn line_to(to: Vec2, (color, width): (Rgba, u8)) -> Tether {
    Tether {
        to,
        color: Color(color),
        width: width.into(),
    }
}

fn in_size_steps(half: Vec2) -> [u32; 2] {
    (half * SIZE_STEPS + 0.5).as_uvec2().to_array()
}

impl Look {
    fn of_extras(extras: &Extras) -> Self {
        Self {
            sprite: extras
                .sprite
                .map(|picture| (picture.sprite.0, picture.cell)),
            tint: extras.tint.map(|color| color.0),
            aura: extras.aura.map(|color| color.0),
            label: extras.label.map(str::to_owned),
            light: extras.light as u16,
            health: extras.health.map(|health| (health.left, health.max)),
            tether: extras.tether.map(line_style),
            ..Self::default()
        }
    }

    #[inline]
    pub fn of_bicho(figure: &BichoFigure) -> Self {
        Self {
            kind: figure.kind.0,
            flags: flag::IN_ARENA
                | flag_if(figure.heading.x < 0.0, flag::FACES_LEFT)
                | flag_if(figure.extras.is_some(), flag::HAS_EXTRAS),
            half: in_size_steps(figure.half),
            ..figure
                .extras
                .as_deref()
                .map(Self::of_extras)
                .unwrap_or_default()
        }
    }

    /// `now` is in ticks since the level began.
    pub fn of_participant(participant: &Participant, now: u32, old: &Self) -> Self {
        let own = flag_if(participant.is_local, flag::OWN);
        let was_in_arena = old.has(flag::IN_ARENA);
        let since = |seconds: f32, goes_on: bool| {
            let tick = now.saturating_sub(units::ticks(seconds));
            // Seconds are rounded, and more so as they grow.
            let is_same = |old: &u32| goes_on && old.abs_diff(tick) <= 1;
            old.since.filter(is_same).unwrap_or(tick)
        };
        let Some(avatar) = &participant.avatar else {
            return Self {
                flags: own,
                color: participant.color.0,
                since: participant
                    .seconds_out
                    .map(|seconds| since(seconds, !was_in_arena)),
                // What is not shown stays, as it will mostly be the same on their return.
                ..old.clone()
            };
        };
        Self {
            kind: avatar.kind.0,
            flags: own
                | flag::IN_ARENA
                | flag_if(avatar.is_moving, flag::MOVING)
                | flag_if(avatar.is_steered, flag::STEERED)
                | flag_if(avatar.can_fire, flag::CAN_FIRE),
            half: in_size_steps(avatar.half),
            hook: avatar.hook.map(line_style),
            weapon: avatar.weapon.map(|weapon| weapon.0),
            color: participant.color.0,
            since: Some(since(avatar.seconds, was_in_arena)),
            ..Self::of_extras(&avatar.extras)
        }
    }

    pub fn has(&self, bit: u8) -> bool {
        self.flags & bit != 0
    }

    pub fn half_size(&self) -> Vec2 {
        let half = UVec2::from(self.half).as_vec2() / SIZE_STEPS;
        half.min(Vec2::splat(limits::ARENA_PX as f32))
    }

    pub fn extras(&self, angle: Angle, tether_end: Vec2) -> Extras<'_> {
        Extras {
            sprite: self.sprite.map(|(sprite, cell)| Picture {
                sprite: Id::new(sprite),
                cell,
            }),
            tint: self.tint.map(Color),
            aura: self.aura.map(Color),
            label: self.label.as_deref(),
            tether: self.tether.map(|style| line_to(tether_end, style)),
            carrier: self.carrier.map(Slot),
            angle,
            light: self.light.min(MAX_LIGHT).into(),
            health: self.health.map(|(left, max)| Health { left, max }),
        }
    }
}
