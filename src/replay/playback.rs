//! A place in a replay, and the frame there.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;

use super::{
    Fault, Replay,
    art::from_json,
    documents::Documents,
    format::{Channel, Clock, EventRecord, Op, TileRun, flag},
    index::in_force,
    look::{Look, line_to},
    recorder::RELOAD_STEPS,
    track::Track,
};
use crate::{
    content::{Bundle, Color, Facing, Id, limits},
    frame::{AvatarFigure, BichoFigure, Event, Extras, Frame, Participant},
    world::{Angle, Cell, Player, Scene, Seat, Slot, Stage, Tick, units::TICKS_PER_SECOND},
};

/// These are limits on what a stranger's file can ask for, between two keyframes and on one tick.
const MAX_PATCH_BYTES: usize = 16 << 20;
const MAX_TILE_WRITES: usize = 256 * limits::TILES;
const MAX_EVENTS: usize = 8192;

#[derive(Default)]
struct PlayedEntity {
    look: Look,
    place: Track,
    others: Vec<(Channel, Track)>,
}

impl PlayedEntity {
    fn track_mut(&mut self, channel: Channel) -> &mut Track {
        if channel == Channel::Place {
            return &mut self.place;
        }
        let known = self.others.iter().position(|(other, _)| *other == channel);
        let index = known.unwrap_or_else(|| {
            self.others.push((channel, Track::default()));
            self.others.len() - 1
        });
        &mut self.others[index].1
    }
}

/// All that the ops since a keyframe have built.
#[derive(Default)]
struct State {
    /// The keyframe's tick.
    since: u32,
    ops: Arc<Vec<u8>>,
    /// Where the next op is, and the tick that it belongs to.
    offset: usize,
    op_tick: u32,
    /// As it was at `clock_tick`.
    clock: Clock,
    clock_tick: u32,
    entities: BTreeMap<u32, PlayedEntity>,
    documents: Documents,
    patch_bytes: usize,
    tile_writes: usize,
}

/// Seeking to a tick and playing up to it give the same frame, as both begin at its keyframe.
pub struct Playback {
    replay: Arc<Replay>,
    tick: u32,
    /// With the first ticks of the catalog and of the level that they are.
    bundle: Arc<Bundle>,
    bundle_since: Option<u32>,
    scene: Scene,
    level_since: Option<u32>,
    first_cells: Vec<Cell>,
    stage: Stage,
    state: State,
}

fn set_tiles(cells: &mut [Cell], run: TileRun, writes: &mut usize) -> Result<(), Fault> {
    *writes += run.len as usize;
    if *writes > MAX_TILE_WRITES {
        return Err(Fault::TooLarge("changes of tiles"));
    }
    let rest = cells.get_mut(run.first as usize..).unwrap_or_default();
    let covered = rest.get_mut(..run.len as usize);
    covered
        .ok_or_else(|| Fault::damaged("a tile is outside its level"))?
        .fill(Cell(run.cell));
    Ok(())
}

impl Playback {
    /// At the first tick.
    pub fn new(replay: Arc<Replay>) -> Result<Self, Fault> {
        let first = *replay.ticks().start();
        let mut playback = Self {
            replay,
            tick: first,
            bundle: Arc::default(),
            bundle_since: None,
            scene: Scene::default(),
            level_since: None,
            first_cells: Vec::new(),
            stage: Stage::default(),
            state: State::default(),
        };
        playback.seek(first)?;
        Ok(playback)
    }

