//! Players gathering: what will be played, who is in which team, and who is ready.

use std::collections::{BTreeMap, BTreeSet};

use super::{Server, session::Session};
use crate::{
    content::{Content, Count, Id, Level, Mode, Param, ParamType, Params, Props, Value, limits},
    game::Plan,
    net::{
        ConnectionId, Key,
        lobby::{Choice, Lobby, LobbyRequest, Member, PropField, PropValue},
        message::ServerMessage,
    },
    script::rules_props,
    world::{Seat, Text},
};

/// Each key has one vote, however many windows it has open.
#[derive(Default)]
pub(super) struct Gathering {
    ready: BTreeSet<ConnectionId>,
    votes: BTreeMap<Key, u16>,
}

/// A level and the mode whose props a plan's form sets.
fn sample_round(plan: &Plan, content: &Content) -> Option<(Id<Level>, Id<Mode>)> {
    let mode = plan
        .first_mode(content)
        .filter(|_| plan.playlist.is_none())?;
    let level = plan
        .first_level(content)
        .or(content.stages(mode).first().copied())?;
    Some((level, mode))
}

/// The switches and numbers of the playlist, or of the mode and its goal.
fn prop_fields(plan: &Plan, content: &Content) -> Vec<PropField> {
    if let Ok(Some(playlist)) = plan.playlist(content) {
        let props = content.playlist_props(playlist, &plan.props);
        return fields_of(content.logic(playlist).params.clone(), &props);
    }
    let Some((level, mode)) = sample_round(plan, content) else {
        return Vec::new();
    };
    let mut params = content.params_of(level, mode);
    params.retain(|name, _| !content.logic(level).params.contains_key(name));
    fields_of(params, &rules_props(content, level, mode, &plan.props))
}

fn fields_of(params: Params, props: &Props) -> Vec<PropField> {
    let field = |(name, param): (String, Param)| {
        let value = match props.0.get(&name)? {
            Value::Bool(is_on) => PropValue::Switch(*is_on),
            Value::Number(number) => PropValue::Number(*number),
            _ => return None,
        };
        Some(PropField {
            name,
            help: param.help,
            value,
            is_whole: param.kind == ParamType::Int,
            min: param.min,
            max: param.max,
        })
    };
    params.into_iter().filter_map(field).collect()
}

impl Server {
    /// Ends the match, and has the players gather for another.
    pub(super) fn open_lobby(&mut self) -> Result<(), String> {
        self.in_lobby = true;
        self.has_lobby = true;
        self.gathering = Gathering::default();
        self.start_match()
    }

    pub(super) fn leave_lobby(&mut self) -> Result<(), String> {
        self.in_lobby = false;
        self.start_match()
    }

    /// The names of the coming game's teams.
    fn coming_teams(&self) -> Vec<String> {
        let content = self.game.content();
        let mode = sample_round(&self.plan, &content).map(|(_, mode)| &content.catalog.modes[mode]);
        mode.iter()
            .flat_map(|mode| &mode.teams)
            .map(|team| team.name.clone())
            .collect()
    }

    pub(super) fn handle_lobby_request(&mut self, id: ConnectionId, request: LobbyRequest) {
        let is_admin = self.authority_of(id).is_some();
        let Some(session) = self
            .sessions
            .get(&id)
            .filter(|session| session.is_seated() && self.in_lobby)
        else {
            return;
        };
        let outcome = match request {
            LobbyRequest::Ready(is_ready) => {
                self.gathering.ready.remove(&id);
                self.gathering.ready.extend(is_ready.then_some(id));
                Ok(())
            }
            LobbyRequest::Vote(game) => self.vote_for_game(session.key, game),
            LobbyRequest::Team(seat, team) if session.seats.contains(&seat) => {
                let name =
                    team.and_then(|team| self.coming_teams().get(usize::from(team)).cloned());
                self.game.pick_team(seat, name);
                Ok(())
            }
            LobbyRequest::Choose(choice) if is_admin => self.choose(choice),
            LobbyRequest::Team(..) | LobbyRequest::Choose(_) => {
                Err("only the host can change that".into())
            }
        };
        if let (Err(refusal), Some(session)) = (outcome, self.sessions.get_mut(&id)) {
            session.tell(Text::new("{1}", &[&refusal]));
        }
        self.tend_lobby();
    }

