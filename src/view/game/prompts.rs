//! Small parts of the game screen: waiting for a server, and notes beside the match.

use egui::{Align2, Context, Key, Rect, Ui, vec2};

use crate::{
    client::{Client, DownloadProgress, Phase},
    view::{
        lang::t,
        theme::{self},
    },
};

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

/// Beside the lobby's arena, while its screen is put away.
pub(super) fn lobby_reminder(egui: &Context, area: Rect, client: &Client) {
    let Some(predictor) = client.predictor() else {
        return;
    };
    side_panel(egui, area, |ui| {
        theme::section(
            ui,
            &super::lobby::title(&client.lobby, &predictor.world().catalog),
        );
        theme::note(
            ui,
            &t("Press Esc, or Start on a gamepad, for the lobby's menu."),
        );
    });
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
