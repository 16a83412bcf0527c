//! Keys, mouse and gamepads, turned into players' inputs. Keys go by their place, whatever the layout.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};
use glam::Vec2;

use super::{
    Settings,
    lang::{t, tf},
};
use crate::{
    content::Controls,
    world::{Angle, Control, Input, World},
};

/// What the window reports.
#[derive(Clone, Debug, PartialEq)]
pub enum Raw {
    /// A key by its place on a US keyboard, such as "W" or "ArrowUp", or a button such as "MouseLeft".
    Key(String, bool),
    /// How far the mouse has moved sideways, wherever the pointer is.
    Motion(f32),
    Focus(bool),
}

/// One gamepad.
#[derive(Clone, Debug, Default)]
pub struct Pad {
    pub left: Vec2,
    pub right: Vec2,
    pub held: Vec<Button>,
    pub pressed: Vec<Button>,
    /// When a way that is held counts as pressed again.
    pub repeat_at: Option<Instant>,
}

impl Pad {
    /// The buttons of the actions, in the order of their bits. Either of the first two fires.
    const ACTIONS: [Button; 8] = [
        Button::South,
        Button::RightTrigger2,
        Button::West,
        Button::North,
        Button::East,
        Button::RightTrigger,
        Button::LeftTrigger,
        Button::LeftTrigger2,
    ];
    const WAYS: [(Button, egui::Key, Vec2); 4] = [
        (Button::DPadLeft, egui::Key::ArrowLeft, Vec2::NEG_X),
        (Button::DPadRight, egui::Key::ArrowRight, Vec2::X),
        (Button::DPadUp, egui::Key::ArrowUp, Vec2::NEG_Y),
        (Button::DPadDown, egui::Key::ArrowDown, Vec2::Y),
    ];

    fn bits(buttons: &[Button]) -> u16 {
        Self::ACTIONS
            .iter()
            .enumerate()
            .filter(|(_, button)| buttons.contains(button))
            .fold(0, |bits, (index, _)| bits | 1 << index.saturating_sub(1))
    }

    /// Presses a way that is held again and again, as a keyboard does.
    pub fn repeat(&mut self, now: Instant) {
        let stick = Vec2::from(self.stick().map(f32::from));
        let held = Self::WAYS.iter().find(|(.., way)| stick.dot(*way) > 0.0).map(|(button, ..)| *button);
        let due = self.repeat_at.is_some_and(|at| now >= at);
        self.pressed.extend(held.filter(|_| due));
        let wait = Duration::from_millis(if due { 100 } else { 400 });
        self.repeat_at = held.map(|_| self.repeat_at.filter(|_| !due).unwrap_or(now + wait));
    }

    /// The stick and the cross together, in the eight ways that keys give, which cost the least traffic.
    fn stick(&self) -> [i8; 2] {
        let way = Self::WAYS
            .iter()
            .filter(|(button, ..)| self.held.contains(button))
            .fold(self.left, |sum, (.., way)| sum + *way);
        way.to_array().map(|axis| if axis.abs() > 0.4 { 127 * axis.signum() as i8 } else { 0 })
    }
}

/// Gives each device that is plugged in a place, and leaves the others' as they are, so that no player changes hands.
pub fn keep_places<T: Copy + PartialEq>(places: &mut Vec<Option<T>>, plugged: &[T]) {
    places.iter_mut().for_each(|place| _ = place.take_if(|device| !plugged.contains(device)));
    for device in plugged {
        match places.iter().position(|place| *place == Some(*device)).or(places.iter().position(Option::is_none)) {
            Some(index) => places[index] = Some(*device),
            None => places.push(Some(*device)),
        }
    }
    while places.pop_if(|place| place.is_none()).is_some() {}
}

#[derive(Default)]
pub struct Devices {
    held: BTreeSet<String>,
    /// Since the last frame.
    pub pressed: Vec<String>,
    motion: f32,
    pub unfocused: bool,
    pub pads: Vec<Pad>,
    /// The device behind each of `pads`, while it is plugged in.
    places: Vec<Option<GamepadId>>,
    gilrs: Option<Gilrs>,
}

