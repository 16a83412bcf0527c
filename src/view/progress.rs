//! How far the player has come. Medals are not stored: they follow from the best times.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    content::{Campaign, Catalog, Chapter, Id, Level, Medal, Reward},
    runtime::{
        Stored,
        merge::{self, Merge},
    },
    world::units::TICKS_PER_SECOND,
};

/// `progress.ron`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    /// The campaigns' levels that can be picked, beside each campaign's first.
    pub reached: BTreeSet<String>,
    /// Each level's quickest win, in ticks.
    pub best: BTreeMap<String, u32>,
}

/// What a win has brought.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Achievement {
    pub medal: Option<Medal>,
    /// The easiest that has yet to be earned here, with its time in seconds.
    pub next_medal: Option<(Medal, f32)>,
    /// The best time before, in ticks, if this win has beaten it.
    pub beaten_record: Option<u32>,
    /// The titles of the rewards and the worlds that it has opened.
    pub unlocked: Vec<String>,
}

impl Stored for Progress {
    const TITLE: &str = "Progress";
}

impl Merge for Progress {
    fn merge(base: &Self, ours: &Self, theirs: &Self) -> Self {
        Self {
            reached: merge::set(&base.reached, &ours.reached, &theirs.reached),
            best: merge::map(&base.best, &ours.best, &theirs.best, |own, other| {
                *own.min(other)
            }),
        }
    }
}

fn in_seconds(ticks: u32) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}

impl Progress {
    pub const FILE: &str = "progress.ron";

    pub fn medal(&self, level: Id<Level>, catalog: &Catalog) -> Option<Medal> {
        let best = self.best.get(catalog.names.name(level))?;
        catalog.medals_of(level)?.earned(in_seconds(*best))
    }

    pub fn points(&self, campaign: &Campaign, catalog: &Catalog) -> u32 {
        campaign
            .levels
            .iter()
            .filter_map(|level| self.medal(*level, catalog))
            .map(Medal::points)
            .sum()
    }

    /// The first world that the player has too few medals for.
    pub fn closed_world<'a>(
        &self,
        campaign: &'a Campaign,
        catalog: &Catalog,
    ) -> Option<&'a Chapter> {
        let points = self.points(campaign, catalog);
        let is_entered = |world: &Chapter| self.best.contains_key(catalog.names.name(world.first));
        campaign
            .worlds
            .iter()
            .find(|world| world.medals.0 > points && !is_entered(world))
    }

    /// The place in a campaign of the last level that can be picked.
    pub fn furthest(&self, campaign: &Campaign, catalog: &Catalog) -> usize {
        let name_of = |level: &Id<Level>| catalog.names.name(*level);
        let reached = campaign
            .levels
            .iter()
            .rposition(|level| self.reached.contains(name_of(level)));
        // A campaign may have grown since its last level was won.
        let won = campaign
            .levels
            .iter()
            .rposition(|level| self.best.contains_key(name_of(level)));
        let gate = self
            .closed_world(campaign, catalog)
            .map(|world| world.first);
        let open = campaign
            .levels
            .iter()
            .take_while(|level| Some(**level) != gate)
            .count();
        reached
            .max(won.map(|place| place + 1))
            .unwrap_or(0)
            .min(open.saturating_sub(1))
    }

    /// Where the player goes on with a campaign.
    pub fn next_level(&self, campaign: &Campaign, catalog: &Catalog) -> Id<Level> {
        let has_begun = campaign
            .levels
            .iter()
            .any(|level| self.reached.contains(catalog.names.name(*level)));
        let furthest = campaign.levels[self.furthest(campaign, catalog)];
        campaign.practice.filter(|_| !has_begun).unwrap_or(furthest)
    }

    /// Every campaign's rewards, each with the medal points that it still needs.
    pub fn rewards<'a>(&self, catalog: &'a Catalog) -> Vec<(&'a Reward, u32)> {
        let mut rewards = Vec::new();
        for campaign in &catalog.campaigns.all {
            let points = self.points(campaign, catalog);
            rewards.extend(
                campaign
                    .rewards
                    .iter()
                    .map(|reward| (reward, reward.medals.0.saturating_sub(points))),
            );
        }
        rewards
    }

    /// Notes a won level. A win with help has no time.
    pub fn record_win(
        &mut self,
        level: Id<Level>,
        ticks: Option<u32>,
        catalog: &Catalog,
    ) -> Achievement {
        /// The names are a server's word, so there is a limit to what it can put in the player's file.
        const MAX_LEVELS: usize = 10_000;
        const MAX_NAME_BYTES: usize = 200;
        let has_room = self.best.len().max(self.reached.len()) < MAX_LEVELS;
        let name_of = |level: Id<Level>| {
            Some(catalog.names.name(level).to_owned())
                .filter(|name| has_room && name.len() < MAX_NAME_BYTES)
        };
        let opened_before = self.opened(catalog);

        for campaign in &catalog.campaigns.all {
            let from_here = campaign
                .practice
                .iter()
                .chain(&campaign.levels)
                .skip_while(|other| **other != level);
            self.reached
                .extend(from_here.take(2).filter_map(|level| name_of(*level)));
        }
        let Some((name, ticks)) = name_of(level).zip(ticks) else {
            return Achievement::default();
        };
        let old_best = self.best.get(&name).copied();
        self.best.insert(name, ticks.min(old_best.unwrap_or(ticks)));

        let medals = catalog.medals_of(level);
        let held = self.medal(level, catalog);
        Achievement {
            medal: medals.and_then(|medals| medals.earned(in_seconds(ticks))),
            next_medal: medals.and_then(|medals| {
                medals
                    .times()
                    .into_iter()
                    .find(|(medal, _)| Some(*medal) > held)
            }),
            beaten_record: old_best.filter(|old| ticks < *old),
            unlocked: self
                .opened(catalog)
                .difference(&opened_before)
                .map(ToString::to_string)
                .collect(),
        }
    }

    /// The titles of the rewards and the worlds that the player has the medals for.
    fn opened<'a>(&self, catalog: &'a Catalog) -> BTreeSet<&'a str> {
        let mut titles = BTreeSet::new();
        for campaign in &catalog.campaigns.all {
            let points = self.points(campaign, catalog);
            let rewards = campaign
                .rewards
                .iter()
                .map(|reward| (reward.medals, &reward.title));
            let worlds = campaign
                .worlds
                .iter()
                .map(|world| (world.medals, &world.title));
            titles.extend(
                rewards
                    .chain(worlds)
                    .filter(|(needed, _)| needed.0 <= points)
                    .map(|(_, title)| title.as_str()),
            );
        }
        titles
    }
}
