//! Collects the handlers that scripts return, by the definitions that they serve.

use std::{cell::Cell, rc::Rc};

use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;

use super::{Vm, reference};
use crate::{
    content::{
        Bicho, Content, Diagnostic, Diagnostics, Goal, Id, Level, ModIndex, Mode, Named, Playlist,
        Script, ScriptUse, did_you_mean,
    },
    world::Filter,
};

#[derive(Clone)]
pub(super) struct Handler {
    pub function: Function,
    /// For timings, such as `mod:script on_tick`.
    pub label: Rc<str>,
    pub owner: ModIndex,
    /// It overran its budget, and is skipped.
    pub is_disabled: Rc<Cell<bool>>,
}

/// The functions of one definition's scripts, by name. A chat command's is `/name`.
#[derive(Default)]
pub(super) struct Behaviour(FxHashMap<Rc<str>, Vec<Handler>>);

impl Behaviour {
    pub fn get(&self, name: &str) -> &[Handler] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The one copy of a function's name, if there is such a function.
    pub fn shared_name(&self, name: &str) -> Option<Rc<str>> {
        self.0.get_key_value(name).map(|(name, _)| name.clone())
    }

    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        self.0.values().flatten()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }
}

/// Behaviours by the index of their definition, and what the tick needs to know of them.
#[derive(Default)]
pub(super) struct HandlerTable {
    pub bichos: Vec<Rc<Behaviour>>,
    pub goals: Vec<Rc<Behaviour>>,
    pub modes: Vec<Rc<Behaviour>>,
    pub levels: Vec<Rc<Behaviour>>,
    pub mods: Vec<Rc<Behaviour>>,
    pub playlists: Vec<Rc<Behaviour>>,
    /// By mode.
    pub brains: Vec<Rc<Behaviour>>,
    /// By type of bicho: what its `on_touch` is told of, if it has one.
    pub touch_filters: Rc<[Option<Filter>]>,
    /// Every type's `on_tick`.
    pub tickers: Vec<Handler>,
    /// Their functions, as a Lua array.
    pub ticker_table: Option<Table>,
    /// By type of bicho: which of them are its own.
    pub tickers_of: Vec<std::ops::Range<u16>>,
}

impl HandlerTable {
    pub fn ticker(&self, index: u16) -> &Handler {
        &self.tickers[usize::from(index)]
    }
}

/// For each definition of a kind, its scripts.
fn scripts_of<T: Named>(content: &Content) -> Vec<Vec<ScriptUse>> {
    content
        .names
        .ids::<T>()
        .map(|id| content.logic(id).scripts.clone())
        .collect()
}

fn one_script(script: Option<Id<Script>>) -> Vec<ScriptUse> {
    script
        .map(|script| ScriptUse {
            script,
            is_patch: false,
        })
        .into_iter()
        .collect()
}

/// A script's values by name, with its `commands` as `/name`.
fn members_of(script: &Table) -> Vec<(String, Value)> {
    let mut members: Vec<(String, Value)> = script.pairs().flatten().collect();
    if let Ok(commands) = script.raw_get::<Table>("commands") {
        for (name, value) in commands.pairs::<String, Value>().flatten() {
            members.push((format!("/{name}"), value));
        }
    }
    members
}

/// Refuses a member that was meant as a handler, and would never be called.
fn check_member(name: &str, value: &Value, known: &[&str]) -> Result<(), String> {
    let loosely = |name: &str| name.replace('_', "").to_lowercase();
    let looks_like_handler = name.starts_with("on_")
        || known
            .iter()
            .any(|handler| loosely(handler) == loosely(name));
    if looks_like_handler && !known.contains(&name) {
        let all_known = || format!("expected one of: {}", known.join(", "));
        let hint = did_you_mean(name, known.iter().copied()).unwrap_or_else(all_known);
        return Err(format!("unknown handler {name:?}\n{hint}"));
    }
    if name.starts_with("on_") && !value.is_function() {
        return Err(format!("{name} must be a function"));
    }
    Ok(())
}

