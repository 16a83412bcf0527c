pub mod net;
pub mod raw_client;

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bicho::{
    content::{Content, Diagnostics},
    game::{Match, Plan},
    runtime::{Home, ModRepository, Selection},
    script::Scripts,
};

/// The checkout, as cargo names it now: another checkout that shares the target folder may have built this program.
pub fn root() -> String {
    std::env::var("CARGO_MANIFEST_DIR").unwrap()
}
pub const BUNDLED: &[&str] = &[
    "ball", "ctf", "hide", "maze", "party", "race", "robots", "scorch", "splitter", "swords",
    "towers", "workshop",
];

pub const MANIFEST: (&str, &str) = (
    "m/mod.ron",
    r#"Mod(name: "m", version: "1.0.0", depends: {"base": "*"})"#,
);

/// A working folder and a home of its own, with a name that is not ASCII.
pub struct Place {
    _folder: tempfile::TempDir,
    pub path: PathBuf,
}

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("no JSON: {}\n{}", self.out, self.err))
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn fails(&self, words: &[&str]) {
        assert_eq!(self.code, Some(1), "{}\n{}", self.out, self.err);
        has(&self.err, words);
    }
}

#[track_caller]
pub fn has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}

/// Waits for something that another process or thread does. The limit only ends a test that has failed.
#[track_caller]
pub fn until(what: &str, mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(
            started.elapsed() < Duration::from_secs(90),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Place {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let place = Self {
            path: folder.path().join("Влад ñ"),
            _folder: folder,
        };
        std::fs::create_dir(&place.path).unwrap();
        for (path, text) in files {
            place.write(path, text);
        }
        place
    }

    /// With the mod `m` made of these files.
    pub fn with_mod(files: &[(&str, &str)]) -> Self {
        let place = Self::new(&[MANIFEST]);
        for (path, text) in files {
            place.write(&format!("m/{path}"), text);
        }
        place
    }

    /// Saves by renaming, as many editors do.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path.with_file_name(".saving"), bytes).unwrap();
        std::fs::rename(path.with_file_name(".saving"), path).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path.join(path)).unwrap_or_default()
    }

    pub fn repository(&self) -> ModRepository {
        ModRepository {
            home: Home::at(self.path.join("home")),
            checkout: None,
        }
    }

    /// Loads mods, by folder or by name, and their scripts.
    pub fn load(&self, mods: &[&str]) -> Result<Arc<Content>, Diagnostics> {
        let spelled = |name: &&str| {
            Some(self.path.join(name))
                .filter(|path| path.exists())
                .map_or(name.to_string(), |path| path.display().to_string())
        };
        let content = self
            .repository()
            .load(&Selection {
                mods: mods.iter().map(spelled).collect(),
                ..Selection::default()
            })?
            .content;
        Scripts::new(content.clone()).map(|_| content)
    }

    #[track_caller]
    pub fn content(&self) -> Arc<Content> {
        self.load(if self.path.join("m").exists() {
            &["m"]
        } else {
            &[]
        })
        .unwrap_or_else(|problems| panic!("{problems}"))
    }

    pub fn program(&self, program: impl AsRef<Path>, args: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(args.split_whitespace())
            .current_dir(&self.path)
            .env("BICHO_HOME", self.path.join("home"))
            .env_remove("BICHO_CHECKOUT");
        command
    }

    pub fn command(&self, args: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_bicho"), args)
    }

    pub fn run(&self, args: &str) -> Ran {
        ran(&mut self.command(args))
    }

    /// Starts `bicho serve` on loopback.
    pub fn serve(&self, args: &str) -> (Running, String) {
        let server =
            Running::start(&mut self.command(&format!("serve --bind 127.0.0.1 --port 0 {args}")));
        server.wait_for("listening on", 1);
        let address = server
            .log()
            .split("listening on ")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned();
        (server, address)
    }
}

pub fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        code: output.status.code(),
        out: String::from_utf8_lossy(&output.stdout).into(),
        err: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// A process that ends with the test.
pub struct Running {
    pub child: Child,
    log: Arc<Mutex<String>>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let log = Arc::<Mutex<String>>::default();
        for pipe in [
            Box::new(child.stdout.take().unwrap()) as Box<dyn std::io::Read + Send>,
            Box::new(child.stderr.take().unwrap()),
        ] {
            let log = log.clone();
            std::thread::spawn(move || {
                for line in BufReader::new(pipe).lines().map_while(Result::ok) {
                    *log.lock().unwrap() += &(line + "\n");
                }
            });
        }
        Self { child, log }
    }

    /// Its output goes where the command says.
    pub fn silent(command: &mut Command) -> Self {
        Self {
            child: command.spawn().unwrap(),
            log: Arc::default(),
        }
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str, times: usize) {
        until(&format!("the log has {text:?}"), || {
            self.log().matches(text).count() >= times
        });
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}

pub fn start(content: &Arc<Content>, level: &str, bots: usize, seed: u64) -> Match {
    let mut game = Match::new(content.clone(), seed).unwrap();
    for _ in 0..bots {
        game.add_bot();
    }
    game.start(Plan::repeating(level)).unwrap();
    game
}

pub fn steps(game: &mut Match, ticks: u32) {
    for _ in 0..ticks {
        game.step(Vec::new());
    }
}

/// Bytes that do not compress.
pub fn noise(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new()
        .update(&len.to_le_bytes())
        .finalize_xof()
        .fill(&mut bytes);
    bytes
}

/// Property tests are seeded and quick.
pub fn property<S: proptest::strategy::Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    use proptest::test_runner::{Config, TestRng, TestRunner};
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    let run = |value| {
        test(value);
        Ok(())
    };
    TestRunner::new_with_rng(config, rng)
        .run(&strategy, run)
        .unwrap();
}
