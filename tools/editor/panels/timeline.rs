//! The bottom panel: the timeline, and the buttons that ask about the future.

use bicho::{
    view::{
        lang::t,
        theme::{self, GOLD},
    },
    world::{Opening, units::TICKS_PER_SECOND},
};
use egui::{Align2, Color32, DragValue, FontId, Rect, Sense, Ui, vec2};

use crate::{
    analysis::{Trial, TrialState},
    arena::Arena,
    model::preview::Preview,
    work::Work,
};

const TRACK_COLOR: Color32 = Color32::from_rgb(26, 28, 70);
const OPENING_COLOR: Color32 = Color32::from_rgb(40, 170, 90);

/// Returns whether "Can it be won?" was clicked.
pub fn show(
    ui: &mut Ui,
    work: &mut Work,
    arena: &mut Arena,
    openings: &[Opening],
    trial: Option<&Trial>,
) -> bool {
    ui.add_space(4.0);
    if let Some(tick) = show_track(ui, work.tick, openings) {
        work.tick = tick;
        arena.playing = false;
    }
    let buttons = ui.horizontal_wrapped(|ui| {
        show_transport(ui, &mut work.tick, &mut arena.playing);
        ui.separator();
        let help = t("Snaps the speeds of the selected bichos, or of all, so that their pattern comes round again.");
        if ui.button(t("Repeat every")).on_hover_text(help).clicked() {
            work.select_all_if_none();
            work.apply(&work.preview.repeat_every(&work.selected_bichos(), arena.period));
        }
        ui.add(DragValue::new(&mut arena.period).range(2..=60).suffix(" s"));
        ui.separator();
        let button = ui.button(t("Can it be won?")).on_hover_text(t("Bots try several seeds in the background."));
        match trial.map(Trial::state) {
            Some(TrialState::Running { share_done }) => {
                ui.add(egui::ProgressBar::new(share_done).desired_width(160.0));
            }
            Some(TrialState::Finished(verdict)) => {
                ui.label(verdict.text());
            }
            None => {}
        }
        button.clicked()
    });
    buttons.inner
}

/// Returns the tick that the pointer is dragging to.
fn show_track(ui: &mut Ui, tick: u32, openings: &[Opening]) -> Option<u32> {
    let track = ui
        .allocate_response(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG)
        .on_hover_text(t("Drag to see the future. Green marks a winning shot."));
    let rect = track.rect;
    let painter = ui.painter();
    let x_of = |tick: u32| {
        rect.left() + rect.width() * tick.min(Preview::SPAN) as f32 / Preview::SPAN as f32
    };
    painter.rect_filled(rect, 4, TRACK_COLOR);
    for opening in openings {
        let span = x_of(opening.first.0)..=x_of(opening.last.0) + 2.0;
        painter.rect_filled(
            Rect::from_x_y_ranges(span, rect.y_range()),
            0,
            OPENING_COLOR,
        );
    }
    for second in (0..Preview::SPAN / TICKS_PER_SECOND).step_by(2) {
        let at = egui::pos2(x_of(second * TICKS_PER_SECOND), rect.bottom());
        painter.text(
            at,
            Align2::LEFT_BOTTOM,
            format!("|{second}"),
            FontId::proportional(13.0),
            theme::FAINT,
        );
    }
    painter.vline(x_of(tick), rect.y_range(), (3.0, GOLD));
    let share = (track.interact_pointer_pos()?.x - rect.left()) / rect.width();
    Some((share.clamp(0.0, 1.0) * Preview::SPAN as f32) as u32)
}

/// Rewind, play or pause, and the time.
fn show_transport(ui: &mut Ui, tick: &mut u32, playing: &mut bool) {
    if ui
        .button("⏮")
        .on_hover_text(t("Back to the start (Home)"))
        .clicked()
    {
        *tick = 0;
    }
    let symbol = if *playing { "⏸" } else { "▶" };
    if ui
        .button(symbol)
        .on_hover_text(t("Runs the timeline (Space)"))
        .clicked()
    {
        *playing = !*playing;
    }
    let rate = f64::from(TICKS_PER_SECOND);
    let time = DragValue::new(tick)
        .range(0..=Preview::SPAN)
        .custom_formatter(|tick, _| format!("{:.2} s", tick / rate))
        .custom_parser(|text| Some(text.trim_end_matches(['s', ' ']).parse::<f64>().ok()? * rate));
    ui.add(time);
}
