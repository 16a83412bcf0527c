//! Passing things to show and to sound.

use glam::{IVec2, Vec2};

use crate::{
    content::{Color, Effect, Id, Sound},
    world::{
        Angle, Beam, Changes, Cue, Dirty, Muzzle, Outcome, Seat, Slot, Spot, Text, Winner, World,
        units,
    },
};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// `hits` is what the shooter's own screen showed it to hit, and is empty for others' shots.
    Shot {
        seat: Seat,
        color: Color,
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
    Sound {
        sound: Id<Sound>,
        pos: Option<Vec2>,
    },
    Popup {
        text: Text,
        pos: Vec2,
        color: Color,
    },
    Feed {
        killer: Option<Seat>,
        victim: Seat,
    },
    /// An entity lost health.
    Hurt(Slot),
    /// One of this client's avatars was put in the arena, or turned by the rules.
    Turned {
        seat: Seat,
        aim: Angle,
    },
    Ended(Outcome),
    /// A level has begun, or has been joined.
    Began,
    /// A script has marked this moment, with whom to watch.
    Marked {
        text: Text,
        seat: Option<Seat>,
    },
    /// A player's timed run has begun or been finished, at this age of the level.
    Run {
        seat: Seat,
        is_finished: bool,
        age: u32,
    },
}

impl Event {
    /// A shot, and its weapon's effect.
    pub fn of_shot(world: &World, seat: Seat, muzzle: Muzzle, hits: Vec<Slot>) -> Vec<Self> {
        let beams = world.beams(&armed_properties(world, seat), muzzle.pos, muzzle.aim);
        Self::of_beams(world, seat, muzzle, beams, hits)
    }

    /// The same for a shot whose beams are known.
    pub fn of_beams(
        world: &World,
        seat: Seat,
        muzzle: Muzzle,
        beams: Vec<Beam>,
        hits: Vec<Slot>,
    ) -> Vec<Self> {
        let Some(weapon) = armed_properties(world, seat).weapon else {
            return Vec::new();
        };
        let weapon = &world.catalog.weapons[weapon];
        let color = world.color_of(seat);
        // In a team, a beam's colour says whose side it is on.
        let own_beam = world.players[seat.index()]
            .beam
            .filter(|_| world.team_of(seat).is_none());
        let mut events = vec![Self::Shot {
            seat,
            color: weapon.color.or(own_beam).unwrap_or(color),
            beams,
            hits,
        }];
        if let Some(effect) = weapon.effect {
            events.push(Self::Effect {
                effect,
                pos: units::px(muzzle.pos),
                on: None,
                color,
                aim: muzzle.aim,
            });
        }
        events
    }

    /// The effects of the moves whose bits are set, for an avatar at a place.
    pub fn of_moves(
        world: &World,
        seat: Seat,
        started: u8,
        pos: IVec2,
    ) -> impl Iterator<Item = Self> {
        let effects = world
            .avatar(seat)
            .moves_in(started)
            .filter_map(|(_, one)| one.effect);
        effects.map(move |effect| Self::Effect {
            effect,
            pos: units::px(pos),
            on: None,
            color: world.color_of(seat),
            aim: world.pilots[seat.index()].aim,
        })
    }

    pub fn of_death(world: &World, slot: Slot, pos: IVec2) -> Option<Self> {
        Some(Self::Effect {
            effect: world.death_effect(slot)?,
            pos: units::px(pos),
            on: None,
            color: world.effect_color(slot),
            aim: Angle::of(world.body(slot).vel.as_dvec2()),
        })
    }

    pub fn of_cue(world: &World, cue: Cue) -> Option<Self> {
        Some(match cue {
            Cue::Effect {
                effect,
                spot: Spot::At(pos),
                color,
            } => Self::Effect {
                effect,
                pos: pos.as_vec2(),
                on: None,
                color: color.unwrap_or_default(),
                aim: Angle::RIGHT,
            },
            Cue::Effect {
                effect,
                spot: Spot::On(slot),
                color,
            } => Self::Effect {
                effect,
                pos: units::px(world.bodies.get(slot.index())?.pos),
                on: Some(slot),
                color: color.unwrap_or(world.effect_color(slot)),
                aim: world
                    .pilots
                    .get(slot.index())
                    .map_or(Angle::RIGHT, |pilot| pilot.aim),
            },
            Cue::Sound { sound, pos } => Self::Sound {
                sound,
                pos: pos.map(|pos| pos.as_vec2()),
            },
            Cue::Popup { text, pos, color } => Self::Popup {
                text,
                pos: pos.as_vec2(),
                color,
            },
            Cue::Feed { killer, victim } => Self::Feed { killer, victim },
            Cue::Mark { text, seat } => Self::Marked { text, seat },
            Cue::Run { seat, is_finished } => Self::Run {
                seat,
                is_finished,
                age: world.age(),
            },
        })
    }

    /// A campaign's level is a run, from its start to a win without help. This is its start or its finish, if the
    /// world has just come to either.
    pub fn of_campaign_run(world: &World, seat: Seat) -> Option<Self> {
        /// Someone who comes later than this has not played it all.
        const LATEST_START: u32 = 30;
        let campaigns = &world.catalog.campaigns.all;
        let is_in_campaign = campaigns
            .iter()
            .any(|campaign| campaign.levels.contains(&world.scene.level));
        if !is_in_campaign || !world.players[seat.index()].playing {
            return None;
        }
        let (is_finished, age) = match world.outcome {
            Outcome::Running if world.age() <= LATEST_START => (false, 0),
            Outcome::Won(Winner::Everyone) => (true, world.age()),
            _ => return None,
        };
        Some(Self::Run {
            seat,
            is_finished,
            age,
        })
    }

    /// What a tick of a match that is watched directly, with no client, gives to see.
    pub fn of_tick(world: &World, changes: &Changes) -> Vec<Self> {
        let mut events: Vec<Self> = changes.hurt.iter().copied().map(Self::Hurt).collect();
        for firing in &changes.fired {
            events.extend(Self::of_shot(world, firing.seat, firing.muzzle, Vec::new()));
        }
        for seat in changes.moved.iter().copied() {
            let started = world.pilots[seat.index()].moves.started;
            events.extend(Self::of_moves(
                world,
                seat,
                started,
                world.body(seat.slot()).pos,
            ));
        }
        for change in changes
            .entities
            .iter()
            .filter(|change| change.has(Dirty::DIED))
        {
            events.extend(Self::of_death(
                world,
                change.slot,
                world.body(change.slot).pos,
            ));
        }
        events.extend(
            changes
                .cues
                .iter()
                .filter_map(|cue| Self::of_cue(world, cue.clone())),
        );
        if changes.outcome {
            events.push(Self::Ended(world.outcome));
        }
        events
    }
}

/// A shooter who is out of range is taken to have the mode's weapon.
fn armed_properties(world: &World, seat: Seat) -> crate::world::Properties {
    let known = world.properties(seat.slot());
    if known.weapon.is_some() {
        return known.clone();
    }
    world.default_properties(seat.slot(), world.mode().avatar.unwrap_or_default().0)
}
