//! Collects the handlers that scripts return, by the definitions that they serve.

use std::{cell::Cell, rc::Rc};

use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;

use super::{Scripts, reference};
use crate::{
    content::{Bicho, Content, Diagnostic, Diagnostics, Goal, Id, Level, ModIndex, Mode, Named, Script, did_you_mean},
    world::Filter,
};

#[derive(Clone)]
pub(super) struct Handler {
    pub function: Function,
    pub owner: ModIndex,
    /// It overran its budget, and is skipped.
    pub broken: Rc<Cell<bool>>,
}

/// The functions of one definition's scripts, by name. A chat command's is `/name`.
#[derive(Default)]
pub(super) struct Behaviour(FxHashMap<Rc<str>, Vec<Handler>>);

impl Behaviour {
    pub fn get(&self, name: &str) -> &[Handler] {
        self.0.get(name).map_or(&[], Vec::as_slice)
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
pub(super) struct Gathered {
    pub bichos: Vec<Rc<Behaviour>>,
    pub goals: Vec<Rc<Behaviour>>,
    pub modes: Vec<Rc<Behaviour>>,
    pub levels: Vec<Rc<Behaviour>>,
    pub mods: Vec<Rc<Behaviour>>,
    /// By mode.
    pub brains: Vec<Rc<Behaviour>>,
    /// By type of bicho: what its `on_touch` is told of, if it has one.
    pub watched: Vec<Option<Filter>>,
    /// Every bicho's `on_tick`, the same as a Lua array, and each type's range of them.
    pub tickers: Vec<Handler>,
    pub ticker_table: Option<Table>,
    pub tickers_of: Vec<std::ops::Range<u16>>,
}

impl Scripts {
    /// The handlers of every definition, once its scripts have run.
    pub(super) fn gather_all(&self, content: &Content) -> Result<Gathered, Diagnostics> {
        let mut problems = Diagnostics::default();
        let mut gather = |scripts: &[(Id<Script>, bool)], kind: &str| {
            Rc::new(problems.note(self.gather(scripts, kind)).unwrap_or_default())
        };
        fn scripts_of<T: Named>(content: &Content) -> impl Iterator<Item = &[(Id<Script>, bool)]> {
            content.names.ids::<T>().map(|id| content.logic(id).scripts.as_slice())
        }
        let alone = |script: Option<Id<Script>>| script.map(|script| (script, false));
        let mut gathered = Gathered {
            bichos: scripts_of::<Bicho>(content).map(|scripts| gather(scripts, "BichoScript")).collect(),
            goals: scripts_of::<Goal>(content).map(|scripts| gather(scripts, "RulesScript")).collect(),
            modes: scripts_of::<Mode>(content).map(|scripts| gather(scripts, "RulesScript")).collect(),
            levels: scripts_of::<Level>(content).map(|scripts| gather(scripts, "RulesScript")).collect(),
            mods: content.mods.iter().map(|loaded| gather(alone(loaded.script).as_slice(), "RulesScript")).collect(),
            brains: content
                .catalog
                .modes
                .all
                .iter()
                .map(|mode| gather(alone(mode.brain).as_slice(), "BrainScript"))
                .collect(),
            ..Gathered::default()
        };
        problems.into_result()?;
        for (id, behaviour) in content.names.ids::<Bicho>().zip(&gathered.bichos) {
            let filter = || {
                Filter::new(
                    &content.catalog,
                    &content.catalog.bichos[id].touches,
                    content.mod_name(content.logic(id).owner),
                )
            };
            gathered.watched.push((!behaviour.get("on_touch").is_empty()).then(filter));
            let first = gathered.tickers.len() as u16;
            gathered.tickers.extend_from_slice(behaviour.get("on_tick"));
            gathered.tickers_of.push(first..gathered.tickers.len() as u16);
        }
        gathered.ticker_table =
            self.engine(|| self.lua.create_sequence_from(gathered.tickers.iter().map(|ticker| &ticker.function)));
        Ok(gathered)
    }

    /// Merges scripts' functions. `kind` names the type in the API's definitions that lists their handlers.
    fn gather(&self, scripts: &[(Id<Script>, bool)], kind: &str) -> Result<Behaviour, Diagnostic> {
        let (library, mut behaviour) = (self.library(), Behaviour::default());
        for (id, adds) in scripts {
            let logic = library.content.logic(*id);
            let Some(file) = &logic.file else { continue };
            let blame = |word: &str, text: String| {
                let start = file.text().unwrap_or_default().find(word).unwrap_or(0);
                Diagnostic::at(
                    file,
                    start..start + word.len(),
                    format!("mod {}: {text}", library.content.mod_name(logic.owner)),
                )
            };
            let Ok(Value::Table(table)) = self.enter(logic.owner, 1, || self.require(*id, logic.owner)) else {
                return Err(blame(
                    "",
                    "this script returns no table of handlers\nend it with `return` and that table".into(),
                ));
            };
            let commands = table
                .raw_get::<Table>("commands")
                .into_iter()
                .flat_map(|commands| commands.pairs::<String, Value>().flatten().collect::<Vec<_>>());
            for (name, value) in table
                .pairs::<String, Value>()
                .flatten()
                .chain(commands.map(|(name, value)| (format!("/{name}"), value)))
            {
                let known = reference::members(kind);
                let squashed = |name: &str| name.replace('_', "").to_lowercase();
                if !known.contains(&name.as_str())
                    && (name.starts_with("on_") || known.iter().any(|handler| squashed(handler) == squashed(&name)))
                {
                    let hint = did_you_mean(&name, known.iter().copied())
                        .unwrap_or_else(|| format!("expected one of: {}", known.join(", ")));
                    return Err(blame(&name, format!("unknown handler {name:?}\n{hint}")));
                }
                match value {
                    Value::Function(function) => {
                        let handlers = behaviour.0.entry(name.into()).or_default();
                        handlers.retain(|_| *adds);
                        handlers.push(Handler { function, owner: logic.owner, broken: Rc::default() });
                    }
                    _ if name.starts_with("on_") => return Err(blame(&name, format!("{name} must be a function"))),
                    _ => {}
                }
            }
        }
        Ok(behaviour)
    }
}
