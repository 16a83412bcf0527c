//! A match in progress on a client: the replica, and the prediction that runs ahead of it.

use std::{collections::VecDeque, time::Duration};

use glam::{I16Vec2, IVec2, Vec2};

use super::{
    Event, Own, RenderState,
    clock::{Clock, in_ticks},
    replica::{News, Nonsense, Replica},
};
use crate::{
    content::{Bicho, Id, limits},
    net::{
        Time,
        update::{InputChange, InputPacket, Update},
    },
    world::{Body, Input, Path, Pilot, Seat, Slot, Tick, World, units},
};

/// One of the client's players.
#[derive(Default)]
struct Hands {
    seat: Seat,
    /// For the next tick.
    input: Input,
    /// The input of each tick that the replica has not reached, and before that the last that it has.
    history: VecDeque<(Tick, Input)>,
    /// The changes that the server has not acknowledged, each with its view's lag.
    changes: VecDeque<(Tick, u8, Input)>,
    pilot: Pilot,
    /// When the predicted avatar was born.
    born: Tick,
    loaded_at: Tick,
    /// The ticks of shots that were shown before the server confirmed them.
    shown_shots: VecDeque<Tick>,
    /// How far it is drawn from where it is predicted. A correction lands here, and fades.
    error: Vec2,
}

/// How well the prediction and the replica have done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Health {
    pub checks: u32,
    pub desyncs: u32,
    /// The last correction of an own avatar, and the largest, in px.
    pub correction: f32,
    pub worst_correction: f32,
}

pub struct Predictor {
    replica: Replica,
    /// Players are gathering, and the host has yet to start the match.
    pub lobby: bool,
    /// What to be told of when no own avatar is in the arena.
    pub focus: Option<Vec2>,
    pub health: Health,
    /// The newest predicted tick.
    tick: Tick,
    /// Every body as it is drawn: see [`RenderState::bodies`].
    bodies: Vec<Body>,
    hands: Vec<Hands>,
    /// Own projectiles that the replica has not reached: their tick, type, place and velocity.
    previews: Vec<(Tick, Id<Bicho>, IVec2, IVec2)>,
    /// Runs so far ahead that an input is at the server in time for its tick.
    own_clock: Clock,
    /// Runs so far behind that a tick has come before it is drawn.
    view_clock: Clock,
    /// The two clocks' last readings, and when those were.
    readings: (f64, f64, Time),
    /// When each tick was first reported, until the server has heard it.
    reported: VecDeque<(Tick, Time)>,
    report_at: Time,
    reported_tick: Tick,
    pub(super) events: Vec<Event>,
    pub(super) lossy: bool,
    /// The server is in this process, and updates on every tick.
    local: bool,
}

impl Predictor {
    /// Prediction stops this many ticks past the replica.
    const FURTHEST: u32 = 240;
    /// The share of a correction that is left after a second.
    const FADE: f32 = 0.000_05;
    /// A correction of more px than this is shown at once.
    const SNAP: f32 = 120.0;
    const MOST_EVENTS: usize = 4096;

    pub(super) fn new(replica: Replica, local: bool, round_trip: Duration, now: Time) -> Self {
        let (tick, mut own_clock) = (replica.world.tick, Clock::new(0.95));
        own_clock.sample(f64::from(tick.0) + in_ticks(round_trip) + 1.0, now);
        let (focus, health, bodies, hands, previews, reported, events) = Default::default();
        let (view_clock, readings) = (Clock::new(0.05), (0.0, 0.0, now));
        let mut live = Self {
            replica,
            lobby: false,
            focus,
            health,
            tick,
            bodies,
            hands,
            previews,
            own_clock,
            view_clock,
            readings,
            reported,
            report_at: now,
            reported_tick: Tick(0),
            events,
            lossy: false,
            local,
        };
        live.fit_replica();
        live.events.push(Event::Began);
        live
    }

    /// Goes on with a fresh copy of the world, on the same clocks.
    pub(super) fn restart(&mut self, replica: Replica) {
        let (old, new) = (&self.replica.world.scene, &replica.world.scene);
        self.events.extend((old.started != new.started).then_some(Event::Began));
        self.replica = replica;
        self.fit_replica();
    }

    fn fit_replica(&mut self) {
        self.hands.resize_with(self.replica.own.len(), Hands::default);
        self.hands.iter_mut().zip(&self.replica.own).for_each(|(hands, seat)| hands.seat = *seat);
        self.tick = self.tick.clamp(self.replica.world.tick, self.replica.world.tick + Self::FURTHEST);
        self.bodies.clone_from(&self.replica.world.bodies);
        self.previews.clear();
    }