    pub fn replay(&self) -> &Arc<Replay> {
        &self.replay
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    /// Goes to a tick, or the nearest that there is. Returns the events of that tick, unless it was there already.
    pub fn seek(&mut self, tick: u32) -> Result<Vec<Event>, Fault> {
        let ticks = self.replay.ticks();
        let tick = tick.clamp(*ticks.start(), *ticks.end());
        let (keyframe, span) = in_force(&self.replay.spans, tick)?;
        let mut events = Vec::new();
        let is_in_span = self.level_since.is_some() && self.state.since == keyframe;
        if !is_in_span || tick < self.tick {
            let ops = if is_in_span {
                self.state.ops.clone()
            } else {
                span.ops()?
            };
            self.rewind_to(keyframe, ops)?;
            if self.level_since == Some(tick) {
                events.push(Event::Began);
            }
        }
        self.tick = tick;
        let records = self.apply_ops()?;
        self.state.documents.settle(&self.bundle.catalog.names)?;
        for record in records {
            events.push(record.event(self.state.documents.outcome)?);
        }
        Ok(events)
    }

    fn rewind_to(&mut self, keyframe: u32, ops: Arc<Vec<u8>>) -> Result<(), Fault> {
        let (art_since, art) = in_force(&self.replay.art, keyframe)?;
        if self.bundle_since != Some(art_since) {
            self.bundle = art.bundle(&self.replay.files)?;
            self.bundle_since = Some(art_since);
        }
        self.load_level(keyframe)?;
        if self.stage.cells != self.first_cells {
            self.stage.cells.clone_from(&self.first_cells);
            self.stage.edits += 1;
        }
        self.stage.learn_surfaces(&self.bundle.catalog);
        self.state = State {
            since: keyframe,
            ops,
            op_tick: keyframe,
            ..State::default()
        };
        Ok(())
    }

    fn load_level(&mut self, tick: u32) -> Result<(), Fault> {
        let (since, level) = in_force(&self.replay.levels, tick)?;
        if self.level_since == Some(since) {
            return Ok(());
        }
        let names = &self.bundle.catalog.names;
        let scene: Scene = from_json(names, &level.scene)?;
        let mut stage: Stage = from_json(names, &level.stage)?;
        let count = stage.grid.as_i64vec2().element_product();
        stage.cells = vec![Cell::default(); count.clamp(0, limits::TILES as i64) as usize];
        if !stage.is_within_limits() || !scene.is_within_limits() {
            return Err(Fault::TooLarge("a level"));
        }
        let mut writes = 0;
        for run in &level.tiles {
            set_tiles(&mut stage.cells, *run, &mut writes)?;
        }
        self.first_cells.clone_from(&stage.cells);
        self.stage = stage;
        self.scene = Scene {
            started: Tick(since),
            ..scene
        };
        self.level_since = Some(since);
        Ok(())
    }

    /// Applies the ops up to the present tick, and returns its own events.
    fn apply_ops(&mut self) -> Result<Vec<EventRecord>, Fault> {
        let ops = self.state.ops.clone();
        let mut events = Vec::new();
        while self.state.op_tick <= self.tick && self.state.offset < ops.len() {
            let (op, rest) =
                postcard::take_from_bytes(&ops[self.state.offset..]).map_err(Fault::damaged)?;
            self.state.offset = ops.len() - rest.len();
            match op {
                Op::Event(event)
                    if self.state.op_tick == self.tick && events.len() < MAX_EVENTS =>
                {
                    events.push(event)
                }
                op => self.apply(op)?,
            }
        }
        Ok(events)
    }

    fn apply(&mut self, op: Op) -> Result<(), Fault> {
        let state = &mut self.state;
        let tick = state.op_tick;
        match op {
            Op::Wait(ticks) => state.op_tick = tick.saturating_add(ticks),
            Op::Clock(clock) => {
                state.clock = clock;
                state.clock_tick = tick;
            }
            Op::Tiles(run) => {
                set_tiles(&mut self.stage.cells, run, &mut state.tile_writes)?;
                self.stage.edits += 1;
                self.stage.notice_surface(Cell(run.cell));
            }
            Op::Look { slot, change } => state.entity(slot)?.look.set(change),
            Op::Track {
                slot,
                channel,
                offset,
                velocity,
            } => {
                let track = state.entity(slot)?.track_mut(channel);
                track.turn(tick, offset.into(), velocity.into());
            }
            Op::Remove(slot) => _ = state.entities.remove(&slot),
            Op::Patch { document, json } => {
                state.patch_bytes += json.len();
                if state.patch_bytes > MAX_PATCH_BYTES {
                    return Err(Fault::TooLarge("HUDs"));
                }
                state.documents.patch(document, &json)?;
            }
            Op::Event(_) => {}
        }
        Ok(())
    }

    /// The frame of the present tick, or `behind` it by a part of one. Its local players are those who recorded it.
    pub fn frame(&self, behind: f32) -> Frame<'_> {
        let state = &self.state;
        let clock = state
            .clock
            .after(self.tick.saturating_sub(state.clock_tick));
        let figures = Figures {
            playback: self,
            level_ticks: clock.ticks,
            behind,
        };
        let bichos = state.entities.range(limits::PLAYERS as u32..);
        let mut players: Vec<Participant> = (state.documents.players.iter())
            .filter_map(|(seat, player)| figures.participant(*seat, player))
            .collect();
        players.sort_by_key(|participant| participant.player.id);
        Frame {
            catalog: &self.bundle.catalog,
            scene: &self.scene,
            stage: &self.stage,
            screens: &state.documents.screens,
            outcome: state.documents.outcome,
            age: clock.age,
            is_paused: clock.is_paused,
            seconds: figures.seconds_since(0),
            bichos: bichos
                .map(|(slot, entity)| figures.bicho(Slot(*slot), entity))
                .collect(),
            previews: Vec::new(),
            ghost: None,
            players,
        }
    }

