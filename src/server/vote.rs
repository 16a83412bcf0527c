//! Players' votes on a level or a kick. Each key has one vote, however many windows it has open.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use tracing::info;

use super::{Ban, Server};
use crate::{
    content::{BASE, Level},
    net::{Key, Time, household},
    world::Text,
};

const DURATION: Duration = Duration::from_secs(30);
/// Between the votes that one address calls.
const COOLDOWN: Duration = Duration::from_secs(90);
/// How long someone who is voted out stays out.
const EXILE: Duration = Duration::from_secs(300);

enum Motion {
    Level(String),
    Kick(Ban),
}

struct Poll {
    motion: Motion,
    until: Time,
    ballots: BTreeMap<Key, bool>,
}

#[derive(Default)]
pub(super) struct Polls {
    open: Option<Poll>,
    /// When each address may call its next.
    cooling: BTreeMap<IpAddr, Time>,
}

fn refusal<T>(template: &str) -> Result<T, Text> {
    Err(Text::new(template, &[]))
}

impl Server {
    fn voters(&self) -> BTreeSet<Key> {
        self.sessions.values().filter(|session| !session.seats.is_empty()).map(|session| session.key).collect()
    }

    pub(super) fn call_vote(&mut self, from: SocketAddr, words: &str) -> Result<(), Text> {
        if !self.config.votes || self.lobby {
            return refusal("There is no voting here.");
        }
        if self.polls.open.is_some() {
            return refusal("A vote is under way. Type /yes or /no.");
        }
        if let Some(until) = self.polls.cooling.get(&household(from.ip())) {
            return Err(Text::new(
                "You can call another vote in {1} s.",
                &[&(until.saturating_sub(self.now).as_secs() + 1).to_string()],
            ));
        }
        let (caller, plain) = (
            self.sessions.get(&from).map(|session| self.names_of(&session.seats)).unwrap_or_default(),
            |text: String| Text::new("{1}", &[&text]),
        );
        let (motion, question) = match words.split_once(' ').unwrap_or((words, "")) {
            ("level", id) => {
                let (content, mode) = (self.game.content(), self.game.scripts.world().scene.mode);
                let rotation =
                    self.game.plan.rotation.iter().filter_map(|level| content.names.find::<Level>(level, BASE));
                let choices: BTreeSet<&str> =
                    content.stages(mode).into_iter().chain(rotation).map(|level| content.names.name(level)).collect();
                let Some(level) = choices.iter().find(|level| **level == id || level.rsplit(':').next() == Some(id))
                else {
                    return Err(Text::new("Levels: {1}", &[&Vec::from_iter(choices).join(", ")]));
                };
                (
                    Motion::Level((*level).to_owned()),
                    Text::new("{1} wants to play {2}. Type /yes or /no.", &[&caller, level]),
                )
            }
            ("kick", name) => {
                let address = self.find_guest(name).map_err(plain)?;
                if self.voters().len() < 3 || self.authority(address).is_some() {
                    return refusal("A vote to kick needs three people, and cannot remove an admin.");
                }
                let ban = self.ban_for(address);
                let question = Text::new("{1} wants to kick {2}. Type /yes or /no.", &[&caller, &ban.name]);
                (Motion::Kick(ban), question)
            }
            _ => return refusal("Type /vote level ID, or /vote kick NAME."),
        };
        self.polls.cooling.insert(household(from.ip()), self.now + COOLDOWN);
        self.polls.open = Some(Poll { motion, until: self.now + DURATION, ballots: BTreeMap::new() });
        self.announce(question);
        self.vote(from, true)
    }

    pub(super) fn vote(&mut self, from: SocketAddr, yes: bool) -> Result<(), Text> {
        let Some((poll, session)) = self.polls.open.as_mut().zip(self.sessions.get(&from)) else {
            return refusal("No vote is under way.");
        };
        poll.ballots.insert(session.key, yes);
        Ok(())
    }

    /// A motion passes once more than half of all the people are for it.
    pub(super) fn count_votes(&mut self) {
        self.polls.cooling.retain(|_, until| self.now < *until);
        let Some(poll) = self.polls.open.take() else { return };
        let voters = self.voters();
        let count = |yes: bool| voters.iter().filter(|key| poll.ballots.get(key) == Some(&yes)).count();
        if 2 * count(true) > voters.len() {
            self.announce(Text::new("The vote passed.", &[]));
            match poll.motion {
                Motion::Level(level) => {
                    info!("players voted for {level}");
                    _ = self.go_to(&level);
                }
                Motion::Kick(ban) => {
                    info!("players voted to kick {}", ban.name);
                    self.enforce(&ban, "The other players voted to remove you for five minutes.");
                    self.gate.exiles.push((ban, self.now + EXILE));
                }
            }
        } else if 2 * count(false) >= voters.len() || self.now > poll.until {
            self.announce(Text::new("The vote failed.", &[]));
        } else {
            self.polls.open = Some(poll);
        }
    }
}
