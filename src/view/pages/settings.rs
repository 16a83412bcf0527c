//! The Settings screen.

use std::collections::BTreeSet;

use egui::Ui;

use crate::{
    content::{Catalog, Mode},
    runtime::lock,
    script::Skill,
    view::{
        AppContext, Settings,
        input::key_names,
        lang::{self, t, tf},
        theme,
    },
    world::Control,
};

const LABEL_WIDTH: f32 = 170.0;

#[derive(Default)]
pub struct SettingsPage {
    /// Whose keys are shown.
    player: usize,
    /// The action that waits for its new key.
    rebinding: Option<String>,
}

impl SettingsPage {
    /// Takes the next key for the action that waits. The UI does not see that key.
    fn capture_key(&mut self, ui: &Ui, context: &mut AppContext) {
        let Some(action) = self.rebinding.take() else {
            return;
        };
        let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        ui.input_mut(|input| input.events.clear());
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        if is_cancelled {
            return;
        }
        let Some(key) = context.devices.pressed.first() else {
            self.rebinding = Some(action);
            return;
        };
        let keys = &mut context.settings.keys;
        keys.resize(keys.len().max(self.player + 1), Default::default());
        keys[self.player].insert(action, vec![key.clone()]);
    }

    /// Returns whether to go back.
    pub fn show_page(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        self.capture_key(ui, context);
        let catalog = lock(&context.installed).catalog.clone();
        theme::page(ui, &t("Settings"), |ui| self.show(ui, context, &catalog))
    }

    fn show(&mut self, ui: &mut Ui, context: &mut AppContext, catalog: &Catalog) {
        theme::columns(ui, |left, right| {
            show_preferences(left, &mut context.settings, catalog);
            show_play(left, context, catalog);
            theme::section(left, &t("Invites"));
            theme::row(left, &t("Relay"), LABEL_WIDTH, |ui| {
                theme::field(
                    ui,
                    &mut context.settings.relay,
                    &t("The public ones"),
                    false,
                )
            });
            self.show_keys(right, &mut context.settings, catalog);
        });
    }

    fn show_keys(&mut self, ui: &mut Ui, settings: &mut Settings, catalog: &Catalog) {
        let players = [0, 1, 2, 3]
            .map(|player: usize| (player, tf("Player {1}", &[&(player + 1).to_string()])));
        theme::row(ui, &t("Keys of"), LABEL_WIDTH, |ui| {
            theme::chooser(ui, &mut self.player, &players)
        });
        let labels = [t("Left"), t("Right"), t("Up"), t("Down"), t("Fire")];
        for ((action, _), label) in Control::STOCK.iter().zip(labels) {
            self.show_binding(ui, settings, action, &label, None);
        }
        for mode in catalog
            .modes
            .all
            .iter()
            .filter(|mode| !mode.actions.is_empty())
        {
            theme::section(ui, &lang::phrase(&mode.title, catalog));
            for action in &mode.actions {
                let label = lang::phrase(&action.label, catalog);
                self.show_binding(ui, settings, &action.name, &label, Some(mode));
            }
        }
        if ui.button(t("Restore the usual keys")).clicked() {
            settings.keys.clear();
        }
        let explanation = t(
            "Keys go by their place, and are named as on a US keyboard. Someone alone has the keys of players 1 and 2.",
        );
        theme::note(ui, &explanation);
    }

    fn show_binding(
        &mut self,
        ui: &mut Ui,
        settings: &Settings,
        action: &str,
        label: &str,
        mode: Option<&Mode>,
    ) {
        let keys = settings.keys_of(self.player, action, mode);
        let text = if self.rebinding.as_deref() == Some(action) {
            t("Press a key…")
        } else if keys.is_empty() {
            t("None")
        } else {
            key_names(&keys)
        };
        let button = theme::row(ui, label, LABEL_WIDTH, |ui| {
            ui.add_sized(
                [ui.available_width().min(260.0), 30.0],
                egui::Button::new(text),
            )
        });
        if button.clicked() {
            self.rebinding = Some(action.to_owned());
        }
    }
}

