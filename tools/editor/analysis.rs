//! What takes the rules themselves to know, worked out in the background: a full check, the winning shots, and
//! whether bots can win.

use std::{
    sync::{Arc, Mutex},
    thread::JoinHandle,
};

use bicho::{
    content::{Content, Diagnostic, Diagnostics},
    game::{Attempt, Match, attempt},
    runtime::{Recipe, Shelf, lock},
    world::{Opening, OpeningQuery},
};

use crate::model::preview::Preview;

#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Diagnostic>,
    pub openings: Vec<Opening>,
}

/// The content with the unsaved level in it, and the plan that repeats that level.
fn cook(shelf: &Shelf, recipe: &Recipe) -> Result<(Arc<Content>, bicho::game::Plan), Diagnostics> {
    recipe.cook(shelf).map(|(content, config)| (content, config.plan()))
}

pub fn analyse(shelf: Shelf, recipe: Recipe) -> JoinHandle<Findings> {
    let work = move || {
        let (content, plan) = cook(&shelf, &recipe)?;
        let mut game = Match::new(content, Preview::SEED, Default::default())?;
        game.start(plan).map_err(|text| Diagnostic::about("the level", text))?;
        let query = OpeningQuery { span: 0..Preview::SPAN, open: 3, limit: 40, ..game.scripts.world().opening_query() };
        let openings =
            if query.bichos.len() <= 64 { game.scripts.openings(&query, None).unwrap_or_default() } else { Vec::new() };
        Ok(Findings { problems: game.take_errors(), openings })
    };
    std::thread::spawn(move || {
        work().unwrap_or_else(|problems: Diagnostics| Findings { problems: problems.0, openings: Vec::new() })
    })
}

/// Bots trying the level. Dropping it stops them.
pub struct Trial(Arc<Mutex<(f32, Option<String>)>>);

impl Trial {
    pub fn start(shelf: Shelf, recipe: Recipe) -> Self {
        let state = Arc::<Mutex<(f32, Option<String>)>>::default();
        let shared = Arc::downgrade(&state);
        std::thread::spawn(move || {
            let verdict = cook(&shelf, &recipe).and_then(|(content, plan)| {
                let mut wins = Vec::new();
                for seed in 1..=Attempt::SEEDS {
                    let go_on = |share: f32| {
                        shared
                            .upgrade()
                            .map(|state| lock(&state).0 = (seed as f32 - 1.0 + share) / Attempt::SEEDS as f32)
                            .is_some()
                    };
                    let attempt = attempt(&content, plan.rotation.first().map_or("", String::as_str), seed, go_on)?;
                    wins.extend(attempt.is_won().then_some(attempt.ticks));
                }
                Ok(match wins.iter().min() {
                    Some(ticks) => {
                        format!("Yes: {} of {} tries, best {:.1} s", wins.len(), Attempt::SEEDS, *ticks as f32 / 60.0)
                    }
                    None => format!("Bots lost all {} tries", Attempt::SEEDS),
                })
            });
            shared.upgrade().into_iter().for_each(|state| {
                lock(&state).1 = Some(verdict.clone().unwrap_or_else(|_| "Mend the problems first".into()))
            });
        });
        Self(state)
    }

    /// How far it is, from 0 to 1, and its verdict once it has one.
    pub fn state(&self) -> (f32, Option<String>) {
        lock(&self.0).clone()
    }
}
