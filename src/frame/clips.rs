//! Chooses which of a sprite's clips an entity shows.

use crate::content::{Picture, Sprite};

/// What an entity is doing, as far as its clips go.
#[derive(Clone, Copy, Default)]
pub(super) struct Activity<'a> {
    /// The clip that a script has chosen, and the seconds since.
    pub chosen: Option<(&'a str, f32)>,
    /// The name of the move that is under way.
    pub active_move: Option<&'a str>,
    pub is_airborne: bool,
    pub is_rising: bool,
    pub is_moving: bool,
    /// For the clips that only follow motion, and so have no beginning.
    pub seconds: f32,
}

impl Activity<'_> {
    /// The cell of a sheet that shows this, or the picture as it is if the sheet has no clip for it.
    pub fn pose(&self, picture: Picture, sheet: &Sprite) -> Picture {
        let cell_of = |name: &str, seconds: f32| sheet.cell_at(sheet.clips.get(name)?, seconds);
        let chosen = self
            .chosen
            .and_then(|(name, seconds)| cell_of(name, seconds));
        let mut names = Vec::from_iter(self.active_move);
        if self.is_airborne {
            names.extend(if self.is_rising {
                ["jump", "fall"]
            } else {
                ["fall", "jump"]
            });
        }
        if self.is_moving {
            names.extend(["run", "walk"]);
        }
        names.push("idle");
        let by_motion = || names.iter().find_map(|name| cell_of(name, self.seconds));
        Picture {
            cell: chosen.or(picture.cell).or_else(by_motion),
            ..picture
        }
    }
}
