//! The functions that show and play things: HUD, menus, chat, effects, sounds and music.

use mlua::{Error, Result, Table, Value};

use super::ApiTable;
use crate::{
    content::Color,
    script::{
        Handle, Scripts,
        convert::{Px, Short, Word},
    },
    world::{Cue, Notice, Screen, Seat, Spot, Text},
};

impl Scripts {
    /// Tells one player, or everyone.
    fn show(&self, to: Option<Handle>, notice: Notice) -> Result<()> {
        let seat: Option<Seat> = to.map(|player| self.state().seat(player)).transpose()?;
        let mut world = self.world_mut();
        if let (Notice::Hud(key, Some(_)), Some(Screen { hud, .. })) = (&notice, world.screens.0.get(&seat))
            && hud.len() >= Screen::MOST_ITEMS
            && !hud.contains_key(key)
        {
            return Err(Error::runtime("a HUD is limited to 64 items"));
        }
        if !world.screens.have_room_for(&notice) {
            return Err(Error::runtime("the texts of all HUDs and menus together are limited to 4 MB"));
        }
        world.notify(seat, notice);
        Ok(())
    }

    fn show_hud(&self, to: Option<Handle>, Short(key): Short, item: Option<Table>) -> Result<()> {
        self.show(to, Notice::Hud(key, item.map(|item| self.hud_item(item)).transpose()?))
    }

    fn cue(&self, cue: Cue) -> Result<()> {
        if postcard::to_slice(&cue, &mut [0; 200]).is_err() {
            return Err(Error::runtime("a pop-up is limited to about 180 bytes of text"));
        }
        self.world_mut().cue(cue);
        Ok(())
    }
}

pub(super) fn install(game: &ApiTable, methods: &ApiTable) -> Result<()> {
    game.writer("hud", |scripts, (key, item)| scripts.show_hud(None, key, item))?;
    methods.writer("hud", |scripts, (player, key, item)| scripts.show_hud(Some(player), key, item))?;
    game.writer("say", |scripts, text| scripts.show(None, Notice::Chat(text)))?;
    methods.writer("tell", |scripts, (player, text)| scripts.show(Some(player), Notice::Chat(text)))?;
    game.writer("music", |scripts, sound| scripts.show(None, Notice::Music(scripts.optional_id(sound)?)))?;
    methods.writer("music", |scripts, (player, sound)| {
        scripts.show(Some(player), Notice::Music(scripts.optional_id(sound)?))
    })?;
    game.writer("sound", |scripts, (sound, pos): (Word, Option<Px>)| {
        scripts.cue(Cue::Sound(scripts.id(&sound)?, pos.map(Px::whole)))
    })?;
    methods.writer("sound", |scripts, (player, sound): (_, Word)| {
        scripts.show(Some(player), Notice::Sound(scripts.id(&sound)?))
    })?;
    methods.writer("menu", |scripts, (player, menu): (_, Option<Table>)| {
        scripts.show(Some(player), Notice::Menu(menu.map(|menu| scripts.menu(menu)).transpose()?))
    })?;
    game.writer("feed", |scripts, (killer, victim): (Option<Handle>, Handle)| {
        let (killer, victim) =
            (killer.and_then(|killer| scripts.state().seat(killer).ok()), scripts.state().seat(victim)?);
        scripts.cue(Cue::Feed { killer, victim })
    })?;
    game.writer("popup", |scripts, (text, pos, color): (Text, Px, Option<Color>)| {
        scripts.cue(Cue::Popup(text, pos.whole(), color.unwrap_or_default()))
    })?;
    game.writer("effect", |scripts, (effect, at, color): (Word, Value, Option<Color>)| {
        let spot = match at {
            Value::Vector(_) => Spot::At(scripts.lua.unpack::<Px>(at)?.whole()),
            _ => Spot::On(scripts.state().slot(scripts.lua.unpack(at)?)?),
        };
        scripts.cue(Cue::Effect(scripts.id(&effect)?, spot, color))
    })
}
