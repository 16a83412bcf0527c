//! A match in progress on a client: the replica, and the prediction that runs ahead of it.
//!
//! The replica is exact and slightly in the past, and other players are drawn from it. The client's own avatars and the
//! ballistic bichos are drawn ahead of the server, at the tick that an input sent now will be in time for.

mod simulation;

use std::{collections::VecDeque, time::Duration};

use glam::Vec2;
use simulation::PredictedPush;

use super::{
    clock::{TickClock, in_ticks},
    local_player::{LocalPlayer, clamp_to_byte},
    replica::{Malformed, Replica},
};
use crate::{
    frame::{Event, Frame, Placement, PredictedProjectile},
    net::{
        Time,
        update::{InputPacket, InputTiming, Update},
    },
    world::{Body, Input, Pilot, ProjectileLaunch, Seat, Slot, Tick, World, units},
};

/// Prediction stops this many ticks past the replica.
pub(super) const MAX_LEAD: u32 = 240;
/// A correction of more than this is shown at once.
pub(super) const SNAP_PX: f32 = 120.0;
/// The share of a correction that is left after a second.
const CORRECTION_FADE: f32 = 0.000_05;
const MAX_EVENTS: usize = 4096;

/// The input clock follows nearly the slowest of the recent inputs, and the view clock nearly the latest update.
const INPUT_CLOCK_QUANTILE: f64 = 0.95;
const VIEW_CLOCK_QUANTILE: f64 = 0.05;
/// Safety margins, in ticks. The view waits for the interval between updates, which is one tick from a server in this
/// process and two from any other.
const INPUT_MARGIN: f64 = 0.4;
const LOCAL_VIEW_MARGIN: f64 = 1.2;
const REMOTE_VIEW_MARGIN: f64 = 2.2;
/// On a lossy link, each side leaves time for a lost datagram's contents to come in the next.
const LOSS_MARGIN: f64 = 2.0;
/// An input that comes late bends a whole jump, so an avatar with moves always leaves this many ticks for losses.
const MOVES_MARGIN: u32 = 6;
/// The replica never lags more than this many ticks behind those that have come.
const MAX_BUFFERED: u32 = 30;

/// The longest between input packets: while ticks go on, and while prediction has stopped.
const PACKET_INTERVAL: Duration = Duration::from_millis(30);
const STALLED_PACKET_INTERVAL: Duration = Duration::from_millis(50);
/// On a lossy link, a change of input is sent on each of this many ticks.
const LOSSY_REPEATS: u32 = 4;

/// How well the prediction and the replica have done.
#[derive(Clone, Copy, Debug, Default)]
pub struct PredictionStats {
    pub checks: u32,
    pub desyncs: u32,
    /// The last correction of an own avatar, and the largest, in px.
    pub correction: f32,
    pub worst_correction: f32,
}

/// One of the client's own projectiles, which the replica has not reached.
struct PredictedLaunch {
    tick: Tick,
    launch: ProjectileLaunch,
}

/// When a tick was first sent in an input packet.
struct SentTick {
    tick: Tick,
    at: Time,
}

/// The clocks' last reading, in ticks.
struct ClockReading {
    input: f64,
    view: f64,
    at: Time,
}

pub struct Predictor {
    replica: Replica,
    /// Players are gathering, and the host has yet to start the match.
    pub lobby: bool,
    /// With no own avatar in the arena, the point around which the server is to send entities.
    pub focus: Option<Vec2>,
    pub stats: PredictionStats,
    /// The newest predicted tick.
    tick: Tick,
    /// Every body as it is drawn: see [`Placement::bodies`].
    bodies: Vec<Body>,
    players: Vec<LocalPlayer>,
    launches: Vec<PredictedLaunch>,
    /// The solid bichos that the own avatars are predicted to bump into.
    obstacles: Vec<Slot>,
    pushes: Vec<PredictedPush>,
    /// Runs so far ahead that an input is at the server in time for its tick.
    input_clock: TickClock,
    /// Runs so far behind that a tick has come before it is drawn.
    view_clock: TickClock,
    reading: ClockReading,
    /// Until the server has heard them.
    sent_ticks: VecDeque<SentTick>,
    last_packet: SentTick,
    pub(super) events: Vec<Event>,
    pub(super) is_link_lossy: bool,
    is_server_local: bool,
}

