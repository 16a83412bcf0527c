//! The one set of commands, for standard input, chat and `bicho admin`.
//!
//! A command is its first word, and all the rest is one argument, so no name can be read as a second command.

use std::{fmt::Write, net::IpAddr};

use tracing::info;

use super::{Ban, Request, Server};
use crate::{
    content::{BASE, Count, Level, Mode, did_you_mean, limits},
    game::Plan,
    net::{
        ConnectionId, Key, Route,
        message::{DisconnectReason, ServerMessage},
        text::{MAX_CHAT, clean, skeleton},
    },
    world::{Seat, Text},
};

pub(super) const NOT_ADMIN: &str =
    "You are not an admin here. `bicho id` prints the key for the server's `admins`.";

/// The most of a user's word that an answer quotes, in characters.
const MAX_QUOTED: usize = 40;
/// The most lines of an answer that fit the chat.
const MAX_CHAT_LINES: usize = 20;

/// What a command did, or why it failed.
pub type Answer = Result<String, String>;

/// Matches an answer to the line on the console that asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u64);

/// Who gives a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Authority {
    /// Standard input, or the window that runs the server.
    Host,
    Admin(Key),
}

/// Where a command came from, and so where its answer goes.
#[derive(Clone, Copy)]
pub(super) enum Asker {
    Console(Ticket),
    Connection(ConnectionId),
    Chat(ConnectionId),
}

pub(super) struct PendingAnswer {
    asker: Asker,
    text: String,
}

struct AdminCommand {
    name: &'static str,
    /// Empty if it takes none.
    argument: &'static str,
    about: &'static str,
    run: fn(&mut Server, &str) -> Answer,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    about: &'static str,
    run: fn(&mut Server, &str) -> Answer,
) -> AdminCommand {
    AdminCommand {
        name,
        argument,
        about,
        run,
    }
}

const COMMANDS: [AdminCommand; 23] = [
    command(
        "status",
        "",
        "the level, the load, and each player's ping, address and key",
        |server, _| Ok(server.status()),
    ),
    command(
        "say",
        "TEXT",
        "writes in everyone's chat",
        |server, text| {
            server.announce(&Text::new("[Server] {1}", &[&clean(text, MAX_CHAT)]));
            Ok(done())
        },
    ),
    command(
        "kick",
        "PLAYER",
        "removes a player, named or given as #NUMBER",
        Server::kick,
    ),
    command(
        "ban",
        "PLAYER|KEY|ADDRESS",
        "removes and keeps out",
        Server::ban,
    ),
    command("unban", "NAME|KEY|ADDRESS", "lifts a ban", Server::unban),
    command("bans", "", "lists the bans", |server, _| {
        Ok(server.list_bans())
    }),
    command(
        "mute",
        "PLAYER",
        "keeps a player out of the chat",
        |server, who| server.set_muted(who, true),
    ),
    command("unmute", "PLAYER", "lets them back", |server, who| {
        server.set_muted(who, false)
    }),
    command("level", "ID", "goes to a level", Server::go_to_level),
    command("mode", "ID", "starts a match of a mode", Server::start_mode),
    command(
        "bots",
        "NUMBER",
        "sets how many bots play",
        Server::set_bots,
    ),
    command(
        "start",
        "",
        "leaves the lobby, or starts the match again",
        |server, _| server.leave_lobby().map(|()| done()),
    ),
    command("restart", "", "starts this level again", |server, _| {
        server.game.restart();
        Ok(done())
    }),
    command(
        "lobby",
        "",
        "ends the match, and opens the lobby",
        |server, _| server.open_lobby().map(|()| done()),
    ),
    command(
        "playlist",
        "ID",
        "starts a playlist",
        Server::start_playlist,
    ),
    command(
        "invite",
        "",
        "makes a new invite, and logs it; only for the host",
        |server, _| {
            server.requests.push(Request::Invite);
            Ok(done())
        },
    ),
    command(
        "revoke",
        "",
        "lets nobody else in by the invite",
        |server, _| {
            server.requests.push(Request::RevokeInvite);
            Ok(done())
        },
    ),
    command(
        "reload",
        "",
        "reads the configuration and the mods again",
        |server, _| {
            server.requests.push(Request::Reload);
            Ok(done())
        },
    ),
    command(
        "lua",
        "CODE",
        "runs Lua in the match; only for the host",
        |server, code| server.game.console(code),
    ),
    command(
        "freeze",
        "",
        "stops the match, or lets it go on",
        |server, _| {
            let is_frozen = server.game.toggle_freeze();
            Ok(if is_frozen { "frozen" } else { "running" }.into())
        },
    ),
    command(
        "step",
        "[TICKS]",
        "runs a frozen match for a tick, or this many",
        |server, ticks| {
            let ticks = if ticks.is_empty() {
                Ok(1)
            } else {
                ticks.parse()
            };
            server
                .game
                .step_frozen(ticks.map_err(|_| "expected a number of ticks")?);
            Ok(done())
        },
    ),
    command(
        "stop",
        "",
        "tells the players, saves and exits",
        |server, _| {
            server.requests.push(Request::Stop);
            Ok(done())
        },
    ),
    command("help", "", "lists these", |_, _| Ok(help())),
];

