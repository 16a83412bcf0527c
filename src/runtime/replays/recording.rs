//! Writes a replay while its match goes on. Compressing and the disk are on a thread of their own.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
    thread::JoinHandle,
};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Retention, shelves};
use crate::{
    replay::{Fault, MAX_FILE_BYTES, Packer, Piece, Recorder, Replay, Split, Tap},
    runtime::{Home, crash, unix_time},
    world::units::TICKS_PER_SECOND,
};

/// What is recorded by itself goes on in a new file at the first level after an hour, or after two at once.
const HOUR_TICKS: u32 = 3600 * TICKS_PER_SECOND;
/// One that is shorter is not worth the place of another.
const MIN_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// A disk that is this far behind counts as failed.
const MAX_BACKLOG_BYTES: usize = 128 << 20;
/// Of the ops that stay in memory.
const RECENT_BYTES: usize = 24 << 20;

/// A replay's file that is being written.
pub struct ReplayFile {
    path: PathBuf,
    file: fs::File,
    packer: Packer,
    bytes: u64,
    ticks: u32,
}

impl ReplayFile {
    /// It is an error if there is a file there that is no replay.
    pub fn check_target(path: &Path) -> Result<()> {
        let is_filled = fs::metadata(path).is_ok_and(|about| about.len() > 0);
        let is_other =
            |error: anyhow::Error| matches!(error.downcast_ref(), None | Some(Fault::NotAReplay));
        ensure!(
            !is_filled || !super::open(path).is_err_and(is_other),
            "{} exists and is not a replay, so it is left as it is: choose another name",
            path.display()
        );
        Ok(())
    }

