//! Encrypts datagrams with the keys of a finished Noise handshake, and drops those that are forged or replayed.
//!
//! A datagram is the low bits of its nonce, then the connection's id if it is from a client, then the cipher text.

use snow::StatelessTransportState;

use super::ConnectionId;

/// Set in the first byte of an encrypted datagram, and clear in that of a handshake message.
const ENCRYPTED: u8 = 0x80;
const NONCE_BYTES: usize = 3;
const NONCE_SPAN: u64 = 1 << 23;
const ID_BYTES: usize = 2;
const TAG_BYTES: usize = 16;

/// The most that encryption adds to a datagram.
pub(super) const OVERHEAD: usize = NONCE_BYTES + ID_BYTES + TAG_BYTES;

/// How far out of order a datagram may come.
const REPLAY_WINDOW: usize = 512;

/// The connection that a client's datagram claims to belong to, unless it is a handshake message.
pub fn connection_id(datagram: &[u8]) -> Option<ConnectionId> {
    match *datagram {
        [first, _, _, low, high, ..] if first & ENCRYPTED != 0 => {
            Some(ConnectionId(u16::from_le_bytes([low, high])))
        }
        _ => None,
    }
}

pub(super) struct Cipher {
    noise: StatelessTransportState,
    id: ConnectionId,
    /// The nonce of the last datagram sent. They count from 1.
    pub last_sent: u64,
    pub highest_received: u64,
    /// The low bits of the last nonce received at each place of the replay window.
    seen: Box<[u32; REPLAY_WINDOW]>,
}

impl Cipher {
    pub fn new(noise: StatelessTransportState, id: ConnectionId) -> Self {
        Self {
            noise,
            id,
            last_sent: 0,
            highest_received: 0,
            seen: Box::new([0; REPLAY_WINDOW]),
        }
    }

    pub fn is_client(&self) -> bool {
        self.noise.is_initiator()
    }

    pub fn encrypt(&mut self, plain: &[u8]) -> Vec<u8> {
        self.last_sent += 1;
        let mut datagram = Vec::with_capacity(plain.len() + OVERHEAD);
        datagram.extend(&self.last_sent.to_be_bytes()[8 - NONCE_BYTES..]);
        datagram[0] |= ENCRYPTED;
        if self.is_client() {
            datagram.extend(self.id.0.to_le_bytes());
        }
        let header = datagram.len();
        datagram.resize(header + plain.len() + TAG_BYTES, 0);
        let written = self
            .noise
            .write_message(self.last_sent, plain, &mut datagram[header..])
            .unwrap_or(0);
        datagram.truncate(header + written);
        datagram
    }

    /// The contents of a genuine datagram that has not come before.
    pub fn decrypt(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let (&[high, middle, low], rest) = datagram.split_first_chunk::<NONCE_BYTES>()?;
        if high & ENCRYPTED == 0 {
            return None;
        }
        let cipher_text = if self.is_client() {
            rest
        } else {
            rest.get(ID_BYTES..)?
        };

        // The whole nonce is the first with these low bits that is not behind the window.
        let low_bits = u64::from(u32::from_be_bytes([0, high & !ENCRYPTED, middle, low]));
        let oldest = self
            .highest_received
            .saturating_sub(REPLAY_WINDOW as u64 - 1);
        let nonce = oldest + low_bits.wrapping_sub(oldest) % NONCE_SPAN;
        let seen = &mut self.seen[nonce as usize % REPLAY_WINDOW];
        if *seen == nonce as u32 {
            return None;
        }
        let mut plain = vec![0; cipher_text.len()];
        let len = self
            .noise
            .read_message(nonce, cipher_text, &mut plain)
            .ok()?;
        plain.truncate(len);
        *seen = nonce as u32;
        self.highest_received = self.highest_received.max(nonce);
        Some(plain)
    }
}
