//! The arena in the middle of the editor: the game's own picture, the marks over it, and the mouse's tools.

use bicho::{
    client::Sight,
    view::{
        Kit,
        draw::{Camera, Theatre, Tint},
        lang::{key, t, tf},
        theme::{CYAN, GOLD, PINK},
    },
    world::{Opening, Slot, units},
};
use egui::{Align2, Color32, FontId, Key, Painter, PointerButton, Rect, Response, Sense, StrokeKind, Ui};
use glam::{IVec2, Vec2};

use crate::{
    model::{
        edits::{Edit, Item, List, pair},
        preview::Preview,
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

enum Drag {
    /// With how far the selection has been moved.
    Move(Vec2),
    Arrow(Item, Vec2),
    /// With the corner that stays.
    Resize(Item, Vec2),
    Box,
}

pub struct Arena {
    pub tool: Tool,
    /// The palette's choices, as ids.
    pub bicho: String,
    pub tile: String,
    /// What the palette is narrowed to.
    pub search: String,
    /// Where the pointer is, snapped, if it is over the arena.
    pub pointer: Option<Vec2>,
    /// The team of new starts.
    pub team: Option<String>,
    /// In px.
    pub grid: f32,
    pub snap: bool,
    pub paths: bool,
    pub playing: bool,
    /// The seconds of "Repeat every".
    pub period: f32,
    /// The centre and the zoom, unless the whole arena is shown.
    pub view: Option<(Vec2, f32)>,
    theatre: Theatre,
    /// Where the press was, where the pointer was on the last frame, and what it does.
    drag: Option<(Vec2, Vec2, Drag)>,
    owed: f32,
}

impl Default for Arena {
    fn default() -> Self {
        let (theatre, bicho, tile) = (Theatre::default(), String::new(), String::new());
        Self {
            tool: Tool::Select,
            bicho,
            tile,
            search: String::new(),
            pointer: None,
            team: None,
            grid: 32.0,
            snap: true,
            paths: true,
            playing: false,
            period: 16.0,
            view: None,
            theatre,
            drag: None,
            owed: 0.0,
        }
    }
}

/// Each thing that can be picked, with its centre and half its size, the topmost last.
fn things(work: &Work) -> impl Iterator<Item = (Item, Vec2, Vec2)> {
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
fn arrows(work: &Work) -> Vec<(Item, Vec2, Vec2)> {
    let arrow = |(slot, item): (Slot, Item)| {
        let body = work.preview.start_of(slot);
        (item, units::px(body.pos), units::px(body.pos) + units::px_per_second(body.vel) / 2.0)
    };
    work.chosen().into_iter().take(if work.tick == 0 { 200 } else { 0 }).map(arrow).collect()
}

/// The corners of the selected zones and areas: item, corner, and the opposite one.
fn corners(work: &Work) -> Vec<(Item, Vec2, Vec2)> {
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

impl Arena {
    pub fn show(&mut self, ui: &mut Ui, work: &mut Work, kit: &mut Kit, openings: &[Opening]) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let camera = self.navigate(&response, units::px(work.preview.world.stage.size));
        self.pointer = response.hover_pos().map(|at| self.snapped(camera.to_arena(at)));
        self.point(&response, camera, work);
        if self.playing {
            self.owed += kit.seconds * units::TICKS_PER_SECOND as f32;
            (work.tick, self.owed) = ((work.tick + self.owed as u32) % (Preview::SPAN + 1), self.owed.fract());
        }
        kit.wishes.animating = !work.preview.seek(work.tick) || self.playing;
        self.theatre.draw_flat(&Sight::of(&work.preview.world, 0.0), camera, &mut kit.canvas, &painter);
        self.marks(&painter, camera, work, openings);
        if let (Some(at), None) = (self.pointer, &self.drag) {
            let readout = painter.clip_rect().left_bottom() + egui::vec2(8.0, -6.0);
            let help = Tool::ALL.iter().find(|(tool, ..)| *tool == self.tool).map_or("", |(.., help)| help);
            painter.text(
                readout,
                Align2::LEFT_BOTTOM,
                format!("{}   {}", pair(at), t(help)),
                FontId::proportional(15.0),
                Color32::LIGHT_GRAY,
            );
        }
    }

    /// The wheel zooms about the pointer, and the right or middle button pans.
    fn navigate(&mut self, response: &Response, size: Vec2) -> Camera {
        let whole = Camera::fitting(size, response.rect.shrink(28.0));
        let (centre, zoom) = self.view.unwrap_or((whole.centre, whole.zoom));
        let mut camera = Camera { area: response.rect, centre, zoom };
        let factor = response.ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if let Some(at) = response.hover_pos().filter(|_| factor != 1.0) {
            let under = camera.to_arena(at);
            camera.zoom = (camera.zoom * factor).clamp(whole.zoom / 2.0, 12.0_f32.max(whole.zoom));
            camera.centre += under - camera.to_arena(at);
        }
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            camera.centre -= Vec2::new(response.drag_delta().x, response.drag_delta().y) / camera.zoom;
        }
        self.view = Some((camera.centre, camera.zoom)).filter(|view| *view != (whole.centre, whole.zoom));
        camera
    }

    fn snapped(&self, at: Vec2) -> Vec2 {
        let step = if self.snap { self.grid / 2.0 } else { 1.0 };
        (at / step).round() * step
    }

    fn point(&mut self, response: &Response, camera: Camera, work: &mut Work) {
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
        if crate::model::syntax::Block::new(text).get("tiles").is_none() && self.tool != Tool::Eraser {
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

    fn marks(&self, painter: &Painter, camera: Camera, work: &Work, openings: &[Opening]) {
        let (world, level) = (&work.preview.world, &work.reading.level);
        let (size, rect) = (units::px(world.stage.size), |pos: Vec2, half: Vec2| {
            Rect::from_two_pos(camera.to_screen(pos - half), camera.to_screen(pos + half))
        });
        let cross = |at: Vec2, color: Color32, width: f32| {
            [Vec2::X, Vec2::Y].into_iter().for_each(|axis| {
                _ = painter.line_segment(
                    [at * (1.0 - axis), at * (1.0 - axis) + size * axis].map(|end| camera.to_screen(end)),
                    (width, color),
                )
            });
        };
        for step in (1..(size.max_element() / self.grid) as u32 + 1)
            .filter(|_| self.snap && self.grid * camera.zoom > 8.0)
            .map(|step| step as f32 * self.grid)
        {
            for axis in [Vec2::X, Vec2::Y].into_iter().filter(|axis| step < size.dot(*axis)) {
                painter.line_segment(
                    [axis * step, axis * step + size * (1.0 - axis)].map(|end| camera.to_screen(end)),
                    (1.0, Color32::from_white_alpha(14)),
                );
            }
        }
        let traced = work.preview.bichos.iter().filter(|(_, spawn)| {
            self.paths && (work.selection.is_empty() || work.selection.contains(&work.item_of(*spawn)))
        });
        for (slot, _) in traced.take(40) {
            let places: Vec<egui::Pos2> =
                world.course(*slot).take(240).step_by(2).map(|pos| camera.to_screen(units::px(pos))).collect();
            let color = Color32::from(Tint::from(world.hue(*slot)).faded(0.55));
            painter.extend(
                places
                    .chunks_exact(2)
                    .filter(|dash| dash[0].distance(dash[1]) < 60.0)
                    .map(|dash| egui::Shape::line_segment([dash[0], dash[1]], (1.5, color))),
            );
        }
        for (item, pos, half) in things(work)
            .filter(|(item, ..)| item.0 != List::Spawns || work.selection.contains(item))
            .filter(|(_, pos, half)| rect(*pos, *half).intersects(camera.area))
            .take(3000)
        {
            let index = work.reading.index(item).unwrap_or(0);
            let (label, color) = match item.0 {
                List::Starts => {
                    let name = level.starts[index].team.as_deref();
                    let mut teams = world.catalog.modes.all.iter().flat_map(|mode| &mode.teams);
                    let team = teams.find(|team| Some(team.name.as_str()) == name);
                    (name.map_or_else(|| t("start"), t), team.map_or(CYAN, |team| Tint::from(team.color).into()))
                }
                List::Zones => (level.zones[index].name.clone(), PINK),
                List::Spawns => (String::new(), GOLD),
            };
            painter.rect_stroke(
                rect(pos, half),
                3,
                (2.0, if work.selection.contains(&item) { GOLD } else { color }),
                StrokeKind::Outside,
            );
            (!label.is_empty()).then(|| {
                painter.text(
                    rect(pos, half).center_top(),
                    Align2::CENTER_BOTTOM,
                    label,
                    FontId::proportional(15.0),
                    color,
                )
            });
        }
        for (_, corner, opposite) in corners(work) {
            let (at, edge) = (camera.to_screen(corner), camera.to_screen(corner.with_x(opposite.x)));
            painter.line(vec![at, edge, camera.to_screen(opposite)], (1.0, GOLD));
            painter.rect_filled(Rect::from_center_size(at, egui::Vec2::splat(9.0)), 1, GOLD);
        }
        for (_, foot, tip) in arrows(work) {
            painter.arrow(
                camera.to_screen(foot),
                camera.to_screen(tip) - camera.to_screen(foot),
                (2.0, Color32::WHITE),
            );
            painter.circle(camera.to_screen(handle(foot, tip)), 5.0, GOLD, (1.0, Color32::BLACK));
        }
        for opening in openings.iter().filter(|opening| (opening.first.0..=opening.last.0).contains(&work.tick)).take(1)
        {
            let at = units::px(opening.pos);
            cross(at, Color32::GREEN.gamma_multiply(0.45), (8.0 * camera.zoom).max(2.0));
            painter.text(
                camera.to_screen(at) + egui::vec2(10.0, -8.0),
                Align2::LEFT_BOTTOM,
                tf("wins, for {1} s", &[&format!("{:.2}", (opening.last.since(opening.first) + 1) as f32 / 60.0)]),
                FontId::proportional(17.0),
                Color32::GREEN,
            );
        }
        match (&self.drag, painter.ctx().pointer_hover_pos()) {
            (_, Some(at)) if self.tool == Tool::LineUp => cross(self.snapped(camera.to_arena(at)), GOLD, 2.0),
            (Some((from, to, Drag::Box)), _) if !matches!(self.tool, Tool::Brush | Tool::Eraser) => {
                painter.rect(
                    rect((*from + *to) / 2.0, (*from - *to).abs() / 2.0),
                    0,
                    CYAN.gamma_multiply(0.12),
                    (1.0, CYAN),
                    StrokeKind::Middle,
                );
            }
            _ => {}
        }
    }
}

/// Where an arrow is grabbed. That of a bicho that stands still is beside it, so that the bicho itself can be dragged.
fn handle(foot: Vec2, tip: Vec2) -> Vec2 {
    if foot == tip { foot + Vec2::X * 36.0 } else { tip }
}
