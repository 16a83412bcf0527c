//! Lines at the top of the window that go away by themselves.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use egui::{Align2, Context, RichText, vec2};

use super::{lang::t, theme};

const SHOWN_FOR: Duration = Duration::from_secs(8);
const MAX_LINES: usize = 3;
/// In points.
const MAX_WIDTH: f32 = 620.0;

#[derive(Default)]
pub(super) struct Notices(VecDeque<(String, Instant)>);

impl Notices {
    pub fn push(&mut self, text: String) {
        self.0.retain(|(old, _)| *old != text);
        if self.0.len() == MAX_LINES {
            self.0.pop_front();
        }
        self.0.push_back((text, Instant::now()));
    }

    /// With how much of a clip has been saved, while one is.
    pub fn show(&mut self, egui: &Context, clip_share: Option<f32>) {
        self.0.retain(|(_, since)| since.elapsed() < SHOWN_FOR);
        let saving =
            clip_share.map(|share| format!("{} {:.0}%", t("Saving the clip…"), 100.0 * share));
        let lines: Vec<&String> = self.0.iter().map(|(text, _)| text).chain(&saving).collect();
        if lines.is_empty() {
            return;
        }
        egui::Area::new(egui::Id::new("notices"))
            .order(egui::Order::Tooltip)
            .interactable(false)
            .anchor(Align2::CENTER_TOP, vec2(0.0, 8.0))
            .show(egui, |ui| {
                ui.set_max_width(MAX_WIDTH);
                for line in lines {
                    theme::plate().show(ui, |ui| ui.label(RichText::new(line).size(15.0)));
                }
            });
    }
}
