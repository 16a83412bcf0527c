//! Runs a mod's `tests/*.lua`.

mod api;
mod session;

use std::{cell::RefCell, rc::Rc, sync::Arc};

use mlua::{Function, Table};
use session::TestSession;

use crate::{
    content::{Content, Diagnostic, Diagnostics, File, ModIndex, Role},
    script::{MemoryStorage, Vm},
};

/// A test's own code may take this many handlers' budgets. The ticks that it runs are not counted.
const BUDGETS: u32 = 10;

/// What a call of `test` declares.
struct Test {
    name: String,
    body: Function,
}

/// Runs the tests of one mod whose file or name holds `filter`, and reports each with its failure, if any.
pub fn run(
    content: &Arc<Content>,
    owner: ModIndex,
    filter: &str,
    mut report: impl FnMut(&str, Option<Diagnostic>),
) -> Result<(), Diagnostics> {
    let mut files: Vec<_> = content.mods[owner.0]
        .source
        .files
        .iter()
        .filter(|file| file.role() == Ok(Role::Test))
        .collect();
    files.sort_by(|a, b| a.inner.cmp(&b.inner));
    let vm = Vm::new(content.clone())?;
    let session = Rc::<RefCell<TestSession>>::default();
    let t =
        api::tester(&vm, &session).map_err(|error| Diagnostic::about("Lua", error.to_string()))?;
    for file in files {
        let tests = match declared_tests(&vm, file, owner) {
            Ok(tests) => tests,
            Err(failure) => {
                report(&file.inner, Some(failure));
                continue;
            }
        };
        for test in tests {
            let name = format!("{}: {}", file.inner, test.name);
            if name.contains(filter) {
                report(&name, run_test(&vm, &test, owner, &t, &session));
            }
        }
    }
    Ok(())
}

/// Runs a file, and collects its calls of `test`.
fn declared_tests(vm: &Vm, file: &Arc<File>, owner: ModIndex) -> Result<Vec<Test>, Diagnostic> {
    let tests = Rc::<RefCell<Vec<Test>>>::default();
    let shared = tests.clone();
    let declare = vm.function(move |_, (name, body)| {
        shared.borrow_mut().push(Test { name, body });
        Ok(())
    });
    let installed = declare.and_then(|declare| vm.lua().globals().raw_set("test", declare));
    installed.map_err(|error| Diagnostic::about(&file.path, error.to_string()))?;
    let chunk = vm.load_file(file, owner)?;
    vm.run::<()>(&chunk, owner, (), BUDGETS)?;
    Ok(tests.take())
}

/// A handler that has failed is reported before the test's own failure, which it has probably caused.
fn run_test(
    vm: &Vm,
    test: &Test,
    owner: ModIndex,
    t: &Table,
    session: &RefCell<TestSession>,
) -> Option<Diagnostic> {
    vm.wipe(0);
    vm.set_storage(Box::new(MemoryStorage::default()));
    let failure = vm.run::<()>(&test.body, owner, t, BUDGETS).err();
    session.take().first_error().or(failure)
}