fn done() -> String {
    "done".into()
}

fn help() -> String {
    let line = |command: &AdminCommand| {
        let usage = format!("{} {}", command.name, command.argument);
        format!("{usage:<24} {}", command.about)
    };
    COMMANDS.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.name)
}

/// Someone who has seats, whether they are connected or their seats are held.
pub(super) struct Person {
    pub key: Key,
    pub route: Route,
    seats: Vec<Seat>,
    connection: Option<ConnectionId>,
}

impl Server {
    /// Runs a line of the host's. The answer comes as a [`Request::Answer`].
    pub fn handle_console(&mut self, ticket: Ticket, line: &str) {
        self.handle_command(Asker::Console(ticket), line);
    }

    pub(super) fn handle_command(&mut self, asker: Asker, line: &str) {
        let authority = match asker {
            Asker::Console(_) => Some(Authority::Host),
            Asker::Connection(id) | Asker::Chat(id) => self.authority_of(id),
        };
        let earlier_requests = self.requests.len();
        let answer = authority
            .ok_or_else(|| NOT_ADMIN.to_owned())
            .and_then(|by| self.command(&by, line));
        match answer {
            Ok(text) if self.requests[earlier_requests..].contains(&Request::SaveBans) => {
                self.awaiting_save.push(PendingAnswer { asker, text });
            }
            answer => self.send_answer(asker, answer),
        }
    }

    /// Answers the commands that changed the bans, now that it is known whether the change will last.
    pub fn handle_bans_saved(&mut self, outcome: &Result<(), String>) {
        for PendingAnswer { asker, text } in std::mem::take(&mut self.awaiting_save) {
            let answer = match outcome {
                Ok(()) => Ok(text),
                Err(failure) => Err(format!(
                    "{text}, but that is not saved yet, and will be tried again: {failure}"
                )),
            };
            self.send_answer(asker, answer);
        }
    }

    fn send_answer(&mut self, asker: Asker, answer: Answer) {
        match asker {
            Asker::Console(ticket) => self.requests.push(Request::Answer(ticket, answer)),
            Asker::Connection(id) => {
                if let Some(session) = self.sessions.get_mut(&id) {
                    session.link.send(&ServerMessage::Reply(answer));
                }
            }
            Asker::Chat(id) => {
                let Some(session) = self.sessions.get_mut(&id) else {
                    return;
                };
                let (Ok(text) | Err(text)) = answer;
                for line in text.lines().take(MAX_CHAT_LINES) {
                    session.tell(Text::new("{1}", &[line]));
                }
                if let left_out @ 1.. = text.lines().skip(MAX_CHAT_LINES).count() {
                    session.tell(Text::new(
                        "Lines left out: {1}. `bicho admin` shows them all.",
                        &[&left_out.to_string()],
                    ));
                }
            }
        }
    }

