//! Lines that players type: talk, votes, and the commands of mods and of admins.

use std::net::SocketAddr;

use tracing::info;

use super::Server;
use crate::{
    net::{
        message::Down,
        text::{LONGEST_CHAT, clean},
    },
    world::Text,
};

impl Server {
    /// Writes a line in the chat of all who are seated.
    pub(super) fn announce(&mut self, text: Text) {
        self.sessions
            .values_mut()
            .filter(|session| !session.seats.is_empty())
            .for_each(|session| session.tell(text.clone()));
    }

    pub(super) fn chat(&mut self, from: SocketAddr, line: &str) {
        let (line, authority) = (clean(line, LONGEST_CHAT), self.authority(from));
        let Some(session) = self.sessions.get_mut(&from).filter(|_| !line.is_empty()) else { return };
        let Some(seat) = session.seats.first().copied() else { return };
        session.active = self.now;
        if authority.is_none() && !session.chat.take(self.now, 1.0, 0.5, 5.0) {
            return session.tell(Text::new("You are writing too fast. Wait a moment.", &[]));
        }
        let (muted, (word, rest)) =
            (self.gate.muted.contains(&session.key), line.split_once(' ').unwrap_or((&line, "")));
        let answer = match (word.strip_prefix('/'), authority) {
            (Some("yes" | "no"), _) => self.vote(from, word == "/yes").err(),
            (None | Some("vote"), _) if muted => Some(Text::new("You are muted.", &[])),
            (Some("vote"), _) => self.call_vote(from, rest).err(),
            (None, _) => {
                let (name, color) = (self.names_of(&[seat]), self.game.scripts.world().color_of(seat));
                info!(player = name, text = line, "chat");
                let said = Down::Said { name, color, text: line.clone() };
                self.sessions
                    .values_mut()
                    .filter(|session| !session.seats.is_empty())
                    .for_each(|session| session.link.send(&said));
                None
            }
            // An admin's own commands come first, so that no mod can take their names.
            (Some(command), Some(authority))
                if command != "help" && super::admin::names().any(|name| name == command) =>
            {
                let (Ok(reply) | Err(reply)) = self.command(&authority, &line[1..]);
                Some(Text::new("{1}", &[&reply]))
            }
            (Some(_), _) if self.game.scripts.command(seat, word, rest) => None,
            (Some(_), authority) => {
                let known = ["/vote level ID, /vote kick NAME, /yes, /no".to_owned()]
                    .into_iter()
                    .chain(self.game.scripts.commands());
                let known =
                    known.chain(super::admin::names().filter(|_| authority.is_some()).map(|name| format!("/{name}")));
                Some(Text::new("Commands: {1}", &[&known.collect::<Vec<_>>().join(", ")]))
            }
        };
        answer.into_iter().zip(self.sessions.get_mut(&from)).for_each(|(answer, session)| session.tell(answer));
    }
}
