//! The mouse's tools.

use bicho::{
    view::{draw::Camera, lang::key},
    world::{Stage, units},
};
use egui::{Key, Response};
use glam::{IVec2, Vec2};

use super::{Arena, grips};
use crate::{
    model::{
        edits::{Edit, FieldChange, Item, List, pair},
        syntax::{Block, newline_of, quoted},
    },
    work::Work,
};

/// On the screen: how near a press must be to a grip, and how far the pointer must go before a click is a drag.
const GRAB_DISTANCE: f32 = 9.0;
const DRAG_DISTANCE: f32 = 4.0;
/// In px/s.
const MAX_SPEED: f32 = 16_000.0;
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
    pub(super) fn paints_freehand(self) -> bool {
        matches!(self, Self::Brush | Self::Eraser)
    }
}

pub struct ToolInfo {
    pub tool: Tool,
    pub label: &'static str,
    pub key: Key,
    pub help: &'static str,
}

pub const TOOLS: [ToolInfo; 10] = [
    ToolInfo {
        tool: Tool::Select,
        label: key("Select"),
        key: Key::V,
        help: key(
            "Click, Shift-click or drag a box to select. Drag to move, a corner to resize, or an arrow's tip to set a velocity.",
        ),
    },
    ToolInfo {
        tool: Tool::Bicho,
        label: key("Bicho"),
        key: Key::B,
        help: key("Click to place the palette's bicho. Drag to give it a velocity."),
    },
    ToolInfo {
        tool: Tool::Group,
        label: key("Group"),
        key: Key::G,
        help: key("Drag a box for a group whose places and headings are random."),
    },
    ToolInfo {
        tool: Tool::Start,
        label: key("Start"),
        key: Key::S,
        help: key("Click to place a start, or drag a box for an area."),
    },
    ToolInfo {
        tool: Tool::Zone,
        label: key("Zone"),
        key: Key::Z,
        help: key("Drag a box for a named zone."),
    },
    ToolInfo {
        tool: Tool::Brush,
        label: key("Brush"),
        key: Key::T,
        help: key("Paints the palette's tile."),
    },
    ToolInfo {
        tool: Tool::Rectangle,
        label: key("Rectangle"),
        key: Key::R,
        help: key("Drag a rectangle of tiles."),
    },
    ToolInfo {
        tool: Tool::Fill,
        label: key("Fill"),
        key: Key::F,
        help: key("Fills all that is connected and alike."),
    },
    ToolInfo {
        tool: Tool::Eraser,
        label: key("Eraser"),
        key: Key::E,
        help: key("Removes tiles."),
    },
    ToolInfo {
        tool: Tool::LineUp,
        label: key("Line up here"),
        key: Key::L,
        help: key(
            "Choose a time, then click a place: the selected bichos, or all, will be on the cross through it at that time.",
        ),
    },
];

/// A press of the left button that has not ended. Its places are in the arena's px.
pub(super) struct Drag {
    pub from: Vec2,
    /// Where the pointer was on the last frame.
    pub to: Vec2,
    pub gesture: Gesture,
}

pub(super) enum Gesture {
    Move {
        moved_so_far: Vec2,
    },
    SetVelocity {
        item: Item,
        foot: Vec2,
    },
    Resize {
        item: Item,
        fixed_corner: Vec2,
    },
    /// Whatever the tool does with a box, a stroke or a click.
    Box,
}

impl Arena {
    pub(super) fn handle_pointer(&mut self, response: &Response, camera: Camera, work: &mut Work) {
        let pointer = response.ctx.input(|input| input.pointer.clone());
        let Some(at) = pointer.latest_pos().map(|at| camera.to_arena(at)) else {
            return;
        };
        if pointer.primary_pressed() && (response.is_pointer_button_down_on() || response.clicked())
        {
            response.ctx.memory_mut(egui::Memory::stop_text_input);
            let from = pointer
                .press_origin()
                .map_or(at, |origin| camera.to_arena(origin));
            let shift = response.ctx.input(|input| input.modifiers.shift);
            let gesture = self.press(from, GRAB_DISTANCE / camera.zoom, shift, work);
            self.drag = Some(Drag {
                from,
                to: from,
                gesture,
            });
        }
        let Some(mut drag) = self.drag.take() else {
            return;
        };
        let has_moved = drag.from.distance(at) * camera.zoom > DRAG_DISTANCE;
        self.drag_to(&mut drag, at, has_moved, work);
        if pointer.primary_down() {
            self.drag = Some(drag);
        } else if matches!(drag.gesture, Gesture::Box) {
            self.release(drag.from, at, has_moved, work);
        }
    }

