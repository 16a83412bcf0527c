//! Who the players are, and what scripts decide about them: who may join, who must leave, and who reads a line of chat.

use mlua::{Error, FromLua, IntoLua, Result, Value};

use super::{Handle, State, Vm, convert::ShownText};
use crate::world::{Audience, Seat, Text};

/// Someone as a server knows them.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Person {
    /// The same on each of their visits.
    pub key: String,
    pub is_admin: bool,
}

/// A script wants a player off the server.
#[derive(Clone, Debug)]
pub struct Expulsion {
    pub seat: Seat,
    pub reason: Text,
}

/// A line of chat that the scripts have let through.
#[derive(Clone, Debug)]
pub struct ChatLine {
    pub text: String,
    pub readers: Vec<Seat>,
    /// It was addressed to some players, and not to all.
    pub is_private: bool,
}

impl State {
    /// Those whom no server has named go by their names.
    pub(super) fn person(&self, seat: Seat) -> Person {
        self.people.get(&seat).cloned().unwrap_or_else(|| {
            let player = &self.world.players[seat.index()];
            let kind = if player.bot { "bot" } else { "player" };
            Person {
                key: format!("{kind}:{}", player.name),
                is_admin: false,
            }
        })
    }
}

impl Vm {
    /// Asks each `on_admit`. The error is the first refusal.
    pub(super) fn admit(&self, name: &str, person: &Person) -> std::result::Result<(), Text> {
        let visitor = self.run_engine_code(|| {
            let visitor = self
                .lua
                .create_table_from([("name", name), ("key", &person.key)])?;
            visitor.raw_set("admin", person.is_admin)?;
            Ok(visitor)
        });
        for (rule, handler) in self.rule_handlers("on_admit") {
            match self.call(&handler, (rule, visitor.as_ref())) {
                Some(Verdict::Refuse) => {
                    return Err(Text::new("This server did not let you in.", &[]));
                }
                Some(Verdict::Words(reason)) => return Err(Text::new(&reason, &[])),
                Some(Verdict::Allow) | None => {}
            }
        }
        Ok(())
    }

    /// Passes a line through each `on_chat`. With `None`, one has dropped it.
    pub(super) fn chat(&self, speaker: Seat, line: &str, to_team: bool) -> Option<ChatLine> {
        let player = self.handle(speaker.slot());
        let mut text = line.to_owned();
        let mut audience = None;
        for (rule, handler) in self.rule_handlers("on_chat") {
            let Some((verdict, readers)) =
                self.call::<(Verdict, Value)>(&handler, (rule, player, &*text, to_team))
            else {
                continue;
            };
            match verdict {
                Verdict::Refuse => return None,
                Verdict::Words(replacement) => text = replacement,
                Verdict::Allow => {}
            }
            if !readers.is_nil() {
                // The line was meant for a few, so it must not go to all.
                let named = self
                    .audience(&readers)
                    .inspect_err(|error| self.fail(&handler, error));
                audience = Some(named.ok()?);
            }
        }

        let world = self.world();
        let side_of = |seat: Seat| {
            let player = &world.players[seat.index()];
            player.playing.then_some(player.team)
        };
        let reads = |seat: &Seat| match &audience {
            _ if *seat == speaker => true,
            Some(audience) => world.includes(audience, *seat),
            None => !to_team || side_of(*seat) == side_of(speaker),
        };
        Some(ChatLine {
            text,
            readers: world.seats.iter().copied().filter(reads).collect(),
            is_private: to_team || audience.is_some(),
        })
    }

    /// Reads nil, a team's name or a list of players.
    pub(super) fn audience(&self, value: &Value) -> Result<Audience> {
        match value {
            Value::Nil => Ok(Audience::Everyone),
            Value::String(team) => Ok(Audience::Team(self.team(&team.to_str()?)?)),
            Value::Table(players) => {
                let mut ids = std::collections::BTreeSet::new();
                for player in players.sequence_values::<Handle>() {
                    super::budget::spend(1)?;
                    let player = player?;
                    if player.slot().seat().is_none() {
                        return Err(Error::runtime(
                            "expected a list of players, got a bicho in it",
                        ));
                    }
                    ids.insert(player.id());
                }
                Ok(Audience::Players(ids.into_iter().collect()))
            }
            other => Err(Error::runtime(format!(
                "expected a list of players or a team's name, got {}",
                other.type_name()
            ))),
        }
    }

    pub(super) fn audience_to_lua(&self, audience: &Audience) -> Result<Value> {
        let state = self.state();
        let world = &state.world;
        match audience {
            Audience::Everyone => Ok(Value::Nil),
            Audience::Team(team) => world
                .team(*team)
                .map(|team| team.name.as_str())
                .into_lua(&self.lua),
            Audience::Players(_) => {
                let seats = world
                    .seats
                    .iter()
                    .filter(|seat| world.includes(audience, **seat));
                state
                    .handles(seats.map(|seat| seat.slot()))
                    .into_lua(&self.lua)
            }
        }
    }
}

/// What `on_admit` or `on_chat` returns first.
enum Verdict {
    Allow,
    Refuse,
    Words(String),
}

impl FromLua for Verdict {
    fn from_lua(value: Value, lua: &mlua::Lua) -> Result<Self> {
        Ok(match value {
            Value::Nil | Value::Boolean(true) => Self::Allow,
            Value::Boolean(false) => Self::Refuse,
            other => Self::Words(ShownText::from_lua(other, lua)?.0),
        })
    }
}