impl Predictor {
    pub(super) fn new(
        replica: Replica,
        is_server_local: bool,
        round_trip: Duration,
        now: Time,
    ) -> Self {
        let tick = replica.world.tick;
        let mut input_clock = TickClock::new(INPUT_CLOCK_QUANTILE);
        input_clock.sample(f64::from(tick.0) + in_ticks(round_trip) + 1.0, now);
        let mut predictor = Self {
            replica,
            lobby: false,
            focus: None,
            stats: PredictionStats::default(),
            tick,
            bodies: Vec::new(),
            players: Vec::new(),
            launches: Vec::new(),
            obstacles: Vec::new(),
            pushes: Vec::new(),
            input_clock,
            view_clock: TickClock::new(VIEW_CLOCK_QUANTILE),
            reading: ClockReading {
                input: 0.0,
                view: 0.0,
                at: now,
            },
            sent_ticks: VecDeque::new(),
            last_packet: SentTick {
                tick: Tick(0),
                at: now,
            },
            events: vec![Event::Began],
            is_link_lossy: false,
            is_server_local,
        };
        predictor.fit_replica();
        predictor
    }

    /// Goes on with a fresh copy of the world, on the same clocks.
    pub(super) fn restart(&mut self, replica: Replica) {
        if replica.world.scene.started != self.world().scene.started {
            self.events.push(Event::Began);
        }
        self.replica = replica;
        self.fit_replica();
    }

    fn fit_replica(&mut self) {
        self.players
            .resize_with(self.replica.own.len(), LocalPlayer::default);
        for (player, seat) in self.players.iter_mut().zip(&self.replica.own) {
            player.seat = *seat;
        }
        let world = &self.replica.world;
        self.tick = self.tick.clamp(world.tick, world.tick + MAX_LEAD);
        self.bodies.clone_from(&world.bodies);
        self.launches.clear();
        self.obstacles.clear();
        self.pushes.clear();
    }

    /// The replica.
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

