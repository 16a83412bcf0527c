//! The stock game and the bundled mods are embedded, so a new file among them must rebuild the program.

fn main() {
    for folder in ["content", "scripts", "mods", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
