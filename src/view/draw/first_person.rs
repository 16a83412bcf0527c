//! The view through a player's eyes: the tiles as one mesh with no hidden faces, and entities as billboards.

use std::{ops::Range, sync::Arc};

use glam::{IVec2, Mat4, Vec2, Vec3};

use super::{
    Atlas, Shape, Tint,
    canvas::{Panel, Room},
    effects::Effects,
    flat::{health_bar, is_spent, plain},
};
use crate::{
    client::RenderState,
    content::{Color, Picture},
    world::{Angle, Beam, Seat, Slot, Tick, World, units},
};

/// Tiles to a side of a block, which is drawn or left out as one.
const BLOCK: i32 = 8;

/// The fog hides everything past this many tiles.
const FAR_TILES: f32 = 22.0;

/// Where a first-person view looks from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    pub area: egui::Rect,
    pub pos: Vec2,
    pub aim: Angle,
    /// Whose avatar is not drawn.
    pub seat: Option<Seat>,
}

/// The height of a wall, in px.
pub(super) fn storey(world: &World) -> f32 {
    if world.stage.tile > 0 { world.stage.tile as f32 / units::PX as f32 } else { 64.0 }
}

impl Eye {
    const FIELD_OF_VIEW: f32 = 1.1;

    pub fn matrix(&self, world: &World) -> Mat4 {
        // With y down the map and z up, the axes are left-handed.
        let view =
            Mat4::look_to_lh(self.pos.extend(storey(world) / 2.0), self.aim.heading().as_vec2().extend(0.0), Vec3::Z);
        Mat4::perspective_lh(Self::FIELD_OF_VIEW, self.area.aspect_ratio(), 2.0, storey(world) * FAR_TILES * 1.5) * view
    }

    /// Whether any of a disc is within the view's wedge, and nearer than the fog.
    fn sees(&self, world: &World, pos: Vec2, radius: f32) -> bool {
        let (ahead, slope) =
            (self.aim.heading().as_vec2(), (Self::FIELD_OF_VIEW / 2.0).tan() * self.area.aspect_ratio());
        let (depth, side) = ((pos - self.pos).dot(ahead), (pos - self.pos).dot(ahead.perp()).abs());
        side - depth * slope < radius * slope.hypot(1.0) && pos.distance(self.pos) - radius < storey(world) * FAR_TILES
    }
}

/// The level's faces, block by block.
#[derive(Default)]
pub(super) struct Mesh {
    /// The level's start, its count of edits and the atlas's generation that it was built from.
    built_from: Option<(Tick, u64, u32)>,
    panels: Arc<[Panel]>,
    /// Each block's middle and faces.
    blocks: Vec<(Vec2, Range<u32>)>,
}

impl Mesh {
    /// A level with more faces than this loses the rest, rather than exhausting the GPU.
    const MOST_FACES: usize = 2_000_000;

    fn build(&mut self, world: &World, atlas: &Atlas) {
        let (stage, side, mut panels) = (&world.stage, storey(world), Vec::new());
        // Until its pictures have come, a level would be all white.
        let unready = atlas.is_loading();
        let material = |sprite: Option<Picture>| {
            sprite.and_then(|sprite| atlas.frame(sprite, 0.0)).map_or(Shape::Box, |(shape, _)| shape)
        };
        let (bare, blocks) = (Tint::from(world.scene.background.1), (stage.grid + BLOCK - 1) / BLOCK);
        self.blocks.clear();
        for block in (0..blocks.element_product()).map(|index| IVec2::new(index % blocks.x, index / blocks.x)) {
            let first = panels.len() as u32;
            let squares = (0..BLOCK * BLOCK).map(|index| block * BLOCK + IVec2::new(index % BLOCK, index / BLOCK));
            for square in squares.filter(|square| {
                stage.index(*square).is_some() && !stage.cell(*square).is_solid() && (first as usize) < Self::MOST_FACES
            }) {
                let (middle, def) =
                    ((square.as_vec2() + 0.5) * side, stage.cell(square).tile().map(|tile| &world.catalog.tiles[tile]));
                let level = |sprite: Option<Picture>, height: f32, tint: Tint| {
                    Panel::new(
                        material(sprite),
                        middle.extend(height),
                        Vec3::X * side / 2.0,
                        Vec3::Y * side / 2.0,
                        tint,
                    )
                };
                panels.push(level(def.and_then(|def| def.sprite), 0.0, def.map_or(bare, |def| def.color.into())));
                panels.extend(
                    def.filter(|def| def.ceiling.is_some()).map(|def| level(def.ceiling, side, def.color.into())),
                );
                for way in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
                    let Some(wall) =
                        Some(stage.cell(square + way)).filter(|cell| cell.is_solid()).and_then(|cell| cell.tile())
                    else {
                        continue;
                    };
                    let (wall, way) = (&world.catalog.tiles[wall], way.as_vec2() * side / 2.0);
                    let tint = Tint::from(wall.color).darkened(if way.x == 0.0 { 1.0 } else { 0.78 });
                    panels.push(Panel::new(
                        material(wall.sprite),
                        (middle + way).extend(side / 2.0),
                        way.perp().extend(0.0),
                        Vec3::NEG_Z * side / 2.0,
                        tint,
                    ));
                }
            }
            self.blocks.push(((block.as_vec2() + 0.5) * BLOCK as f32 * side, first..panels.len() as u32));
        }
        panels.iter_mut().filter(|_| unready).for_each(Panel::dim_if_plain);
        self.panels = panels.into();
    }

    pub fn view(&mut self, sight: &RenderState, eye: Eye, effects: &Effects, atlas: &Atlas) -> Room {
        let (world, side) = (sight.world, storey(sight.world));
        let source = Some((world.scene.started, world.stage.edits, atlas.generation));
        if std::mem::replace(&mut self.built_from, source) != source {
            self.build(world, atlas);
        }
        let visible = self
            .blocks
            .iter()
            .filter(|(middle, _)| eye.sees(world, *middle, BLOCK as f32 * side * 0.71))
            .map(|(_, faces)| faces.clone());
        let mut billboards = billboards(sight, eye, effects, atlas);
        billboards.retain(|panel| eye.sees(world, panel.centre.truncate(), side * 2.0));
        billboards.sort_by(|a, b| {
            b.centre.truncate().distance_squared(eye.pos).total_cmp(&a.centre.truncate().distance_squared(eye.pos))
        });
        let fog = (world.scene.background.0, side * FAR_TILES);
        Room {
            area: eye.area,
            matrix: eye.matrix(world),
            eye: eye.pos.extend(side / 2.0),
            fog,
            mesh: self.panels.clone(),
            visible: visible.collect(),
            billboards,
        }
    }
}

