//! All that a match asks of its scripts.

use std::{cell::RefMut, collections::BTreeMap, rc::Rc, sync::Arc, time::Duration};

use rand_pcg::Pcg64Mcg;

use super::{ChatLine, Expulsion, NextRound, Person, PlaylistPlace, Storage, Vm};
use crate::{
    content::{Content, Diagnostic, Diagnostics, Id, Level, Mode, Props},
    world::{Angle, Digest, Filter, Happenings, Opening, OpeningQuery, Seat, Text, World},
};

/// The scripts of a set of mods, running as the rules of a match. Whatever may run a handler borrows the world.
pub struct Scripts {
    vm: Rc<Vm>,
}

impl Scripts {
    /// Runs every script of a set, and checks its handlers.
    pub fn new(content: Arc<Content>) -> Result<Self, Diagnostics> {
        Ok(Self {
            vm: Vm::new(content)?,
        })
    }

    /// On a machine that a mod's test is running in.
    pub(crate) fn sharing(vm: Rc<Vm>) -> Self {
        Self { vm }
    }

    pub(crate) fn vm(&self) -> &Vm {
        &self.vm
    }

    fn with_world<R>(&self, world: &mut World, work: impl FnOnce(&Vm) -> R) -> R {
        self.vm.swap_world(world);
        let result = work(&self.vm);
        self.vm.swap_world(world);
        result
    }

    /// Forgets any match so far, and seeds the generator.
    pub fn reset(&mut self, seed: u64) {
        self.vm.wipe(seed);
    }

    pub fn content(&self) -> Arc<Content> {
        self.vm.content()
    }

    /// Moves to a new set, or keeps the old one and says what is wrong with the new.
    pub fn reload(&mut self, world: &mut World, content: Arc<Content>) -> Result<(), Diagnostics> {
        self.with_world(world, |vm| vm.reload(content))
    }

    pub fn set_storage(&mut self, storage: Box<dyn Storage>) {
        self.vm.set_storage(storage);
    }

