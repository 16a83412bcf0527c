//! Pressing the buttons of a HUD, with the mouse, a key or a gamepad.

use egui::{Pos2, Rect};
use gilrs::Button;

use crate::{
    net::MAX_LOCAL_PLAYERS,
    view::input::Devices,
    world::{HudExtras, HudItem, Screens, Seat},
};

/// Where a button was painted.
#[derive(Clone, Debug)]
pub struct PaintedButton {
    pub name: String,
    pub rect: Rect,
}

#[derive(Default)]
pub(super) struct HudButtons {
    /// On the last frame, in the first player's view.
    pub painted: Vec<PaintedButton>,
    /// By player: the one that their gamepad has chosen.
    chosen: [Option<String>; MAX_LOCAL_PLAYERS],
    hovered: Option<String>,
}

/// One of the people at this machine.
#[derive(Clone, Copy)]
pub(super) struct Presser {
    pub seat: Seat,
    /// Which of them, from 0, and how many they are.
    pub player: usize,
    pub players: usize,
}

impl HudButtons {
    /// Returns whether the mouse is over one, and so not over the arena.
    pub fn hover(&mut self, mouse: Option<Pos2>) -> bool {
        let under_mouse = self
            .painted
            .iter()
            .rfind(|button| mouse.is_some_and(|mouse| button.rect.contains(mouse)));
        self.hovered = under_mouse.map(|button| button.name.clone());
        self.hovered.is_some()
    }

    /// Those to draw as about to be pressed, in a view that these players share.
    pub fn highlighted(&self, players: std::ops::Range<usize>) -> Vec<&str> {
        let hovered = self.hovered.iter().filter(|_| players.contains(&0));
        hovered
            .chain(self.chosen[players.clone()].iter().flatten())
            .map(String::as_str)
            .collect()
    }

    /// The button that a player presses on this frame. The keys and the mouse are the first player's.
    pub fn pressed<'a>(
        &mut self,
        presser: Presser,
        screens: &'a Screens,
        devices: &Devices,
    ) -> Option<&'a HudExtras> {
        let items = screens
            .hud(presser.seat)
            .into_values()
            .flat_map(HudItem::flatten);
        let buttons: Vec<_> = items
            .filter_map(|item| item.more.as_deref())
            .filter(|more| more.button.is_some())
            .collect();
        let chosen = &mut self.chosen[presser.player];
        let mut index = buttons.iter().position(|button| button.button == *chosen);
        let mut pressed = None;
        for pad_button in devices
            .pads_of(presser.player, presser.players)
            .flat_map(|pad| &pad.pressed)
        {
            let count = buttons.len().max(1);
            match pad_button {
                Button::RightTrigger => index = Some(index.map_or(0, |index| (index + 1) % count)),
                Button::LeftTrigger => index = Some((index.unwrap_or(0) + count - 1) % count),
                Button::LeftTrigger2 => pressed = index.and_then(|index| buttons.get(index)),
                _ => {}
            }
        }
        *chosen = index.and_then(|index| buttons.get(index)?.button.clone());

        if presser.player == 0 {
            let is_clicked = devices.was_pressed("MouseLeft");
            pressed = pressed.or(buttons.iter().find(|button| {
                let has_key_down = button
                    .key
                    .as_deref()
                    .is_some_and(|key| devices.was_pressed(key));
                has_key_down || (is_clicked && button.button == self.hovered)
            }));
        }
        pressed.copied().filter(|button| !button.disabled)
    }
}