fn billboards(sight: &RenderState, eye: Eye, effects: &Effects, atlas: &Atlas) -> Vec<Panel> {
    let (world, seconds, right) = (sight.world, sight.seconds(), eye.aim.heading().as_vec2().perp().extend(0.0));
    let (level, mut panels) = (storey(world) * 0.44, Vec::new());
    let stand = |shape: Shape, centre: Vec3, half: Vec2, tint: Tint| {
        Panel::new(shape, centre, right * half.x, Vec3::NEG_Z * half.y, tint)
    };
    let figure = |sprite: Option<Picture>, shape: Shape, pos: Vec2, width: f32, flies: bool, tint: Color| {
        let (shape, aspect) = sprite.and_then(|sprite| atlas.frame(sprite, seconds)).unwrap_or((shape, 1.0));
        let half = Vec2::new(width, width * aspect) / 2.0;
        (stand(shape, pos.extend(if flies { level } else { half.y }), half, tint.into()), half)
    };
    let flies = |def: &crate::content::Bicho| !def.shootable && def.lifetime.is_some();
    for slot in world
        .everything()
        .filter(|slot| Some(*slot) != eye.seat.map(Seat::slot) && eye.sees(world, sight.place(*slot), 4.0 * level))
    {
        let (traits, pos): (_, Vec2) = (world.traits(slot), sight.place(slot));
        let width = units::px(traits.size).x;
        let (panel, half) = match (Slot::seat(slot).map(|seat| world.avatar(seat)), world.shown(slot)) {
            (Some(def), _) => {
                figure(traits.sprite.or(def.sprite), plain(def.shape), pos, width * def.scale.0, false, world.hue(slot))
            }
            _ if is_spent(sight, slot) => continue,
            (_, def) => figure(
                traits.sprite.or(def.sprite),
                plain(def.shape),
                pos,
                width * def.scale.0,
                flies(def),
                traits.tint.unwrap_or(def.sprite.map_or(def.color, |_| def.tint)),
            ),
        };
        panels.extend(traits.aura.map(|aura| stand(Shape::Glow, panel.centre, half * 1.8, Tint::from(aura).glowing())));
        panels.push(panel);
        let above = panel.centre + Vec3::Z * (half.y + 3.0);
        panels.extend(health_bar(world, slot).into_iter().flatten().zip(0..).map(|(bar, layer)| {
            let nearer = (eye.pos - pos).normalize_or_zero().extend(0.0) * layer as f32 * 8.0;
            stand(Shape::Box, above + right * bar.pos.x * 0.6 + nearer * 0.1, bar.half * 0.6, bar.tint())
        }));
        if let Some(line) = traits.line.filter(|line| world.exists(line.to)) {
            panels.push(ribbon(pos, sight.place(line.to), level, line.width.into(), line.color.into()));
        }
    }
    for (kind, pos, _) in sight.previews.iter().filter(|(_, pos, _)| pos.distance(eye.pos) > storey(world)) {
        let def = &world.catalog.bichos[*kind];
        panels.push(
            figure(
                def.sprite,
                plain(def.shape),
                *pos,
                def.size.0 * def.scale.0,
                flies(def),
                def.sprite.map_or(def.color, |_| def.tint),
            )
            .0,
        );
    }
    for quad in effects.ground.iter().filter_map(|particle| particle.quad(sight, atlas)) {
        panels.push(quad.as_panel(quad.pos.extend(0.3), Vec3::X, Vec3::Y));
    }
    // What happens at the eye itself would fill the screen.
    for quad in effects
        .air
        .iter()
        .filter_map(|particle| particle.quad(sight, atlas))
        .filter(|quad| quad.pos.distance(eye.pos) > quad.half.x + 24.0)
    {
        panels.push(quad.as_panel(quad.pos.extend(level), right, Vec3::NEG_Z));
    }
    for flash in &effects.flashes {
        if let Beam::Line { from, to, width } = flash.beam {
            panels.push(ribbon(
                units::px(from),
                units::px(to),
                level * 0.8,
                width as f32 / units::PX as f32,
                Tint::from(flash.color).glowing().faded(flash.left()),
            ));
        }
    }
    panels
}

/// A line that lies flat at some height.
fn ribbon(from: Vec2, to: Vec2, height: f32, width: f32, tint: Tint) -> Panel {
    let along = (to - from) / 2.0;
    Panel::new(
        Shape::Beam,
        (from + along).extend(height),
        along.extend(0.0),
        (along.normalize_or_zero().perp() * width).extend(0.0),
        tint,
    )
}
