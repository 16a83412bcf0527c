//! Loads a set's scripts, each mod in its own environment.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    rc::Rc,
    sync::{Arc, Mutex},
};

use mlua::{Function, Table, Value, chunk::ChunkMode};
use rustc_hash::FxHashMap;

use super::{
    Vm,
    budget::{PER_HANDLER, Work},
    convert,
    handlers::HandlerTable,
};
use crate::content::{Content, Diagnostic, Diagnostics, File, Hash, Id, ModIndex, Script};

enum Module {
    Waiting(Function),
    Running,
    Done {
        value: Value,
        /// What other mods get, once one has asked.
        frozen_copy: Option<Value>,
    },
}

/// Where some loaded code is from.
#[derive(Clone)]
struct CompiledScript {
    file: Arc<File>,
    owner: ModIndex,
}

struct ScriptLine {
    /// As Lua's messages have it.
    name: String,
    chunk: CompiledScript,
    line: usize,
}

/// The scripts of one loaded set. A reload builds another beside it, and swaps only if that is whole.
#[derive(Default)]
pub(super) struct Library {
    pub content: Arc<Content>,
    environments: Vec<Table>,
    modules: RefCell<Vec<Module>>,
    /// By the name that Lua's messages use.
    chunks: RefCell<BTreeMap<String, CompiledScript>>,
    handlers: std::cell::OnceCell<HandlerTable>,
    /// The data files that have been read.
    pub data_files: RefCell<FxHashMap<Id<crate::content::Data>, Value>>,
}

impl Library {
    pub fn handlers(&self) -> &HandlerTable {
        self.handlers.get_or_init(HandlerTable::default)
    }

    /// Switches on again the handlers that overran.
    pub fn reenable_handlers(&self) {
        let HandlerTable {
            bichos,
            goals,
            modes,
            levels,
            mods,
            brains,
            ..
        } = self.handlers();
        let behaviours = [bichos, goals, modes, levels, mods, brains]
            .into_iter()
            .flatten();
        for handler in behaviours.flat_map(|behaviour| behaviour.handlers()) {
            handler.is_disabled.set(false);
        }
    }

    /// Places an error at the innermost line of a script that it names, or else where `function` begins.
    pub fn diagnose(
        &self,
        error: &mlua::Error,
        function: &Function,
        owner: ModIndex,
    ) -> Diagnostic {
        let info = function.info();
        let begins = format!(
            "{}:{}:",
            info.short_src.unwrap_or_default(),
            info.line_defined.unwrap_or(1)
        );
        self.place(error, &begins, owner)
    }

    /// A warning where a function begins.
    pub fn warn_at(&self, function: &Function, owner: ModIndex, text: &str) -> Diagnostic {
        self.diagnose(&mlua::Error::runtime(text), function, owner)
            .into_warning()
    }

    /// `fallback` names a file and a line as Lua does, for an error that names none.
    fn place(&self, error: &mlua::Error, fallback: &str, owner: ModIndex) -> Diagnostic {
        let cause = convert::cause(error);
        let found = self
            .find_line(&cause)
            .or_else(|| self.find_line(&error.to_string()));
        let Some(ScriptLine { name, chunk, line }) = found.or_else(|| self.find_line(fallback))
        else {
            return Diagnostic::about(self.content.mod_name(owner), cause);
        };
        let message = cause
            .strip_prefix(&format!("{name}:{line}: "))
            .unwrap_or(&cause);
        let text = format!("mod {}: {message}", self.content.mod_name(chunk.owner));
        Diagnostic {
            callers: self.callers(error, &name, line),
            ..Diagnostic::on_line(&chunk.file, line, text)
        }
    }

    /// The scripts' lines in an error's call stack, innermost first, after the line that the error is placed at.
    fn callers(&self, error: &mlua::Error, name: &str, line: usize) -> Vec<String> {
        const MAX_FRAMES: usize = 12;
        let full_text = error.to_string();
        let stack = full_text
            .split("stack traceback:")
            .nth(1)
            .unwrap_or_default();
        let mut frames: Vec<ScriptLine> = stack
            .lines()
            .filter_map(|frame| self.find_line(frame))
            .collect();
        if let Some(own) = frames
            .iter()
            .position(|frame| frame.name == name && frame.line == line)
        {
            frames.drain(..=own);
        }
        let outer = frames.iter().take(MAX_FRAMES);
        outer
            .map(|frame| format!("{}:{}", frame.chunk.file.path, frame.line))
            .collect()
    }

