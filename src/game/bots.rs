//! A match's computer players.

use crate::{
    content::{Color, Diagnostic, limits},
    script::{Brains, Scripts, Skills, Thought},
    world::{Cue, Digest, Player, Seat, World},
};

/// Keeps the brains' random numbers apart from the rules'.
const SEED_SALT: u64 = 0xB07;

pub(super) struct Bots {
    /// Oldest first.
    pub seats: Vec<Seat>,
    pub skills: Skills,
    /// Made when they are first needed.
    brains: Option<Brains>,
    seed: u64,
    /// What they saw on the last tick.
    cues: Vec<Cue>,
}

impl Bots {
    pub fn new(seed: u64) -> Self {
        Self {
            seats: Vec::new(),
            skills: Skills::default(),
            brains: None,
            seed: seed ^ SEED_SALT,
            cues: Vec::new(),
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.add(&self.seats);
        digest.add(&self.cues);
        if let Some(brains) = &self.brains {
            brains.digest(digest);
        }
    }

    /// The name and the look of one more.
    pub fn next_player(&self, world: &World) -> Option<Player> {
        /// Bots keep off the first two colours, which may pick a team, and begin with those that people take last.
        const COLORS: [u8; 6] = [7, 6, 5, 4, 3, 2];
        const { assert!(COLORS[0] < Color::NAMED.len() as u8) };
        let name_of = |number: usize| format!("Bot {number}");
        let is_free = |number: &usize| {
            let name = name_of(*number);
            world.players.iter().all(|player| player.name != name)
        };
        let number = (self.seats.len() + 1..=2 * limits::PLAYERS)
            .chain(1..)
            .find(is_free)?;
        let icons = super::icons(&world.catalog.names);
        let color = COLORS[(number - 1) % COLORS.len()];
        Some(Player {
            name: name_of(number),
            color,
            icon: super::distinct_icon(
                world,
                color,
                icons.get(number % icons.len().max(1)).copied(),
            ),
            bot: true,
            playing: true,
            ..Player::default()
        })
    }

    pub fn observe(&mut self, cues: &[Cue]) {
        self.cues.clear();
        if !self.seats.is_empty() {
            self.cues.extend_from_slice(cues);
        }
    }

    /// What each does on the next tick. The world comes back unchanged.
    pub fn think(&mut self, world: &mut World, rules: &Scripts) -> Vec<(Seat, Thought)> {
        if self.seats.is_empty() {
            return Vec::new();
        }
        if self.brains.is_none() {
            // The same scripts have loaded once already, for the rules.
            self.brains = Brains::beside(rules, self.seed).ok();
        }
        let Some(brains) = &mut self.brains else {
            return Vec::new();
        };
        brains.skills.clone_from(&self.skills);
        let thoughts = brains.think(world, &self.seats, &self.cues);
        self.seats.iter().copied().zip(thoughts).collect()
    }

    /// Must follow a reload.
    pub fn forget_brains(&mut self) {
        self.brains = None;
        self.cues.clear();
    }

    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.brains
            .as_ref()
            .map_or_else(Vec::new, Brains::take_errors)
    }
}
