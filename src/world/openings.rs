//! Look-ahead: when and where a cross shot hits a set of bichos that is worth hitting.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Beam, Seat, Slot, Tick, Traits, World, units};

/// Ticks between the moments that are tried.
const STRIDE: usize = 3;

#[derive(Clone, Debug)]
pub struct OpeningQuery {
    /// Those past the 64th are ignored.
    pub bichos: Vec<Slot>,
    /// In ticks from now.
    pub span: Range<u32>,
    /// The ticks for which a shot from one spot must stay good.
    pub open: u32,
    pub at_least: f64,
    /// The shooter's size, speed and beam.
    pub shooter: Traits,
    /// Keeps to spots that this avatar can reach in time.
    pub from: Option<Seat>,
    pub limit: usize,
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

#[derive(Clone, Copy, Debug)]
struct Chance {
    set: u64,
    rating: f64,
    /// When its run of consecutive moments began, and was last seen.
    began: usize,
    seen: usize,
    /// The run's roomiest moment, and its lanes.
    at: usize,
    lanes: [Lane; 2],
}

impl Chance {
    fn room(&self) -> i32 {
        self.lanes.iter().map(|lane| lane.high - lane.low).min().unwrap_or(0)
    }
}

impl World {
    /// Asks for winning shots that stay open for a quarter of a second, in the next 20 s, among all shootable bichos.
    pub fn opening_query(&self) -> OpeningQuery {
        let avatar = self.catalog.modes[self.scene.mode].avatar.unwrap_or_default();
        OpeningQuery {
            bichos: self.bichos().filter(|slot| self.traits(*slot).shootable).collect(),
            span: 0..units::ticks(20.0),
            open: units::ticks(0.25),
            at_least: 1.0,
            shooter: Traits::of_avatar(&self.catalog.avatars[avatar], &self.catalog),
            from: None,
            limit: 16,
        }
    }

    /// A world with only the avatars and copies of these bichos, and the copies' slots, which are consecutive.
    pub fn excerpt(&self, bichos: &[Slot]) -> (Self, Vec<Slot>) {
        let seats = self.pilots.len();
        let slots = || (0..seats).chain(bichos.iter().map(|slot| slot.index()));
        let copy = Self {
            catalog: self.catalog.clone(),
            tick: self.tick,
            stage: self.stage.clone(),
            attractors: self.attractors.clone(),
            bodies: slots().map(|index| self.bodies[index]).collect(),
            entities: slots().map(|index| self.entities[index].clone()).collect(),
            ..Self::default()
        };
        (copy, (seats..seats + bichos.len()).map(|index| Slot(index as u32)).collect())
    }

    /// The best openings, then the soonest. `rate` is asked once for each mix of types.
    pub fn openings<E>(
        &self,
        query: &OpeningQuery,
        mut rate: impl FnMut(&[Slot]) -> Result<f64, E>,
    ) -> Result<Vec<Opening>, E> {
        let bichos = &query.bichos[..query.bichos.len().min(64)];
        let (open, end) = (query.open as usize, query.span.end as usize);
        let courses: Vec<Vec<IVec2>> =
            bichos.iter().map(|slot| self.course(*slot).take(end + open + 120).collect()).collect();
        let members =
            |set: u64| (0..bichos.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| bichos[bit]).collect::<Vec<_>>();
        let mut types = FxHashMap::<u16, u64>::default();
        for (bit, slot) in bichos.iter().enumerate() {
            *types.entry(self.body(*slot).kind.0).or_default() |= 1 << bit;
        }
        let types: Vec<u64> = types.into_values().collect();
        let mut ratings = FxHashMap::<u64, f64>::default();

        let (mut chances, mut running) = (Vec::<Chance>::new(), FxHashMap::<u64, usize>::default());
        for at in (query.span.start.max(1) as usize..=end).step_by(STRIDE) {
            let [columns, rows] = [0, 1].map(|axis| self.lanes(query, bichos, &courses, at, axis));
            let mut now = Vec::new();
            for (column, row) in columns.iter().flat_map(|column| rows.iter().map(move |row| (column, row))) {
                let set = column.sure | row.sure;
                if set == 0 || (column.maybe | row.maybe) != set {
                    continue;
                }
                let mix = types
                    .iter()
                    .fold(0_u64, |mix, kind| mix.wrapping_mul(65).wrapping_add((set & kind).count_ones().into()));
                let rating = match ratings.get(&mix) {
                    Some(rating) => *rating,
                    None => *ratings.entry(mix).or_insert(rate(&members(set))?),
                };
                if rating >= query.at_least {
                    now.push(Chance { set, rating, began: at, seen: at, at, lanes: [*column, *row] });
                }
            }
            let most = (4 * query.limit).max(32);
            if now.len() > most {
                now.select_nth_unstable_by(most, |a, b| b.rating.total_cmp(&a.rating).then(b.room().cmp(&a.room())));
                now.truncate(most);
            }
            for chance in now {
                match running
                    .get(&chance.set)
                    .map(|index| &mut chances[*index])
                    .filter(|run| run.seen + STRIDE >= at && at < run.began + 90)
                {
                    Some(run) if chance.room() > run.room() && at < run.began + 30 => {
                        *run = Chance { began: run.began, ..chance }
                    }
                    Some(run) => run.seen = at,
                    None => {
                        running.insert(chance.set, chances.len());
                        chances.push(chance);
                    }
                }
            }
        }
        chances.sort_by(|a, b| b.rating.total_cmp(&a.rating).then(a.began.cmp(&b.began)).then(b.room().cmp(&a.room())));

        let mut openings = Vec::<Opening>::new();
        for chance in chances.iter().take(50 * query.limit) {
            let (hits, moment) = (members(chance.set), self.tick + chance.at as u32);
            if openings.len() < query.limit
                && !openings.iter().any(|old| old.hits == hits && (old.first..=old.last).contains(&moment))
            {
                let found = self.confirm(query, bichos, &courses, chance);
                openings.extend(found.map(|(pos, first, last)| Opening {
                    pos,
                    first,
                    last,
                    hits,
                    rating: chance.rating,
                }));
            }
        }
        Ok(openings)
    }

