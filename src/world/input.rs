//! What a player does, and the names of the things that they can do.

use glam::I16Vec2;

use super::{Angle, Dirty, Seat, StampedInput, World};
use crate::content::{did_you_mean, limits};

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
    /// In px, in a mode that has a pointer.
    pub pointer: Option<I16Vec2>,
}

impl Input {
    pub const FIRE: u16 = 1;
    /// An axis of the stick, pushed all the way.
    pub const FULL_TILT: i8 = 127;

    /// Whether the stick is where keys can put it.
    pub fn is_digital(stick: [i8; 2]) -> bool {
        stick
            .iter()
            .all(|axis| *axis == 0 || axis.unsigned_abs() == Self::FULL_TILT.unsigned_abs())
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
                self.pressed |= bit & !self.held;
                self.held |= bit;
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
        (
            "left",
            Self::Stick {
                axis: 0,
                way: -Input::FULL_TILT,
            },
        ),
        (
            "right",
            Self::Stick {
                axis: 0,
                way: Input::FULL_TILT,
            },
        ),
        (
            "up",
            Self::Stick {
                axis: 1,
                way: -Input::FULL_TILT,
            },
        ),
        (
            "down",
            Self::Stick {
                axis: 1,
                way: Input::FULL_TILT,
            },
        ),
        ("fire", Self::Button(Input::FIRE)),
    ];

    pub fn is_held(self, input: &Input) -> bool {
        match self {
            Self::Stick { axis, way } => input.stick[axis].signum() == way.signum(),
            Self::Button(bit) => input.held & bit != 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Click {
    pub seat: Seat,
    /// In px.
    pub pos: I16Vec2,
}

/// One of the mode's actions has gone down or up.
#[derive(Clone, Copy, Debug)]
pub struct ActionChange {
    pub seat: Seat,
    /// Its index among the mode's `actions`.
    pub action: usize,
    pub is_down: bool,
}

impl World {
    /// Gives the avatars their inputs for the coming tick.
    pub fn steer_avatars(&mut self, inputs: &[StampedInput]) -> Vec<ActionChange> {
        let mut changes = Vec::new();
        for &StampedInput { seat, input, .. } in inputs {
            let input = self.allowed_part(input);
            let before = std::mem::replace(&mut self.inputs[seat.index()], input);
            self.steer(seat, &input);
            let released = (before.held | input.pressed) & !input.held;
            for action in 0..self.mode().actions.len() {
                let bit = Input::FIRE << (action + 1);
                if input.pressed & bit != 0 {
                    changes.push(ActionChange {
                        seat,
                        action,
                        is_down: true,
                    });
                }
                if released & bit != 0 {
                    changes.push(ActionChange {
                        seat,
                        action,
                        is_down: false,
                    });
                }
            }
        }
        changes
    }

    /// An input without what the mode does not have. Inputs are a client's word.
    fn allowed_part(&self, input: Input) -> Input {
        let mode = self.mode();
        let buttons = u16::MAX >> (limits::ACTIONS - mode.actions.len().min(limits::ACTIONS));
        let far_corner = (self.stage.size / super::units::PX).as_i16vec2();
        let pointer = input.pointer.filter(|_| mode.pointer);
        Input {
            held: input.held & buttons,
            pressed: input.pressed & buttons,
            pointer: pointer.map(|pos| pos.clamp(I16Vec2::ZERO, far_corner)),
            ..input
        }
    }

    /// Those of these players whose input on this tick is a click of their pointer.
    pub fn clicks(&self, inputs: &[StampedInput]) -> Vec<Click> {
        let click = |stamped: &StampedInput| {
            let input = self.inputs[stamped.seat.index()];
            let pos = input.pointer.filter(|_| input.pressed & Input::FIRE != 0)?;
            Some(Click {
                seat: stamped.seat,
                pos,
            })
        };
        inputs.iter().filter_map(click).collect()
    }

    fn steer(&mut self, seat: Seat, input: &Input) {
        if !self.exists(seat.slot()) {
            return;
        }
        let before = self.pilots[seat.index()];
        let mut pilot = before;
        self.take_input(seat, &mut pilot, input);
        if pilot == before {
            return;
        }
        self.pilots[seat.index()] = pilot;
        let aim = (pilot.aim != before.aim).then_some(pilot.aim);
        self.changes.steered.push(super::Steering {
            seat,
            stick: pilot.stick,
            aim,
            keys: (pilot.moves.keys != before.moves.keys).then_some(pilot.moves.keys),
        });
        if aim.is_some() || !Input::is_digital(pilot.stick) {
            self.mark(seat.slot(), Dirty::NUDGED);
        }
    }
    /// The stock actions and the mode's, by name.
    pub fn controls(&self) -> impl Iterator<Item = (&str, Control)> {
        let extra = self.catalog.modes[self.scene.mode]
            .actions
            .iter()
            .zip(1..16);
        Control::STOCK
            .into_iter()
            .chain(extra.map(|(action, bit)| (action.name.as_str(), Control::Button(1 << bit))))
    }

    pub fn control(&self, action: &str) -> Result<Control, String> {
        self.controls()
            .find(|(name, _)| *name == action)
            .map(|(_, control)| control)
            .ok_or_else(|| {
                let hint = did_you_mean(action, self.controls().map(|(name, _)| name));
                format!(
                    "unknown action {action:?}\n{}",
                    hint.as_deref()
                        .unwrap_or("declare it under the mode's `actions`")
                )
            })
    }
}
