//! The people at this machine. Each joins by pressing a button, and leaves by pressing it again.

use egui::Ui;

use crate::{
    content::Count,
    net::MAX_LOCAL_PLAYERS,
    view::{
        AppContext,
        input::{Controller, key_names},
        lang::tf,
        theme,
    },
};

pub(super) fn show(ui: &mut Ui, context: &mut AppContext) {
    let AppContext {
        devices, settings, ..
    } = context;
    let fire_keys = |set: usize| settings.keys_of(set, "fire", None);
    let mut guests = devices.guests(settings.player_count());
    let is_typing = ui.ctx().text_edit_focused();
    let by_key = (1..MAX_LOCAL_PLAYERS)
        .filter(|set| !is_typing && fire_keys(*set).iter().any(|key| devices.was_pressed(key)));
    let by_pad = (0..devices.pads.len())
        .filter(|pad| devices.pads[*pad].pressed.contains(&gilrs::Button::West));
    let pressed: Vec<Controller> = by_key
        .map(Controller::Keys)
        .chain(by_pad.map(Controller::Pad))
        .collect();
    for controller in &pressed {
        match guests.iter().position(|guest| guest == controller) {
            Some(index) => _ = guests.remove(index),
            None if guests.len() + 1 < MAX_LOCAL_PLAYERS => guests.push(*controller),
            None => {}
        }
    }

    let controllers = std::iter::once(Controller::Keys(0)).chain(guests.iter().copied());
    for (profile, controller) in settings
        .profiles(None)
        .iter()
        .zip(controllers)
        .filter(|_| !guests.is_empty())
    {
        let line = format!("{}: {}", profile.name, controller.describe(settings));
        ui.label(theme::colored(&line, profile.color.parse().unwrap_or_default()).size(15.0));
    }
    let join_keys: Vec<String> = (1..MAX_LOCAL_PLAYERS)
        .map(|set| key_names(&fire_keys(set)))
        .collect();
    let hint = tf(
        "Others at this machine join, or leave, by pressing {1}, or X on a gamepad.",
        &[&join_keys.join(", ")],
    );
    theme::note(ui, &hint);
    if !pressed.is_empty() {
        settings.players = Count(1 + guests.len() as u32);
        devices.set_guests(guests);
        ui.ctx().request_repaint();
    }
}
