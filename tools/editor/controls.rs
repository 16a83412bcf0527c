//! The controls that forms are made of. Each shows a value, and gives RON text when it is changed.

use bicho::{
    content::{Color, Id, Named},
    view::theme,
};
use egui::{ComboBox, DragValue, Ui};
use glam::Vec2;

use crate::{
    model::{
        edits::{number, pair},
        syntax::quoted,
    },
    work::Work,
};

/// A field's new text, or `None` to take it out. A control gives one when it has been changed.
pub type Change = Option<Option<String>>;

/// One line of a form.
pub fn line(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui) -> Change) -> Change {
    let change = ui.push_id(label, |ui| {
        ui.horizontal_wrapped(|ui| {
            let (rect, response) = ui.allocate_exact_size(egui::vec2(112.0, 28.0), egui::Sense::hover());
            ui.painter().text(
                rect.left_center(),
                egui::Align2::LEFT_CENTER,
                label,
                egui::FontId::proportional((215.0 / label.len() as f32).min(16.0)),
                theme::FAINT,
            );
            response.on_hover_text(help);
            control(ui)
        })
    });
    change.inner.inner
}

pub fn text(ui: &mut Ui, value: &str, required: bool) -> Change {
    let mut value = value.to_owned();
    let response = ui.add(egui::TextEdit::multiline(&mut value).desired_rows(1).return_key(None).desired_width(196.0));
    if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        response.surrender_focus();
    }
    response.changed().then(|| (required || !value.is_empty()).then(|| quoted(&value)))
}

pub fn flag(ui: &mut Ui, mut value: bool) -> Change {
    ui.checkbox(&mut value, "").changed().then(|| value.then(|| "true".to_owned()))
}

pub fn scalar(ui: &mut Ui, mut value: f32, least: f32, most: f32, decimals: usize) -> Change {
    let drag = DragValue::new(&mut value)
        .range(least..=most)
        .clamp_existing_to_range(false)
        .max_decimals(decimals)
        .speed(if decimals > 0 { 0.05 } else { 0.3 });
    ui.add(drag).changed().then(|| Some(if decimals > 0 { value.to_string() } else { number(value.round()) }))
}

pub fn two(ui: &mut Ui, mut value: Vec2, least: f32, most: f32) -> Change {
    let mut axis = |axis: usize| {
        ui.add(
            DragValue::new(&mut value[axis])
                .range(least..=most)
                .clamp_existing_to_range(false)
                .max_decimals(2)
                .speed(1.0),
        )
        .changed()
    };
    (axis(0) | axis(1)).then(|| Some(pair(value)))
}

/// A pair that can be switched off.
pub fn optional(ui: &mut Ui, value: Option<Vec2>, usual: Vec2, least: f32) -> Change {
    let switched = ui.checkbox(&mut value.is_some(), "").changed().then(|| value.is_none().then(|| pair(usual)));
    switched.or(value.and_then(|value| two(ui, value, least, 16_384.0)))
}

/// One of some texts, each with its label.
pub fn choice(ui: &mut Ui, shown: &str, choices: impl IntoIterator<Item = (String, Option<String>)>) -> Change {
    let list = |ui: &mut Ui| {
        choices
            .into_iter()
            .filter(|(label, _)| ui.selectable_label(label == shown, label).clicked())
            .last()
            .map(|(_, value)| value)
    };
    ComboBox::from_id_salt("choice")
        .width(196.0)
        .height(420.0)
        .truncate()
        .selected_text(shown)
        .show_ui(ui, list)
        .inner
        .flatten()
}

pub fn colors(ui: &mut Ui, colors: &mut [Color]) -> bool {
    let edit = |Color([r, g, b, _]): &mut Color| {
        let mut rgb = [*r, *g, *b];
        let changed = ui.color_edit_button_srgb(&mut rgb).changed();
        [*r, *g, *b] = rgb;
        changed
    };
    colors.iter_mut().map(edit).fold(false, |any, changed| any | changed)
}

/// A text that is only passed on once `read` accepts it. What is being typed is kept meanwhile.
pub fn parsed(ui: &mut Ui, shown: String, read: impl Fn(&str) -> Change) -> Change {
    let id = ui.id().with("typed");
    let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or(shown);
    let response = ui.add(egui::TextEdit::singleline(&mut typed).desired_width(196.0));
    let typing = response.has_focus();
    ui.data_mut(|data| if typing { _ = data.insert_temp(id, typed.clone()) } else { data.remove::<String>(id) });
    read(&typed).filter(|_| response.changed())
}

/// One of the loaded ids that are `wanted`, or what `none` is called.
pub fn id<T: Named>(
    ui: &mut Ui,
    work: &Work,
    value: Option<Id<T>>,
    none: Option<String>,
    wanted: impl Fn(Id<T>) -> bool,
) -> Change {
    let mut ids: Vec<Id<T>> = work.content.names.ids().filter(|id| wanted(*id)).collect();
    ids.sort_by_key(|id| work.content.logic(*id).owner.0);
    let choices = ids.into_iter().map(|id| (work.spell(id), Some(quoted(&work.spell(id)))));
    choice(
        ui,
        &value.map_or_else(|| none.clone().unwrap_or_else(|| "?".into()), |id| work.spell(id)),
        none.map(|none| (none, None)).into_iter().chain(choices),
    )
}
