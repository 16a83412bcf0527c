//! The strip under a replay: its timeline and its buttons.

use egui::{Align, Color32, Layout, Rect, RichText, Sense, Ui, pos2, vec2};

use super::{Command, ReplayScreen, SPEEDS, Vantage};
use crate::{
    content::View,
    replay::{Mark, MarkKind},
    view::{
        AppContext,
        game::hud::clock,
        lang::{self, t},
        theme::{self, CYAN, FAINT, GOLD, NIGHT, PINK, RED, TEXT},
    },
    world::units::TICKS_PER_SECOND,
};

/// These are in points.
pub(super) const HEIGHT: f32 = 80.0;
const TIMELINE_HEIGHT: f32 = 28.0;
/// A marked moment is named while the pointer is this near.
const HOVER_REACH: f32 = 5.0;

fn time_of(tick: u32) -> String {
    clock(tick / TICKS_PER_SECOND)
}

/// Its colour, and half of its height.
fn style_of(mark: &Mark) -> (Color32, f32) {
    match mark.kind {
        MarkKind::Kill => (RED, 5.0),
        MarkKind::End(_) => (GOLD, 12.0),
        MarkKind::Moment(_) => (PINK, 9.0),
        MarkKind::RunStart { .. } | MarkKind::RunFinish { .. } => (FAINT, 5.0),
    }
}

impl ReplayScreen {
    pub(super) fn show_bar(&self, ui: &mut Ui, strip: Rect, context: &AppContext) -> Vec<Command> {
        let mut commands = Vec::new();
        ui.painter().rect_filled(strip, 0, NIGHT);
        let inside = egui::UiBuilder::new().max_rect(strip.shrink2(vec2(14.0, 5.0)));
        ui.scope_builder(inside, |ui| {
            // The row of buttons must fit when the menus are made larger.
            let padding = 9.0 / context.settings.ui_scale.0.max(1.0).powi(4);
            ui.spacing_mut().item_spacing = vec2(5.0, 6.0);
            ui.spacing_mut().button_padding.x = padding;
            ui.spacing_mut().interact_size.x = 0.0;
            commands.extend(self.show_timeline(ui));
            ui.horizontal(|ui| {
                self.show_transport(ui, &mut commands);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.show_options(ui, &mut commands);
                });
            });
        });
        commands
    }

    fn show_timeline(&self, ui: &mut Ui) -> Option<Command> {
        let size = vec2(ui.available_width(), TIMELINE_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let replay = self.projector.replay();
        let last = (*replay.ticks().end()).max(1) as f32;
        let x_of = |tick: u32| rect.left() + rect.width() * (tick as f32 / last).min(1.0);
        let tick_at = |x: f32| ((x - rect.left()) / rect.width() * last).clamp(0.0, last) as u32;
        let middle = rect.center().y;
        let band = |from: f32, to: f32, half: f32| {
            Rect::from_x_y_ranges(from..=to, middle - half..=middle + half)
        };
        let painter = ui.painter();
        let now = x_of(self.tick());

        if self.span_start.is_some() || self.span_end.is_some() {
            let span = self.span();
            let marked = band(
                x_of(*span.start()),
                x_of(*span.end()),
                TIMELINE_HEIGHT / 2.0,
            );
            painter.rect_filled(marked, 3, CYAN.gamma_multiply(0.25));
        }
        painter.rect_filled(
            band(rect.left(), rect.right(), 2.5),
            2,
            FAINT.gamma_multiply(0.4),
        );
        painter.rect_filled(band(rect.left(), now, 2.5), 2, CYAN);
        // An hour of a crowd has many marks to a point.
        let mut last_painted = None;
        for mark in &replay.marks {
            let x = x_of(mark.tick).round();
            let (color, half) = style_of(mark);
            if last_painted.replace((x, color)) != Some((x, color)) {
                painter.rect_filled(band(x - 1.0, x + 1.0, half), 0, color);
            }
        }
        painter.circle(pos2(now, middle), 7.0, TEXT, (2.0, NIGHT));

        if let Some(pointer) = response.hover_pos() {
            let mut text = time_of(tick_at(pointer.x));
            let catalog = &self.projector.playback().bundle().catalog;
            let is_near = |mark: &&Mark| (x_of(mark.tick) - pointer.x).abs() < HOVER_REACH;
            for mark in replay.marks.iter().filter(is_near) {
                if let MarkKind::Moment(title) = &mark.kind {
                    text = format!("{}  {}", time_of(mark.tick), lang::text(title, catalog));
                }
            }
            response.clone().on_hover_text_at_pointer(text);
        }
        let target = tick_at(response.interact_pointer_pos()?.x);
        Some(Command::GoTo(target))
    }

    fn show_transport(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let mut button = |ui: &mut Ui, icon: &str, hint: String, command: Command| {
            let is_lit = command == Command::Reverse && self.is_reversed;
            let response = ui.add(egui::Button::new(icon).selected(is_lit));
            commands.extend(response.on_hover_text(hint).clicked().then_some(command));
        };
        button(ui, "⏮", t("Marks"), Command::Mark { is_next: false });
        button(ui, "‹", t("Step"), Command::Step(-1));
        button(
            ui,
            if self.is_paused { "▶" } else { "⏸" },
            t("Pause"),
            Command::Pause,
        );
        button(ui, "›", t("Step"), Command::Step(1));
        button(ui, "⏭", t("Marks"), Command::Mark { is_next: true });
        button(ui, "◀", t("Backwards"), Command::Reverse);
        button(ui, "−", t("Speed"), Command::Speed { is_up: false });
        let sign = if self.is_reversed { "−" } else { "" };
        let speed = match SPEEDS[self.speed] {
            speed if speed < 1.0 => format!("{sign}1/{}×", 1.0 / speed),
            speed => format!("{sign}{speed}×"),
        };
        ui.add_sized(
            [52.0, 30.0],
            egui::Label::new(RichText::new(speed).color(GOLD)),
        );
        button(ui, "+", t("Speed"), Command::Speed { is_up: true });
        let length = time_of(*self.projector.replay().ticks().end());
        ui.colored_label(FAINT, format!("{} / {length}", time_of(self.tick())));
    }

    /// From the right.
    fn show_options(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let frame = self.projector.playback().frame(0.0);
        let followed = self
            .projector
            .followed()
            .and_then(|seat| frame.participant(seat));
        let view = match self.projector.viewing.vantage {
            Vantage::Player => t("Their view"),
            Vantage::Other if frame.scene.view == View::FirstPerson => t("From above"),
            Vantage::Other => t("First person"),
            Vantage::Free { .. } => t("Free camera"),
        };
        let mut button = |text: RichText, hint: String, command: Command| {
            let response = ui.add(egui::Button::new(text).truncate());
            commands.extend(response.on_hover_text(hint).clicked().then_some(command));
        };
        button(t("Back").into(), "Esc".into(), Command::Leave);
        button("?".into(), "F1".into(), Command::Help);
        button(t("Clip").into(), "C".into(), Command::Export);
        button("]".into(), t("The clip ends here"), Command::SpanEnd);
        button("[".into(), t("The clip starts here"), Command::SpanStart);
        button(view.into(), t("View"), Command::NextView);
        if let Some(followed) = followed {
            let name = theme::colored(&followed.player.name, followed.color);
            button(name, t("Next player"), Command::NextPlayer);
        }
    }
}