    pub fn create(path: &Path) -> Result<Self> {
        Self::check_target(path)?;
        let file =
            fs::File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            file,
            packer: Packer::default(),
            bytes: 0,
            ticks: 0,
        })
    }

    pub fn write(&mut self, piece: &Piece) -> Result<()> {
        let mut write = || {
            let fits = self.bytes + (piece.bytes.len() as u64) < MAX_FILE_BYTES;
            ensure!(fits, Fault::TooLarge("a file, 512 MB"));
            self.bytes += self.packer.write(piece, &mut self.file)? as u64;
            self.ticks += piece.ticks();
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[derive(Clone, Debug)]
pub enum Destination {
    /// Only the recent past is kept, in memory.
    Nowhere,
    File(PathBuf),
    Shelf(Home, Retention),
}

/// What the writer's thread tells the match's.
#[derive(Default)]
struct WriterStatus {
    backlog_bytes: AtomicUsize,
    /// The file has taken its share of its shelf.
    is_full: AtomicBool,
}

struct Writer {
    pieces: mpsc::Sender<Piece>,
    thread: JoinHandle<Result<()>>,
}

/// Dropping it writes the rest.
pub struct Recording {
    tap: Tap,
    is_split_up: bool,
    writer: Option<Writer>,
    status: Arc<WriterStatus>,
    recent: Option<Replay>,
}

impl Recording {
    pub fn start(destination: Destination) -> Self {
        let status = Arc::<WriterStatus>::default();
        let is_split_up = !matches!(destination, Destination::File(_));
        let writer = (!matches!(destination, Destination::Nowhere)).then(|| {
            let (pieces, inbox) = mpsc::channel();
            let status = status.clone();
            let write = move || crash::catch(|| write_files(&destination, &inbox, &status))?;
            let thread = std::thread::spawn(write);
            Writer { pieces, thread }
        });
        Self {
            tap: Tap::new(Recorder::new(unix_time())),
            is_split_up,
            writer,
            status,
            recent: None,
        }
    }

    /// One that also has [`Self::recent`].
    pub fn with_memory(destination: Destination) -> Self {
        let mut recording = Self::start(destination);
        recording.recent = Some(Replay::default());
        recording
    }

    /// For the client or the server that is to be recorded.
    pub fn tap(&self) -> Tap {
        self.tap.clone()
    }

    /// How many ticks the present file has.
    pub fn ticks(&self) -> u32 {
        self.tap.with(|recorder| recorder.ticks()).unwrap_or(0)
    }

    /// Passes on what has been recorded. If the file can no longer be written, it says why, once.
    pub fn poll(&mut self) -> Option<String> {
        self.pass_on();
        let is_behind = self.status.backlog_bytes.load(Ordering::Relaxed) > MAX_BACKLOG_BYTES;
        if is_behind && self.writer.take().is_some() {
            return Some("the disk is too slow".into());
        }
        let writer = self.writer.take_if(|writer| writer.thread.is_finished())?;
        writer.finish().err().map(|failure| format!("{failure:#}"))
    }

    fn pass_on(&mut self) {
        let take = |recorder: &mut Recorder| {
            let pieces = recorder.take_pieces();
            let is_full = self.status.is_full.swap(false, Ordering::Relaxed);
            let is_old = !pieces.is_empty() && recorder.ticks() >= HOUR_TICKS;
            if self.is_split_up && (is_full || is_old) {
                recorder.split(Split {
                    is_urgent: is_full || recorder.ticks() >= 2 * HOUR_TICKS,
                    date: unix_time(),
                });
            }
            pieces
        };
        for piece in self.tap.with(take).unwrap_or_default() {
            if let Some(recent) = &mut self.recent {
                if piece.is_first {
                    *recent = Replay::default();
                }
                if let Err(fault) = recent.add(&piece) {
                    recent.flaw = Some(fault);
                }
                recent.shrink_to(RECENT_BYTES);
            }
            if let Some(writer) = &self.writer {
                self.status
                    .backlog_bytes
                    .fetch_add(piece.bytes.len(), Ordering::Relaxed);
                // If the thread has ended, the next poll says why.
                _ = writer.pieces.send(piece);
            }
        }
    }

    /// The match up to this moment, as far back as memory has it.
    pub fn recent(&mut self) -> Arc<Replay> {
        self.tap.with(Recorder::flush);
        self.pass_on();
        Arc::new(self.recent.clone().unwrap_or_default())
    }

    /// Writes the rest, and waits for that.
    pub fn close(&mut self) -> Result<()> {
        self.tap.with(Recorder::flush);
        self.pass_on();
        self.writer.take().map_or(Ok(()), Writer::finish)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if let Err(failure) = self.close() {
            tracing::error!("the recording has stopped: {failure:#}");
        }
    }
}

impl Writer {
    fn finish(self) -> Result<()> {
        drop(self.pieces);
        let outcome = self.thread.join();
        outcome.unwrap_or_else(|_| Err(anyhow!("its thread has crashed")))
    }
}

fn write_files(
    destination: &Destination,
    pieces: &mpsc::Receiver<Piece>,
    status: &WriterStatus,
) -> Result<()> {
    /// A shelf has room for at least this many files, so that removing one loses little.
    const FILES_A_SHELF: u64 = 4;
    let mut current: Option<ReplayFile> = None;
    let mut has_asked_to_split = false;
    for piece in pieces {
        if piece.is_first {
            current = Some(open_file(destination)?);
            has_asked_to_split = false;
        }
        let Some(file) = &mut current else { continue };
        file.write(&piece)?;
        status
            .backlog_bytes
            .fetch_sub(piece.bytes.len(), Ordering::Relaxed);
        if let Destination::Shelf(_, retention) = destination {
            let share = retention.bytes.min(MAX_FILE_BYTES) / FILES_A_SHELF;
            // A file with large pictures is full at once, and must not be begun again and again.
            let is_long_enough = file.ticks >= 60 * TICKS_PER_SECOND;
            if file.bytes > share
                && is_long_enough
                && !std::mem::replace(&mut has_asked_to_split, true)
            {
                status.is_full.store(true, Ordering::Relaxed);
            }
        }
    }
    if let (Destination::Shelf(home, retention), Some(ReplayFile { path, ticks, .. })) =
        (destination, current)
    {
        if ticks < MIN_TICKS {
            fs::remove_file(path)?;
        }
        retention.enforce(home);
    }
    Ok(())
}

fn open_file(destination: &Destination) -> Result<ReplayFile> {
    match destination {
        Destination::Nowhere => Err(anyhow!("there is no file to write")),
        Destination::File(path) => ReplayFile::create(path),
        Destination::Shelf(home, retention) => {
            retention.enforce(home);
            let stem = shelves::timestamp(unix_time());
            let path = shelves::create(home, retention.shelf, &stem)?;
            tracing::info!("recording to {}", path.display());
            ReplayFile::create(&path)
        }
    }
}
