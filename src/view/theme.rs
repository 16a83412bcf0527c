//! The look of the UI, and the few widgets that every screen is made of. All of them work by keyboard alone.

use std::sync::mpsc;

use egui::{
    Align, Align2, Color32, Context, CornerRadius, FontData, FontFamily, FontId, Frame, Key, Layout, Margin, Response,
    RichText, Sense, Shadow, Stroke, StrokeKind, TextStyle, Ui, Vec2,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    vec2,
};

use super::lang::t;

pub const CYAN: Color32 = Color32::from_rgb(98, 230, 255);
pub const PINK: Color32 = Color32::from_rgb(255, 105, 200);
pub const GOLD: Color32 = Color32::from_rgb(255, 214, 90);
pub const RED: Color32 = Color32::from_rgb(255, 120, 110);
pub const TEXT: Color32 = Color32::from_rgb(232, 238, 255);
pub const FAINT: Color32 = Color32::from_rgb(158, 168, 208);
pub const NIGHT: Color32 = Color32::from_rgb(12, 12, 34);
const EDGE: Color32 = Color32::from_rgb(66, 70, 140);

const ICON_FONT: &str = "emoji-icon-font";

/// An egui context in the game's style.
pub fn context() -> Context {
    let egui = Context::default();
    // The icon font has its own forms of Chinese punctuation, so it is put back after the system's fonts.
    let mut fonts = egui::FontDefinitions::default();
    fonts.families.values_mut().for_each(|names| names.retain(|name| name != ICON_FONT));
    egui.set_fonts(fonts);
    egui.set_theme(egui::Theme::Dark);
    egui.options_mut(|options| options.zoom_with_keyboard = false);
    egui.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Small, 14.0), (TextStyle::Body, 18.0), (TextStyle::Button, 18.0), (TextStyle::Heading, 32.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(13.0));
        style.interaction.selectable_labels = false;
        (style.spacing.item_spacing, style.spacing.button_padding, style.spacing.interact_size) =
            (vec2(10.0, 8.0), vec2(14.0, 5.0), vec2(40.0, 30.0));
        (style.spacing.icon_width, style.spacing.icon_width_inner, style.spacing.scroll) = (
            20.0,
            12.0,
            egui::style::ScrollStyle {
                foreground_color: true,
                dormant_handle_opacity: 0.5,
                ..egui::style::ScrollStyle::thin()
            },
        );
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (NIGHT, NIGHT, Color32::from_rgb(5, 5, 20));
        (visuals.window_stroke, visuals.weak_text_color, visuals.slider_trailing_fill) =
            (Stroke::new(1.0, EDGE), Some(FAINT), true);
        visuals.selection = egui::style::Selection {
            bg_fill: Color32::from_rgb(120, 40, 120),
            stroke: Stroke::new(1.5, Color32::WHITE),
        };
        let (widgets, lit) = (&mut visuals.widgets, Color32::from_rgb(44, 52, 120));
        for (state, fill, edge) in [
            (&mut widgets.inactive, Color32::from_rgb(26, 28, 70), EDGE),
            (&mut widgets.hovered, lit, CYAN),
            (&mut widgets.active, lit, GOLD),
            (&mut widgets.open, lit, CYAN),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.bg_stroke, state.expansion) =
                (fill, fill, Stroke::new(1.5, edge), 0.0);
            (state.fg_stroke, state.corner_radius) = (Stroke::new(1.5, TEXT), CornerRadius::same(7));
        }
        widgets.active.fg_stroke.color = GOLD;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (TEXT, EDGE);
    });
    egui
}

/// The system's fonts for the scripts that the built-in font lacks. They are looked for in the background.
pub(super) struct Fallbacks(mpsc::Receiver<(String, FontData)>);

impl Fallbacks {
    /// The first that is installed of each row is used.
    const FAMILIES: [&[&str]; 6] = [
        &[
            "Noto Sans CJK SC",
            "Source Han Sans SC",
            "Microsoft YaHei",
            "PingFang SC",
            "WenQuanYi Micro Hei",
            "Droid Sans Fallback",
        ],
        &["DejaVu Sans", "Segoe UI", "Arial Unicode MS", "Noto Sans"],
        &["Malgun Gothic", "Apple SD Gothic Neo"],
        &["Noto Sans Arabic", "Geeza Pro"],
        &["Noto Sans Devanagari", "Nirmala UI"],
        &["Noto Sans Thai", "Leelawadee UI", "Thonburi"],
    ];

