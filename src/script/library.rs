//! Loads a set's scripts, each mod in its own environment.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    rc::Rc,
    sync::{Arc, Mutex},
};

use mlua::{
    Function, Table, Value,
    chunk::{ChunkMode, Compiler},
};
use rustc_hash::FxHashMap;

use super::{
    Scripts,
    budget::{PER_HANDLER, Work},
    convert,
    gather::Gathered,
};
use crate::content::{Content, Diagnostic, Diagnostics, File, Hash, Id, ModIndex, Script};

enum Module {
    Waiting(Function),
    Running,
    /// Its result, and the frozen copy of that for other mods.
    Done(Value, Option<Value>),
}

/// The scripts of one loaded set. A reload builds another beside it, and swaps only if that is whole.
#[derive(Default)]
pub(super) struct Library {
    pub content: Arc<Content>,
    environments: Vec<Table>,
    modules: RefCell<Vec<Module>>,
    /// By the name that Lua's messages use.
    chunks: RefCell<BTreeMap<String, (Arc<File>, ModIndex)>>,
    gathered: std::cell::OnceCell<Gathered>,
    /// The data files that have been read.
    pub data_files: RefCell<FxHashMap<Id<crate::content::Data>, Value>>,
}

impl Library {
    pub fn gathered(&self) -> &Gathered {
        self.gathered.get_or_init(Gathered::default)
    }

    /// Switches on again the handlers that overran.
    pub fn forgive(&self) {
        let Gathered { bichos, goals, modes, levels, mods, brains, .. } = self.gathered();
        let behaviours = [bichos, goals, modes, levels, mods, brains].into_iter().flatten();
        behaviours.flat_map(|behaviour| behaviour.handlers()).for_each(|handler| handler.broken.set(false));
    }

    /// Places an error at the innermost line of a script that it names, or else where `function` begins.
    pub fn diagnose(&self, error: &mlua::Error, function: &Function, owner: ModIndex) -> Diagnostic {
        let info = function.info();
        let begins = format!("{}:{}:", info.short_src.unwrap_or_default(), info.line_defined.unwrap_or(1));
        self.place(error, &begins, owner)
    }

    /// A warning where a function begins.
    pub fn warn_at(&self, function: &Function, owner: ModIndex, text: &str) -> Diagnostic {
        self.diagnose(&mlua::Error::runtime(text), function, owner).into_warning()
    }

    fn place(&self, error: &mlua::Error, otherwise: &str, owner: ModIndex) -> Diagnostic {
        let (cause, chunks) = (convert::cause(error), self.chunks.borrow());
        let locate = |text: &str| {
            text.match_indices(':').find_map(|(colon, _)| {
                let digits = text[colon + 1..].split(|c: char| !c.is_ascii_digit()).next()?;
                let line: usize = digits.parse().ok()?;
                let (name, (file, owner)) = chunks
                    .iter()
                    .filter(|(name, _)| text[..colon].ends_with(*name))
                    .max_by_key(|(name, _)| name.len())?;
                Some((format!("{name}:{line}: "), file, line, *owner))
            })
        };
        match locate(&cause).or_else(|| locate(&error.to_string())).or_else(|| locate(otherwise)) {
            Some((prefix, file, line, owner)) => {
                let text =
                    format!("mod {}: {}", self.content.mod_name(owner), cause.strip_prefix(&prefix).unwrap_or(&cause));
                Diagnostic::on_line(file, line, text)
            }
            None => Diagnostic::about(self.content.mod_name(owner), cause),
        }
    }
}

/// A file that was read while half written may well be valid Lua, but it does not reach its `return`.
fn something(result: Value) -> mlua::Result<Value> {
    match result {
        Value::Nil => Err(mlua::Error::runtime("this script returns nothing\nend it with `return` and its table")),
        value => Ok(value),
    }
}

