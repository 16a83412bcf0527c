//! Shows a match: chooses the view, and keeps the effects that outlast their events.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect};
use glam::Vec2;

use super::{
    Atlas, Camera, Canvas, Fill, Layers, Quad, Tint, Viewer,
    canvas::Pass,
    effects::{Effects, Emitter, Flash, Popup},
    first_person::{self, Eye, wall_height},
    flat::FlatView,
    letterbox::draw_letterbox,
    ripples::Ripples,
    walls::WallMesh,
};
use crate::{
    content::{Color, Effect, Id, View},
    frame::{AvatarFigure, Event, Frame},
    view::lang,
    world::{Angle, Seat, Slot, units},
};

const WOUND_SECONDS: f32 = 0.25;
const MAX_WOUNDS: usize = 256;
const MAX_WOUNDS_PER_SHOT: usize = 64;
const TRAIL_INTERVAL: f32 = 0.1;
const MAX_TRAILS: usize = 200;
const MAX_CAPTIONS: usize = 300;

/// What some players would rather have less of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comfort {
    pub no_shake: bool,
    pub no_flashes: bool,
}

/// How a sound reaches the player.
#[derive(Clone, Copy, Debug)]
pub struct Hearing {
    /// From 0 to 1.
    pub volume: f32,
    /// From -1 for the left to 1 for the right.
    pub pan: f32,
}

/// The flash of an entity that has been hurt.
struct Wound {
    slot: Slot,
    /// From 1 down to 0.
    left: f32,
}

/// Give it each event with [`Self::handle_event`], and on each frame call [`Self::advance`] and [`Self::draw`].
#[derive(Default)]
pub struct MatchRenderer {
    pub comfort: Comfort,
    effects: Effects,
    ripples: Ripples,
    mesh: WallMesh,
    wounds: Vec<Wound>,
    seconds_since_trails: f32,
    /// The last view's middle, and half of its width and height.
    view_centre: Vec2,
    view_reach: Vec2,
    /// The player whose own view the last was, who needs no name in it.
    owner: Option<Seat>,
    /// Those whose sight it showed.
    viewers: Vec<Seat>,
}

impl MatchRenderer {
    /// `facing` is for someone who hears in first person.
    pub fn hearing(&self, pos: Vec2, facing: Option<Angle>) -> Hearing {
        /// In px: how far a sound carries in first person, and past the edge of a flat view.
        const EARSHOT: f32 = 1500.0;
        const PAST_EDGE: f32 = 300.0;
        /// A sound this near is heard in both ears.
        const HEAD: f32 = 40.0;
        let offset = pos - self.view_centre;
        if let Some(aim) = facing {
            return Hearing {
                volume: (1.0 - offset.length() / EARSHOT).max(0.0).powi(2),
                pan: offset.dot(aim.heading().as_vec2().perp()) / (offset.length() + HEAD),
            };
        }
        let reach = self.view_reach.max(Vec2::ONE);
        let outside = (offset.abs() - reach).max_element().max(0.0);
        Hearing {
            volume: (1.0 - outside / PAST_EDGE).max(0.0),
            pan: (offset.x / reach.x).clamp(-1.0, 1.0) * 0.8,
        }
    }

    pub fn handle_event(&mut self, event: &Event, frame: &Frame) {
        match *event {
            Event::Shot {
                color,
                ref beams,
                ref hits,
                ..
            } => {
                self.effects.flashes.extend(beams.iter().map(|beam| Flash {
                    beam: *beam,
                    color,
                    age: 0.0,
                }));
                self.ripples.add(beams, color);
                let hits = hits.iter().take(MAX_WOUNDS_PER_SHOT);
                self.wounds.extend(hits.map(|slot| Wound {
                    slot: *slot,
                    left: 1.0,
                }));
            }
            Event::Effect {
                effect,
                pos,
                on,
                color,
                aim,
            } => {
                let effect = &frame.catalog.effects[effect];
                let pos = on
                    .and_then(|slot| frame.bounds(slot))
                    .map_or(pos, |bounds| bounds.pos);
                self.effects.spray(
                    effect,
                    Emitter {
                        pos,
                        on,
                        color,
                        aim,
                    },
                );
                self.effects.shake = self
                    .effects
                    .shake
                    .max(effect.shake.0 * self.hearing(pos, None).volume);
            }
            Event::Popup {
                ref text,
                pos,
                color,
            } => {
                self.effects.popups.push_back(Popup {
                    text: text.clone(),
                    pos,
                    color,
                    age: 0.0,
                });
            }
            Event::Hurt(slot) if self.wounds.len() < MAX_WOUNDS => {
                self.wounds.push(Wound { slot, left: 1.0 })
            }
            Event::Began => self.clear_effects(),
            _ => {}
        }
    }

