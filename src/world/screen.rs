//! What scripts put on a player's screen: HUD items, a menu, music and lines of chat. Clients get them as data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CameraRig, HudItem, PlacementPreview, Seat};
use crate::content::{Id, Names, Picture, Sound};

/// A template such as `{1} wins` and its arguments. Each client translates it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Text {
    pub template: String,
    pub args: Vec<Arg>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arg {
    /// Shown as it is.
    Plain(String),
    /// A template of its own, with plain arguments.
    Phrase(String, Vec<String>),
}

impl Text {
    /// A filled-in text stops growing here, in bytes.
    const LONGEST: usize = Self::MAX_BYTES;

    /// The most that a script may put in one, which is enough for nine arguments of the greatest length.
    pub const MAX_BYTES: usize = 5000;

    /// The bytes of its template and all its arguments.
    pub fn bytes(&self) -> usize {
        let bytes_of = |arg: &Arg| match arg {
            Arg::Plain(text) => text.len(),
            Arg::Phrase(template, args) => {
                template.len() + args.iter().map(String::len).sum::<usize>()
            }
        };
        self.template.len() + self.args.iter().map(bytes_of).sum::<usize>()
    }

    pub fn new(template: &str, args: &[&str]) -> Self {
        Self {
            template: template.to_owned(),
            args: args
                .iter()
                .map(|arg| Arg::Plain((*arg).to_owned()))
                .collect(),
        }
    }

