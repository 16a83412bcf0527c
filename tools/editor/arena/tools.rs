//! The mouse's tools.

use bicho::{
    view::{draw::Camera, lang::key},
    world::units,
};
use egui::{Key, Response};
use glam::{IVec2, Vec2};

use super::{
    Arena,
    grips::{arrows, corners, handle, things},
};
use crate::{
    model::{
        edits::{Edit, Item, List, pair},
        syntax::quoted,
    },
    work::Work,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Select,
    Bicho,
    Group,
    Start,
    Zone,
    Brush,
    Rectangle,
    Fill,
    Eraser,
    LineUp,
}

impl Tool {
    pub const ALL: [(Self, &str, Key, &str); 10] = [
        (
            Self::Select,
            key("Select"),
            Key::V,
            key(
                "Click, Shift-click or drag a box to select. Drag to move, a corner to resize, or an arrow's tip to set a velocity.",
            ),
        ),
        (Self::Bicho, key("Bicho"), Key::B, key("Click to place the palette's bicho. Drag to give it a velocity.")),
        (Self::Group, key("Group"), Key::G, key("Drag a box for a group whose places and headings are random.")),
        (Self::Start, key("Start"), Key::S, key("Click to place a start, or drag a box for an area.")),
        (Self::Zone, key("Zone"), Key::Z, key("Drag a box for a named zone.")),
        (Self::Brush, key("Brush"), Key::T, key("Paints the palette's tile.")),
        (Self::Rectangle, key("Rectangle"), Key::R, key("Drag a rectangle of tiles.")),
        (Self::Fill, key("Fill"), Key::F, key("Fills all that is connected and alike.")),
        (Self::Eraser, key("Eraser"), Key::E, key("Removes tiles.")),
        (
            Self::LineUp,
            key("Line up here"),
            Key::L,
            key(
                "Choose a time, then click a place: the selected bichos, or all, will be on the cross through it at that time.",
            ),
        ),
    ];
}

pub(super) enum Drag {
    /// With how far the selection has been moved.
    Move(Vec2),
    Arrow(Item, Vec2),
    /// With the corner that stays.
    Resize(Item, Vec2),
    Box,
}

impl Arena {
    pub(super) fn point(&mut self, response: &Response, camera: Camera, work: &mut Work) {
        let (pressed, down, shift, origin) = response.ctx.input(|input| {
            (
                input.pointer.primary_pressed(),
                input.pointer.primary_down(),
                input.modifiers.shift,
                input.pointer.press_origin(),
            )
        });
        let Some(at) = response.ctx.pointer_latest_pos().map(|at| camera.to_arena(at)) else { return };
        if pressed && (response.is_pointer_button_down_on() || response.clicked()) {
            response.ctx.memory_mut(egui::Memory::stop_text_input);
            let from = origin.map_or(at, |origin| camera.to_arena(origin));
            self.drag = Some((from, from, self.press(from, 9.0 / camera.zoom, shift, work)));
        }
        let Some((from, last, mut drag)) = self.drag.take() else { return };
        let far = from.distance(at) * camera.zoom > 4.0;
        match (&mut drag, self.tool) {
            (Drag::Move(moved), _) if far || *moved != Vec2::ZERO => {
                let by = self.snapped(at - from) - std::mem::replace(moved, self.snapped(at - from));
                (by != Vec2::ZERO).then(|| work.apply(&Edit::Move(work.selection.clone(), by)));
            }
            (Drag::Arrow(item, foot), _) if far => {
                let vel = Some((self.snapped(at - *foot) * 2.0).clamp(Vec2::splat(-16_000.0), Vec2::splat(16_000.0)))
                    .filter(|vel| *vel != Vec2::ZERO)
                    .map(pair);
                work.apply(&Edit::Items([(*item, vec![("vel", vel), ("speed", None)])].into()));
            }
            (Drag::Resize(item, fixed), _) if far => {
                let size = (self.snapped(at) - *fixed).abs().max(Vec2::splat(8.0));
                let centre = *fixed + size.copysign(at - *fixed) / 2.0;
                let field = if item.0 == List::Zones { "size" } else { "area" };
                work.apply(&Edit::Items([(*item, vec![("at", Some(pair(centre))), (field, Some(pair(size)))])].into()));
            }
            (Drag::Box, Tool::Brush | Tool::Eraser) => {
                let steps = (last.distance(at) / 2.0) as u32 + 1;
                self.paint(work, |stage| {
                    (0..=steps)
                        .map(|step| stage.square(units::place(last.lerp(at, step as f32 / steps as f32))))
                        .collect()
                });
            }
            (Drag::Box, _) if !down => self.release(from, at, far, work),
            _ => {}
        }
        self.drag = down.then_some((from, at, drag));
    }

