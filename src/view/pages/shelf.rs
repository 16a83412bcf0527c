//! The shelf: every game, a mod's too, with its picture and its controls.

use std::sync::Arc;

use egui::{RichText, Ui, vec2};

use super::{Page, host::HostForm};
use crate::{
    content::{Bundle, Catalog, Content, Game, Id, Level},
    game::Plan,
    runtime::{HostOptions, ServerSpec},
    server::Config,
    view::{
        AppContext, Launch, ModLibrary,
        cards::{self, Card},
        input::Controller,
        lang::{self, t, tf},
        theme::{self, CYAN},
    },
};

/// Each picks the game in its place. H is left out, as it is a player's key for joining.
const SHORTCUTS: &str = "1234567890ABCDEFGIJKLMNOPQRSTUVWXYZ";

pub struct Shelf {
    /// The id of the game that is shown. With none, the first.
    game: Option<String>,
    level: Option<Id<Level>>,
    bundle: Arc<Bundle>,
}

impl Shelf {
    pub(super) fn at(game: Option<&str>) -> Self {
        Self {
            game: game.map(str::to_owned),
            level: None,
            bundle: Arc::default(),
        }
    }

    pub fn start(&mut self, content: &Content) {
        self.bundle = Bundle::of(content);
    }

    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        library: &ModLibrary,
    ) -> Option<Launch> {
        let catalog = &library.content.catalog;
        let games = &catalog.games;
        let current = games
            .iter()
            .position(|game| Some(&game.id) == self.game.as_ref())
            .unwrap_or(0);
        let card = |(index, game): (usize, &Game)| {
            let mut card = Card::of_game(game, catalog);
            card.badge = SHORTCUTS.get(index..=index).unwrap_or_default().to_owned();
            card.is_selected = index == current;
            card
        };
        let cards: Vec<Card> = games.iter().enumerate().map(card).collect();
        let mut launch = None;
        theme::split(ui, 0.6, |left, right| {
            let typed = cards
                .iter()
                .position(|card| context.devices.was_pressed(&card.badge));
            let chosen = cards::grid(left, &context.canvas.atlas, &cards).or(typed);
            if let Some(index) = chosen {
                self.game = Some(games[index].id.clone());
                self.level = None;
                // With nothing focused, Play takes it.
                left.memory_mut(egui::Memory::stop_text_input);
                left.input_mut(|input| input.events.clear());
                left.ctx().request_repaint();
            }
            launch = games
                .get(current)
                .and_then(|game| self.show_game(right, context, library, game));
        });
        launch
    }

    fn show_game(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        library: &ModLibrary,
        game: &Game,
    ) -> Option<Launch> {
        const PICTURE: egui::Vec2 = vec2(224.0, 168.0);
        let catalog = &library.content.catalog;
        let card = Card::of_game(game, catalog);
        let (_, rect) = ui.allocate_space(PICTURE);
        card.paint_picture(ui, &context.canvas.atlas, rect);
        ui.label(RichText::new(&card.title).size(26.0).color(CYAN));

        let level = self.level.map(|level| catalog.names.name(level));
        let plan = Plan::of_game(game, level);
        let mut launch = None;
        if theme::first(theme::button(ui, &t("Play"))).clicked() {
            launch = Some(start(plan.clone(), None, context));
        }
        if theme::button(ui, &t("Play with friends")).clicked() {
            launch = Some(start(plan, Some(library), context));
        }
        if game.levels.len() > 1 {
            cards::level_chooser(ui, &mut self.level, game, catalog);
        }
        if game.mode.is_some() && ui.button(t("Server options")).clicked() {
            context.settings.mode.clone_from(&game.id);
            launch = Some(Launch::Page(Page::Host(HostForm::default())));
        }
        ui.add(
            egui::Label::new(RichText::new(lang::phrase(&game.about, catalog)).size(16.0)).wrap(),
        );
        show_controls(ui, context, game, catalog);
        super::seats::show(ui, context);
        launch
    }
}

fn show_controls(ui: &mut Ui, context: &AppContext, game: &Game, catalog: &Catalog) {
    let Some(mode) = game.mode.map(|mode| &catalog.modes[mode]) else {
        return;
    };
    if !mode.controls.is_empty() {
        theme::note(ui, &lang::phrase(&mode.controls, catalog));
    }
    let controller = if context.devices.pads.is_empty() {
        Controller::Keys(0)
    } else {
        Controller::Pad(0)
    };
    let mut hints = vec![controller.describe(&context.settings)];
    hints.extend(controller.action_hints(&context.settings, mode, catalog));
    theme::note(ui, &hints.join("   "));
}

/// A game with `friends` opens a lobby, and loads every game that comes with this one, for the lobby to choose from.
fn start(plan: Plan, friends: Option<&ModLibrary>, context: &AppContext) -> Launch {
    let settings = &context.settings;
    let config = Config {
        name: tf("{1}'s game", &[&settings.name]),
        port: settings.port,
        mode: plan.mode,
        rotation: plan.rotation,
        playlist: plan.playlist,
        skill: settings.skill,
        ..Config::default()
    };
    let spec = ServerSpec {
        config,
        listed_mods: friends.map(ModLibrary::with_games).unwrap_or_default(),
        alone: friends.is_none().then_some(1),
        ..ServerSpec::default()
    };
    Launch::host(HostOptions {
        spec,
        listens: friends.is_some(),
        lobby: friends.is_some(),
        ..HostOptions::default()
    })
}