    pub fn find() -> Self {
        let (sender, found) = mpsc::channel();
        std::thread::spawn(move || {
            let mut fonts = fontdb::Database::new();
            fonts.load_system_fonts();
            for row in Self::FAMILIES {
                let families: Vec<_> = row.iter().map(|name| fontdb::Family::Name(name)).collect();
                let face = fonts.query(&fontdb::Query { families: &families, ..Default::default() });
                let data = face.and_then(|face| {
                    fonts
                        .with_face_data(face, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
                });
                _ = data.map(|data| sender.send((row[0].to_owned(), data)));
            }
            let icons = egui::FontDefinitions::default().font_data.remove(ICON_FONT);
            _ = icons.map(|icons| sender.send(("icons".to_owned(), (*icons).clone())));
        });
        Self(found)
    }

    /// Adds those that have been found so far.
    pub fn install(&self, egui: &Context) {
        self.0.try_iter().for_each(|font| add_font(egui, font));
    }

    /// Adds them all.
    pub fn wait(self, egui: &Context) {
        self.0.into_iter().for_each(|font| add_font(egui, font));
    }
}

fn add_font(egui: &Context, (name, data): (String, FontData)) {
    let families = [FontFamily::Proportional, FontFamily::Monospace]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    egui.add_font(FontInsert::new(&name, data, families.into()));
}

/// A dark pane with a neon edge.
pub fn pane() -> Frame {
    let glow = Shadow { offset: [0, 0], blur: 26, spread: 0, color: Color32::from_rgba_premultiplied(30, 50, 120, 60) };
    Frame::new()
        .fill(NIGHT)
        .stroke(Stroke::new(1.5, EDGE))
        .corner_radius(14)
        .inner_margin(Margin::same(20))
        .shadow(glow)
}

/// A small translucent pane, for what lies over a match.
pub fn plate() -> Frame {
    Frame::new()
        .fill(NIGHT.gamma_multiply(0.96))
        .stroke(Stroke::new(1.0, EDGE))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(14, 8))
}

/// A dark backing for a line or two over a match.
pub fn strip() -> Frame {
    Frame::new().fill(Color32::from_black_alpha(210)).corner_radius(4).inner_margin(vec2(5.0, 1.0))
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(CYAN));
}

pub fn section(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).size(20.0).color(PINK));
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).small().color(FAINT)).wrap());
}

/// Paints the frame of a widget of our own, lit if it has the pointer or the focus.
pub fn paint_frame(ui: &Ui, response: &Response, selected: bool) {
    let lit = response.has_focus() || response.hovered();
    if lit {
        ui.painter().add(
            Shadow { offset: [0, 0], blur: 18, spread: 1, color: PINK.gamma_multiply(0.45) }.as_shape(response.rect, 9),
        );
    }
    let fill = if lit { Color32::from_rgb(70, 26, 92) } else { Color32::from_rgb(22, 24, 62) };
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
    let response = ui.allocate_response(vec2(ui.available_width().min(320.0), 44.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, text));
    paint_frame(ui, &response, false);
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(22.0), TEXT);
    response
}

/// Gives a widget the focus if nothing has it, so that the keys always have somewhere to start.
pub fn first(response: Response) -> Response {
    if response.ctx.memory(|memory| memory.focused().is_none() && memory.allows_interaction(response.layer_id)) {
        response.request_focus();
    }
    response
}

/// The same within a dialog, where the focus may still be on what lies under it.
pub fn first_in(ui: &Ui, response: &Response) {
    let focused = ui
        .memory(|memory| memory.focused())
        .and_then(|id| ui.ctx().read_response(id).or((id == response.id).then(|| response.clone())));
    if focused.is_none_or(|focused| focused.layer_id != ui.layer_id()) {
        response.request_focus();
    }
}

/// Makes up and down go through a form's widgets in order, since its rows are too ragged to go by direction.
pub fn in_order(ui: &Ui) {
    for (key, way) in [(Key::ArrowDown, egui::FocusDirection::Next), (Key::ArrowUp, egui::FocusDirection::Previous)] {
        if ui.input(|input| input.key_pressed(key)) {
            ui.memory_mut(|memory| memory.move_focus(way));
        }
    }
}

/// Two columns with a gap between them.
pub fn columns(ui: &mut Ui, fill: impl FnOnce(&mut Ui, &mut Ui)) {
    in_order(ui);
    let (room, gap) = (ui.available_rect_before_wrap(), 14.0);
    let halves = [room.with_max_x(room.center().x - gap), room.with_min_x(room.center().x + gap)];
    let [mut left, mut right] =
        halves.map(|half| ui.new_child(egui::UiBuilder::new().max_rect(half).id_salt(half.left() < room.center().x)));
    fill(&mut left, &mut right);
    ui.advance_cursor_after_rect(left.min_rect().union(right.min_rect()));
}

/// A padlock.
pub fn lock(painter: &egui::Painter, at: egui::Pos2) {
    painter.circle_stroke(at - vec2(0.0, 7.0), 6.5, (3.0, FAINT));
    painter.rect_filled(egui::Rect::from_center_size(at + vec2(0.0, 3.0), vec2(24.0, 18.0)), 3, FAINT);
}

/// A label, and a control beside it.
pub fn row<R>(ui: &mut Ui, label: &str, width: f32, control: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, 32.0), Sense::hover());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, FontId::proportional(18.0), FAINT);
        control(ui)
    })
    .inner
}