impl Vm {
    /// The handlers of every definition, once its scripts have run.
    pub(super) fn collect_handlers(&self, content: &Content) -> Result<HandlerTable, Diagnostics> {
        let mut problems = Diagnostics::default();
        let mut behaviours = |definitions: Vec<Vec<ScriptUse>>, api_type: &str| {
            let merged = definitions
                .iter()
                .map(|scripts| problems.note(self.merge_scripts(scripts, api_type)));
            merged
                .map(|behaviour| Rc::new(behaviour.unwrap_or_default()))
                .collect()
        };
        let mod_scripts = content
            .mods
            .iter()
            .map(|loaded| one_script(loaded.script))
            .collect();
        let brain_scripts = content
            .catalog
            .modes
            .all
            .iter()
            .map(|mode| one_script(mode.brain))
            .collect();
        let mut table = HandlerTable {
            bichos: behaviours(scripts_of::<Bicho>(content), "BichoScript"),
            goals: behaviours(scripts_of::<Goal>(content), "RulesScript"),
            modes: behaviours(scripts_of::<Mode>(content), "RulesScript"),
            levels: behaviours(scripts_of::<Level>(content), "RulesScript"),
            mods: behaviours(mod_scripts, "RulesScript"),
            playlists: behaviours(scripts_of::<Playlist>(content), "RulesScript"),
            brains: behaviours(brain_scripts, "BrainScript"),
            ..HandlerTable::default()
        };
        problems.into_result()?;

        let mut touch_filters = Vec::new();
        for (id, behaviour) in content.names.ids::<Bicho>().zip(&table.bichos) {
            let author = content.mod_name(content.logic(id).owner);
            let filter = || {
                Filter::new(
                    &content.catalog,
                    &content.catalog.bichos[id].touches,
                    author,
                )
            };
            touch_filters.push(behaviour.has("on_touch").then(filter));
            let first = table.tickers.len() as u16;
            table.tickers.extend_from_slice(behaviour.get("on_tick"));
            table.tickers_of.push(first..table.tickers.len() as u16);
        }
        table.touch_filters = touch_filters.into();
        let functions = table.tickers.iter().map(|ticker| &ticker.function);
        table.ticker_table = self.run_engine_code(|| self.lua.create_sequence_from(functions));
        Ok(table)
    }

    /// `api_type` is the type in `bicho.d.luau` that lists the handlers which these scripts may have.
    fn merge_scripts(
        &self,
        scripts: &[ScriptUse],
        api_type: &str,
    ) -> Result<Behaviour, Diagnostic> {
        let content = self.content();
        let mut behaviour = Behaviour::default();
        for used in scripts {
            let logic = content.logic(used.script);
            let owner = logic.owner;
            let Some(file) = &logic.file else { continue };
            let blame = |word: &str, text: &str| {
                let start = file.text().unwrap_or_default().find(word).unwrap_or(0);
                Diagnostic::at(
                    file,
                    start..start + word.len(),
                    format!("mod {}: {text}", content.mod_name(owner)),
                )
            };
            let Ok(Value::Table(script)) =
                self.run_budgeted(owner, 1, || self.require(used.script, owner))
            else {
                return Err(blame(
                    "",
                    "this script returns no table of handlers\nend it with `return` and that table",
                ));
            };
            for (name, value) in members_of(&script) {
                check_member(&name, &value, reference::members(api_type))
                    .map_err(|text| blame(&name, &text))?;
                let Value::Function(function) = value else {
                    continue;
                };
                let label = format!("{} {name}", content.names.name(used.script)).into();
                let handlers = behaviour.0.entry(name.into()).or_default();
                if !used.is_patch {
                    handlers.clear();
                }
                handlers.push(Handler {
                    function,
                    label,
                    owner,
                    is_disabled: Rc::default(),
                });
            }
        }
        Ok(behaviour)
    }
}
