//! Where a level's bichos and players are put.

use glam::{IVec2, Vec2};
use rand::{Rng, seq::SliceRandom};

use super::{Angle, Slot, World, units};
use crate::content::{Length, Level, Point, Spawn, Start, extent};

/// Bichos that are placed by the seed keep this far from the starts, in px.
const BERTH: f32 = 128.0;

impl World {
    /// A place in a rectangle where a box is clear of walls and is `wanted`, or else the last one tried, which is reported.
    pub fn random_place(
        &self,
        rng: &mut impl Rng,
        area: Option<(IVec2, IVec2)>,
        half: IVec2,
        wanted: impl Fn(IVec2) -> bool,
    ) -> IVec2 {
        let (size, edge) = (self.stage.size, half.min(self.stage.size / 2));
        let (centre, reach) = area.unwrap_or((size / 2, size / 2));
        let [low, high] = [centre - reach, centre + reach].map(|corner| corner.clamp(edge, size - edge));
        let mut place = centre;
        for attempt in 0..200 {
            let mut pick =
                |axis: usize| (rng.random_range(low[axis]..=high[axis]) / units::PX * units::PX).max(low[axis]);
            place = IVec2::new(pick(0), pick(1));
            if !self.stage.blocks(place, half) && (attempt > 40 || wanted(place)) {
                return place;
            }
        }
        self.note_limit(super::Limit::NoFreePlace);
        place
    }

    pub fn place_at_start(&self, start: &Start, half: IVec2, rng: &mut impl Rng) -> IVec2 {
        match start.area {
            Some(area) => {
                let apart = |pos: IVec2| {
                    self.living().all(|seat| (self.body(seat.slot()).pos - pos).abs().cmpgt(3 * half).any())
                };
                self.random_place(rng, Some(rectangle(start.at, area)), half, apart)
            }
            None => units::place(start.at.px()),
        }
    }

    /// Adds one bicho of a spawn.
    pub fn spawn_from(&mut self, level: &Level, spawn: &Spawn, rng: &mut impl Rng) -> Option<Slot> {
        let def = &self.catalog.bichos[spawn.bicho];
        let half = units::place(extent(def.size, def.height).px()) / 2;
        let aloof =
            |pos: IVec2| level.starts.iter().take(64).all(|start| start.at.px().distance(units::px(pos)) > BERTH);
        let pos = match (spawn.at, spawn.area) {
            (Some(at), None) => units::place(at.px()),
            (at, area) => self.random_place(rng, at.zip(area).map(|(at, area)| rectangle(at, area)), half, aloof),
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

    /// Adds a level's bichos that have no delay. Returns each with the index of its spawn.
    pub fn populate(&mut self, level: &Level, rng: &mut impl Rng) -> Vec<(Slot, usize)> {
        let prompt = level.spawns.iter().enumerate().filter(|(_, spawn)| spawn.delay.0 == 0.0);
        let mut queue: Vec<usize> =
            prompt.flat_map(|(index, spawn)| std::iter::repeat_n(index, spawn.count.0 as usize)).collect();
        if level.shuffle {
            queue.shuffle(rng);
        }
        queue
            .into_iter()
            .filter_map(|index| Some((self.spawn_from(level, &level.spawns[index], rng)?, index)))
            .collect()
    }
}

fn rectangle(at: Point, (width, height): (Length, Length)) -> (IVec2, IVec2) {
    (units::place(at.px()), units::place(Vec2::new(width.0, height.0)) / 2)
}
