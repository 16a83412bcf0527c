//! What takes the rules themselves to know, worked out in the background: a full check, the winning shots, and
//! whether bots can win.

use std::{
    sync::{Arc, Mutex, Weak},
    thread::JoinHandle,
};

use bicho::{
    content::{Diagnostic, Diagnostics},
    game::{Attempt, Match, attempt},
    runtime::{ModRepository, ServerSpec, lock},
    view::lang::{t, tf},
    world::{Opening, OpeningQuery, Outcome, Player, units::TICKS_PER_SECOND},
};

use crate::model::preview::Preview;

/// How long a level is played by someone who does nothing.
const IDLE_TICKS: u32 = 30;
/// A level with more bichos than this is not searched for winning shots.
const MAX_SEARCHED_BICHOS: usize = 64;

#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Diagnostic>,
    pub openings: Vec<Opening>,
    /// A player who does nothing wins it at once.
    pub wins_itself: bool,
}

pub fn start(repository: ModRepository, spec: ServerSpec) -> JoinHandle<Findings> {
    std::thread::spawn(move || match analyse(&repository, &spec) {
        Ok(findings) => findings,
        Err(problems) => Findings {
            problems: problems.0,
            ..Findings::default()
        },
    })
}

fn analyse(repository: &ModRepository, spec: &ServerSpec) -> Result<Findings, Diagnostics> {
    let setup = spec.load(repository)?;
    let mut game = Match::new(setup.content, Preview::SEED)?;
    game.start(setup.config.plan())
        .map_err(|text| Diagnostic::about("the level", text))?;
    let query = OpeningQuery {
        span: 0..Preview::SPAN,
        open: 3,
        limit: 40,
        ..game.world().opening_query()
    };
    let mut openings = Vec::new();
    if query.bichos.len() <= MAX_SEARCHED_BICHOS {
        openings = game.openings(&query).unwrap_or_default();
    }
    game.join(Player {
        playing: true,
        ..Player::default()
    });
    for _ in 0..IDLE_TICKS {
        game.step(Vec::new());
    }
    let wins_itself = matches!(game.world().outcome, Outcome::Won(_));
    Ok(Findings {
        problems: game.take_errors(),
        openings,
        wins_itself,
    })
}

/// Bots trying the level. Dropping it stops them.
pub struct Trial {
    /// The version of the text that they try.
    pub version: u64,
    state: Arc<Mutex<TrialState>>,
}

#[derive(Clone)]
pub enum TrialState {
    Running { share_done: f32 },
    Finished(Verdict),
}

#[derive(Clone)]
pub enum Verdict {
    DoesNotLoad,
    /// The ticks that each win took.
    Wins(Vec<u32>),
}

impl Trial {
    pub fn start(repository: ModRepository, spec: ServerSpec, version: u64) -> Self {
        let state = Arc::new(Mutex::new(TrialState::Running { share_done: 0.0 }));
        let shared = Arc::downgrade(&state);
        std::thread::spawn(move || {
            let verdict =
                try_seeds(&repository, &spec, &shared).map_or(Verdict::DoesNotLoad, Verdict::Wins);
            publish(&shared, TrialState::Finished(verdict));
        });
        Self { version, state }
    }

    pub fn state(&self) -> TrialState {
        lock(&self.state).clone()
    }

    pub fn is_running(&self) -> bool {
        matches!(*lock(&self.state), TrialState::Running { .. })
    }
}

/// Returns whether anyone still wants the trial.
fn publish(shared: &Weak<Mutex<TrialState>>, state: TrialState) -> bool {
    let Some(shared) = shared.upgrade() else {
        return false;
    };
    *lock(&shared) = state;
    true
}

fn try_seeds(
    repository: &ModRepository,
    spec: &ServerSpec,
    shared: &Weak<Mutex<TrialState>>,
) -> Result<Vec<u32>, Diagnostics> {
    let setup = spec.load(repository)?;
    let level = setup.config.rotation.first().map_or("", String::as_str);
    let mut wins = Vec::new();
    for seed in 1..=Attempt::SEEDS {
        let go_on = |share: f32| {
            let share_done = (seed as f32 - 1.0 + share) / Attempt::SEEDS as f32;
            publish(shared, TrialState::Running { share_done })
        };
        let attempt = attempt(&setup.content, level, seed, go_on)?;
        if attempt.is_won() {
            wins.push(attempt.ticks);
        }
    }
    Ok(wins)
}

impl Verdict {
    pub fn text(&self) -> String {
        let Self::Wins(wins) = self else {
            return t("Mend the problems first");
        };
        let tries = Attempt::SEEDS.to_string();
        let Some(best) = wins.iter().min() else {
            return tf("Bots lost all {1} tries", &[&tries]);
        };
        let seconds = format!("{:.1}", *best as f32 / TICKS_PER_SECOND as f32);
        tf(
            "Yes: {1} of {2} tries, best {3} s",
            &[&wins.len().to_string(), &tries, &seconds],
        )
    }
}