    pub fn world(&self) -> &World {
        &self.replica.world
    }

    pub(super) fn world_mut(&mut self) -> &mut World {
        &mut self.replica.world
    }

    /// The client's own seats.
    pub fn seats(&self) -> &[Seat] {
        &self.replica.own
    }

    /// The newest predicted tick.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub(super) fn receive(&mut self, update: Update, now: Time) -> Result<(), Nonsense> {
        if update.epoch != self.replica.epoch {
            return Ok(());
        }
        let horizon = self.replica.horizon.0;
        let tick = Tick(horizon.saturating_add_signed((update.tick.wrapping_sub(horizon as u16) as i16).into()));
        self.view_clock.sample(tick.0.into(), now);
        if let Some((stamp, arrival)) = update.heard {
            let heard = Tick(tick.0.saturating_add_signed(stamp));
            while let Some((reported, at)) = self.reported.pop_front_if(|(reported, _)| *reported <= heard) {
                if reported == heard {
                    self.own_clock.sample(f64::from(tick.0) + f64::from(arrival), at);
                }
            }
            self.hands.iter_mut().for_each(|hands| hands.changes.retain(|(tick, ..)| *tick > heard));
        }
        self.replica.receive(update, tick)
    }

    /// Sets one of the client's players' input from now on. A shot is fired at once.
    pub fn set_input(&mut self, player: usize, input: Input, now: Time) {
        self.advance(now);
        let Some(hands) = self.hands.get_mut(player) else { return };
        hands.input = Input { pressed: hands.input.pressed | input.pressed, ..input };
        // The next tick is taken early, so that the frame with the beam in it is the very state that is judged.
        if input.pressed & Input::FIRE != 0 && self.can_fire(player) && f64::from(self.tick.0) <= self.readings.0 {
            self.predict_tick();
            self.readings.1 = self.readings.1.max(self.replica.world.tick.0.into());
        }
    }

    /// Whether a press would fire on the next tick.
    pub fn can_fire(&self, player: usize) -> bool {
        let (world, press) = (&self.replica.world, Input { pressed: Input::FIRE, ..Input::default() });
        let armed = |slot: Slot| world.exists(slot) && world.fires(world.traits(slot), &press);
        self.hands.get(player).is_some_and(|hands| self.tick + 1 >= hands.loaded_at && armed(hands.seat.slot()))
    }

    /// Brings the replica and the prediction up to the clocks.
    pub fn advance(&mut self, now: Time) {
        // On a lossy link, each side leaves time for a lost datagram's contents to come in the next.
        let slack = if self.lossy { 2.0 } else { 0.0 };
        let own = self.own_clock.read(now, 0.4 + slack);
        let view = match self.view_clock.is_set() {
            true => self
                .view_clock
                .read(now, -(if self.local { 1.2 } else { 2.2 }) - slack)
                .max(self.readings.1.min(self.replica.world.tick.0.into())),
            false => 0.0,
        };
        let fade = Self::FADE.powf((now - self.readings.2).as_secs_f32());
        self.hands.iter_mut().for_each(|hands| hands.error *= fade);
        self.readings = (own, view, now);

        let (before, mut news) = (self.replica.world.tick, News::default());
        let until = Tick(view.ceil() as u32).max(self.replica.horizon - 30).min(before + Self::FURTHEST);
        self.replica.apply(until, &self.bodies, &mut news);
        if self.replica.world.tick != before || !news.touched.is_empty() || news.checks > 0 || !news.events.is_empty() {
            self.reconcile(news);
        }
        let target = Tick(own as u32).min(self.replica.world.tick + Self::FURTHEST);
        while self.tick < target {
            self.predict_tick();
        }
        self.events.truncate(Self::MOST_EVENTS);
    }

    /// Predicts again whatever the replica's news may have changed.
    fn reconcile(&mut self, mut news: News) {
        let world = &self.replica.world;
        (self.health.checks, self.health.desyncs) =
            (self.health.checks + news.checks, self.health.desyncs + news.desyncs);
        let overtaken = self.tick < world.tick;
        self.tick = self.tick.max(world.tick);
        self.bodies.resize(world.bodies.len(), Body::default());
        self.previews.retain(|(tick, ..)| *tick > world.tick);
        if news.level_changed || overtaken {
            news.touched.extend(world.bichos().filter(|slot| overtaken || world.body(*slot).path == Path::General));
        }
        news.touched.sort_unstable();
        news.touched.dedup();
        for slot in news.touched.into_iter().chain(self.replica.driven()).filter(|slot| slot.seat().is_none()) {
            let mut body = *world.body(slot);
            if body.exists() && !body.driven {
                (world.tick.0..self.tick.0)
                    .for_each(|tick| _ = world.step(slot, &mut body, &mut Pilot::default(), Tick(tick + 1)));
            }
            self.bodies[slot.index()] = body;
        }
        let was: Vec<Body> = self.hands.iter().map(|hands| self.bodies[hands.seat.index()]).collect();
        for (shown, body) in self.bodies.iter_mut().zip(&world.bodies).take(limits::PLAYERS) {
            *shown = *body;
            shown.driven = true;
        }
        for (hands, was) in self.hands.iter_mut().zip(was) {
            let (slot, born) = (hands.seat.slot(), world.entities[hands.seat.index()].born);
            let body = hands.replay(world, self.tick);
            let correction = units::px(was.pos - body.pos);
            if std::mem::replace(&mut hands.born, born) != born || !was.exists() || correction.length() > Self::SNAP {
                hands.error = Vec2::ZERO;
                hands.loaded_at =
                    hands.shown_shots.back().filter(|shot| **shot > born).map_or(Tick(0), |_| hands.loaded_at);
            } else if body.exists() && !overtaken {
                hands.error += correction;
                self.health.correction = correction.length();
                self.health.worst_correction = self.health.worst_correction.max(correction.length());
            }
            self.bodies[slot.index()] = body;
            for (_, tick) in news.own_shots.iter().filter(|(seat, _)| *seat == hands.seat) {
                hands.shown_shots.retain(|shown| *shown + crate::world::MAX_REWIND >= *tick);
                if hands.shown_shots.pop_front_if(|shown| *shown <= *tick + 2).is_none() {
                    hands.loaded_at = hands.loaded_at.max(*tick + world.traits(slot).reload);
                    news.events.extend(Event::shot(world, hands.seat, body.pos, hands.pilot.aim, Vec::new()));
                }
            }
        }
        self.events.append(&mut news.events);
    }

    /// Takes each player's input for the next tick, and moves all that is predicted through it.
    fn predict_tick(&mut self) {
        self.tick = self.tick + 1;
        let (world, tick) = (&self.replica.world, self.tick);
        for (slot, body) in (0..)
            .map(Slot)
            .zip(&mut self.bodies)
            .skip(limits::PLAYERS)
            .filter(|(_, body)| body.exists() && !body.driven)
        {
            world.step(slot, body, &mut Pilot::default(), tick);
        }
        for hands in &mut self.hands {
            let (slot, input) = (hands.seat.slot(), hands.input);
            hands.input = input.continued();
            if hands.history.back().map(|(_, last)| last.continued()) != Some(input) {
                hands.changes.push_back((tick, tick.since(world.tick).min(255) as u8, input));
                hands.changes.retain(|(old, ..)| tick.since(*old) < 256);
            }
            hands.history.push_back((tick, input));
            if !world.exists(slot) {
                continue;
            }
            hands.pilot.obey(&input, world.avatar(hands.seat).controls);
            world.step(slot, &mut self.bodies[slot.index()], &mut hands.pilot, tick);
            if tick >= hands.loaded_at && world.fires(world.traits(slot), &input) {
                let place =
                    |slot: Slot| Some(world.root(slot)).map(|(root, offset)| self.bodies[root.index()].pos + offset);
                let (pos, aim) = (place(slot).unwrap_or_default(), hands.pilot.aim);
                let hits = world.hits(hands.seat, &world.beams(world.traits(slot), pos, aim), place);
                self.events.extend(Event::shot(world, hands.seat, pos, aim, hits));
                let launched = world.projectiles(hands.seat, pos, self.bodies[slot.index()].vel, aim);
                self.previews.extend(launched.into_iter().map(|(kind, pos, vel)| (tick, kind, pos, vel)));
                hands.loaded_at = tick + world.traits(slot).reload.max(1);
                hands.shown_shots.retain(|shown| *shown + Self::FURTHEST > tick);
                hands.shown_shots.push_back(tick);
            }
        }
    }

    /// The report to send now, if one is due: at once for a change of input, and otherwise 30 times a second.
    pub(super) fn report(&mut self, now: Time) -> Option<InputPacket> {
        let fresh = self.reported_tick < self.tick;
        let urgent = |hands: &Hands| {
            hands.changes.back().is_some_and(|(tick, ..)| self.tick.since(*tick) < if self.lossy { 4 } else { 1 })
        };
        let patience = Duration::from_millis(if fresh { 30 } else { 50 });
        if !(fresh && self.hands.iter().any(urgent)) && now < self.report_at + patience {
            return None;
        }
        (self.report_at, self.reported_tick) = (now, self.tick);
        self.reported.extend(fresh.then_some((self.tick, now)));
        self.reported.retain(|(tick, _)| self.tick.since(*tick) < 2 * Self::FURTHEST);
        let most = InputPacket::MAX_CHANGES / self.hands.len();
        let changes = (0..).zip(&self.hands).flat_map(|(player, hands)| {
            let newest = hands.changes.iter().skip(hands.changes.len().saturating_sub(most));
            newest.map(move |(tick, lag, input)| (player, *tick, *lag, *input))
        });
        Some(InputPacket {
            epoch: self.replica.epoch,
            ack: self.replica.chunks.ack(),
            tick: self.tick,
            lag: self.tick.since(self.replica.world.tick).min(255) as u8,
            changes: changes
                .map(|(player, tick, lag, input)| InputChange {
                    player,
                    age: self.tick.since(tick).min(255) as u8,
                    lag,
                    input,
                })
                .collect(),
            focus: self.focus.map(|focus| I16Vec2::new(focus.x as i16, focus.y as i16)),
        })
    }

    /// The match as it should be drawn at the last [`Self::advance`].
    pub fn sight(&self) -> RenderState<'_> {
        let world = &self.replica.world;
        let ahead = (self.readings.0 - f64::from(self.tick.0)).clamp(0.0, 1.0) as f32;
        let own = |hands: &Hands| {
            // The coming tick is tried with the input as it is now, so that a key shows in the very next frame.
            let (from, mut pilot) = (self.bodies[hands.seat.index()], hands.pilot);
            let mut to = from;
            if from.exists() {
                pilot.obey(&hands.input, world.avatar(hands.seat).controls);
                world.step(hands.seat.slot(), &mut to, &mut pilot, self.tick + 1);
            }
            let stride =
                Some(units::px(to.pos - from.pos)).filter(|stride| stride.length() < Self::SNAP).unwrap_or_default();
            Own {
                seat: hands.seat,
                pos: units::px(from.pos) + stride * ahead + hands.error,
                aim: pilot.aim,
                loaded_at: hands.loaded_at,
            }
        };
        let preview = |(fired, kind, pos, vel): &(Tick, Id<Bicho>, IVec2, IVec2)| {
            let flight = std::iter::once(*pos).chain(world.imagine(&world.catalog.bichos[*kind], *pos, *vel, *fired));
            let places: Vec<IVec2> = flight.skip(self.tick.since(*fired) as usize).take(2).collect();
            let [from, to] = places[..] else { return None };
            Some((*kind, units::px(from).lerp(units::px(to), ahead), to - from))
        };
        RenderState {
            world,
            bodies: &self.bodies,
            tick: self.tick,
            ahead,
            behind: (self.readings.1 - f64::from(world.tick.0)).clamp(-1.0, 0.0) as f32,
            own: self.hands.iter().map(own).collect(),
            previews: self.previews.iter().filter_map(preview).collect(),
        }
    }

    /// Lends the world with everything where it is drawn, for a bot to look at.
    pub fn as_drawn<R>(&mut self, look: impl FnOnce(&mut World) -> R) -> R {
        let world = &mut self.replica.world;
        let mut drawn = self.bodies.clone();
        for slot in world.everything().filter(|slot| world.traits(*slot).parent.is_some()) {
            let (root, offset) = world.root(slot);
            drawn[slot.index()].pos = self.bodies[root.index()].pos + offset;
        }
        let (tick, bodies, pilots) = (
            std::mem::replace(&mut world.tick, self.tick),
            std::mem::replace(&mut world.bodies, drawn),
            world.pilots.clone(),
        );
        self.hands
            .iter()
            .for_each(|hands| world.pilots[hands.seat.index()] = Pilot { loaded_at: hands.loaded_at, ..hands.pilot });
        world.forget_places();
        let result = look(world);
        (world.tick, world.bodies, world.pilots) = (tick, bodies, pilots);
        result
    }
}

impl Hands {
    /// Moves the replica's avatar through the inputs that it has not reached, up to `until`.
    fn replay(&mut self, world: &World, until: Tick) -> Body {
        while self.history.get(1).is_some_and(|(tick, _)| *tick <= world.tick) {
            self.history.pop_front();
        }
        let (slot, mut body) = (self.seat.slot(), *world.body(self.seat.slot()));
        self.pilot = world.pilots[slot.index()];
        for (tick, input) in
            self.history.iter().filter(|(tick, _)| world.exists(slot) && *tick > world.tick && *tick <= until)
        {
            self.pilot.obey(input, world.avatar(self.seat).controls);
            world.step(slot, &mut body, &mut self.pilot, *tick);
        }
        body
    }
}
