//! The `bicho` program.

fn main() -> std::process::ExitCode {
    bicho::cli::main()
}
