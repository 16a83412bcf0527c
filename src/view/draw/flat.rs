//! The view from above, or from the side.

use glam::{IVec2, Vec2};

use super::{Atlas, Camera, Layers, Quad, Shape, Tint};
use crate::{
    client::RenderState,
    content::{self, Bicho, Color, Facing, Id, Picture, Walls, WeaponShape, limits},
    world::{Angle, Beam, Body, Seat, Slot, World, units},
};

/// How a bicho is drawn. It is worked out once a frame for each type.
struct Look<'a> {
    def: &'a Bicho,
    cells: &'a [[u16; 4]],
    /// How far its animation has gone.
    frame: u32,
    tint: Tint,
    /// From units of half a body to px of half a quad.
    scale: f32,
    /// It needs more than its sprite.
    fancy: bool,
}

impl<'a> Look<'a> {
    fn new(def: &'a Bicho, sprite: Option<Picture>, tint: Option<Color>, atlas: &'a Atlas, seconds: f32) -> Self {
        let (cells, frame) = sprite
            .map(|sprite| atlas.cells(sprite))
            .map_or((&[][..], 0), |(cells, sheet)| (cells, (seconds * sheet.fps) as u32));
        let tint = tint.unwrap_or(if cells.is_empty() { def.color } else { def.tint }).into();
        let scale = if cells.is_empty() { 1.0 } else { def.scale.0 } / units::PX as f32;
        Self { def, cells, frame, tint, scale, fancy: def.health_bar || def.walls == Walls::Destroy }
    }

    /// `phase` keeps a crowd from moving in step.
    #[inline]
    fn quad(&self, pos: Vec2, half: IVec2, vel: IVec2, phase: u32) -> Quad {
        let shape = match self.cells {
            [] => plain(self.def.shape),
            cells => Shape::Sprite(cells[(self.frame.wrapping_add(phase) % cells.len() as u32) as usize]),
        };
        let mut quad = Quad::new(shape, pos, half.as_vec2() * self.scale, self.tint);
        match self.def.facing {
            Facing::Mirror => quad.half.x = quad.half.x.copysign(vel.x as f32),
            Facing::Rotate => return quad.turned(Angle::of(vel.as_dvec2())),
            Facing::Fixed => {}
        }
        quad
    }
}

pub(super) fn plain(shape: content::Shape) -> Shape {
    if shape == content::Shape::Disc { Shape::Disc } else { Shape::Box }
}

/// Whether a projectile has reached its wall, and only waits for the server to say so.
pub(super) fn is_spent(sight: &RenderState, slot: Slot) -> bool {
    sight.bodies[slot.index()].vel == IVec2::ZERO
        && sight.world.body(slot).vel != IVec2::ZERO
        && sight.world.shown(slot).walls == Walls::Destroy
}

/// The bar that shows an entity's health: its back and its fill, about (0, 0).
pub(super) fn health_bar(world: &World, slot: Slot) -> Option<[Quad; 2]> {
    let traits = world.traits(slot);
    let shown = slot.seat().map_or_else(|| world.shown(slot).health_bar, |seat| world.avatar(seat).health_bar);
    let (share, half) = (
        (traits.health as f32 / traits.max_health.max(1) as f32).clamp(0.0, 1.0),
        Vec2::new(units::px(traits.size / 2).x.max(18.0), 2.0),
    );
    let color = Tint([(510.0 * (1.0 - share)).min(255.0) as u8, (60.0 + 340.0 * share).min(235.0) as u8, 90, 255]);
    let fill = Quad::new(Shape::Box, Vec2::X * half.x * (share - 1.0), half * Vec2::new(share, 1.0), color);
    (shown && traits.max_health > 0)
        .then(|| [Quad::new(Shape::Box, Vec2::ZERO, half + 1.0, Tint([0, 0, 0, 200])), fill])
}

pub(super) struct Flat<'a> {
    pub sight: &'a RenderState<'a>,
    pub camera: Camera,
    pub atlas: &'a Atlas,
    pub layers: &'a mut Layers,
    /// The entities that were drawn with more than their type, and where.
    pub special: Vec<(Slot, Vec2)>,
}

