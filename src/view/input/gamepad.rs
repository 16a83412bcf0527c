//! Gamepads: their buttons and sticks, and which is whose.

use std::time::{Duration, Instant};

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};
use glam::Vec2;

use crate::world::Input;

/// A stick that is tilted less than this is taken to be at rest.
pub(super) const DEAD_ZONE: f32 = 0.4;
/// A stick that passes this tilt counts as a press of the d-pad, for menus.
const FLICK_TILT: f32 = 0.6;
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(100);

/// The buttons of the actions, in the order of their bits. Either of the first two fires.
const ACTION_BUTTONS: [Button; 8] = [
    Button::South,
    Button::RightTrigger2,
    Button::West,
    Button::North,
    Button::East,
    Button::RightTrigger,
    Button::LeftTrigger,
    Button::LeftTrigger2,
];

/// What is printed on the buttons of a mode's actions, on the commonest gamepads.
pub(super) const ACTION_NAMES: [&str; 6] = ["X", "Y", "B", "RB", "LB", "LT"];

/// One arm of the d-pad.
struct Direction {
    button: Button,
    /// What it stands for in a menu.
    key: egui::Key,
    vector: Vec2,
}

const DIRECTIONS: [Direction; 4] = [
    Direction {
        button: Button::DPadLeft,
        key: egui::Key::ArrowLeft,
        vector: Vec2::NEG_X,
    },
    Direction {
        button: Button::DPadRight,
        key: egui::Key::ArrowRight,
        vector: Vec2::X,
    },
    Direction {
        button: Button::DPadUp,
        key: egui::Key::ArrowUp,
        vector: Vec2::NEG_Y,
    },
    Direction {
        button: Button::DPadDown,
        key: egui::Key::ArrowDown,
        vector: Vec2::Y,
    },
];

/// The state of one gamepad.
#[derive(Clone, Debug, Default)]
pub struct Pad {
    pub left: Vec2,
    pub right: Vec2,
    pub held: Vec<Button>,
    /// Since the last frame.
    pub pressed: Vec<Button>,
    /// When a direction that is held counts as pressed again.
    pub repeat_at: Option<Instant>,
}

impl Pad {
    /// Presses a direction that is held again and again, as a keyboard does.
    pub fn repeat(&mut self, now: Instant) {
        let stick = Vec2::from(self.stick().map(f32::from));
        let Some(held) = DIRECTIONS
            .iter()
            .find(|direction| stick.dot(direction.vector) > 0.0)
        else {
            self.repeat_at = None;
            return;
        };
        match self.repeat_at {
            None => self.repeat_at = Some(now + REPEAT_DELAY),
            Some(due) if now >= due => {
                self.pressed.push(held.button);
                self.repeat_at = Some(now + REPEAT_INTERVAL);
            }
            Some(_) => {}
        }
    }

    /// The left stick and the d-pad together, in the eight directions that keys give, which cost the least traffic.
    pub(super) fn stick(&self) -> [i8; 2] {
        let held = DIRECTIONS
            .iter()
            .filter(|direction| self.held.contains(&direction.button));
        let tilt = self.left + held.map(|direction| direction.vector).sum::<Vec2>();
        tilt.to_array().map(|axis| {
            if axis.abs() > DEAD_ZONE {
                Input::FULL_TILT * axis.signum() as i8
            } else {
                0
            }
        })
    }

    fn update(&mut self, device: &gilrs::Gamepad, events: &[gilrs::Event]) {
        let stick = |x: Axis, y: Axis| Vec2::new(device.value(x), -device.value(y));
        let left = stick(Axis::LeftStickX, Axis::LeftStickY);
        for direction in &DIRECTIONS {
            if left.dot(direction.vector) > FLICK_TILT
                && self.left.dot(direction.vector) <= FLICK_TILT
            {
                self.pressed.push(direction.button);
            }
        }
        for event in events.iter().filter(|event| event.id == device.id()) {
            if let EventType::ButtonPressed(button, _) = event.event {
                self.pressed.push(button);
            }
        }
        let arrows = DIRECTIONS.map(|direction| direction.button);
        let buttons = ACTION_BUTTONS
            .into_iter()
            .chain(arrows)
            .chain([Button::Select]);
        self.held = buttons
            .filter(|button| device.is_pressed(*button))
            .collect();
        self.left = left;
        self.right = stick(Axis::RightStickX, Axis::RightStickY);
        self.repeat(Instant::now());
    }
}

/// The bits of [`Input`] that these buttons stand for.
pub(super) fn action_bits(buttons: &[Button]) -> u16 {
    let mut bits = 0;
    for (index, button) in ACTION_BUTTONS.iter().enumerate() {
        if buttons.contains(button) {
            bits |= 1 << index.saturating_sub(1);
        }
    }
    bits
}

/// The key that a button stands for in a menu.
pub(super) fn menu_key(button: Button) -> Option<egui::Key> {
    match button {
        Button::South => Some(egui::Key::Enter),
        Button::Start | Button::East => Some(egui::Key::Escape),
        _ => DIRECTIONS
            .iter()
            .find(|direction| direction.button == button)
            .map(|direction| direction.key),
    }
}

/// The system's gamepads.
pub(super) struct Gamepads {
    gilrs: Gilrs,
    /// The device behind each pad, while it is plugged in.
    places: Vec<Option<GamepadId>>,
}

impl Gamepads {
    pub fn open() -> Option<Self> {
        Some(Self {
            gilrs: Gilrs::new().ok()?,
            places: Vec::new(),
        })
    }

    /// Brings `pads` up to date. They are all at rest while another window has the focus.
    pub fn poll(&mut self, pads: &mut Vec<Pad>, has_focus: bool) {
        let events: Vec<_> = std::iter::from_fn(|| self.gilrs.next_event()).collect();
        let plugged: Vec<GamepadId> = self.gilrs.gamepads().map(|(id, _)| id).collect();
        keep_places(&mut self.places, &plugged);
        pads.resize_with(self.places.len(), Pad::default);
        for (pad, place) in pads.iter_mut().zip(&self.places) {
            match place {
                Some(id) if has_focus => pad.update(&self.gilrs.gamepad(*id), &events),
                _ => *pad = Pad::default(),
            }
        }
    }
}

/// Gives each device that is plugged in a place, and leaves the others' as they are, so that nobody's pad becomes someone else's.
pub fn keep_places<T: Copy + PartialEq>(places: &mut Vec<Option<T>>, plugged: &[T]) {
    for place in places.iter_mut() {
        place.take_if(|device| !plugged.contains(device));
    }
    for device in plugged.iter().copied().map(Some) {
        if places.contains(&device) {
            continue;
        }
        match places.iter().position(Option::is_none) {
            Some(free) => places[free] = device,
            None => places.push(device),
        }
    }
    while places.last().is_some_and(Option::is_none) {
        places.pop();
    }
}
