//! Lines that players type: talk, votes, and the commands of mods and of admins.

use tracing::info;

use super::{
    Server,
    admin::{self, Asker},
};
use crate::{
    content::Diagnostic,
    game::Match,
    net::{
        ConnectionId, Rate,
        message::ServerMessage,
        text::{MAX_CHAT, clean},
    },
    world::{Notice, Seat, Text},
};

const CHAT_LINES: Rate = Rate {
    per_second: 0.5,
    burst: 5.0,
};

const VOTE_COMMANDS: [&str; 3] = ["vote", "yes", "no"];

/// Warns of the mods' chat commands that have the name of a built-in one, and so do not mean the same to all players.
pub fn shadowed_commands(game: &Match) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for name in admin::command_names().chain(VOTE_COMMANDS) {
        let effect = match name {
            "help" => "it hides the list of commands",
            _ if VOTE_COMMANDS.contains(&name) => "it is never run",
            _ => "admins get the built-in one, and only other players get this",
        };
        let text =
            format!("/{name} is a built-in command, so {effect}\ngive this command another name");
        warnings.extend(game.warn_at_handlers(&format!("/{name}"), &text));
    }
    warnings
}

impl Server {
    /// Writes a line in the chat of all who are seated.
    pub(super) fn announce(&mut self, text: &Text) {
        self.tap
            .with(|recorder| recorder.add_chat(None, text.clone()));
        for session in self
            .sessions
            .values_mut()
            .filter(|session| session.is_seated())
        {
            session
                .link
                .send(&ServerMessage::Notice(None, Notice::Chat(text.clone())));
        }
    }

    pub(super) fn handle_chat(&mut self, id: ConnectionId, line: &str) {
        if let Err(refusal) = self.try_chat(id, &clean(line, MAX_CHAT))
            && let Some(session) = self.sessions.get_mut(&id)
        {
            session.tell(refusal);
        }
    }

    /// The error is a line for the sender alone.
    fn try_chat(&mut self, id: ConnectionId, line: &str) -> Result<(), Text> {
        let is_admin = self.authority_of(id).is_some();
        let Some(session) = self.sessions.get_mut(&id).filter(|_| !line.is_empty()) else {
            return Ok(());
        };
        let Some(seat) = session.seats.first().copied() else {
            return Ok(());
        };
        session.last_active = self.now;
        if !is_admin && !session.chat_lines.try_take(self.now, CHAT_LINES) {
            return Err(Text::new("You are writing too fast. Wait a moment.", &[]));
        }
        let is_muted = self.muted.contains(&session.key);
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word.strip_prefix('/') {
            Some("yes") => self.cast_vote(id, true)?,
            Some("no") => self.cast_vote(id, false)?,
            None | Some("vote" | "t") if is_muted => return Err(Text::new("You are muted.", &[])),
            Some("vote") => self.call_vote(id, rest)?,
            None => self.pass_on(seat, line, false),
            // A mod's own `/t` comes first.
            Some("t") if !self.game.chat_commands().iter().any(|name| name == "/t") => {
                self.pass_on(seat, rest, true)
            }
            // An admin's own commands come first, so that no mod can take their names.
            Some(name)
                if is_admin
                    && name != "help"
                    && admin::command_names().any(|known| known == name) =>
            {
                self.handle_command(Asker::Chat(id), &line[1..]);
            }
            Some(_) if self.game.run_chat_command(seat, word, rest) => {}
            Some(_) => return Err(self.list_commands(is_admin)),
        }
        Ok(())
    }

    /// Sends a line to those who are to read it, once the scripts have had their say.
    fn pass_on(&mut self, speaker: Seat, line: &str, to_team: bool) {
        let mut name = self.game.player(speaker).name.clone();
        info!(player = name, text = line, to_team, "chat");
        let Some(line) = self.game.chat(speaker, line, to_team) else {
            return;
        };
        let color = self.game.world().color_of(speaker);
        let text = clean(&line.text, MAX_CHAT);
        if line.is_private {
            name.insert_str(0, "» ");
        } else {
            let speaker = Some((name.clone(), color));
            self.tap
                .with(|recorder| recorder.add_chat(speaker, Text::new("{1}", &[&text])));
        }
        let said = ServerMessage::Said { name, color, text };
        for session in self.sessions.values_mut() {
            if session.seats.iter().any(|seat| line.readers.contains(seat)) {
                session.link.send(&said);
            }
        }
    }

    fn list_commands(&self, for_admin: bool) -> Text {
        let mut known = vec!["/t TEXT, /vote level ID, /vote kick NAME, /yes, /no".to_owned()];
        known.extend(self.game.chat_commands());
        if for_admin {
            known.extend(admin::command_names().map(|name| format!("/{name}")));
        }
        Text::new("Commands: {1}", &[&known.join(", ")])
    }
}
