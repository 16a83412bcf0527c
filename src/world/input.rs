//! What a player does, and the names of the things that they can do.

use super::{Angle, World};
use crate::content::did_you_mean;

/// What a player does on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Input {
    /// Bit 0 is fire; the rest are the mode's actions in order.
    pub held: u16,
    /// The actions that went down on this tick, even if they are up again.
    pub pressed: u16,
    /// Each from -127 to 127.
    pub stick: [i8; 2],
    pub aim: Angle,
}

impl Input {
    pub const FIRE: u16 = 1;

    /// Whether the stick is where keys can put it.
    pub fn is_digital(stick: [i8; 2]) -> bool {
        stick.iter().all(|axis| matches!(axis, -127 | 0 | 127))
    }

    /// The same, a tick later, with nothing touched.
    pub fn continued(self) -> Self {
        Self { pressed: 0, ..self }
    }

    /// Pushes an action down or lets it go.
    pub fn set(&mut self, control: Control, down: bool) {
        match control {
            Control::Stick { axis, way } if down => self.stick[axis] = way,
            Control::Stick { axis, .. } if control.is_held(self) => self.stick[axis] = 0,
            Control::Stick { .. } => {}
            Control::Button(bit) if down => {
                (self.pressed, self.held) = (self.pressed | bit & !self.held, self.held | bit)
            }
            Control::Button(bit) => self.held &= !bit,
        }
    }

    /// A fresh press that lasts for this tick.
    pub fn tap(&mut self, control: Control) {
        match control {
            Control::Button(bit) => self.pressed |= bit,
            Control::Stick { .. } => self.set(control, true),
        }
    }
}

/// Where an action lies in an [`Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Stick { axis: usize, way: i8 },
    Button(u16),
}

impl Control {
    pub const STOCK: [(&str, Self); 5] = [
        ("left", Self::Stick { axis: 0, way: -127 }),
        ("right", Self::Stick { axis: 0, way: 127 }),
        ("up", Self::Stick { axis: 1, way: -127 }),
        ("down", Self::Stick { axis: 1, way: 127 }),
        ("fire", Self::Button(Input::FIRE)),
    ];

    pub fn is_held(self, input: &Input) -> bool {
        match self {
            Self::Stick { axis, way } => input.stick[axis].signum() == way.signum(),
            Self::Button(bit) => input.held & bit != 0,
        }
    }
}

impl World {
    /// The stock actions and the mode's, by name.
    pub fn controls(&self) -> impl Iterator<Item = (&str, Control)> {
        let extra = self.catalog.modes[self.scene.mode].actions.iter().zip(1..16);
        Control::STOCK.into_iter().chain(extra.map(|(action, bit)| (action.name.as_str(), Control::Button(1 << bit))))
    }

    pub fn control(&self, action: &str) -> Result<Control, String> {
        self.controls().find(|(name, _)| *name == action).map(|(_, control)| control).ok_or_else(|| {
            let hint = did_you_mean(action, self.controls().map(|(name, _)| name));
            format!("unknown action {action:?}\n{}", hint.as_deref().unwrap_or("declare it under the mode's `actions`"))
        })
    }
}
