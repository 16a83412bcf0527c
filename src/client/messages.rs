//! What a client does with each of the server's reliable messages.

use std::collections::VecDeque;

use super::{ChatLine, Client, Download, Ending, Predictor, replica::Replica};
use crate::{
    frame::Event,
    net::{
        Link, Route, Time,
        message::{ClientMessage, Compressed, DisconnectReason, ServerMessage, Snapshot},
        text::{self, clean},
    },
    replay::Recorder,
    world::{Notice, Seat, Text},
};

/// The lines of chat, and the answers to commands, that are kept until someone reads them.
const MAX_KEPT: usize = 100;

fn keep<T>(recent: &mut VecDeque<T>, item: T) {
    if recent.len() >= MAX_KEPT {
        recent.pop_front();
    }
    recent.push_back(item);
}

impl Client {
    pub(super) fn handle_message(
        &mut self,
        message: ServerMessage,
        now: Time,
    ) -> Result<(), Ending> {
        let bad_content = |template: &str| Ending::because(template, &[]);
        match message {
            ServerMessage::Welcome { token, admin } => {
                self.token = Some(token);
                self.admin = admin;
            }
            ServerMessage::Offer(offer) => {
                let download = Download::new(offer, self.bundle.as_deref(), &mut *self.store);
                self.download = Some(download.map_err(bad_content)?);
                self.advance_download();
            }
            ServerMessage::Piece {
                hash,
                offset,
                bytes,
            } => {
                if let Some(download) = &mut self.download {
                    self.fetched += download
                        .handle_piece(hash, offset, &bytes, &mut *self.store)
                        .map_err(bad_content)?;
                    self.advance_download();
                }
            }
            ServerMessage::Begin(snapshot) => self.begin(&snapshot, now)?,
            ServerMessage::Notice(to, notice) => self.handle_notice(to, notice, now),
            ServerMessage::Said { name, color, text } => {
                let speaker = Some((clean(&name, text::MAX_SHOWN_NAME), color));
                let text = Text::new("{1}", &[&clean(&text, text::MAX_CHAT)]);
                self.tap
                    .with(|recorder| recorder.add_chat(speaker.clone(), text.clone()));
                keep(
                    &mut self.chat,
                    ChatLine {
                        speaker,
                        text,
                        at: now,
                    },
                );
            }
            ServerMessage::Reply(Ok(answer)) => {
                keep(&mut self.replies, Ok(text::printable(&answer)))
            }
            ServerMessage::Reply(Err(refusal)) => {
                keep(&mut self.replies, Err(text::printable(&refusal)))
            }
            ServerMessage::Lobby(lobby) => self.lobby = lobby,
            ServerMessage::Vote(question) => self.vote = question,
            ServerMessage::Goodbye(DisconnectReason::Restarting) => self.reconnect(now),
            ServerMessage::Goodbye(DisconnectReason::Password) => return Err(Ending::Password),
            ServerMessage::Goodbye(DisconnectReason::Other(text)) => {
                return Err(Ending::Other(text));
            }
        }
        Ok(())
    }

    fn handle_notice(&mut self, to: Option<Seat>, notice: Notice, now: Time) {
        match (notice, &mut self.predictor) {
            (Notice::Chat(text), _) => {
                // A line for one player alone, such as the answer to an admin's command, is kept out of replays.
                if to.is_none() {
                    self.tap
                        .with(|recorder| recorder.add_chat(None, text.clone()));
                }
                keep(
                    &mut self.chat,
                    ChatLine {
                        speaker: None,
                        text,
                        at: now,
                    },
                );
            }
            (Notice::Sound(sound), Some(predictor)) => {
                let event = Event::Sound { sound, pos: None };
                self.tap.with(|recorder| recorder.add_event(event.clone()));
                predictor.events.push(event);
            }
            (notice, Some(predictor)) => _ = predictor.world_mut().screens.apply(to, &notice),
            (_, None) => {}
        }
    }

    /// A newcomer waits for every file. Someone who is playing goes on as soon as the catalog has come, and gets the
    /// pictures and sounds as they play.
    fn advance_download(&mut self) {
        let Some(download) = &mut self.download else {
            return;
        };
        let request = download.poll_request();
        let catalog = download.catalog_hash();
        let is_complete = download.is_complete();
        let has_catalog = self
            .bundle
            .as_ref()
            .is_some_and(|bundle| bundle.catalog_hash == catalog);
        let is_wanted_now = is_complete || (self.predictor.is_some() && !has_catalog);
        if is_wanted_now && let Some(bundle) = download.bundle(self.bundle.as_deref()) {
            self.tap.with(|recorder| recorder.supply(&bundle));
            self.bundle = Some(bundle);
            self.send(&ClientMessage::Ready(catalog));
        }
        if is_complete {
            self.download = None;
        }
        if let Some(request) = request {
            self.send(&request);
        }
    }

    fn begin(&mut self, compressed: &Compressed, now: Time) -> Result<(), Ending> {
        let bytes = compressed
            .unpack(ServerMessage::MAX_BYTES)
            .ok_or_else(Ending::malformed)?;
        let snapshot: Snapshot = postcard::from_bytes(&bytes).map_err(|_| Ending::malformed())?;
        // One for a catalog that has since been replaced is followed by another.
        let Some(bundle) = self
            .bundle
            .as_ref()
            .filter(|bundle| bundle.catalog_hash == snapshot.catalog)
        else {
            return Ok(());
        };
        let lobby = snapshot.lobby;
        let mut replica =
            Replica::new(snapshot, bundle.catalog.clone()).map_err(|_| Ending::malformed())?;
        replica.tap = self.tap.clone();
        self.tap.with(Recorder::resync);
        let round_trip = self.link().map(Link::round_trip).unwrap_or_default();
        let predictor = if let Some(predictor) = &mut self.predictor {
            predictor.restart(replica);
            predictor
        } else {
            self.repaired = 0;
            let is_local = self.options.routes == [Route::Memory];
            self.predictor
                .insert(Predictor::new(replica, is_local, round_trip, now))
        };
        predictor.lobby = lobby;
        Ok(())
    }
}