    /// The first `name:line` in a message that is a script's.
    fn find_line(&self, message: &str) -> Option<ScriptLine> {
        let chunks = self.chunks.borrow();
        message.match_indices(':').find_map(|(colon, _)| {
            let digits = message[colon + 1..]
                .split(|c: char| !c.is_ascii_digit())
                .next()?;
            let line = digits.parse().ok()?;
            let candidates = chunks
                .iter()
                .filter(|(name, _)| message[..colon].ends_with(*name));
            let (name, chunk) = candidates.max_by_key(|(name, _)| name.len())?;
            Some(ScriptLine {
                name: name.clone(),
                chunk: chunk.clone(),
                line,
            })
        })
    }
}

/// A file that was read while half written may well be valid Lua, but it does not reach its `return`.
fn require_result(result: Value) -> mlua::Result<Value> {
    match result {
        Value::Nil => Err(mlua::Error::runtime(
            "this script returns nothing\nend it with `return` and its table",
        )),
        value => Ok(value),
    }
}

/// Compiles text, never bytecode. Remembers the result, so that a reload compiles only what changed.
fn compile(file: &File, source: &str) -> mlua::Result<Arc<[u8]>> {
    const MAX_CACHED: usize = 20_000;
    static COMPILED: Mutex<BTreeMap<Hash, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
    if let Some(known) = COMPILED
        .lock()
        .ok()
        .and_then(|compiled| compiled.get(&file.hash()).cloned())
    {
        return Ok(known);
    }
    // Luau reads fields of other globals once, at load, but those of `game` change.
    let bytecode: Arc<[u8]> = super::math::portable_compiler()
        .set_vector_ctor("vec")
        .add_mutable_global("game")
        .compile(source)?
        .into();
    if let Ok(mut compiled) = COMPILED.lock() {
        if compiled.len() > MAX_CACHED {
            compiled.clear();
        }
        compiled.insert(file.hash(), bytecode.clone());
    }
    Ok(bytecode)
}

impl Vm {
    /// Moves to a new set, or keeps the old one and says what is wrong with the new.
    pub fn reload(&self, content: Arc<Content>) -> Result<(), Diagnostics> {
        let engine = |error: mlua::Error| Diagnostic::about("Lua", convert::cause(&error));
        let environments = content
            .mods
            .iter()
            .map(|_| self.environment())
            .collect::<mlua::Result<_>>()
            .map_err(engine)?;
        let library = Rc::new(Library {
            content: content.clone(),
            environments,
            ..Library::default()
        });
        let old_content = std::mem::replace(&mut self.state_mut().content, content.clone());
        let old_library = self.library.replace(library.clone());
        self.loading.set(true);
        // A reload holds up a tick, so each mod loads on the budget of one.
        self.renew_budget();
        let handlers = self.run_all(&library);
        self.renew_budget();
        self.loading.set(false);
        self.running_mod.set(ModIndex(0));
        self.state_mut().filters.clear();
        match handlers {
            Ok(handlers) => _ = library.handlers.set(handlers),
            Err(problems) => {
                self.state_mut().content = old_content;
                self.library.replace(old_library);
                self.run_engine_code(|| self.publish_data());
                return Err(problems);
            }
        }
        *self.errors.borrow_mut() = Default::default();
        self.adopt(&old_content)
            .map_err(|error| engine(error).into())
    }

    fn environment(&self) -> mlua::Result<Table> {
        let environment = self.lua.create_table()?;
        let globals = self.lua.globals();
        environment.raw_set("game", globals.get::<Value>("game")?)?;
        environment.raw_set("_G", &environment)?;
        let meta = self.lua.create_table_from([
            ("__index", Value::Table(globals)),
            ("__metatable", Value::Boolean(false)),
        ])?;
        environment.set_metatable(Some(meta))?;
        environment.set_safeenv(true);
        Ok(environment)
    }

