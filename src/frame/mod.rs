//! One instant of a match, as it is shown: what is where, how it looks, and each player's HUD.
//!
//! A [`Frame`] and the [`Event`]s since the last are all that the view draws and sounds. They are plain data, in px and
//! seconds, with no motion and no rules, so that anything can supply them: [`Frame::capture`] does so for a world,
//! and a replay for what it holds.

mod capture;
mod clips;
mod event;

use std::sync::Arc;

pub use capture::{OwnAvatar, Placement, PredictedProjectile};
pub use event::Event;
use glam::Vec2;

use crate::{
    content::{Avatar, Bicho, Catalog, Color, Id, Mode, Picture, Sight, Weapon},
    world::{Angle, Outcome, Player, Scene, Screens, Seat, Slot, Stage},
};

/// What the view shows and plays of the stock game in any match, whatever its frames name.
pub const STOCK_SPRITES: [&str; 3] = ["icon_cross", "spark", "heart"];
pub const STOCK_SOUNDS: [&str; 3] = ["win", "lose", "click"];

pub struct Frame<'a> {
    /// How each type of thing looks and sounds.
    pub catalog: &'a Arc<Catalog>,
    pub scene: &'a Scene,
    pub stage: &'a Stage,
    /// The HUDs, menus and music that scripts have set.
    pub screens: &'a Screens,
    pub outcome: Outcome,
    /// Ticks since the level started, as the rules count them.
    pub age: u32,
    pub is_paused: bool,
    /// The same in seconds, running smoothly, for animation.
    pub seconds: f32,
    /// In the order of their slots.
    pub bichos: Vec<BichoFigure<'a>>,
    /// Projectiles that this machine's players have fired, and the server has yet to confirm. They have no slot.
    pub previews: Vec<BichoFigure<'a>>,
    /// Everyone who has a seat, in join order.
    pub players: Vec<Participant<'a>>,
    /// A local player as they were in their best run. Its guides are that run's shots.
    pub ghost: Option<Participant<'a>>,
}

#[derive(Clone, Debug)]
pub struct BichoFigure<'a> {
    pub slot: Slot,
    /// The type that it appears to be.
    pub kind: Id<Bicho>,
    pub pos: Vec2,
    /// Half of its width and height.
    pub half: Vec2,
    /// Which way it is going. The length means nothing.
    pub heading: Vec2,
    /// Only for one that differs from its type. Most of a crowd do not.
    pub extras: Option<Box<Extras<'a>>>,
}

/// What an entity shows beyond its type.
#[derive(Clone, Debug, Default)]
pub struct Extras<'a> {
    pub sprite: Option<Picture>,
    pub tint: Option<Color>,
    pub aura: Option<Color>,
    pub label: Option<&'a str>,
    pub tether: Option<Tether>,
    /// What carries it, if it is attached.
    pub carrier: Option<Slot>,
    /// Turns its picture.
    pub angle: Angle,
    /// How far it lights a dark level, in px.
    pub light: f32,
    /// Only if it has a bar for it.
    pub health: Option<Health>,
}

/// A line from an entity to a point.
#[derive(Clone, Copy, Debug)]
pub struct Tether {
    pub to: Vec2,
    pub color: Color,
    pub width: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Health {
    pub left: i32,
    pub max: i32,
}

impl Health {
    /// From 0 to 1.
    pub fn share(self) -> f32 {
        (self.left as f32 / self.max.max(1) as f32).clamp(0.0, 1.0)
    }
}

#[derive(Clone, Debug)]
pub struct Participant<'a> {
    pub seat: Seat,
    pub player: &'a Player,
    /// Their own, or their team's.
    pub color: Color,
    /// They play on this machine.
    pub is_local: bool,
    /// Where their avatar is, or last was. It is zero if they have had none.
    pub pos: Vec2,
    pub aim: Angle,
    /// What limits their view.
    pub sight: Option<Sight>,
    /// While they are in the arena.
    pub avatar: Option<AvatarFigure<'a>>,
    /// Since their avatar left the arena, if it has on this level.
    pub seconds_out: Option<f32>,
}

#[derive(Clone, Debug, Default)]
pub struct AvatarFigure<'a> {
    pub kind: Id<Avatar>,
    pub half: Vec2,
    pub extras: Extras<'a>,
    /// Since it was put in the arena.
    pub seconds: f32,
    pub is_moving: bool,
    pub hook: Option<Tether>,
    /// Its player is pushing the stick.
    pub is_steered: bool,
    pub weapon: Option<Id<Weapon>>,
    /// How far the weapon has reloaded, from 0 to 1.
    pub reloaded: f32,
    pub can_fire: bool,
    /// Where a shot would go, or a hook. Only a local player has these.
    pub guides: Vec<Guide>,
}

#[derive(Clone, Copy, Debug)]
pub struct Guide {
    pub from: Vec2,
    pub to: Vec2,
    pub width: f32,
}

/// A box in the arena.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub pos: Vec2,
    pub half: Vec2,
}

impl<'a> Frame<'a> {
    pub fn mode(&self) -> &'a Mode {
        &self.catalog.modes[self.scene.mode]
    }

    pub fn participant(&self, seat: Seat) -> Option<&Participant<'a>> {
        self.players
            .iter()
            .find(|participant| participant.seat == seat)
    }

    /// The players who are in the arena, in join order.
    pub fn avatars(&self) -> impl Iterator<Item = (&Participant<'a>, &AvatarFigure<'a>)> {
        self.players
            .iter()
            .filter_map(|participant| Some((participant, participant.avatar.as_ref()?)))
    }

    /// Where an entity is, if it is in the arena.
    pub fn bounds(&self, slot: Slot) -> Option<Bounds> {
        if let Some(seat) = slot.seat() {
            let participant = self.participant(seat)?;
            return Some(Bounds {
                pos: participant.pos,
                half: participant.avatar.as_ref()?.half,
            });
        }
        let index = self
            .bichos
            .binary_search_by_key(&slot, |bicho| bicho.slot)
            .ok()?;
        Some(Bounds {
            pos: self.bichos[index].pos,
            half: self.bichos[index].half,
        })
    }
}

impl BichoFigure<'_> {
    pub fn sprite(&self, bicho: &Bicho) -> Option<Picture> {
        self.extras
            .as_ref()
            .and_then(|extras| extras.sprite)
            .or(bicho.sprite)
    }

    /// The tint that a script has given it.
    pub fn tint(&self) -> Option<Color> {
        self.extras.as_ref()?.tint
    }
}

impl Participant<'_> {
    /// What their avatar is drawn in.
    pub fn tint(&self) -> Color {
        self.avatar
            .as_ref()
            .and_then(|avatar| avatar.extras.tint)
            .unwrap_or(self.color)
    }
}