/// Compiles text, never bytecode. Remembers the result, so that a reload compiles only what changed.
fn compile(file: &File, source: &str) -> mlua::Result<Arc<[u8]>> {
    static COMPILED: Mutex<BTreeMap<Hash, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
    if let Some(known) = COMPILED.lock().ok().and_then(|compiled| compiled.get(&file.hash()).cloned()) {
        return Ok(known);
    }
    // Luau reads fields of other globals once, at load, but those of `game` change.
    let bytecode: Arc<[u8]> = Compiler::new().set_vector_ctor("vec").add_mutable_global("game").compile(source)?.into();
    if let Ok(mut compiled) = COMPILED.lock() {
        if compiled.len() > 20_000 {
            compiled.clear();
        }
        compiled.insert(file.hash(), bytecode.clone());
    }
    Ok(bytecode)
}

impl Scripts {
    /// Moves to a new set, or keeps the old one and says what is wrong with the new.
    pub fn reload(&self, content: Arc<Content>) -> Result<(), Diagnostics> {
        let engine = |error: mlua::Error| Diagnostic::about("Lua", convert::cause(&error));
        let environments =
            content.mods.iter().map(|_| self.environment()).collect::<mlua::Result<_>>().map_err(engine)?;
        let library = Rc::new(Library { content: content.clone(), environments, ..Library::default() });
        let old_content = std::mem::replace(&mut self.state_mut().content, content.clone());
        let old_library = self.library.replace(library.clone());
        self.loading.set(true);
        // A reload holds up a tick, so each mod loads on the budget of one.
        self.renew_budget();
        let gathered = self.run_all(&library);
        self.renew_budget();
        self.loading.set(false);
        self.current.set(ModIndex(0));
        self.state_mut().filters.clear();
        match gathered {
            Ok(gathered) => _ = library.gathered.set(gathered),
            Err(problems) => {
                self.state_mut().content = old_content;
                self.library.replace(old_library);
                self.engine(|| self.publish_data());
                return Err(problems);
            }
        }
        *self.errors.borrow_mut() = Default::default();
        self.adopt(&old_content).map_err(|error| engine(error).into())
    }

    fn environment(&self) -> mlua::Result<Table> {
        let (environment, globals) = (self.lua.create_table()?, self.lua.globals());
        environment.raw_set("game", globals.get::<Value>("game")?)?;
        environment.raw_set("_G", &environment)?;
        let meta =
            self.lua.create_table_from([("__index", Value::Table(globals)), ("__metatable", Value::Boolean(false))])?;
        environment.set_metatable(Some(meta))?;
        environment.set_safeenv(true);
        Ok(environment)
    }

    /// Makes a function of a Lua file, in a mod's environment.
    pub fn load_file(&self, file: &Arc<File>, owner: ModIndex) -> Result<Function, Diagnostic> {
        let library = self.library();
        let name = format!("{}/{}", library.content.mod_name(owner), file.inner);
        library.chunks.borrow_mut().insert(name.clone(), (file.clone(), owner));
        let loaded = compile(file, file.text()?).and_then(|bytecode| {
            let chunk = self.lua.load(&*bytecode).set_name(format!("={name}")).set_mode(ChunkMode::Binary);
            chunk.set_environment(library.environments[owner.0].clone()).into_function()
        });
        loaded.map_err(|error| {
            let cause = convert::cause(&error);
            let placed = cause
                .split_once(": ")
                .and_then(|(line, text)| Some((line.trim_start_matches(':').parse().ok()?, text)));
            let (line, text) = placed.unwrap_or((1, &cause));
            Diagnostic::on_line(file, line, format!("mod {}: {text}", library.content.mod_name(owner)))
        })
    }

