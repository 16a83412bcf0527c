//! The search for openings where beams bend. No lanes can be worked out there, so spots on a grid are tried one by one.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Opening, OpeningSearch};
use crate::world::{
    Angle, Beam, Muzzle, Slot, Tick, units,
    walls::{X, Y},
};

/// About how many spots are tried, however large the arena.
const SPOTS: i64 = 800;

/// The spots and moments at which one shot is tried.
struct Trial<'a> {
    search: &'a OpeningSearch<'a>,
    /// The places, at each time, of the bichos that bend beams.
    optical_courses: FxHashMap<Slot, Vec<IVec2>>,
    /// None of those ever moves or turns, so a spot's beams are the same at all times.
    is_still: bool,
}

impl OpeningSearch<'_> {
    pub(super) fn bent_openings<E>(
        &self,
        mut rate: impl FnMut(&[Slot]) -> Result<f64, E>,
    ) -> Result<Vec<Opening>, E> {
        let Some(times) = self.courses.first().map(Vec::len) else {
            return Ok(Vec::new());
        };
        let world = self.world;
        let course = |slot| (slot, world.course(slot).take(times).collect::<Vec<_>>());
        let optical_courses: FxHashMap<_, _> =
            world.optical_bichos().into_iter().map(course).collect();
        let is_still = optical_courses.iter().all(|(slot, course)| {
            world.properties(*slot).rotation.spin.0 == 0.0
                && course.iter().all(|pos| *pos == course[0])
        });
        let trial = Trial {
            search: self,
            optical_courses,
            is_still,
        };

        let mut ratings = FxHashMap::<u64, f64>::default();
        let mut rate_set = |set: u64| match ratings.get(&set) {
            Some(known) => Ok(*known),
            None => Ok(*ratings.entry(set).or_insert(rate(&self.members(set))?)),
        };
        let mut found = Vec::new();
        for spot in self.spots() {
            trial.openings_from(spot, times, &mut rate_set, &mut found)?;
        }
        found.sort_by(|a, b| {
            b.rating
                .total_cmp(&a.rating)
                .then(a.first.cmp(&b.first))
                .then(b.last.cmp(&a.last))
        });

        // Neighbouring spots mostly have the same opening.
        let mut openings = Vec::<Opening>::new();
        for opening in found {
            let is_known = openings.iter().any(|old| {
                old.hits == opening.hits && old.first <= opening.last && opening.first <= old.last
            });
            if !is_known && openings.len() < self.query.limit {
                openings.push(opening);
            }
        }
        Ok(openings)
    }

    /// Places where the shooter fits. On a tile map they include the tiles' centres, which mirrors are laid out for.
    fn spots(&self) -> Vec<IVec2> {
        let stage = &self.world.stage;
        let even_step = (stage.size.as_i64vec2().element_product() / SPOTS).isqrt() as i32;
        let step = match stage.tile {
            0 => even_step.max(units::PX),
            tile if tile > even_step => tile / ((tile / even_step.max(units::PX)) | 1),
            tile => even_step / tile * tile,
        };
        let first = stage.tile.min(step) / 2 + if stage.tile == 0 { step / 2 } else { 0 };
        let lines = |length: i32| (first..length).step_by(step as usize);
        let grid =
            lines(stage.size.y).flat_map(|y| lines(stage.size.x).map(move |x| IVec2::new(x, y)));
        grid.filter(|spot| stage.is_free(*spot, self.query.shooter.size / 2))
            .collect()
    }
}

impl Trial<'_> {
    fn beams(&self, pos: IVec2, at: usize) -> Vec<Beam> {
        let OpeningSearch { world, query, .. } = self.search;
        let place = |slot| Some(self.optical_courses.get(&slot)?[at]);
        world.beams_among(
            &query.shooter,
            Muzzle {
                pos,
                aim: Angle::RIGHT,
            },
            self.tick(at),
            place,
        )
    }

    fn tick(&self, at: usize) -> Tick {
        self.search.world.tick + at as u32
    }

    /// Looks once in each window, and then at each tick around what is worth it.
    fn openings_from<E>(
        &self,
        spot: IVec2,
        times: usize,
        rate_set: &mut impl FnMut(u64) -> Result<f64, E>,
        found: &mut Vec<Opening>,
    ) -> Result<(), E> {
        let search = self.search;
        let query = search.query;
        let still_beams = self.is_still.then(|| self.beams(spot, 0));
        let set_at = |at: usize| {
            let moving_beams = if self.is_still {
                Vec::new()
            } else {
                self.beams(spot, at)
            };
            let beams = still_beams.as_ref().unwrap_or(&moving_beams);
            let is_hit = |bit: &usize| {
                beams.iter().any(|beam| {
                    search
                        .world
                        .covers(beam, search.bichos[*bit], search.courses[*bit][at])
                })
            };
            (0..search.bichos.len())
                .filter(is_hit)
                .fold(0_u64, |set, bit| set | 1 << bit)
        };
        let is_in_reach = |at: usize| {
            [X, Y]
                .into_iter()
                .all(|axis| search.shooter_range(at, axis).contains(&spot[axis]))
        };

        let earliest = query.span.start.max(1) as usize;
        let mut at = earliest;
        while at <= query.span.end as usize {
            let set = if is_in_reach(at) { set_at(at) } else { 0 };
            if set != 0 && rate_set(set)? >= query.at_least {
                let first = (earliest..at)
                    .rev()
                    .take_while(|at| is_in_reach(*at) && set_at(*at) == set)
                    .last()
                    .unwrap_or(at);
                let last = (at..times)
                    .take_while(|at| set_at(*at) == set)
                    .last()
                    .unwrap_or(at);
                if last - first >= query.open as usize {
                    found.push(Opening {
                        pos: spot,
                        first: self.tick(first),
                        last: self.tick(last),
                        hits: search.members(set),
                        rating: rate_set(set)?,
                    });
                }
                at = last;
            }
            at += query.open.max(1) as usize;
        }
        Ok(())
    }
}
