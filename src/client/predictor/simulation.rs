//! The prediction itself: running ahead of the replica, and doing so again when that brings news.

use glam::IVec2;

use super::{PredictedLaunch, Predictor, SNAP_PX};
use crate::{
    client::replica::Applied,
    content::limits,
    frame::Event,
    world::{Body, MotionClass, Muzzle, Party, Slot, Tick, units},
};

/// Collisions are predicted with this many of the nearest obstacles.
const MAX_OBSTACLES: usize = 12;

/// What one of the client's own shots does to an obstacle, until the replica has reached it.
pub(super) struct PredictedPush {
    tick: Tick,
    slot: Slot,
    vel: IVec2,
}

impl Predictor {
    /// Predicts again whatever the replica's new ticks may have changed.
    pub(super) fn reconcile(&mut self, mut applied: Applied) {
        self.stats.checks += applied.checks;
        self.stats.desyncs += applied.desyncs;
        let world = &self.replica.world;
        // After a stall the replica can pass the prediction, which is then discarded.
        let is_overtaken = self.tick < world.tick;
        self.tick = self.tick.max(world.tick);
        self.bodies.resize(world.bodies.len(), Body::default());
        self.launches.retain(|launch| launch.tick > world.tick);
        self.pushes.retain(|push| push.tick > world.tick);

        let mut changed = std::mem::take(&mut applied.touched);
        // What the last prediction has bumped into is no longer where its own motion would have it.
        changed.append(&mut self.obstacles);
        if is_overtaken || applied.pause_changed {
            changed.extend(world.bichos());
        } else if applied.level_changed {
            changed.extend(
                world
                    .bichos()
                    .filter(|slot| world.body(*slot).class == MotionClass::General),
            );
        }
        self.repredict_bichos(changed);
        self.choose_obstacles();
        self.repredict_avatars(is_overtaken || applied.pause_changed);

        for shot in &applied.own_shots {
            let world = &self.replica.world;
            let Some(player) = self
                .players
                .iter_mut()
                .find(|player| player.seat == shot.seat)
            else {
                continue;
            };
            if !player.confirm_shot(shot.tick, world.properties(shot.seat.slot()).reload) {
                let muzzle = Muzzle {
                    pos: self.bodies[shot.seat.index()].pos,
                    aim: player.pilot.aim,
                };
                applied
                    .events
                    .extend(Event::of_shot(world, shot.seat, muzzle, Vec::new()));
            }
        }
        self.events.append(&mut applied.events);
    }

    fn repredict_bichos(&mut self, mut changed: Vec<Slot>) {
        let world = &self.replica.world;
        changed.sort_unstable();
        changed.dedup();
        changed.extend(self.replica.driven());
        for slot in changed.into_iter().filter(|slot| slot.seat().is_none()) {
            let mut body = *world.body(slot);
            if body.exists() && !body.driven {
                for tick in world.tick.0..self.tick.0 {
                    world.step_bicho(slot, &mut body, Tick(tick + 1));
                }
            }
            self.bodies[slot.index()] = body;
        }
    }

    fn repredict_avatars(&mut self, is_overtaken: bool) {
        let world = &self.replica.world;
        let earlier: Vec<Body> = self
            .players
            .iter()
            .map(|player| self.bodies[player.seat.index()])
            .collect();
        // Other players are shown in the past, as driven bichos are.
        for (shown, body) in self
            .bodies
            .iter_mut()
            .zip(&world.bodies)
            .take(limits::PLAYERS)
        {
            *shown = *body;
            shown.driven = true;
        }
        for player in &mut self.players {
            player.rewind(world);
            self.bodies[player.seat.index()] = *world.body(player.seat.slot());
        }
        for slot in &self.obstacles {
            self.bodies[slot.index()] = *world.body(*slot);
        }
        for tick in world.tick.0..self.tick.0 {
            self.replay_tick(Tick(tick + 1));
        }

        let world = &self.replica.world;
        for (player, earlier) in self.players.iter_mut().zip(earlier) {
            let body = self.bodies[player.seat.index()];
            let correction = units::px(earlier.pos - body.pos);
            if player.notice_respawn(world) || !earlier.exists() || correction.length() > SNAP_PX {
                player.snap();
            } else if body.exists() && !is_overtaken {
                player.error += correction;
                self.stats.correction = correction.length();
                self.stats.worst_correction = self.stats.worst_correction.max(correction.length());
            }
        }
    }

    fn choose_obstacles(&mut self) {
        let world = &self.replica.world;
        let may_be_obstacle = |kind| {
            let bicho = &world.catalog.bichos[kind];
            bicho.solid && (bicho.fixed || bicho.mass.is_some())
        };
        if !world.census().any(|(kind, _)| may_be_obstacle(kind)) {
            return;
        }
        self.obstacles.extend(
            world
                .bichos()
                .filter(|slot| world.is_predicted_obstacle(*slot) && !world.body(*slot).driven),
        );
        let distance = |slot: &Slot| {
            let gaps = self
                .replica
                .own
                .iter()
                .map(|seat| world.body(*slot).pos - world.body(seat.slot()).pos);
            gaps.map(|gap| gap.abs().max_element()).min()
        };
        self.obstacles.sort_by_cached_key(distance);
        self.obstacles.truncate(MAX_OBSTACLES);
        // The server takes collisions in the order of the slots.
        self.obstacles.sort_unstable();
    }

