//! The shot that decided a round, shown again beside the results.

use std::sync::Arc;

use egui::{Align2, FontId, Rect, Ui, vec2};

use crate::{
    replay::{Fault, Replay},
    view::{
        AppContext,
        lang::t,
        replay::{Projector, Viewing},
        theme::GOLD,
    },
    world::{Seat, units::TICKS_PER_SECOND},
};

/// The live view stays this long after the end, so that the shot is seen at full speed first.
pub(super) const DELAY_TICKS: u32 = 36;
/// What is shown, around the moment, and how fast.
const TICKS_BEFORE: u32 = 45;
const TICKS_AFTER: u32 = 24;
const PACE: f64 = 0.5;

pub(super) struct LastShot {
    projector: Projector,
    moment: u32,
}

impl LastShot {
    /// Nothing, for a round that no shot or marked moment has decided.
    pub fn of(replay: Arc<Replay>) -> Option<Self> {
        let highlight = replay.last_highlight()?;
        let viewing = Viewing {
            seat: highlight.seat.map(Seat),
            ..Viewing::default()
        };
        let mut shot = Self {
            projector: Projector::new(replay, viewing).ok()?,
            moment: highlight.tick,
        };
        shot.rewind().ok()?;
        Some(shot)
    }

    fn rewind(&mut self) -> Result<(), Fault> {
        let level_start = self
            .projector
            .replay()
            .level_at(self.moment)
            .map_or(0, |(tick, _)| tick);
        let start = self.moment.saturating_sub(TICKS_BEFORE).max(level_start);
        self.projector.jump(start.into())
    }

    /// It goes round for as long as it is shown. Its ids are those of the live match, so it shares that one's pictures.
    pub fn show(&mut self, ui: &Ui, context: &mut AppContext, area: Rect) -> Result<(), Fault> {
        let end = (self.moment + TICKS_AFTER).min(*self.projector.replay().ticks().end());
        if self.projector.position() >= end.into() {
            self.rewind()?;
        }
        self.projector.renderer.comfort = context.settings.comfort();
        let ticks = f64::from(context.seconds) * f64::from(TICKS_PER_SECOND) * PACE;
        self.projector.play(ticks, None)?;
        let camera = self.projector.draw_arena(ui, &mut context.canvas, area);
        let arena = camera.map_or(area, |camera| camera.area);
        ui.painter().text(
            area.intersect(arena.expand2(vec2(0.0, 34.0))).center_top() + vec2(0.0, 6.0),
            Align2::CENTER_TOP,
            t("Replay"),
            FontId::proportional(20.0),
            GOLD,
        );
        Ok(())
    }
}