    /// Calls a function as a mod, with `budgets` times a handler's budget.
    pub fn run<R: mlua::FromLuaMulti>(
        &self,
        function: &Function,
        owner: ModIndex,
        args: impl mlua::IntoLuaMulti,
        budgets: u32,
    ) -> Result<R, Diagnostic> {
        let allowed = Work { steps: PER_HANDLER.steps * i64::from(budgets), time: PER_HANDLER.time * budgets };
        let result = Self::with_own_budget(allowed, || self.run_as(owner, || function.call(args)));
        self.overrun_noted.set(false);
        result.map_err(|error| {
            if convert::is_memory(&error) {
                self.engine(|| self.lua.gc_collect());
            }
            self.library().diagnose(&error, function, owner)
        })
    }

    /// Runs a line that the host typed, as the mod of the current mode, and gives what it returns.
    pub fn console(&self, code: &str) -> Result<String, String> {
        let owner = self.state().content.logic(self.world().scene.mode).owner;
        let load = |source: String| self.load_file(&File::new("console", "console", source.into_bytes()), owner);
        let chunk = load(format!("return {code}")).or_else(|_| load(code.to_owned()));
        let values: mlua::MultiValue =
            chunk.and_then(|chunk| self.run(&chunk, owner, (), 1)).map_err(|error| error.brief())?;
        let describe = self.lua.globals().get::<Function>("tostring").map_err(|error| error.to_string())?;
        let words = values.into_iter().map(|value| match convert::value_from_lua(value.clone(), 0, &mut 4000) {
            Ok(plain) if value.is_table() => serde_json::to_string(&plain).unwrap_or_default(),
            _ => self.run::<String>(&describe, owner, value, 1).unwrap_or_default(),
        });
        Ok(words.collect::<Vec<_>>().join(", "))
    }

    fn run_all(&self, library: &Library) -> Result<Gathered, Diagnostics> {
        let (content, mut problems) = (&library.content, Diagnostics::default());
        // Every chunk is loaded before any runs. Otherwise Luau would take a global that one sets for a constant.
        let files = content
            .names
            .ids::<Script>()
            .filter_map(|id| Some((id, content.logic(id).file.as_ref()?, content.logic(id).owner)));
        let loaded: Vec<_> = files
            .filter_map(|(id, file, owner)| Some((id, file, owner, problems.note(self.load_file(file, owner))?)))
            .collect();
        std::mem::take(&mut problems).into_result()?;
        library.modules.replace(loaded.iter().map(|(.., function)| Module::Waiting(function.clone())).collect());
        for (id, _, owner, function) in
            loaded.iter().filter(|(_, file, ..)| !file.inner.to_lowercase().starts_with("tests/"))
        {
            if let Err(error) = self.enter(*owner, 1, || self.require(*id, *owner)) {
                problems.push(library.diagnose(&error, function, *owner));
                if self.overran.get() || convert::is_memory(&error) {
                    self.engine(|| self.lua.gc_collect());
                    break;
                }
            }
        }
        std::mem::take(&mut problems).into_result()?;

        self.gather_all(content)
    }

    /// Runs a script once, and gives its result as the mod `asker` may have it.
    pub(super) fn require(&self, id: Id<Script>, asker: ModIndex) -> mlua::Result<Value> {
        let library = self.library();
        let owner = library.content.logic(id).owner;
        let module = std::mem::replace(&mut library.modules.borrow_mut()[id.index()], Module::Running);
        let (value, mut copy) = match module {
            Module::Running => {
                return Err(mlua::Error::runtime(format!(
                    "scripts require each other in a cycle, through {}",
                    library.content.names.name(id)
                )));
            }
            Module::Done(value, copy) => (value, copy),
            Module::Waiting(function) => match self.enter(owner, 1, || function.call(())).and_then(something) {
                Ok(value) => (value, None),
                Err(error) => {
                    library.modules.borrow_mut()[id.index()] = Module::Waiting(function);
                    return Err(error);
                }
            },
        };
        if asker != owner && copy.is_none() {
            copy = self.tables.frozen_copy.call(&value).ok();
        }
        let result = if asker == owner { value.clone() } else { copy.clone().unwrap_or_default() };
        library.modules.borrow_mut()[id.index()] = Module::Done(value, copy);
        Ok(result)
    }
}
