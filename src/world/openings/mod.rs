//! Look-ahead: when and where a cross shot hits a set of bichos that is worth hitting.

mod bent;

use std::{
    collections::{BTreeMap, hash_map::Entry},
    ops::Range,
};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    Beam, Properties, Seat, Slot, Tick, World, units,
    walls::{X, Y},
};

/// Ticks between the moments that are tried.
const STRIDE: usize = 3;
/// Paths are followed this many ticks past the span, to see how long its last openings stay good.
const OVERRUN: usize = 120;
/// A run of moments with the same hits counts as one opening for this many ticks, and its best is among the first few.
const RUN_TICKS: usize = 90;
const RUN_EARLY_TICKS: usize = 30;
/// How many candidates are tried against the walls, for each opening that is wanted.
const TRIES_PER_OPENING: usize = 50;

#[derive(Clone, Debug)]
pub struct OpeningQuery {
    /// Those past [`Self::MAX_BICHOS`] are ignored.
    pub bichos: Vec<Slot>,
    /// In ticks from now.
    pub span: Range<u32>,
    /// The ticks for which a shot from one spot must stay good.
    pub open: u32,
    pub at_least: f64,
    /// The shooter's size, speed and beam.
    pub shooter: Properties,
    /// Keeps to spots that this avatar can reach in time.
    pub from: Option<Seat>,
    pub limit: usize,
}

impl OpeningQuery {
    /// A set of them is the bits of a `u64`.
    pub const MAX_BICHOS: usize = 64;
}

/// A shot from `pos` on any tick from `first` to `last` hits exactly `hits`.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    pub pos: IVec2,
    pub first: Tick,
    pub last: Tick,
    pub hits: Vec<Slot>,
    pub rating: f64,
}

/// A stretch of one axis from which a beam hits the `sure` bichos throughout a window, and at most the `maybe` ones.
#[derive(Clone, Copy, Debug)]
struct Lane {
    low: i32,
    high: i32,
    sure: u64,
    maybe: u64,
}

/// A place on an axis where bichos begin or cease to be hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct LaneEdge {
    place: i32,
    toggles_sure: u64,
    toggles_maybe: u64,
}

/// An opening, unless walls are in the way.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// The bichos that it hits.
    set: u64,
    rating: f64,
    /// When its run of consecutive moments began, and was last seen.
    began: usize,
    seen: usize,
    /// The run's roomiest moment, and its lanes.
    at: usize,
    lanes: [Lane; 2],
}

impl Candidate {
    fn room(&self) -> i32 {
        self.lanes
            .iter()
            .map(|lane| lane.high - lane.low)
            .min()
            .unwrap_or(0)
    }
}

impl World {
    /// Asks for winning shots that stay open for a quarter of a second, in the next 20 s, among all shootable bichos.
    pub fn opening_query(&self) -> OpeningQuery {
        let avatar = self.catalog.modes[self.scene.mode]
            .avatar
            .unwrap_or_default();
        OpeningQuery {
            bichos: self
                .bichos()
                .filter(|slot| self.properties(*slot).shootable)
                .collect(),
            span: 0..units::ticks(20.0),
            open: units::ticks(0.25),
            at_least: 1.0,
            shooter: Properties::of_avatar(&self.catalog.avatars[avatar], &self.catalog),
            from: None,
            limit: 16,
        }
    }

    /// A world with only the avatars and copies of these bichos, and the copies' slots, which are consecutive.
    pub fn excerpt(&self, bichos: &[Slot]) -> (Self, Vec<Slot>) {
        let seats = self.pilots.len();
        let mut slots: Vec<Slot> = (0..seats as u32)
            .map(Slot)
            .chain(bichos.iter().copied())
            .collect();
        let place_of = |slot: Slot, slots: &mut Vec<Slot>| {
            let index = slots
                .iter()
                .position(|other| *other == slot)
                .unwrap_or_else(|| {
                    slots.push(slot);
                    slots.len() - 1
                });
            Slot(index as u32)
        };
        // What bends beams comes too, after the copies, and so does what carries any of them.
        for slot in self.optical_bichos() {
            place_of(slot, &mut slots);
        }
        let mut entities = Vec::new();
        while let Some(slot) = slots.get(entities.len()).copied() {
            let mut entity = self.entities[slot.index()].clone();
            if let Some(attachment) = &mut entity.properties.attachment {
                *attachment = self.root(slot);
                attachment.parent = place_of(attachment.parent, &mut slots);
            }
            entities.push(entity);
        }
        let copy = Self {
            catalog: self.catalog.clone(),
            tick: self.tick,
            scene: super::Scene {
                started: self.scene.started,
                ..Default::default()
            },
            pause: super::Pause {
                is_on: false,
                ..self.pause
            },
            census: self.census.clone(),
            stage: self.stage.clone(),
            attractors: self.attractors.clone(),
            bodies: slots.iter().map(|slot| *self.body(*slot)).collect(),
            entities,
            ..Self::default()
        };
        (
            copy,
            (seats..seats + bichos.len())
                .map(|index| Slot(index as u32))
                .collect(),
        )
    }

