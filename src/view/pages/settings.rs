//! The Settings screen.

use std::collections::BTreeSet;

use egui::Ui;

use crate::{
    view::{
        AppContext, Library, Settings,
        input::key_names,
        lang::{self, t, tf},
        theme,
    },
    world::Control,
};

#[derive(Default)]
pub struct Rebinding {
    /// Whose keys are shown.
    player: usize,
    /// The action that waits for its new key.
    action: Option<String>,
}

fn percents(values: impl Iterator<Item = u32>) -> Vec<(u32, String)> {
    values.map(|value| (value, format!("{value}%"))).collect()
}

/// A chooser for a factor, in percent.
fn factor(ui: &mut Ui, label: &str, value: &mut f32, choices: impl Iterator<Item = u32>) {
    let mut percent = (*value * 100.0).round() as u32;
    // A value that was written in the file is offered too.
    let choices = percents(choices.chain([percent]).collect::<BTreeSet<_>>().into_iter());
    if theme::row(ui, label, 170.0, |ui| theme::chooser(ui, &mut percent, &choices)) {
        *value = percent as f32 / 100.0;
    }
}

impl Rebinding {
    /// Takes the next key for the action that waits. The UI does not see that key.
    pub(super) fn listen(&mut self, ui: &Ui, kit: &mut AppContext) {
        let Some(action) = self.action.clone() else { return };
        let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        self.action.take_if(|_| cancelled);
        ui.input_mut(|input| input.events.clear());
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        if let Some(key) = kit.devices.pressed.first().filter(|_| !cancelled) {
            let keys = &mut kit.settings.keys;
            keys.resize(keys.len().max(self.player + 1), Default::default());
            keys[self.player].insert(action, vec![key.clone()]);
            self.action = None;
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, kit: &mut AppContext, library: &Library) {
        let (settings, catalog) = (&mut kit.settings, &library.content.catalog);
        theme::columns(ui, |left, right| {
            let screen = left.checkbox(&mut settings.full_screen, t("Full screen (F11)"));
            theme::first(screen);
            theme::row(left, &t("Language"), 170.0, |ui| {
                theme::chooser(ui, &mut settings.language, &lang::available(catalog))
            });
            factor(left, &t("Size of the menus"), &mut settings.ui_scale.0, (70..=120).step_by(10));
            let caps: BTreeSet<u32> = [0, 30, 60, 120, 144, 240, settings.frame_cap.0].into();
            let caps: Vec<_> = caps
                .into_iter()
                .map(|cap: u32| (cap, if cap == 0 { t("The screen's rate") } else { cap.to_string() }))
                .collect();
            theme::row(left, &t("Frame cap"), 170.0, |ui| theme::chooser(ui, &mut settings.frame_cap.0, &caps));
            theme::section(left, &t("Sound"));
            factor(left, &t("Effects"), &mut settings.effects_volume.0, (0..=100).step_by(10));
            factor(left, &t("Music"), &mut settings.music_volume.0, (0..=100).step_by(10));
            theme::section(left, &t("Comfort"));
            left.checkbox(&mut settings.reduce_shake, t("No screen shake"));
            left.checkbox(&mut settings.reduce_flashes, t("Softer flashes"));
            factor(left, &t("Mouse speed"), &mut settings.mouse_speed.0, (25..=300).step_by(25));

            let players = [0, 1, 2, 3].map(|player: usize| (player, tf("Player {1}", &[&(player + 1).to_string()])));
            theme::row(right, &t("Keys of"), 170.0, |ui| theme::chooser(ui, &mut self.player, &players));
            let stock = Control::STOCK
                .iter()
                .zip([t("Left"), t("Right"), t("Up"), t("Down"), t("Fire")])
                .map(|((name, _), label)| (*name, label));
            stock.for_each(|(action, label)| self.binding(right, settings, action, &label, None));
            for mode in catalog.modes.all.iter().filter(|mode| !mode.actions.is_empty()) {
                theme::section(right, &lang::phrase(&mode.title, catalog));
                for action in &mode.actions {
                    self.binding(
                        right,
                        settings,
                        &action.name,
                        &lang::phrase(&action.label, catalog),
                        Some(&action.key),
                    );
                }
            }
            if right.button(t("Restore the usual keys")).clicked() {
                settings.keys.clear();
            }
            theme::note(
                right,
                &t(
                    "Keys go by their place, and are named as on a US keyboard. Someone alone has the keys of players 1 and 2. The first gamepad is the last player's.",
                ),
            );
        });
    }

    fn binding(&mut self, ui: &mut Ui, settings: &Settings, action: &str, label: &str, default: Option<&str>) {
        let keys = if self.action.as_deref() == Some(action) {
            t("Press a key…")
        } else {
            key_names(&settings.keys_of(self.player, action, default))
        };
        if theme::row(ui, label, 170.0, |ui| {
            ui.add_sized(
                [ui.available_width().min(260.0), 30.0],
                egui::Button::new(if keys.is_empty() { t("None") } else { keys }),
            )
        })
        .clicked()
        {
            self.action = Some(action.to_owned());
        }
    }
}
