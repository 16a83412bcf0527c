//! Players' votes on a level or a kick. Each key has one vote, however many windows it has open.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    time::Duration,
};

use tracing::info;

use super::{Ban, Server};
use crate::{
    content::{BASE, Level},
    net::{ConnectionId, Key, Time, address_group, message::ServerMessage},
    world::Text,
};

const DURATION: Duration = Duration::from_secs(30);
/// Between the votes that one address calls.
const COOLDOWN: Duration = Duration::from_secs(90);
/// How long someone who is voted out stays out.
const KICK_DURATION: Duration = Duration::from_secs(300);
const MIN_VOTERS_TO_KICK: usize = 3;

enum Proposal {
    Level(String),
    Kick(Ban),
}

struct Vote {
    proposal: Proposal,
    until: Time,
    ballots: BTreeMap<Key, bool>,
}

#[derive(Default)]
pub(super) struct Votes {
    open: Option<Vote>,
    /// When each address may call its next. The host has none.
    cooldowns: BTreeMap<Option<IpAddr>, Time>,
}

fn refuse<T>(template: &str) -> Result<T, Text> {
    Err(Text::new(template, &[]))
}

impl Server {
    pub(super) fn voters(&self) -> BTreeSet<Key> {
        self.sessions
            .values()
            .filter(|session| session.is_seated())
            .map(|session| session.key)
            .collect()
    }

    pub(super) fn call_vote(&mut self, id: ConnectionId, words: &str) -> Result<(), Text> {
        let Some(session) = self.sessions.get(&id) else {
            return Ok(());
        };
        let group = session.route.ip().map(address_group);
        if !self.config.votes || self.in_lobby {
            return refuse("There is no voting here.");
        }
        if self.votes.open.is_some() {
            return refuse("A vote is under way. Type /yes or /no.");
        }
        if let Some(until) = self.votes.cooldowns.get(&group) {
            let seconds = (*until - self.now).as_secs() + 1;
            return Err(Text::new(
                "You can call another vote in {1} s.",
                &[&seconds.to_string()],
            ));
        }
        let proposal = match words.split_once(' ').unwrap_or((words, "")) {
            ("level", level) => self.propose_level(level)?,
            ("kick", name) => self.propose_kick(name)?,
            _ => return refuse("Type /vote level ID, or /vote kick NAME."),
        };
        let caller = self.names_of(&session.seats);
        let question = match &proposal {
            Proposal::Level(level) => Text::new(
                "{1} wants to play {2}. Type /yes or /no.",
                &[&caller, level],
            ),
            Proposal::Kick(ban) => Text::new(
                "{1} wants to kick {2}. Type /yes or /no.",
                &[&caller, &ban.name],
            ),
        };
        self.announce(&question);
        self.show_vote(Some(&question));
        self.votes.cooldowns.insert(group, self.now + COOLDOWN);
        self.votes.open = Some(Vote {
            proposal,
            until: self.now + DURATION,
            ballots: BTreeMap::new(),
        });
        self.cast_vote(id, true)
    }

    fn show_vote(&mut self, question: Option<&Text>) {
        for session in self
            .sessions
            .values_mut()
            .filter(|session| session.is_seated())
        {
            session.link.send(&ServerMessage::Vote(question.cloned()));
        }
    }

    /// The choice is among the mode's stages and the rotation.
    fn propose_level(&self, wanted: &str) -> Result<Proposal, Text> {
        let content = self.game.content();
        let stages = content.stages(self.game.world().scene.mode);
        let rotation = self
            .game
            .plan()
            .rotation
            .iter()
            .filter_map(|level| content.names.find::<Level>(level, BASE));
        let choices: BTreeSet<&str> = stages
            .into_iter()
            .chain(rotation)
            .map(|level| content.names.name(level))
            .collect();
        match choices
            .iter()
            .find(|level| **level == wanted || level.rsplit(':').next() == Some(wanted))
        {
            Some(level) => Ok(Proposal::Level((*level).to_owned())),
            None => Err(Text::new(
                "Levels: {1}",
                &[&Vec::from_iter(choices).join(", ")],
            )),
        }
    }

    fn propose_kick(&self, name: &str) -> Result<Proposal, Text> {
        let person = self
            .find_person(name)
            .map_err(|problem| Text::new("{1}", &[&problem]))?;
        if self.voters().len() < MIN_VOTERS_TO_KICK
            || self.authority(person.key, person.route).is_some()
        {
            return refuse("A vote to kick needs three people, and cannot remove an admin.");
        }
        Ok(Proposal::Kick(self.ban_for(&person)))
    }

    pub(super) fn cast_vote(&mut self, id: ConnectionId, yes: bool) -> Result<(), Text> {
        let Some(vote) = &mut self.votes.open else {
            return refuse("No vote is under way.");
        };
        if let Some(session) = self.sessions.get(&id) {
            vote.ballots.insert(session.key, yes);
        }
        Ok(())
    }

    /// A proposal passes once more than half of all the people are for it.
    pub(super) fn count_votes(&mut self) {
        self.votes.cooldowns.retain(|_, until| self.now < *until);
        let Some(vote) = self.votes.open.take() else {
            return;
        };
        let voters = self.voters();
        let count = |yes: bool| {
            voters
                .iter()
                .filter(|key| vote.ballots.get(key) == Some(&yes))
                .count()
        };
        if 2 * count(true) > voters.len() {
            self.announce(&Text::new("The vote passed.", &[]));
            self.carry_out(vote.proposal);
        } else if 2 * count(false) >= voters.len() || self.now > vote.until {
            self.announce(&Text::new("The vote failed.", &[]));
        } else {
            self.votes.open = Some(vote);
            return;
        }
        self.show_vote(None);
    }

    fn carry_out(&mut self, proposal: Proposal) {
        match proposal {
            Proposal::Level(level) => {
                info!("players voted for {level}");
                // A reload may have taken the level away since the vote was called.
                if let Err(problem) = self.go_to_level(&level) {
                    self.announce(&Text::new("{1}", &[&problem]));
                }
            }
            Proposal::Kick(ban) => {
                info!("players voted to kick {}", ban.name);
                self.vote_bans.push((ban, self.now + KICK_DURATION));
                self.remove_banned("The other players voted to remove you for five minutes.");
            }
        }
    }
}
