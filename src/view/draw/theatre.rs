//! Shows a match: chooses the view, and keeps the effects that outlast their events.

use egui::{Align2, Color32, FontId, Painter, Rect};
use glam::Vec2;

use super::{
    Camera, Canvas, Quad, Shape, Tint,
    canvas::Pass,
    effects::{Effects, Flash, Popup},
    first_person::{Eye, Mesh, storey},
    flat::Flat,
};
use crate::{
    client::{Event, RenderState},
    content::{Color, View},
    view::lang,
    world::{Angle, Seat, Slot, World, units},
};

/// What some players would rather have less of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comfort {
    pub no_shake: bool,
    pub no_flashes: bool,
}

/// Whose view it is.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub area: Rect,
    /// Whom the view follows.
    pub seat: Option<Seat>,
}

#[derive(Default)]
pub struct MatchRenderer {
    pub comfort: Comfort,
    effects: Effects,
    mesh: Mesh,
    /// Who has lately been hurt, and how much of the flash is left.
    wounds: Vec<(Slot, f32)>,
    /// Seconds since trails were last laid.
    since_trails: f32,
    /// Where the last view was, and how far it reached.
    watching: (Vec2, Vec2),
    /// The player whose own view the last was, who needs no name in it.
    owner: Option<Seat>,
}

/// Writes a text with a shadow, so that it can be read on anything.
fn caption(painter: &Painter, at: egui::Pos2, text: &str, size: f32, color: Color32) {
    for (offset, color) in [(1.2, Color32::from_black_alpha(color.a())), (0.0, color)] {
        painter.text(at + egui::Vec2::splat(offset), Align2::CENTER_BOTTOM, text, FontId::proportional(size), color);
    }
}

impl MatchRenderer {
    /// A scrolling view shows this much of the arena's height, and no more than this of its width.
    const SCROLL: Vec2 = Vec2::new(2200.0, 768.0);

    /// How loud something at a place is, from 0 to 1, and how far to the right, from -1 to 1.
    pub fn hearing(&self, pos: Vec2, facing: Option<Angle>) -> (f32, f32) {
        let (way, reach) = (pos - self.watching.0, self.watching.1.max(Vec2::ONE));
        match facing {
            Some(aim) => (
                (1.0 - way.length() / 1500.0).max(0.0).powi(2),
                way.dot(aim.heading().as_vec2().perp()) / (way.length() + 40.0),
            ),
            None => (
                (1.0 - (way.abs() - reach).max_element().max(0.0) / 300.0).max(0.0),
                (way.x / reach.x).clamp(-1.0, 1.0) * 0.8,
            ),
        }
    }

    pub fn take(&mut self, event: &Event, world: &World) {
        match event {
            Event::Shot { seat, weapon, beams, hits } => {
                let color = world.catalog.weapons[*weapon].color.unwrap_or(world.color_of(*seat));
                self.effects.flashes.extend(beams.iter().map(|beam| Flash { beam: *beam, color, age: 0.0 }));
                self.wounds.extend(hits.iter().take(64).map(|slot| (*slot, 1.0)));
            }
            Event::Effect { effect, pos, on, color, aim } => {
                let (effect, nearness) = (&world.catalog.effects[*effect], self.hearing(*pos, None).0);
                self.effects.spray(effect, *pos, *on, *color, *aim);
                self.effects.shake = self.effects.shake.max(effect.shake.0 * nearness);
            }
            Event::Popup(text, pos, color) => {
                self.effects.popups.push_back(Popup { text: text.clone(), pos: *pos, color: *color, age: 0.0 })
            }
            Event::Hurt(slot) if self.wounds.len() < 256 => self.wounds.push((*slot, 1.0)),
            Event::Began => (self.effects, self.wounds) = Default::default(),
            _ => {}
        }
    }

    /// Lets effects age, and lays trails.
    pub fn advance(&mut self, sight: &RenderState, seconds: f32) {
        self.effects.release_riders(sight);
        self.effects.advance(seconds);
        self.wounds.iter_mut().for_each(|(_, left)| *left -= seconds * 4.0);
        self.wounds.retain(|(_, left)| *left > 0.0);
        self.since_trails += seconds;
        if self.since_trails < 0.1 {
            return;
        }
        self.since_trails %= 0.1;
        let world = sight.world;
        let any = world.census().any(|(kind, _)| world.catalog.bichos[kind].trail.is_some());
        let bichos = world
            .bichos()
            .take_while(|_| any)
            .filter_map(|slot| Some((slot, world.shown(slot).trail?, Angle::of(-world.body(slot).vel.as_dvec2()))));
        let powered = world.living().filter(|seat| world.pilots[seat.index()].stick != [0, 0]);
        let avatars =
            powered.filter_map(|seat| Some((seat.slot(), world.avatar(seat).trail?, sight.aim(seat).turned(180.0))));
        let seen = avatars.chain(bichos).filter(|(slot, ..)| self.hearing(sight.place(*slot), None).0 > 0.0);
        for (slot, trail, aim) in seen.take(200).collect::<Vec<_>>() {
            self.effects.spray(&world.catalog.effects[trail], sight.place(slot), None, world.hue(slot), aim);
        }
    }