    /// An entity's velocity along its present segment, in px/s.
    pub fn velocity(&self, slot: Slot) -> Vec2 {
        let entity = self.state.entities.get(&slot.0);
        let tracks = entity
            .into_iter()
            .flat_map(|entity| self.state.place_tracks(entity));
        tracks.map(|track| track.segment.velocity()).sum::<Vec2>() * TICKS_PER_SECOND as f32
    }
}

impl State {
    /// An entity's own, and its carrier's, which add up.
    fn place_tracks<'a>(&'a self, entity: &'a PlayedEntity) -> impl Iterator<Item = &'a Track> {
        let carrier = entity
            .look
            .carrier
            .and_then(|slot| self.entities.get(&slot));
        std::iter::once(entity)
            .chain(carrier)
            .map(|entity| &entity.place)
    }
    fn entity(&mut self, slot: u32) -> Result<&mut PlayedEntity, Fault> {
        if slot as usize >= Slot::COUNT {
            return Err(Fault::TooLarge("entities"));
        }
        Ok(self.entities.entry(slot).or_default())
    }
}

/// Makes the figures of one frame.
struct Figures<'a> {
    playback: &'a Playback,
    level_ticks: u32,
    behind: f32,
}

impl<'a> Figures<'a> {
    fn seconds_since(&self, tick: u32) -> f32 {
        let ticks = self.level_ticks.saturating_sub(tick) as f32 - self.behind;
        ticks.max(0.0) / TICKS_PER_SECOND as f32
    }

    fn value(&self, entity: &PlayedEntity, channel: Channel) -> Vec2 {
        let track = entity.others.iter().find(|(other, _)| *other == channel);
        track.map_or(Vec2::ZERO, |(_, track)| {
            track.at(self.playback.tick, self.behind)
        })
    }

    fn angle(&self, entity: &PlayedEntity, channel: Channel) -> Angle {
        Angle::from_degrees(self.value(entity, channel).x.into())
    }

    fn extras(&self, entity: &'a PlayedEntity) -> Extras<'a> {
        let angle = self.angle(entity, Channel::Turn);
        entity
            .look
            .extras(angle, self.value(entity, Channel::TetherEnd))
    }

    fn bicho(&self, slot: Slot, entity: &'a PlayedEntity) -> BichoFigure<'a> {
        let look = &entity.look;
        let kind = Id::new(look.kind);
        let heading = if self.playback.bundle.catalog.bichos[kind].facing == Facing::Rotate {
            self.angle(entity, Channel::Aim).heading().as_vec2()
        } else {
            let velocity = entity.place.segment.velocity();
            let speed = velocity.x.abs().max(f32::EPSILON);
            velocity.with_x(if look.has(flag::FACES_LEFT) {
                -speed
            } else {
                speed
            })
        };
        BichoFigure {
            slot,
            kind,
            pos: self
                .playback
                .state
                .place_tracks(entity)
                .map(|track| track.at(self.playback.tick, self.behind))
                .sum(),
            half: look.half_size(),
            heading,
            extras: look
                .has(flag::HAS_EXTRAS)
                .then(|| Box::new(self.extras(entity))),
        }
    }

    fn participant(&self, seat: Seat, player: &'a Player) -> Option<Participant<'a>> {
        let state = &self.playback.state;
        let entity = state.entities.get(&seat.slot().0)?;
        let look = &entity.look;
        let seconds = look.since.map(|tick| self.seconds_since(tick));
        let is_in_arena = look.has(flag::IN_ARENA);
        let avatar = is_in_arena.then(|| AvatarFigure {
            kind: Id::new(look.kind),
            half: look.half_size(),
            extras: self.extras(entity),
            seconds: seconds.unwrap_or_default(),
            is_moving: look.has(flag::MOVING),
            hook: (look.hook).map(|style| line_to(self.value(entity, Channel::HookEnd), style)),
            is_steered: look.has(flag::STEERED),
            weapon: look.weapon.map(Id::new),
            reloaded: (self.value(entity, Channel::Reload).x / RELOAD_STEPS).clamp(0.0, 1.0),
            can_fire: look.has(flag::CAN_FIRE),
            guides: Vec::new(),
        });
        Some(Participant {
            seat,
            player,
            color: Color(look.color),
            is_local: look.has(flag::OWN),
            pos: entity.place.at(self.playback.tick, self.behind),
            aim: self.angle(entity, Channel::Aim),
            sight: state.documents.sights.get(&seat).copied(),
            avatar,
            seconds_out: seconds.filter(|_| !is_in_arena),
        })
    }
}
