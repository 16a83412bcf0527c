//! The container: a signature, a version, and compressed pieces that each stand without those after them.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use flate2::{Compression, Crc, read::DeflateDecoder, write::DeflateEncoder};

use super::VERSION;

const SIGNATURE: &[u8] = b"Bicho Hunt replay\n";

pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Why a replay cannot be played, or not to its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("this is not a replay")]
    NotAReplay,
    #[error(
        "this replay is in format {0}, and this game reads up to format {VERSION}: update the game"
    )]
    Newer(u16),
    #[error("this replay ends before its first frame")]
    Empty,
    #[error("this replay is cut short")]
    CutShort,
    #[error("this replay is damaged: {0}")]
    Damaged(String),
    #[error("this replay is past the limit for {0}")]
    TooLarge(&'static str),
}

impl Fault {
    pub(super) fn damaged(cause: impl ToString) -> Self {
        /// The cause may quote the file.
        const MAX_CHARS: usize = 200;
        Self::Damaged(crate::net::text::clean(&cause.to_string(), MAX_CHARS))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PieceKind {
    /// More lines of the one stream of notes.
    Notes = 1,
    /// A picture or a recording.
    File = 2,
    /// A new stream of ops, which begins with all there is to see.
    Keyframe = 3,
    /// More of the last stream of ops.
    Ops = 4,
}

/// A part of a replay, not yet compressed.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(super) kind: PieceKind,
    /// How many ticks it adds.
    pub(super) ticks: u16,
    pub bytes: Arc<[u8]>,
    /// It begins a replay.
    pub is_first: bool,
}

impl Piece {
    pub fn ticks(&self) -> u32 {
        self.ticks.into()
    }
}

/// A part of a file, still compressed.
pub(super) struct PackedPiece<'a> {
    pub kind: PieceKind,
    pub ticks: u16,
    pub bytes: &'a [u8],
}

/// Makes the bytes of a file from its pieces, in order.
pub struct Packer {
    has_begun: bool,
    notes: DeflateEncoder<Vec<u8>>,
    ops: DeflateEncoder<Vec<u8>>,
}

fn new_stream() -> DeflateEncoder<Vec<u8>> {
    DeflateEncoder::new(Vec::new(), Compression::default())
}

impl Default for Packer {
    fn default() -> Self {
        Self {
            has_begun: false,
            notes: new_stream(),
            ops: new_stream(),
        }
    }
}

impl Packer {
    /// Returns how many bytes it wrote.
    pub fn write(&mut self, piece: &Piece, out: &mut impl Write) -> std::io::Result<usize> {
        let stream = match piece.kind {
            PieceKind::Notes => &mut self.notes,
            PieceKind::File => &mut new_stream(),
            PieceKind::Keyframe => {
                self.ops.reset(Vec::new())?;
                &mut self.ops
            }
            PieceKind::Ops => &mut self.ops,
        };
        stream.write_all(&piece.bytes)?;
        stream.flush()?;
        let packed = std::mem::take(stream.get_mut());

        let mut bytes = Vec::new();
        if !std::mem::replace(&mut self.has_begun, true) {
            bytes.extend(SIGNATURE);
            bytes.extend(VERSION.to_le_bytes());
        }
        let start = bytes.len();
        bytes.push(piece.kind as u8);
        bytes.extend(piece.ticks.to_le_bytes());
        bytes.extend((packed.len() as u32).to_le_bytes());
        bytes.extend(packed);
        bytes.extend(checksum(&bytes[start..]));
        out.write_all(&bytes)?;
        Ok(bytes.len())
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

/// What follows the signature and the version.
pub(super) fn skip_header(file: &[u8]) -> Result<&[u8], Fault> {
    let rest = file.strip_prefix(SIGNATURE).ok_or(Fault::NotAReplay)?;
    let (version, rest) = rest.split_first_chunk().ok_or(Fault::Empty)?;
    match u16::from_le_bytes(*version) {
        version if version > VERSION => Err(Fault::Newer(version)),
        _ => Ok(rest),
    }
}

/// Takes a piece off the front.
pub(super) fn take_piece<'a>(input: &mut &'a [u8]) -> Result<PackedPiece<'a>, Fault> {
    let (kind, rest) = input.split_first().ok_or(Fault::CutShort)?;
    let (ticks, rest) = rest.split_first_chunk().ok_or(Fault::CutShort)?;
    let (len, rest) = rest.split_first_chunk().ok_or(Fault::CutShort)?;
    let len = u32::from_le_bytes(*len) as usize;
    let (bytes, rest) = rest.split_at_checked(len).ok_or(Fault::CutShort)?;
    let covered = &input[..input.len() - rest.len()];
    let (sum, rest) = rest.split_first_chunk().ok_or(Fault::CutShort)?;
    if *sum != checksum(covered) {
        return Err(Fault::damaged("a checksum is wrong"));
    }
    let kind = match kind {
        1 => PieceKind::Notes,
        2 => PieceKind::File,
        3 => PieceKind::Keyframe,
        4 => PieceKind::Ops,
        _ => return Err(Fault::damaged("a piece is of an unknown kind")),
    };
    *input = rest;
    Ok(PackedPiece {
        kind,
        ticks: u16::from_le_bytes(*ticks),
        bytes,
    })
}

/// Decompresses a stream as far as it has been written. `what` names its limit.
pub(super) fn unpack(stream: &[u8], limit: usize, what: &'static str) -> Result<Vec<u8>, Fault> {
    /// An empty last block, which a stream lacks so that it can go on.
    const END: &[u8] = &[3, 0];
    let mut bytes = Vec::new();
    DeflateDecoder::new(stream.chain(END))
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Fault::damaged)?;
    if bytes.len() > limit {
        return Err(Fault::TooLarge(what));
    }
    Ok(bytes)
}
