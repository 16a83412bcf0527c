//! Has bots play a level flat out, to see whether it can be won.

use std::sync::Arc;

use super::{Match, Plan};
use crate::{
    content::{Content, Diagnostic, Diagnostics},
    world::{Outcome, units},
};

/// How one try ended.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub outcome: Outcome,
    pub ticks: u32,
    pub errors: Vec<Diagnostic>,
}

impl Attempt {
    /// The seeds to try before giving up on a level.
    pub const SEEDS: u64 = 5;
    /// The longest try: ten minutes.
    const TICKS: u32 = 600 * units::TICKS_PER_SECOND;

    pub fn is_won(&self) -> bool {
        matches!(self.outcome, Outcome::Won(_)) && self.errors.iter().all(|problem| problem.warning)
    }
}

/// Plays a level once, with as many expert bots as its mode gives a lone player, and one more. `go_on` is told how far it
/// is, from 0 to 1, and can stop it.
pub fn attempt(
    content: &Arc<Content>,
    level: &str,
    seed: u64,
    mut go_on: impl FnMut(f32) -> bool,
) -> Result<Attempt, Diagnostics> {
    let refuse = |text: String| Diagnostic::about(level, text);
    let mut game = Match::new(content.clone(), seed)?;
    game.set_skill(None, crate::script::Skill::Expert);
    for _ in 0..=Plan::repeating(level).usual_bots(content) {
        game.add_bot();
    }
    game.start(Plan::repeating(level)).map_err(refuse)?;
    let mut ticks = 0;
    while ticks < Attempt::TICKS
        && game.world().outcome == Outcome::Running
        && go_on(ticks as f32 / Attempt::TICKS as f32)
    {
        game.step(Vec::new());
        ticks += 1;
    }
    let outcome = game.world().outcome;
    Ok(Attempt {
        outcome,
        ticks,
        errors: game.take_errors(),
    })
}
