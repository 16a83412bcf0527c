//! Avatars in a flat view.

use glam::Vec2;

use super::{
    Fill, Quad, Tint,
    flat::{Caption, FlatView, corner_radius},
};
use crate::{
    content::{Facing, Picture, WeaponShape},
    frame::{AvatarFigure, Bounds, Participant},
    world::Angle,
};

/// Among the layers that bichos can choose.
const LAYER: u32 = 5;
/// The share of an avatar that its player's icon covers.
const ICON_SCALE: f32 = 0.62;
/// The share of a reload in which a blade sweeps its arc. In the rest it returns.
const SWING_SHARE: f32 = 0.15;
/// For this long after spawning, rings close in on a local player, each in `RIPPLE_SECONDS`.
const SPAWN_MARK_SECONDS: f32 = 1.5;
const RIPPLE_SECONDS: f32 = 0.5;
const RIPPLE_RADIUS: f32 = 180.0;

impl<'a> FlatView<'a> {
    /// Local players are drawn last, and so on top.
    pub fn avatars(&mut self, captions: &mut Vec<Caption<'a>>) {
        self.ghost();
        for is_local in [false, true] {
            for (participant, figure) in self
                .frame
                .avatars()
                .filter(|(participant, _)| participant.is_local == is_local)
            {
                self.avatar(participant, figure, captions);
            }
        }
    }

    fn ghost(&mut self) {
        const OPACITY: f32 = 0.35;
        let Some(ghost) = &self.frame.ghost else {
            return;
        };
        let Some(figure) = &ghost.avatar else { return };
        let tint = Tint::from(ghost.color).faded(OPACITY);
        for shot in &figure.guides {
            let line = Quad::line(Fill::Box, shot.from, shot.to, shot.width, tint);
            self.layers.lowest().push(line);
        }
        let first = self.layers.entities(LAYER).len();
        self.body(ghost, figure);
        for quad in &mut self.layers.entities(LAYER)[first..] {
            *quad = quad.faded(OPACITY);
        }
    }

    fn avatar(
        &mut self,
        participant: &Participant,
        figure: &AvatarFigure<'a>,
        captions: &mut Vec<Caption<'a>>,
    ) {
        let avatar = &self.frame.catalog.avatars[figure.kind];
        let bounds = Bounds {
            pos: participant.pos,
            half: figure.half,
        };
        let reach = figure.half.max_element() * avatar.scale.0.max(1.0);
        if let Some(hook) = figure.hook {
            self.tether(bounds.pos, hook);
        }
        if !self.extras(&figure.extras, bounds, reach, LAYER) {
            return;
        }
        if participant.is_local {
            self.mark_local_player(participant, figure);
        }
        self.body(participant, figure);
        if let Some(team) = participant.player.team {
            self.team_badge(team, bounds.pos + bounds.half);
        }
        self.blade(participant, figure);
        captions.push(Caption::over(
            bounds,
            avatar.name_tag.then_some(participant.seat),
            figure.extras.label,
        ));
    }

    /// With its turret and its player's icon.
    fn body(&mut self, participant: &Participant, figure: &AvatarFigure) {
        let avatar = &self.frame.catalog.avatars[figure.kind];
        let Participant { pos, aim, .. } = *participant;
        let tint = if avatar.tinted {
            Tint::from(participant.tint())
        } else {
            figure.extras.tint.map_or(Tint::WHITE, Tint::from)
        };
        let mut body = match self.fill_of(figure.extras.sprite.or(avatar.sprite)) {
            Some(sprite) => Quad::new(sprite, pos, figure.half * avatar.scale.0, tint),
            None => Quad::new(avatar.shape.into(), pos, figure.half, tint),
        };
        match avatar.facing {
            Facing::Mirror if aim.heading().x < -0.01 => body.half.x = -body.half.x,
            Facing::Rotate => body = body.turned(aim),
            _ => {}
        }
        self.layers.entities(LAYER).push(body);

        if let Some(turret) = self.fill_of(avatar.turret) {
            let half = Vec2::splat(figure.half.x * avatar.scale.0);
            self.layers
                .entities(LAYER)
                .push(Quad::new(turret, pos, half, tint).turned(aim));
        }
        let chosen_icon = participant
            .player
            .icon
            .map(|sprite| Picture { sprite, cell: None });
        if avatar.icon
            && let Some(icon) = self.fill_of(chosen_icon.or(self.atlas.stock("icon_cross")))
        {
            self.layers.entities(LAYER).push(Quad::new(
                icon,
                pos,
                figure.half * ICON_SCALE,
                Tint::WHITE,
            ));
        }
    }

