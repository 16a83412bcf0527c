//! What scripts keep in Rust, and the world while it is lent to them.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use super::{Expulsion, Handle, Person, handle::Types, timers::Timers};
use crate::{
    content::{Content, Id, Level},
    world::{Angle, Filter, Seat, Slot, Tick, World},
};

/// The first moment of 2027, so that a match which is told no date plays the same on any day.
const DEFAULT_DATE: i64 = 1_798_761_600;

pub(super) struct State {
    /// The match's while handlers run, and otherwise an empty one.
    pub world: World,
    pub content: Arc<Content>,
    /// The match's one generator.
    pub rng: Pcg64Mcg,
    /// The players whose connection is lost.
    pub away: BTreeMap<Seat, Away>,
    /// As the server has named them.
    pub people: BTreeMap<Seat, Person>,
    /// Those whom `kick` has been called on, until the server takes them.
    pub expulsions: Vec<Expulsion>,
    /// Those whom `fire` has been called on since the last shots, with the aim that it named.
    pub triggers: BTreeMap<Seat, Option<Angle>>,
    pub seed: u64,
    /// As `game.pace` has set it, on this level.
    pub pace: f32,
    /// As `game.restart` and `game.forfeit_medal` have asked, on this level.
    pub wants_restart: bool,
    pub is_helped: bool,
    /// In seconds since 1970.
    pub date: i64,
    /// When the pause of `game.pause` runs out.
    pub paused_until: Option<Tick>,
    /// As `game.next_level` has chosen.
    pub next_level: Option<Id<Level>>,
    pub playlist: Option<PlaylistPlace>,
    /// As `game.next_round` has chosen.
    pub next_round: Option<NextRound>,
    /// The names of the teams that players have picked for the next match.
    pub picked_teams: BTreeMap<Seat, String>,
    pub types: Types,
    pub timers: Timers,
    /// The bichos that `game.find` finds, by id.
    pub named: BTreeMap<u32, NamedBicho>,
    /// The indices of the zones that each entity was in, by its id.
    pub zones: FxHashMap<u32, Vec<usize>>,
    /// Bichos whose `on_destroy` is running.
    pub dying: Vec<Handle>,
    /// A cache: by mod, then by the type or tag that was asked for.
    pub filters: Vec<FxHashMap<Box<str>, Rc<Filter>>>,
}

/// Where a match is in a playlist. The id is text, so that it lasts through a reload.
#[derive(Clone, Debug, serde::Serialize)]
pub struct PlaylistPlace {
    pub id: String,
    pub round: usize,
    /// The host's, for the playlist's script.
    pub props: crate::content::Props,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct NextRound {
    /// With none, the playlist is finished.
    pub round: Option<usize>,
    pub is_at_once: bool,
}

pub(super) struct NamedBicho {
    pub name: String,
    pub slot: Slot,
}

/// What has become of the avatar of a player whose connection is lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(super) enum Away {
    #[default]
    AsLeft,
    Respawned,
    /// It waits outside the arena for their return.
    Benched,
}

impl State {
    pub fn new(content: Arc<Content>, seed: u64) -> Self {
        let mut state = Self {
            world: World::new(content.catalog.clone(), Default::default()),
            content,
            rng: Pcg64Mcg::seed_from_u64(seed),
            away: BTreeMap::new(),
            people: BTreeMap::new(),
            expulsions: Vec::new(),
            triggers: BTreeMap::new(),
            seed,
            pace: 1.0,
            wants_restart: false,
            is_helped: false,
            date: DEFAULT_DATE,
            paused_until: None,
            next_level: None,
            playlist: None,
            next_round: None,
            picked_teams: BTreeMap::new(),
            types: Types::default(),
            timers: Timers::default(),
            named: BTreeMap::new(),
            zones: FxHashMap::default(),
            dying: Vec::new(),
            filters: Vec::new(),
        };
        state.learn_types();
        state
    }

    /// Forgets what lasts for one level only.
    pub fn clear_level(&mut self) {
        self.timers = Timers::default();
        self.named.clear();
        self.zones.clear();
        self.next_level = None;
        self.next_round = None;
        self.pace = 1.0;
        self.wants_restart = false;
        self.is_helped = false;
        self.triggers.clear();
        self.paused_until = None;
        for away in self.away.values_mut() {
            *away = Away::AsLeft;
        }
    }
}
