//! Beams among things that stop them or bend them.

use glam::{DVec2, IVec2};

use super::{Angle, Beam, Slot, Tick, World, queries::entry_share, units};
use crate::content::{Optics, Shape};

/// A beam ends after this many.
const MAX_BENDS: usize = 8;
/// After a bend a beam starts this far on, so that it does not meet the same surface again.
const CLEARANCE: f64 = units::PX as f64 / 16.0;
/// A beam goes this far into a bicho that stops it, so that it hits.
const PENETRATION: f64 = 2.0 * units::PX as f64;

/// A tile or a bicho, where a beam may meet it.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    centre: IVec2,
    half: IVec2,
    shape: Shape,
    optics: Optics,
    /// Turns its mirror.
    angle: Angle,
}

/// Where a beam meets an obstacle.
struct Meeting {
    /// Of the way.
    share: f64,
    /// With none, the beam stops.
    normal: Option<DVec2>,
}

impl Obstacle {
    fn meet(&self, from: IVec2, to: IVec2) -> Option<Meeting> {
        let way = (to - from).as_dvec2();
        let origin = (from - self.centre).as_dvec2();
        let half = self.half.as_dvec2();
        if let Optics::Mirror(degrees) = self.optics {
            let along = self.angle.turned(degrees.0.into()).heading();
            let share = -origin.dot(along.perp()) / way.dot(along.perp());
            let point = origin + way * share;
            let is_on_it = match self.shape {
                Shape::Box => point.abs().cmple(half).all(),
                Shape::Disc => point.length() <= half.x,
            };
            return (share > 0.0 && share < 1.0 && is_on_it).then_some(Meeting {
                share,
                normal: Some(along.perp()),
            });
        }
        let share = entry_share(from, to, self.centre, self.half, self.shape)?;
        let point = (origin + way * share) / half;
        let normal = match self.shape {
            Shape::Disc => point.normalize_or_zero(),
            Shape::Box if point.x.abs() > point.y.abs() => DVec2::X,
            Shape::Box => DVec2::Y,
        };
        Some(Meeting {
            share,
            normal: (self.optics == Optics::Reflect).then_some(normal),
        })
    }
}

impl World {
    /// The bichos that do something to beams.
    pub(super) fn optical_bichos(&self) -> Vec<Slot> {
        let types = &self.catalog.bichos;
        if self
            .census()
            .all(|(kind, _)| types[kind].beams == Optics::Pass)
        {
            return Vec::new();
        }
        let slots = (0..self.bodies.len() as u32).map(Slot);
        slots
            .filter(|slot| {
                slot.seat().is_none()
                    && self.exists(*slot)
                    && self.shown(*slot).beams != Optics::Pass
            })
            .collect()
    }

    pub(super) fn obstacle(&self, slot: Slot, centre: IVec2, tick: Tick) -> Obstacle {
        let bicho = self.shown(slot);
        Obstacle {
            centre,
            half: self.body(slot).half,
            shape: bicho.shape,
            optics: bicho.beams,
            angle: self.rotation(slot, tick).angle,
        }
    }

    /// Follows one beam through its bends, and adds a line for each leg.
    pub(super) fn trace(&self, beam: Leg, width: i32, bichos: &[Obstacle], lines: &mut Vec<Beam>) {
        let Leg {
            mut from,
            mut direction,
            mut length,
        } = beam;
        for _ in 0..=MAX_BENDS {
            let start = from + units::round(direction * CLEARANCE);
            let (end, meeting) =
                self.first_meeting(start, start + units::round(direction * length), bichos);
            lines.push(Beam::Line {
                from,
                to: end,
                width,
            });
            let Some(normal) = meeting.and_then(|meeting| meeting.normal) else {
                return;
            };
            length -= (end - from).as_dvec2().length();
            from = end;
            direction = direction.reflect(normal);
            // A beam that leaves a diagonal mirror along an axis stays exactly on it.
            direction = DVec2::select(
                direction.abs().cmplt(DVec2::splat(1e-6)),
                DVec2::ZERO,
                direction,
            );
        }
    }

    /// Where a straight leg ends, and what it has met there, unless that is the arena's edge or its own length.
    fn first_meeting(
        &self,
        from: IVec2,
        to: IVec2,
        bichos: &[Obstacle],
    ) -> (IVec2, Option<Meeting>) {
        let stage = &self.stage;
        let way = (to - from).as_dvec2();
        let mut first: Option<Meeting> = None;
        let ray = stage.cast_until(from, to, |square| {
            let optics = stage.surface(square).optics;
            if optics != Optics::Pass {
                let tile = Obstacle {
                    centre: stage.centre(square),
                    half: IVec2::splat(stage.tile / 2),
                    shape: Shape::Box,
                    optics,
                    angle: Angle::RIGHT,
                };
                first = tile.meet(from, to);
            }
            // A beam that runs exactly along a wall's side does not enter it, and is stopped all the same.
            first.is_some() || optics == Optics::Stop
        });
        let to_wall = (ray.end - from).as_dvec2().length() / way.length();
        let mut nearest = first.as_ref().map_or(to_wall, |meeting| meeting.share);
        let mut depth = 0.0;
        for bicho in bichos {
            // What the beam starts in does not hold it.
            if let Some(meeting) = bicho
                .meet(from, to)
                .filter(|meeting| meeting.share > 0.0 && meeting.share < nearest)
            {
                nearest = meeting.share;
                depth = if meeting.normal.is_none() {
                    PENETRATION
                } else {
                    0.0
                };
                first = Some(meeting);
            }
        }
        match first {
            Some(meeting) => (
                from + units::round(way * meeting.share + way.normalize_or_zero() * depth),
                Some(meeting),
            ),
            None => (ray.end, None),
        }
    }
}

/// A beam as it leaves the weapon.
pub(super) struct Leg {
    pub from: IVec2,
    /// Of length 1.
    pub direction: DVec2,
    pub length: f64,
}
