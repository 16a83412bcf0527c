//! The items of a HUD, and what else a script may do to a player's view.

use glam::{I16Vec2, IVec2};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{Slot, Text};
use crate::content::{Color, Names, Num, Picture, Zoom};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Center,
    BottomLeft,
    #[default]
    Bottom,
    BottomRight,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextSize {
    Small,
    #[default]
    Normal,
    Large,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HudItem {
    pub at: Anchor,
    pub text: Option<Text>,
    pub size: TextSize,
    pub color: Option<Color>,
    pub icon: Option<Picture>,
    pub count: Option<u8>,
    pub bar: Option<f32>,
    /// In ticks since the level started.
    pub countdown: Option<u32>,
    pub boxed: bool,
    pub value: Option<f32>,
    /// Most items have none of it, and so cost one byte for it.
    pub more: Option<Box<HudExtras>>,
}

/// What an item has for layout and for being pressed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HudExtras {
    pub detail: Option<Text>,
    /// In points.
    pub offset: Option<I16Vec2>,
    /// In ticks since the level started.
    pub timer: Option<u32>,
    pub button: Option<String>,
    pub key: Option<String>,
    /// What pressing it puts on the clipboard.
    pub copy: Option<Text>,
    pub disabled: bool,
    pub selected: bool,
    pub card: bool,
    /// Its width, in points.
    pub minimap: Option<Num<32, 512>>,
    pub is_column: bool,
    #[serde(deserialize_with = "shallow_children")]
    pub children: Vec<HudItem>,
}

/// Refuses items that a server has nested so deeply that reading them would overflow the stack.
fn shallow_children<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<HudItem>, D::Error> {
    thread_local! {
        static DEPTH: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
    }
    let depth = DEPTH.get();
    if depth > HudItem::MAX_DEPTH {
        return Err(D::Error::custom("HUD items are nested too deeply"));
    }
    DEPTH.set(depth + 1);
    let children = Vec::deserialize(input);
    DEPTH.set(depth);
    children
}

impl HudItem {
    /// The most copies of its icon that are drawn.
    pub const MAX_ICONS: u8 = 20;
    /// How many items one may hold in all, and how deeply.
    pub const MAX_CHILDREN: usize = 64;
    pub const MAX_DEPTH: usize = 4;

    pub fn children(&self) -> &[Self] {
        self.more.as_ref().map_or(&[], |more| &more.children)
    }

    /// It and all that it holds, in the order in which they are laid out.
    pub fn flatten(&self) -> Vec<&Self> {
        let mut items = vec![self];
        items.extend(self.children().iter().flat_map(Self::flatten));
        items
    }

    /// The name of the button that it is, unless that is disabled.
    pub fn enabled_button(&self) -> Option<&str> {
        self.more
            .as_ref()
            .filter(|more| !more.disabled)?
            .button
            .as_deref()
    }

    /// About what it takes to send.
    pub(super) fn bytes(&self) -> usize {
        let own = self.text.as_ref().map_or(0, Text::bytes);
        let Some(more) = &self.more else { return own };
        let names = more.button.iter().chain(&more.key).map(String::len);
        let children = more
            .children
            .iter()
            .map(|child| child.bytes() + size_of::<Self>());
        own + more
            .detail
            .iter()
            .chain(&more.copy)
            .map(Text::bytes)
            .sum::<usize>()
            + names.chain(children).sum::<usize>()
    }

    pub(super) fn translate(&mut self, names: &Names, old: &Names) {
        self.icon = self
            .icon
            .and_then(|icon| names.translate_picture(old, icon));
        for child in self.more.iter_mut().flat_map(|more| &mut more.children) {
            child.translate(names, old);
        }
    }
}

/// What a click would place. The client draws it under the pointer, with no delay.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacementPreview {
    pub sprite: Option<Picture>,
    /// These three are in px.
    pub size: Option<Num<1, 2048>>,
    pub snap: Option<Num<1, 2048>>,
    pub range: Option<Num<0, 16_384>>,
}

/// A script's hold on a player's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CameraRig {
    pub zoom: Zoom,
    pub target: CameraTarget,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CameraTarget {
    #[default]
    OwnAvatar,
    Entity(Slot),
    /// In px.
    Point(I16Vec2),
}

impl super::World {
    /// Where a player's view is centred, if a script has pointed it at something that is there.
    pub fn camera_focus(&self, seat: super::Seat) -> Option<IVec2> {
        match self.screens.camera(seat)?.target {
            CameraTarget::OwnAvatar => None,
            CameraTarget::Entity(slot) => self.exists(slot).then(|| self.body(slot).pos),
            CameraTarget::Point(pos) => Some(pos.as_ivec2() * super::units::PX),
        }
    }
}
