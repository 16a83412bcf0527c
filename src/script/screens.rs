//! HUD items and menus, on their way between Lua and Rust.

use mlua::{Error, Lua, LuaSerdeExt, Result, Table};

use super::{
    Vm,
    convert::{Fields, Finite, ShownText},
};
use crate::{
    content::Names,
    world::{HudItem, Menu, MenuItem, Text},
};

/// A HUD item as scripts write it, with each text as `show` gives it.
pub fn hud_to_lua(
    lua: &Lua,
    item: &HudItem,
    names: &Names,
    show: fn(&Text) -> String,
) -> Result<Table> {
    let table = lua.create_table()?;
    table.set("at", lua.to_value(&item.at)?)?;
    table.set("size", lua.to_value(&item.size)?)?;
    table.set("text", item.text.as_ref().map(show))?;
    table.set("color", item.color.map(|color| color.to_string()))?;
    table.set("icon", item.icon.map(|icon| names.picture_name(icon)))?;
    table.set("count", item.count)?;
    table.set("bar", item.bar)?;
    table.set("countdown", item.countdown)?;
    table.set("boxed", item.boxed)?;
    table.set("value", item.value)?;
    Ok(table)
}

/// The same for a menu.
pub fn menu_to_lua(
    lua: &Lua,
    menu: &Menu,
    names: &Names,
    show: fn(&Text) -> String,
) -> Result<Table> {
    let table = lua.create_table()?;
    let items = lua.create_table()?;
    for item in &menu.items {
        let entry =
            lua.create_table_from([("id", item.id.clone()), ("label", show(&item.label))])?;
        entry.set("detail", item.detail.as_ref().map(show))?;
        entry.set("icon", item.icon.map(|icon| names.picture_name(icon)))?;
        entry.set("disabled", item.disabled)?;
        items.push(entry)?;
    }
    table.set("id", menu.id.as_str())?;
    table.set("title", show(&menu.title))?;
    table.set("text", menu.text.as_ref().map(show))?;
    table.set("closable", menu.closable)?;
    table.set("items", items)?;
    Ok(table)
}

impl Vm {
    pub(super) fn hud_item(&self, table: Table) -> Result<HudItem> {
        let fields = Fields::new(Some(table), "HudItem")?;
        Ok(HudItem {
            at: fields
                .get("at")?
                .map(|value| self.lua.from_value(value))
                .transpose()?
                .unwrap_or_default(),
            size: fields
                .get("size")?
                .map(|value| self.lua.from_value(value))
                .transpose()?
                .unwrap_or_default(),
            text: fields.get("text")?,
            color: fields.get("color")?,
            icon: self.picture(fields.get("icon")?)?,
            count: fields
                .get("count")?
                .map(|Finite(count)| self.icon_count(count)),
            bar: fields
                .get("bar")?
                .map(|Finite(bar)| (bar.clamp(0.0, 1.0) as f32 * 200.0).round() / 200.0),
            countdown: fields.get("countdown")?.map(|Finite(tick)| tick as u32),
            boxed: fields.get("boxed")?.unwrap_or(false),
            value: fields.get("value")?.map(|Finite(value)| value as f32),
        })
    }

    fn icon_count(&self, count: f64) -> u8 {
        if count > HudItem::MAX_ICONS.into() {
            self.warn("a HUD item has more icons than are drawn\nthe limit is 20: put the number in its `text`");
        }
        count as u8
    }

    pub(super) fn menu(&self, table: Table) -> Result<Menu> {
        let fields = Fields::new(Some(table), "Menu")?;
        let item = |table: Result<Table>| {
            let fields = Fields::new(Some(table?), "MenuItem")?;
            Ok(MenuItem {
                id: fields.need::<ShownText>("id")?.0,
                label: fields.need("label")?,
                detail: fields.get("detail")?,
                icon: self.picture(fields.get("icon")?)?,
                disabled: fields.get("disabled")?.unwrap_or(false),
            })
        };
        let items: Table = fields.need("items")?;
        if items.raw_len() > 256 {
            return Err(Error::runtime("a menu is limited to 256 items"));
        }
        Ok(Menu {
            id: fields.need::<ShownText>("id")?.0,
            title: fields.need("title")?,
            text: fields.get("text")?,
            items: items.sequence_values().map(item).collect::<Result<_>>()?,
            closable: fields.get("closable")?.unwrap_or(false),
        })
    }
}