    /// Makes a function of a Lua file, in a mod's environment.
    pub fn load_file(&self, file: &Arc<File>, owner: ModIndex) -> Result<Function, Diagnostic> {
        let library = self.library();
        let name = format!("{}/{}", library.content.mod_name(owner), file.inner);
        library.chunks.borrow_mut().insert(
            name.clone(),
            CompiledScript {
                file: file.clone(),
                owner,
            },
        );
        let loaded = compile(file, file.text()?).and_then(|bytecode| {
            let chunk = self
                .lua
                .load(&*bytecode)
                .set_name(format!("={name}"))
                .set_mode(ChunkMode::Binary);
            chunk
                .set_environment(library.environments[owner.0].clone())
                .into_function()
        });
        loaded.map_err(|error| {
            let cause = convert::cause(&error);
            let placed = cause
                .split_once(": ")
                .and_then(|(line, text)| Some((line.trim_start_matches(':').parse().ok()?, text)));
            let (line, text) = placed.unwrap_or((1, &cause));
            Diagnostic::on_line(
                file,
                line,
                format!("mod {}: {text}", library.content.mod_name(owner)),
            )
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
        let allowed = Work {
            steps: PER_HANDLER.steps * i64::from(budgets),
            time: PER_HANDLER.time * budgets,
        };
        let result = Self::with_own_budget(allowed, || self.run_as(owner, || function.call(args)));
        self.overrun_is_reported.set(false);
        result.map_err(|error| {
            if convert::is_memory(&error) {
                self.run_engine_code(|| self.lua.gc_collect());
            }
            self.library().diagnose(&error, function, owner)
        })
    }

    /// Runs a line that the host typed, as the mod of the current mode, and gives what it returns.
    pub fn console(&self, code: &str) -> Result<String, String> {
        let owner = self.state().content.logic(self.world().scene.mode).owner;
        let load = |source: String| {
            self.load_file(&File::new("console", "console", source.into_bytes()), owner)
        };
        let chunk = load(format!("return {code}")).or_else(|_| load(code.to_owned()));
        let values: mlua::MultiValue = chunk
            .and_then(|chunk| self.run(&chunk, owner, (), 1))
            .map_err(|error| error.brief())?;
        let describe = self
            .function(|vm, value: Value| vm.inspect(&[value]))
            .map_err(|error| error.to_string())?;
        let words = values.into_iter().map(|value| {
            match convert::value_from_lua(value.clone(), 0, &mut 4000) {
                Ok(plain) if value.is_table() => serde_json::to_string(&plain).unwrap_or_default(),
                _ => self
                    .run::<String>(&describe, owner, value, 1)
                    .unwrap_or_default(),
            }
        });
        Ok(words.collect::<Vec<_>>().join(", "))
    }

    /// Runs every script that is not a test, and collects the handlers.
    fn run_all(&self, library: &Library) -> Result<HandlerTable, Diagnostics> {
        let content = &library.content;
        // Every chunk is loaded before any runs. Otherwise Luau would take a global that one sets for a constant.
        let mut problems = Diagnostics::default();
        let mut chunks = Vec::new();
        for id in content.names.ids::<Script>() {
            let logic = content.logic(id);
            if let Some(file) = &logic.file {
                chunks.extend(problems.note(self.load_file(file, logic.owner)));
            }
        }
        problems.into_result()?;
        library
            .modules
            .replace(chunks.iter().cloned().map(Module::Waiting).collect());

        let mut problems = Diagnostics::default();
        for (id, chunk) in content.names.ids::<Script>().zip(&chunks) {
            let logic = content.logic(id);
            if logic
                .file
                .as_ref()
                .is_some_and(|file| file.inner.to_lowercase().starts_with("tests/"))
            {
                continue;
            }
            if let Err(error) = self.run_budgeted(logic.owner, 1, || self.require(id, logic.owner))
            {
                problems.push(library.diagnose(&error, chunk, logic.owner));
                if self.overran.get() || convert::is_memory(&error) {
                    self.run_engine_code(|| self.lua.gc_collect());
                    break;
                }
            }
        }
        problems.into_result()?;
        self.collect_handlers(content)
    }

    /// Runs a script once, and gives its result as the mod `asker` may have it.
    pub(super) fn require(&self, id: Id<Script>, asker: ModIndex) -> mlua::Result<Value> {
        let library = self.library();
        let owner = library.content.logic(id).owner;
        let module = std::mem::replace(
            &mut library.modules.borrow_mut()[id.index()],
            Module::Running,
        );
        let (value, mut copy) = match module {
            Module::Running => {
                return Err(mlua::Error::runtime(format!(
                    "scripts require each other in a cycle, through {}",
                    library.content.names.name(id)
                )));
            }
            Module::Done { value, frozen_copy } => (value, frozen_copy),
            Module::Waiting(function) => {
                match self
                    .run_budgeted(owner, 1, || function.call(()))
                    .and_then(require_result)
                {
                    Ok(value) => (value, None),
                    Err(error) => {
                        library.modules.borrow_mut()[id.index()] = Module::Waiting(function);
                        return Err(error);
                    }
                }
            }
        };
        if asker != owner && copy.is_none() {
            copy = self.tables.frozen_copy.call(&value).ok();
        }
        let result = if asker == owner {
            value.clone()
        } else {
            copy.clone().unwrap_or_default()
        };
        library.modules.borrow_mut()[id.index()] = Module::Done {
            value,
            frozen_copy: copy,
        };
        Ok(result)
    }
}