    /// Takes the own avatars and the obstacles through a tick that has been predicted before.
    fn replay_tick(&mut self, tick: Tick) {
        let world = &self.replica.world;
        for player in &mut self.players {
            let body = &mut self.bodies[player.seat.index()];
            if let Some(input) = player.input_at(tick).filter(|_| body.exists()) {
                world.step_avatar(player.seat, body, &mut player.pilot, Some(&input), tick);
            }
        }
        for slot in &self.obstacles {
            world.step_bicho(*slot, &mut self.bodies[slot.index()], tick);
        }
        self.bump_obstacles();
        for push in self
            .pushes
            .iter()
            .filter(|push| push.tick == tick && self.obstacles.contains(&push.slot))
        {
            let body = &mut self.bodies[push.slot.index()];
            body.vel = units::within(body.vel + push.vel, units::FASTEST);
        }
    }

    fn bump_obstacles(&mut self) {
        let world = &self.replica.world;
        let is_solid = |seat: &&crate::world::Seat| {
            world.exists(seat.slot()) && world.avatar(**seat).solid && !world.pause.is_on
        };
        let avatars = self
            .replica
            .own
            .iter()
            .filter(is_solid)
            .map(|seat| seat.slot());
        for first in avatars.chain(self.obstacles.iter().copied()) {
            for second in self
                .obstacles
                .iter()
                .copied()
                .filter(|second| *second > first)
            {
                if let Ok([a, b]) = self
                    .bodies
                    .get_disjoint_mut([first.index(), second.index()])
                {
                    world.collide(
                        Party {
                            slot: first,
                            body: a,
                        },
                        Party {
                            slot: second,
                            body: b,
                        },
                    );
                }
            }
        }
    }

    /// Takes each player's input for the next tick, and moves all that is predicted through it.
    pub(super) fn predict_tick(&mut self) {
        self.tick = self.tick + 1;
        for (slot, body) in (0..).map(Slot).zip(&mut self.bodies).skip(limits::PLAYERS) {
            if body.exists() && !body.driven {
                self.replica.world.step_bicho(slot, body, self.tick);
            }
        }
        let world = &self.replica.world;
        let mut shooters = Vec::new();
        for (index, player) in self.players.iter_mut().enumerate() {
            let seat = player.seat;
            let input = player.take_input(self.tick, world.tick);
            if !world.exists(seat.slot()) {
                continue;
            }
            let body = &mut self.bodies[seat.index()];
            world.step_avatar(seat, body, &mut player.pilot, Some(&input), self.tick);
            self.events.extend(Event::of_moves(
                world,
                seat,
                player.pilot.moves.started,
                body.pos,
            ));
            if self.tick >= player.loaded_at && world.fires(world.properties(seat.slot()), &input) {
                shooters.push(index);
            }
        }
        self.bump_obstacles();
        for index in shooters {
            self.predict_shot(index);
        }
    }
    fn predict_shot(&mut self, index: usize) {
        let world = &self.replica.world;
        let seat = self.players[index].seat;
        let properties = world.properties(seat.slot());
        let muzzle = Muzzle {
            pos: self.predicted_place(seat.slot()),
            aim: self.players[index].pilot.aim,
        };
        let place = |slot| Some(self.predicted_place(slot));
        let beams = world.beams_among(properties, muzzle, self.tick, place);
        let hits = world.hits(seat, &beams, place);
        let push = properties
            .weapon
            .map_or(0.0, |weapon| world.catalog.weapons[weapon].push.0);
        for slot in hits
            .iter()
            .copied()
            .filter(|slot| push > 0.0 && self.obstacles.contains(slot))
        {
            let body = &mut self.bodies[slot.index()];
            let vel = world.beam_push(push, &beams, muzzle.pos, slot, body.pos);
            body.vel = units::within(body.vel + vel, units::FASTEST);
            self.pushes.push(PredictedPush {
                tick: self.tick,
                slot,
                vel,
            });
        }
        self.events
            .extend(Event::of_beams(world, seat, muzzle, beams, hits));
        for launch in world.projectiles(seat, muzzle.pos, self.bodies[seat.index()].vel, muzzle.aim)
        {
            self.launches.push(PredictedLaunch {
                tick: self.tick,
                launch,
            });
        }
        self.players[index].note_shown_shot(self.tick, properties.reload);
    }

    /// An attached entity is wherever its root is.
    pub(super) fn predicted_place(&self, slot: Slot) -> IVec2 {
        let root = self.world().root(slot);
        self.bodies[root.parent.index()].pos + root.offset
    }
}