    fn press(&mut self, at: Vec2, reach: f32, shift: bool, work: &mut Work) -> Drag {
        work.document.seal();
        if self.tool == Tool::Bicho {
            let foot = self.snapped(at);
            work.tick = 0;
            work.add(&[(List::Spawns, format!("(bicho: {}, at: {})", quoted(&self.bicho), pair(foot)))]);
            return work.selection.first().map_or(Drag::Box, |item| Drag::Arrow(*item, foot));
        }
        if self.tool != Tool::Select {
            return Drag::Box;
        }
        if let Some((item, foot, _)) =
            arrows(work).into_iter().find(|(_, foot, tip)| handle(*foot, *tip).distance(at) < reach)
        {
            return Drag::Arrow(item, foot);
        }
        if let Some((item, _, opposite)) = corners(work).into_iter().find(|(_, corner, _)| corner.distance(at) < reach)
        {
            return Drag::Resize(item, opposite);
        }
        let under = things(work)
            .filter(|(_, pos, half)| (at - *pos).abs().cmple(half.max(Vec2::splat(reach / 2.0))).all())
            .last()
            .map(|(item, ..)| item);
        if !shift && under.is_none_or(|item| !work.selection.contains(&item)) {
            work.selection.clear();
        }
        let Some(item) = under else { return Drag::Box };
        if !work.selection.insert(item) && shift {
            work.selection.remove(&item);
        }
        Drag::Move(Vec2::ZERO)
    }

    fn release(&mut self, from: Vec2, to: Vec2, far: bool, work: &mut Work) {
        let (a, b) = (self.snapped(from), self.snapped(to));
        let (at, size) =
            (pair((a + b) / 2.0), pair(if far { (a - b).abs().max(Vec2::splat(16.0)) } else { Vec2::splat(128.0) }));
        let team = self.team.as_deref().map(|team| format!(", team: {}", quoted(team))).unwrap_or_default();
        match self.tool {
            Tool::Select => {
                let inside: Vec<Item> = things(work)
                    .filter(|(_, pos, _)| far && pos.cmpge(from.min(to)).all() && pos.cmple(from.max(to)).all())
                    .map(|(item, ..)| item)
                    .collect();
                work.selection.extend(inside);
            }
            Tool::Group => work.add(&[(
                List::Spawns,
                format!("(bicho: {}, count: 5, at: {at}, area: {size}, speed: (80, 140))", quoted(&self.bicho)),
            )]),
            Tool::Start => work.add(&[(
                List::Starts,
                format!("(at: {at}{team}{})", if far { format!(", area: {size}") } else { String::new() }),
            )]),
            Tool::Zone => work.add(&[(
                List::Zones,
                format!("(name: \"zone_{}\", at: {at}, size: {size})", work.reading.level.zones.len() + 1),
            )]),
            Tool::Rectangle => self.paint(work, |stage| {
                stage.squares(units::place((from + to) / 2.0), units::place((from - to).abs() / 2.0) + 1).collect()
            }),
            Tool::Fill => self.paint(work, |stage| {
                let (first, mut seen) = (stage.square(units::place(to)), vec![false; stage.cells.len()]);
                let (mut waiting, mut found) = (vec![first], Vec::new());
                while let Some(square) = waiting.pop() {
                    if stage.index(square).is_some_and(|index| {
                        stage.cell(square) == stage.cell(first) && !std::mem::replace(&mut seen[index as usize], true)
                    }) {
                        found.push(square);
                        waiting.extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| square + way));
                    }
                }
                found
            }),
            Tool::LineUp => {
                work.selection.is_empty().then(|| work.select_all());
                work.apply(&work.preview.line_up(&work.chosen(), b));
                self.tool = Tool::Select;
            }
            Tool::Bicho | Tool::Brush | Tool::Eraser => {}
        }
    }

    /// Puts the palette's tile on some squares, giving the level a map if it has none.
    fn paint(&self, work: &mut Work, squares: impl FnOnce(&bicho::world::Stage) -> Vec<IVec2>) {
        let text = work.document.text();
        if crate::model::syntax::Block::new(text).get("tiles").is_none_or(|map| map == "None")
            && self.tool != Tool::Eraser
        {
            let map =
                format!("({0}        size: {1},{0}    )", crate::model::syntax::newline_of(text), self.grid.round());
            work.apply(&Edit::Field("size", Some(pair(Vec2::from(work.reading.level.arena())))));
            work.apply(&Edit::Field("tiles", Some(map)));
        }
        let (stage, tile) = (&work.preview.world.stage, (self.tool != Tool::Eraser).then(|| self.tile.clone()));
        let new = tile.as_ref().and_then(|tile| work.content.names.find(tile, &work.writer));
        let mut squares = if stage.tile > 0 { squares(stage) } else { Vec::new() };
        squares.retain(|square| stage.index(*square).is_some() && stage.cell(*square).tile() != new);
        if !squares.is_empty() {
            work.apply(&Edit::Paint { squares, tile, grid: stage.grid });
        }
    }
}