    /// The level's age where the own avatars are drawn, in ticks.
    pub fn predicted_age(&self) -> f32 {
        let lead = if self.world().pause.is_on {
            0.0
        } else {
            self.lead()
        };
        self.world().age_at(self.tick) as f32 + lead
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub(super) fn handle_update(&mut self, update: Update, now: Time) -> Result<(), Malformed> {
        if update.snapshot_number != self.replica.snapshot_number {
            return Ok(());
        }
        // An update has only the low bits of its tick, which is near the last that has come.
        let near = self.replica.received_until.0;
        let difference = update.tick.wrapping_sub(near as u16) as i16;
        let tick = Tick(near.saturating_add_signed(difference.into()));
        self.view_clock.sample(tick.0.into(), now);
        if let Some(timing) = update.input_timing {
            self.handle_input_timing(tick, timing);
        }
        self.replica.handle_update(update, tick)
    }

    fn handle_input_timing(&mut self, update_tick: Tick, timing: InputTiming) {
        let newest = Tick(update_tick.0.saturating_add_signed(timing.newest));
        while let Some(sent) = self.sent_ticks.pop_front_if(|sent| sent.tick <= newest) {
            if sent.tick == newest {
                self.input_clock.sample(
                    f64::from(update_tick.0) + f64::from(timing.arrival),
                    sent.at,
                );
            }
        }
        for player in &mut self.players {
            player.acknowledge(newest);
        }
    }

    /// Sets one of the client's players' input from now on. A shot is fired at once.
    pub fn set_input(&mut self, index: usize, input: Input, now: Time) {
        self.advance(now);
        let Some(player) = self.players.get_mut(index) else {
            return;
        };
        player.input = Input {
            pressed: player.input.pressed | input.pressed,
            ..input
        };
        let fires = input.pressed & Input::FIRE != 0 && self.can_fire(index);
        let is_early_already = f64::from(self.tick.0) > self.reading.input;
        // The next tick is taken early, so that the frame with the beam in it is the very state that is judged.
        if fires && !is_early_already {
            self.predict_tick();
            self.reading.view = self.reading.view.max(self.world().tick.0.into());
        }
    }

    /// Whether a press would fire on the next tick.
    pub fn can_fire(&self, index: usize) -> bool {
        let Some(player) = self.players.get(index) else {
            return false;
        };
        let world = self.world();
        let slot = player.seat.slot();
        let press = Input {
            pressed: Input::FIRE,
            ..Input::default()
        };
        self.tick + 1 >= player.loaded_at
            && world.exists(slot)
            && world.fires(world.properties(slot), &press)
    }

    /// Brings the replica and the prediction up to the clocks.
    pub fn advance(&mut self, now: Time) {
        let fade = CORRECTION_FADE.powf((now - self.reading.at).as_secs_f32());
        for player in &mut self.players {
            player.error *= fade;
        }
        self.read_clocks(now);

        let before = self.world().tick;
        let view_tick = Tick(self.reading.view.ceil() as u32);
        let until = view_tick
            .max(self.replica.received_until - MAX_BUFFERED)
            .min(before + MAX_LEAD);
        let applied = self.replica.apply(until, &self.bodies);
        if self.world().tick != before || !applied.is_empty() {
            self.reconcile(applied);
        }

        let target = Tick(self.reading.input as u32).min(self.world().tick + MAX_LEAD);
        while self.tick < target {
            self.predict_tick();
        }
        self.events.truncate(MAX_EVENTS);
    }

    fn needs_exact_inputs(&self) -> bool {
        let has_moves = |seat: &Seat| !self.world().avatar(*seat).moves.is_empty();
        !self.is_server_local && self.seats().iter().any(has_moves)
    }

    /// How far off the server says that a driven bicho may be, in px.
    pub fn view_error(&self) -> u16 {
        self.replica.view_error
    }

    fn read_clocks(&mut self, now: Time) {
        let loss_margin = if self.is_link_lossy { LOSS_MARGIN } else { 0.0 };
        let view_margin = if self.is_server_local {
            LOCAL_VIEW_MARGIN
        } else {
            REMOTE_VIEW_MARGIN
        };
        let mut view = 0.0;
        if self.view_clock.is_set() {
            // What has been shown is not taken back.
            let shown = self.reading.view.min(self.world().tick.0.into());
            view = self
                .view_clock
                .read(now, -view_margin - loss_margin)
                .max(shown);
        }
        let input_margin = if self.needs_exact_inputs() {
            MOVES_MARGIN.into()
        } else {
            loss_margin
        };
        let input = self.input_clock.read(now, INPUT_MARGIN + input_margin);
        self.reading = ClockReading {
            input,
            view,
            at: now,
        };
    }

    /// The packet to send now, if one is due: at once for a change of input, and otherwise 30 times a second.
    pub(super) fn poll_input_packet(&mut self, now: Time) -> Option<InputPacket> {
        let is_new_tick = self.last_packet.tick < self.tick;
        let repeats = if self.needs_exact_inputs() {
            MOVES_MARGIN + 1
        } else if self.is_link_lossy {
            LOSSY_REPEATS
        } else {
            1
        };
        let has_news = self
            .players
            .iter()
            .filter_map(LocalPlayer::last_change)
            .any(|tick| self.tick.since(tick) < repeats);
        let interval = if is_new_tick {
            PACKET_INTERVAL
        } else {
            STALLED_PACKET_INTERVAL
        };
        let is_due = (is_new_tick && has_news) || now >= self.last_packet.at + interval;
        if !is_due {
            return None;
        }
        self.last_packet = SentTick {
            tick: self.tick,
            at: now,
        };
        if is_new_tick {
            self.sent_ticks.push_back(SentTick {
                tick: self.tick,
                at: now,
            });
        }
        self.sent_ticks
            .retain(|sent| self.tick.since(sent.tick) < 2 * MAX_LEAD);

        let mut changes = Vec::new();
        for (index, player) in (0..).zip(&self.players) {
            changes.extend(player.changes(
                index,
                self.tick,
                InputPacket::MAX_CHANGES / self.players.len(),
            ));
        }
        Some(InputPacket {
            snapshot_number: self.replica.snapshot_number,
            ack: self.replica.chunks.ack(),
            tick: self.tick,
            lag: clamp_to_byte(self.tick.since(self.world().tick)),
            changes,
            focus: self.focus.map(|focus| focus.as_i16vec2()),
        })
    }

    /// The match as it should be drawn at the last [`Self::advance`].
    pub fn frame(&self) -> Frame<'_> {
        let world = self.world();
        let lead = self.lead();
        let shown = |player: &LocalPlayer| {
            player.shown(world, self.bodies[player.seat.index()], self.tick, lead)
        };
        let placement = Placement {
            bodies: &self.bodies,
            tick: self.tick,
            ballistic_lead: lead,
            driven_lead: (self.reading.view - f64::from(world.tick.0)).clamp(-1.0, 0.0) as f32,
            own: self.players.iter().map(shown).collect(),
            previews: self
                .launches
                .iter()
                .filter_map(|launch| self.preview(launch, lead))
                .collect(),
        };
        Frame::capture(world, &placement)
    }