    /// Draws the level's own view. Returns its camera, unless that is first person.
    pub fn draw(
        &mut self,
        sight: &RenderState,
        viewer: Viewer,
        canvas: &mut Canvas,
        painter: &Painter,
    ) -> Option<Camera> {
        let shared = sight.world.scene.view == View::Arena && sight.own.len() > 1;
        let mut own = sight.own.iter().map(|own| own.seat);
        self.owner = own.find(|seat| !shared && (sight.own.len() == 1 || viewer.seat == Some(*seat)));
        let size = units::px(sight.world.stage.size);
        let pos = viewer.seat.map(|seat| sight.place(seat.slot())).filter(|pos| *pos != Vec2::ZERO);
        let camera = match (sight.world.scene.view, pos) {
            (View::FirstPerson, Some(pos)) => {
                let eye = Eye {
                    area: viewer.area,
                    pos,
                    aim: viewer.seat.map(|seat| sight.aim(seat)).unwrap_or_default(),
                    seat: viewer.seat,
                };
                self.draw_first_person(sight, eye, canvas, &painter.with_clip_rect(viewer.area));
                return None;
            }
            (View::Scrolling, Some(pos)) => {
                let shown =
                    Vec2::new(Self::SCROLL.y * viewer.area.aspect_ratio(), Self::SCROLL.y).min(Self::SCROLL).min(size);
                Camera { centre: pos.clamp(shown / 2.0, size - shown / 2.0), ..Camera::fitting(shown, viewer.area) }
            }
            _ => Camera::fitting(size, viewer.area),
        };
        if camera.area.area() < viewer.area.area() * 0.995 {
            surround(sight.world, camera.area, viewer.area, canvas);
        }
        self.draw_flat(sight, camera, canvas, painter);
        Some(camera)
    }

    /// Draws the arena from above, whatever the level's view.
    pub fn draw_flat(&mut self, sight: &RenderState, mut camera: Camera, canvas: &mut Canvas, painter: &Painter) {
        let (world, painter) = (sight.world, painter.with_clip_rect(camera.area));
        self.watching = (camera.centre, camera.reach());
        if !self.comfort.no_shake && self.effects.shake > 0.1 {
            camera.centre +=
                Vec2::new((sight.seconds() * 83.0).sin(), (sight.seconds() * 71.0).cos()) * self.effects.shake;
        }
        let mut special = Vec::new();
        canvas.flat(camera, |layers, atlas| {
            let mut flat = Flat { sight, camera, atlas, layers, special: Vec::new() };
            flat.ground();
            let seen = |quad: &Quad| {
                (quad.pos - camera.centre).abs().cmplt(camera.reach() + quad.half.abs().max_element()).all()
            };
            flat.layers
                .ground()
                .extend(self.effects.ground.iter().filter_map(|particle| particle.quad(sight, atlas)).filter(seen));
            flat.bichos();
            let is_own = |seat: Seat| sight.own.iter().any(|own| own.seat == seat);
            for own in [false, true] {
                world.living().filter(|seat| is_own(*seat) == own).for_each(|seat| flat.avatar(seat, own));
            }
            let air = flat.layers.air();
            air.extend(self.effects.flashes.iter().flat_map(|flash| flash.quads(self.comfort.no_flashes)).filter(seen));
            let dim = if self.comfort.no_flashes { 0.4 } else { 1.0 };
            air.extend(
                self.effects
                    .air
                    .iter()
                    .filter_map(|particle| particle.quad(sight, atlas))
                    .filter(seen)
                    .map(|quad| quad.faded(dim)),
            );
            let wound = |(slot, left): &(Slot, f32)| {
                Quad::new(
                    Shape::Glow,
                    sight.place(*slot),
                    units::px(world.body(*slot).half) * 2.2,
                    Tint::WHITE.glowing().faded(left * dim),
                )
            };
            air.extend(self.wounds.iter().filter(|(slot, _)| world.exists(*slot)).map(wound));
            special = flat.special;
        });
        let above =
            |slot: Slot, pos: Vec2| camera.to_screen(pos - Vec2::Y * (units::px(world.body(slot).half).y + 12.0));
        special
            .into_iter()
            .rev()
            .take(300)
            .for_each(|(slot, pos)| name(world, self.owner, slot, above(slot, pos), &painter));
        self.popups(world, &painter, |pos| Some(camera.to_screen(pos)));
    }

