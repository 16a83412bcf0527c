//! The lobby: the coming game, who is ready, and the host's choices.

use egui::{RichText, Ui};

use super::Hosted;
use crate::{
    client::Client,
    content::{Catalog, Game},
    net::{
        lobby::{Choice, Lobby, LobbyRequest, Member, PropField, PropValue},
        message::ClientMessage,
    },
    script::Skill,
    view::{
        AppContext,
        cards::{self, Card},
        lang::{self, t, tf},
        theme::{self, FAINT, GOLD},
    },
    world::{Seat, World},
};

const LABEL_WIDTH: f32 = 180.0;
const BOT_COUNTS: [u16; 11] = [0, 1, 2, 3, 4, 5, 7, 11, 15, 31, 63];
/// What a number steps through, as far as its limits allow.
const WHOLE_STEPS: [f64; 22] = [
    0., 1., 2., 3., 4., 5., 6., 8., 10., 15., 20., 30., 45., 60., 90., 120., 180., 240., 300.,
    600., 900., 1800.,
];
const FRACTIONS: [f64; 4] = [0.25, 0.5, 0.75, 1.5];
const MAX_LISTED: usize = 16;

/// One frame of the lobby's screen.
struct LobbyScreen<'a> {
    lobby: &'a Lobby,
    world: &'a World,
    own: &'a [Seat],
    is_admin: bool,
    requests: Vec<ClientMessage>,
}

/// Returns whether the player has put it away, to walk about or to chat.
pub(super) fn show(
    ui: &mut Ui,
    context: &AppContext,
    client: &mut Client,
    hosted: Option<&Hosted>,
) -> bool {
    let Some(predictor) = client.predictor() else {
        return false;
    };
    let mut screen = LobbyScreen {
        lobby: &client.lobby,
        world: predictor.world(),
        own: predictor.seats(),
        is_admin: client.admin,
        requests: Vec::new(),
    };
    let is_closed = theme::page(ui, &title(&client.lobby, &screen.world.catalog), |ui| {
        theme::split(ui, 0.55, |left, right| {
            screen.show_buttons(right);
            if let Some(hosted) = hosted {
                hosted.invitation(right);
            }
            screen.show_members(right);
            screen.show_choices(right);
            screen.show_games(left, context);
        });
    });
    for request in screen.requests {
        client.send(&request);
    }
    is_closed
}

fn coming<'a>(lobby: &Lobby, catalog: &'a Catalog) -> Option<&'a Game> {
    catalog.games.get(usize::from(lobby.game?))
}

pub(super) fn title(lobby: &Lobby, catalog: &Catalog) -> String {
    match coming(lobby, catalog) {
        Some(game) => tf(
            "Coming up: {1}",
            &[&lang::title_or(&game.title, &game.id, catalog)],
        ),
        None => t("Lobby"),
    }
}

