//! The few widgets that every screen is made of. All of them work by keyboard alone.

use egui::{
    Align, Align2, Color32, Context, FontId, Frame, Key, Layout, Margin, Response, Sense, Shadow,
    Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::{CYAN, EDGE, FAINT, GOLD, PINK, TEXT, heading, pane};
use crate::view::lang::t;

/// Paints the frame of a widget of our own, lit if it has the pointer or the focus.
pub fn paint_frame(ui: &Ui, response: &Response, selected: bool) {
    response.widget_info(|| egui::WidgetInfo::new(egui::WidgetType::Button));
    let lit = response.has_focus() || response.hovered();
    if lit {
        ui.painter().add(
            Shadow {
                offset: [0, 0],
                blur: 18,
                spread: 1,
                color: PINK.gamma_multiply(0.45),
            }
            .as_shape(response.rect, 9),
        );
    }
    let fill = if lit {
        Color32::from_rgb(70, 26, 92)
    } else {
        Color32::from_rgb(22, 24, 62)
    };
    let edge = if lit {
        PINK
    } else if selected {
        GOLD
    } else {
        EDGE
    };
    ui.painter().rect(
        response.rect,
        9,
        fill,
        Stroke::new(if lit || selected { 2.0 } else { 1.5 }, edge),
        StrokeKind::Inside,
    );
}

/// A wide button.
pub fn button(ui: &mut Ui, text: &str) -> Response {
    let response =
        ui.allocate_response(vec2(ui.available_width().min(320.0), 44.0), Sense::click());

    paint_frame(ui, &response, false);
    ui.painter().text(
        response.rect.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(22.0),
        TEXT,
    );
    response
}

/// Gives a widget the focus if nothing has it, so that the keys always have somewhere to start.
pub fn first(response: Response) -> Response {
    if response
        .ctx
        .memory(|memory| memory.focused().is_none() && memory.allows_interaction(response.layer_id))
    {
        response.request_focus();
    }
    response
}

/// The same for whichever widget comes next.
pub fn focus_somewhere(ui: &Ui) {
    ui.memory_mut(|memory| {
        if memory.focused().is_none() {
            memory.move_focus(egui::FocusDirection::Next);
        }
    });
}

/// Whether Enter was pressed in a field.
pub fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Lets a widget that has the focus use left and right itself, where they would otherwise move the focus.
fn keep_horizontal_arrows(response: &Response) {
    let filter = egui::EventFilter {
        horizontal_arrows: true,
        ..Default::default()
    };
    response
        .ctx
        .memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
}

/// Keeps the focus in a field. Asking for it again would end what an input method is composing.
pub fn hold_focus(response: &Response) {
    if !response.ctx.memory(|memory| memory.has_focus(response.id)) {
        response.request_focus();
    }
}

/// As [`first`], within a dialog, where the focus may still be on what lies under it.
pub fn first_in(ui: &Ui, response: &Response) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| {
        ui.ctx()
            .read_response(id)
            .or((id == response.id).then(|| response.clone()))
    });
    if focused.is_none_or(|focused| focused.layer_id != ui.layer_id()) {
        response.request_focus();
    }
}

/// Makes up and down go through a form's widgets in order, since its rows are too ragged to go by direction.
pub fn in_order(ui: &Ui) {
    for (key, way) in [
        (Key::ArrowDown, egui::FocusDirection::Next),
        (Key::ArrowUp, egui::FocusDirection::Previous),
    ] {
        if ui.input(|input| input.key_pressed(key)) {
            ui.memory_mut(|memory| memory.move_focus(way));
        }
    }
}

/// Two columns with a gap between them.
pub fn columns(ui: &mut Ui, fill: impl FnOnce(&mut Ui, &mut Ui)) {
    in_order(ui);
    split(ui, 0.5, fill);
}

/// The same with this share of the width for the first. The arrows go by direction.
pub fn split(ui: &mut Ui, share: f32, fill: impl FnOnce(&mut Ui, &mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let gap = 14.0;
    let middle = room.left() + room.width() * share;
    let halves = [room.with_max_x(middle - gap), room.with_min_x(middle + gap)];
    let [mut left, mut right] = halves.map(|half| {
        ui.new_child(
            egui::UiBuilder::new()
                .max_rect(half)
                .id_salt(half.left() < middle),
        )
    });
    fill(&mut left, &mut right);
    ui.advance_cursor_after_rect(left.min_rect().union(right.min_rect()));
}

/// A padlock.
pub fn lock(painter: &egui::Painter, at: egui::Pos2) {
    painter.circle_stroke(at - vec2(0.0, 7.0), 6.5, (3.0, FAINT));
    painter.rect_filled(
        egui::Rect::from_center_size(at + vec2(0.0, 3.0), vec2(24.0, 18.0)),
        3,
        FAINT,
    );
}

/// A label, and a control beside it.
pub fn row<R>(ui: &mut Ui, label: &str, width: f32, control: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, 32.0), Sense::hover());
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(18.0),
            FAINT,
        );
        control(ui)
    })
    .inner
}

