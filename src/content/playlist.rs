//! The RON format of a playlist, and the list of all that there is to play.

use serde::{Deserialize, Serialize};

use super::{BASE, Catalog, Color, Content, Count, Id, Level, Mode, Picture, Props};

/// Rounds across modes and mods, with a script that lasts through them: `content/playlists/*.ron`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Playlist {
    pub title: String,
    /// One line for the shelf.
    pub about: String,
    pub picture: Option<Picture>,
    /// How many bots join a player who starts it alone.
    pub bots: Count<255>,
    /// They are played in order, unless the script chooses.
    pub rounds: Vec<PlaylistRound>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaylistRound {
    pub level: Id<Level>,
    /// In place of the level's own.
    #[serde(default)]
    pub mode: Option<Id<Mode>>,
    /// Laid over the rules' props.
    #[serde(default)]
    pub props: Props,
}

/// A mode or a playlist, as the shelf and the lobby offer it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub id: String,
    /// A playlist has none.
    pub mode: Option<Id<Mode>>,
    pub title: String,
    pub about: String,
    pub picture: Option<Picture>,
    pub levels: Vec<LevelCard>,
}

/// What a client knows of a level before it is played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LevelCard {
    pub level: Id<Level>,
    pub title: String,
    pub background: (Color, Color),
    pub backdrop: Option<Picture>,
    /// Where its tiles are: the arena in [`Self::PLAN_SIDE`] rows of as many bits, the lowest on the left.
    pub plan: Vec<u32>,
}

impl LevelCard {
    pub const PLAN_SIDE: usize = 32;

    fn plan_of(level: &Level) -> Vec<u32> {
        let Some(map) = &level.tiles else {
            return Vec::new();
        };
        let (width, height) = level.arena();
        // The place among a side's tiles of the one under the middle of a step.
        let tile_at = |step: usize, side: f32| {
            ((step as f32 + 0.5) / Self::PLAN_SIDE as f32 * side / map.size.0) as usize
        };
        let mut plan = vec![0; Self::PLAN_SIDE];
        for (y, bits) in plan.iter_mut().enumerate() {
            let Some(row) = map.rows.get(tile_at(y, height)) else {
                continue;
            };
            let row: Vec<char> = row.chars().collect();
            for x in 0..Self::PLAN_SIDE {
                let is_tile =
                    |symbol: &char| map.legend.contains_key(&*symbol.encode_utf8(&mut [0; 4]));
                if row.get(tile_at(x, width)).is_some_and(is_tile) {
                    *bits |= 1 << x;
                }
            }
        }
        plan
    }
}

impl Content {
    pub fn mode_of(&self, round: &PlaylistRound) -> Id<Mode> {
        round
            .mode
            .or(self.levels[round.level].mode)
            .unwrap_or_default()
    }

    /// The `self.props` of a playlist's script, with those of the host's `choices` that it accepts.
    pub fn playlist_props(&self, playlist: Id<Playlist>, choices: &Props) -> Props {
        let logic = self.logic(playlist);
        let mut props = logic.props.clone();
        for (key, value) in &choices.0 {
            if let Some(param) = logic.params.get(key)
                && let Ok(value) = param.accept(value, &self.names, BASE)
            {
                props.0.insert(key.clone(), value);
            }
        }
        props
    }

    /// The playlists, and then the modes that are not hidden, in the order of their mods.
    pub(super) fn list_games(&self, catalog: &Catalog) -> Vec<Game> {
        let names = &catalog.names;
        let playlists = names.ids::<Playlist>().map(|id| {
            let playlist = &self.playlists[id];
            Game {
                id: names.name(id).to_owned(),
                mode: None,
                title: playlist.title.clone(),
                about: playlist.about.clone(),
                picture: playlist.picture,
                levels: Vec::new(),
            }
        });
        let card = |id: Id<Level>| {
            let level = &self.levels[id];
            LevelCard {
                level: id,
                title: level.title.clone(),
                background: level.background,
                backdrop: level.backdrop,
                plan: LevelCard::plan_of(level),
            }
        };
        let mut modes: Vec<Id<Mode>> = names
            .ids()
            .filter(|id| !catalog.modes[*id].hidden)
            .collect();
        modes.sort_by_key(|id| self.logic(*id).owner.0);
        let modes = modes.into_iter().map(|id| {
            let mode = &catalog.modes[id];
            let stages = names
                .ids()
                .filter(|level| self.levels[*level].suits(id, mode));
            Game {
                id: names.name(id).to_owned(),
                mode: Some(id),
                title: mode.title.clone(),
                about: mode.about.clone(),
                picture: mode.picture,
                levels: stages.map(card).collect(),
            }
        });
        playlists.chain(modes).collect()
    }
}

impl Level {
    /// Whether a mode plays it.
    pub(super) fn suits(&self, id: Id<Mode>, mode: &Mode) -> bool {
        let has_its_tag = mode.stages.as_ref().is_some_and(|tag| self.has_tag(tag));
        !self.is_scenery() && (self.mode == Some(id) || has_its_tag)
    }
}