    /// The best openings, then the soonest. `rate` is asked once for each mix of types.
    pub fn openings<E>(
        &self,
        query: &OpeningQuery,
        rate: impl FnMut(&[Slot]) -> Result<f64, E>,
    ) -> Result<Vec<Opening>, E> {
        let bichos = &query.bichos[..query.bichos.len().min(OpeningQuery::MAX_BICHOS)];
        let ticks = (query.span.end + query.open) as usize + OVERRUN;
        let courses = bichos
            .iter()
            .map(|slot| self.course(*slot).take(ticks).collect())
            .collect();
        let search = OpeningSearch {
            world: self,
            query,
            bichos,
            courses,
        };
        if self.stage.surfaces.has_optics || !self.optical_bichos().is_empty() {
            return search.bent_openings(rate);
        }
        let mut candidates = search.candidates(rate)?;
        candidates.sort_by(|a, b| {
            b.rating
                .total_cmp(&a.rating)
                .then(a.began.cmp(&b.began))
                .then(b.room().cmp(&a.room()))
        });

        let mut openings = Vec::<Opening>::new();
        for candidate in candidates.iter().take(TRIES_PER_OPENING * query.limit) {
            if openings.len() == query.limit {
                break;
            }
            let hits = search.members(candidate.set);
            let moment = self.tick + candidate.at as u32;
            let is_known = openings
                .iter()
                .any(|old| old.hits == hits && (old.first..=old.last).contains(&moment));
            if !is_known {
                openings.extend(search.confirm(candidate));
            }
        }
        Ok(openings)
    }
}

/// Times in here are ticks from now.
struct OpeningSearch<'a> {
    world: &'a World,
    query: &'a OpeningQuery,
    bichos: &'a [Slot],
    /// Each bicho's place at each time.
    courses: Vec<Vec<IVec2>>,
}

