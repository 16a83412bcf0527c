//! Messages as a run of bytes, each after its length. laminar's own fragmentation corrupts data, so it is not used.

use std::collections::VecDeque;

use serde::{Serialize, de::DeserializeOwned};

use super::Link;

/// Cuts messages into pieces that fit a packet.
#[derive(Default)]
pub(super) struct MessageWriter(VecDeque<u8>);

impl MessageWriter {
    pub fn push(&mut self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).unwrap_or_default();
        self.0
            .extend(postcard::to_stdvec(&bytes.len()).unwrap_or_default());
        self.0.extend(bytes);
    }

    /// The bytes that have not been taken yet.
    pub fn queued(&self) -> usize {
        self.0.len()
    }

    pub fn take_piece(&mut self) -> Vec<u8> {
        let piece = self
            .0
            .drain(..self.0.len().min(Link::MAX_PAYLOAD))
            .collect();
        if self.0.is_empty() {
            self.0.shrink_to(Link::MAX_PAYLOAD);
        }
        piece
    }
}

/// Joins pieces into messages.
#[derive(Default)]
pub(super) struct MessageReader(Vec<u8>);

impl MessageReader {
    pub fn push(&mut self, piece: &[u8]) {
        self.0.extend(piece);
    }

    /// The next whole message. It is an error if that is over `max_bytes`, or is no message.
    pub fn take<M: DeserializeOwned>(&mut self, max_bytes: usize) -> Option<postcard::Result<M>> {
        let (len, rest) = match postcard::take_from_bytes::<usize>(&self.0) {
            Err(postcard::Error::DeserializeUnexpectedEnd) => return None,
            Ok((len, rest)) if len <= max_bytes => (len, rest),
            _ => return Some(Err(postcard::Error::DeserializeBadEncoding)),
        };
        let message = postcard::from_bytes(rest.get(..len)?);
        let end = self.0.len() - rest.len() + len;
        self.0.drain(..end);
        Some(message)
    }
}
