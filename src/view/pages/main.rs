//! The first screen.

use egui::{Rect, Ui, vec2};

use super::{Page, host::HostForm, join::Join};
use crate::{
    content::{Color, Picture},
    view::{
        AppContext, Launch, Library,
        draw::Tint,
        game::Hosted,
        input::key_names,
        lang::{t, tf},
        theme,
    },
};

pub(super) fn show(ui: &mut Ui, kit: &mut AppContext, library: &Library, hosted: Option<&Hosted>) -> Option<Launch> {
    let (window, atlas, mut launch) = (ui.ctx().content_rect(), &kit.canvas.atlas, None);
    // The size is not the picture's own, which is unknown until that has been decoded.
    let size = vec2(1.0, 0.25) * ((window.height() - 500.0) * 3.0).min(700.0);
    let logo = atlas.image(atlas.stock("logo"), size.x);
    let top = window.center_top() + vec2(0.0, (window.height() - size.y - 470.0).max(0.0) * 0.4);
    logo.paint_at(ui, Rect::from_center_size(top + vec2(0.0, size.y / 2.0), size));
    let column = |left: f32, width: f32| {
        egui::UiBuilder::new().max_rect(Rect::from_min_size(top + vec2(left, size.y + 10.0), vec2(width, 460.0)))
    };
    ui.scope_builder(column(-380.0, 290.0), |ui| {
        ui.spacing_mut().item_spacing.y = 13.5;
        let labels = [t("Campaign"), t("Host"), t("Join"), t("Mods"), t("Editor"), t("Settings"), t("Quit")];
        let buttons = labels.map(|label| theme::button(ui, &label));
        theme::first(buttons[0].clone());
        launch = match buttons.iter().position(egui::Response::clicked) {
            Some(0) => Some(Launch::Page(Page::Levels(Default::default()))),
            Some(1) => Some(Launch::Page(Page::Host(HostForm::default()))),
            Some(2) => Some(Launch::Page(Page::Join(Join::new(&kit.settings)))),
            Some(3) => Some(Launch::Page(Page::Mods(Default::default()))),
            Some(4) => {
                kit.messages.extend(
                    open_editor()
                        .err()
                        .map(|error| tf("The editor, bicho-editor, could not be started: {1}", &[&error.to_string()])),
                );
                None
            }
            Some(5) => Some(Launch::Page(Page::Settings(Default::default()))),
            other => other.map(|_| Launch::Quit),
        };
    });
    ui.scope_builder(column(-60.0, 440.0), |ui| {
        theme::pane().show(ui, |ui| launch = profile(ui, kit, library).or(launch.take()));
        if let Some(hosted) = hosted {
            theme::plate().show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(tf("Your game is still running. Players: {1}", &[&hosted.host.status().guests.to_string()]));
                ui.horizontal(|ui| {
                    launch = ui.button(t("Rejoin")).clicked().then_some(Launch::Rejoin).or(launch.take());
                    launch = ui.button(t("Stop")).clicked().then_some(Launch::Stop).or(launch.take());
                });
            });
        }
    });
    launch
}

/// The choices that are remembered.
fn profile(ui: &mut Ui, kit: &mut AppContext, library: &Library) -> Option<Launch> {
    let (settings, atlas, names, width) = (&mut kit.settings, &kit.canvas.atlas, &kit.stock.names, 125.0);
    ui.spacing_mut().item_spacing.y = 12.0;
    theme::row(ui, &t("Name"), width, |ui| theme::field(ui, &mut settings.name, "Bicho", false));
    let color = settings.color.parse::<Color>().unwrap_or_default();
    theme::row(ui, &t("Icon"), width, |ui| {
        let icons = crate::game::icons(names);
        let index = icons.iter().position(|icon| names.name(*icon) == settings.icon).unwrap_or(0);
        let paint = |ui: &mut Ui, rect: Rect| {
            let body = atlas.image(atlas.stock("player"), 32.0);
            let tint = body.image_options().tint * egui::Color32::from(Tint::from(color));
            body.tint(tint).paint_at(ui, Rect::from_center_size(rect.center(), egui::Vec2::splat(32.0)));
            atlas
                .image(icons.get(index).map(|sprite| Picture { sprite: *sprite, cell: None }), 16.0)
                .paint_at(ui, Rect::from_center_size(rect.center(), egui::Vec2::splat(16.0)));
        };
        theme::stepper(ui, index, icons.len(), paint)
            .into_iter()
            .for_each(|index| settings.icon = names.name(icons[index]).to_owned());
    });
    let colors: Vec<(String, String)> =
        Color::NAMED[..8].iter().map(|(name, _)| ((*name).to_owned(), t(name))).collect();
    theme::row(ui, &t("Colour"), width, |ui| theme::chooser(ui, &mut settings.color, &colors));
    theme::row(ui, &t("Players here"), width, |ui| {
        theme::chooser(ui, &mut settings.players.0, &[1, 2, 3, 4].map(|count: u32| (count, count.to_string())))
    });
    let players = settings.players.0 as usize;
    let keys_of = |player: usize| {
        let keys = ["up", "left", "down", "right", "fire"].map(|action| settings.keys_of(player, action, None));
        let keys: Vec<&str> = keys.iter().filter_map(|keys| keys.first().copied()).collect();
        format!("{}: {}", player + 1, key_names(&keys))
    };
    if players > 1 {
        let lines: Vec<String> = (0..players).map(keys_of).collect();
        theme::note(ui, &lines.chunks(2).map(|pair| pair.join("      ")).collect::<Vec<_>>().join("\n"));
    }
    theme::row(ui, &t("Mode"), width, |ui| theme::chooser(ui, &mut settings.mode, &super::modes(library)));
    let address = theme::row(ui, &t("Address"), width, |ui| {
        theme::field(ui, &mut settings.address, &t("A friend's address"), false)
    });
    theme::row(ui, &t("Port"), width, |ui| super::port(ui, &mut settings.port));
    super::join::entered(&address, settings)
}

/// Starts the editor that was installed beside this program.
fn open_editor() -> std::io::Result<()> {
    let editor = std::env::current_exe()?.with_file_name(format!("bicho-editor{}", std::env::consts::EXE_SUFFIX));
    let mut child = std::process::Command::new(editor).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