    fn press(&mut self, at: Vec2, reach: f32, shift: bool, work: &mut Work) -> Gesture {
        work.document.end_undo_step();
        match self.tool {
            Tool::Select => grab(at, reach, shift, work),
            Tool::Bicho => {
                let foot = self.snapped(at);
                work.tick = 0;
                work.add(
                    List::Spawns,
                    format!("(bicho: {}, at: {})", quoted(&self.bicho), pair(foot)),
                );
                work.selection
                    .first()
                    .map_or(Gesture::Box, |item| Gesture::SetVelocity {
                        item: *item,
                        foot,
                    })
            }
            _ => Gesture::Box,
        }
    }

    fn drag_to(&self, drag: &mut Drag, at: Vec2, has_moved: bool, work: &mut Work) {
        match &mut drag.gesture {
            Gesture::Move { moved_so_far } if has_moved || *moved_so_far != Vec2::ZERO => {
                let total = self.snapped(at - drag.from);
                if total != *moved_so_far {
                    work.apply(&Edit::Move(work.selection.clone(), total - *moved_so_far));
                    *moved_so_far = total;
                }
            }
            Gesture::SetVelocity { item, foot } if has_moved => {
                let vel = self.snapped(at - *foot) / grips::ARROW_SECONDS;
                let vel = vel.clamp(Vec2::splat(-MAX_SPEED), Vec2::splat(MAX_SPEED));
                let change = if vel == Vec2::ZERO {
                    FieldChange::remove("vel")
                } else {
                    FieldChange::set("vel", pair(vel))
                };
                work.apply(&Edit::Items(
                    [(*item, vec![change, FieldChange::remove("speed")])].into(),
                ));
            }
            Gesture::Resize { item, fixed_corner } if has_moved => {
                let size = (self.snapped(at) - *fixed_corner)
                    .abs()
                    .max(Vec2::splat(8.0));
                let centre = *fixed_corner + size.copysign(at - *fixed_corner) / 2.0;
                let size_field = if item.list == List::Zones {
                    "size"
                } else {
                    "area"
                };
                let changes = vec![
                    FieldChange::set("at", pair(centre)),
                    FieldChange::set(size_field, pair(size)),
                ];
                work.apply(&Edit::Items([(*item, changes)].into()));
            }
            Gesture::Box if self.tool.paints_freehand() => {
                self.paint(work, |stage| squares_along(stage, drag.to, at))
            }
            _ => {}
        }
        drag.to = at;
    }

    fn release(&mut self, from: Vec2, to: Vec2, has_moved: bool, work: &mut Work) {
        let centre = pair((self.snapped(from) + self.snapped(to)) / 2.0);
        let dragged_size = (self.snapped(from) - self.snapped(to))
            .abs()
            .max(Vec2::splat(16.0));
        let size = pair(if has_moved {
            dragged_size
        } else {
            Vec2::splat(128.0)
        });
        match self.tool {
            Tool::Select if has_moved => {
                let is_inside =
                    |pos: Vec2| pos.cmpge(from.min(to)).all() && pos.cmple(from.max(to)).all();
                let inside = grips::outlines(work).filter(|outline| is_inside(outline.centre));
                let items: Vec<Item> = inside.map(|outline| outline.item).collect();
                work.selection.extend(items);
            }
            Tool::Group => {
                let bicho = quoted(&self.bicho);
                work.add(
                    List::Spawns,
                    format!(
                        "(bicho: {bicho}, count: 5, at: {centre}, area: {size}, speed: (80, 140))"
                    ),
                );
            }
            Tool::Start => {
                let mut fields = vec![format!("at: {centre}")];
                if let Some(team) = &self.team {
                    fields.push(format!("team: {}", quoted(team)));
                }
                if has_moved {
                    fields.push(format!("area: {size}"));
                }
                work.add(List::Starts, format!("({})", fields.join(", ")));
            }
            Tool::Zone => {
                let number = work.parsed.level.zones.len() + 1;
                work.add(
                    List::Zones,
                    format!("(name: \"zone_{number}\", at: {centre}, size: {size})"),
                );
            }
            Tool::Rectangle => {
                let half = units::place((from - to).abs() / 2.0) + 1;
                self.paint(work, |stage| {
                    stage
                        .squares(units::place((from + to) / 2.0), half)
                        .collect()
                });
            }
            Tool::Fill => self.paint(work, |stage| flood(stage, stage.square(units::place(to)))),
            Tool::LineUp => {
                work.select_all_if_none();
                work.apply(
                    &work
                        .preview
                        .line_up(&work.selected_bichos(), self.snapped(to)),
                );
                self.tool = Tool::Select;
            }
            Tool::Select | Tool::Bicho | Tool::Brush | Tool::Eraser => {}
        }
    }