impl OpeningSearch<'_> {
    fn members(&self, set: u64) -> Vec<Slot> {
        (0..self.bichos.len())
            .filter(|bit| set >> bit & 1 == 1)
            .map(|bit| self.bichos[bit])
            .collect()
    }

    /// The set of each type's bichos.
    fn sets_by_type(&self) -> Vec<u64> {
        let mut sets = BTreeMap::<u16, u64>::new();
        for (bit, slot) in self.bichos.iter().enumerate() {
            *sets.entry(self.world.body(*slot).kind.0).or_default() |= 1 << bit;
        }
        sets.into_values().collect()
    }

    fn candidates<E>(
        &self,
        mut rate: impl FnMut(&[Slot]) -> Result<f64, E>,
    ) -> Result<Vec<Candidate>, E> {
        let types = self.sets_by_type();
        let mut ratings = FxHashMap::<u64, f64>::default();
        let mut rate_set = |set: u64| {
            // The count of each type is a digit of the key.
            let base = OpeningQuery::MAX_BICHOS as u64 + 1;
            let mix = types.iter().fold(0_u64, |mix, kind| {
                mix.wrapping_mul(base)
                    .wrapping_add((set & kind).count_ones().into())
            });
            Ok(match ratings.entry(mix) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(unknown) => *unknown.insert(rate(&self.members(set))?),
            })
        };

        let mut runs = Vec::<Candidate>::new();
        let mut latest_run_of = FxHashMap::<u64, usize>::default();
        for at in
            (self.query.span.start.max(1) as usize..=self.query.span.end as usize).step_by(STRIDE)
        {
            for candidate in self.candidates_at(at, &mut rate_set)? {
                let latest = latest_run_of
                    .get(&candidate.set)
                    .map(|index| &mut runs[*index]);
                match latest.filter(|run| run.seen + STRIDE >= at && at < run.began + RUN_TICKS) {
                    Some(run)
                        if candidate.room() > run.room() && at < run.began + RUN_EARLY_TICKS =>
                    {
                        *run = Candidate {
                            began: run.began,
                            ..candidate
                        };
                    }
                    Some(run) => run.seen = at,
                    None => {
                        latest_run_of.insert(candidate.set, runs.len());
                        runs.push(candidate);
                    }
                }
            }
        }
        Ok(runs)
    }

    /// The best crossings of a column and a row whose hits are certain.
    fn candidates_at<E>(
        &self,
        at: usize,
        rate_set: &mut impl FnMut(u64) -> Result<f64, E>,
    ) -> Result<Vec<Candidate>, E> {
        let rows = self.lanes(at, Y);
        let mut found = Vec::new();
        for column in self.lanes(at, X) {
            for row in &rows {
                let set = column.sure | row.sure;
                if set == 0 || (column.maybe | row.maybe) != set {
                    continue;
                }
                let rating = rate_set(set)?;
                if rating >= self.query.at_least {
                    found.push(Candidate {
                        set,
                        rating,
                        began: at,
                        seen: at,
                        at,
                        lanes: [column, *row],
                    });
                }
            }
        }
        let kept = (4 * self.query.limit).max(32);
        if found.len() > kept {
            found.select_nth_unstable_by(kept, |a, b| {
                b.rating.total_cmp(&a.rating).then(b.room().cmp(&a.room()))
            });
            found.truncate(kept);
        }
        Ok(found)
    }

    /// Where on an axis the shooter can be at a time.
    fn shooter_range(&self, at: usize, axis: usize) -> Range<i32> {
        let shooter = &self.query.shooter;
        let half = shooter.size[axis] / 2;
        let arena = half..self.world.stage.size[axis] - half;
        let Some(seat) = self.query.from else {
            return arena;
        };
        let pos = self.world.body(seat.slot()).pos[axis];
        let walk = shooter
            .speed
            .saturating_mul(at as i32 - 1)
            .min(units::FARTHEST);
        arena.start.max(pos - walk - 1)..arena.end.min(pos + walk + 1)
    }

    /// Cuts an axis into lanes for the window that opens at a time.
    fn lanes(&self, at: usize, axis: usize) -> Vec<Lane> {
        let range = self.shooter_range(at, axis);
        let mut edges = vec![LaneEdge {
            place: range.end,
            toggles_sure: 0,
            toggles_maybe: 0,
        }];
        for (bit, (slot, course)) in self.bichos.iter().zip(&self.courses).enumerate() {
            let places = course[at..=at + self.query.open as usize]
                .iter()
                .map(|pos| pos[axis]);
            let (low, high) = places.fold((i32::MAX, i32::MIN), |(low, high), place| {
                (low.min(place), high.max(place))
            });
            let reach = self.world.body(*slot).half[axis] + self.query.shooter.beam_width / 2;
            for place in [low - reach, high + reach] {
                edges.push(LaneEdge {
                    place,
                    toggles_sure: 0,
                    toggles_maybe: 1 << bit,
                });
            }
            if high - reach < low + reach {
                for place in [high - reach, low + reach] {
                    edges.push(LaneEdge {
                        place,
                        toggles_sure: 1 << bit,
                        toggles_maybe: 0,
                    });
                }
            }
        }
        edges.sort_unstable();

        let mut lanes = Vec::new();
        let mut lane = Lane {
            low: range.start,
            high: 0,
            sure: 0,
            maybe: 0,
        };
        for edge in edges {
            lane.high = edge.place.min(range.end);
            if lane.high - lane.low >= 2 {
                lanes.push(lane);
            }
            lane.low = edge.place.max(range.start);
            lane.sure ^= edge.toggles_sure;
            lane.maybe ^= edge.toggles_maybe;
        }
        lanes
    }

    /// Finds a spot for a candidate at which real beams, which walls stop, agree with it.
    fn confirm(&self, candidate: &Candidate) -> Option<Opening> {
        /// A spot is this far inside its lanes, if they are wide enough.
        const MARGIN: i32 = 24 * units::PX;
        let [column, row] = candidate.lanes;
        let low = IVec2::new(column.low, row.low);
        let high = IVec2::new(column.high, row.high);
        let margin = ((high - low) / 2).min(IVec2::splat(MARGIN));

        let shooter = self.query.from.map(|seat| self.world.body(seat.slot()).pos);
        let first_target = self.courses[candidate.set.trailing_zeros() as usize][candidate.at];
        let preferred = shooter.into_iter().chain([(low + high) / 2, first_target]);
        let spots = preferred.map(|spot| spot.clamp(low + margin, high - margin));
        let mut free =
            spots.filter(|pos| !self.world.stage.blocks(*pos, self.query.shooter.size / 2));
        free.find_map(|pos| self.opening_from(pos, candidate))
    }

    /// How long a shot from a spot hits just what the candidate does, if that is long enough.
    fn opening_from(&self, pos: IVec2, candidate: &Candidate) -> Option<Opening> {
        let Self { world, query, .. } = self;
        let beams: Vec<Beam> = world.beams(&query.shooter, pos, super::Angle(0));
        let is_good = |at: &usize| {
            let is_hit = |bit: usize| {
                beams
                    .iter()
                    .any(|beam| world.covers(beam, self.bichos[bit], self.courses[bit][*at]))
            };
            (0..self.bichos.len()).all(|bit| is_hit(bit) == (candidate.set >> bit & 1 == 1))
        };
        let last = (candidate.at..self.courses[0].len())
            .take_while(is_good)
            .last()?;
        if last < candidate.at + query.open as usize {
            return None;
        }
        let distance = query.from.map_or(0, |seat| {
            (pos - world.body(seat.slot()).pos).abs().max_element()
        });
        let walk_ticks = (distance / query.shooter.speed.max(1)) as usize;
        let earliest = (query.span.start as usize)
            .max(walk_ticks + 1)
            .min(candidate.at);
        let first = (earliest..=candidate.at).rev().take_while(is_good).last()?;
        Some(Opening {
            pos,
            first: world.tick + first as u32,
            last: world.tick + last as u32,
            hits: self.members(candidate.set),
            rating: candidate.rating,
        })
    }
}
