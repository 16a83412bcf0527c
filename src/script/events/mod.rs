//! Tells scripts what happens in a match.

mod level;
mod life;
mod tick;

use std::rc::Rc;

use mlua::{IntoLuaMulti, Value};

use super::{Behaviour, Handle, Scripts};
use crate::{
    content::{Diagnostic, Diagnostics},
    world::{Notice, Outcome, Seat, Slot, Winner},
};

impl Scripts {
    /// The functions of a bicho's type, or of one of the rules.
    pub(super) fn behaviour(&self, handle: Handle) -> Option<Rc<Behaviour>> {
        if handle.is_rules() {
            return self.rules.borrow().iter().find(|(own, _)| *own == handle).map(|(_, behaviour)| behaviour.clone());
        }
        let state = self.state();
        let kind = state.world.body(state.find(handle).filter(|slot| slot.seat().is_none())?).kind;
        self.library.borrow().gathered().bichos.get(kind.index()).cloned()
    }

    /// Calls the functions of this name of one bicho or one of the rules. Returns the last result that is not nil;
    /// `false` from `on_damage` ends the round of calls.
    pub(super) fn send(&self, to: Handle, name: &str, args: impl IntoLuaMulti + Clone) -> Value {
        let mut result = Value::Nil;
        for handler in self.behaviour(to).iter().flat_map(|behaviour| behaviour.get(name)) {
            if (to.is_rules() || self.state().find(to).is_some()) && !is_veto(name, &result) {
                result =
                    self.call(handler, (to, args.clone())).filter(|value: &Value| !value.is_nil()).unwrap_or(result);
            }
        }
        result
    }

    /// The same for all the rules in turn.
    pub(super) fn emit(&self, name: &str, args: impl IntoLuaMulti + Clone) -> Value {
        let (rules, mut result) = (self.rules.borrow().clone(), Value::Nil);
        for (handle, _) in rules.iter().filter(|(_, behaviour)| !behaviour.get(name).is_empty()) {
            if !is_veto(name, &result) {
                result = Some(self.send(*handle, name, args.clone())).filter(|value| !value.is_nil()).unwrap_or(result);
            }
        }
        result
    }

    fn rules_have(&self, name: &str) -> bool {
        self.rules.borrow().iter().any(|(_, behaviour)| !behaviour.get(name).is_empty())
    }

    pub(super) fn handle(&self, slot: Slot) -> Handle {
        self.state().handle(slot)
    }

    /// A player chose an item of a menu, or closed it. A choice from a menu that is no longer open is ignored.
    pub fn choose(&self, seat: Seat, menu: &str, item: Option<&str>) {
        let open = self.world().screens.menu(seat).filter(|open| open.id == menu).is_some_and(|open| match item {
            Some(item) => open.items.iter().any(|offered| offered.id == item && !offered.disabled),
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
        let all = rules.iter().flat_map(|(_, behaviour)| behaviour.names()).filter(|name| name.starts_with('/'));
        all.map(str::to_owned).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// A warning at each of the rules' handlers of this name, in every mode, level, goal and mod.
    pub fn warn_at_handlers(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        let library = self.library();
        let gathered = library.gathered();
        let mut warnings = Diagnostics::default();
        for behaviour in [&gathered.modes, &gathered.mods, &gathered.levels, &gathered.goals].into_iter().flatten() {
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
            Outcome::Won(Winner::Team(team)) => self.lua.pack(
                world.catalog.modes[world.scene.mode].teams.get(usize::from(team)).map(|team| team.name.as_str()),
            ),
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
