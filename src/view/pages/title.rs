//! The opening and a campaign's ending: the title over shimmering water.

use egui::{Color32, Rect, RichText, Ui, vec2};

use crate::view::{
    AppContext,
    draw::{Fill, Tint},
    game::CampaignEnding,
    lang::t,
    theme,
};

/// Draws the water, and the title fading in `height` of the way down the window. Returns the title and where it is.
fn scene(
    ui: &Ui,
    context: &mut AppContext,
    seconds: f32,
    height: f32,
) -> (egui::Image<'static>, Rect) {
    const FADE_SECONDS: f32 = 1.2;
    const STILL_AFTER_SECONDS: f32 = 10.0;
    /// The water's waves repeat after this long.
    const WATER_PERIOD: f32 = 64.0;
    context.wishes.animating |= seconds < STILL_AFTER_SECONDS;
    let window = ui.ctx().content_rect();
    let atlas = &context.canvas.atlas;
    let opacity = (seconds / FADE_SECONDS).min(1.0);
    let logo = atlas.image(atlas.stock("logo"), 760.0);
    let tint = logo.image_options().tint.gamma_multiply(opacity);
    let logo = logo.tint(tint);
    let centre = window.center_top() + vec2(0.0, window.height() * height + 20.0 * (1.0 - opacity));
    let rect = Rect::from_center_size(centre, logo.size().unwrap_or_default());
    logo.paint_at(ui, rect);
    let brightness = (seconds * 2.0).min(1.0);
    context.canvas.cover(
        window,
        Fill::Water(seconds % WATER_PERIOD),
        Tint::WHITE.darkened(brightness),
    );
    (logo, rect)
}

/// Draws the title upside down on the water, as thin slices that sway and fade with depth.
fn reflection(ui: &Ui, texture: egui::TextureId, logo: &egui::Image, rect: Rect, seconds: f32) {
    const SLICES: u8 = 48;
    let window = ui.ctx().content_rect();
    let shore = window.top() + window.height() * 0.58;
    let uv = logo.image_options().uv;
    let thickness = 1.0 / f32::from(SLICES);
    for slice in 0..SLICES {
        let depth = f32::from(slice) * thickness;
        let sway = (seconds * 3.0 + depth * 26.0).sin() * (3.0 + 12.0 * depth);
        let source_y = uv.bottom() - depth * uv.height();
        let source =
            Rect::from_x_y_ranges(uv.x_range(), source_y..=source_y - thickness * uv.height());
        let corner = egui::pos2(rect.left() + sway, shore + depth * rect.height());
        let target = Rect::from_min_size(corner, vec2(rect.width(), rect.height() * thickness));
        let tint = logo
            .image_options()
            .tint
            .gamma_multiply(0.3 * (1.0 - depth));
        ui.painter().image(texture, target, source, tint);
    }
}

/// Returns whether it is over, or has been skipped.
pub(super) fn opening(ui: &Ui, context: &mut AppContext, seconds_shown: &mut f32) -> bool {
    const LENGTH_SECONDS: f32 = 2.6;
    *seconds_shown += context.seconds;
    let (logo, rect) = scene(ui, context, *seconds_shown, 0.4);
    reflection(
        ui,
        context.canvas.atlas.texture,
        &logo,
        rect,
        *seconds_shown,
    );
    let devices = &context.devices;
    let is_skipped =
        !devices.pressed.is_empty() || devices.pads.iter().any(|pad| !pad.pressed.is_empty());
    is_skipped || *seconds_shown > LENGTH_SECONDS
}

/// Returns whether the player has dismissed it.
pub(super) fn ending(
    ui: &mut Ui,
    context: &mut AppContext,
    ending: &CampaignEnding,
    seconds_shown: &mut f32,
) -> bool {
    /// A player who is still firing must not dismiss it unseen.
    const MIN_SECONDS: f32 = 1.0;
    *seconds_shown += context.seconds;
    _ = scene(ui, context, *seconds_shown, 0.16);
    let rect = Rect::from_center_size(
        ui.ctx().content_rect().center() + vec2(0.0, 70.0),
        vec2(640.0, 360.0),
    );
    let mut clicked = false;
    let contents = |ui: &mut Ui| {
        theme::heading(ui, &ending.title);
        ui.label(
            RichText::new(&ending.words)
                .size(21.0)
                .color(Color32::WHITE),
        );
        ui.add_space(10.0);
        clicked = theme::first(theme::button(ui, &t("Main menu"))).clicked();
    };
    ui.scope_builder(egui::UiBuilder::new().max_rect(rect), |ui| {
        theme::pane().show(ui, |ui| ui.vertical_centered(contents))
    });
    clicked && *seconds_shown > MIN_SECONDS
}