impl Devices {
    /// With gamepads, if the system offers them.
    pub fn open() -> Self {
        Self { gilrs: Gilrs::new().ok(), ..Self::default() }
    }

    pub fn take(&mut self, raw: Raw) {
        match raw {
            Raw::Key(key, true) => self.pressed.extend(self.held.insert(key.clone()).then_some(key)),
            Raw::Key(key, false) => _ = self.held.remove(&key),
            Raw::Motion(sideways) => self.motion += sideways,
            Raw::Focus(focused) => (self.unfocused, self.held) = (!focused, BTreeSet::new()),
        }
    }

    pub fn is_held(&self, key: &str) -> bool {
        self.held.contains(key)
    }

    pub fn was_pressed(&self, key: &str) -> bool {
        self.pressed.iter().any(|pressed| pressed == key)
    }

    /// Reads the gamepads. A flick of the left stick counts as a press of the cross, for menus.
    pub fn poll_pads(&mut self) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let events: Vec<_> = std::iter::from_fn(|| gilrs.next_event()).collect();
        let plugged: Vec<GamepadId> = gilrs.gamepads().map(|(id, _)| id).collect();
        keep_places(&mut self.places, &plugged);
        self.pads.resize_with(self.places.len(), Pad::default);
        for (pad, place) in self.pads.iter_mut().zip(&self.places) {
            let Some((id, device)) = place.filter(|_| !self.unfocused).map(|id| (id, gilrs.gamepad(id))) else {
                *pad = Pad::default();
                continue;
            };
            let stick = |x: Axis, y: Axis| Vec2::new(device.value(x), -device.value(y));
            let (left, right) =
                (stick(Axis::LeftStickX, Axis::LeftStickY), stick(Axis::RightStickX, Axis::RightStickY));
            pad.pressed.extend(
                Pad::WAYS
                    .iter()
                    .filter(|(.., way)| left.dot(*way) > 0.6 && pad.left.dot(*way) <= 0.6)
                    .map(|(button, ..)| *button),
            );
            pad.pressed.extend(events.iter().filter(|event| event.id == id).filter_map(|event| {
                if let EventType::ButtonPressed(button, _) = event.event { Some(button) } else { None }
            }));
            pad.held = Pad::ACTIONS
                .into_iter()
                .chain(Pad::WAYS.map(|(button, ..)| button))
                .chain([Button::Select])
                .filter(|button| device.is_pressed(*button))
                .collect();
            (pad.left, pad.right) = (left, right);
            pad.repeat(Instant::now());
        }
    }

    /// The keys that the gamepads' presses stand for: all of them in a menu, and otherwise only Escape.
    pub fn pad_keys(&self, in_menu: bool) -> Vec<egui::Key> {
        let key = |button: &Button| match button {
            Button::Start => Some(egui::Key::Escape),
            _ if !in_menu => None,
            Button::South => Some(egui::Key::Enter),
            Button::East => Some(egui::Key::Escape),
            _ => Pad::WAYS.iter().find(|(way, ..)| way == button).map(|(_, key, _)| *key),
        };
        self.pads.iter().flat_map(|pad| &pad.pressed).filter_map(key).collect()
    }

    pub fn end_frame(&mut self) {
        (self.pressed, self.motion) = Default::default();
        self.pads.iter_mut().for_each(|pad| pad.pressed.clear());
    }

    /// What one of `players` at this machine is doing. Someone alone has the second player's keys too. The last player
    /// has the first gamepad, so that the first keeps the keyboard.
    pub fn input(&self, settings: &Settings, world: &World, reading: Reading) -> Input {
        let Reading { player, players, controls, mut aim, pointer, seconds } = reading;
        let (mut input, mut turn, mut stick) = (Input::default(), 0.0, [0_i32; 2]);
        let defaults = &world.catalog.modes[world.scene.mode].actions;
        for set in [player].into_iter().chain((players == 1).then_some(1)) {
            for (action, control) in world.controls() {
                let mut keys = settings.keys_of(
                    set,
                    action,
                    defaults.iter().find(|own| own.name == action).map(|own| own.key.as_str()),
                );
                keys.extend((action == "fire" && set == 0 && controls.takes_aim()).then_some("MouseLeft"));
                let pressed = keys.iter().any(|key| self.was_pressed(key));
                match control {
                    _ if !pressed && !keys.iter().any(|key| self.is_held(key)) => {}
                    // With no mouse to turn by, left and right turn instead of strafing.
                    Control::Stick { axis: 0, way } if set > 0 && controls == Controls::Strafe => {
                        turn += f32::from(way.signum())
                    }
                    Control::Stick { axis, way } => stick[axis] += i32::from(way),
                    Control::Button(bit) => {
                        input.pressed |= if pressed { bit } else { 0 };
                        input.held |= if keys.iter().any(|key| self.is_held(key)) { bit } else { 0 };
                    }
                }
            }
        }
        input.stick = stick.map(|axis| axis.clamp(-127, 127) as i8);
        let mut pointed = pointer.filter(|_| player == 0 && (self.motion != 0.0 || self.pads.is_empty()));
        for pad in self
            .pads
            .iter()
            .enumerate()
            .filter(|(index, _)| players - 1 - index % players == player)
            .map(|(_, pad)| pad)
        {
            (input.held, input.pressed) = (input.held | Pad::bits(&pad.held), input.pressed | Pad::bits(&pad.pressed));
            input.stick = if pad.stick() == [0, 0] { input.stick } else { pad.stick() };
            turn += if pad.right.x.abs() > 0.15 { pad.right.x } else { 0.0 };
            pointed = Some(pad.right).filter(|right| right.length() > 0.4).or(pointed);
        }
        match controls {
            Controls::Strafe => {
                aim = aim.turned(f64::from(
                    turn * 170.0 * seconds + self.motion * f32::from(player == 0) * 0.14 * settings.mouse_speed.0,
                ))
            }
            Controls::Point => {
                let walking =
                    (player > 0 && self.pads.is_empty() && input.stick != [0, 0]).then(|| Angle::of_stick(input.stick));
                aim = pointed.map(|way| Angle::of(way.as_dvec2())).or(walking).unwrap_or(aim);
            }
            _ => {}
        }
        Input { aim, ..input }
    }
}