    /// Runs one command, and answers without waiting for any save.
    pub fn command(&mut self, by: &Authority, line: &str) -> Answer {
        let line = line.trim();
        let (word, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let Some(command) = COMMANDS.iter().find(|command| command.name == word) else {
            let hint =
                did_you_mean(word, command_names()).unwrap_or_else(|| "`help` lists them".into());
            return Err(format!(
                "unknown command {:?}: {hint}",
                clean(word, MAX_QUOTED)
            ));
        };
        if command.argument.is_empty() != argument.is_empty() {
            return Err(format!("usage: {word} {}", command.argument));
        }
        let admin = match by {
            Authority::Host => "host".to_owned(),
            Authority::Admin(key) => key.to_string(),
        };
        info!(admin, command = clean(line, MAX_CHAT), "admin");
        if word == "lua" && *by != Authority::Host {
            return Err("only the host can run Lua".into());
        }
        if word == "invite" && *by != Authority::Host {
            return Err("only the host can make an invite".into());
        }
        (command.run)(self, argument.trim_start())
    }

    fn status(&self) -> String {
        let info = self.info();
        let load = info.load;
        let mut text = format!(
            "{}: {} on {}, {} of {} seats and {} bots\ntick {} µs, 99th percentile {} µs; {} B/s in, {} B/s out",
            info.name,
            info.mode,
            info.level,
            info.players,
            info.seats,
            info.bots,
            load.tick_mean_us,
            load.tick_p99_us,
            load.bytes_in_per_s,
            load.bytes_out_per_s
        );
        for address in &self.addresses {
            _ = write!(text, "\nlistening on {address}");
        }
        for person in self.seated_people() {
            let link = match person.connection {
                Some(id) => {
                    let session = &self.sessions[&id];
                    let mut link = format!("ping {} ms", session.link.round_trip().as_millis());
                    let view_error = session
                        .replicator
                        .as_ref()
                        .map_or(0.0, |replicator| replicator.view_error());
                    if view_error >= 1.0 {
                        _ = write!(link, ", view off by up to {view_error:.0} px");
                    }
                    link
                }
                None => "away".to_owned(),
            };
            for seat in &person.seats {
                let player = self.game.player(*seat);
                _ = write!(
                    text,
                    "\n#{} {:?} score {} {link} {} {}",
                    seat.0, player.name, player.score, person.route, person.key
                );
            }
        }
        text
    }

    /// In the order of their seats.
    fn seated_people(&self) -> Vec<Person> {
        let mut people = Vec::new();
        for (id, session) in self
            .sessions
            .iter()
            .filter(|(_, session)| session.is_seated())
        {
            people.push(Person {
                key: session.key,
                route: session.route,
                seats: session.seats.clone(),
                connection: Some(*id),
            });
        }
        for held in self.held_seats.values() {
            people.push(Person {
                key: held.key,
                route: held.last_route,
                seats: held.seats.clone(),
                connection: None,
            });
        }
        people.sort_by_key(|person| person.seats.first().copied());
        people
    }

    /// The person with this `#NUMBER` or this name.
    pub(super) fn find_person(&self, who: &str) -> Result<Person, String> {
        let number = who
            .strip_prefix('#')
            .and_then(|number| number.parse::<u8>().ok());
        let fits = |seat: &Seat| match number {
            Some(number) => seat.0 == number,
            None => skeleton(&self.game.player(*seat).name) == skeleton(who),
        };
        match self
            .seated_people()
            .into_iter()
            .find(|person| person.seats.iter().any(fits))
        {
            Some(person) if person.route == Route::Memory => Err("that is the host".into()),
            Some(person) => Ok(person),
            None => Err(format!(
                "no person here is called {:?}",
                clean(who, MAX_QUOTED)
            )),
        }
    }

    /// A ban of a person's key and address. This machine's own address is left out.
    pub(super) fn ban_for(&self, person: &Person) -> Ban {
        Ban {
            name: self.names_of(&person.seats),
            key: Some(person.key),
            address: person.route.outside_ip(),
        }
    }

    fn kick(&mut self, who: &str) -> Answer {
        let person = self.find_person(who)?;
        match person.connection {
            Some(id) => self.disconnect(
                id,
                DisconnectReason::Other(Text::new("An admin removed you.", &[])),
            ),
            None => self.release_held_seats(|held| held.seats == person.seats),
        }
        Ok(done())
    }

    fn ban(&mut self, who: &str) -> Answer {
        let mut ban = Ban {
            name: String::new(),
            key: who.parse().ok(),
            address: who.parse().ok(),
        };
        if ban.key.is_none() && ban.address.is_none() {
            ban = self.ban_for(&self.find_person(who)?);
        }
        let answer = format!("banned {ban}");
        if !self.bans.bans.contains(&ban) {
            self.bans.bans.push(ban);
        }
        self.enforce_bans();
        self.requests.push(Request::SaveBans);
        Ok(answer)
    }

    fn unban(&mut self, who: &str) -> Answer {
        let key: Option<Key> = who.parse().ok();
        let address: Option<IpAddr> = who.parse().ok();
        let fits = |ban: &Ban| {
            ban.name == who
                || (key.is_some() && ban.key == key)
                || (address.is_some() && ban.address == address)
        };
        let stored = self.bans.bans.extract_if(.., |ban| fits(ban)).count();
        let by_vote = self.vote_bans.extract_if(.., |(ban, _)| fits(ban)).count();
        if stored + by_vote == 0 {
            return Err("there is no such ban: `bans` lists them".into());
        }
        self.requests.push(Request::SaveBans);
        Ok(format!("lifted {}", stored + by_vote))
    }

    fn list_bans(&self) -> String {
        let mut lines: Vec<String> = self.bans.bans.iter().map(Ban::to_string).collect();
        lines.push(format!("{} in all", lines.len()));
        lines.join("\n")
    }

    fn set_muted(&mut self, who: &str, muted: bool) -> Answer {
        let key = self.find_person(who)?.key;
        self.muted.retain(|other| *other != key);
        if muted {
            self.muted.push(key);
        }
        Ok(done())
    }

    /// Goes to a level, in the current mode if that plays it, and otherwise in its own.
    pub(super) fn go_to_level(&mut self, id: &str) -> Answer {
        let content = self.game.content();
        let level = content.names.resolve::<Level>(id, BASE)?;
        let current_mode = self.game.world().scene.mode;
        let plan = self.game.plan();
        let is_in_rotation = plan
            .rotation
            .iter()
            .any(|listed| content.names.find(listed, BASE) == Some(level));
        let keeps_mode = (plan.mode.is_some() && is_in_rotation)
            || content.stages(current_mode).contains(&level);
        let mode = content.levels[level]
            .mode
            .filter(|_| !keeps_mode)
            .unwrap_or(current_mode);
        let is_first = std::mem::take(&mut self.in_lobby) || !self.game.is_started();
        let mut plan = if is_first {
            self.plan.clone()
        } else {
            plan.clone()
        };
        if mode != current_mode && plan.rotation.is_empty() {
            plan.mode = None;
        }
        self.game.go_to(level, mode, plan);
        Ok(done())
    }

    fn start_mode(&mut self, id: &str) -> Answer {
        self.game.content().names.resolve::<Mode>(id, BASE)?;
        self.game.start(Plan {
            mode: Some(id.to_owned()),
            props: self.config.props.clone(),
            ..Plan::default()
        })?;
        self.in_lobby = false;
        Ok(done())
    }

    fn start_playlist(&mut self, id: &str) -> Answer {
        self.game.start(Plan {
            playlist: Some(id.to_owned()),
            ..Plan::default()
        })?;
        self.in_lobby = false;
        Ok(done())
    }

    fn set_bots(&mut self, number: &str) -> Answer {
        let bots = number
            .parse()
            .ok()
            .filter(|bots| *bots as usize <= limits::PLAYERS);
        self.config.bots = Count(bots.ok_or("give a number from 0 to 256")?);
        Ok(done())
    }
}
