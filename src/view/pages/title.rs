//! The opening and a campaign's ending: the title over shimmering water.

use egui::{Color32, Rect, RichText, Ui, vec2};

use crate::view::{
    AppContext,
    draw::{Shape, Tint},
    lang::t,
    theme,
};

/// Draws the water, and the title fading in `height` of the way down the window, with its reflection if it is `mirrored`.
fn scene(ui: &Ui, kit: &mut AppContext, seconds: &mut f32, height: f32, mirrored: bool) {
    *seconds += kit.seconds;
    kit.wishes.animating |= *seconds < 10.0;
    let (window, atlas) = (ui.ctx().content_rect(), &kit.canvas.atlas);
    let (logo, shown) = (atlas.image(atlas.stock("logo"), 760.0), (*seconds / 1.2).min(1.0));
    let rect = Rect::from_center_size(
        window.center_top() + vec2(0.0, window.height() * height + 20.0 * (1.0 - shown)),
        logo.size().unwrap_or_default(),
    );
    let tint = logo.image_options().tint;
    logo.clone().tint(tint.gamma_multiply(shown)).paint_at(ui, rect);
    let uv = logo.image_options().uv;
    for slice in (0..48).filter(|_| mirrored) {
        let (from, to) = (slice as f32 / 48.0, (slice + 1) as f32 / 48.0);
        let sway = (*seconds * 3.0 + from * 26.0).sin() * (3.0 + 12.0 * from);
        let top = window.top() + window.height() * 0.58 + from * rect.height();
        let part =
            Rect::from_x_y_ranges(uv.x_range(), uv.bottom() - from * uv.height()..=uv.bottom() - to * uv.height());
        let strip = Rect::from_min_size(egui::pos2(rect.left() + sway, top), vec2(rect.width(), rect.height() / 48.0));
        ui.painter().image(atlas.texture, strip, part, tint.gamma_multiply(shown * 0.3 * (1.0 - from)));
    }
    kit.canvas.cover(window, Shape::Water(*seconds % 64.0), Tint::WHITE.darkened((*seconds * 2.0).min(1.0)));
}

/// Returns whether it is over, or has been skipped.
pub(super) fn opening(ui: &Ui, kit: &mut AppContext, seconds: &mut f32) -> bool {
    scene(ui, kit, seconds, 0.4, true);
    *seconds > 2.6 || !kit.devices.pressed.is_empty() || kit.devices.pads.iter().any(|pad| !pad.pressed.is_empty())
}

/// Returns whether the player has had enough of it.
pub(super) fn ending(ui: &mut Ui, kit: &mut AppContext, title: &str, words: &str, seconds: &mut f32) -> bool {
    scene(ui, kit, seconds, 0.16, false);
    let window = ui.ctx().content_rect();
    let rect = Rect::from_center_size(window.center() + vec2(0.0, 70.0), vec2(640.0, 360.0));
    let pane = |ui: &mut Ui| {
        theme::heading(ui, title);
        ui.label(RichText::new(words).size(21.0).color(Color32::WHITE));
        ui.add_space(10.0);
        theme::first(theme::button(ui, &t("Main menu"))).clicked() && *seconds > 1.0
    };
    ui.scope_builder(egui::UiBuilder::new().max_rect(rect), |ui| {
        theme::pane().show(ui, |ui| ui.vertical_centered(pane).inner).inner
    })
    .inner
}