impl Flat<'_> {
    /// The fade, the backdrop, the tiles and the zones.
    pub fn ground(&mut self) {
        let World { scene, stage, .. } = self.sight.world;
        let (half, ground) = (units::px(stage.size) / 2.0, self.layers.ground());
        ground.push(Quad::new(Shape::Fade(scene.background.1.into()), half, half, scene.background.0.into()));
        let backdrop = scene.backdrop.and_then(|backdrop| self.atlas.frame(backdrop, self.sight.seconds()));
        ground.extend(backdrop.map(|(shape, _)| Quad::new(shape, half, half, Tint::WHITE)));
        if backdrop.is_none() {
            // Faint lines give depth, and show motion when the view scrolls.
            let (low, high) = (
                (self.camera.centre - self.camera.reach()).max(Vec2::ZERO),
                (self.camera.centre + self.camera.reach()).min(2.0 * half),
            );
            for axis in [Vec2::X, Vec2::Y] {
                let places = (low.dot(axis) / 64.0).ceil() as i32..=(high.dot(axis) / 64.0) as i32;
                let line = |at: i32| {
                    Quad::new(
                        Shape::Box,
                        half * (1.0 - axis) + axis * at as f32 * 64.0,
                        half * (1.0 - axis) + axis * 0.5 / self.camera.zoom.min(1.0),
                        Tint([7, 9, 14, 0]),
                    )
                };
                ground.extend(places.map(line));
            }
        }
        self.tiles();
        for (zone, color) in stage.zones.iter().filter_map(|zone| Some((zone, Tint::from(zone.color?)))) {
            let half = Vec2::new(zone.size.0.0, zone.size.1.0) / 2.0;
            self.layers.ground().push(Quad::new(
                Shape::Box,
                zone.at.px(),
                half,
                color.faded(if color.0[3] == 255 { 0.2 } else { 1.0 }),
            ));
        }
    }

    fn tiles(&mut self) {
        let (World { stage, catalog, .. }, seconds) = (self.sight.world, self.sight.seconds());
        let side = stage.tile as f32 / units::PX as f32;
        let look = |tile: &content::Tile| {
            (
                tile.sprite.and_then(|sprite| self.atlas.frame(sprite, seconds)).map(|(shape, _)| shape),
                Tint::from(tile.color),
            )
        };
        let looks: Vec<(Option<Shape>, Tint)> =
            catalog.tiles.all.iter().take_while(|_| stage.tile > 0).map(look).collect();
        let mut squares =
            stage.squares(units::place(self.camera.centre), units::place(self.camera.reach()) + stage.tile).peekable();
        let [ground, edges, ..] = &mut self.layers.0;
        let thin = (side / 8.0).clamp(0.75, 1.25).max(0.5 / self.camera.zoom);
        while let Some(first) = squares.next() {
            let cell = stage.cell(first);
            let Some((tile, (sprite, tint))) = cell.tile().and_then(|tile| Some((tile, *looks.get(tile.index())?)))
            else {
                continue;
            };
            let mut run = 1;
            while sprite.is_none() && squares.next_if(|next| next.y == first.y && stage.cell(*next) == cell).is_some() {
                run += 1;
            }
            let half = Vec2::new(run as f32, 1.0) * side / 2.0;
            ground.push(Quad::new(sprite.unwrap_or(Shape::Box), first.as_vec2() * side + half, half, tint));
            let Some(outline) = catalog.tiles[tile].outline.filter(|_| cell.is_solid()).map(Tint::from) else {
                continue;
            };
            for square in (0..run).map(|step| first + IVec2::X * step) {
                for way in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
                    .into_iter()
                    .filter(|way| stage.index(square + *way).is_some() && !stage.cell(square + *way).is_solid())
                {
                    let (pos, angle) = (
                        (square.as_vec2() + 0.5 + way.as_vec2() / 2.0) * side,
                        Angle(if way.x == 0 { 0 } else { 1 << 14 }),
                    );
                    edges.extend((side * self.camera.zoom > 12.0).then(|| {
                        Quad::new(Shape::Beam, pos, Vec2::new(side / 2.0, 9.0), outline.glowing().faded(0.45))
                            .turned(angle)
                    }));
                    edges.push(Quad::new(Shape::Box, pos, Vec2::new(side / 2.0 + thin, thin), outline).turned(angle));
                }
            }
        }
    }

    pub fn bichos(&mut self) {
        let (sight, seconds, atlas) = (self.sight, self.sight.seconds(), self.atlas);
        let (world, centre, reach) = (sight.world, self.camera.centre, self.camera.reach());
        let looks: Vec<Look> =
            world.catalog.bichos.all.iter().map(|def| Look::new(def, def.sprite, None, atlas, seconds)).collect();
        for (slot, body) in (0..).map(Slot).zip(sight.bodies).skip(limits::PLAYERS) {
            let Some(look) = looks.get(body.kind.index()).filter(|_| body.exists()) else { continue };
            if body.adorned || look.fancy {
                self.special_bicho(slot, body);
                continue;
            }
            let quad = look.quad(sight.free_place(body), body.half, body.vel, slot.0);
            if (quad.pos - centre).abs().cmplt(reach + quad.half.abs().max_element()).all() {
                self.layers.entities(look.def.layer.0).push(quad);
            }
        }
        for (kind, pos, vel) in &sight.previews {
            let def: &Bicho = &world.catalog.bichos[*kind];
            let half = units::place(content::extent(def.size, def.height).px()) / 2;
            self.layers
                .entities(def.layer.0)
                .push(Look::new(def, def.sprite, None, atlas, seconds).quad(*pos, half, *vel, 0));
        }
    }

    fn special_bicho(&mut self, slot: Slot, body: &Body) {
        let (world, pos) = (self.sight.world, self.sight.place(slot));
        let (def, traits) = (&world.catalog.bichos[Id::new(world.entities[slot.index()].shown)], world.traits(slot));
        let quad = Look::new(def, traits.sprite.or(def.sprite), traits.tint, self.atlas, self.sight.seconds())
            .quad(pos, body.half, body.vel, slot.0);
        if self.adorn(slot, pos, quad.half.abs().max_element(), def.layer.0) && !is_spent(self.sight, slot) {
            self.layers.entities(def.layer.0).push(quad);
        }
    }

    /// Draws an entity's line and, if it is in view, its aura and health. Returns whether it is.
    fn adorn(&mut self, slot: Slot, pos: Vec2, reach: f32, layer: u32) -> bool {
        let (world, traits) = (self.sight.world, self.sight.world.traits(slot));
        if let Some(line) = traits.line.filter(|line| world.exists(line.to)) {
            let (to, tint, width) = (self.sight.place(line.to), Tint::from(line.color), f32::from(line.width));
            self.layers.entities(0).extend([
                Quad::line(Shape::Beam, pos, to, width * 5.0, tint.glowing().faded(0.5)),
                Quad::line(Shape::Box, pos, to, width, tint),
            ]);
        }
        if !(pos - self.camera.centre).abs().cmplt(self.camera.reach() + reach + 32.0).all() {
            return false;
        }
        let half = units::px(traits.size / 2);
        if let Some(aura) = traits.aura.map(Tint::from) {
            let radius = Vec2::splat(half.max_element() * 1.42 + 5.0 + (self.sight.seconds() * 6.0).sin());
            let ring = Quad::new(Shape::Ring { inner: 1.0 - 2.5 / radius.x, turn: 1.0 }, pos, radius, aura);
            self.layers
                .entities(layer)
                .extend([Quad::new(Shape::Glow, pos, radius * 1.7, aura.glowing().faded(0.8)), ring]);
        }
        self.layers.air().extend(health_bar(world, slot).into_iter().flatten().map(|mut quad| {
            quad.pos += pos - Vec2::Y * (half.y + 9.0);
            quad
        }));
        self.special.push((slot, pos));
        true
    }

    pub fn avatar(&mut self, seat: Seat, own: bool) {
        let (sight, slot, atlas) = (self.sight, seat.slot(), self.atlas);
        let (world, pos, aim, seconds) = (sight.world, sight.place(slot), sight.aim(seat), sight.seconds());
        let (def, traits, tint) = (world.avatar(seat), world.traits(slot), Tint::from(world.hue(slot)));
        let (half, layer) = (units::px(traits.size / 2), 5);
        if !self.adorn(slot, pos, half.max_element() * def.scale.0.max(1.0), layer) {
            return;
        }
        if own {
            self.mark_own(seat, pos, half.max_element(), tint);
        }
        let sprite = |picture: Option<Picture>| {
            picture.and_then(|picture| atlas.frame(picture, seconds)).map(|(shape, _)| shape)
        };
        let (shape, scale) =
            sprite(traits.sprite.or(def.sprite)).map_or((plain(def.shape), 1.0), |shape| (shape, def.scale.0));
        let mut body = Quad::new(shape, pos, half * scale, tint);
        match def.facing {
            Facing::Mirror if aim.heading().x < -0.01 => body.half.x = -body.half.x,
            Facing::Rotate => body = body.turned(aim),
            _ => {}
        }
        let player = &world.players[seat.index()];
        let icon =
            player.icon.map(|sprite| Picture { sprite, cell: None }).or(atlas.stock("icon_cross")).filter(|_| def.icon);
        let quads = self.layers.entities(layer);
        quads.push(body);
        quads.extend(
            sprite(def.turret).map(|shape| Quad::new(shape, pos, Vec2::splat(half.x * def.scale.0), tint).turned(aim)),
        );
        quads.extend(sprite(icon).map(|shape| Quad::new(shape, pos, half * 0.62, Tint::WHITE)));
        // Teams differ in shape as well as colour.
        if let Some(team) = player.team {
            let (shape, angle) =
                [(Shape::Disc, 0), (Shape::Box, 1 << 13), (Shape::Ring { inner: 0.5, turn: 1.0 }, 0), (Shape::Box, 0)]
                    [usize::from(team) % 4];
            let badge =
                |size: f32, tint: Tint| Quad::new(shape, pos + half, Vec2::splat(size), tint).turned(Angle(angle));
            quads.extend([badge(6.5, Tint([0, 0, 0, 255])), badge(4.5, Tint::WHITE)]);
        }
        let weapon = traits.weapon.map(|weapon| &world.catalog.weapons[weapon]);
        if let Some((WeaponShape::Arc { range, angle }, Some((shape, aspect)))) =
            weapon.map(|weapon| (weapon.shape, weapon.sprite.and_then(|sprite| atlas.frame(sprite, seconds))))
        {
            // A quick sweep across the arc, then a slow return to rest.
            let share = sight.reloaded(seat);
            let swung = if share < 0.15 { share / 0.15 } else { ((1.0 - share) / 0.85).sqrt() };
            let (blade, length) = (aim.turned(f64::from(angle.0 * (swung - 0.5))), range.0 - half.x / 2.0);
            let middle = pos + blade.heading().as_vec2() * (range.0 - length / 2.0);
            quads.push(
                Quad::new(
                    shape,
                    middle,
                    Vec2::new(length, length * aspect) / 2.0,
                    Tint::WHITE.faded(if share < 1.0 && share > 0.15 { 0.55 } else { 1.0 }),
                )
                .turned(blade),
            );
        }
    }

    /// Aiming guides, the reload ring, and a ripple after spawning, by which a player finds themselves.
    fn mark_own(&mut self, seat: Seat, pos: Vec2, half: f32, tint: Tint) {
        let (sight, world) = (self.sight, self.sight.world);
        let (traits, loaded) = (world.traits(seat.slot()), sight.reloaded(seat));
        let under = self.layers.entities(0);
        for beam in world.beams(traits, units::place(pos), sight.aim(seat)) {
            if let Beam::Line { from, to, width } = beam {
                let strength = if loaded < 1.0 || !traits.can_fire { 0.04 } else { 0.13 };
                under.push(Quad::line(
                    Shape::Box,
                    units::px(from),
                    units::px(to),
                    width as f32 / units::PX as f32,
                    tint.glowing().faded(strength),
                ));
            }
        }
        under.push(Quad::new(Shape::Glow, pos, Vec2::splat(half * 4.0), tint.glowing().faded(0.45)));
        let ring = |radius: f32, width: f32, turn: f32, tint: Tint| {
            Quad::new(Shape::Ring { inner: 1.0 - width / radius, turn }, pos, Vec2::splat(radius), tint)
                .turned(Angle(3 << 14))
        };
        let radius = half * 1.42 + 11.0;
        under.push(if loaded < 1.0 {
            ring(radius, 3.5, loaded, tint)
        } else {
            ring(radius, 1.5, 1.0, Tint::WHITE.faded(0.75))
        });
        let age = (sight.tick.since(world.entities[seat.index()].born) as f32 + sight.ahead) / 60.0;
        if age < 1.5 {
            self.layers.air().push(ring(
                radius + 180.0 * (1.0 - (age / 0.5).fract()).powi(2),
                3.0,
                1.0,
                Tint::WHITE.faded((1.5 - age) / 1.5),
            ));
        }
    }
}
