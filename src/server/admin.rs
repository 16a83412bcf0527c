//! The one set of commands, for standard input, chat and `bicho admin`.
//!
//! A command is its first word, and all the rest is one argument, so no name can be read as a second command.

use std::{fmt::Write, net::SocketAddr};

use tracing::info;

use super::{Ban, Request, Server};
use crate::{
    content::{BASE, Count, Level, Mode, did_you_mean},
    game::Plan,
    net::{
        Key, LOCAL, is_near,
        message::Parting,
        text::{LONGEST_CHAT, clean, likeness},
    },
    world::Text,
};

pub(super) const NOT_ADMIN: &str = "You are not an admin here. `bicho id` prints the key for the server's `admins`.";

/// Each command, its argument, and what it does.
const COMMANDS: [(&str, &str, &str); 16] = [
    ("status", "", "the level, the load, and each player's ping, address and key"),
    ("say", "TEXT", "writes in everyone's chat"),
    ("kick", "PLAYER", "removes a player, named or given as #NUMBER"),
    ("ban", "PLAYER|KEY|ADDRESS", "removes and keeps out"),
    ("unban", "NAME|KEY|ADDRESS", "lifts a ban"),
    ("bans", "", "lists the bans"),
    ("mute", "PLAYER", "keeps a player out of the chat"),
    ("unmute", "PLAYER", "lets them back"),
    ("level", "ID", "goes to a level"),
    ("mode", "ID", "starts a match of a mode"),
    ("bots", "NUMBER", "sets how many bots play"),
    ("start", "", "leaves the lobby, or starts the match again"),
    ("reload", "", "reads the configuration and the mods again"),
    ("lua", "CODE", "runs Lua in the match; only for the host"),
    ("stop", "", "tells the players, saves and exits"),
    ("help", "", "lists these"),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.into_iter().map(|(name, ..)| name)
}

/// Who gives a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Authority {
    /// Standard input, or the window that runs the server.
    Host,
    Admin(Key),
}

impl Server {
    pub(super) fn authority(&self, address: SocketAddr) -> Option<Authority> {
        let key = self.sessions.get(&address)?.key;
        if address == LOCAL {
            Some(Authority::Host)
        } else {
            self.config.admins.contains(&key).then_some(Authority::Admin(key))
        }
    }

    /// Runs one command, and gives its answer or why it failed.
    pub fn command(&mut self, by: &Authority, line: &str) -> Result<String, String> {
        let (word, rest) =
            line.trim().split_once(char::is_whitespace).map_or((line.trim(), ""), |(word, rest)| (word, rest.trim()));
        let Some((_, argument, _)) = COMMANDS.iter().find(|(name, ..)| *name == word) else {
            let hint = did_you_mean(word, names()).unwrap_or_else(|| "`help` lists them".into());
            return Err(format!("unknown command {:?}: {hint}", clean(word, 40)));
        };
        if argument.is_empty() != rest.is_empty() {
            return Err(format!("usage: {word} {argument}"));
        }
        let admin = if let Authority::Admin(key) = by { key.to_string() } else { "host".into() };
        info!(admin, command = clean(line, LONGEST_CHAT), "admin");
        match word {
            "status" => return Ok(self.status()),
            "bans" => {
                return Ok(self
                    .bans
                    .bans
                    .iter()
                    .map(describe)
                    .chain([format!("{} in all", self.bans.bans.len())])
                    .collect::<Vec<_>>()
                    .join("\n"));
            }
            "help" => {
                return Ok(COMMANDS
                    .map(|(name, argument, about)| format!("{:<24} {about}", format!("{name} {argument}")))
                    .join("\n"));
            }
            "lua" if *by == Authority::Host => return self.game.scripts.console(rest),
            "lua" => return Err("only the host can run Lua".into()),
            "ban" => return self.ban(rest),
            "unban" => return self.unban(rest),
            "say" => self.announce(Text::new("[Server] {1}", &[&clean(rest, LONGEST_CHAT)])),
            "kick" => self
                .find_guest(rest)
                .map(|address| self.expel(address, Parting::Other(Text::new("An admin removed you.", &[]))))?,
            "mute" | "unmute" => {
                let key = self.find_guest(rest).map(|address| self.sessions[&address].key)?;
                self.gate.muted.retain(|muted| *muted != key);
                self.gate.muted.extend((word == "mute").then_some(key));
            }
            "level" => self.go_to(rest)?,
            "mode" => {
                self.game.content().names.resolve::<Mode>(rest, BASE)?;
                self.game.start(Plan {
                    mode: Some(rest.to_owned()),
                    props: self.config.props.clone(),
                    ..Plan::default()
                })?;
                self.lobby = false;
            }
            "bots" => {
                self.config.bots =
                    Count(rest.parse().ok().filter(|bots| *bots <= 256).ok_or("give a number from 0 to 256")?)
            }
            "start" => {
                self.lobby = false;
                self.start_plan()?;
            }
            "reload" => self.requests.push(Request::Reload),
            _ => self.requests.push(Request::Stop),
        }
        Ok("done".into())
    }

