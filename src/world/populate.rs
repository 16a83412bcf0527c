//! Where a level's bichos and players are put.

use glam::{IVec2, Vec2};
use rand::{Rng, seq::SliceRandom};

use super::{Angle, Slot, World, units};
use crate::content::{Length, Level, Point, Spawn, Start, extent};

/// Bichos that are placed by the seed keep this far from the starts, in px.
const START_CLEARANCE: f32 = 128.0;

/// How many random places are tried, and for how many of those a place must also be a wanted one.
const ATTEMPTS: u32 = 200;
const CHOOSY_ATTEMPTS: u32 = 40;

/// A bicho that a level has put in the arena.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub slot: Slot,
    /// The index of its entry in the level's `spawns`.
    pub spawn: usize,
}

/// A rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    centre: IVec2,
    half: IVec2,
}

impl Area {
    fn new(at: Point, (width, height): (Length, Length)) -> Self {
        Self {
            centre: units::place(at.px()),
            half: units::place(Vec2::new(width.0, height.0)) / 2,
        }
    }
}

impl World {
    /// A place in a rectangle where a box is clear of walls and is `wanted`, or else the last one tried, which is reported.
    pub fn random_place(
        &self,
        rng: &mut impl Rng,
        area: Option<Area>,
        half: IVec2,
        wanted: impl Fn(IVec2) -> bool,
    ) -> IVec2 {
        let size = self.stage.size;
        let edge = half.min(self.stage.size / 2);
        let Area {
            centre,
            half: reach,
        } = area.unwrap_or(Area {
            centre: size / 2,
            half: size / 2,
        });
        let [low, high] =
            [centre - reach, centre + reach].map(|corner| corner.clamp(edge, size - edge));
        let mut place = centre;
        for attempt in 0..ATTEMPTS {
            let mut pick = |axis: usize| {
                (rng.random_range(low[axis]..=high[axis]) / units::PX * units::PX).max(low[axis])
            };
            place = IVec2::new(pick(0), pick(1));
            if !self.stage.blocks(place, half) && (attempt > CHOOSY_ATTEMPTS || wanted(place)) {
                return place;
            }
        }
        self.note_limit(super::Limit::NoFreePlace);
        place
    }

    pub fn place_at_start(&self, start: &Start, half: IVec2, rng: &mut impl Rng) -> IVec2 {
        match start.area {
            Some(area) => {
                let is_apart = |pos: IVec2| {
                    self.living().all(|seat| {
                        (self.body(seat.slot()).pos - pos)
                            .abs()
                            .cmpgt(3 * half)
                            .any()
                    })
                };
                self.random_place(rng, Some(Area::new(start.at, area)), half, is_apart)
            }
            None => units::place(start.at.px()),
        }
    }

    /// Adds one bicho of a spawn.
    fn spawn_from(&mut self, level: &Level, spawn: &Spawn, rng: &mut impl Rng) -> Option<Slot> {
        let def = &self.catalog.bichos[spawn.bicho];
        let half = units::place(extent(def.size, def.height).px()) / 2;
        let is_clear_of_starts = |pos: IVec2| {
            level
                .starts
                .iter()
                .take(64)
                .all(|start| start.at.px().distance(units::px(pos)) > START_CLEARANCE)
        };
        let pos = match (spawn.at, spawn.area) {
            (Some(at), None) => units::place(at.px()),
            (at, area) => self.random_place(
                rng,
                at.zip(area).map(|(at, area)| Area::new(at, area)),
                half,
                is_clear_of_starts,
            ),
        };
        let vel = match spawn.speed {
            Some((least, most)) => {
                let speed = least.0 + (most.0 - least.0) * rng.random::<f32>();
                units::round(Angle(rng.random()).heading() * f64::from(units::speed(speed)))
            }
            None => units::velocity(spawn.vel.unwrap_or_default().px()),
        };
        let slot = self.spawn(spawn.bicho, pos, vel)?;
        self.relocate(slot, pos);
        Some(slot)
    }

    /// Adds all the bichos of one of a level's spawns.
    pub fn spawn_group(&mut self, level: &Level, spawn: usize, rng: &mut impl Rng) -> Vec<Placed> {
        let Some(group) = level.spawns.get(spawn) else {
            return Vec::new();
        };
        let slots = (0..group.count.0).filter_map(|_| self.spawn_from(level, group, rng));
        slots.map(|slot| Placed { slot, spawn }).collect()
    }

    /// Adds a level's bichos that have no delay.
    pub fn populate(&mut self, level: &Level, rng: &mut impl Rng) -> Vec<Placed> {
        let undelayed = level
            .spawns
            .iter()
            .enumerate()
            .filter(|(_, spawn)| spawn.delay.0 == 0.0);
        let mut queue: Vec<usize> = undelayed
            .flat_map(|(index, spawn)| std::iter::repeat_n(index, spawn.count.0 as usize))
            .collect();
        if level.shuffle {
            queue.shuffle(rng);
        }
        let mut placed = Vec::new();
        for spawn in queue {
            if let Some(slot) = self.spawn_from(level, &level.spawns[spawn], rng) {
                placed.push(Placed { slot, spawn });
            }
        }
        placed
    }
}
