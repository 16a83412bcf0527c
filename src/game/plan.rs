//! Which level comes first, and which next.

use rand::seq::IndexedRandom;

use crate::{
    content::{BASE, Content, Game, Id, Level, Mode, Params, Playlist, Props, Undeclared},
    script::Scripts,
    world::{Outcome, World},
};

/// What a match is to play. It holds ids as text, so that it lasts through a reload.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Plan {
    /// In place of each level's own.
    pub mode: Option<String>,
    pub start: Option<String>,
    /// Levels to play in turn. With none, a campaign goes on, and a mode picks stages that suit the number playing.
    pub rotation: Vec<String>,
    /// In place of all the above.
    pub playlist: Option<String>,
    /// Laid over the rules' props, or in a playlist over its script's.
    pub props: Props,
}

impl Plan {
    /// The mode of a match that names neither a mode nor a level.
    pub const DEFAULT_MODE: &str = "base:ffa";

    /// Plays a level again and again.
    pub fn repeating(level: &str) -> Self {
        Self {
            rotation: vec![level.to_owned()],
            ..Self::default()
        }
    }

    /// Plays a level, and then the rest of its campaign or else itself again.
    pub fn from_level(content: &Content, level: &str) -> Self {
        let id = content.names.find(level, BASE);
        if content.catalog.campaigns.all.iter().any(|campaign| {
            id.is_some_and(|id| campaign.levels.contains(&id) || campaign.practice == Some(id))
        }) {
            Self {
                start: Some(level.to_owned()),
                ..Self::default()
            }
        } else {
            Self::repeating(level)
        }
    }

    /// Whether all that it names exists, and its props fit every level that it names, or its mode.
    pub fn check(&self, content: &Content) -> Result<(), String> {
        if let Some(playlist) = self.playlist(content)? {
            if self.mode.is_some() || self.first_level(content).is_some() {
                return Err(
                    "a playlist has its own modes and levels, so give none beside it".into(),
                );
            }
            return self.check_props(content, &content.logic(playlist).params);
        }
        let mode = self.mode(content)?;
        let named = self
            .start
            .iter()
            .chain(&self.rotation)
            .map(|level| content.names.resolve::<Level>(level, BASE));
        let mut levels = named.collect::<Result<Vec<_>, _>>()?;
        if levels.is_empty() {
            levels = content.stages(self.mode_or_default(content)?);
        }
        let mut params = Params::new();
        for level in levels {
            let Round { level, mode } = Round::new(content, level, mode);
            params.extend(content.params_of(level, mode));
        }
        self.check_props(content, &params)
    }

    fn check_props(&self, content: &Content, params: &Params) -> Result<(), String> {
        let faults =
            content.check_props(&mut self.props.clone(), params, Undeclared::Refused, BASE);
        match faults.into_iter().next() {
            Some(fault) => Err(fault.text),
            None => Ok(()),
        }
    }

    /// Whether it plays the same levels in the same mode as another, whatever their props.
    pub fn has_levels_of(&self, other: &Self) -> bool {
        self.playlist == other.playlist
            && self.mode == other.mode
            && self.start == other.start
            && self.rotation == other.rotation
    }

    /// Plays one of the games of the shelf, on this level alone if one is given.
    pub fn of_game(game: &Game, level: Option<&str>) -> Self {
        let id = Some(game.id.clone());
        match game.mode {
            Some(_) => Self {
                mode: id,
                rotation: Vec::from_iter(level.map(str::to_owned)),
                ..Self::default()
            },
            None => Self {
                playlist: id,
                ..Self::default()
            },
        }
    }

    /// The place among the catalog's games of the one that it begins with.
    pub fn game(&self, content: &Content) -> Option<usize> {
        let playlist = self
            .playlist(content)
            .ok()?
            .map(|id| content.names.name(id));
        content
            .catalog
            .games
            .iter()
            .position(|game| match playlist {
                Some(id) => game.mode.is_none() && game.id == id,
                None => game.mode == self.first_mode(content),
            })
    }

    pub fn playlist(&self, content: &Content) -> Result<Option<Id<Playlist>>, String> {
        self.playlist
            .as_ref()
            .map(|playlist| content.names.resolve(playlist, BASE))
            .transpose()
    }

    pub fn first_level(&self, content: &Content) -> Option<Id<Level>> {
        content
            .names
            .find(self.start.as_ref().or(self.rotation.first())?, BASE)
    }

    pub fn first_mode(&self, content: &Content) -> Option<Id<Mode>> {
        let own = self
            .first_level(content)
            .and_then(|level| content.levels[level].mode);
        self.mode(content)
            .ok()
            .flatten()
            .or(own)
            .or(content.names.exact(Self::DEFAULT_MODE))
    }

