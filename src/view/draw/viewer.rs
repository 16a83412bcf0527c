//! Which part of the arena a view shows.

use egui::Rect;
use glam::Vec2;

use super::Camera;
use crate::{
    content::View,
    frame::Frame,
    world::{CameraTarget, Seat, units},
};

/// At a zoom of 1, a scrolling view shows this much of the arena's height, and no more than this of its width.
const SCROLLING_VIEW: Vec2 = Vec2::new(2200.0, 768.0);

/// Whose view it is.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub area: Rect,
    /// Whom the view follows.
    pub seat: Option<Seat>,
}

impl Viewer {
    /// The local player who has this view to themselves.
    pub(super) fn owner(self, frame: &Frame) -> Option<Seat> {
        let local = frame
            .players
            .iter()
            .filter(|participant| participant.is_local);
        let seats: Vec<Seat> = local.map(|participant| participant.seat).collect();
        match seats[..] {
            [only] => Some(only),
            _ if frame.scene.view == View::Arena => None,
            _ => self.seat.filter(|seat| seats.contains(seat)),
        }
    }

    /// The level's own camera, unless a script has taken over the owner's.
    pub(super) fn camera(
        self,
        frame: &Frame,
        owner: Option<Seat>,
        followed: Option<Vec2>,
    ) -> Camera {
        let arena = units::px(frame.stage.size);
        let rig = owner.and_then(|owner| frame.screens.camera(owner));
        let target = match rig.map(|rig| rig.target) {
            Some(CameraTarget::Entity(slot)) => {
                frame.bounds(slot).map(|bounds| bounds.pos).or(followed)
            }
            Some(CameraTarget::Point(pos)) => Some(pos.as_vec2()),
            Some(CameraTarget::OwnAvatar) => followed,
            None => followed.filter(|_| frame.scene.view == View::Scrolling),
        };
        let Some(target) = target else {
            return Camera::fitting(arena, self.area);
        };
        let zoom = rig.map_or(frame.scene.zoom, |rig| rig.zoom).0;
        let widest = SCROLLING_VIEW.with_x(SCROLLING_VIEW.y * self.area.aspect_ratio());
        let shown = (widest.min(SCROLLING_VIEW) / zoom).min(arena);
        Camera {
            centre: target.clamp(shown / 2.0, arena - shown / 2.0),
            ..Camera::fitting(shown, self.area)
        }
    }
}
