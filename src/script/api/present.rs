//! The functions that show and play things: HUD, menus, chat, effects, sounds and music.

use mlua::{Error, Result, Table, Value};

use super::ApiTable;
use crate::{
    content::Color,
    script::{
        Handle, Vm,
        convert::{Px, ShownText, Word},
    },
    world::{Cue, Notice, Screen, Seat, Spot, Text},
};

impl Vm {
    /// Tells one player, or everyone.
    fn show(&self, to: Option<Handle>, notice: Notice) -> Result<()> {
        let seat: Option<Seat> = to.map(|player| self.state().seat(player)).transpose()?;
        let mut world = self.world_mut();
        if let (Notice::Hud(key, Some(_)), Some(Screen { hud, .. })) =
            (&notice, world.screens.0.get(&seat))
            && hud.len() >= Screen::MAX_ITEMS
            && !hud.contains_key(key)
        {
            return Err(Error::runtime("a HUD is limited to 64 items"));
        }
        if !world.screens.have_room_for(&notice) {
            return Err(Error::runtime(
                "the texts of all HUDs and menus together are limited to 4 MB",
            ));
        }
        world.notify(seat, notice);
        Ok(())
    }

    fn show_hud(
        &self,
        to: Option<Handle>,
        ShownText(key): ShownText,
        item: Option<Table>,
    ) -> Result<()> {
        self.show(
            to,
            Notice::Hud(key, item.map(|item| self.hud_item(item)).transpose()?),
        )
    }

    fn mark_run(&self, player: Handle, is_finished: bool) -> Result<()> {
        let seat = self.state().seat(player)?;
        self.cue(Cue::Run { seat, is_finished })
    }

    fn cue(&self, cue: Cue) -> Result<()> {
        /// A cue travels as one op.
        const MAX_BYTES: usize = 200;
        if postcard::to_slice(&cue, &mut [0; MAX_BYTES]).is_err() {
            return Err(Error::runtime(
                "a pop-up or a mark is limited to about 180 bytes of text",
            ));
        }
        self.world_mut().cue(cue);
        Ok(())
    }
}

pub(super) fn install(game: &ApiTable, methods: &ApiTable) -> Result<()> {
    game.add_command("hud", |vm, (key, item)| vm.show_hud(None, key, item))?;
    methods.add_command("hud", |vm, (player, key, item)| {
        vm.show_hud(Some(player), key, item)
    })?;
    game.add_command("say", |vm, text| vm.show(None, Notice::Chat(text)))?;
    methods.add_command("tell", |vm, (player, text)| {
        vm.show(Some(player), Notice::Chat(text))
    })?;
    game.add_command("music", |vm, sound| {
        vm.show(None, Notice::Music(vm.optional_id(sound)?))
    })?;
    methods.add_command("music", |vm, (player, sound)| {
        vm.show(Some(player), Notice::Music(vm.optional_id(sound)?))
    })?;
    game.add_command("sound", |vm, (sound, pos): (Word, Option<Px>)| {
        vm.cue(Cue::Sound {
            sound: vm.id(&sound)?,
            pos: pos.map(Px::whole),
        })
    })?;
    methods.add_command("sound", |vm, (player, sound): (_, Word)| {
        vm.show(Some(player), Notice::Sound(vm.id(&sound)?))
    })?;
    methods.add_command("menu", |vm, (player, menu): (_, Option<Table>)| {
        vm.show(
            Some(player),
            Notice::Menu(menu.map(|menu| vm.menu(menu)).transpose()?),
        )
    })?;
    methods.add_command("preview", |vm, (player, preview): (_, Option<Table>)| {
        vm.show(
            Some(player),
            Notice::Preview(preview.map(|preview| vm.preview(preview)).transpose()?),
        )
    })?;
    methods.add_command("camera", |vm, (player, camera): (_, Option<Table>)| {
        vm.show(
            Some(player),
            Notice::Camera(camera.map(|camera| vm.camera(camera)).transpose()?),
        )
    })?;
    install_marks(game, methods)?;
    super::results::install(game)?;
    install_cues(game)
}

/// What replays and ghosts go by.
fn install_marks(game: &ApiTable, methods: &ApiTable) -> Result<()> {
    game.add_command("mark", |vm, (text, player): (Text, Option<Handle>)| {
        let seat = player.map(|player| vm.state().seat(player)).transpose()?;
        vm.cue(Cue::Mark { text, seat })
    })?;
    methods.add_command("start_run", |vm, player| vm.mark_run(player, false))?;
    methods.add_command("finish_run", |vm, player| vm.mark_run(player, true))
}

fn install_cues(game: &ApiTable) -> Result<()> {
    game.add_command("feed", |vm, (killer, victim): (Option<Handle>, Handle)| {
        let killer = killer.and_then(|killer| vm.state().seat(killer).ok());
        let victim = vm.state().seat(victim)?;
        vm.cue(Cue::Feed { killer, victim })
    })?;
    game.add_command(
        "popup",
        |vm, (text, pos, color): (Text, Px, Option<Color>)| {
            vm.cue(Cue::Popup {
                text,
                pos: pos.whole(),
                color: color.unwrap_or_default(),
            })
        },
    )?;
    game.add_command(
        "effect",
        |vm, (effect, at, color): (Word, Value, Option<Color>)| {
            let spot = match at {
                Value::Vector(_) => Spot::At(vm.lua.unpack::<Px>(at)?.whole()),
                _ => Spot::On(vm.state().slot(vm.lua.unpack(at)?)?),
            };
            vm.cue(Cue::Effect {
                effect: vm.id(&effect)?,
                spot,
                color,
            })
        },
    )
}
