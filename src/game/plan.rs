//! Which level comes first, and which next.

use rand::seq::IndexedRandom;

use crate::{
    content::{BASE, Content, Id, Level, Mode, Props},
    script::State,
    world::Outcome,
};

/// What a match is to play. It holds ids as text, so that it lasts through a reload.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// In place of each level's own.
    pub mode: Option<String>,
    pub start: Option<String>,
    /// Levels to play in turn. With none, a campaign goes on, and a mode picks stages that suit the number playing.
    pub rotation: Vec<String>,
    /// Laid over the rules' props.
    pub props: Props,
}

impl Plan {
    /// The mode of a match that names neither a mode nor a level.
    pub const DEFAULT_MODE: &str = "base:ffa";

    /// Plays a level again and again.
    pub fn repeating(level: &str) -> Self {
        Self { rotation: vec![level.to_owned()], ..Self::default() }
    }

    /// Plays a level, and then the rest of its campaign or else itself again.
    pub fn from_level(content: &Content, level: &str) -> Self {
        let id = content.names.find(level, BASE);
        match content.catalog.campaigns.all.iter().any(|campaign| id.is_some_and(|id| campaign.levels.contains(&id))) {
            true => Self { start: Some(level.to_owned()), ..Self::default() },
            false => Self::repeating(level),
        }
    }

    /// Whether all that it names exists, and its props fit every level that it names, or its mode.
    pub fn check(&self, content: &Content) -> Result<(), String> {
        let mode = self.mode(content)?;
        let named = self.start.iter().chain(&self.rotation).map(|level| content.names.resolve::<Level>(level, BASE));
        let mut levels = named.collect::<Result<Vec<_>, _>>()?;
        if levels.is_empty() {
            levels = content.stages(mode.map_or_else(|| content.names.resolve(Self::DEFAULT_MODE, BASE), Ok)?);
        }
        let mut params = crate::content::Params::new();
        for (level, mode) in levels.into_iter().map(|level| with_mode(content, level, mode)) {
            let goal = content.goal_of(&content.levels[level], mode).map(|goal| content.logic(goal));
            params.extend(
                [content.logic(level), content.logic(mode)]
                    .into_iter()
                    .chain(goal)
                    .flat_map(|logic| logic.params.clone()),
            );
        }
        content
            .check_props(&mut self.props.clone(), &params, false, BASE)
            .into_iter()
            .next()
            .map_or(Ok(()), |(_, text)| Err(text))
    }

    /// Whether it plays the same levels in the same mode as another, whatever their props.
    pub fn has_levels_of(&self, other: &Self) -> bool {
        self.mode == other.mode && self.start == other.start && self.rotation == other.rotation
    }

    fn first_level(&self, content: &Content) -> Option<Id<Level>> {
        content.names.find(self.start.as_ref().or(self.rotation.first())?, BASE)
    }

    pub fn first_mode(&self, content: &Content) -> Option<Id<Mode>> {
        let own = self.first_level(content).and_then(|level| content.levels[level].mode);
        self.mode(content).ok().flatten().or(own).or(content.names.exact(Self::DEFAULT_MODE))
    }

    /// How many bots its first mode gives a lone player, or as many as its first level needs.
    pub fn usual_bots(&self, content: &Content) -> u32 {
        let fewest = self.first_level(content).map_or(0, |level| content.levels[level].players.0.0.saturating_sub(1));
        self.first_mode(content).map_or(0, |mode| content.catalog.modes[mode].bots.0).max(fewest)
    }

    fn mode(&self, content: &Content) -> Result<Option<Id<Mode>>, String> {
        self.mode.as_ref().map(|mode| content.names.resolve(mode, BASE)).transpose()
    }

    pub(super) fn first(&self, state: &mut State) -> Result<(Id<Level>, Id<Mode>), String> {
        let content = state.content.clone();
        let mode = self.mode(&content)?;
        if let Some(level) = self.start.as_ref().or(self.rotation.first()) {
            return Ok(with_mode(&content, content.names.resolve(level, BASE)?, mode));
        }
        let mode = mode.map_or_else(|| content.names.resolve(Self::DEFAULT_MODE, BASE), Ok)?;
        let mut openers = content.catalog.campaigns.all.iter().filter_map(|campaign| campaign.levels.first().copied());
        let level =
            openers.find(|level| content.levels[*level].mode == Some(mode)).or_else(|| pick_stage(state, mode, None));
        let level = level.or(content.level_tagged("lobby"));
        Ok((level.ok_or_else(|| format!("the mode {} has no levels", content.names.name(mode)))?, mode))
    }

    /// `rotation_index` is the place in the rotation of the level that has ended, and is moved on.
    pub(super) fn next(&self, state: &mut State, rotation_index: &mut usize) -> (Id<Level>, Id<Mode>) {
        let (content, current, mode) = (state.content.clone(), state.world.scene.level, state.world.scene.mode);
        let after = |levels: &[Id<Level>]| {
            levels.iter().position(|level| *level == current).map(|index| levels[(index + 1) % levels.len()])
        };
        let rotation: Vec<Id<Level>> =
            self.rotation.iter().filter_map(|level| content.names.find(level, BASE)).collect();
        let campaign = content.catalog.campaigns.all.iter().find_map(|campaign| after(&campaign.levels));
        let chosen = match (state.world.outcome, state.next_level) {
            _ if !rotation.is_empty() => {
                // A vote or an admin may have gone elsewhere since.
                let is_in_place = rotation.get(*rotation_index) == Some(&current);
                let place = if is_in_place {
                    Some(*rotation_index)
                } else {
                    rotation.iter().position(|level| *level == current)
                };
                *rotation_index = place.map_or(0, |place| (place + 1) % rotation.len());
                rotation[*rotation_index]
            }
            (_, Some(level)) => level,
            (Outcome::Won(_), _) if campaign.is_some() => campaign.unwrap_or(current),
            _ if campaign.is_some() => current,
            _ => return (pick_stage(state, mode, Some(current)).unwrap_or(current), mode),
        };
        let keeps_mode = rotation.is_empty() && content.stages(mode).contains(&chosen);
        with_mode(&content, chosen, self.mode(&content).ok().flatten().or(keeps_mode.then_some(mode)))
    }
}

fn with_mode(content: &Content, level: Id<Level>, mode: Option<Id<Mode>>) -> (Id<Level>, Id<Mode>) {
    (level, mode.or(content.levels[level].mode).unwrap_or_default())
}

/// One of the mode's stages that come nearest to suiting the number playing, and not the last one if there is a choice.
fn pick_stage(state: &mut State, mode: Id<Mode>, last: Option<Id<Level>>) -> Option<Id<Level>> {
    let (content, playing) = (state.content.clone(), state.playing().count() as u32);
    let misfit = |level: &Id<Level>| {
        let (fewest, most) = content.levels[*level].players;
        (fewest.0.saturating_sub(playing) + playing.saturating_sub(most.0), Some(*level) == last)
    };
    let mut stages = content.stages(mode);
    let best = stages.iter().map(misfit).min()?;
    stages.retain(|level| misfit(level) == best);
    stages.choose(&mut state.rng).copied()
}
