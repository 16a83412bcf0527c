//! Firing: what a shot covers, and what it hits as the shooter saw things.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};

use super::{
    Angle, Attachment, Firing, Input, Limit, Muzzle, Properties, Seat, Slot, Tick, World,
    optics::Leg, queries::entry_share, units,
};
use crate::content::{Bicho, Id, Shape, Weapon, WeaponShape};

/// How far back a shot can be judged, in ticks: 400 ms.
pub const MAX_REWIND: u32 = 24;

/// One part of a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beam {
    Line {
        from: IVec2,
        to: IVec2,
        width: i32,
    },
    Arc {
        from: IVec2,
        aim: Angle,
        range: i32,
        degrees: f32,
    },
}

impl Beam {
    /// How far a point is outside the box around it, along the further axis.
    fn clearance(&self, pos: IVec2) -> i64 {
        let (from, to, margin) = match *self {
            Self::Line { from, to, width } => (from, to, width / 2),
            Self::Arc { from, range, .. } => (from, from, range),
        };
        i64::from((from.min(to) - pos).max(pos - from.max(to)).max_element()) - i64::from(margin)
    }
}

/// A player's input with its stamps.
#[derive(Clone, Copy, Debug)]
pub struct StampedInput {
    pub seat: Seat,
    pub input: Input,
    /// The tick at which the player saw their own avatar and ballistic bichos.
    pub tick: Tick,
    /// The tick at which they saw other players and driven bichos.
    pub view: Tick,
}

#[derive(Clone, Debug)]
pub struct Shot {
    pub seat: Seat,
    pub weapon: Id<Weapon>,
    pub pos: IVec2,
    pub aim: Angle,
    pub hits: Vec<Slot>,
    /// For a weapon that pushes: the velocity that it adds to each of those.
    pushes: Vec<IVec2>,
    /// It crossed a bicho that the shooter could not know was gone.
    pub late: bool,
}

/// A projectile as it leaves its weapon.
#[derive(Clone, Copy, Debug)]
pub struct ProjectileLaunch {
    pub kind: Id<Bicho>,
    pub pos: IVec2,
    pub vel: IVec2,
}

impl World {
    /// Whether an input fires a loaded weapon.
    pub fn fires(&self, properties: &Properties, input: &Input) -> bool {
        let Some(weapon) = properties
            .weapon
            .filter(|_| properties.can_fire && !self.pause.is_on)
        else {
            return false;
        };
        let is_pressed = input.pressed & Input::FIRE != 0;
        let is_held = input.held & Input::FIRE != 0;
        is_pressed || (is_held && self.catalog.weapons[weapon].automatic)
    }

    /// What a shot by this avatar from a place would cover now.
    pub fn beams(&self, properties: &Properties, pos: IVec2, aim: Angle) -> Vec<Beam> {
        self.beams_among(properties, Muzzle { pos, aim }, self.tick, |slot| {
            Some(self.body(slot).pos)
        })
    }

    /// The same at another tick. `place` says where each bicho that stops or bends beams is then, if anywhere.
    pub fn beams_among(
        &self,
        properties: &Properties,
        Muzzle { pos, aim }: Muzzle,
        tick: Tick,
        place: impl Fn(Slot) -> Option<IVec2>,
    ) -> Vec<Beam> {
        let obstacle = |slot| Some(self.obstacle(slot, place(slot)?, tick));
        let obstacles: Vec<_> = self
            .optical_bichos()
            .into_iter()
            .filter_map(obstacle)
            .collect();
        let is_straight = obstacles.is_empty() && !self.stage.surfaces.has_optics;
        let far = |way: IVec2| self.stage.cast(pos, pos + way).end;
        let width = properties.beam_width;
        let bent = |directions: &[DVec2], length: i32| {
            let mut lines = Vec::new();
            for direction in directions {
                self.trace(
                    Leg {
                        from: pos,
                        direction: *direction,
                        length: length.into(),
                    },
                    width,
                    &obstacles,
                    &mut lines,
                );
            }
            lines
        };
        match properties
            .weapon
            .map(|weapon| self.catalog.weapons[weapon].shape)
        {
            Some(WeaponShape::Cross { .. }) if is_straight => {
                let line = |axis: IVec2| Beam::Line {
                    from: far(axis * -units::FARTHEST),
                    to: far(axis * units::FARTHEST),
                    width,
                };
                vec![line(IVec2::X), line(IVec2::Y)]
            }
            Some(WeaponShape::Cross { .. }) => bent(
                &[DVec2::NEG_X, DVec2::X, DVec2::NEG_Y, DVec2::Y],
                units::FARTHEST,
            ),
            Some(WeaponShape::Ray { range, .. }) if is_straight => {
                let way = aim.heading() * f64::from(units::length(range.0));
                vec![Beam::Line {
                    from: pos,
                    to: far(units::round(way)),
                    width,
                }]
            }
            Some(WeaponShape::Ray { range, .. }) => bent(&[aim.heading()], units::length(range.0)),
            Some(WeaponShape::Arc { range, angle }) => {
                vec![Beam::Arc {
                    from: pos,
                    aim,
                    range: units::length(range.0),
                    degrees: angle.0,
                }]
            }
            Some(WeaponShape::Trigger | WeaponShape::Projectile { .. }) | None => Vec::new(),
        }
    }

