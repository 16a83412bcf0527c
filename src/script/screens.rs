//! HUD items and menus, on their way between Lua and Rust.

use mlua::{Error, Lua, LuaSerdeExt, Result, Table, Value};

use super::{
    Vm,
    convert::{Fields, Finite, Px, ShownText},
};
use crate::{
    content::Names,
    world::{CameraRig, CameraTarget, HudExtras, HudItem, Menu, MenuItem, PlacementPreview, Text},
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
    let Some(more) = &item.more else {
        return Ok(table);
    };
    table.set("detail", more.detail.as_ref().map(show))?;
    table.set("offset", more.offset.map(|offset| Px(offset.as_vec2())))?;
    table.set("timer", more.timer)?;
    table.set("button", more.button.as_deref())?;
    table.set("key", more.key.as_deref())?;
    table.set("copy", more.copy.as_ref().map(show))?;
    table.set("disabled", more.disabled)?;
    table.set("selected", more.selected)?;
    table.set("card", more.card)?;
    table.set("minimap", more.minimap.map(|width| width.0))?;
    if !more.children.is_empty() {
        let children = more
            .children
            .iter()
            .map(|child| hud_to_lua(lua, child, names, show));
        table.set(
            if more.is_column { "column" } else { "row" },
            children.collect::<Result<Vec<_>>>()?,
        )?;
    }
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

pub fn preview_to_lua(lua: &Lua, preview: PlacementPreview, names: &Names) -> Result<Table> {
    let table = lua.create_table()?;
    table.set(
        "sprite",
        preview.sprite.map(|sprite| names.picture_name(sprite)),
    )?;
    table.set("size", preview.size.map(|size| size.0))?;
    table.set("snap", preview.snap.map(|snap| snap.0))?;
    table.set("range", preview.range.map(|range| range.0))?;
    Ok(table)
}

pub fn camera_to_lua(vm: &Vm, camera: CameraRig) -> Result<Table> {
    let table = vm.lua.create_table()?;
    table.set("zoom", camera.zoom.0)?;
    match camera.target {
        CameraTarget::OwnAvatar => {}
        CameraTarget::Entity(slot) => table.set("target", vm.handle(slot))?,
        CameraTarget::Point(pos) => table.set("target", Px(pos.as_vec2()))?,
    }
    Ok(table)
}

impl Vm {
    pub(super) fn preview(&self, table: Table) -> Result<PlacementPreview> {
        let fields = Fields::new(Some(table), "Preview")?;
        Ok(PlacementPreview {
            sprite: self.picture(fields.get("sprite")?)?,
            size: fields.get("size")?,
            snap: fields.get("snap")?,
            range: fields.get("range")?,
        })
    }

    pub(super) fn camera(&self, table: Table) -> Result<CameraRig> {
        let fields = Fields::new(Some(table), "Camera")?;
        let target = match fields.get::<Value>("target")? {
            None => CameraTarget::OwnAvatar,
            Some(point @ Value::Vector(_)) => {
                CameraTarget::Point(self.lua.unpack::<Px>(point)?.whole())
            }
            Some(entity) => CameraTarget::Entity(self.state().slot(self.lua.unpack(entity)?)?),
        };
        let zoom = fields
            .get::<Value>("zoom")?
            .map(|zoom| self.lua.from_value(zoom))
            .transpose()?;
        Ok(CameraRig {
            zoom: zoom.unwrap_or_default(),
            target,
        })
    }

    pub(super) fn hud_item(&self, table: Table) -> Result<HudItem> {
        let mut room = HudItem::MAX_CHILDREN;
        self.nested_hud_item(table, 0, &mut room)
    }

    /// `room` is how many more items the outermost one may hold.
    fn nested_hud_item(&self, table: Table, depth: usize, room: &mut usize) -> Result<HudItem> {
        let fields = Fields::new(Some(table), "HudItem")?;
        let more = self.hud_extras(&fields, depth, room)?;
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
            more: (more != HudExtras::default()).then(|| Box::new(more)),
        })
    }

    fn hud_extras(&self, fields: &Fields, depth: usize, room: &mut usize) -> Result<HudExtras> {
        const FARTHEST_OFFSET: f32 = 2000.0;
        let row: Option<Table> = fields.get("row")?;
        let column: Option<Table> = fields.get("column")?;
        if row.is_some() && column.is_some() {
            return Err(Error::runtime(
                "a HUD item cannot be both a `row` and a `column`\nput one within the other",
            ));
        }
        let is_column = column.is_some();
        let mut children = Vec::new();
        for child in row.or(column).iter().flat_map(Table::sequence_values) {
            if *room == 0 || depth == HudItem::MAX_DEPTH {
                return Err(Error::runtime(
                    "a HUD item is limited to 64 others within it, 4 deep",
                ));
            }
            *room -= 1;
            children.push(self.nested_hud_item(child?, depth + 1, room)?);
        }
        let offset: Option<Px> = fields.get("offset")?;
        if offset.is_some_and(|offset| offset.0.abs().max_element() > FARTHEST_OFFSET) {
            return Err(Error::runtime(
                "a HUD item's `offset` is limited to 2,000 points",
            ));
        }
        let name = |key: &str| Ok::<_, Error>(fields.get::<ShownText>(key)?.map(|name| name.0));
        let flag = |key: &str| Ok::<_, Error>(fields.get(key)?.unwrap_or(false));
        let button = name("button")?;
        let key = name("key")?;
        let copy: Option<Text> = fields.get("copy")?;
        if (key.is_some() || copy.is_some()) && button.is_none() {
            return Err(Error::runtime(
                "a HUD item has a `key` or `copy`, but is no `button`",
            ));
        }
        Ok(HudExtras {
            detail: fields.get("detail")?,
            offset: offset.map(Px::whole),
            timer: fields.get("timer")?.map(|Finite(tick)| tick as u32),
            button,
            key,
            copy,
            disabled: flag("disabled")?,
            selected: flag("selected")?,
            card: flag("card")?,
            minimap: fields.get("minimap")?,
            is_column,
            children,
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
