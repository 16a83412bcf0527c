//! Turns a frame for each tick into the pieces of a replay.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{
    About, Chat, Highlight, Mark, MarkKind, Piece,
    art::ArtRecorder,
    documents::{Documents, PatchOutput},
    file::PieceKind,
    format::{Attribute, Channel, Clock, EventRecord, Level, Note, Op, TileRun},
    look::Look,
    track::{Fitter, TrackOutput},
};
use crate::{
    content::{self, Bundle, Color, Facing, Hash, Id, Kind},
    frame::{BichoFigure, Event, Extras, Frame, Participant},
    world::{Angle, Cell, Changes, Notice, Scene, Seat, Stage, Text, Tick, World, units},
};

/// A crash loses no more than this.
const PIECE_TICKS: u32 = 2 * units::TICKS_PER_SECOND;
/// A seek reads from the last keyframe, so there is one this often, or once the ops since the last take
/// `KEYFRAME_BYTES` and more than a few keyframes would.
const KEYFRAME_TICKS: u32 = 30 * units::TICKS_PER_SECOND;
const KEYFRAME_BYTES: usize = 128 << 10;
/// A piece is cut early at this many ops.
const MAX_PIECE_OPS: usize = 50_000;
/// How long before the end of a round a moment, or else a shot, counts as having decided it.
const MOMENT_TICKS: u32 = 6 * units::TICKS_PER_SECOND;
const SHOT_TICKS: u32 = 3 * units::TICKS_PER_SECOND;
/// See [`Channel::Reload`].
pub(super) const RELOAD_STEPS: f32 = 16.0;

#[derive(Default)]
struct RecordedEntity {
    /// The last tick that had it, counted from 1. With 0, it is absent.
    seen: u32,
    look: Look,
    place: Fitter,
    others: Vec<(Channel, Fitter)>,
}

impl RecordedEntity {
    fn fitter(&mut self, channel: Channel) -> &mut Fitter {
        let known = self.others.iter().position(|(other, _)| *other == channel);
        let index = known.unwrap_or_else(|| {
            self.others.push((channel, Fitter::default()));
            self.others.len() - 1
        });
        &mut self.others[index].1
    }

    fn follow(&mut self, channel: Channel, value: Vec2, out: &mut TrackOutput) {
        self.fitter(channel).push(value, channel, out);
    }

    /// It goes on past a full turn, so that a spin is one segment.
    fn follow_angle(&mut self, channel: Channel, angle: Angle, out: &mut TrackOutput) {
        let fitter = self.fitter(channel);
        let last = f64::from(fitter.last().x);
        let degrees = last + angle.degrees_from(Angle::from_degrees(last));
        fitter.push(Vec2::new(degrees as f32, 0.0), channel, out);
    }

    fn follow_extras(&mut self, extras: &Extras, out: &mut TrackOutput) {
        self.follow_angle(Channel::Turn, extras.angle, out);
        if let Some(tether) = extras.tether {
            self.follow(Channel::TetherEnd, tether.to, out);
        }
    }

    #[inline]
    fn restyle(&mut self, look: Look, kind: Kind, art: &mut ArtRecorder, out: &mut TrackOutput) {
        if look == self.look {
            return;
        }
        art.include(kind, look.kind);
        for change in look.changes_from(&self.look) {
            match &change {
                Attribute::Sprite(Some((sprite, _))) => art.include(Kind::Sprite, *sprite),
                Attribute::Weapon(Some(weapon)) => art.include(Kind::Weapon, *weapon),
                Attribute::Label(Some(label)) => art.include_text(label),
                _ => {}
            }
            let slot = out.slot;
            out.ops.push(Op::Look { slot, change });
        }
        self.look = look;
    }

    fn settle(&mut self, ops: &mut [Op]) {
        self.place.settle(ops);
        for (_, fitter) in &mut self.others {
            fitter.settle(ops);
        }
    }
}

/// What a reader knows since the last keyframe.
#[derive(Default)]
struct Known {
    since: u32,
    clock: Clock,
    /// By slot.
    entities: Vec<RecordedEntity>,
    present: Vec<u32>,
    documents: Documents,
    cells: Vec<Cell>,
    tile_edits: Option<u64>,
    /// What the keyframe's piece took, once it is written, and all since.
    first_bytes: Option<usize>,
    bytes: usize,
}