    /// Puts the palette's tile on some squares, giving the level a map if it has none.
    fn paint(&self, work: &mut Work, squares: impl FnOnce(&Stage) -> Vec<IVec2>) {
        let tile = (self.tool != Tool::Eraser).then(|| self.tile.clone());
        let text = work.document.text();
        let has_map = Block::new(text)
            .get("tiles")
            .is_some_and(|map| map != "None");
        if !has_map && tile.is_some() {
            let newline = newline_of(text);
            let map = format!(
                "({newline}        size: {},{newline}    )",
                self.grid.round()
            );
            // A map would otherwise decide the arena's size.
            let size = pair(Vec2::from(work.parsed.level.arena()));
            work.apply(&Edit::Field(FieldChange::set("size", size)));
            work.apply(&Edit::Field(FieldChange::set("tiles", map)));
        }
        let stage = &work.preview.world.stage;
        if stage.tile <= 0 {
            return;
        }
        let tile_id = tile
            .as_ref()
            .and_then(|tile| work.content.names.find(tile, &work.writer));
        let mut squares = squares(stage);
        squares.retain(|square| {
            stage.index(*square).is_some() && stage.cell(*square).tile() != tile_id
        });
        if !squares.is_empty() {
            work.apply(&Edit::Paint {
                squares,
                tile,
                grid: stage.grid,
            });
        }
    }
}

/// Takes hold of what is at a place: a grip, or else the topmost item, which it selects.
fn grab(at: Vec2, reach: f32, shift: bool, work: &mut Work) -> Gesture {
    if let Some(arrow) = grips::arrows(work)
        .iter()
        .find(|arrow| arrow.handle().distance(at) < reach)
    {
        return Gesture::SetVelocity {
            item: arrow.item,
            foot: arrow.foot,
        };
    }
    if let Some(corner) = grips::corners(work)
        .iter()
        .find(|corner| corner.pos.distance(at) < reach)
    {
        return Gesture::Resize {
            item: corner.item,
            fixed_corner: corner.opposite,
        };
    }
    let min_half = Vec2::splat(reach / 2.0);
    let covers = |outline: &grips::Outline| {
        (at - outline.centre)
            .abs()
            .cmple(outline.half.max(min_half))
            .all()
    };
    let topmost = grips::outlines(work)
        .filter(covers)
        .last()
        .map(|outline| outline.item);
    let is_selected = topmost.is_some_and(|item| work.selection.contains(&item));
    if !shift && !is_selected {
        work.selection.clear();
    }
    let Some(item) = topmost else {
        return Gesture::Box;
    };
    if shift && is_selected {
        work.selection.remove(&item);
    } else {
        work.selection.insert(item);
    }
    Gesture::Move {
        moved_so_far: Vec2::ZERO,
    }
}

/// The squares under a stroke of the brush, sampled every 2 px.
fn squares_along(stage: &Stage, from: Vec2, to: Vec2) -> Vec<IVec2> {
    let steps = (from.distance(to) / 2.0) as u32 + 1;
    let places = (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32));
    places
        .map(|place| stage.square(units::place(place)))
        .collect()
}

/// The squares that are connected to `first`, and hold the same as it does.
fn flood(stage: &Stage, first: IVec2) -> Vec<IVec2> {
    let mut is_found = vec![false; stage.cells.len()];
    let mut found = Vec::new();
    let mut frontier = vec![first];
    while let Some(square) = frontier.pop() {
        let Some(index) = stage.index(square) else {
            continue;
        };
        if is_found[index as usize] || stage.cell(square) != stage.cell(first) {
            continue;
        }
        is_found[index as usize] = true;
        found.push(square);
        frontier.extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| square + step));
    }
    found
}