    /// Fills in the template. Braces in an argument stay as they are.
    pub fn render(&self, translations: Option<&BTreeMap<String, String>>) -> String {
        let fill = |template: &str, args: &[String]| {
            let template = translations
                .and_then(|known| known.get(template))
                .map_or(template, String::as_str);
            let mut pieces = template.split('{');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let numbered = piece.split_once('}');
                match numbered.and_then(|(number, rest)| {
                    Some((
                        args.get(number.parse::<usize>().ok()?.checked_sub(1)?)?,
                        rest,
                    ))
                }) {
                    Some(_) if text.len() > Self::LONGEST => break,
                    Some((arg, rest)) => text.extend([arg, rest]),
                    None => text.extend(["{", piece]),
                }
            }
            text.truncate(text.floor_char_boundary(Self::LONGEST));
            text
        };
        let arg = |arg: &Arg| match arg {
            Arg::Plain(text) => text.clone(),
            Arg::Phrase(template, args) => fill(template, args),
        };
        fill(
            &self.template,
            &self.args.iter().map(arg).collect::<Vec<_>>(),
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuItem {
    pub id: String,
    pub label: Text,
    pub detail: Option<Text>,
    pub icon: Option<Picture>,
    pub disabled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Menu {
    pub id: String,
    pub title: Text,
    pub text: Option<Text>,
    pub items: Vec<MenuItem>,
    pub closable: bool,
}

impl Menu {
    fn bytes(&self) -> usize {
        let bytes_of = |item: &MenuItem| {
            item.id.len() + item.label.bytes() + item.detail.as_ref().map_or(0, Text::bytes)
        };
        self.title.bytes()
            + self.text.as_ref().map_or(0, Text::bytes)
            + self.items.iter().map(bytes_of).sum::<usize>()
    }
}

/// What scripts add to the scoreboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    pub columns: Vec<Column>,
    pub awards: Vec<Award>,
}

impl Results {
    pub const MAX_COLUMNS: usize = 4;
    pub const MAX_AWARDS: usize = 6;
    /// In characters.
    pub const MAX_CELL: usize = 12;
}

/// Players go by their ids, so that nothing passes to whoever takes a seat next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub title: Text,
    pub cells: Vec<(u32, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Award {
    pub title: Text,
    pub player: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Hud(String, Option<HudItem>),
    Menu(Option<Menu>),
    Music(Option<Id<Sound>>),
    Sound(Id<Sound>),
    Chat(Text),
    Preview(Option<PlacementPreview>),
    Camera(Option<CameraRig>),
    /// Whether the player is free of their avatar's sight.
    SeesAll(bool),
    Results(Results),
}

impl Notice {
    /// Whether an earlier notice is pointless after this one.
    pub(super) fn replaces(&self, old: &Self) -> bool {
        match (self, old) {
            (Self::Hud(key, _), Self::Hud(old_key, _)) => key == old_key,
            (Self::Sound(_) | Self::Chat(_), _) => false,
            _ => std::mem::discriminant(self) == std::mem::discriminant(old),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub hud: BTreeMap<String, HudItem>,
    pub menu: Option<Menu>,
    pub music: Option<Id<Sound>>,
    pub preview: Option<PlacementPreview>,
    pub camera: Option<CameraRig>,
    pub sees_all: bool,
    pub results: Results,
    /// About what its HUD and its menu take.
    #[serde(skip)]
    bytes: usize,
}

impl Screen {
    pub const MAX_ITEMS: usize = 64;
}

/// Everyone's screen under `None`, and each player's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screens(pub BTreeMap<Option<Seat>, Screen>);

impl Screens {
    /// Returns whether the notice changed anything.
    pub fn apply(&mut self, to: Option<Seat>, notice: &Notice) -> bool {
        let screen = self.0.entry(to).or_default();
        match notice {
            Notice::Hud(key, item) if screen.hud.get(key) == item.as_ref() => return false,
            Notice::Hud(key, Some(item))
                if screen.hud.len() < Screen::MAX_ITEMS || screen.hud.contains_key(key) =>
            {
                let old = screen.hud.insert(key.clone(), item.clone());
                screen.bytes = (screen.bytes + key.len() + item.bytes())
                    .saturating_sub(old.map_or(0, |old| key.len() + old.bytes()));
            }
            Notice::Hud(key, None) => {
                screen.bytes = screen.bytes.saturating_sub(
                    screen
                        .hud
                        .remove(key)
                        .map_or(0, |old| key.len() + old.bytes()),
                );
            }
            Notice::Menu(menu) if screen.menu != *menu => {
                let old = std::mem::replace(&mut screen.menu, menu.clone());
                screen.bytes = (screen.bytes + menu.as_ref().map_or(0, Menu::bytes))
                    .saturating_sub(old.map_or(0, |old| old.bytes()));
            }
            Notice::Music(music) if screen.music != *music => screen.music = *music,
            Notice::Preview(preview) if screen.preview != *preview => screen.preview = *preview,
            Notice::Camera(camera) if screen.camera != *camera => screen.camera = *camera,
            Notice::SeesAll(sees_all) if screen.sees_all != *sees_all => {
                screen.sees_all = *sees_all
            }
            Notice::Results(results) if screen.results != *results => {
                screen.results = results.clone()
            }
            _ => return false,
        }
        true
    }

    /// Whether all the HUDs and menus would still be within their limit after a notice.
    pub fn have_room_for(&self, notice: &Notice) -> bool {
        /// A snapshot must hold them, beside a level's tiles.
        const MAX_BYTES: usize = 4 << 20;
        let added = match notice {
            Notice::Hud(key, Some(item)) => key.len() + item.bytes(),
            Notice::Menu(Some(menu)) => menu.bytes(),
            _ => return true,
        };
        self.0.values().map(|screen| screen.bytes).sum::<usize>() + added <= MAX_BYTES
    }

    /// A player's own screen, then everyone's.
    fn seen_by(&self, seat: Seat) -> impl DoubleEndedIterator<Item = &Screen> {
        [Some(seat), None]
            .into_iter()
            .filter_map(|whose| self.0.get(&whose))
    }

    /// A player's own item hides everyone's of the same key.
    pub fn hud(&self, seat: Seat) -> BTreeMap<&str, &HudItem> {
        let mut items = BTreeMap::new();
        items.extend(
            self.seen_by(seat)
                .rev()
                .flat_map(|screen| &screen.hud)
                .map(|(key, item)| (key.as_str(), item)),
        );
        items
    }

    /// Everyone's items alone.
    pub fn common_hud(&self) -> Vec<(&str, &HudItem)> {
        self.0
            .get(&None)
            .into_iter()
            .flat_map(|screen| &screen.hud)
            .map(|(key, item)| (key.as_str(), item))
            .collect()
    }

    pub fn results(&self) -> Results {
        self.0
            .get(&None)
            .map(|screen| screen.results.clone())
            .unwrap_or_default()
    }

    pub fn menu(&self, seat: Seat) -> Option<&Menu> {
        self.0.get(&Some(seat))?.menu.as_ref()
    }

    pub fn preview(&self, seat: Seat) -> Option<PlacementPreview> {
        self.0.get(&Some(seat))?.preview
    }

    pub fn camera(&self, seat: Seat) -> Option<CameraRig> {
        self.0.get(&Some(seat))?.camera
    }

    pub fn sees_all(&self, seat: Seat) -> bool {
        self.0
            .get(&Some(seat))
            .is_some_and(|screen| screen.sees_all)
    }

    /// Whether a player's HUD has an enabled button of this name.
    pub fn offers_button(&self, seat: Seat, button: &str) -> bool {
        let mut items = self.hud(seat).into_values().flat_map(HudItem::flatten);
        items.any(|item| item.enabled_button() == Some(button))
    }

    /// Renumbers the pictures and the music after a reload.
    pub(super) fn translate(&mut self, names: &Names, old: &Names) {
        let translate = |picture: Option<Picture>| names.translate_picture(old, picture?);
        for screen in self.0.values_mut() {
            screen.music = screen.music.and_then(|music| names.translate(old, music));
            for item in screen.hud.values_mut() {
                item.translate(names, old);
            }
            for item in screen.menu.iter_mut().flat_map(|menu| &mut menu.items) {
                item.icon = translate(item.icon);
            }
            if let Some(preview) = &mut screen.preview {
                preview.sprite = translate(preview.sprite);
            }
        }
    }

    pub fn music(&self, seat: Seat) -> Option<Id<Sound>> {
        self.seen_by(seat).find_map(|screen| screen.music)
    }
}