/// Steps through `count` choices with left and right, a click or Enter. Returns the new index if it changed.
pub fn stepper(
    ui: &mut Ui,
    index: usize,
    count: usize,
    paint: impl FnOnce(&mut Ui, egui::Rect),
) -> Option<usize> {
    let response =
        ui.allocate_response(vec2(ui.available_width().min(260.0), 32.0), Sense::click());
    let rect = response.rect;
    paint_frame(ui, &response, false);
    for (side, way) in [(rect.left_center(), 1.0), (rect.right_center(), -1.0)] {
        let points = [
            vec2(10.0 * way, 0.0),
            vec2(18.0 * way, -6.0 * way),
            vec2(18.0 * way, 6.0 * way),
        ]
        .map(|offset| side + offset);
        ui.painter().add(egui::Shape::convex_polygon(
            points.into(),
            CYAN,
            Stroke::NONE,
        ));
    }
    paint(ui, rect.shrink2(vec2(24.0, 0.0)));
    let mut step = match response.interact_pointer_pos() {
        _ if !response.clicked() => 0,
        Some(at) if at.x < rect.left() + rect.width() / 3.0 => count.saturating_sub(1),
        _ => 1,
    };
    if response.has_focus() {
        keep_horizontal_arrows(&response);
        step += ui.input(|input| {
            input.num_presses(Key::ArrowRight)
                + input.num_presses(Key::ArrowLeft) * count.saturating_sub(1)
        });
    }
    if step > 0 {
        ui.output_mut(|output| {
            output
                .events
                .push(egui::output::OutputEvent::Clicked(egui::WidgetInfo::new(
                    egui::WidgetType::Button,
                )))
        });
    }
    (step > 0 && count > 0).then(|| (index + step) % count)
}

/// A stepper over values, each with its label. Returns whether the value changed.
pub fn chooser<T: Clone + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, String)]) -> bool {
    let index = choices.iter().position(|(choice, _)| choice == value);
    let label = index.map_or("?", |index| &choices[index].1);
    let paint = |ui: &mut Ui, rect: egui::Rect| {
        let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            label,
            FontId::proportional(18.0),
            TEXT,
        );
    };
    let Some(chosen) = stepper(ui, index.unwrap_or(0), choices.len(), paint) else {
        return false;
    };
    *value = choices[chosen].0.clone();
    true
}
/// A line of text to edit. Up and down leave it.
pub fn field(ui: &mut Ui, text: &mut String, hint: &str, secret: bool) -> Response {
    let edit = egui::TextEdit::singleline(text)
        .hint_text(hint)
        .password(secret)
        .char_limit(200)
        .margin(Margin::symmetric(8, 5));
    let response = ui.add(edit.desired_width(ui.available_width().min(260.0)));
    if response.has_focus() {
        keep_horizontal_arrows(&response);
    }
    response
}

/// A pane in the middle of the window, with a title, a body that scrolls, and a way back. Returns whether to go back.
pub fn page(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
    let window = ui.ctx().content_rect();
    let rect = egui::Rect::from_center_size(
        window.center(),
        (window.size() - Vec2::splat(36.0)).min(vec2(980.0, 900.0)),
    );
    let mut back = ui.ctx().memory(|memory| memory.top_modal_layer().is_none())
        && ui.input(|input| input.key_pressed(Key::Escape));
    ui.scope_builder(egui::UiBuilder::new().max_rect(rect).id_salt(title), |ui| {
        pane().show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            ui.horizontal(|ui| {
                heading(ui, title);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    back |= ui.button(t("Back")).clicked()
                });
            });
            ui.separator();
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| {
                    Frame::new().inner_margin(6).show(ui, body);
                    follow_focus(ui);
                });
        });
    });
    back
}

/// Scrolls to the widget that has just been given the focus.
pub fn follow_focus(ui: &mut Ui) {
    let focused = ui.memory(|memory| memory.focused());
    let before =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), focused));
    if let Some(response) = focused
        .filter(|_| focused != before)
        .and_then(|id| ui.ctx().read_response(id))
    {
        ui.scroll_to_rect(response.rect.expand(24.0), None);
    }
}

/// A box that holds the keys until it is answered. Returns the index of the button that was chosen; Escape is the last.
pub fn dialog(
    egui: &Context,
    text: &str,
    buttons: &[&str],
    more: impl FnOnce(&mut Ui),
) -> Option<usize> {
    let id = egui::Id::new(("dialog", text));
    let modal = egui::Modal::new(id)
        .frame(pane())
        .backdrop_color(Color32::from_black_alpha(170))
        .show(egui, |ui| {
            ui.set_width(480.0);
            egui::ScrollArea::vertical()
                .max_height(360.0)
                .show(ui, |ui| {
                    ui.vertical_centered(|ui| ui.add(egui::Label::new(text).wrap()))
                });
            more(ui);
            ui.add_space(8.0);
            let responses: Vec<Response> = ui
                .vertical_centered(|ui| buttons.iter().map(|label| button(ui, label)).collect())
                .inner;
            if let Some(response) = responses.first() {
                first_in(ui, response);
            }
            responses.iter().position(Response::clicked)
        });
    let escaped = modal.is_top_modal
        && egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
    if modal.inner.is_some() {
        // The key that answered must not go on to press what lies under it.
        egui.input_mut(|input| input.events.clear());
    }
    modal.inner.or(escaped.then(|| buttons.len() - 1))
}
