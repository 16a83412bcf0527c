//! What the menus and the shortcuts can ask for. The editor carries these out in `app/actions.rs`.

use std::path::PathBuf;

use bicho::view::lang::key;
use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    New,
    Browse,
    Open(PathBuf),
    Save,
    SaveAs,
    Campaign,
    Export,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Playtest,
    Host,
}

impl Command {
    /// Whether it would lose unsaved work.
    pub fn closes_level(&self) -> bool {
        matches!(self, Self::New | Self::Open(_) | Self::Quit)
    }
}

pub struct Menu {
    pub title: &'static str,
    pub entries: &'static [MenuEntry],
    /// Its shortcuts belong to a text field while one has the focus.
    pub yields_to_typing: bool,
}

pub struct MenuEntry {
    pub label: &'static str,
    pub command: Command,
    pub shortcut: KeyboardShortcut,
}

const fn entry(label: &'static str, command: Command, modifiers: Modifiers, key: Key) -> MenuEntry {
    MenuEntry {
        label,
        command,
        shortcut: KeyboardShortcut::new(modifiers, key),
    }
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

const FILE: &[MenuEntry] = &[
    entry(key("New"), Command::New, CTRL, Key::N),
    entry(key("Open…"), Command::Browse, CTRL, Key::O),
    entry(key("Save"), Command::Save, CTRL, Key::S),
    entry(key("Save as…"), Command::SaveAs, CTRL_SHIFT, Key::S),
    entry(key("Campaign order…"), Command::Campaign, CTRL, Key::K),
    entry(key("Export the mod"), Command::Export, CTRL, Key::E),
    entry(key("Quit"), Command::Quit, CTRL, Key::Q),
];
const EDIT: &[MenuEntry] = &[
    entry(key("Undo"), Command::Undo, CTRL, Key::Z),
    entry(key("Redo"), Command::Redo, CTRL_SHIFT, Key::Z),
    entry(key("Cut"), Command::Cut, CTRL, Key::X),
    entry(key("Copy"), Command::Copy, CTRL, Key::C),
    entry(key("Paste"), Command::Paste, CTRL, Key::V),
    entry(key("Duplicate"), Command::Duplicate, CTRL, Key::D),
    entry(key("Delete"), Command::Delete, Modifiers::NONE, Key::Delete),
    entry(key("Select all"), Command::SelectAll, CTRL, Key::A),
];
const PLAY: &[MenuEntry] = &[
    entry(key("Playtest"), Command::Playtest, Modifiers::NONE, Key::F5),
    entry(
        key("Host this level"),
        Command::Host,
        Modifiers::NONE,
        Key::F6,
    ),
];

pub const MENUS: [Menu; 3] = [
    Menu {
        title: key("File"),
        entries: FILE,
        yields_to_typing: false,
    },
    Menu {
        title: key("Edit"),
        entries: EDIT,
        yields_to_typing: true,
    },
    Menu {
        title: key("Play"),
        entries: PLAY,
        yields_to_typing: false,
    },
];