    /// The projectiles of a shot by an avatar at this place and velocity.
    pub fn projectiles(
        &self,
        seat: Seat,
        pos: IVec2,
        vel: IVec2,
        aim: Angle,
    ) -> Vec<ProjectileLaunch> {
        let shape = self
            .properties(seat.slot())
            .weapon
            .map(|weapon| self.catalog.weapons[weapon].shape);
        let Some(WeaponShape::Projectile {
            bicho,
            speed,
            count,
            spread,
            inherit,
        }) = shape
        else {
            return Vec::new();
        };
        let one = |index: u32| {
            let fan = if count.0 > 1 {
                f64::from(index) / f64::from(count.0 - 1) - 0.5
            } else {
                0.0
            };
            let heading = aim.turned(fan * f64::from(spread.0)).heading();
            let muzzle =
                units::round(heading * f64::from(self.body(seat.slot()).half.min_element()) * 0.5);
            let vel =
                heading * f64::from(units::speed(speed.0)) + vel.as_dvec2() * f64::from(inherit.0);
            ProjectileLaunch {
                kind: bicho,
                pos: pos + muzzle,
                vel: units::round(vel),
            }
        };
        (0..count.0).map(one).collect()
    }

    /// Whether a beam overlaps an entity that stands at `pos`.
    #[inline]
    pub fn covers(&self, beam: &Beam, slot: Slot, pos: IVec2) -> bool {
        let half = self.body(slot).half;
        match *beam {
            Beam::Line { from, to, width } if from.x == to.x || from.y == to.y => {
                let margin = if from.y == to.y { IVec2::Y } else { IVec2::X } * (width / 2);
                (pos + half).cmpgt(from.min(to) - margin).all()
                    && (pos - half).cmplt(from.max(to) + margin).all()
            }
            Beam::Line { from, to, width } => {
                entry_share(from, to, pos, half + width / 2, self.shape(slot)).is_some()
            }
            Beam::Arc {
                from,
                aim,
                range,
                degrees,
            } => {
                let way = (pos - from).as_dvec2();
                let edge = |side: f64| {
                    from + units::round(
                        aim.turned(side * f64::from(degrees) / 2.0).heading() * f64::from(range),
                    )
                };
                let within = || {
                    Angle::of(way).degrees_from(aim).abs() <= f64::from(degrees) / 2.0
                        || [-1.0, 1.0].into_iter().any(|side| {
                            entry_share(from, edge(side), pos, half, Shape::Disc).is_some()
                        })
                };
                way.length() < f64::from(range + half.x)
                    && within()
                    && !self.stage.cast(from, pos).is_blocked
            }
        }
    }

    /// The shootable entities that beams overlap. `place` says where each is, or that it is not to be hit.
    pub fn hits(
        &self,
        shooter: Seat,
        beams: &[Beam],
        place: impl Fn(Slot) -> Option<IVec2>,
    ) -> Vec<Slot> {
        let is_hit = |slot: &Slot| {
            place(*slot).is_some_and(|pos| beams.iter().any(|beam| self.covers(beam, *slot, pos)))
        };
        if beams.is_empty() {
            return Vec::new();
        }
        let others = self.everything().filter(|slot| *slot != shooter.slot());
        others
            .filter(is_hit)
            .filter(|slot| self.properties(*slot).shootable)
            .collect()
    }

    /// What beams would hit after some ticks of everything's own motion. Only what can reach them is followed.
    /// `may_follow` is asked before each that must be followed tick by tick, and can cut the search short.
    pub fn future_hits(
        &self,
        shooter: Seat,
        beams: &[Beam],
        ticks: u32,
        may_follow: impl Fn() -> bool,
    ) -> Vec<Slot> {
        self.hits(shooter, beams, |slot| {
            let body = self.body(slot);
            let reaches = |range: i64| {
                beams.iter().any(|beam| {
                    beam.clearance(body.pos) <= range + i64::from(body.half.max_element())
                })
            };
            let is_wanted = self.max_travel(slot, ticks).is_none_or(reaches);
            (is_wanted && (body.class == super::MotionClass::Plain || may_follow()))
                .then(|| self.forecast(slot, ticks))
        })
    }

