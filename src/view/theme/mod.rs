//! The look of the UI.

mod fonts;
mod medal;
mod widgets;

use egui::{
    Color32, Context, CornerRadius, FontId, Frame, Margin, RichText, Shadow, Stroke, TextStyle, Ui,
    vec2,
};
pub(super) use fonts::Fallbacks;
pub use widgets::*;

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
    for names in fonts.families.values_mut() {
        names.retain(|name| name != ICON_FONT);
    }
    egui.set_fonts(fonts);
    egui.set_theme(egui::Theme::Dark);
    egui.options_mut(|options| options.zoom_with_keyboard = false);
    egui.all_styles_mut(|style| {
        set_sizes(style);
        set_colors(&mut style.visuals);
    });
    egui
}

fn set_sizes(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(14.0)),
        (TextStyle::Body, FontId::proportional(18.0)),
        (TextStyle::Button, FontId::proportional(18.0)),
        (TextStyle::Heading, FontId::proportional(32.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(10.0, 8.0);
    spacing.button_padding = vec2(14.0, 5.0);
    spacing.interact_size = vec2(40.0, 30.0);
    spacing.icon_width = 20.0;
    spacing.icon_width_inner = 12.0;
    spacing.scroll = egui::style::ScrollStyle::thin();
    spacing.scroll.foreground_color = true;
    spacing.scroll.dormant_handle_opacity = 0.5;
}

fn set_colors(visuals: &mut egui::Visuals) {
    const UNLIT: Color32 = Color32::from_rgb(26, 28, 70);
    const LIT: Color32 = Color32::from_rgb(44, 52, 120);
    visuals.panel_fill = NIGHT;
    visuals.window_fill = NIGHT;
    visuals.extreme_bg_color = Color32::from_rgb(5, 5, 20);
    visuals.window_stroke = Stroke::new(1.0, EDGE);
    visuals.weak_text_color = Some(FAINT);
    visuals.slider_trailing_fill = true;
    visuals.selection.bg_fill = Color32::from_rgb(120, 40, 120);
    visuals.selection.stroke = Stroke::new(1.5, Color32::WHITE);
    let widgets = &mut visuals.widgets;
    for (state, fill, edge) in [
        (&mut widgets.inactive, UNLIT, EDGE),
        (&mut widgets.hovered, LIT, CYAN),
        (&mut widgets.active, LIT, GOLD),
        (&mut widgets.open, LIT, CYAN),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::new(1.5, edge);
        state.fg_stroke = Stroke::new(1.5, TEXT);
        state.expansion = 0.0;
        state.corner_radius = CornerRadius::same(7);
    }
    widgets.active.fg_stroke.color = GOLD;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = EDGE;
}
/// A dark pane with a neon edge.
pub fn pane() -> Frame {
    let glow = Shadow {
        offset: [0, 0],
        blur: 26,
        spread: 0,
        color: Color32::from_rgba_premultiplied(30, 50, 120, 60),
    };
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
    Frame::new()
        .fill(Color32::from_black_alpha(210))
        .corner_radius(4)
        .inner_margin(vec2(5.0, 1.0))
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

/// Text in the colour of a player.
pub fn colored(text: &str, color: crate::content::Color) -> RichText {
    RichText::new(text).color(super::draw::Tint::from(color))
}