    fn draw_first_person(&mut self, sight: &RenderState, eye: Eye, canvas: &mut Canvas, painter: &Painter) {
        let (world, area) = (sight.world, eye.area);
        self.watching = (eye.pos, Vec2::splat(600.0));
        canvas.cover(area, Shape::Box, world.scene.background.0.into());
        let room = self.mesh.view(sight, eye, &self.effects, &canvas.atlas);
        let matrix = room.matrix;
        canvas.passes.push(Pass::Solid(Box::new(room)));
        let project = |pos: Vec2, height: f32| {
            let point = matrix * pos.extend(height).extend(1.0);
            let seen = point.w > 20.0 && !world.stage.cast(units::place(eye.pos), units::place(pos)).1;
            seen.then(|| area.center() + egui::vec2(point.x, -point.y) / point.w * area.size() / 2.0)
        };
        for slot in world.living().filter(|seat| Some(*seat) != eye.seat).map(Seat::slot) {
            project(sight.place(slot), storey(world) * 0.92)
                .into_iter()
                .for_each(|at| name(world, self.owner, slot, at, painter));
        }
        self.popups(world, painter, |pos| project(pos, storey(world) * 0.6));

        let Some(seat) = eye.seat.filter(|seat| world.exists(seat.slot())) else {
            return canvas.cover(area, Shape::Box, Tint([40, 0, 8, 150]));
        };
        let (camera, traits) =
            (Camera { area, centre: Vec2::ZERO, zoom: area.height() / 768.0 }, world.traits(seat.slot()));
        canvas.flat(camera, |layers, atlas| {
            let (air, loaded) = (layers.air(), sight.reloaded(seat));
            if let Some((shape, aspect)) =
                traits.weapon.and_then(|weapon| atlas.frame(world.catalog.weapons[weapon].sprite?, sight.seconds()))
            {
                let half = Vec2::new(1.0, aspect) * 140.0 / aspect.max(1.0);
                let bob = (sight.seconds() * 9.0).sin()
                    * (world.body(seat.slot()).vel != glam::IVec2::ZERO) as u8 as f32
                    * 5.0;
                air.push(Quad::new(
                    shape,
                    Vec2::new(bob, 384.0 - half.y + 8.0 + 26.0 * (1.0 - loaded).powi(2)),
                    half,
                    Tint::WHITE,
                ));
            }
            air.push(Quad::new(Shape::Disc, Vec2::ZERO, Vec2::splat(2.0), Tint::WHITE));
            air.push(
                Quad::new(
                    Shape::Ring { inner: 0.84, turn: loaded },
                    Vec2::ZERO,
                    Vec2::splat(12.0),
                    Tint::WHITE.faded(0.7),
                )
                .turned(Angle(3 << 14)),
            );
            let wound = self.wounds.iter().filter(|(slot, _)| *slot == seat.slot()).map(|(_, left)| {
                Tint([255, 20, 30, 255]).faded(left * if self.comfort.no_flashes { 0.3 } else { 0.6 })
            });
            air.extend(
                wound
                    .chain(traits.aura.map(|aura| Tint::from(aura).faded(0.35)))
                    .map(|tint| Quad::new(Shape::Vignette, Vec2::ZERO, camera.reach(), tint)),
            );
        });
    }

    fn popups(&self, world: &World, painter: &Painter, project: impl Fn(Vec2) -> Option<egui::Pos2>) {
        for (popup, at) in self.effects.popups.iter().filter_map(|popup| Some((popup, project(popup.pos)?))) {
            let share = popup.age / Popup::LIFE;
            let color = Tint::from(popup.color).faded((2.0 - 2.0 * share).min(1.0)).into();
            caption(
                painter,
                at - egui::vec2(0.0, 12.0 + 40.0 * share.sqrt()),
                &lang::text(&popup.text, &world.catalog),
                21.0,
                color,
            );
        }
    }
}

/// Fills what an arena leaves of its part of the window with the level's colours, dimmed, and rims the arena.
fn surround(world: &World, arena: Rect, area: Rect, canvas: &mut Canvas) {
    let camera = Camera { area, centre: Vec2::ZERO, zoom: 1.0 };
    let [top, foot] =
        [world.scene.background.0, world.scene.background.1].map(|color| Tint::from(color).darkened(0.35));
    let (inner, outer) = (Vec2::new(arena.width(), arena.height()) / 2.0, camera.reach());
    canvas.flat(camera, |layers, _| {
        for way in
            [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].into_iter().filter(|way| (outer - inner).dot(way.abs()) > 1.0)
        {
            let half = (outer - inner) / 2.0 * way.abs() + outer * way.perp().abs();
            let edge = |side: f32| inner * (way + way.perp() * side);
            layers.ground().push(Quad::new(Shape::Fade(foot), (inner + outer) / 2.0 * way, half, top));
            layers.air().push(Quad::line(Shape::Beam, edge(-1.0), edge(1.0), 28.0, Tint([50, 90, 170, 0])));
        }
    });
}

/// Writes an entity's label, and the name of any player but `owner`, above a point.
fn name(world: &World, owner: Option<Seat>, slot: Slot, mut at: egui::Pos2, painter: &Painter) {
    if let Some(seat) = slot.seat().filter(|seat| owner != Some(*seat)) {
        caption(painter, at, &world.players[seat.index()].name, 13.0, Tint::from(world.color_of(seat)).into());
        at.y -= 14.0;
    }
    if let Some(label) = &world.traits(slot).label {
        // A player's name is no phrase, even if it is spelled like one.
        let is_name = world.seats.iter().any(|seat| world.players[seat.index()].name == **label);
        let label = if is_name { label.to_string() } else { lang::phrase(label, &world.catalog) };
        caption(painter, at, &label, 13.0, Tint::from(Color::WHITE).faded(0.9).into());
    }
}