    /// A game that more than half of the people want becomes the coming one.
    fn vote_for_game(&mut self, voter: Key, game: u16) -> Result<(), String> {
        self.gathering.votes.insert(voter, game);
        let voters = self.voters();
        let votes = &self.gathering.votes;
        let in_favour = voters
            .iter()
            .filter(|key| votes.get(key) == Some(&game))
            .count();
        if self.config.votes && 2 * in_favour > voters.len() {
            self.choose(Choice::Game(game))?;
        }
        Ok(())
    }

    fn choose(&mut self, choice: Choice) -> Result<(), String> {
        let content = self.game.content();
        let game_at = |index: Option<usize>| {
            let game = index.and_then(|index| content.catalog.games.get(index));
            game.ok_or("there is no such game")
        };
        let mut plan = self.plan.clone();
        match choice {
            Choice::Game(index) if plan.game(&content) == Some(index.into()) => {}
            Choice::Game(index) => {
                plan = Plan::of_game(game_at(Some(index.into()))?, None);
                // They were ready for another game.
                self.gathering.ready.clear();
            }
            Choice::Level(level) => {
                let game = game_at(plan.game(&content))?;
                let level =
                    level.filter(|level| game.levels.iter().any(|card| card.level == *level));
                plan = Plan {
                    props: plan.props,
                    ..Plan::of_game(game, level.map(|level| content.names.name(level)))
                };
            }
            Choice::Bots(count) => {
                self.config.bots = Count(u32::from(count).min(limits::PLAYERS as u32))
            }
            Choice::Skill(skill) => self.config.skill = skill,
            Choice::Prop(name, PropValue::Switch(is_on)) => {
                _ = plan.props.0.insert(name, Value::Bool(is_on))
            }
            Choice::Prop(_, PropValue::Number(number)) if !number.is_finite() => {
                return Err("a number must be finite".into());
            }
            Choice::Prop(name, PropValue::Number(number)) => {
                _ = plan.props.0.insert(name, Value::Number(number))
            }
        }
        plan.check(&content)?;
        self.plan = plan;
        Ok(())
    }

    /// Starts the match once everyone is ready, and otherwise tells them what has changed.
    pub(super) fn tend_lobby(&mut self) {
        let seated = self.session_ids(Session::is_seated);
        if !self.in_lobby || seated.is_empty() {
            return;
        }
        if seated.iter().all(|id| self.gathering.ready.contains(id)) {
            if let Err(problem) = self.leave_lobby() {
                self.announce(&Text::new("{1}", &[&problem]));
            }
            return;
        }
        let lobby = self.describe_lobby(&seated);
        for session in self
            .sessions
            .values_mut()
            .filter(|session| session.is_seated())
        {
            if session.lobby != lobby {
                session.lobby = lobby.clone();
                session.link.send(&ServerMessage::Lobby(lobby.clone()));
            }
        }
    }

    fn describe_lobby(&self, seated: &[ConnectionId]) -> Lobby {
        let content = self.game.content();
        let teams = self.coming_teams();
        let team_of = |seat: Seat| {
            let picked = self.game.picked_team(seat)?;
            Some(teams.iter().position(|name| *name == picked)? as u8)
        };
        let mut members = Vec::new();
        for id in seated {
            let session = &self.sessions[id];
            members.extend(session.seats.iter().map(|seat| Member {
                seat: *seat,
                is_ready: self.gathering.ready.contains(id),
                team: team_of(*seat),
                vote: self.gathering.votes.get(&session.key).copied(),
            }));
        }
        members.sort_by_key(|member| member.seat);
        Lobby {
            game: self.plan.game(&content).map(|index| index as u16),
            level: self.plan.first_level(&content),
            bots: self.config.bots.0 as u16,
            skill: self.config.skill,
            props: prop_fields(&self.plan, &content),
            members,
        }
    }
}