    /// Teams differ in shape as well as colour.
    fn team_badge(&mut self, team: u8, pos: Vec2) {
        let (fill, angle) = match team % 4 {
            0 => (Fill::Disc, Angle::RIGHT),
            1 => (Fill::Box, Angle::EIGHTH),
            2 => (
                Fill::Ring {
                    inner: 0.5,
                    turn: 1.0,
                },
                Angle::RIGHT,
            ),
            _ => (Fill::Box, Angle::RIGHT),
        };
        let quads = self.layers.entities(LAYER);
        quads.push(Quad::new(fill, pos, Vec2::splat(6.5), Tint::BLACK).turned(angle));
        quads.push(Quad::new(fill, pos, Vec2::splat(4.5), Tint::WHITE).turned(angle));
    }

    /// The picture of a weapon that sweeps an arc.
    fn blade(&mut self, participant: &Participant, figure: &AvatarFigure) {
        let Some(weapon) = figure
            .weapon
            .map(|weapon| &self.frame.catalog.weapons[weapon])
        else {
            return;
        };
        let WeaponShape::Arc { range, angle: arc } = weapon.shape else {
            return;
        };
        let Some(shown) = weapon
            .sprite
            .and_then(|sprite| self.atlas.picture(sprite, self.frame.seconds))
        else {
            return;
        };

        let reloaded = figure.reloaded;
        let swung = if reloaded < SWING_SHARE {
            reloaded / SWING_SHARE
        } else {
            ((1.0 - reloaded) / (1.0 - SWING_SHARE)).sqrt()
        };
        let is_returning = reloaded > SWING_SHARE && reloaded < 1.0;
        let angle = participant.aim.turned(f64::from(arc.0 * (swung - 0.5)));
        let length = range.0 - figure.half.x / 2.0;
        let middle = participant.pos + angle.heading().as_vec2() * (range.0 - length / 2.0);
        let half = Vec2::new(length, length * shown.aspect) / 2.0;
        let tint = Tint::WHITE.faded(if is_returning { 0.55 } else { 1.0 });
        self.layers
            .entities(LAYER)
            .push(Quad::new(shown.fill, middle, half, tint).turned(angle));
    }

    /// Aiming guides, the reload ring, and a ripple after spawning, by which a player finds themselves.
    fn mark_local_player(&mut self, participant: &Participant, figure: &AvatarFigure) {
        let pos = participant.pos;
        let tint = Tint::from(participant.tint());
        let is_loaded = figure.reloaded >= 1.0;
        let under = self.layers.lowest();
        let guide_tint = tint.glowing().faded(if is_loaded && figure.can_fire {
            0.13
        } else {
            0.04
        });
        for guide in &figure.guides {
            under.push(Quad::line(
                Fill::Box,
                guide.from,
                guide.to,
                guide.width,
                guide_tint,
            ));
        }
        let glow = Vec2::splat(figure.half.max_element() * 4.0);
        under.push(Quad::new(Fill::Glow, pos, glow, tint.glowing().faded(0.45)));

        let ring = |radius: f32, width: f32, turn: f32, tint: Tint| {
            Quad::new(
                Fill::Ring {
                    inner: 1.0 - width / radius,
                    turn,
                },
                pos,
                Vec2::splat(radius),
                tint,
            )
            .turned(Angle::UP)
        };
        let radius = corner_radius(figure.half) + 11.0;
        if is_loaded {
            under.push(ring(radius, 1.5, 1.0, Tint::WHITE.faded(0.75)));
        } else {
            under.push(ring(radius, 3.5, figure.reloaded, tint));
        }
        if figure.seconds < SPAWN_MARK_SECONDS {
            let still_to_close = 1.0 - (figure.seconds / RIPPLE_SECONDS).fract();
            let tint = Tint::WHITE.faded(1.0 - figure.seconds / SPAWN_MARK_SECONDS);
            self.layers.air().push(ring(
                radius + RIPPLE_RADIUS * still_to_close.powi(2),
                3.0,
                1.0,
                tint,
            ));
        }
    }
}