#[derive(Default)]
pub struct Recorder {
    /// The number of the next frame.
    tick: u32,
    art: ArtRecorder,
    /// The pictures and recordings that are at hand.
    files: BTreeMap<Hash, Arc<[u8]>>,
    player_names: FxHashSet<String>,
    /// The level, when it began by its match's own count, and its tiles then.
    level: Option<(Id<content::Level>, Tick)>,
    first_cells: Vec<Cell>,
    known: Known,
    needs_keyframe: bool,
    /// The ops that are in no piece yet, and the first tick that is in none.
    ops: Vec<Op>,
    written_until: u32,
    /// Events that came between two frames.
    waiting_events: Vec<Event>,
    last_shot: Option<Highlight>,
    last_moment: Option<Highlight>,
    split: Option<Split>,
    has_given_piece: bool,
    pieces: Vec<Piece>,
}

/// A wish to go on in another replay.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    /// It cannot wait for the level to end.
    pub is_urgent: bool,
    /// For the new one.
    pub date: i64,
}

/// The runs of tiles that differ from those before, which are none past the end of `old`.
fn changed_tiles(old: &[Cell], new: &[Cell]) -> Vec<TileRun> {
    let mut runs: Vec<TileRun> = Vec::new();
    for (index, cell) in (0..).zip(new) {
        if old.get(index as usize).copied().unwrap_or_default() == *cell {
            continue;
        }
        match runs.last_mut() {
            Some(run) if run.cell == cell.0 && run.first + run.len == index => run.len += 1,
            _ => runs.push(TileRun {
                first: index,
                len: 1,
                cell: cell.0,
            }),
        }
    }
    runs
}

impl Recorder {
    /// `date` is in seconds since 1970.
    pub fn new(date: i64) -> Self {
        let mut recorder = Self::default();
        recorder.art.notes.push(Note::About(About {
            game: env!("CARGO_PKG_VERSION").to_owned(),
            date,
        }));
        recorder
    }

    /// How many frames it has been given.
    pub fn ticks(&self) -> u32 {
        self.tick
    }

    /// Gives it the pictures and recordings that frames may use.
    pub fn supply(&mut self, bundle: &Bundle) {
        self.files = bundle.files();
    }

    /// The next frame is of another copy of the world, so nothing can be assumed to be as it was.
    pub fn resync(&mut self) {
        self.needs_keyframe = true;
    }

    /// Adds an event to the next frame.
    pub fn add_event(&mut self, event: Event) {
        self.waiting_events.push(event);
    }

    pub fn add_chat(&mut self, speaker: Option<(String, Color)>, text: Text) {
        self.art.describe(&text);
        self.art.notes.push(Note::Chat(Chat {
            tick: self.tick,
            speaker,
            text,
        }));
    }

    /// Records a tick of a match that is watched directly, with no client.
    pub fn record_match(&mut self, world: &World, changes: &Changes) {
        for (to, notice) in &changes.notices {
            if let (None, Notice::Chat(text)) = (to, notice) {
                self.add_chat(None, text.clone());
            }
        }
        let events = Event::of_tick(world, changes);
        self.record_frame(&Frame::of(world, 0.0), &events, Some(changes));
    }

    pub fn record(&mut self, frame: &Frame, events: &[Event]) {
        self.record_frame(frame, events, None);
    }

    fn record_frame(&mut self, frame: &Frame, events: &[Event], changes: Option<&Changes>) {
        let is_same_level = self.level == Some((frame.scene.level, frame.scene.started));
        if let Some(split) = self
            .split
            .take_if(|split| split.is_urgent || !is_same_level)
        {
            self.begin_next_replay(split.date);
        }
        let is_new_catalog = !Arc::ptr_eq(&self.art.catalog, frame.catalog);
        let is_new_level = is_new_catalog || !is_same_level;
        if is_new_level || self.is_keyframe_due() {
            self.flush();
            if is_new_catalog {
                self.art.switch_to(frame.catalog.clone(), self.tick);
            }
            if is_new_level {
                self.begin_level(frame);
            }
            self.needs_keyframe = false;
            self.known = Known {
                since: self.tick,
                cells: self.first_cells.clone(),
                ..Known::default()
            };
        } else {
            self.wait();
        }

        self.record_clock(frame);
        self.record_tiles(frame.stage);
        self.record_entities(frame);
        let mut out = PatchOutput {
            ops: &mut self.ops,
            art: &mut self.art,
        };
        let is_keyframe = self.known.since == self.tick;
        self.known
            .documents
            .record(frame, changes.filter(|_| !is_keyframe), &mut out);
        for event in std::mem::take(&mut self.waiting_events)
            .iter()
            .chain(events)
        {
            let record = EventRecord::of(event, &mut self.art);
            self.ops.extend(record.map(Op::Event));
            self.mark(event);
        }

        self.tick += 1;
        if self.tick - self.written_until >= PIECE_TICKS || self.ops.len() >= MAX_PIECE_OPS {
            self.flush();
        }
    }

