//! Tells scripts what happens in a match.

mod level;
mod life;
mod tick;

use std::{collections::BTreeSet, rc::Rc};

pub use level::rules_props;
use mlua::{IntoLuaMulti, Value};

use super::{Behaviour, Handle, Handler, Vm};
use crate::{
    content::{Diagnostic, Diagnostics},
    world::{Notice, Outcome, Seat, Winner},
};

impl Vm {
    /// The functions of a bicho's type, or of one of the rules.
    pub(super) fn behaviour(&self, handle: Handle) -> Option<Rc<Behaviour>> {
        if handle.is_rules() {
            let rules = self.rules.borrow();
            return rules
                .iter()
                .find(|rule| rule.handle == handle)
                .map(|rule| rule.behaviour.clone());
        }
        let state = self.state();
        let slot = state.find(handle).filter(|slot| slot.seat().is_none())?;
        let kind = state.world.body(slot).kind;
        self.library
            .borrow()
            .handlers()
            .bichos
            .get(kind.index())
            .cloned()
    }

    /// Calls the functions of this name of one bicho or one of the rules. Returns the last result that is not nil.
    /// `false` from `on_damage` ends the round of calls.
    pub(super) fn send(&self, to: Handle, name: &str, args: impl IntoLuaMulti + Clone) -> Value {
        let mut result = Value::Nil;
        let Some(behaviour) = self.behaviour(to) else {
            return result;
        };
        for handler in behaviour.get(name) {
            let has_gone = !to.is_rules() && self.state().find(to).is_none();
            if has_gone || is_veto(name, &result) {
                break;
            }
            let returned: Value = self.call(handler, (to, args.clone())).unwrap_or(Value::Nil);
            if !returned.is_nil() {
                result = returned;
            }
        }
        result
    }

    /// The same for all the rules in turn.
    pub(super) fn emit(&self, name: &str, args: impl IntoLuaMulti + Clone) -> Value {
        let rules = self.rules.borrow().clone();
        let mut result = Value::Nil;
        for rule in rules.iter().filter(|rule| rule.behaviour.has(name)) {
            let returned = self.send(rule.handle, name, args.clone());
            if !returned.is_nil() {
                result = returned;
            }
            if is_veto(name, &result) {
                break;
            }
        }
        result
    }

    /// The rules' handlers of this name in the order in which they run, each with its `self`.
    pub(super) fn rule_handlers(&self, name: &str) -> Vec<(Handle, Handler)> {
        let mut handlers = Vec::new();
        for rule in self.rules.borrow().iter() {
            handlers.extend(
                rule.behaviour
                    .get(name)
                    .iter()
                    .map(|handler| (rule.handle, handler.clone())),
            );
        }
        handlers
    }

    /// A player pressed a button. Returns whether their HUD has it, enabled.
    pub(super) fn press_button(&self, seat: Seat, button: &str) -> bool {
        let is_offered = self.world().players[seat.index()].playing
            && self.world().screens.offers_button(seat, button);
        if is_offered {
            self.emit("on_button", (self.handle(seat.slot()), button));
        }
        is_offered
    }

    fn rules_have(&self, name: &str) -> bool {
        self.rules
            .borrow()
            .iter()
            .any(|rule| rule.behaviour.has(name))
    }
    /// A player chose an item of a menu, or closed it. A choice from a menu that is no longer open is ignored.
    pub fn choose(&self, seat: Seat, menu: &str, item: Option<&str>) {
        let open = self
            .world()
            .screens
            .menu(seat)
            .filter(|open| open.id == menu)
            .is_some_and(|open| match item {
                Some(item) => open
                    .items
                    .iter()
                    .any(|offered| offered.id == item && !offered.disabled),
                None => open.closable,
            });
        if open {
            self.world_mut().notify(Some(seat), Notice::Menu(None));
            self.emit("on_choice", (self.handle(seat.slot()), menu, item));
        }
    }

    /// Runs a chat command such as `/heal`, and returns whether any script has it.
    pub fn command(&self, seat: Seat, command: &str, text: &str) -> bool {
        self.emit(command, (self.handle(seat.slot()), text));
        self.rules_have(command)
    }

    /// The chat commands that the rules have.
    pub fn commands(&self) -> Vec<String> {
        let rules = self.rules.borrow();
        let names = rules.iter().flat_map(|rule| rule.behaviour.names());
        let commands: BTreeSet<&str> = names.filter(|name| name.starts_with('/')).collect();
        commands.into_iter().map(str::to_owned).collect()
    }

    /// A warning at each of the rules' handlers of this name, in every mode, level, goal and mod.
    pub fn warn_at_handlers(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        let library = self.library();
        let handlers = library.handlers();
        let mut warnings = Diagnostics::default();
        for behaviour in [
            &handlers.modes,
            &handlers.mods,
            &handlers.levels,
            &handlers.goals,
            &handlers.playlists,
        ]
        .into_iter()
        .flatten()
        {
            for handler in behaviour.get(name) {
                warnings.push(library.warn_at(&handler.function, handler.owner, text));
            }
        }
        warnings.0
    }

    /// The winner as scripts see it: a player, a team's name or nil.
    pub fn winner(&self) -> mlua::Result<Value> {
        let world = self.world();
        match world.outcome {
            Outcome::Won(Winner::Player(seat)) => self.lua.pack(self.handle(seat.slot())),
            Outcome::Won(Winner::Team(team)) => self
                .lua
                .pack(world.team(team).map(|team| team.name.as_str())),
            _ => Ok(Value::Nil),
        }
    }

    pub(super) fn decide(&self, outcome: Outcome) -> mlua::Result<()> {
        if self.world_mut().decide(outcome) {
            self.emit("on_end", (outcome.name(), self.winner()?));
        }
        Ok(())
    }
}

fn is_veto(name: &str, result: &Value) -> bool {
    *result == Value::Boolean(false) && name == "on_damage"
}