/// Whose input is wanted, and what it depends on.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub player: usize,
    pub players: usize,
    pub controls: Controls,
    /// Their aim on the last frame.
    pub aim: Angle,
    /// From their avatar to the mouse pointer.
    pub pointer: Option<Vec2>,
    /// Since the last frame.
    pub seconds: f32,
}

/// Keys as a player knows them.
pub fn key_names(keys: &[&str]) -> String {
    let name = |key: &&str| match *key {
        "Space" => t("Space"),
        "ArrowLeft" => "⬅".to_owned(),
        "ArrowRight" => "➡".to_owned(),
        "ArrowUp" => "⬆".to_owned(),
        "ArrowDown" => "⬇".to_owned(),
        "MouseLeft" => t("Left click"),
        "MouseRight" => t("Right click"),
        _ if let Some(rest) = key.strip_prefix("Numpad") => tf("Num {1}", &[rest]),
        "ShiftLeft" | "ControlLeft" | "AltLeft" => {
            tf("Left {1}", &[&key.replace("Left", "").replace("Control", "Ctrl")])
        }
        "ShiftRight" | "ControlRight" | "AltRight" => {
            tf("Right {1}", &[&key.replace("Right", "").replace("Control", "Ctrl")])
        }
        other => other.to_owned(),
    };
    keys.iter().map(name).collect::<Vec<_>>().join(" ")
}
