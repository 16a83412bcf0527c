//! The pause menu, and the screens that it leads to.

use egui::Ui;

use super::{Exit, GameState, Hosted, lobby};
use crate::{
    client::Client,
    net::message::ClientMessage,
    view::{
        AppContext,
        cards::{self, Card},
        lang::{self, t},
        pages::SettingsPage,
        theme,
    },
};

pub(super) const PAUSE_ID: &str = "pause";

/// A screen that lies over the match, and has its own way back.
pub(super) enum Overlay {
    Lobby,
    Settings(SettingsPage),
    LevelVote,
}

enum PauseChoice {
    Resume,
    Open(Overlay),
    Send(ClientMessage),
    Leave(Exit),
}

impl GameState {
    pub(super) fn show_pause_menu(
        &mut self,
        egui: &egui::Context,
        client: &mut Client,
        hosted: Option<&Hosted>,
    ) -> Option<Exit> {
        let modal = egui::Modal::new(egui::Id::new(PAUSE_ID))
            .frame(theme::pane())
            .backdrop_color(egui::Color32::from_black_alpha(150));
        let shown = modal.show(egui, |ui| {
            ui.set_width(400.0);
            let height = egui.content_rect().height() - 80.0;
            let scrolled = egui::ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height);
            let menu = |ui: &mut Ui| {
                let choice = ui
                    .vertical_centered(|ui| pause_menu(ui, client, hosted, self.is_alone))
                    .inner;
                theme::follow_focus(ui);
                choice
            };
            scrolled.show(ui, menu).inner
        });
        match shown.inner? {
            PauseChoice::Leave(exit) => return Some(exit),
            PauseChoice::Send(message) => client.send(&message),
            PauseChoice::Open(overlay) => self.open.overlay = Some(overlay),
            PauseChoice::Resume => {}
        }
        self.open.pause = false;
        None
    }

    /// Opens the lobby's screen as players begin to gather, and puts it away when the match starts.
    pub(super) fn follow_lobby(&mut self, context: &AppContext, client: &mut Client) {
        let is_in_lobby = client.predictor().is_some_and(|predictor| predictor.lobby);
        if is_in_lobby && !self.is_in_lobby {
            self.open.overlay = Some(Overlay::Lobby);
        } else if !is_in_lobby {
            self.open
                .overlay
                .take_if(|overlay| matches!(overlay, Overlay::Lobby));
        }
        self.is_in_lobby = is_in_lobby;
        if is_in_lobby && client.admin && context.devices.was_pressed("F5") {
            client.send(&ClientMessage::Command("start".into()));
        }
    }

    pub(super) fn show_overlay(
        &mut self,
        egui: &egui::Context,
        context: &mut AppContext,
        client: &mut Client,
        hosted: Option<&Hosted>,
    ) {
        let Some(overlay) = self.open.overlay.as_mut().filter(|_| !self.open.pause) else {
            return;
        };
        let window = egui.content_rect();
        let area = egui::Area::new(egui::Id::new("overlay"))
            .order(egui::Order::Foreground)
            .fade_in(false)
            .fixed_pos(window.min);
        let shown = area.show(egui, |ui| {
            ui.set_min_size(window.size());
            match overlay {
                Overlay::Lobby => lobby::show(ui, context, client, hosted),
                Overlay::Settings(page) => page.show_page(ui, context),
                Overlay::LevelVote => vote_for_level(ui, context, client),
            }
        });
        if shown.inner {
            // Back from the settings is the menu that led there, so that a game alone stays paused.
            self.open.pause = matches!(self.open.overlay.take(), Some(Overlay::Settings(_)));
            egui.input_mut(|input| input.events.clear());
        }
    }
}

/// Returns whether it is done.
fn vote_for_level(ui: &mut Ui, context: &AppContext, client: &mut Client) -> bool {
    let Some(world) = client.predictor().map(|predictor| predictor.world()) else {
        return true;
    };
    let catalog = world.catalog.clone();
    let game = catalog
        .games
        .iter()
        .find(|game| game.mode == Some(world.scene.mode));
    let levels = game.map_or(&[][..], |game| &game.levels);
    let cards: Vec<Card> = levels
        .iter()
        .map(|level| Card::of_level(level, &catalog))
        .collect();
    let mut chosen = None;
    let goes_back = theme::page(ui, &t("Vote for a level"), |ui| {
        theme::focus_somewhere(ui);
        chosen = cards::grid(ui, &context.canvas.atlas, &cards)
    });
    if let Some(index) = chosen {
        let id = catalog.names.name(levels[index].level);
        client.send(&ClientMessage::Chat(format!("/vote level {id}")));
    }
    goes_back || chosen.is_some()
}

fn pause_menu(
    ui: &mut Ui,
    client: &Client,
    hosted: Option<&Hosted>,
    is_alone: bool,
) -> Option<PauseChoice> {
    let predictor = client.predictor()?;
    let world = predictor.world();
    let is_playing = world.players[predictor.seats()[0].index()].playing;
    theme::heading(ui, &lang::phrase(&world.scene.title, &world.catalog));
    theme::note(ui, &lang::phrase(&world.scene.hint, &world.catalog));

    let mut chosen = None;
    let mut offer = |ui: &mut Ui, label: String, choice: PauseChoice| {
        let button = theme::button(ui, &label);
        if button.clicked() {
            chosen = Some(choice);
        }
        button
    };
    let chat = |line: &str| PauseChoice::Send(ClientMessage::Chat(line.into()));
    let command = |line: &str| PauseChoice::Send(ClientMessage::Command(line.into()));
    if let Some(question) = &client.vote {
        theme::note(ui, &lang::text(question, &world.catalog));
        offer(ui, t("Vote yes"), chat("/yes"));
        offer(ui, t("Vote no"), chat("/no"));
    }
    let has_levels = world
        .catalog
        .games
        .iter()
        .any(|game| game.mode == Some(world.scene.mode) && game.levels.len() > 1);
    if predictor.lobby {
        theme::first(offer(ui, t("Lobby"), PauseChoice::Open(Overlay::Lobby)));
    } else if client.admin && !is_alone {
        offer(ui, t("Back to the lobby"), command("lobby"));
    } else if has_levels && !is_alone && client.vote.is_none() {
        offer(
            ui,
            t("Vote for a level"),
            PauseChoice::Open(Overlay::LevelVote),
        );
    }
    offer(
        ui,
        t("Settings"),
        PauseChoice::Open(Overlay::Settings(SettingsPage::default())),
    );
    if client.admin && !predictor.lobby {
        offer(ui, t("Restart"), command("restart"));
    }
    let label = if is_playing { t("Spectate") } else { t("Join") };
    let switch = offer(
        ui,
        label,
        PauseChoice::Send(ClientMessage::Play(!is_playing)),
    );
    let resume = offer(ui, t("Resume"), PauseChoice::Resume);
    theme::first(if is_playing { resume } else { switch });
    offer(ui, t("Main menu"), PauseChoice::Leave(Exit::Menu));
    offer(ui, t("Quit to desktop"), PauseChoice::Leave(Exit::Quit));
    if let Some(hosted) = hosted {
        hosted.invitation(ui);
    }
    chosen
}
