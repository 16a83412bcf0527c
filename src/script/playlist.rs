//! What scripts know of the playlist that is being played, and their say in it.

use mlua::{Error, Result, Table};

use super::{Handle, NextRound, PlaylistPlace, Vm, convert};
use crate::content::{Id, Playlist};

impl Vm {
    pub(super) fn playlist(&self) -> Option<Id<Playlist>> {
        let state = self.state();
        state.content.names.exact(&state.playlist.as_ref()?.id)
    }

    /// With `is_fresh`, its script forgets all that it kept.
    pub(super) fn set_playlist(&self, place: Option<PlaylistPlace>, is_fresh: bool) {
        self.state_mut().playlist = place;
        if is_fresh {
            self.run_engine_code(|| self.retain_data(|handle| handle != Handle::PLAYLIST));
        }
    }

    /// The `self.props` of its script.
    pub(super) fn playlist_props(&self) -> Result<Option<Table>> {
        let content = self.content();
        let playlist = self.playlist();
        let state = self.state();
        let props = playlist
            .zip(state.playlist.as_ref())
            .map(|(id, place)| content.playlist_props(id, &place.props));
        props
            .map(|props| convert::props_to_lua(&self.lua, &props, true))
            .transpose()
    }

    /// `game.playlist`.
    pub(super) fn describe_playlist(&self) -> Result<Option<Table>> {
        let Some(id) = self.playlist() else {
            return Ok(None);
        };
        let content = self.content();
        let names = &content.names;
        let rounds = self.lua.create_table()?;
        for round in &content.playlists[id].rounds {
            let mode_id = content.mode_of(round);
            let mode = &content.catalog.modes[mode_id];
            let fields = self.lua.create_table_from([
                ("level", names.name(round.level)),
                ("mode", names.name(mode_id)),
                ("title", &mode.title),
                ("about", &mode.about),
                ("controls", &mode.controls),
            ])?;
            fields.raw_set(
                "picture",
                mode.picture.map(|picture| names.picture_name(picture)),
            )?;
            fields.set_readonly(true);
            rounds.raw_push(fields)?;
        }
        rounds.set_readonly(true);
        let playlist = self.lua.create_table_from([("rounds", rounds)])?;
        playlist.raw_set(
            "round",
            self.state().playlist.as_ref().map(|place| place.round + 1),
        )?;
        playlist.set_readonly(true);
        Ok(Some(playlist))
    }

    /// `number` counts from 1.
    pub(super) fn choose_round(&self, number: Option<usize>, is_at_once: bool) -> Result<()> {
        let id = self
            .playlist()
            .ok_or_else(|| Error::runtime("no playlist is being played"))?;
        let count = self.content().playlists[id].rounds.len();
        if number.is_some_and(|number| !(1..=count).contains(&number)) {
            return Err(Error::runtime(format!(
                "the playlist's rounds are 1 to {count}"
            )));
        }
        let round = number.map(|number| number - 1);
        self.state_mut().next_round = Some(NextRound { round, is_at_once });
        Ok(())
    }
}