    /// Goes to a level, in the current mode if that plays it, and otherwise in its own.
    pub(super) fn go_to(&mut self, id: &str) -> Result<(), String> {
        let (content, current) = (self.game.content(), self.game.scripts.world().scene.mode);
        let level = content.names.resolve::<Level>(id, BASE)?;
        let forced = self.game.plan.mode.is_some()
            && self.game.plan.rotation.iter().any(|listed| content.names.find(listed, BASE) == Some(level));
        let mode = content.levels[level]
            .mode
            .filter(|_| !forced && !content.stages(current).contains(&level))
            .unwrap_or(current);
        if std::mem::take(&mut self.lobby) {
            self.game.plan = self.config.plan();
        }
        if mode != current && self.game.plan.rotation.is_empty() {
            self.game.plan.mode = None;
        }
        self.game.begin(level, mode, true);
        Ok(())
    }

    fn status(&self) -> String {
        let (info, world) = (self.info(), self.game.scripts.world());
        let mut text = format!(
            "{}: {} on {}, {} of {} seats and {} bots\n",
            info.name, info.mode, info.level, info.players, info.seats, info.bots
        );
        let load = info.load;
        _ = write!(
            text,
            "tick {} µs, 99th percentile {} µs; {} B/s in, {} B/s out",
            load.tick_mean_us, load.tick_p99_us, load.bytes_in_per_s, load.bytes_out_per_s
        );
        self.addresses.iter().for_each(|address| _ = write!(text, "\nlistening on {address}"));
        for (address, session) in &self.sessions {
            for seat in &session.seats {
                let (player, ping) = (&world.players[seat.index()], session.link.round_trip().as_millis());
                _ = write!(
                    text,
                    "\n#{} {:?} score {} ping {ping} ms {address} {}",
                    seat.0, player.name, player.score, session.key
                );
            }
        }
        text
    }

    /// The connection of the person with this `#NUMBER` or this name.
    pub(super) fn find_guest(&self, who: &str) -> Result<SocketAddr, String> {
        let world = self.game.scripts.world();
        let number = who.strip_prefix('#').and_then(|number| number.parse::<u8>().ok());
        let fits = |seat: &crate::world::Seat| {
            number
                .map_or_else(|| likeness(&world.players[seat.index()].name) == likeness(who), |number| number == seat.0)
        };
        match self.sessions.iter().find(|(_, session)| session.seats.iter().any(fits)) {
            Some((&LOCAL, _)) => Err("that is the host".into()),
            Some((address, _)) => Ok(*address),
            None => Err(format!("no person here is called {:?}", clean(who, 40))),
        }
    }

    /// A ban of a guest's key and address. This machine's own address is left out.
    pub(super) fn ban_for(&self, address: SocketAddr) -> Ban {
        let session = &self.sessions[&address];
        Ban {
            name: self.names_of(&session.seats),
            key: Some(session.key),
            address: (!is_near(address)).then(|| address.ip().to_canonical()),
        }
    }

    /// Removes all whom a ban covers, but admins.
    pub(super) fn enforce(&mut self, ban: &Ban, why: &str) {
        let covered = self
            .sessions
            .iter()
            .filter(|(address, session)| ban.covers(session.key, address.ip()) && self.authority(**address).is_none());
        for address in covered.map(|(address, _)| *address).collect::<Vec<_>>() {
            self.expel(address, Parting::Other(Text::new(why, &[])));
        }
    }

    fn ban(&mut self, who: &str) -> Result<String, String> {
        let given = Ban { name: String::new(), key: who.parse().ok(), address: who.parse().ok() };
        let ban = if given == Ban::default() { self.ban_for(self.find_guest(who)?) } else { given };
        self.enforce(&ban, "You are banned from this server.");
        let answer = format!("banned {}", describe(&ban));
        self.bans.bans.retain(|old| *old != ban);
        self.bans.bans.push(ban);
        self.requests.push(Request::SaveBans);
        Ok(answer)
    }

    fn unban(&mut self, who: &str) -> Result<String, String> {
        let (key, address, before) =
            (who.parse::<Key>().ok(), who.parse().ok(), self.bans.bans.len() + self.gate.exiles.len());
        let stays = |ban: &Ban| {
            !(ban.name == who || (key.is_some() && ban.key == key) || (address.is_some() && ban.address == address))
        };
        self.bans.bans.retain(stays);
        self.gate.exiles.retain(|(ban, _)| stays(ban));
        self.requests.push(Request::SaveBans);
        match before - self.bans.bans.len() - self.gate.exiles.len() {
            0 => Err("there is no such ban: `bans` lists them".into()),
            lifted => Ok(format!("lifted {lifted}")),
        }
    }
}

fn describe(ban: &Ban) -> String {
    let parts = [
        (!ban.name.is_empty()).then(|| format!("{:?}", ban.name)),
        ban.key.map(|key| key.to_string()),
        ban.address.map(|address| address.to_string()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