    /// Ends this replay at the next level or frame, and goes on with another.
    pub fn split(&mut self, split: Split) {
        self.split = Some(split);
    }

    fn begin_next_replay(&mut self, date: i64) {
        self.flush();
        let old = std::mem::replace(self, Self::new(date));
        self.files = old.files;
        self.waiting_events = old.waiting_events;
        self.pieces = old.pieces;
    }

    fn is_keyframe_due(&self) -> bool {
        let known = &self.known;
        let most_bytes = KEYFRAME_BYTES + 3 * known.first_bytes.unwrap_or(0);
        self.needs_keyframe || self.tick - known.since >= KEYFRAME_TICKS || known.bytes > most_bytes
    }

    fn wait(&mut self) {
        self.known.clock = self.known.clock.after(1);
        match self.ops.last_mut() {
            Some(Op::Wait(ticks)) => *ticks += 1,
            _ => self.ops.push(Op::Wait(1)),
        }
    }

    fn begin_level(&mut self, frame: &Frame) {
        self.level = Some((frame.scene.level, frame.scene.started));
        self.first_cells.clone_from(&frame.stage.cells);
        self.last_shot = None;
        self.last_moment = None;
        let scene = Scene {
            goal: None,
            props: String::new(),
            started: Tick(0),
            ..frame.scene.clone()
        };
        let stage = Stage {
            cells: Vec::new(),
            ..frame.stage.clone()
        };
        let level = Level {
            tick: self.tick,
            id: frame.catalog.names.name(scene.level).to_owned(),
            scene: self.art.describe(&scene),
            stage: self.art.describe(&stage),
            tiles: changed_tiles(&[], &frame.stage.cells),
        };
        self.include_tiles(&level.tiles);
        self.art.notes.push(Note::Level(level));
    }

    fn include_tiles(&mut self, runs: &[TileRun]) {
        for tile in runs.iter().filter_map(|run| Cell(run.cell).tile()) {
            self.art.include(Kind::Tile, tile.0);
        }
    }

    fn record_clock(&mut self, frame: &Frame) {
        let expected = self.known.clock;
        let is_keyframe = self.known.since == self.tick;
        if is_keyframe || expected.age != frame.age || expected.is_paused != frame.is_paused {
            self.known.clock = Clock {
                ticks: units::ticks(frame.seconds),
                age: frame.age,
                is_paused: frame.is_paused,
            };
            self.ops.push(Op::Clock(self.known.clock));
        }
    }

    fn record_tiles(&mut self, stage: &Stage) {
        if self.known.tile_edits.replace(stage.edits) == Some(stage.edits) {
            return;
        }
        let runs = changed_tiles(&self.known.cells, &stage.cells);
        self.known.cells.clone_from(&stage.cells);
        self.include_tiles(&runs);
        self.ops.extend(runs.into_iter().map(Op::Tiles));
    }

    fn record_entities(&mut self, frame: &Frame) {
        for participant in &frame.players {
            self.record_participant(participant);
        }
        for figure in &frame.bichos {
            self.record_bicho(figure, frame);
        }
        let Known {
            entities, present, ..
        } = &mut self.known;
        if present.len() == frame.players.len() + frame.bichos.len() {
            return;
        }
        for slot in std::mem::take(present) {
            let entity = &mut entities[slot as usize];
            if entity.seen > self.tick {
                present.push(slot);
            } else {
                std::mem::take(entity).settle(&mut self.ops);
                self.ops.push(Op::Remove(slot));
            }
        }
    }

    fn record_participant(&mut self, participant: &Participant) {
        let now = self.known.clock.ticks;
        let slot = participant.seat.slot().0;
        let entity = self.known.visit(slot, self.tick);
        let out = &mut TrackOutput {
            ops: &mut self.ops,
            tick: self.tick,
            slot,
        };
        let look = Look::of_participant(participant, now, &entity.look);
        entity.restyle(look, Kind::Avatar, &mut self.art, out);
        entity.place.push(participant.pos, Channel::Place, out);
        entity.follow_angle(Channel::Aim, participant.aim, out);
        let Some(avatar) = &participant.avatar else {
            return;
        };
        let reloaded = Vec2::new(avatar.reloaded * RELOAD_STEPS, 0.0);
        entity.follow(Channel::Reload, reloaded, out);
        entity.follow_extras(&avatar.extras, out);
        if let Some(hook) = avatar.hook {
            entity.follow(Channel::HookEnd, hook.to, out);
        }
    }

