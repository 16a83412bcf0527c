//! What the game screen asks of the player: the pause menu, the lobby, and waiting for a server.

use egui::{Align2, Context, Key, Rect, Ui, vec2};

use super::{Exit, Hosted, State};
use crate::{
    client::{Client, Phase, Progress},
    net::message::ClientMessage,
    view::{
        AppContext,
        lang::{self, t, tf},
        theme::{self},
    },
};

/// Shows how far joining has come. Returns whether the player gave up.
pub(super) fn waiting(egui: &Context, phase: &Phase, local: bool) -> bool {
    let text = match phase {
        _ if local => return false,
        Phase::Loading(..) => t("Downloading the server's mods…"),
        Phase::Reconnecting => t("The connection was lost. Reconnecting: your seat is kept for a minute."),
        _ => t("Connecting…"),
    };
    // The dialog may come up in mid fight, and a shot must not press its button.
    egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Space));
    let progress = |ui: &mut Ui| {
        if let Phase::Loading(Progress { done, total }) = *phase {
            ui.add(egui::ProgressBar::new(done as f32 / total.max(1) as f32).text(format!(
                "{} / {} kB",
                done / 1000,
                total / 1000
            )));
        }
    };
    theme::dialog(egui, &text, &[&if *phase == Phase::Reconnecting { t("Main menu") } else { t("Cancel") }], progress)
        .is_some()
}

/// Who has gathered, how others can come, and the host's way to start.
pub(super) fn lobby(egui: &Context, area: Rect, kit: &AppContext, client: &mut Client, hosted: Option<&Hosted>) {
    let (players, mut start) =
        (client.live().map_or(0, |live| live.world().seats.len()), kit.devices.was_pressed("F5"));
    beside(egui, area, |ui| {
        theme::section(ui, &tf("Players here: {1}", &[&players.to_string()]));
        hosted.iter().for_each(|hosted| hosted.invitation(ui));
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
pub(super) fn beside(egui: &Context, area: Rect, body: impl FnOnce(&mut Ui)) {
    let place = egui::Area::new(egui::Id::new("beside")).pivot(Align2::RIGHT_CENTER);
    place.fixed_pos(area.right_center() - vec2(12.0, 0.0)).show(egui, |ui| {
        theme::plate().show(ui, |ui| {
            ui.set_width(270.0);
            body(ui);
        })
    });
}

impl State {
    pub(super) fn pause(&mut self, egui: &Context, client: &mut Client, hosted: Option<&Hosted>) -> Option<Exit> {
        let live = client.live()?;
        let (world, mut exit, mut message) = (live.world(), None, None);
        let playing = world.players[live.seats()[0].index()].playing;
        egui::Modal::new(egui::Id::new("pause"))
            .frame(theme::pane())
            .backdrop_color(egui::Color32::from_black_alpha(150))
            .show(egui, |ui| {
                ui.set_width(400.0);
                ui.vertical_centered(|ui| {
                    theme::heading(ui, &lang::phrase(&world.scene.title, &world.catalog));
                    theme::note(ui, &lang::phrase(&world.scene.hint, &world.catalog));
                    if live.lobby && client.admin && theme::first(theme::button(ui, &t("Start the match"))).clicked() {
                        message = Some(ClientMessage::Command("start".into()));
                    }
                    let side = theme::button(ui, &if playing { t("Spectate") } else { t("Join") });
                    let resume = theme::button(ui, &t("Resume"));
                    theme::first(if playing { resume.clone() } else { side.clone() });
                    message = side.clicked().then_some(ClientMessage::Play(!playing)).or(message.take());
                    self.open.pause = !resume.clicked() && message.is_none();
                    exit = theme::button(ui, &t("Main menu")).clicked().then_some(Exit::Menu);
                    exit = theme::button(ui, &t("Quit to desktop")).clicked().then_some(Exit::Quit).or(exit.take());
                    hosted.iter().for_each(|hosted| hosted.invitation(ui));
                });
            });
        message.iter().for_each(|message| client.send(message));
        exit
    }
}
