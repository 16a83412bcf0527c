//! Messages as a run of bytes, each after its length.

use std::collections::VecDeque;

use serde::{Serialize, de::DeserializeOwned};

use super::Link;

/// Cuts messages into pieces that fit a datagram.
#[derive(Default)]
pub(super) struct Outbox(VecDeque<u8>);

impl Outbox {
    pub fn push(&mut self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).unwrap_or_default();
        self.0.extend(postcard::to_stdvec(&bytes.len()).unwrap_or_default());
        self.0.extend(bytes);
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn take_piece(&mut self) -> Option<Vec<u8>> {
        let piece: Vec<u8> = self.0.drain(..self.0.len().min(Link::MOST_PAYLOAD)).collect();
        if self.0.is_empty() {
            self.0.shrink_to(Link::MOST_PAYLOAD);
        }
        (!piece.is_empty()).then_some(piece)
    }
}

/// Joins pieces into messages.
#[derive(Default)]
pub(super) struct Inbox(Vec<u8>);

impl Inbox {
    pub fn push(&mut self, piece: &[u8]) {
        self.0.extend(piece);
    }

    /// The next whole message. It is an error if that is over `most` bytes, or is no message.
    pub fn take<M: DeserializeOwned>(&mut self, most: usize) -> Option<postcard::Result<M>> {
        let (len, rest) = match postcard::take_from_bytes::<usize>(&self.0) {
            Err(postcard::Error::DeserializeUnexpectedEnd) => return None,
            Ok((len, rest)) if len <= most => (len, rest),
            _ => return Some(Err(postcard::Error::DeserializeBadEncoding)),
        };
        let (message, end) = (postcard::from_bytes(rest.get(..len)?), self.0.len() - rest.len() + len);
        self.0.drain(..end);
        Some(message)
    }
}
