//! The controls that forms are made of. Each shows a value, and gives a [`Change`] when the user alters it.

use std::ops::RangeInclusive;

use bicho::{
    content::{Color, Id, Named},
    view::theme,
};
use egui::{ComboBox, DragValue, Ui};
use glam::Vec2;

use crate::{
    model::{
        edits::{Change, number, pair},
        syntax::quoted,
    },
    work::Work,
};

const WIDTH: f32 = 196.0;
/// The longest length that a level can hold, in px.
pub const FARTHEST: f32 = 16_384.0;

/// One line of a form.
pub fn line(
    ui: &mut Ui,
    label: &str,
    help: &str,
    control: impl FnOnce(&mut Ui) -> Option<Change>,
) -> Option<Change> {
    let contents = |ui: &mut Ui| {
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(112.0, 28.0), egui::Sense::hover());
        // A long label shrinks to fit.
        let font = egui::FontId::proportional((215.0 / label.len() as f32).min(16.0));
        ui.painter().text(
            rect.left_center(),
            egui::Align2::LEFT_CENTER,
            label,
            font,
            theme::FAINT,
        );
        response.on_hover_text(help);
        control(ui)
    };
    ui.push_id(label, |ui| ui.horizontal_wrapped(contents).inner)
        .inner
}

/// An empty text takes the field out, unless it is `required`.
pub fn text(ui: &mut Ui, value: &str, required: bool) -> Option<Change> {
    let mut value = value.to_owned();
    let response = ui.add(
        egui::TextEdit::multiline(&mut value)
            .desired_rows(1)
            .return_key(None)
            .desired_width(WIDTH),
    );
    if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        response.surrender_focus();
    }
    if !response.changed() {
        return None;
    }
    Some(if required || !value.is_empty() {
        Change::Set(quoted(&value))
    } else {
        Change::Remove
    })
}

/// A box whose field is taken out when it is not ticked.
pub fn flag(ui: &mut Ui, value: bool) -> Option<Change> {
    switch(ui, value, || "true".to_owned())
}

/// A box that says whether a field is there. `initial` is its value when it is put in.
pub fn switch(ui: &mut Ui, mut is_on: bool, initial: impl FnOnce() -> String) -> Option<Change> {
    if !ui.checkbox(&mut is_on, "").changed() {
        return None;
    }
    Some(if is_on {
        Change::Set(initial())
    } else {
        Change::Remove
    })
}

fn drag(value: &mut f32, range: RangeInclusive<f32>, decimals: usize, speed: f32) -> DragValue<'_> {
    DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .max_decimals(decimals)
        .speed(speed)
}

pub fn whole_number(ui: &mut Ui, mut value: f32, range: RangeInclusive<f32>) -> Option<Change> {
    let changed = ui.add(drag(&mut value, range, 0, 0.3)).changed();
    changed.then(|| Change::Set(number(value.round())))
}

pub fn decimal(ui: &mut Ui, mut value: f32, range: RangeInclusive<f32>) -> Option<Change> {
    let changed = ui.add(drag(&mut value, range, 2, 0.05)).changed();
    changed.then(|| Change::Set(value.to_string()))
}

/// Two numbers, from `least` up.
pub fn vector(ui: &mut Ui, mut value: Vec2, least: f32) -> Option<Change> {
    let x = ui.add(drag(&mut value.x, least..=FARTHEST, 2, 1.0));
    let y = ui.add(drag(&mut value.y, least..=FARTHEST, 2, 1.0));
    (x.changed() || y.changed()).then(|| Change::Set(pair(value)))
}

/// Two numbers that can be switched off.
pub fn optional_vector(
    ui: &mut Ui,
    value: Option<Vec2>,
    initial: Vec2,
    least: f32,
) -> Option<Change> {
    let switched = switch(ui, value.is_some(), || pair(initial));
    let edited = value.and_then(|value| vector(ui, value, least));
    switched.or(edited)
}

pub fn drop_down(shown: &str) -> ComboBox {
    ComboBox::from_id_salt("choice")
        .width(WIDTH)
        .height(420.0)
        .truncate()
        .selected_text(shown)
}

/// A list of labels, each with the change that it stands for.
pub fn choice(
    ui: &mut Ui,
    shown: &str,
    choices: impl IntoIterator<Item = (String, Change)>,
) -> Option<Change> {
    let mut chosen = None;
    drop_down(shown).show_ui(ui, |ui| {
        for (label, change) in choices {
            if ui.selectable_label(label == shown, label).clicked() {
                chosen = Some(change);
            }
        }
    });
    chosen
}

/// Returns whether the colour changed.
pub fn color(ui: &mut Ui, color: &mut Color) -> bool {
    let [red, green, blue, _] = color.0;
    let mut rgb = [red, green, blue];
    let changed = ui.color_edit_button_srgb(&mut rgb).changed();
    color.0[..3].copy_from_slice(&rgb);
    changed
}

/// A text that is only passed on once `read` accepts it. What is being typed is kept meanwhile.
pub fn checked_text(
    ui: &mut Ui,
    shown: String,
    read: impl Fn(&str) -> Option<Change>,
) -> Option<Change> {
    let id = ui.id().with("typed");
    let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or(shown);
    let response = ui.add(egui::TextEdit::singleline(&mut typed).desired_width(WIDTH));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    if response.changed() {
        read(&typed)
    } else {
        None
    }
}

/// One of `ids`. With a `none_label`, the field can be taken out.
pub fn id<T: Named>(
    ui: &mut Ui,
    work: &Work,
    value: Option<Id<T>>,
    none_label: Option<String>,
    ids: Vec<Id<T>>,
) -> Option<Change> {
    let shown = value
        .map(|id| work.spell(id))
        .or(none_label.clone())
        .unwrap_or_else(|| "?".into());
    let none = none_label.map(|label| (label, Change::Remove));
    let others = ids
        .into_iter()
        .map(|id| (work.spell(id), Change::Set(quoted(&work.spell(id)))));
    choice(ui, &shown, none.into_iter().chain(others))
}
