//! What takes the rules themselves to know, worked out in the background: a full check, the winning shots, and
//! whether bots can win.

use std::{
    sync::{Arc, Mutex},
    thread::JoinHandle,
};

use bicho::{
    content::{Content, Diagnostic, Diagnostics},
    game::{Attempt, Match, attempt},
    runtime::{ModRepository, ServerSetup, ServerSpec, lock},
    view::lang::{t, tf},
    world::{Opening, OpeningQuery, Outcome, Player},
};

use crate::model::preview::Preview;

/// How long a level is played by someone who does nothing.
const IDLE_TICKS: u32 = 30;

#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Diagnostic>,
    pub openings: Vec<Opening>,
    /// A player who does nothing wins it at once.
    pub wins_itself: bool,
}

/// The content with the unsaved level in it, and the plan that repeats that level.
fn cook(shelf: &ModRepository, recipe: &ServerSpec) -> Result<(Arc<Content>, bicho::game::Plan), Diagnostics> {
    recipe.load(shelf).map(|ServerSetup { content, config }| (content, config.plan()))
}

pub fn analyse(shelf: ModRepository, recipe: ServerSpec) -> JoinHandle<Findings> {
    let work = move || {
        let (content, plan) = cook(&shelf, &recipe)?;
        let mut game = Match::new(content, Preview::SEED)?;
        game.start(plan).map_err(|text| Diagnostic::about("the level", text))?;
        let query = OpeningQuery { span: 0..Preview::SPAN, open: 3, limit: 40, ..game.scripts.world().opening_query() };
        let openings =
            if query.bichos.len() <= 64 { game.scripts.openings(&query, None).unwrap_or_default() } else { Vec::new() };
        game.join(Player { playing: true, ..Player::default() });
        (0..IDLE_TICKS).for_each(|_| _ = game.step(Vec::new()));
        let wins_itself = matches!(game.scripts.world().outcome, Outcome::Won(_));
        Ok(Findings { problems: game.take_errors(), openings, wins_itself })
    };
    std::thread::spawn(move || {
        work().unwrap_or_else(|problems: Diagnostics| Findings { problems: problems.0, ..Findings::default() })
    })
}

/// The ticks that each win took, or `None` if the level does not load.
type Wins = Option<Vec<u32>>;

/// Bots trying the level. Dropping it stops them.
pub struct Trial(Arc<Mutex<(f32, Option<Wins>)>>);

impl Trial {
    pub fn start(shelf: ModRepository, recipe: ServerSpec) -> Self {
        let state = Arc::<Mutex<(f32, Option<Wins>)>>::default();
        let shared = Arc::downgrade(&state);
        std::thread::spawn(move || {
            let wins = cook(&shelf, &recipe).and_then(|(content, plan)| {
                let mut wins = Vec::new();
                for seed in 1..=Attempt::SEEDS {
                    let go_on = |share: f32| {
                        let done = (seed as f32 - 1.0 + share) / Attempt::SEEDS as f32;
                        shared.upgrade().map(|state| lock(&state).0 = done).is_some()
                    };
                    let attempt = attempt(&content, plan.rotation.first().map_or("", String::as_str), seed, go_on)?;
                    wins.extend(attempt.is_won().then_some(attempt.ticks));
                }
                Ok(wins)
            });
            if let Some(state) = shared.upgrade() {
                lock(&state).1 = Some(wins.ok());
            }
        });
        Self(state)
    }

    /// How far it is, from 0 to 1, and its verdict once it has one.
    pub fn state(&self) -> (f32, Option<String>) {
        let ((share, wins), tries) = (lock(&self.0).clone(), Attempt::SEEDS.to_string());
        let verdict = |wins: Wins| match wins.as_ref().map(|wins| (wins.len().to_string(), wins.iter().min())) {
            Some((won, Some(ticks))) => {
                tf("Yes: {1} of {2} tries, best {3} s", &[&won, &tries, &format!("{:.1}", *ticks as f32 / 60.0)])
            }
            Some(_) => tf("Bots lost all {1} tries", &[&tries]),
            None => t("Mend the problems first"),
        };
        (share, wins.map(verdict))
    }
}
