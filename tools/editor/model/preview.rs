//! A level's native motion at any time, on the game's own world, and the edits that compose it.

use bicho::{
    content::{Content, Level},
    world::{Body, Placed, Scene, Slot, Stage, Tick, World, units},
};
use glam::{IVec2, Vec2};
use rand::SeedableRng;

use super::edits::{Edit, FieldChange, Item, pair};

/// A bicho of the preview that has a spawn to itself.
#[derive(Clone, Copy)]
pub struct SelectedBicho {
    pub slot: Slot,
    pub item: Item,
}

#[derive(Default)]
pub struct Preview {
    pub world: World,
    pub bichos: Vec<Placed>,
    /// The bodies at every `KEYFRAME`th tick that has been reached.
    keyframes: Vec<Vec<Body>>,
}

impl Preview {
    /// The length of the timeline, in ticks.
    pub const SPAN: u32 = 1800;
    /// The seed of its random places. The search for openings uses the same.
    pub const SEED: u64 = 1;
    const KEYFRAME: u32 = 12;
    /// One call of [`Self::seek`] moves about this many bodies by a tick, so that a huge level stays responsive.
    const EFFORT: usize = 130_000;

    pub fn new(level: &Level, content: &Content) -> Self {
        let mut world = World::new(content.catalog.clone(), Tick(0));
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(Self::SEED);
        world.begin(
            Scene {
                mode: level.mode.unwrap_or_default(),
                ..Scene::of(level)
            },
            Stage::of(level, &content.catalog),
        );
        let mut bichos = world.populate(level, &mut rng);
        // Delayed bichos are shown from the start, so that they can be edited.
        for (index, _) in level
            .spawns
            .iter()
            .enumerate()
            .filter(|(_, spawn)| spawn.delay.0 > 0.0)
        {
            bichos.extend(world.spawn_group(level, index, &mut rng));
        }
        Self {
            keyframes: vec![world.bodies.clone()],
            world,
            bichos,
        }
    }

    /// Goes toward a tick, and returns whether it is there.
    pub fn seek(&mut self, tick: u32) -> bool {
        let keyframe = (tick / Self::KEYFRAME).min(self.keyframes.len() as u32 - 1);
        if !(keyframe * Self::KEYFRAME..=tick).contains(&self.world.tick.0) {
            self.world
                .bodies
                .clone_from(&self.keyframes[keyframe as usize]);
            self.world.tick = Tick(keyframe * Self::KEYFRAME);
        }
        let affordable_ticks = (Self::EFFORT / self.world.bodies.len()).max(1) as u32;
        for _ in 0..(tick - self.world.tick.0).min(affordable_ticks) {
            self.world.advance();
            if self.world.tick.0 == self.keyframes.len() as u32 * Self::KEYFRAME {
                self.keyframes.push(self.world.bodies.clone());
            }
        }
        self.world.tick.0 == tick
    }

    /// A bicho as it is at the start.
    pub fn start_of(&self, slot: Slot) -> &Body {
        &self.keyframes[0][slot.index()]
    }

    /// Starts these bichos so that each is on the cross through `centre` at the tick that is shown. Each goes onto the
    /// beam that it is nearer to, and is run backwards from there.
    pub fn line_up(&self, bichos: &[SelectedBicho], centre: Vec2) -> Edit {
        let centre = units::place(centre);
        let start = |slot: Slot| {
            let mut body = *self.world.body(slot);
            let away = (centre - body.pos).abs();
            let axis = usize::from(away.y < away.x);
            let farthest = (self.world.stage.size - body.half).max(body.half);
            body.pos[axis] = centre.clamp(body.half, farthest)[axis];
            body.vel = -body.vel;
            for tick in 0..self.world.tick.0 {
                self.world.step_bicho(slot, &mut body, Tick(tick));
            }
            pinned(body.pos, -units::px_per_second(body.vel))
        };
        Edit::Items(
            bichos
                .iter()
                .map(|bicho| (bicho.item, start(bicho.slot)))
                .collect(),
        )
    }

    /// Snaps these bichos' speeds so that each is back where it started after `seconds`.
    pub fn repeat_every(&self, bichos: &[SelectedBicho], seconds: f32) -> Edit {
        let snapped = |slot: Slot| {
            let body = self.start_of(slot);
            let vel = units::px_per_second(body.vel);
            let room = units::px((self.world.stage.size - 2 * body.half).max(IVec2::ONE));
            // A lap is across the arena and back.
            let one_lap_speed = room * 2.0 / seconds;
            let mut laps = (vel / one_lap_speed).round();
            // A slow bicho is sped up, and not stopped.
            if laps == Vec2::ZERO && vel != Vec2::ZERO {
                let axis = usize::from(vel.y.abs() > vel.x.abs());
                laps[axis] = vel[axis].signum();
            }
            pinned(body.pos, laps * one_lap_speed)
        };
        Edit::Items(
            bichos
                .iter()
                .map(|bicho| (bicho.item, snapped(bicho.slot)))
                .collect(),
        )
    }
}

/// The fields of a spawn that leaves nothing to the seed.
fn pinned(pos: IVec2, vel: Vec2) -> Vec<FieldChange> {
    vec![
        FieldChange::set("at", pair(units::px(pos))),
        FieldChange::set("vel", pair(vel)),
        FieldChange::remove("speed"),
        FieldChange::remove("area"),
    ]
}
