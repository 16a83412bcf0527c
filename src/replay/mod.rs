//! Replays: what was seen, and not something to run again.
//!
//! A [`Recorder`] takes a [`Frame`](crate::frame::Frame) for each tick and gives [`Piece`]s, which a [`Packer`] makes
//! the bytes of a file. A [`Replay`] is those pieces read back, and a [`Playback`] gives the frame of any tick.
//! `docs/replays.md` describes the format.

mod art;
mod documents;
mod events;
mod file;
mod format;
mod index;
mod look;
mod playback;
mod recorder;
mod runs;
mod tap;
mod track;

pub use file::{Fault, MAX_FILE_BYTES, Packer, Piece};
pub use format::{About, Chat, Highlight, Mark, MarkKind};
pub use index::Replay;
pub use playback::Playback;
pub use recorder::{Recorder, Split};
pub use runs::{Ghost, Pose, Run};
pub use tap::Tap;

/// The extension of a replay's file.
pub const EXTENSION: &str = "replay";

/// The newest version of the format that this program reads, and the one that it writes.
pub const VERSION: u16 = 1;
