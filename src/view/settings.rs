//! What the player has chosen.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::draw::Comfort;
use crate::{
    content::{Color, Count, Mode, Num, Share, limits},
    game::Plan,
    net::{DEFAULT_PORT, MAX_LOCAL_PLAYERS, message::Profile},
    runtime::{
        Stored,
        merge::{self, Merge},
    },
    script::Skill,
};

/// The keys of each action, by its name.
pub type Bindings = BTreeMap<String, Vec<String>>;

/// `settings.ron`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub name: String,
    pub icon: String,
    pub color: String,
    /// These two are looks that medals have unlocked, or empty.
    pub trail: String,
    pub beam: String,
    /// Of the bots in a game that this window starts.
    pub skill: Skill,
    pub mode: String,
    pub address: String,
    pub port: u16,
    /// People at this machine.
    pub players: Count<4>,
    /// For invites. With none, iroh's public ones.
    pub relay: String,
    /// Those of others' invites that the player has agreed to use.
    pub known_relays: BTreeSet<String>,
    pub favourites: Vec<String>,
    pub recent: Vec<String>,
    /// The installed mods that are switched off.
    pub disabled_mods: BTreeSet<String>,
    pub language: String,
    pub effects_volume: Share,
    pub music_volume: Share,
    pub full_screen: bool,
    /// Frames a second. With 0, the screen's own rate.
    pub frame_cap: Count<1000>,
    pub ui_scale: Num<0, 2>,
    pub reduce_shake: bool,
    pub reduce_flashes: bool,
    pub mouse_speed: Num<0, 10>,
    /// Whether matches are kept as replays, and whether a best run is shown beside a new one.
    pub record: bool,
    pub ghosts: bool,
    /// For each player, the actions that they have given other keys.
    pub keys: Vec<Bindings>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Bicho".into(),
            icon: "base:icon_cross".into(),
            color: "red".into(),
            trail: String::new(),
            beam: String::new(),
            skill: Skill::default(),
            mode: Plan::DEFAULT_MODE.into(),
            address: String::new(),
            port: DEFAULT_PORT,
            players: Count(1),
            relay: String::new(),
            known_relays: BTreeSet::new(),
            favourites: Vec::new(),
            recent: Vec::new(),
            disabled_mods: BTreeSet::new(),
            language: "en".into(),
            effects_volume: Num(0.8),
            music_volume: Num(0.6),
            full_screen: false,
            frame_cap: Count(0),
            ui_scale: Num(1.0),
            reduce_shake: false,
            reduce_flashes: false,
            mouse_speed: Num(1.0),
            record: true,
            ghosts: true,
            keys: Vec::new(),
        }
    }
}

impl Stored for Settings {
    const TITLE: &str = "Settings";
}

impl Merge for Settings {
    fn merge(base: &Self, ours: &Self, theirs: &Self) -> Self {
        let keys_of_player = |player: usize| {
            let [base, ours, theirs] =
                [base, ours, theirs].map(|side| side.keys.get(player).cloned().unwrap_or_default());
            merge::map(&base, &ours, &theirs, |own, _| own.clone())
        };
        let keys = if theirs.keys == base.keys {
            ours.keys.clone()
        } else {
            (0..ours.keys.len().max(theirs.keys.len()))
                .map(keys_of_player)
                .collect()
        };
        Self {
            name: merge::value(&base.name, &ours.name, &theirs.name),
            icon: merge::value(&base.icon, &ours.icon, &theirs.icon),
            color: merge::value(&base.color, &ours.color, &theirs.color),
            trail: merge::value(&base.trail, &ours.trail, &theirs.trail),
            beam: merge::value(&base.beam, &ours.beam, &theirs.beam),
            skill: merge::value(&base.skill, &ours.skill, &theirs.skill),
            mode: merge::value(&base.mode, &ours.mode, &theirs.mode),
            address: merge::value(&base.address, &ours.address, &theirs.address),
            port: merge::value(&base.port, &ours.port, &theirs.port),
            players: merge::value(&base.players, &ours.players, &theirs.players),
            language: merge::value(&base.language, &ours.language, &theirs.language),
            effects_volume: merge::value(
                &base.effects_volume,
                &ours.effects_volume,
                &theirs.effects_volume,
            ),
            music_volume: merge::value(
                &base.music_volume,
                &ours.music_volume,
                &theirs.music_volume,
            ),
            full_screen: merge::value(&base.full_screen, &ours.full_screen, &theirs.full_screen),
            frame_cap: merge::value(&base.frame_cap, &ours.frame_cap, &theirs.frame_cap),
            ui_scale: merge::value(&base.ui_scale, &ours.ui_scale, &theirs.ui_scale),
            reduce_shake: merge::value(
                &base.reduce_shake,
                &ours.reduce_shake,
                &theirs.reduce_shake,
            ),
            reduce_flashes: merge::value(
                &base.reduce_flashes,
                &ours.reduce_flashes,
                &theirs.reduce_flashes,
            ),
            mouse_speed: merge::value(&base.mouse_speed, &ours.mouse_speed, &theirs.mouse_speed),
            record: merge::value(&base.record, &ours.record, &theirs.record),
            ghosts: merge::value(&base.ghosts, &ours.ghosts, &theirs.ghosts),
            relay: merge::value(&base.relay, &ours.relay, &theirs.relay),
            known_relays: merge::set(&base.known_relays, &ours.known_relays, &theirs.known_relays),
            favourites: merge::list(&base.favourites, &ours.favourites, &theirs.favourites),
            recent: merge::list(&base.recent, &ours.recent, &theirs.recent),
            disabled_mods: merge::set(
                &base.disabled_mods,
                &ours.disabled_mods,
                &theirs.disabled_mods,
            ),
            keys,
        }
    }
}

