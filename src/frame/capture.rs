//! Makes a frame of a world.

use glam::{IVec2, Vec2};

use super::{
    AvatarFigure, BichoFigure, Extras, Frame, Guide, Health, Participant, Tether, clips::Activity,
};
use crate::{
    content::{Bicho, Id, Picture, Walls, extent, limits},
    world::{
        Angle, Beam, Body, MotionClass, MoveState, Seat, Slot, Tick, World,
        units::{self, PX, TICKS_PER_SECOND},
    },
};

/// Of a hook's line, in px.
const HOOK_WIDTH: f32 = 2.0;

/// Where a world's entities are to be shown, which on a client is not where the world has them.
pub struct Placement<'a> {
    /// By slot. Ballistic bichos are at `tick`. Bodies marked `driven` are at the world's tick.
    pub bodies: &'a [Body],
    pub tick: Tick,
    /// The parts of a tick by which ballistic and driven bodies are shown past their ticks.
    pub ballistic_lead: f32,
    pub driven_lead: f32,
    pub own: Vec<OwnAvatar>,
    pub previews: Vec<PredictedProjectile>,
}

/// The avatar of a player on this machine, as it is predicted.
#[derive(Clone, Copy, Debug)]
pub struct OwnAvatar {
    pub seat: Seat,
    pub pos: Vec2,
    pub aim: Angle,
    pub loaded_at: Tick,
    pub vel: IVec2,
    pub moves: MoveState,
}

/// A projectile that is not in the world yet.
#[derive(Clone, Copy, Debug)]
pub struct PredictedProjectile {
    pub kind: Id<Bicho>,
    pub pos: Vec2,
    pub heading: Vec2,
}

impl<'a> Frame<'a> {
    /// A world as it stands, or ahead of that by `lead`, a part of a tick.
    pub fn of(world: &'a World, lead: f32) -> Self {
        let placement = Placement {
            bodies: &world.bodies,
            tick: world.tick,
            ballistic_lead: lead,
            driven_lead: lead,
            own: Vec::new(),
            previews: Vec::new(),
        };
        Self::capture(world, &placement)
    }

    pub fn capture(world: &'a World, placement: &Placement) -> Self {
        let capture = Capture { world, placement };
        Self {
            catalog: &world.catalog,
            scene: &world.scene,
            stage: &world.stage,
            screens: &world.screens,
            outcome: world.outcome,
            age: world.age(),
            is_paused: world.pause.is_on,
            seconds: capture.seconds_since(world.scene.started),
            bichos: capture.bichos(),
            ghost: None,
            previews: placement
                .previews
                .iter()
                .map(|preview| capture.preview(preview))
                .collect(),
            players: world
                .seats
                .iter()
                .map(|seat| capture.participant(*seat))
                .collect(),
        }
    }
}

struct Capture<'a, 'p> {
    world: &'a World,
    placement: &'p Placement<'p>,
}