impl<'a> LobbyScreen<'a> {
    fn catalog(&self) -> &'a Catalog {
        &self.world.catalog
    }

    fn ask(&mut self, request: LobbyRequest) {
        self.requests.push(ClientMessage::Lobby(request));
    }

    fn choose(&mut self, choice: Choice) {
        self.ask(LobbyRequest::Choose(choice));
    }

    fn show_buttons(&mut self, ui: &mut Ui) {
        let members = &self.lobby.members;
        let is_ready = members
            .iter()
            .any(|member| member.is_ready && self.own.contains(&member.seat));
        if self.is_admin && theme::first(theme::button(ui, &t("Start the match (F5)"))).clicked() {
            self.requests.push(ClientMessage::Command("start".into()));
        }
        let label = if is_ready {
            t("I am not ready")
        } else {
            t("I am ready")
        };
        if theme::first(theme::button(ui, &label)).clicked() {
            self.ask(LobbyRequest::Ready(!is_ready));
        }
    }

    fn show_games(&mut self, ui: &mut Ui, context: &AppContext) {
        let catalog = self.catalog();
        theme::note(
            ui,
            &if self.is_admin {
                t("Choose the game.")
            } else {
                t("Vote for a game. One that most of you want comes next.")
            },
        );
        let card = |(index, game): (u16, &Game)| {
            let mut card = Card::of_game(game, catalog);
            let votes = self
                .lobby
                .members
                .iter()
                .filter(|member| member.vote == Some(index))
                .count();
            if votes > 0 {
                card.badge = format!("★ {votes}");
            }
            card.is_selected = self.lobby.game == Some(index);
            card
        };
        let cards: Vec<Card> = (0..u16::MAX).zip(&catalog.games).map(card).collect();
        match cards::grid(ui, &context.canvas.atlas, &cards) {
            Some(index) if self.is_admin => self.choose(Choice::Game(index as u16)),
            Some(index) => self.ask(LobbyRequest::Vote(index as u16)),
            None => {}
        }
        if let Some(game) = coming(self.lobby, catalog) {
            theme::note(ui, &lang::phrase(&game.about, catalog));
        }
    }

    fn show_members(&mut self, ui: &mut Ui) {
        let members = &self.lobby.members;
        theme::section(ui, &tf("Players here: {1}", &[&members.len().to_string()]));
        for (index, member) in members.iter().enumerate() {
            if index < MAX_LISTED || self.own.contains(&member.seat) {
                ui.horizontal(|ui| self.show_member(ui, member));
            }
        }
        theme::note(ui, &t("It starts when everyone is ready."));
    }

    fn show_member(&mut self, ui: &mut Ui, member: &Member) {
        let catalog = self.catalog();
        let player = &self.world.players[member.seat.index()];
        ui.label(theme::colored(&player.name, player.named_color().1));
        if member.is_ready {
            ui.label(RichText::new(t("ready")).color(GOLD));
        }
        let mode = coming(self.lobby, catalog).and_then(|game| game.mode);
        let teams = mode.iter().flat_map(|mode| &catalog.modes[*mode].teams);
        let mut choices = vec![(None, t("Either team"))];
        choices.extend(
            (0..)
                .zip(teams)
                .map(|(index, team)| (Some(index), lang::phrase(&team.name, catalog))),
        );
        let mut team = member.team;
        if choices.len() == 1 {
            return;
        }
        if !self.own.contains(&member.seat) {
            let picked = choices.iter().find(|(choice, _)| *choice == team);
            ui.colored_label(FAINT, picked.map_or("", |(_, name)| name));
        } else if theme::chooser(ui, &mut team, &choices) {
            self.ask(LobbyRequest::Team(member.seat, team));
        }
    }

    /// Everyone sees them, and an admin can change them.
    fn show_choices(&mut self, ui: &mut Ui) {
        let catalog = self.catalog();
        let lobby = self.lobby;
        if !self.is_admin {
            ui.disable();
        }
        if let Some(game) = coming(lobby, catalog).filter(|game| game.levels.len() > 1) {
            let mut level = lobby.level;
            if theme::row(ui, &t("Level"), LABEL_WIDTH, |ui| {
                cards::level_chooser(ui, &mut level, game, catalog)
            }) {
                self.choose(Choice::Level(level));
            }
        }
        let mut counts = Vec::from(BOT_COUNTS);
        counts.push(lobby.bots);
        counts.sort_unstable();
        counts.dedup();
        let counts = counts.into_iter().map(|count| (count, count.to_string()));
        if let Some(bots) = choice_row(ui, &t("Bots"), lobby.bots, counts) {
            self.choose(Choice::Bots(bots));
        }
        let skills = Skill::ALL.map(|skill| (skill, t(skill.name())));
        if let Some(skill) = choice_row(ui, &t("Bots' skill"), lobby.skill, skills) {
            self.choose(Choice::Skill(skill));
        }
        for field in &lobby.props {
            let label = lang::phrase(&label_of(&field.name), catalog);
            let row = ui.scope(|ui| choice_row(ui, &label, field.value, values_of(field)));
            row.response
                .on_hover_text(lang::phrase(&field.help, catalog));
            if let Some(value) = row.inner {
                self.choose(Choice::Prop(field.name.clone(), value));
            }
        }
    }
}

/// Returns the new value, if it has been changed.
fn choice_row<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    mut value: T,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let choices = Vec::from_iter(choices);
    theme::row(ui, label, LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut value, &choices)
    })
    .then_some(value)
}

/// `miss_seconds` becomes "Miss seconds", which a mod can translate.
fn label_of(name: &str) -> String {
    let mut label = name.replace('_', " ");
    if let Some(first) = label.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    label
}

fn values_of(field: &PropField) -> Vec<(PropValue, String)> {
    let PropValue::Number(current) = field.value else {
        return vec![
            (PropValue::Switch(false), t("Off")),
            (PropValue::Switch(true), t("On")),
        ];
    };
    let mut numbers = Vec::from(WHOLE_STEPS);
    numbers.extend(FRACTIONS.into_iter().filter(|_| !field.is_whole));
    numbers.extend(field.min.into_iter().chain(field.max));
    numbers.retain(|number| {
        field.min.is_none_or(|min| *number >= min) && field.max.is_none_or(|max| *number <= max)
    });
    numbers.push(current);
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
        .into_iter()
        .map(|number| (PropValue::Number(number), (number as f32).to_string()))
        .collect()
}
