//! The functions that add to the scoreboard.

use mlua::{Error, Result, Table};

use super::ApiTable;
use crate::{
    script::{Handle, convert::ShownText},
    world::{Award, Column, Notice, Results, Text},
};

fn too_many(what: &str, most: usize) -> Error {
    Error::runtime(format!("the results are limited to {most} {what}"))
}

pub(super) fn install(game: &ApiTable) -> Result<()> {
    game.add_command("column", |vm, (title, by_player): (Text, Table)| {
        let mut cells = Vec::new();
        for entry in by_player.pairs() {
            let (player, ShownText(text)): (Handle, _) = entry?;
            if text.chars().count() > Results::MAX_CELL {
                return Err(too_many("characters in a cell", Results::MAX_CELL));
            }
            // One who has left since has no row.
            if vm.state().seat(player).is_ok() {
                cells.push((player.id(), text));
            }
        }
        cells.sort();
        let mut results = vm.world().screens.results();
        let columns = &mut results.columns;
        match columns.iter().position(|column| column.title == title) {
            Some(index) => columns[index].cells = cells,
            None if columns.len() < Results::MAX_COLUMNS => columns.push(Column { title, cells }),
            None => return Err(too_many("columns", Results::MAX_COLUMNS)),
        }
        vm.world_mut().notify(None, Notice::Results(results));
        Ok(())
    })?;
    game.add_command("award", |vm, (title, player): (Text, Handle)| {
        vm.state().seat(player)?;
        let mut results = vm.world().screens.results();
        if results.awards.len() >= Results::MAX_AWARDS {
            return Err(too_many("awards", Results::MAX_AWARDS));
        }
        let player = player.id();
        results.awards.push(Award { title, player });
        vm.world_mut().notify(None, Notice::Results(results));
        Ok(())
    })
}