    pub fn clear_effects(&mut self) {
        self.effects = Effects::default();
        self.ripples = Ripples::default();
        self.wounds.clear();
    }

    /// These two make a replay's tick give the same sparks and trails, however it was reached.
    pub fn reseed(&mut self, tick: u32) {
        self.effects.reseed(tick);
    }

    pub fn keep_time(&mut self, tick: u32) {
        let into_interval = tick % units::ticks(TRAIL_INTERVAL);
        self.seconds_since_trails = (into_interval as f32 + 0.5) / units::TICKS_PER_SECOND as f32;
    }

    /// Lets effects age, and lays trails.
    pub fn advance(&mut self, frame: &Frame, seconds: f32) {
        self.effects.carry_riders(frame);
        self.effects.advance(seconds);
        self.ripples.advance(seconds);
        for wound in &mut self.wounds {
            wound.left -= seconds / WOUND_SECONDS;
        }
        self.wounds.retain(|wound| wound.left > 0.0);
        self.seconds_since_trails += seconds;
        if self.seconds_since_trails >= TRAIL_INTERVAL {
            self.seconds_since_trails %= TRAIL_INTERVAL;
            self.lay_trails(frame);
        }
    }

    fn lay_trails(&mut self, frame: &Frame) {
        let mut trails: Vec<(Id<Effect>, Emitter)> = Vec::new();
        for (participant, figure) in frame.avatars().filter(|(_, figure)| figure.is_steered) {
            if let Some(trail) = frame.catalog.avatars[figure.kind]
                .trail
                .or(participant.player.trail)
            {
                let aim = participant.aim.turned(180.0);
                trails.push((
                    trail,
                    Emitter {
                        pos: participant.pos,
                        on: None,
                        color: participant.tint(),
                        aim,
                    },
                ));
            }
        }
        for figure in &frame.bichos {
            let bicho = &frame.catalog.bichos[figure.kind];
            if let Some(trail) = bicho.trail {
                let color = figure.tint().unwrap_or(bicho.color);
                let aim = Angle::of(-figure.heading.as_dvec2());
                trails.push((
                    trail,
                    Emitter {
                        pos: figure.pos,
                        on: None,
                        color,
                        aim,
                    },
                ));
            }
        }
        trails.retain(|(_, emitter)| self.hearing(emitter.pos, None).volume > 0.0);
        for (trail, emitter) in trails.into_iter().take(MAX_TRAILS) {
            self.effects.spray(&frame.catalog.effects[trail], emitter);
        }
    }

    /// Draws the level's own view. Returns its camera, unless that is first person.
    pub fn draw(
        &mut self,
        frame: &Frame,
        viewer: Viewer,
        canvas: &mut Canvas,
        painter: &Painter,
    ) -> Option<Camera> {
        self.owner = viewer.owner(frame);

        let followed = viewer.seat.and_then(|seat| frame.participant(seat));
        let followed = followed.filter(|followed| followed.pos != Vec2::ZERO);
        if let Some(followed) = followed.filter(|_| frame.scene.view == View::FirstPerson) {
            let eye = Eye {
                area: viewer.area,
                pos: followed.pos,
                aim: followed.aim,
                seat: followed.seat,
            };
            self.draw_first_person(frame, eye, canvas, &painter.with_clip_rect(viewer.area));
            return None;
        }
        let camera = viewer.camera(frame, self.owner, followed.map(|followed| followed.pos));
        let local = frame
            .players
            .iter()
            .filter(|participant| participant.is_local);
        self.viewers = self.owner.map_or_else(
            || local.map(|participant| participant.seat).collect(),
            |owner| vec![owner],
        );
        if self.viewers.is_empty() {
            self.viewers.extend(viewer.seat);
        }
        draw_letterbox(frame, camera.area, viewer.area, canvas);
        self.draw_flat(frame, camera, canvas, painter);
        Some(camera)
    }

