//! Type-checks Luau files against a definitions file: `bicho-typecheck DEFINITIONS FILE...`.

use std::{error::Error, fs, process::ExitCode};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions(&fs::read_to_string(
        paths
            .next()
            .ok_or("give the definitions file, then the scripts")?,
    )?)?;
    let mut files = 0;
    let mut errors = 0;
    for path in paths {
        files += 1;
        for error in checker.check(&fs::read_to_string(&path)?)?.errors() {
            eprintln!(
                "{path}:{}:{}: {}",
                error.line + 1,
                error.col + 1,
                error.message
            );
            errors += 1;
        }
    }
    println!("type check: {errors} errors in {files} files");
    Ok(if errors == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
