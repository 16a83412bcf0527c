//! What can be taken hold of in the arena, and where.

use bicho::world::{Slot, units};
use glam::Vec2;

use crate::{
    model::edits::{Item, List},
    work::Work,
};

/// Each thing that can be picked, with its centre and half its size, the topmost last.
pub(super) fn things(work: &Work) -> impl Iterator<Item = (Item, Vec2, Vec2)> {
    let (level, places) = (&work.reading.level, &work.reading.places);
    let half = |size: (bicho::content::Length, bicho::content::Length)| Vec2::new(size.0.0, size.1.0) / 2.0;
    let zones = level
        .zones
        .iter()
        .zip(&places[List::Zones as usize])
        .map(move |(zone, place)| ((List::Zones, *place), zone.at.px(), half(zone.size)));
    let starts =
        level.starts.iter().zip(&places[List::Starts as usize]).map(move |(start, place)| {
            ((List::Starts, *place), start.at.px(), start.area.map_or(Vec2::splat(16.0), half))
        });
    let body = |(slot, spawn): &(Slot, usize)| {
        (
            work.item_of(*spawn),
            units::px(work.preview.world.body(*slot).pos),
            units::px(work.preview.world.body(*slot).half),
        )
    };
    zones.chain(starts).chain(work.preview.bichos.iter().map(body))
}

/// The selected bichos' arrows at the start: item, foot and tip. An arrow is half a second of flight.
pub(super) fn arrows(work: &Work) -> Vec<(Item, Vec2, Vec2)> {
    let arrow = |(slot, item): (Slot, Item)| {
        let body = work.preview.start_of(slot);
        (item, units::px(body.pos), units::px(body.pos) + units::px_per_second(body.vel) / 2.0)
    };
    work.chosen().into_iter().take(if work.tick == 0 { 200 } else { 0 }).map(arrow).collect()
}

/// The corners of the selected zones and areas: item, corner, and the opposite one.
pub(super) fn corners(work: &Work) -> Vec<(Item, Vec2, Vec2)> {
    let level = &work.reading.level;
    let rectangle = |item: &Item| {
        let index = work.reading.index(*item)?;
        let (at, (width, height)) = match item.0 {
            List::Zones => (level.zones[index].at, level.zones[index].size),
            List::Starts => (level.starts[index].at, level.starts[index].area?),
            List::Spawns => level.spawns[index].at.zip(level.spawns[index].area)?,
        };
        let (at, half) = (at.px(), Vec2::new(width.0, height.0) / 2.0);
        Some([half, half.with_x(-half.x), -half, half.with_y(-half.y)].map(|way| (*item, at + way, at - way)))
    };
    work.selection.iter().take(50).filter_map(rectangle).flatten().collect()
}

/// Where an arrow is grabbed. That of a bicho that stands still is beside it, so that the bicho itself can be dragged.
pub(super) fn handle(foot: Vec2, tip: Vec2) -> Vec2 {
    if foot == tip { foot + Vec2::X * 36.0 } else { tip }
}