    /// Draws a view from above that is nobody's, within an area.
    pub fn draw_unowned(
        &mut self,
        frame: &Frame,
        camera: Camera,
        area: Rect,
        canvas: &mut Canvas,
        painter: &Painter,
    ) {
        self.owner = None;
        self.viewers.clear();
        draw_letterbox(frame, camera.area, area, canvas);
        self.draw_flat(frame, camera, canvas, painter);
    }

    /// Draws the arena from above, whatever the level's view.
    pub fn draw_flat(
        &mut self,
        frame: &Frame,
        mut camera: Camera,
        canvas: &mut Canvas,
        painter: &Painter,
    ) {
        self.view_centre = camera.centre;
        self.view_reach = camera.reach();
        if !self.comfort.no_shake && self.effects.shake > 0.1 {
            let jitter = Vec2::new((frame.seconds * 83.0).sin(), (frame.seconds * 71.0).cos());
            camera.centre += jitter * self.effects.shake;
        }

        let mut layers = canvas.blank_layers();
        let atlas = &canvas.atlas;
        let mut captions = Vec::new();
        let mut view = FlatView {
            frame,
            camera,
            atlas,
            layers: &mut layers,
        };
        view.ground();
        self.ripples
            .draw(&mut view, if self.comfort.no_flashes { 0.4 } else { 1.0 });
        view.bichos(&mut captions);
        view.avatars(&mut captions);
        view.decorations(true);
        view.darkness(&self.viewers);

        let painter = painter.with_clip_rect(camera.area);
        for caption in captions.iter().rev().take(MAX_CAPTIONS) {
            self.write_caption(
                frame,
                caption.seat,
                caption.label,
                camera.to_screen(caption.pos),
                &painter,
            );
        }
        self.add_effects(frame, camera, atlas, &mut layers);
        canvas.push_flat(camera, layers);
        self.write_popups(frame, &painter, |pos| Some(camera.to_screen(pos)));
    }

    fn add_effects(&self, frame: &Frame, camera: Camera, atlas: &Atlas, layers: &mut Layers) {
        let effects = &self.effects;
        let is_seen = |quad: &Quad| camera.sees(quad.pos, quad.reach());
        let splats = effects
            .ground
            .iter()
            .filter_map(|particle| particle.quad(atlas));
        layers.ground().extend(splats.filter(is_seen));

        let air = layers.air();
        let brightness = if self.comfort.no_flashes { 0.4 } else { 1.0 };
        let beams = effects
            .flashes
            .iter()
            .flat_map(|flash| flash.quads(self.comfort.no_flashes));
        air.extend(beams.filter(is_seen));
        let sparks = effects
            .air
            .iter()
            .filter_map(|particle| particle.quad(atlas));
        air.extend(sparks.filter(is_seen).map(|quad| quad.faded(brightness)));
        for wound in &self.wounds {
            if let Some(bounds) = frame.bounds(wound.slot) {
                let tint = Tint::WHITE.glowing().faded(wound.left * brightness);
                air.push(Quad::new(Fill::Glow, bounds.pos, bounds.half * 2.2, tint));
            }
        }
    }

    fn draw_first_person(
        &mut self,
        frame: &Frame,
        eye: Eye,
        canvas: &mut Canvas,
        painter: &Painter,
    ) {
        /// Nothing nearer than this, in px, gets words over it.
        const MIN_DEPTH: f32 = 20.0;
        const DEAD_TINT: Tint = Tint([40, 0, 8, 150]);
        let area = eye.area;
        self.view_centre = eye.pos;
        self.view_reach = Vec2::splat(600.0);
        self.mesh.update(frame, &canvas.atlas);
        let view = eye.view(frame, &self.mesh, &self.effects, &canvas.atlas);
        let matrix = view.matrix;
        canvas.cover(area, Fill::Box, frame.scene.background.0.into());
        canvas.passes.push(Pass::FirstPerson(Box::new(view)));

        // `height` is a share of a wall's.
        let project = |pos: Vec2, height: f32| {
            let point = matrix * pos.extend(wall_height(frame) * height).extend(1.0);
            let is_seen = point.w > MIN_DEPTH
                && !frame
                    .stage
                    .cast(units::place(eye.pos), units::place(pos))
                    .is_blocked;
            is_seen.then(|| {
                area.center() + egui::vec2(point.x, -point.y) / point.w * area.size() / 2.0
            })
        };
        for (participant, figure) in frame.avatars() {
            if participant.seat != eye.seat
                && let Some(at) = project(participant.pos, 0.92)
            {
                self.write_caption(
                    frame,
                    frame.catalog.avatars[figure.kind]
                        .name_tag
                        .then_some(participant.seat),
                    figure.extras.label,
                    at,
                    painter,
                );
            }
        }
        self.write_popups(frame, painter, |pos| project(pos, 0.6));

        match frame
            .participant(eye.seat)
            .and_then(|own| own.avatar.as_ref())
        {
            Some(figure) => self.draw_overlay(frame, eye, figure, canvas),
            None => canvas.cover(area, Fill::Box, DEAD_TINT),
        }
    }