    /// The match's one generator.
    pub fn rng(&mut self) -> RefMut<'_, Pcg64Mcg> {
        RefMut::map(self.vm.state_mut(), |state| &mut state.rng)
    }

    /// The level that a script has chosen to follow this one.
    pub fn next_level(&self) -> Option<Id<Level>> {
        self.vm.state().next_level
    }

    /// The round that a script has chosen to follow this one.
    pub fn next_round(&self) -> Option<NextRound> {
        self.vm.state().next_round
    }

    /// For the levels from now on. With `is_fresh`, its script forgets all that it kept.
    pub fn set_playlist(
        &mut self,
        world: &mut World,
        place: Option<PlaylistPlace>,
        is_fresh: bool,
    ) {
        self.with_world(world, |vm| vm.set_playlist(place, is_fresh));
    }

    /// Puts a player in the team of this name at each new match that has one.
    pub fn pick_team(&mut self, seat: Seat, team: Option<String>) {
        let picked = &mut self.vm.state_mut().picked_teams;
        picked.remove(&seat);
        picked.extend(team.map(|team| (seat, team)));
    }

    pub fn picked_team(&self, seat: Seat) -> Option<String> {
        self.vm.state().picked_teams.get(&seat).cloned()
    }

    /// Starts a level. With `is_new_match`, what lasts between levels is forgotten, and everyone joins anew.
    pub fn begin(
        &mut self,
        world: &mut World,
        level: Id<Level>,
        mode: Id<Mode>,
        props: &Props,
        is_new_match: bool,
    ) {
        if is_new_match {
            self.vm.renew_budget();
        }
        self.with_world(world, |vm| vm.begin(level, mode, props, is_new_match));
    }

    /// Lays these props over the rules' own.
    pub fn set_props(&mut self, world: &mut World, props: &Props) {
        self.with_world(world, |vm| vm.set_rules(props));
    }

    /// By type of bicho: what its `on_touch` is to be told of, if it has one.
    pub fn touch_filters(&self) -> Rc<[Option<Filter>]> {
        self.vm.library().handlers().touch_filters.clone()
    }

    /// Runs the handlers for what has happened in the world on this tick.
    pub fn react(&mut self, world: &mut World, happenings: Happenings) {
        self.with_world(world, |vm| vm.react(happenings));
    }

    /// Runs the timers that are due, and every `on_tick`.
    pub fn tick(&mut self, world: &mut World) {
        self.with_world(world, Vm::tick);
    }

    /// Must follow the last handler of each tick.
    pub fn end_tick(&mut self, world: &mut World) {
        self.with_world(world, Vm::bench_the_away);
        self.vm.report_limits(world);
        self.vm.renew_budget();
    }

    /// A seated player enters the match, or leaves it to watch.
    pub fn set_playing(&mut self, world: &mut World, seat: Seat, playing: bool) {
        self.with_world(world, |vm| vm.set_playing(seat, playing));
    }

    /// A player's connection is lost, or is back.
    pub fn set_away(&mut self, world: &mut World, seat: Seat, away: bool) {
        self.with_world(world, |vm| vm.set_away(seat, away));
    }

    /// Says who is in a seat, or with `None` forgets them.
    pub fn set_person(&mut self, seat: Seat, person: Option<Person>) {
        let state = &mut *self.vm.state_mut();
        match person {
            Some(person) => _ = state.people.insert(seat, person),
            None => {
                state.people.remove(&seat);
                state.expulsions.retain(|expulsion| expulsion.seat != seat);
            }
        }
    }

    /// Asks whether someone may join. The error is the reason why not.
    pub fn admit(&mut self, world: &mut World, name: &str, person: &Person) -> Result<(), Text> {
        self.with_world(world, |vm| vm.admit(name, person))
    }

    /// Those whose weapons scripts have fired, each with an aim other than their own.
    pub fn take_triggers(&mut self) -> BTreeMap<Seat, Option<Angle>> {
        std::mem::take(&mut self.vm.state_mut().triggers)
    }

    pub fn take_expulsions(&mut self) -> Vec<Expulsion> {
        std::mem::take(&mut self.vm.state_mut().expulsions)
    }

    /// What becomes of a line of chat.
    pub fn chat(
        &mut self,
        world: &mut World,
        seat: Seat,
        line: &str,
        to_team: bool,
    ) -> Option<ChatLine> {
        self.with_world(world, |vm| vm.chat(seat, line, to_team))
    }

    /// A player pressed a button. Returns whether their HUD has it, enabled.
    pub fn press_button(&mut self, world: &mut World, seat: Seat, button: &str) -> bool {
        self.with_world(world, |vm| vm.press_button(seat, button))
    }

    /// In seconds since 1970.
    pub fn set_date(&mut self, date: i64) {
        self.vm.state_mut().date = date;
    }

    pub fn pace(&self) -> f32 {
        self.vm.state().pace
    }

    pub fn wants_restart(&self) -> bool {
        self.vm.state().wants_restart
    }

    /// Whether a script has paused the match.
    pub fn wants_pause(&self) -> bool {
        self.vm.state().paused_until.is_some()
    }

    pub fn away_seats(&self) -> Vec<Seat> {
        self.vm.state().away.keys().copied().collect()
    }

    /// A player chose an item of a menu, or closed it.
    pub fn choose(&mut self, world: &mut World, seat: Seat, menu: &str, item: Option<&str>) {
        self.with_world(world, |vm| vm.choose(seat, menu, item));
    }

    /// Runs a chat command such as `/heal`, and returns whether any script has it.
    pub fn run_chat_command(
        &mut self,
        world: &mut World,
        seat: Seat,
        command: &str,
        text: &str,
    ) -> bool {
        self.with_world(world, |vm| vm.command(seat, command, text))
    }

    pub fn chat_commands(&self) -> Vec<String> {
        self.vm.commands()
    }

    /// Runs a line that the host typed, and gives what it returns.
    pub fn console(&mut self, world: &mut World, code: &str) -> Result<String, String> {
        self.with_world(world, |vm| vm.console(code))
    }

    /// When and where a cross shot is good, as the goal rates it.
    pub fn openings(
        &mut self,
        world: &mut World,
        query: &OpeningQuery,
    ) -> mlua::Result<Vec<Opening>> {
        self.with_world(world, |vm| vm.openings(query, None))
    }

    /// A warning at each of the rules' handlers of this name.
    pub fn warn_at_handlers(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        self.vm.warn_at_handlers(name, text)
    }

    /// The handlers that have failed since the last call, and warnings of the limits that were met.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.vm.take_errors()
    }

    /// The exact time in each handler since the last call, longest first. Timing goes on for as long as `go_on` is set.
    pub fn take_times(&self, go_on: bool) -> Vec<(String, Duration)> {
        self.vm.take_times(go_on)
    }

    /// The processor time of each mod's handlers and brains since the last call, to about 2 ms.
    pub fn take_rough_times(&self) -> Vec<Duration> {
        self.vm.take_rough_times()
    }

    /// Hashes what the scripts keep that decides the future.
    pub fn digest(&self, digest: &mut Digest) {
        self.vm.digest(digest);
    }
}
