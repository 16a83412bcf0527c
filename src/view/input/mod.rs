//! Keys, mouse and gamepads, turned into players' inputs. Keys go by their place, whatever the layout.

mod controller;
mod gamepad;

use std::collections::BTreeSet;

pub use controller::Controller;
use gamepad::Gamepads;
pub use gamepad::{Pad, keep_places};
use glam::{IVec2, Vec2};

use super::{
    Settings,
    lang::{t, tf},
};
use crate::{
    content::Controls,
    world::{Angle, Control, Input, World},
};

/// How fast keys or a stick at full tilt turn a first-person view.
const TURN_DEGREES_PER_SECOND: f32 = 170.0;
/// For each count of the mouse, at the usual mouse speed.
const TURN_DEGREES_PER_COUNT: f32 = 0.14;
/// Smaller than the usual dead zone, since turning needs a fine touch.
const TURN_DEAD_ZONE: f32 = 0.15;

/// What the window reports.
#[derive(Clone, Debug, PartialEq)]
pub enum InputEvent {
    Key {
        /// A key by its place on a US keyboard, such as "W" or "ArrowUp", or a button such as "MouseLeft".
        name: String,
        is_down: bool,
    },
    /// How far the mouse has moved sideways, wherever the pointer is.
    Motion(f32),
    /// Whether the window now has the focus.
    Focus(bool),
}

/// The state of the keyboard, the mouse and the gamepads.
#[derive(Default)]
pub struct Devices {
    held: BTreeSet<String>,
    /// Since the last frame.
    pub pressed: Vec<String>,
    /// How far the mouse has moved sideways since the last frame.
    motion: f32,
    pub unfocused: bool,
    pub pads: Vec<Pad>,
    gamepads: Option<Gamepads>,
    /// What the players after the first have joined with.
    guests: Vec<Controller>,
    /// A gamepad has been used since the last key.
    was_pad_last: bool,
}

/// Whose input is wanted, and what it depends on.
#[derive(Clone, Copy, Debug)]
pub struct InputContext {
    /// Which of the people at this machine, from 0.
    pub player: usize,
    /// How many they are.
    pub players: usize,
    pub controls: Controls,
    /// The player points the aim.
    pub takes_aim: bool,
    /// The left mouse button fires.
    pub mouse_fires: bool,
    /// Their aim on the last frame.
    pub aim: Angle,
    /// From their avatar to the mouse pointer.
    pub pointer: Option<Vec2>,
    /// Since the last frame.
    pub seconds: f32,
}

/// What one player's devices add up to.
#[derive(Default)]
struct Intent {
    held: u16,
    pressed: u16,
    stick: IVec2,
    /// Clockwise, where 1 is the full rate.
    turn: f32,
    /// The direction that the mouse or the right stick points in.
    pointing: Option<Vec2>,
}

impl Devices {
    /// With gamepads, if the system offers them.
    pub fn open() -> Self {
        Self {
            gamepads: Gamepads::open(),
            ..Self::default()
        }
    }

    pub fn handle_event(&mut self, event: InputEvent) {
        match event {
            InputEvent::Key {
                name,
                is_down: true,
            } => {
                // A key that is held repeats, which is not a new press.
                if self.held.insert(name.clone()) {
                    self.pressed.push(name);
                }
            }
            InputEvent::Key {
                name,
                is_down: false,
            } => {
                self.held.remove(&name);
            }
            InputEvent::Motion(sideways) => self.motion += sideways,
            InputEvent::Focus(has_focus) => {
                self.unfocused = !has_focus;
                self.held.clear();
            }
        }
    }

    pub fn is_held(&self, key: &str) -> bool {
        self.held.contains(key)
    }

    pub fn was_pressed(&self, key: &str) -> bool {
        self.pressed.iter().any(|pressed| pressed == key)
    }

    /// With a gamepad about, a mouse that lies still does not hold the aim or the pointer.
    pub fn mouse_points(&self) -> bool {
        self.motion != 0.0 || self.pads.is_empty() || self.was_pressed("MouseLeft")
    }

