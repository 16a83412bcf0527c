//! Moves a running match to content that has just been loaded.

use mlua::{Result, Table};

use super::{Handle, State, Vm, convert};
use crate::content::{Bicho, Content};

impl Vm {
    /// Moves what is under way to the content that has just been loaded.
    pub(super) fn adopt(&self, old: &Content) -> Result<()> {
        let bichos_before = self.state().handles(self.world().bichos());
        self.state_mut().adopt_content(old);
        self.rebuild_tables()?;
        for handle in bichos_before {
            // Its type has gone.
            if self.state().find(handle).is_none() {
                self.discard(handle, false);
            }
        }
        for entry in self.tables.own_props.pairs::<Handle, Table>() {
            let (handle, own) = entry?;
            self.merge_props(handle, &own)?;
        }
        self.publish_data()
    }

    /// Fills the tables that go by the index of a mod or a type.
    fn rebuild_tables(&self) -> Result<()> {
        let content = self.content();
        let tables = &self.tables;
        tables.data.clear()?;
        for loaded in &content.mods {
            let name = loaded.manifest.name.as_str();
            let store = match tables.data_by_name.raw_get::<Option<Table>>(name)? {
                Some(store) => store,
                None => self.lua.create_table()?,
            };
            tables.data_by_name.raw_set(name, &store)?;
            tables.data.raw_push(store)?;
        }
        tables.type_props.clear()?;
        for id in content.names.ids::<Bicho>() {
            tables.type_props.raw_push(convert::props_to_lua(
                &self.lua,
                &content.logic(id).props,
                true,
            )?)?;
        }
        Ok(())
    }
}

impl State {
    /// Renumbers the ids of the `old` content, and has the world take the new definitions.
    fn adopt_content(&mut self, old: &Content) {
        let names = &self.content.names;
        let scene = &mut self.world.scene;
        scene.level = names.translate(&old.names, scene.level).unwrap_or_default();
        scene.mode = names.translate(&old.names, scene.mode).unwrap_or_default();
        self.next_level = self
            .next_level
            .and_then(|level| names.translate(&old.names, level));
        self.world.adopt(self.content.catalog.clone());
        self.learn_types();
    }
}
