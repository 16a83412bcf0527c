//! What the game screen asks of the player: the pause menu, the lobby, and waiting for a server.

use egui::{Align2, Context, Key, Rect, Ui, vec2};

use super::{Exit, GameState, Hosted};
use crate::{
    client::{Client, DownloadProgress, Phase},
    net::message::ClientMessage,
    view::{
        AppContext,
        lang::{self, t, tf},
        theme::{self},
    },
};

pub(super) const PAUSE_ID: &str = "pause";

/// Shows how far joining has come. Returns whether the player gave up.
pub(super) fn waiting(egui: &Context, phase: &Phase) -> bool {
    let text = match phase {
        Phase::Loading(..) => t("Downloading the server's mods…"),
        Phase::Reconnecting => {
            t("The connection was lost. Reconnecting: your seat is kept for a minute.")
        }
        _ => t("Connecting…"),
    };
    // The dialog may come up in mid fight, and a shot must not press its button.
    egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Space));
    let progress = |ui: &mut Ui| {
        if let Phase::Loading(DownloadProgress { done, total }) = *phase {
            ui.add(
                egui::ProgressBar::new(done as f32 / total.max(1) as f32).text(format!(
                    "{} / {} kB",
                    done / 1000,
                    total / 1000
                )),
            );
        }
    };
    let button = if *phase == Phase::Reconnecting {
        t("Main menu")
    } else {
        t("Cancel")
    };
    theme::dialog(egui, &text, &[&button], progress).is_some()
}

/// Who has gathered, how others can come, and the host's way to start.
pub(super) fn lobby(
    egui: &Context,
    area: Rect,
    context: &AppContext,
    client: &mut Client,
    hosted: Option<&Hosted>,
) {
    let players = client
        .predictor()
        .map_or(0, |predictor| predictor.world().seats.len());
    let mut start = context.devices.was_pressed("F5");
    side_panel(egui, area, |ui| {
        theme::section(ui, &tf("Players here: {1}", &[&players.to_string()]));
        if let Some(hosted) = hosted {
            hosted.invitation(ui);
        }
        if client.admin {
            start |= theme::button(ui, &t("Start the match (F5)")).clicked();
        } else {
            theme::note(ui, &t("Waiting for the host to start the match."));
        }
    });
    if start && client.admin {
        client.send(&ClientMessage::Command("start".into()));
    }
}

/// A plate at the right of the match, which takes clicks.
pub(super) fn side_panel(egui: &Context, area: Rect, body: impl FnOnce(&mut Ui)) {
    let place = egui::Area::new(egui::Id::new("beside")).pivot(Align2::RIGHT_CENTER);
    place
        .fixed_pos(area.right_center() - vec2(12.0, 0.0))
        .show(egui, |ui| {
            theme::plate().show(ui, |ui| {
                ui.set_width(270.0);
                body(ui);
            })
        });
}

impl GameState {
    pub(super) fn show_pause_menu(
        &mut self,
        egui: &Context,
        client: &mut Client,
        hosted: Option<&Hosted>,
    ) -> Option<Exit> {
        let modal = egui::Modal::new(egui::Id::new(PAUSE_ID))
            .frame(theme::pane())
            .backdrop_color(egui::Color32::from_black_alpha(150));
        let shown = modal.show(egui, |ui| {
            ui.set_width(400.0);
            ui.vertical_centered(|ui| pause_menu(ui, client, hosted))
                .inner
        });
        match shown.inner? {
            PauseChoice::Leave(exit) => return Some(exit),
            PauseChoice::Send(message) => client.send(&message),
            PauseChoice::Resume => {}
        }
        self.open.pause = false;
        None
    }
}

enum PauseChoice {
    Resume,
    Send(ClientMessage),
    Leave(Exit),
}

fn pause_menu(ui: &mut Ui, client: &Client, hosted: Option<&Hosted>) -> Option<PauseChoice> {
    let predictor = client.predictor()?;
    let world = predictor.world();
    let is_playing = world.players[predictor.seats()[0].index()].playing;
    theme::heading(ui, &lang::phrase(&world.scene.title, &world.catalog));
    theme::note(ui, &lang::phrase(&world.scene.hint, &world.catalog));

    let mut choice = None;
    if predictor.lobby
        && client.admin
        && theme::first(theme::button(ui, &t("Start the match"))).clicked()
    {
        choice = Some(PauseChoice::Send(ClientMessage::Command("start".into())));
    }
    let switch = theme::button(ui, &if is_playing { t("Spectate") } else { t("Join") });
    if switch.clicked() {
        choice = Some(PauseChoice::Send(ClientMessage::Play(!is_playing)));
    }
    let resume = theme::button(ui, &t("Resume"));
    if resume.clicked() {
        choice = Some(PauseChoice::Resume);
    }
    theme::first(if is_playing { resume } else { switch });
    if theme::button(ui, &t("Main menu")).clicked() {
        choice = Some(PauseChoice::Leave(Exit::Menu));
    }
    if theme::button(ui, &t("Quit to desktop")).clicked() {
        choice = Some(PauseChoice::Leave(Exit::Quit));
    }
    if let Some(hosted) = hosted {
        hosted.invitation(ui);
    }
    choice
}
