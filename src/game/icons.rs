//! The icons that tell players of one colour apart.

use crate::{
    content::{Id, Names, Sprite},
    world::World,
};

/// The sprites that a player can choose as an icon.
pub fn icons(names: &Names) -> Vec<Id<Sprite>> {
    names
        .ids()
        .filter(|sprite| names.name(*sprite).contains(":icon_"))
        .collect()
}

/// The icon that a newcomer wishes for, or the next that nobody of their colour has, while there is one.
pub fn distinct_icon(world: &World, color: u8, wished: Option<Id<Sprite>>) -> Option<Id<Sprite>> {
    let mut icons = icons(&world.catalog.names);
    let first = icons
        .iter()
        .position(|icon| Some(*icon) == wished)
        .unwrap_or(0);
    icons.rotate_left(first);
    let is_free = |icon: &&Id<Sprite>| {
        let mut players = world.seats.iter().map(|seat| &world.players[seat.index()]);
        players.all(|player| (player.color, player.icon) != (color, Some(**icon)))
    };
    icons.iter().find(is_free).or(icons.first()).copied()
}
