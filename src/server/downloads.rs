//! Sends clients the files that they ask for, at one rate that they share.

use super::{Server, session::Session};
use crate::{
    content::Content,
    net::{
        Channel, Link,
        message::{Compressed, ServerMessage},
    },
};

/// The lowest ceiling that a host can set, in kB/s.
const MIN_CEILING: u32 = 16;

impl Server {
    /// Gives each download a packet in turn, while the shared rate allows.
    pub(super) fn send_downloads(&mut self) {
        let mut under_way = 0;
        for session in self.sessions.values_mut() {
            self.download_rate
                .count(session.link.take_download_counts());
            if !session.wanted_files.is_empty() || !session.link.is_idle(Channel::Downloads) {
                under_way += 1;
            }
        }
        if under_way == 0 {
            return;
        }
        let remote = self.sessions.values().filter(|session| !session.is_host());
        let ceiling = f64::from(self.config.download_kb_per_s.max(MIN_CEILING)) * 1000.0;
        self.download_rate.adapt(
            under_way,
            remote.map(|session| session.link.queueing_delay()),
            ceiling,
            self.now,
        );

        let content = self.game.content();
        let mut waiting: Vec<&mut Session> = self.sessions.values_mut().collect();
        // Whoever has waited longest goes first, as a tick may not have a packet for each.
        waiting.sort_by_key(|session| session.last_download_packet);
        while !waiting.is_empty() {
            waiting.retain_mut(|session| {
                let has_more = !session.wanted_files.is_empty()
                    && session.link.backlog(Channel::Downloads) == 0;
                if !(has_more || session.link.wants_download_packet(self.now))
                    || !self.download_rate.try_send(self.now)
                {
                    return false;
                }
                session.queue_pieces(&content);
                session.link.send_download_packet(self.now);
                session.queue_pieces(&content);
                session.last_download_packet = self.now;
                true
            });
        }
    }
}

impl Session {
    /// Keeps a packet's worth queued and little more, since compressing is slow and a reload may outdate the rest.
    fn queue_pieces(&mut self, content: &Content) {
        while self.link.backlog(Channel::Downloads) < Link::MAX_PAYLOAD
            && let Some(file) = self.wanted_files.front_mut()
        {
            let rest = content
                .blobs
                .get(&file.hash)
                .and_then(|blob| blob.get(file.offset as usize..));
            let rest = rest.unwrap_or_default();
            let piece = &rest[..rest.len().min(ServerMessage::PIECE_BYTES)];
            if piece.is_empty() {
                self.wanted_files.pop_front();
                continue;
            }
            let bytes = Compressed::new(piece);
            self.link.queue_download(&ServerMessage::Piece {
                hash: file.hash,
                offset: file.offset,
                bytes,
            });
            file.offset += piece.len() as u32;
        }
    }
}