fn show_preferences(ui: &mut Ui, settings: &mut Settings, catalog: &Catalog) {
    theme::first(ui.checkbox(&mut settings.full_screen, t("Full screen (F11)")));
    let languages = lang::available(catalog);
    theme::row(ui, &t("Language"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.language, &languages)
    });
    percent_chooser(
        ui,
        &t("Size of the menus"),
        &mut settings.ui_scale.0,
        (70..=120).step_by(10),
    );
    let caps = BTreeSet::from([0, 30, 60, 120, 144, 240, settings.frame_cap.0]);
    let label = |cap: u32| {
        if cap == 0 {
            t("The screen's rate")
        } else {
            cap.to_string()
        }
    };
    let caps: Vec<_> = caps.into_iter().map(|cap| (cap, label(cap))).collect();
    theme::row(ui, &t("Frame cap"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.frame_cap.0, &caps)
    });

    theme::section(ui, &t("Sound"));
    percent_chooser(
        ui,
        &t("Effects"),
        &mut settings.effects_volume.0,
        (0..=100).step_by(10),
    );
    percent_chooser(
        ui,
        &t("Music"),
        &mut settings.music_volume.0,
        (0..=100).step_by(10),
    );

    theme::section(ui, &t("Comfort"));
    ui.checkbox(&mut settings.reduce_shake, t("No screen shake"));
    ui.checkbox(&mut settings.reduce_flashes, t("Softer flashes"));
    percent_chooser(
        ui,
        &t("Mouse speed"),
        &mut settings.mouse_speed.0,
        (25..=300).step_by(25),
    );
}

/// The bots' skill, and the looks that medals have unlocked.
fn show_play(ui: &mut Ui, context: &mut AppContext, catalog: &Catalog) {
    let settings = &mut context.settings;
    theme::section(ui, &t("Play"));
    let skills = Skill::ALL.map(|skill| (skill, t(skill.name())));
    theme::row(ui, &t("Bots' skill"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.skill, &skills)
    });

    ui.checkbox(&mut settings.record, t("Keep replays of my matches"));
    ui.checkbox(&mut settings.ghosts, t("Race the ghost of my best run"));

    let rewards = context.progress.rewards(catalog);
    let mut trails = vec![(String::new(), t("None"))];
    let mut beams = vec![(String::new(), t("Your colour"))];
    for (reward, _) in rewards.iter().filter(|(_, missing)| *missing == 0) {
        let title = lang::phrase(&reward.title, catalog);
        trails.extend(
            reward
                .trail
                .map(|trail| (catalog.names.name(trail).to_owned(), title.clone())),
        );
        beams.extend(reward.beam.map(|beam| (beam.to_string(), title)));
    }
    theme::row(ui, &t("Trail"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.trail, &trails)
    });
    theme::row(ui, &t("Beam"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.beam, &beams)
    });
    if let Some((reward, missing)) = rewards
        .iter()
        .filter(|(_, missing)| *missing > 0)
        .min_by_key(|(_, missing)| *missing)
    {
        let title = lang::phrase(&reward.title, catalog);
        theme::note(
            ui,
            &tf(
                "Next: {1}. Medal points to go: {2}",
                &[&title, &missing.to_string()],
            ),
        );
    }
}

/// A chooser for a factor, in percent.
fn percent_chooser(ui: &mut Ui, label: &str, factor: &mut f32, steps: impl Iterator<Item = u32>) {
    let mut percent = (*factor * 100.0).round() as u32;
    // A value that was written in the file is offered too.
    let steps: BTreeSet<u32> = steps.chain([percent]).collect();
    let choices: Vec<_> = steps
        .into_iter()
        .map(|step| (step, format!("{step}%")))
        .collect();
    if theme::row(ui, label, LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut percent, &choices)
    }) {
        *factor = percent as f32 / 100.0;
    }
}
