//! What the keys, the mouse and a gamepad do in the replay player.

use egui::{Key, Rect, Sense, Ui};
use gilrs::Button;
use glam::Vec2;

use crate::{
    view::{
        AppContext,
        lang::{key, t},
        theme::{CYAN, FAINT},
    },
    world::units::TICKS_PER_SECOND,
};

pub(super) const SKIP_TICKS: i32 = 5 * TICKS_PER_SECOND as i32;
/// In points a second.
const PAN_SPEED: f32 = 700.0;
/// The power of e by which the zoom changes: in a second of a key, and for a point of the wheel.
const ZOOM_RATE: f32 = 1.5;
const WHEEL_RATE: f32 = 0.004;
const PAN_DEAD_ZONE: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Leave,
    Pause,
    /// These two are by so many ticks. A step pauses.
    Step(i32),
    Skip(i32),
    GoTo(u32),
    Mark {
        is_next: bool,
    },
    Speed {
        is_up: bool,
    },
    Reverse,
    NextPlayer,
    NextView,
    Pan(Vec2),
    Zoom(f32),
    SpanStart,
    SpanEnd,
    /// The next of those two and `Export`, for a gamepad's one button.
    ClipStep,
    Export,
    Help,
}

/// These repeat while they are held.
const REPEATING_KEYS: [(Key, Command); 4] = [
    (Key::ArrowLeft, Command::Skip(-SKIP_TICKS)),
    (Key::ArrowRight, Command::Skip(SKIP_TICKS)),
    (Key::Comma, Command::Step(-1)),
    (Key::Period, Command::Step(1)),
];

const KEYS: [(&str, Command); 14] = [
    ("Space", Command::Pause),
    ("ArrowUp", Command::Speed { is_up: true }),
    ("ArrowDown", Command::Speed { is_up: false }),
    ("R", Command::Reverse),
    ("PageUp", Command::Mark { is_next: false }),
    ("PageDown", Command::Mark { is_next: true }),
    ("Home", Command::GoTo(0)),
    ("End", Command::GoTo(u32::MAX)),
    ("F", Command::NextPlayer),
    ("V", Command::NextView),
    ("I", Command::SpanStart),
    ("O", Command::SpanEnd),
    ("C", Command::Export),
    ("F1", Command::Help),
];

const BUTTONS: [(Button, Command); 13] = [
    (Button::South, Command::Pause),
    (Button::East, Command::Leave),
    (Button::West, Command::NextPlayer),
    (Button::North, Command::NextView),
    (Button::DPadLeft, Command::Skip(-SKIP_TICKS)),
    (Button::DPadRight, Command::Skip(SKIP_TICKS)),
    (Button::DPadUp, Command::Speed { is_up: true }),
    (Button::DPadDown, Command::Speed { is_up: false }),
    (Button::LeftTrigger, Command::Step(-1)),
    (Button::RightTrigger, Command::Step(1)),
    (Button::LeftThumb, Command::Mark { is_next: false }),
    (Button::RightThumb, Command::Mark { is_next: true }),
    (Button::Select, Command::ClipStep),
];

/// What each does, by keyboard or mouse, and by gamepad.
const HELP: [[&str; 3]; 12] = [
    [key("Pause"), key("Space"), "A"],
    [key("Skip 5 s"), "⬅ ➡", "⬅ ➡"],
    [key("Step"), ", .", "LB RB"],
    [key("Speed"), "⬆ ⬇", "⬆ ⬇"],
    [key("Backwards"), "R", "⬇"],
    [key("Marks"), "PgUp PgDn", "L3 R3"],
    [key("Next player"), "F", "X"],
    [key("View"), "V", "Y"],
    [
        key("Move the camera"),
        key("W A S D, or drag"),
        key("Right stick"),
    ],
    [key("Zoom"), key("Q E, or the wheel"), "LT RT"],
    [key("Scores"), "Tab", ""],
    [key("A clip: start, end, export"), "I O C", "Select"],
];

pub(super) fn show_help(ui: &mut Ui) {
    ui.spacing_mut().interact_size.y = 0.0;
    egui::Grid::new("replay keys")
        .spacing([18.0, 6.0])
        .show(ui, |ui| {
            for [action, keys, buttons] in HELP {
                ui.label(t(action));
                ui.colored_label(CYAN, t(keys));
                ui.colored_label(FAINT, t(buttons));
                ui.end_row();
            }
        });
}

/// `pane` is where the match is drawn.
pub(super) fn read(ui: &Ui, pane: Rect, context: &mut AppContext) -> Vec<Command> {
    let devices = &context.devices;
    let mut commands = Vec::new();
    if ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape)) {
        commands.push(Command::Leave);
    }
    for (key, command) in REPEATING_KEYS {
        commands.extend(std::iter::repeat_n(
            command,
            ui.input(|input| input.num_presses(key)),
        ));
    }
    for name in &devices.pressed {
        let bound = KEYS.iter().find(|(key, _)| key == name);
        commands.extend(bound.map(|(_, command)| *command));
    }
    for pressed in devices.pads.iter().flat_map(|pad| &pad.pressed) {
        let bound = BUTTONS.iter().find(|(button, _)| button == pressed);
        commands.extend(bound.map(|(_, command)| *command));
    }

    let axis = |less: &str, more: &str| {
        f32::from(devices.is_held(more)) - f32::from(devices.is_held(less))
    };
    let mut push = Vec2::new(axis("A", "D"), axis("W", "S"));
    let mut closer = axis("Q", "E");
    for pad in &devices.pads {
        if pad.right.length() > PAN_DEAD_ZONE {
            push += pad.right;
        }
        let is_held = |button| f32::from(pad.held.contains(&button));
        closer += is_held(Button::RightTrigger2) - is_held(Button::LeftTrigger2);
    }
    let dragged = ui
        .interact(pane, ui.id().with("arena"), Sense::DRAG)
        .drag_delta();
    let pan = push * PAN_SPEED * context.seconds - Vec2::new(dragged.x, dragged.y);
    let wheel = ui.input(|input| input.smooth_scroll_delta.y);
    let zoom = closer * ZOOM_RATE * context.seconds + wheel * WHEEL_RATE;
    commands.extend((pan != Vec2::ZERO).then_some(Command::Pan(pan)));
    commands.extend((zoom != 0.0).then_some(Command::Zoom(zoom.exp())));
    context.wishes.animating |= !commands.is_empty();
    commands
}
