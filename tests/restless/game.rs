//! The game as a process: keys go in, and its log comes out.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

/// Only a game that has failed takes this long to do anything.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A process that ends with the run.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An X server of the run's own.
pub struct Display {
    name: String,
    _server: Process,
}

impl Display {
    pub fn start() -> Result<Self> {
        let mut command = Command::new("Xvfb");
        command
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24".split(' '))
            .stdout(Stdio::piped());
        let mut server = Process(command.spawn().context("cannot start Xvfb")?);
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .context("Xvfb has ended")??;
        Ok(Self {
            name: format!(":{number}"),
            _server: server,
        })
    }

    fn xdotool(&self, args: &[&str]) -> Result<bool> {
        let output = Command::new("xdotool")
            .args(args)
            .env("DISPLAY", &self.name)
            .output();
        Ok(output.context("cannot run xdotool")?.status.success())
    }
}

pub fn bicho(home: &Path) -> Command {
    let program = std::env::var_os("BICHO").unwrap_or(env!("CARGO_BIN_EXE_bicho").into());
    in_home(Command::new(program), home)
}

fn in_home(mut command: Command, home: &Path) -> Command {
    command
        .current_dir(home)
        .env("BICHO_HOME", home)
        .env_remove("BICHO_CHECKOUT")
        .env_remove("WAYLAND_DISPLAY");
    // Every desktop has one, and Mesa prints an error where there is none.
    command.env("XDG_RUNTIME_DIR", home);
    command
}

pub struct RunningGame<'a> {
    process: Process,
    display: Option<&'a Display>,
    log: Arc<Mutex<String>>,
}

impl<'a> RunningGame<'a> {
    pub fn start(
        home: &Path,
        mode: &str,
        level: &str,
        hosted: bool,
        display: Option<&'a Display>,
    ) -> Result<Self> {
        let mut command = match display {
            Some(_) => bicho(home),
            None => in_home(Command::new(std::env::current_exe()?), home),
        };
        match display {
            Some(_) if hosted => command.args([
                "host",
                "--bind",
                "127.0.0.1",
                "--port",
                "0",
                "--level",
                level,
            ]),
            Some(_) => command.args(["play", level]),
            None => command.args([
                "windowless",
                if hosted { "host" } else { "play" },
                level,
                mode,
            ]),
        };
        if let Some(display) = display {
            command
                .args(["--mode", mode, "--bots", "5"])
                .env("DISPLAY", &display.name);
        }
        let mut process = Process(
            command
                .stdin(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?,
        );
        let log = Arc::<Mutex<String>>::default();
        let lines = BufReader::new(process.0.stderr.take().unwrap()).lines();
        let shared = log.clone();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                *shared.lock().unwrap() += &(line + "\n");
            }
        });
        let mut game = Self {
            process,
            display,
            log,
        };
        game.wait_for("probe: started", 1)?;
        if let Some(display) = display {
            let began = Instant::now();
            while !display.xdotool(&[
                "search",
                "--onlyvisible",
                "--name",
                "Bicho",
                "windowfocus",
                "--sync",
            ])? {
                ensure!(began.elapsed() < PATIENCE, "no window has opened");
            }
        }
        Ok(game)
    }

    /// Keys have the names that the settings give them.
    pub fn set_key(&mut self, key: &str, down: bool) -> Result<()> {
        let verb = if down { "keydown" } else { "keyup" };
        let Some(display) = self.display else {
            return self.send(&format!("{verb} {key}"));
        };
        let keysym = match key {
            "Enter" => "Return".into(),
            "Space" => "space".into(),
            "ShiftLeft" => "Shift_L".into(),
            _ if key.len() == 1 => key.to_lowercase(),
            _ => key.trim_start_matches("Arrow").into(),
        };
        display.xdotool(&[verb, &keysym]).map(drop)
    }

    /// Presses keys in turn, with time for a frame after each, since a menu acts on what it has drawn.
    pub fn tap(&mut self, keys: &[&str]) -> Result<()> {
        for key in keys {
            self.set_key(key, true)?;
            self.set_key(key, false)?;
            self.let_it_draw();
        }
        Ok(())
    }

    pub fn type_text(&mut self, text: &str) -> Result<()> {
        match self.display {
            Some(display) => _ = display.xdotool(&["type", "--delay", "1", "--", text])?,
            None => self.send(&format!("type {text}"))?,
        }
        self.let_it_draw();
        Ok(())
    }

    /// The game without a window takes one key a frame by itself.
    fn let_it_draw(&self) {
        std::thread::sleep(Duration::from_millis(if self.display.is_some() {
            400
        } else {
            30
        }));
    }

    fn send(&mut self, line: &str) -> Result<()> {
        let sent = writeln!(self.process.0.stdin.as_mut().unwrap(), "{line}");
        self.check()?;
        Ok(sent?)
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub fn count(&self, text: &str) -> usize {
        self.log.lock().unwrap().matches(text).count()
    }

    /// Fails if the log shows a fault, or the game has ended.
    pub fn check(&mut self) -> Result<()> {
        self.check_log()?;
        match self.process.0.try_wait()? {
            Some(status) => self.fail(&format!("the game ended by itself, with {status}")),
            None => Ok(()),
        }
    }

    fn check_log(&self) -> Result<()> {
        match [" ERROR ", "panicked", "error:"]
            .into_iter()
            .find(|word| self.count(word) > 0)
        {
            Some(word) => self.fail(&format!("the log has {word:?}")),
            None => Ok(()),
        }
    }

    pub fn fail(&self, what: &str) -> Result<()> {
        let log = self.log();
        let lines: Vec<&str> = log
            .lines()
            .filter(|line| !line.contains("probe: beat"))
            .collect();
        bail!(
            "{what}\n{}",
            lines[lines.len().saturating_sub(30)..].join("\n")
        )
    }

    /// Whether the log comes to have a text so many times, soon enough.
    pub fn sees(&mut self, text: &str, times: usize, within: Duration) -> Result<bool> {
        let began = Instant::now();
        while self.count(text) < times && began.elapsed() < within {
            self.check()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(self.count(text) >= times)
    }

    pub fn wait_for(&mut self, text: &str, times: usize) -> Result<()> {
        if self.sees(text, times, PATIENCE)? {
            Ok(())
        } else {
            self.fail(&format!("the log never had {text:?}"))
        }
    }

    /// Quits in mid game, and expects a clean exit.
    pub fn quit(mut self) -> Result<()> {
        let began = Instant::now();
        self.process.0.stdin.take();
        let status = loop {
            if let Some(status) = self.process.0.try_wait()? {
                break status;
            }
            if began.elapsed() > PATIENCE {
                return self.fail("the game did not quit");
            }
            if self.display.is_some() {
                // Quit is the pause menu's last button. With guests, a question follows.
                self.tap(&["Escape", "ArrowDown", "ArrowDown", "Enter"])?;
                std::thread::sleep(Duration::from_secs(1));
                if self.process.0.try_wait()?.is_none() {
                    self.tap(&["Enter"])?;
                }
            }
            std::thread::sleep(Duration::from_millis(50));
        };
        self.check_log()?;
        if status.success() {
            Ok(())
        } else {
            self.fail(&format!("the game quit with {status}"))
        }
    }
}
