//! Who the players are, as scripts know them, and what scripts decide about them.

use super::Server;
use crate::{
    net::{ConnectionId, Route, message::DisconnectReason},
    script::Person,
    world::Text,
};

impl Server {
    /// The person at one place of a connection: 0 for its first player.
    pub(super) fn person(&self, id: ConnectionId, place: usize) -> Person {
        const KEY_DIGITS: usize = 32;
        let session = &self.sessions[&id];
        // Hashed with a secret of the server's, a key tells a mod nothing that would hold on another server.
        let mut hasher = blake3::Hasher::new_keyed(&self.player_key_secret);
        if session.route != Route::Memory {
            hasher.update(session.key.to_string().as_bytes());
        }
        hasher.update(&[place as u8]);
        Person {
            key: hasher.finalize().to_hex()[..KEY_DIGITS].to_owned(),
            is_admin: self.authority_of(id).is_some(),
        }
    }

    /// Follows changes to the list of admins.
    pub(super) fn refresh_people(&mut self) {
        for id in self.session_ids(|session| session.is_seated()) {
            for (place, seat) in self.sessions[&id].seats.clone().into_iter().enumerate() {
                self.game.set_person(seat, self.person(id, place));
            }
        }
    }

    /// Asks the scripts about the players of a connection from `first` on, who have no seats yet.
    pub(super) fn ask_scripts_to_admit(
        &mut self,
        id: ConnectionId,
        first: usize,
    ) -> Result<(), DisconnectReason> {
        let session = &self.sessions[&id];
        if session.is_host() {
            return Ok(());
        }
        for (place, profile) in session.profiles.clone().iter().enumerate().skip(first) {
            let name = self.distinct_name(&profile.name);
            self.game
                .admit(&name, &self.person(id, place))
                .map_err(DisconnectReason::Other)?;
        }
        Ok(())
    }

    /// Sends away those whom scripts have kicked.
    pub(super) fn carry_out_kicks(&mut self) {
        for kick in self.game.take_expulsions() {
            let holder = self.session_ids(|session| session.seats.contains(&kick.seat));
            match holder.first() {
                Some(id) if self.sessions[id].is_host() => {}
                Some(id) => {
                    let reason = Text::new(
                        "You were removed from the game: {1}",
                        &[&kick.reason.render(None)],
                    );
                    self.disconnect(*id, DisconnectReason::Other(reason));
                }
                None if self.game.bots().contains(&kick.seat) => self.game.leave(kick.seat),
                None => self.release_held_seats(|held| held.seats.contains(&kick.seat)),
            }
        }
    }
}