    pub fn poll_pads(&mut self) {
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(&mut self.pads, !self.unfocused);
        }
    }

    /// The keys that the gamepads' presses stand for: all of them in a menu, and otherwise only Start's.
    pub fn pad_keys(&self, in_menu: bool) -> Vec<egui::Key> {
        let pressed = self.pads.iter().flat_map(|pad| &pad.pressed).copied();
        pressed
            .filter(|button| in_menu || *button == gilrs::Button::Start)
            .filter_map(gamepad::menu_key)
            .collect()
    }

    pub fn end_frame(&mut self) {
        if !self.pressed.is_empty() {
            self.was_pad_last = false;
        } else if self.pads.iter().any(|pad| !pad.pressed.is_empty()) {
            self.was_pad_last = true;
        }
        self.pressed.clear();
        self.motion = 0.0;
        for pad in &mut self.pads {
            pad.pressed.clear();
        }
    }

    /// What one of the players at this machine is doing.
    pub fn input(&self, settings: &Settings, world: &World, context: InputContext) -> Input {
        let has_mouse = context.player == 0;
        let mut intent = Intent::default();
        if let Some(key_set) = self.key_set_of(context.player, context.players) {
            self.read_keys(&mut intent, settings, world, key_set, context);
        }
        // Someone alone has the second player's keys too.
        if context.players == 1 {
            self.read_keys(&mut intent, settings, world, 1, context);
        }

        if has_mouse && self.mouse_points() {
            intent.pointing = context.pointer;
        }
        for pad in self.pads_of(context.player, context.players) {
            intent.add_pad(pad);
        }
        let full_tilt = i32::from(Input::FULL_TILT);
        let stick = intent
            .stick
            .to_array()
            .map(|axis| axis.clamp(-full_tilt, full_tilt) as i8);
        let aim = match (context.controls, intent.pointing) {
            (Controls::Strafe, _) => {
                let mut degrees = intent.turn * TURN_DEGREES_PER_SECOND * context.seconds;
                if has_mouse {
                    degrees += self.motion * TURN_DEGREES_PER_COUNT * settings.mouse_speed.0;
                }
                context.aim.turned(f64::from(degrees))
            }
            _ if !context.takes_aim => context.aim,
            (_, Some(direction)) => Angle::of(direction.as_dvec2()),
            // Someone with nothing to point with aims where they walk.
            (_, None) if !has_mouse && self.pads.is_empty() && stick != [0, 0] => {
                Angle::of_stick(stick)
            }
            _ => context.aim,
        };
        Input {
            held: intent.held,
            pressed: intent.pressed,
            stick,
            aim,
            pointer: None,
        }
    }

    /// Adds the keys that the settings give to player `key_set`.
    fn read_keys(
        &self,
        intent: &mut Intent,
        settings: &Settings,
        world: &World,
        key_set: usize,
        context: InputContext,
    ) {
        for (action, control) in world.controls() {
            let mut keys = settings.keys_of(key_set, action, Some(world.mode()));
            if action == "fire" && key_set == 0 && context.mouse_fires {
                keys.push("MouseLeft");
            }
            let was_pressed = keys.iter().any(|key| self.was_pressed(key));
            let is_held = keys.iter().any(|key| self.is_held(key));
            if !was_pressed && !is_held {
                continue;
            }
            match control {
                // With no mouse to turn by, left and right turn instead of strafing.
                Control::Stick { axis: 0, way }
                    if key_set > 0 && context.controls == Controls::Strafe =>
                {
                    intent.turn += f32::from(way.signum());
                }
                Control::Stick { axis, way } => intent.stick[axis] += i32::from(way),
                Control::Button(bit) => {
                    if was_pressed {
                        intent.pressed |= bit;
                    }
                    if is_held {
                        intent.held |= bit;
                    }
                }
            }
        }
    }
}

impl Intent {
    fn add_pad(&mut self, pad: &Pad) {
        self.held |= gamepad::action_bits(&pad.held);
        self.pressed |= gamepad::action_bits(&pad.pressed);
        if pad.stick() != [0, 0] {
            self.stick = IVec2::from(pad.stick().map(i32::from));
        }
        if pad.right.x.abs() > TURN_DEAD_ZONE {
            self.turn += pad.right.x;
        }
        if pad.right.length() > gamepad::DEAD_ZONE {
            self.pointing = Some(pad.right);
        }
    }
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
        "ShiftLeft" | "ControlLeft" | "AltLeft" => tf(
            "Left {1}",
            &[&key.replace("Left", "").replace("Control", "Ctrl")],
        ),
        "ShiftRight" | "ControlRight" | "AltRight" => tf(
            "Right {1}",
            &[&key.replace("Right", "").replace("Control", "Ctrl")],
        ),
        other => other.to_owned(),
    };
    keys.iter().map(name).collect::<Vec<_>>().join(" ")
}