    /// In first person: the weapon, the sight, and a tinted rim for a wound or an aura.
    fn draw_overlay(&self, frame: &Frame, eye: Eye, figure: &AvatarFigure, canvas: &mut Canvas) {
        const BLOOD: Tint = Tint([255, 20, 30, 255]);
        let camera = Camera {
            area: eye.area,
            centre: Vec2::ZERO,
            zoom: eye.area.height() / first_person::OVERLAY_HEIGHT,
        };
        let rim = |tint: Tint| Quad::new(Fill::Vignette, Vec2::ZERO, camera.reach(), tint);
        let mut layers = canvas.blank_layers();
        let air = layers.air();
        air.extend(first_person::weapon_and_sight(frame, figure, &canvas.atlas));
        let strength = if self.comfort.no_flashes { 0.3 } else { 0.6 };
        for wound in self
            .wounds
            .iter()
            .filter(|wound| wound.slot == eye.seat.slot())
        {
            air.push(rim(BLOOD.faded(wound.left * strength)));
        }
        if let Some(aura) = figure.extras.aura {
            air.push(rim(Tint::from(aura).faded(0.35)));
        }
        canvas.push_flat(camera, layers);
    }

    /// Writes a player's name, unless the view is their own, and over that an entity's label.
    fn write_caption(
        &self,
        frame: &Frame,
        seat: Option<Seat>,
        label: Option<&str>,
        mut at: Pos2,
        painter: &Painter,
    ) {
        const SIZE: f32 = 13.0;
        if let Some(named) = seat
            .filter(|seat| self.owner != Some(*seat))
            .and_then(|seat| frame.participant(seat))
        {
            write_shadowed(
                painter,
                at,
                &named.player.name,
                SIZE,
                Tint::from(named.color).into(),
            );
            at.y -= SIZE + 1.0;
        }
        let Some(label) = label else { return };
        // A player's name is no phrase, even if it is spelled like one.
        let is_name = frame
            .players
            .iter()
            .any(|participant| participant.player.name == label);
        let text = if is_name {
            label.to_owned()
        } else {
            lang::phrase(label, frame.catalog)
        };
        write_shadowed(
            painter,
            at,
            &text,
            SIZE,
            Tint::from(Color::WHITE).faded(0.9).into(),
        );
    }

    fn write_popups(
        &self,
        frame: &Frame,
        painter: &Painter,
        project: impl Fn(Vec2) -> Option<Pos2>,
    ) {
        for popup in &self.effects.popups {
            let Some(at) = project(popup.pos) else {
                continue;
            };
            let share = popup.age / Popup::LIFE;
            let rise = 12.0 + 40.0 * share.sqrt();
            let color = Tint::from(popup.color).faded((2.0 - 2.0 * share).min(1.0));
            write_shadowed(
                painter,
                at - egui::vec2(0.0, rise),
                &lang::text(&popup.text, frame.catalog),
                21.0,
                color.into(),
            );
        }
    }
}

/// The shadow lets it be read on anything.
fn write_shadowed(painter: &Painter, at: Pos2, text: &str, size: f32, color: Color32) {
    let font = FontId::proportional(size);
    let shadow = Color32::from_black_alpha(color.a());
    painter.text(
        at + egui::Vec2::splat(1.2),
        Align2::CENTER_BOTTOM,
        text,
        font.clone(),
        shadow,
    );
    painter.text(at, Align2::CENTER_BOTTOM, text, font, color);
}
