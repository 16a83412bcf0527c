//! Passing things to show and to sound.

use glam::{IVec2, Vec2};

use crate::{
    content::{Color, Effect, Id, Sound, Weapon},
    world::{Angle, Beam, Changes, Cue, Dirty, Outcome, Seat, Slot, Spot, Text, World, units},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// `hits` is what the shooter's own screen showed it to hit, and is empty for others' shots.
    Shot {
        seat: Seat,
        weapon: Id<Weapon>,
        beams: Vec<Beam>,
        hits: Vec<Slot>,
    },
    /// With the entity that it is on, if any.
    Effect {
        effect: Id<Effect>,
        pos: Vec2,
        on: Option<Slot>,
        color: Color,
        aim: Angle,
    },
    Sound(Id<Sound>, Option<Vec2>),
    Popup(Text, Vec2, Color),
    Feed {
        killer: Option<Seat>,
        victim: Seat,
    },
    /// An entity lost health.
    Hurt(Slot),
    /// One of this client's avatars was put in the arena, or turned by the rules.
    Turned(Seat, Angle),
    Ended(Outcome),
    /// A level has begun, or has been joined.
    Began,
}

impl Event {
    /// A shot, and its weapon's effect.
    pub(super) fn shot(
        world: &World,
        seat: Seat,
        pos: IVec2,
        aim: Angle,
        hits: Vec<Slot>,
    ) -> impl Iterator<Item = Self> + use<> {
        // A shooter who is out of sight is taken to have the mode's weapon.
        let usual =
            world.default_traits(seat.slot(), world.catalog.modes[world.scene.mode].avatar.unwrap_or_default().0);
        let traits = Some(world.traits(seat.slot())).filter(|traits| traits.weapon.is_some()).unwrap_or(&usual);
        let flash = traits.weapon.and_then(|weapon| world.catalog.weapons[weapon].effect);
        let flash = flash.map(|effect| Self::Effect {
            effect,
            pos: units::px(pos),
            on: None,
            color: world.color_of(seat),
            aim,
        });
        traits
            .weapon
            .map(|weapon| Self::Shot { seat, weapon, beams: world.beams(traits, pos, aim), hits })
            .into_iter()
            .chain(flash)
    }

    pub(super) fn death(world: &World, slot: Slot, pos: IVec2) -> Option<Self> {
        let aim = Angle::of(world.body(slot).vel.as_dvec2());
        Some(Self::Effect {
            effect: world.death_effect(slot)?,
            pos: units::px(pos),
            on: None,
            color: world.hue(slot),
            aim,
        })
    }

    pub(super) fn cue(world: &World, cue: Cue) -> Option<Self> {
        Some(match cue {
            Cue::Effect(effect, Spot::At(pos), color) => {
                Self::Effect { effect, pos: pos.as_vec2(), on: None, color: color.unwrap_or_default(), aim: Angle(0) }
            }
            Cue::Effect(effect, Spot::On(slot), color) => {
                let (pos, aim) = (
                    units::px(world.bodies.get(slot.index())?.pos),
                    world.pilots.get(slot.index()).map_or(Angle(0), |pilot| pilot.aim),
                );
                Self::Effect { effect, pos, on: Some(slot), color: color.unwrap_or(world.hue(slot)), aim }
            }
            Cue::Sound(sound, pos) => Self::Sound(sound, pos.map(|pos| pos.as_vec2())),
            Cue::Popup(text, pos, color) => Self::Popup(text, pos.as_vec2(), color),
            Cue::Feed { killer, victim } => Self::Feed { killer, victim },
        })
    }

    /// What a tick of a match that is watched directly, with no client, gives to see.
    pub fn all_of(world: &World, changes: Changes) -> Vec<Self> {
        let shots = changes.fired.iter().flat_map(|(seat, pos, aim)| Self::shot(world, *seat, *pos, *aim, Vec::new()));
        let dead = changes.entities.iter().filter(|(_, bits)| bits & Dirty::DIED != 0);
        let deaths = dead.filter_map(|(slot, _)| Self::death(world, *slot, world.body(*slot).pos));
        let cues = changes.cues.into_iter().filter_map(|cue| Self::cue(world, cue));
        shots.chain(deaths).chain(cues).chain(changes.outcome.then_some(Self::Ended(world.outcome))).collect()
    }
}
