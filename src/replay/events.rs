//! Events, to and from their records.

use glam::{I16Vec2, IVec2, Vec2};

use super::{
    Fault,
    art::ArtRecorder,
    format::{BeamRecord, EventRecord},
};
use crate::{
    content::{Color, Id, Kind, limits},
    frame::Event,
    world::{Angle, Beam, Outcome, Seat, Slot, units},
};

const MAX_BEAMS: usize = 256;

fn whole(pos: Vec2) -> [i16; 2] {
    pos.round().as_i16vec2().to_array()
}

fn point(pos: [i16; 2]) -> Vec2 {
    I16Vec2::from(pos).as_vec2()
}

fn coarse(angle: Angle) -> u8 {
    let [high, _] = angle.0.wrapping_add(1 << 7).to_be_bytes();
    high
}

fn fine(angle: u8) -> Angle {
    Angle(u16::from_be_bytes([angle, 0]))
}

fn whole_length(length: i32) -> u16 {
    units::px(IVec2::splat(length)).x.round() as u16
}

fn length(px: u16) -> i32 {
    i32::from(px).min(limits::ARENA_PX) * units::PX
}

impl BeamRecord {
    fn of(beam: Beam) -> Self {
        match beam {
            Beam::Line { from, to, width } => Self::Line {
                from: whole(units::px(from)),
                reach: whole(units::px(to).round() - units::px(from).round()),
                width: whole_length(width),
            },
            Beam::Arc {
                from,
                aim,
                range,
                degrees,
            } => Self::Arc {
                from: whole(units::px(from)),
                aim: coarse(aim),
                range: whole_length(range),
                degrees: degrees as u16,
            },
        }
    }

    fn beam(self) -> Beam {
        match self {
            Self::Line { from, reach, width } => Beam::Line {
                from: units::place(point(from)),
                to: units::place(point(from) + point(reach)),
                width: length(width),
            },
            Self::Arc {
                from,
                aim,
                range,
                degrees,
            } => Beam::Arc {
                from: units::place(point(from)),
                aim: fine(aim),
                range: length(range),
                degrees: degrees.into(),
            },
        }
    }
}

impl EventRecord {
    /// Nothing, for an event that is not to be seen or heard.
    pub fn of(event: &Event, art: &mut ArtRecorder) -> Option<Self> {
        Some(match *event {
            Event::Shot {
                seat,
                color,
                ref beams,
                ..
            } => Self::Shot {
                seat: seat.0,
                color: color.0,
                beams: beams.iter().copied().map(BeamRecord::of).collect(),
            },
            Event::Effect {
                effect,
                pos,
                on,
                color,
                aim,
            } => {
                art.include(Kind::Effect, effect.0);
                Self::Effect {
                    effect: effect.0,
                    pos: whole(pos),
                    on: on.map(|slot| slot.0),
                    color: color.0,
                    aim: coarse(aim),
                }
            }
            Event::Sound { sound, pos } => {
                art.include(Kind::Sound, sound.0);
                Self::Sound {
                    sound: sound.0,
                    pos: pos.map(whole),
                }
            }
            Event::Popup {
                ref text,
                pos,
                color,
            } => Self::Popup {
                json: art.describe(text).to_string(),
                pos: whole(pos),
                color: color.0,
            },
            Event::Feed { killer, victim } => Self::Feed {
                killer: killer.map(|seat| seat.0),
                victim: victim.0,
            },
            Event::Hurt(slot) => Self::Hurt(slot.0),
            Event::Ended(_) => Self::Ended,
            Event::Turned { .. } | Event::Began | Event::Marked { .. } | Event::Run { .. } => {
                return None;
            }
        })
    }

    /// `outcome` is that of its tick.
    pub fn event(self, outcome: Outcome) -> Result<Event, Fault> {
        Ok(match self {
            Self::Shot { seat, color, beams } => Event::Shot {
                seat: Seat(seat),
                color: Color(color),
                beams: beams
                    .into_iter()
                    .take(MAX_BEAMS)
                    .map(BeamRecord::beam)
                    .collect(),
                hits: Vec::new(),
            },
            Self::Effect {
                effect,
                pos,
                on,
                color,
                aim,
            } => Event::Effect {
                effect: Id::new(effect),
                pos: point(pos),
                on: on.map(Slot),
                color: Color(color),
                aim: fine(aim),
            },
            Self::Sound { sound, pos } => Event::Sound {
                sound: Id::new(sound),
                pos: pos.map(point),
            },
            Self::Popup { json, pos, color } => Event::Popup {
                text: serde_json::from_str(&json).map_err(Fault::damaged)?,
                pos: point(pos),
                color: Color(color),
            },
            Self::Feed { killer, victim } => Event::Feed {
                killer: killer.map(Seat),
                victim: Seat(victim),
            },
            Self::Hurt(slot) => Event::Hurt(Slot(slot)),
            Self::Ended => Event::Ended(outcome),
        })
    }
}