    /// How many bots its first mode gives a lone player, or as many as its first level needs.
    pub fn usual_bots(&self, content: &Content) -> u32 {
        if let Ok(Some(playlist)) = self.playlist(content) {
            return content.playlists[playlist].bots.0;
        }
        let fewest = self.first_level(content).map_or(0, |level| {
            content.levels[level].fewest_players().saturating_sub(1)
        });
        self.first_mode(content)
            .map_or(0, |mode| content.catalog.modes[mode].bots.0)
            .max(fewest)
    }

    fn mode(&self, content: &Content) -> Result<Option<Id<Mode>>, String> {
        self.mode
            .as_ref()
            .map(|mode| content.names.resolve(mode, BASE))
            .transpose()
    }

    fn mode_or_default(&self, content: &Content) -> Result<Id<Mode>, String> {
        content
            .names
            .resolve(self.mode.as_deref().unwrap_or(Self::DEFAULT_MODE), BASE)
    }

    pub(super) fn first(&self, world: &World, scripts: &mut Scripts) -> Result<Round, String> {
        let content = scripts.content();
        let chosen_mode = self.mode(&content)?;
        if let Some(level) = self.start.as_ref().or(self.rotation.first()) {
            return Ok(Round::new(
                &content,
                content.names.resolve(level, BASE)?,
                chosen_mode,
            ));
        }
        let mode = self.mode_or_default(&content)?;
        let mut openers = content
            .catalog
            .campaigns
            .all
            .iter()
            .filter_map(|campaign| campaign.levels.first().copied());
        let level = openers
            .find(|level| content.levels[*level].mode == Some(mode))
            .or_else(|| pick_stage(world, scripts, mode, None))
            .or_else(|| content.level_tagged("lobby"))
            .ok_or_else(|| format!("the mode {} has no levels", content.names.name(mode)))?;
        Ok(Round { level, mode })
    }

    /// `rotation_index` is the place in the rotation of the level that has ended, and is moved on.
    pub(super) fn next(
        &self,
        world: &World,
        scripts: &mut Scripts,
        rotation_index: &mut usize,
    ) -> Round {
        let content = scripts.content();
        let current = world.scene.level;
        let mode = world.scene.mode;
        let chosen_mode = self.mode(&content).ok().flatten();

        let rotation: Vec<Id<Level>> = self
            .rotation
            .iter()
            .filter_map(|level| content.names.find(level, BASE))
            .collect();
        if !rotation.is_empty() {
            *rotation_index = next_in_rotation(&rotation, *rotation_index, current);
            return Round::new(&content, rotation[*rotation_index], chosen_mode);
        }
        let Some(level) = scripts
            .next_level()
            .or_else(|| next_in_campaign(&content, current, world.outcome))
        else {
            let level = pick_stage(world, scripts, mode, Some(current)).unwrap_or(current);
            return Round { level, mode };
        };
        let same_mode = content.stages(mode).contains(&level).then_some(mode);
        Round::new(&content, level, chosen_mode.or(same_mode))
    }
}

/// A level, and the mode that it is played in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    pub level: Id<Level>,
    pub mode: Id<Mode>,
}

impl Round {
    /// Without a mode, it is the level's own.
    fn new(content: &Content, level: Id<Level>, mode: Option<Id<Mode>>) -> Self {
        Self {
            level,
            mode: mode.or(content.levels[level].mode).unwrap_or_default(),
        }
    }
}

fn next_in_rotation(rotation: &[Id<Level>], index: usize, current: Id<Level>) -> usize {
    // A vote or an admin may have gone elsewhere since.
    let is_in_place = rotation.get(index) == Some(&current);
    let place = if is_in_place {
        Some(index)
    } else {
        rotation.iter().position(|level| *level == current)
    };
    place.map_or(0, |place| (place + 1) % rotation.len())
}

/// If the level is in a campaign: the next one after a win, and otherwise itself again.
fn next_in_campaign(content: &Content, current: Id<Level>, outcome: Outcome) -> Option<Id<Level>> {
    content.catalog.campaigns.all.iter().find_map(|campaign| {
        let place = campaign.levels.iter().position(|level| *level == current);
        let next_place = place
            .map(|place| place + 1)
            .or((campaign.practice == Some(current)).then_some(0))?;
        let next = campaign.levels[next_place % campaign.levels.len()];
        Some(if matches!(outcome, Outcome::Won(_)) {
            next
        } else {
            current
        })
    })
}

/// One of the mode's stages that come nearest to suiting the number playing, and not the last one if there is a choice.
fn pick_stage(
    world: &World,
    scripts: &mut Scripts,
    mode: Id<Mode>,
    last: Option<Id<Level>>,
) -> Option<Id<Level>> {
    let content = scripts.content();
    let playing = world.playing().count() as u32;
    let misfit = |level: &Id<Level>| {
        let (fewest, most) = content.levels[*level].players;
        let players_off = fewest.0.saturating_sub(playing) + playing.saturating_sub(most.0);
        (players_off, Some(*level) == last)
    };
    let mut stages = content.stages(mode);
    let best = stages.iter().map(misfit).min()?;
    stages.retain(|level| misfit(level) == best);
    stages.choose(&mut *scripts.rng()).copied()
}
