//! The timeline, and the buttons that ask about the future.

use bicho::view::{
    lang::t,
    theme::{self, GOLD},
};
use egui::{Color32, Rect, Sense, Ui, vec2};

use crate::{analysis::Trial, app::Editor, model::preview::Preview};

impl Editor {
    pub fn timeline(&mut self, ui: &mut Ui) {
        let (work, arena) = (&mut self.work, &mut self.arena);
        ui.add_space(4.0);
        let track = ui
            .allocate_response(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG)
            .on_hover_text(t("Drag to see the future. Green marks a winning shot."));
        let (rect, painter) = (track.rect, ui.painter());
        let x = |tick: u32| rect.left() + rect.width() * tick.min(Preview::SPAN) as f32 / Preview::SPAN as f32;
        painter.rect_filled(rect, 4, Color32::from_rgb(26, 28, 70));
        for opening in &self.findings.openings {
            painter.rect_filled(
                Rect::from_x_y_ranges(x(opening.first.0)..=x(opening.last.0) + 2.0, rect.y_range()),
                0,
                Color32::from_rgb(40, 170, 90),
            );
        }
        for second in (0..Preview::SPAN / 60).step_by(2) {
            painter.text(
                egui::pos2(x(second * 60), rect.bottom()),
                egui::Align2::LEFT_BOTTOM,
                format!("|{second}"),
                egui::FontId::proportional(13.0),
                theme::FAINT,
            );
        }
        painter.vline(x(work.tick), rect.y_range(), (3.0, GOLD));
        if let Some(at) = track.interact_pointer_pos() {
            (work.tick, arena.playing) = (
                ((at.x - rect.left()) / rect.width() * Preview::SPAN as f32).clamp(0.0, Preview::SPAN as f32) as u32,
                false,
            );
        }
        let mut solve = false;
        ui.horizontal_wrapped(|ui| {
            work.tick =
                if ui.button("⏮").on_hover_text(t("Back to the start (Home)")).clicked() { 0 } else { work.tick };
            arena.playing ^= ui
                .button(if arena.playing { "⏸" } else { "▶" })
                .on_hover_text(t("Runs the timeline (Space)"))
                .clicked();
            ui.add(
                egui::DragValue::new(&mut work.tick)
                    .range(0..=Preview::SPAN)
                    .custom_formatter(|tick, _| format!("{:.2} s", tick / 60.0))
                    .custom_parser(|text| {
                        text.trim_end_matches(['s', ' ']).parse::<f64>().ok().map(|seconds| seconds * 60.0)
                    }),
            );
            ui.separator();
            if ui
                .button(t("Repeat every"))
                .on_hover_text(t(
                    "Snaps the speeds of the selected bichos, or of all, so that their pattern comes round again.",
                ))
                .clicked()
            {
                work.selection.is_empty().then(|| work.select_all());
                work.apply(&work.preview.repeat_every(&work.chosen(), arena.period));
            }
            ui.add(egui::DragValue::new(&mut arena.period).range(2..=60).suffix(" s"));
            ui.separator();
            solve =
                ui.button(t("Can it be won?")).on_hover_text(t("Bots try several seeds in the background.")).clicked();
            match self.trial.as_ref().map(|(trial, _)| trial.state()) {
                Some((_, Some(verdict))) => _ = ui.label(verdict),
                Some((share, None)) => _ = ui.add(egui::ProgressBar::new(share).desired_width(160.0)),
                None => {}
            }
        });
        if solve {
            self.trial = Some((Trial::start(self.kit.shelf.clone(), self.recipe()), self.work.document.version));
        }
    }
}