    /// Where one of the client's players is drawn, in px.
    pub fn own_place(&self, index: usize) -> Option<Vec2> {
        let player = self.players.get(index)?;
        Some(
            player
                .shown(
                    self.world(),
                    self.bodies[player.seat.index()],
                    self.tick,
                    self.lead(),
                )
                .pos,
        )
    }

    /// The part of a tick that has passed since the newest predicted one.
    fn lead(&self) -> f32 {
        (self.reading.input - f64::from(self.tick.0)).clamp(0.0, 1.0) as f32
    }

    /// Nothing, once it has met a wall.
    fn preview(&self, predicted: &PredictedLaunch, lead: f32) -> Option<PredictedProjectile> {
        let world = self.world();
        let ProjectileLaunch { kind, pos, vel } = predicted.launch;
        let flight = world.trajectory(&world.catalog.bichos[kind], pos, vel, predicted.tick);
        let mut places = std::iter::once(pos)
            .chain(flight)
            .skip(self.tick.since(predicted.tick) as usize);
        let from = places.next()?;
        let to = places.next()?;
        Some(PredictedProjectile {
            kind,
            pos: units::px(from).lerp(units::px(to), lead),
            heading: (to - from).as_vec2(),
        })
    }

    /// Lends the world with everything where it is predicted, for a bot to look at.
    pub fn with_predicted_world<R>(&mut self, look: impl FnOnce(&mut World) -> R) -> R {
        let mut bodies = self.bodies.clone();
        for slot in self.world().everything() {
            bodies[slot.index()].pos = self.predicted_place(slot);
        }
        let mut pilots = self.world().pilots.clone();
        for player in &self.players {
            pilots[player.seat.index()] = Pilot {
                loaded_at: player.loaded_at,
                ..player.pilot
            };
        }
        let mut tick = self.tick;
        let mut swap = |world: &mut World| {
            std::mem::swap(&mut world.tick, &mut tick);
            std::mem::swap(&mut world.bodies, &mut bodies);
            std::mem::swap(&mut world.pilots, &mut pilots);
            world.forget_places();
        };
        let world = &mut self.replica.world;
        swap(world);
        let result = look(world);
        swap(world);
        result
    }
}