    #[inline]
    fn record_bicho(&mut self, figure: &BichoFigure, frame: &Frame) {
        let entity = self.known.visit(figure.slot.0, self.tick);
        let out = &mut TrackOutput {
            ops: &mut self.ops,
            tick: self.tick,
            slot: figure.slot.0,
        };
        let mut look = Look::of_bicho(figure);
        let mut place = figure.pos;
        // What is carried stays where it is on its carrier, and so needs no segments.
        if let Some(carrier) = figure.extras.as_ref().and_then(|extras| extras.carrier)
            && let Some(bounds) = frame.bounds(carrier)
        {
            look.carrier = Some(carrier.0);
            place -= bounds.pos;
        }
        entity.restyle(look, Kind::Bicho, &mut self.art, out);
        entity.place.push(place, Channel::Place, out);
        if frame.catalog.bichos[figure.kind].facing == Facing::Rotate {
            entity.follow_angle(Channel::Aim, Angle::of(figure.heading.as_dvec2()), out);
        }
        if let Some(extras) = &figure.extras {
            entity.follow_extras(extras, out);
        }
    }

    /// Puts an event on the timeline, if it belongs there.
    fn mark(&mut self, event: &Event) {
        let tick = self.tick;
        let here = |seat: Option<Seat>| Highlight {
            tick,
            seat: seat.map(|seat| seat.0),
        };
        let kind = match *event {
            Event::Shot { seat, .. } => {
                self.last_shot = Some(here(Some(seat)));
                return;
            }
            Event::Feed { killer, victim } => {
                self.last_shot = Some(here(killer.or(Some(victim))));
                MarkKind::Kill
            }
            Event::Marked { ref text, seat } => {
                self.last_moment = Some(here(seat));
                self.art.describe(text);
                MarkKind::Moment(text.clone())
            }
            Event::Ended(_) => {
                let moment = self.last_moment.filter(|at| tick - at.tick <= MOMENT_TICKS);
                let shot = self.last_shot.filter(|at| tick - at.tick <= SHOT_TICKS);
                MarkKind::End(moment.or(shot))
            }
            Event::Run {
                seat,
                is_finished: false,
                age,
            } => MarkKind::RunStart { seat: seat.0, age },
            Event::Run { seat, age, .. } => MarkKind::RunFinish { seat: seat.0, age },
            _ => return,
        };
        self.art.notes.push(Note::Mark(Mark { tick, kind }));
    }

    /// Puts all that has been recorded into pieces. What ops need comes before them.
    pub fn flush(&mut self) {
        let ticks = self.tick - self.written_until;
        if ticks == 0 {
            return;
        }
        self.written_until = self.tick;
        self.flush_files();
        self.flush_notes();
        for slot in &self.known.present {
            self.known.entities[*slot as usize].settle(&mut self.ops);
        }
        let mut bytes = Vec::new();
        for op in self.ops.drain(..) {
            // Writing to memory cannot fail.
            _ = postcard::to_io(&op, &mut bytes);
        }
        let kind = match self.known.first_bytes {
            None => PieceKind::Keyframe,
            Some(_) => PieceKind::Ops,
        };
        self.known.first_bytes.get_or_insert(bytes.len());
        self.known.bytes += bytes.len();
        self.push_piece(kind, ticks as u16, bytes.into());
    }

    /// A file that is still on its way from the server waits for a later piece.
    fn flush_files(&mut self) {
        for hash in std::mem::take(&mut self.art.wanted_files) {
            match self.files.get(&hash) {
                Some(bytes) => self.push_piece(PieceKind::File, 0, bytes.clone()),
                None => self.art.wanted_files.push(hash),
            }
        }
    }

    fn flush_notes(&mut self) {
        let mut lines = Vec::new();
        for note in self.art.notes.drain(..) {
            if let Note::Player(name) = &note
                && !self.player_names.insert(name.clone())
            {
                continue;
            }
            _ = serde_json::to_writer(&mut lines, &note);
            lines.push(b'\n');
        }
        if !lines.is_empty() {
            self.push_piece(PieceKind::Notes, 0, lines.into());
        }
    }

    fn push_piece(&mut self, kind: PieceKind, ticks: u16, bytes: Arc<[u8]>) {
        let is_first = !std::mem::replace(&mut self.has_given_piece, true);
        self.pieces.push(Piece {
            kind,
            ticks,
            bytes,
            is_first,
        });
    }

    pub fn take_pieces(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.pieces)
    }
}

impl Known {
    /// Notes that a tick has an entity.
    #[inline]
    fn visit(&mut self, slot: u32, tick: u32) -> &mut RecordedEntity {
        let index = slot as usize;
        if index >= self.entities.len() {
            self.entities.resize_with(index + 1, Default::default);
        }
        let entity = &mut self.entities[index];
        if entity.seen == 0 {
            self.present.push(slot);
        }
        entity.seen = tick + 1;
        entity
    }
}