    /// Fires the weapons that these inputs trigger, and judges every shot against the same state.
    /// `triggers` are those that scripts fire, each with an aim other than the player's.
    pub fn judge_shots(
        &mut self,
        inputs: &[StampedInput],
        triggers: &BTreeMap<Seat, Option<Angle>>,
    ) -> Vec<Shot> {
        const MAX_HITS: usize = 262_144;
        let mut shots = Vec::new();

        let mut hits_left = MAX_HITS;
        let tick = self.tick;
        let input = Input {
            pressed: Input::FIRE,
            ..Input::default()
        };
        let by_scripts = triggers.iter().map(|(seat, aim)| {
            (
                StampedInput {
                    seat: *seat,
                    input,
                    tick,
                    view: tick,
                },
                *aim,
            )
        });
        for (stamped, aim) in inputs
            .iter()
            .map(|stamped| (*stamped, None))
            .chain(by_scripts)
        {
            let Some(mut shot) = self.fire(&stamped, aim) else {
                continue;
            };
            if shot.hits.len() > hits_left {
                shot.hits.truncate(hits_left);
                self.note_limit(Limit::Hits);
            }
            hits_left -= shot.hits.len();
            shots.push(shot);
        }
        for shot in &shots {
            for (slot, push) in shot.hits.iter().zip(&shot.pushes) {
                self.push(*slot, *push);
                // The blow lands where the line from the shooter along the beam passes the centre.
                let lever = (shot.pos - self.body(*slot).pos)
                    .as_dvec2()
                    .reject_from_normalized(push.as_dvec2().normalize_or_zero());
                self.glance(*slot, lever, push.as_dvec2());
            }
        }
        shots
    }

    /// Fires a player's weapon if their input does, and judges the shot as they saw things.
    fn fire(&mut self, stamped: &StampedInput, aim: Option<Angle>) -> Option<Shot> {
        let seat = stamped.seat;
        let slot = seat.slot();
        let pilot = self.pilots[seat.index()];
        let aim = aim.unwrap_or(pilot.aim);
        let properties = self.properties(slot);
        let weapon = properties.weapon?;
        // The stamps are the client's word, so they are held to what is possible.
        let earliest = (self.tick - MAX_REWIND)
            .max(self.entities[slot.index()].born + 1)
            .min(self.tick);
        let tick = stamped.tick.clamp(earliest, self.tick);
        let view = stamped.view.clamp(self.tick - MAX_REWIND, tick);
        if !self.exists(slot) || tick < pilot.loaded_at || !self.fires(properties, &stamped.input) {
            return None;
        }

        let pos = self.place_at(slot, tick);
        let place = |slot: Slot| {
            if view == self.tick {
                Some(self.body(slot).pos)
            } else {
                self.as_seen(slot, seat, tick, view)
            }
        };
        let beams = self.beams_among(properties, Muzzle { pos, aim }, tick, place);
        let hits = if view == self.tick {
            self.hits(seat, &beams, |slot| Some(self.body(slot).pos))
        } else {
            self.hits(seat, &beams, place)
        };
        let push = self.catalog.weapons[weapon].push.0;
        let pushed = hits.iter().filter(|_| push > 0.0);
        let pushes = pushed
            .filter_map(|hit| Some(self.beam_push(push, &beams, pos, *hit, place(*hit)?)))
            .collect();
        let late = self.crosses_a_gone_bicho(&beams, tick, view);
        self.pilots[seat.index()].loaded_at = tick + properties.reload.max(1);
        self.changes.fired.push(Firing {
            seat,
            muzzle: Muzzle { pos, aim },
        });
        Some(Shot {
            seat,
            weapon,
            pos,
            aim,
            hits,
            pushes,
            late,
        })
    }

    /// Whether beams cross a bicho that the shooter still saw, but that has been removed since their `view`.
    fn crosses_a_gone_bicho(&self, beams: &[Beam], tick: Tick, view: Tick) -> bool {
        let mut recent = self
            .freed
            .iter()
            .rev()
            .take_while(|slot| self.entities[slot.index()].gone > view);
        recent.any(|slot| {
            let entity = &self.entities[slot.index()];
            let body = self.body(*slot);
            let seen_at = body.pos + body.vel * tick.since(entity.gone) as i32;
            entity.properties.shootable
                && entity.born <= view
                && beams.iter().any(|beam| self.covers(beam, *slot, seen_at))
        })
    }

    /// Where a shooter saw an entity, if at all.
    fn as_seen(&self, slot: Slot, shooter: Seat, tick: Tick, view: Tick) -> Option<IVec2> {
        let Attachment {
            parent: root,
            offset,
        } = self.root(slot);
        // A client draws other players and driven bichos in the past, and all else at its own tick.
        let delayed = root != shooter.slot() && (root.seat().is_some() || self.body(root).driven);
        let seen = self.entities[slot.index()].born <= view.max(self.scene.started);
        seen.then(|| self.place_at(root, if delayed { view } else { tick }) + offset)
    }
}