    /// Cuts an axis into lanes for the window that opens `at` ticks from now.
    fn lanes(
        &self,
        query: &OpeningQuery,
        bichos: &[Slot],
        courses: &[Vec<IVec2>],
        at: usize,
        axis: usize,
    ) -> Vec<Lane> {
        let edge = query.shooter.size[axis] / 2;
        let (mut least, mut most) = (edge, self.stage.size[axis] - edge);
        if let Some(seat) = query.from {
            let (pos, walk) = (
                self.body(seat.slot()).pos[axis],
                query.shooter.speed.saturating_mul(at as i32 - 1).min(units::FARTHEST),
            );
            (least, most) = (least.max(pos - walk - 1), most.min(pos + walk + 1));
        }
        let mut marks = vec![(most, 0, 0)];
        for (bit, (slot, course)) in bichos.iter().zip(courses).enumerate() {
            let places = course[at..=at + query.open as usize].iter().map(|pos| pos[axis]);
            let (low, high) = places.fold((i32::MAX, i32::MIN), |(low, high), place| (low.min(place), high.max(place)));
            let reach = self.body(*slot).half[axis] + query.shooter.beam_width / 2;
            marks.extend([(low - reach, 0, 1 << bit), (high + reach, 0, 1 << bit)]);
            if high - reach < low + reach {
                marks.extend([(high - reach, 1 << bit, 0), (low + reach, 1 << bit, 0)]);
            }
        }
        marks.sort_unstable();
        let (mut lanes, mut lane) = (Vec::<Lane>::new(), Lane { low: least, high: 0, sure: 0, maybe: 0 });
        for (place, sure, maybe) in marks {
            lane.high = place.min(most);
            if lane.high - lane.low >= 2 {
                lanes.push(lane);
            }
            lane = Lane { low: place.max(least), high: 0, sure: lane.sure ^ sure, maybe: lane.maybe ^ maybe };
        }
        lanes
    }

    /// Finds a spot for a chance at which real beams, stopped by walls, agree; and how long it stays good.
    fn confirm(
        &self,
        query: &OpeningQuery,
        bichos: &[Slot],
        courses: &[Vec<IVec2>],
        chance: &Chance,
    ) -> Option<(IVec2, Tick, Tick)> {
        let [column, row] = chance.lanes;
        let (low, high) = (IVec2::new(column.low, row.low), IVec2::new(column.high, row.high));
        let margin = ((high - low) / 2).min(IVec2::splat(24 * units::PX));
        let target = courses[chance.set.trailing_zeros() as usize][chance.at];
        let wishes = query.from.map(|seat| self.body(seat.slot()).pos).into_iter().chain([(low + high) / 2, target]);
        let spots = wishes.map(|wish| wish.clamp(low + margin, high - margin));
        spots.filter(|pos| !self.stage.blocks(*pos, query.shooter.size / 2)).find_map(|pos| {
            let beams: Vec<Beam> = self.beams(&query.shooter, pos, super::Angle(0));
            let good = |at: &usize| {
                let hit = |bit: usize| beams.iter().any(|beam| self.covers(beam, bichos[bit], courses[bit][*at]));
                (0..bichos.len()).all(|bit| hit(bit) == (chance.set >> bit & 1 == 1))
            };
            let last = (chance.at..courses[0].len())
                .take_while(good)
                .last()
                .filter(|last| *last >= chance.at + query.open as usize)?;
            let walk = query
                .from
                .map_or(0, |seat| (pos - self.body(seat.slot()).pos).abs().max_element() / query.shooter.speed.max(1));
            let earliest = (query.span.start as usize).max(walk as usize + 1).min(chance.at);
            let first = (earliest..=chance.at).rev().take_while(good).last()?;
            Some((pos, self.tick + first as u32, self.tick + last as u32))
        })
    }
}
