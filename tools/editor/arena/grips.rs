//! What can be taken hold of in the arena, and where. All lengths are in the arena's px.

use bicho::{content::sides, world::units};
use glam::Vec2;

use crate::{
    model::edits::{Item, List},
    work::Work,
};

/// Half the side of the box that marks a start with no area.
const START_HALF_SIZE: f32 = 16.0;
/// An arrow is as long as its bicho goes in this time.
pub(super) const ARROW_SECONDS: f32 = 0.5;
/// More grips than these would hide the level.
const MAX_ARROWS: usize = 200;
const MAX_RESIZABLE: usize = 50;

/// The box that an item is picked by.
pub(super) struct Outline {
    pub item: Item,
    pub centre: Vec2,
    pub half: Vec2,
}

/// A bicho's velocity.
pub(super) struct Arrow {
    pub item: Item,
    pub foot: Vec2,
    pub tip: Vec2,
}

impl Arrow {
    /// Where it is grabbed. That of a bicho that stands still is beside it, so that the bicho itself can be dragged.
    pub fn handle(&self) -> Vec2 {
        if self.foot == self.tip {
            self.foot + Vec2::X * 36.0
        } else {
            self.tip
        }
    }
}

/// A corner of a zone or an area.
pub(super) struct Corner {
    pub item: Item,
    pub pos: Vec2,
    pub opposite: Vec2,
}

/// Each thing that can be picked, the topmost last.
pub(super) fn outlines(work: &Work) -> impl Iterator<Item = Outline> {
    let parsed = &work.parsed;
    let zones = parsed
        .level
        .zones
        .iter()
        .enumerate()
        .map(|(index, zone)| Outline {
            item: parsed.item(List::Zones, index),
            centre: zone.at.px(),
            half: sides(zone.size) / 2.0,
        });
    let starts = parsed
        .level
        .starts
        .iter()
        .enumerate()
        .map(|(index, start)| Outline {
            item: parsed.item(List::Starts, index),
            centre: start.at.px(),
            half: start
                .area
                .map_or(Vec2::splat(START_HALF_SIZE), |area| sides(area) / 2.0),
        });
    let bichos = work.preview.bichos.iter().map(|bicho| {
        let body = work.preview.world.body(bicho.slot);
        Outline {
            item: parsed.item(List::Spawns, bicho.spawn),
            centre: units::px(body.pos),
            half: units::px(body.half),
        }
    });
    zones.chain(starts).chain(bichos)
}

/// The selected bichos' arrows, while the timeline is at its start.
pub(super) fn arrows(work: &Work) -> Vec<Arrow> {
    if work.tick > 0 {
        return Vec::new();
    }
    let bichos = work.selected_bichos().into_iter().take(MAX_ARROWS);
    let arrows = bichos.map(|bicho| {
        let body = work.preview.start_of(bicho.slot);
        let foot = units::px(body.pos);
        Arrow {
            item: bicho.item,
            foot,
            tip: foot + units::px_per_second(body.vel) * ARROW_SECONDS,
        }
    });
    arrows.collect()
}

/// The corners of the selected zones and areas.
pub(super) fn corners(work: &Work) -> Vec<Corner> {
    let mut corners = Vec::new();
    let selected = work.selection.iter().take(MAX_RESIZABLE);
    for Outline { item, centre, half } in selected.filter_map(|item| resizable_area(work, *item)) {
        for offset in [half, half.with_x(-half.x), -half, half.with_y(-half.y)] {
            corners.push(Corner {
                item,
                pos: centre + offset,
                opposite: centre - offset,
            });
        }
    }
    corners
}

fn resizable_area(work: &Work, item: Item) -> Option<Outline> {
    let level = &work.parsed.level;
    let index = work.parsed.index(item)?;
    let (at, size) = match item.list {
        List::Zones => (level.zones[index].at, level.zones[index].size),
        List::Starts => (level.starts[index].at, level.starts[index].area?),
        List::Spawns => (level.spawns[index].at?, level.spawns[index].area?),
    };
    Some(Outline {
        item,
        centre: at.px(),
        half: sides(size) / 2.0,
    })
}