/// Steps through `count` choices with left and right, a click or Enter. Returns the new index if it changed.
pub fn stepper(ui: &mut Ui, index: usize, count: usize, paint: impl FnOnce(&mut Ui, egui::Rect)) -> Option<usize> {
    let response = ui.allocate_response(vec2(ui.available_width().min(260.0), 32.0), Sense::click());
    let rect = response.rect;
    paint_frame(ui, &response, false);
    for (side, way) in [(rect.left_center(), 1.0), (rect.right_center(), -1.0)] {
        let points = [vec2(10.0 * way, 0.0), vec2(18.0 * way, -6.0 * way), vec2(18.0 * way, 6.0 * way)]
            .map(|offset| side + offset);
        ui.painter().add(egui::Shape::convex_polygon(points.into(), CYAN, Stroke::NONE));
    }
    paint(ui, rect.shrink2(vec2(24.0, 0.0)));
    let mut step = match response.interact_pointer_pos() {
        _ if !response.clicked() => 0,
        Some(at) if at.x < rect.left() + rect.width() / 3.0 => count.saturating_sub(1),
        _ => 1,
    };
    if response.has_focus() {
        ui.memory_mut(|memory| {
            memory
                .set_focus_lock_filter(response.id, egui::EventFilter { horizontal_arrows: true, ..Default::default() })
        });
        step += ui.input(|input| {
            input.num_presses(Key::ArrowRight) + input.num_presses(Key::ArrowLeft) * count.saturating_sub(1)
        });
    }
    (step > 0 && count > 0).then(|| (index + step) % count)
}

/// A stepper over values, each with its label. Returns whether the value changed.
pub fn chooser<T: Clone + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, String)]) -> bool {
    let index = choices.iter().position(|(choice, _)| choice == value);
    let label = index.map_or("?", |index| &choices[index].1);
    let paint = |ui: &mut Ui, rect: egui::Rect| {
        _ = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect())).text(
            rect.center(),
            Align2::CENTER_CENTER,
            label,
            FontId::proportional(18.0),
            TEXT,
        )
    };
    stepper(ui, index.unwrap_or(0), choices.len(), paint).map(|index| *value = choices[index].0.clone()).is_some()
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
        ui.memory_mut(|memory| {
            memory
                .set_focus_lock_filter(response.id, egui::EventFilter { horizontal_arrows: true, ..Default::default() })
        });
    }
    response
}

/// A pane in the middle of the window, with a title, a body that scrolls, and a way back. Returns whether to go back.
pub fn page(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
    let window = ui.ctx().content_rect();
    let rect =
        egui::Rect::from_center_size(window.center(), (window.size() - Vec2::splat(36.0)).min(vec2(980.0, 900.0)));
    let mut back = ui.ctx().memory(|memory| memory.top_modal_layer().is_none())
        && ui.input(|input| input.key_pressed(Key::Escape));
    ui.scope_builder(egui::UiBuilder::new().max_rect(rect).id_salt(title), |ui| {
        pane().show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            ui.horizontal(|ui| {
                heading(ui, title);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| back |= ui.button(t("Back")).clicked());
            });
            ui.separator();
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                Frame::new().inner_margin(6).show(ui, body);
                follow_focus(ui);
            });
        });
    });
    back
}

/// Scrolls to the widget that has just been given the focus.
fn follow_focus(ui: &mut Ui) {
    let focused = ui.memory(|memory| memory.focused());
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), focused));
    if let Some(response) = focused.filter(|_| focused != before).and_then(|id| ui.ctx().read_response(id)) {
        ui.scroll_to_rect(response.rect.expand(24.0), None);
    }
}

/// A box that holds the keys until it is answered. Returns the index of the button that was chosen; Escape is the last.
pub fn dialog(egui: &Context, text: &str, buttons: &[&str], more: impl FnOnce(&mut Ui)) -> Option<usize> {
    let id = egui::Id::new(("dialog", text));
    let modal = egui::Modal::new(id).frame(pane()).backdrop_color(Color32::from_black_alpha(170)).show(egui, |ui| {
        ui.set_width(480.0);
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| ui.add(egui::Label::new(text).wrap()));
        more(ui);
        ui.add_space(8.0);
        let responses: Vec<Response> =
            ui.vertical_centered(|ui| buttons.iter().map(|label| button(ui, label)).collect()).inner;
        responses.iter().take(1).for_each(|response| first_in(ui, response));
        responses.iter().position(Response::clicked)
    });
    let escaped = modal.is_top_modal && egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
    if modal.inner.is_some() {
        // The key that answered must not go on to press what lies under it.
        egui.input_mut(|input| input.events.clear());
    }
    modal.inner.or(escaped.then(|| buttons.len() - 1))
}

/// Text in the colour of a player.
pub fn colored(text: &str, color: crate::content::Color) -> RichText {
    RichText::new(text).color(super::draw::Tint::from(color))
}
