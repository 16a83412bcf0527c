//! A replay in memory: its notes read, and its ops kept by keyframe until they are wanted.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use super::{
    About, Chat, Fault, Highlight, Mark, MarkKind, Piece,
    art::Art,
    file::{self, PackedPiece, PieceKind},
    format::{Level, Note},
};
use crate::{
    content::{Hash, limits},
    net::text::{MAX_SHOWN_NAME, clean},
    world::units::TICKS_PER_SECOND,
};

/// These are limits on what is decompressed.
const MAX_NOTES_BYTES: usize = 64 << 20;
const MAX_ART_BYTES: usize = 256 << 20;
const MAX_SPAN_BYTES: usize = 32 << 20;
/// A week.
const MAX_TICKS: u32 = 7 * 24 * 3600 * TICKS_PER_SECOND;

/// The ops from one keyframe to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    bytes: Arc<Vec<u8>>,
    is_packed: bool,
}

impl Span {
    pub fn ops(&self) -> Result<Arc<Vec<u8>>, Fault> {
        if !self.is_packed {
            return Ok(self.bytes.clone());
        }
        file::unpack(&self.bytes, MAX_SPAN_BYTES, "a keyframe and its ops").map(Arc::new)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Replay {
    pub about: About,
    /// The names of all who took part.
    pub players: Vec<String>,
    /// These two are in the order of their ticks.
    pub marks: Vec<Mark>,
    pub chat: Vec<Chat>,
    /// Why it ends early, if it does.
    pub flaw: Option<Fault>,
    /// These three are by their first ticks.
    pub(super) art: BTreeMap<u32, Art>,
    pub(super) levels: BTreeMap<u32, Arc<Level>>,
    pub(super) spans: BTreeMap<u32, Span>,
    pub(super) files: BTreeMap<Hash, Arc<[u8]>>,
    /// The tick after the last.
    end: u32,
}

/// The entry that is in force at a tick, with its first tick.
pub(super) fn in_force<T>(entries: &BTreeMap<u32, T>, tick: u32) -> Result<(u32, &T), Fault> {
    let (first, entry) = entries.range(..=tick).next_back().ok_or(Fault::Empty)?;
    Ok((*first, entry))
}

impl Replay {
    /// Reads a file as far as it is whole.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let mut input = file::skip_header(bytes)?;
        let mut replay = Self::default();
        let mut notes = Vec::new();
        let mut art_room = MAX_ART_BYTES;
        while !input.is_empty() {
            let PackedPiece { kind, ticks, bytes } = match file::take_piece(&mut input) {
                Ok(piece) => piece,
                Err(flaw) => {
                    replay.flaw = Some(flaw);
                    break;
                }
            };
            match kind {
                PieceKind::Notes => notes.extend_from_slice(bytes),
                PieceKind::File => {
                    let limit = art_room.min(limits::FILE_BYTES);
                    let file = file::unpack(bytes, limit, "pictures and sounds")?;
                    art_room -= file.len();
                    replay.files.insert(Hash::of(&file), file.into());
                }
                PieceKind::Keyframe | PieceKind::Ops => replay.add_ops(kind, ticks, bytes, true)?,
            }
        }
        replay.add_notes(&file::unpack(&notes, MAX_NOTES_BYTES, "notes")?)?;
        if replay.end == 0 || replay.levels.is_empty() {
            let damage = replay.flaw.filter(|flaw| *flaw != Fault::CutShort);
            return Err(damage.unwrap_or(Fault::Empty));
        }
        replay.marks.sort_by_key(|mark| mark.tick);
        replay.chat.sort_by_key(|line| line.tick);
        Ok(replay)
    }

    /// Adds what a recorder has just given.
    pub fn add(&mut self, piece: &Piece) -> Result<(), Fault> {
        match piece.kind {
            PieceKind::Notes => self.add_notes(&piece.bytes),
            PieceKind::File => {
                self.files
                    .insert(Hash::of(&piece.bytes), piece.bytes.clone());
                Ok(())
            }
            kind => self.add_ops(kind, piece.ticks, &piece.bytes, false),
        }
    }

    fn add_ops(
        &mut self,
        kind: PieceKind,
        ticks: u16,
        bytes: &[u8],
        is_packed: bool,
    ) -> Result<(), Fault> {
        if kind == PieceKind::Keyframe {
            let bytes = Arc::default();
            self.spans.insert(self.end, Span { bytes, is_packed });
        }
        let mut last = self.spans.last_entry().ok_or(Fault::Empty)?;
        Arc::make_mut(&mut last.get_mut().bytes).extend_from_slice(bytes);
        self.end += u32::from(ticks);
        if self.end > MAX_TICKS {
            return Err(Fault::TooLarge("length"));
        }
        Ok(())
    }

    fn add_notes(&mut self, lines: &[u8]) -> Result<(), Fault> {
        for note in serde_json::Deserializer::from_slice(lines).into_iter() {
            let art = self.art.values_mut().next_back();
            match (note.map_err(Fault::damaged)?, art) {
                (Note::About(about), _) => self.about = about,
                (Note::Names { tick, ids }, _) => _ = self.art.insert(tick, Art::new(ids)?),
                (Note::Definition(definition), Some(art)) => {
                    art.definitions.push(definition.into())
                }
                (Note::Phrase(phrase), Some(art)) => art.phrases.push(phrase),
                (Note::Definition(_) | Note::Phrase(_), None) => {
                    return Err(Fault::damaged("a definition comes before the ids"));
                }
                (Note::Level(level), _) => _ = self.levels.insert(level.tick, level.into()),
                (Note::Player(name), _) => self.players.push(clean(&name, MAX_SHOWN_NAME)),
                (Note::Mark(mark), _) => self.marks.push(mark),
                (Note::Chat(mut line), _) => {
                    if let Some((name, _)) = &mut line.speaker {
                        *name = clean(name, MAX_SHOWN_NAME);
                    }
                    self.chat.push(line);
                }
            }
        }
        Ok(())
    }

    /// Lets go of the oldest ticks, until the ops of the rest take no more than this.
    pub fn shrink_to(&mut self, bytes: usize) {
        let mut total: usize = self.spans.values().map(|span| span.bytes.len()).sum();
        while total > bytes
            && self.spans.len() > 2
            && let Some((_, oldest)) = self.spans.pop_first()
        {
            total -= oldest.bytes.len();
        }
        let first = *self.ticks().start();
        if let Ok((level_start, _)) = in_force(&self.levels, first) {
            self.levels = self.levels.split_off(&level_start);
        }
        if let Ok((art_start, _)) = in_force(&self.art, first) {
            self.art = self.art.split_off(&art_start);
        }
        self.marks.retain(|mark| mark.tick >= first);
        self.chat.retain(|line| line.tick >= first);
    }

    /// The first tick is 0, unless it has been shrunk.
    pub fn ticks(&self) -> RangeInclusive<u32> {
        let first = self.spans.keys().next().copied().unwrap_or(0);
        first..=self.end.saturating_sub(1).max(first)
    }

    pub fn seconds(&self) -> f64 {
        f64::from(*self.ticks().end()) / f64::from(TICKS_PER_SECOND)
    }

    /// The first tick and the id of the level that is being played at a tick.
    pub fn level_at(&self, tick: u32) -> Option<(u32, &str)> {
        let (first, level) = in_force(&self.levels, tick).ok()?;
        Some((first, &level.id))
    }

    /// The last end of a round up to a tick, with what decided it.
    fn last_end(&self, tick: u32) -> Option<(u32, Option<Highlight>)> {
        let passed = &self.marks[..self.marks.partition_point(|mark| mark.tick <= tick)];
        passed.iter().rev().find_map(|mark| match mark.kind {
            MarkKind::End(highlight) => Some((mark.tick, highlight)),
            _ => None,
        })
    }

    pub fn ticks_since_end(&self, tick: u32) -> Option<u32> {
        self.last_end(tick).map(|(end, _)| tick - end)
    }

    /// What decided the last round that has ended.
    pub fn last_highlight(&self) -> Option<Highlight> {
        self.last_end(u32::MAX)?.1
    }

    /// The id of each level, with its first tick.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = (u32, &str)> {
        let played = self.levels.range(..self.end);
        played.map(|(tick, level)| (*tick, level.id.as_str()))
    }
}