impl Settings {
    pub const FILE: &str = "settings.ron";
    /// How many of the named colours, from the first, players choose from.
    pub const PLAYER_COLORS: usize = 8;

    pub fn comfort(&self) -> Comfort {
        Comfort {
            no_shake: self.reduce_shake,
            no_flashes: self.reduce_flashes,
        }
    }

    pub fn player_count(&self) -> usize {
        (self.players.0 as usize).clamp(1, MAX_LOCAL_PLAYERS)
    }

    /// The people at this machine. Those after the first take the next colours.
    pub fn profiles(&self, name: Option<&str>) -> Vec<Profile> {
        let name = name.unwrap_or(&self.name);
        let first = Color::NAMED
            .iter()
            .position(|(color, _)| *color == self.color)
            .unwrap_or(0);
        let profile = |index: usize| Profile {
            name: if index == 0 {
                name.to_owned()
            } else {
                format!("{name} {}", index + 1)
            },
            color: Color::NAMED[(first + index) % Self::PLAYER_COLORS].0.into(),
            icon: self.icon.clone(),
            trail: self.trail.clone(),
            beam: self.beam.clone(),
        };
        (0..self.player_count()).map(profile).collect()
    }

    /// The keys of a player's action: their own choice, or else the usual ones. For the first player the `mode` names
    /// those of its own actions.
    pub fn keys_of<'a>(
        &'a self,
        player: usize,
        action: &str,
        mode: Option<&'a Mode>,
    ) -> Vec<&'a str> {
        const STOCK: [[&str; 5]; MAX_LOCAL_PLAYERS] = [
            ["A", "D", "W", "S", "Space"],
            [
                "ArrowLeft",
                "ArrowRight",
                "ArrowUp",
                "ArrowDown",
                "ControlRight",
            ],
            ["J", "L", "I", "K", "H"],
            ["Numpad4", "Numpad6", "Numpad8", "Numpad5", "Numpad0"],
        ];
        /// For a mode's actions in turn, for the players after the first.
        const ACTIONS: [[&str; limits::ACTIONS]; MAX_LOCAL_PLAYERS - 1] = [
            [
                "ShiftRight",
                "Slash",
                "Period",
                "Comma",
                "AltRight",
                "Quote",
                "Semicolon",
                "BracketRight",
                "BracketLeft",
                "Delete",
                "End",
                "PageDown",
                "Insert",
                "Home",
                "PageUp",
            ],
            [
                "U", "O", "Y", "P", "M", "B", "G", "T", "V", "8", "9", "7", "0", "Minus", "Equal",
            ],
            [
                "Numpad7",
                "Numpad9",
                "Numpad1",
                "Numpad2",
                "Numpad3",
                "NumpadDecimal",
                "NumpadAdd",
                "NumpadSubtract",
                "NumpadMultiply",
                "NumpadDivide",
                "F6",
                "F7",
                "F8",
                "F10",
                "F12",
            ],
        ];
        let actions = mode.iter().flat_map(|mode| &mode.actions);
        let usual = actions
            .enumerate()
            .find(|(_, own)| own.name == action)
            .and_then(|(index, own)| match player.checked_sub(1) {
                Some(later) => ACTIONS.get(later)?.get(index).copied(),
                None => Some(own.key.as_str()),
            });
        let stock = crate::world::Control::STOCK
            .iter()
            .position(|(name, _)| *name == action)
            .map(|index| STOCK[player % MAX_LOCAL_PLAYERS][index]);
        match self
            .keys
            .get(player)
            .and_then(|bindings| bindings.get(action))
        {
            Some(keys) => keys.iter().map(String::as_str).collect(),
            None => stock.or(usual).into_iter().collect(),
        }
    }
}