impl<'a> Capture<'a, '_> {
    fn seconds_since(&self, tick: Tick) -> f32 {
        (self.placement.tick.since(tick) as f32 + self.placement.ballistic_lead)
            / TICKS_PER_SECOND as f32
    }

    fn own(&self, slot: Slot) -> Option<&OwnAvatar> {
        self.placement
            .own
            .iter()
            .find(|own| own.seat.slot() == slot)
    }

    /// For a body that is attached to nothing, and is no own avatar.
    #[inline]
    fn free_place(&self, body: &Body) -> Vec2 {
        let lead = if self.world.pause.is_on {
            0.0
        } else if body.driven {
            self.placement.driven_lead
        } else {
            self.placement.ballistic_lead
        };
        (body.pos.as_vec2() + body.vel.as_vec2() * lead) * (1.0 / PX as f32)
    }

    fn place(&self, slot: Slot) -> Vec2 {
        let Some(body) = self.placement.bodies.get(slot.index()) else {
            return Vec2::ZERO;
        };
        if body.class != MotionClass::General {
            return self
                .own(slot)
                .map_or_else(|| self.free_place(body), |own| own.pos);
        }
        let root = self.world.root(slot);
        let root_pos = match self.own(root.parent) {
            Some(own) => own.pos,
            None => self.free_place(&self.placement.bodies[root.parent.index()]),
        };
        root_pos + units::px(root.offset)
    }

    fn has_clips(&self, picture: Option<Picture>) -> bool {
        picture.is_some_and(|picture| !self.world.catalog.sprites[picture.sprite].clips.is_empty())
    }

    /// An entity's own picture, or else its type's, at the cell that its clips call for. `None` stands for its type's.
    fn posed(&self, slot: Slot, usual: Option<Picture>, activity: Activity) -> Option<Picture> {
        let properties = self.world.properties(slot);
        let Some(picture) = properties
            .sprite
            .or(usual)
            .filter(|picture| self.has_clips(Some(*picture)))
        else {
            return properties.sprite;
        };
        let chosen = properties
            .clip
            .as_ref()
            .map(|clip| (&*clip.name, self.seconds_since(clip.since)));
        let seconds = self.seconds_since(self.world.entities[slot.index()].born);
        Some(
            Activity {
                chosen,
                seconds,
                ..activity
            }
            .pose(picture, &self.world.catalog.sprites[picture.sprite]),
        )
    }

    fn bichos(&self) -> Vec<BichoFigure<'a>> {
        let types = &self.world.catalog.bichos.all;
        let is_special: Vec<bool> = types
            .iter()
            .map(|bicho| {
                bicho.health_bar || bicho.walls == Walls::Destroy || self.has_clips(bicho.sprite)
            })
            .collect();
        let mut figures =
            Vec::with_capacity(self.placement.bodies.len().saturating_sub(limits::PLAYERS));
        for (slot, body) in (0..)
            .map(Slot)
            .zip(self.placement.bodies)
            .skip(limits::PLAYERS)
        {
            if !body.exists() {
                continue;
            }
            if body.is_customised || is_special.get(body.kind.index()) != Some(&false) {
                figures.extend(self.special_bicho(slot, body));
                continue;
            }
            figures.push(BichoFigure {
                slot,
                kind: body.kind,
                pos: self.free_place(body),
                half: body.half.as_vec2() * (1.0 / PX as f32),
                heading: body.vel.as_vec2(),
                extras: None,
            });
        }
        figures
    }

    fn special_bicho(&self, slot: Slot, body: &Body) -> Option<BichoFigure<'a>> {
        let bicho = self.world.shown(slot);
        // A projectile that is predicted to have met its wall only waits for the server to say so.
        let has_stopped = body.vel == IVec2::ZERO && self.world.body(slot).vel != IVec2::ZERO;
        if has_stopped && bicho.walls == Walls::Destroy {
            return None;
        }
        let activity = Activity {
            is_moving: body.vel != IVec2::ZERO,
            ..Activity::default()
        };
        let rotation = self.world.rotation(slot, self.placement.tick);
        let extras = Extras {
            sprite: self.posed(slot, bicho.sprite, activity),
            angle: rotation.angle,
            ..self.extras(slot, bicho.health_bar)
        };
        Some(BichoFigure {
            slot,
            kind: Id::new(self.world.entities[slot.index()].shown),
            pos: self.place(slot),
            half: units::px(body.half),
            heading: body.vel.as_vec2(),
            extras: Some(Box::new(extras)),
        })
    }

    fn preview(&self, preview: &PredictedProjectile) -> BichoFigure<'a> {
        let bicho = &self.world.catalog.bichos[preview.kind];
        BichoFigure {
            slot: Slot::default(),
            kind: preview.kind,
            pos: preview.pos,
            half: extent(bicho.size, bicho.height).px() / 2.0,
            heading: preview.heading,
            extras: None,
        }
    }

    fn extras(&self, slot: Slot, has_health_bar: bool) -> Extras<'a> {
        let properties = self.world.properties(slot);
        let line = properties.line.filter(|line| self.world.exists(line.to));
        let health = Health {
            left: properties.health,
            max: properties.max_health,
        };
        Extras {
            sprite: properties.sprite,
            tint: properties.tint,
            aura: properties.aura,
            carrier: Some(self.world.root(slot).parent).filter(|root| *root != slot),
            angle: Angle::default(),
            light: properties.light.into(),
            label: properties.label.as_deref(),
            tether: line.map(|line| Tether {
                to: self.place(line.to),
                color: line.color,
                width: line.width.into(),
            }),
            health: (has_health_bar && health.max > 0).then_some(health),
        }
    }

    fn participant(&self, seat: Seat) -> Participant<'a> {
        let world = self.world;
        let slot = seat.slot();
        let own = self.own(slot);
        let pos = self.place(slot);
        let aim = own.map_or(world.pilots[seat.index()].aim, |own| own.aim);
        let gone = world.entities[seat.index()].gone;
        let has_left = !world.exists(slot) && gone > world.scene.started;
        Participant {
            seat,
            player: &world.players[seat.index()],
            color: world.color_of(seat),
            is_local: own.is_some(),
            pos,
            aim,
            sight: world.sight_of(seat),
            avatar: world.exists(slot).then(|| self.avatar(seat, pos, aim)),
            seconds_out: has_left.then(|| world.tick.since(gone) as f32 / TICKS_PER_SECOND as f32),
        }
    }

    fn avatar(&self, seat: Seat, pos: Vec2, aim: Angle) -> AvatarFigure<'a> {
        let world = self.world;
        let slot = seat.slot();
        let entity = &world.entities[seat.index()];
        let properties = world.properties(slot);
        let guides = if self.own(slot).is_some() {
            self.guides(seat, pos, aim)
        } else {
            Vec::new()
        };
        let avatar = world.avatar(seat);
        let pilot = &world.pilots[seat.index()];
        let (vel, moves) = self
            .own(slot)
            .map_or((world.body(slot).vel, pilot.moves), |own| {
                (own.vel, own.moves)
            });
        let mut body = *world.body(slot);
        body.pos = units::place(pos);
        let active_move = moves
            .active()
            .and_then(|index| avatar.move_list().nth(index));
        let activity = Activity {
            active_move: active_move.map(|(name, _)| name),
            is_airborne: avatar.controls.stands()
                && vel.y != 0
                && !world.stage.supports(&body, false),
            is_rising: vel.y < 0,
            is_moving: if avatar.controls.stands() {
                vel.x != 0
            } else {
                vel != IVec2::ZERO
            },
            ..Activity::default()
        };
        let hook = active_move.and_then(|(_, one)| {
            Some(Tether {
                to: units::px(moves.hook?),
                color: one.hook.as_ref()?.color,
                width: HOOK_WIDTH,
            })
        });
        AvatarFigure {
            kind: Id::new(entity.shown),
            hook,
            half: units::px(properties.size / 2),
            extras: Extras {
                sprite: self.posed(slot, avatar.sprite, activity),
                ..self.extras(slot, avatar.health_bar)
            },
            seconds: self.seconds_since(entity.born),
            is_moving: vel != IVec2::ZERO,
            is_steered: pilot.stick != [0, 0],
            weapon: properties.weapon,
            reloaded: self.reloaded(seat),
            can_fire: properties.can_fire,
            guides,
        }
    }

    /// Where a shot would go, and where a hook would bite.
    fn guides(&self, seat: Seat, pos: Vec2, aim: Angle) -> Vec<Guide> {
        let world = self.world;
        let mut guides = Vec::new();
        for beam in world.beams(world.properties(seat.slot()), units::place(pos), aim) {
            if let Beam::Line { from, to, width } = beam {
                guides.push(Guide {
                    from: units::px(from),
                    to: units::px(to),
                    width: width as f32 / PX as f32,
                });
            }
        }
        let hooks = world
            .avatar(seat)
            .move_list()
            .filter_map(|(_, one)| one.hook.as_ref());
        for bite in hooks.filter_map(|hook| world.bite(hook, units::place(pos), aim.heading())) {
            guides.push(Guide {
                from: pos,
                to: units::px(bite),
                width: 2.0 * HOOK_WIDTH,
            });
        }
        guides
    }

    fn reloaded(&self, seat: Seat) -> f32 {
        let Self { world, placement } = self;
        let ticks_left = match self.own(seat.slot()) {
            Some(own) => own.loaded_at.since(placement.tick) as f32 - placement.ballistic_lead,
            None => {
                world.pilots[seat.index()].loaded_at.since(world.tick) as f32
                    - placement.driven_lead
                    - 1.0
            }
        };
        let reload = world.properties(seat.slot()).reload.max(1);
        (1.0 - ticks_left / reload as f32).clamp(0.0, 1.0)
    }
}
