//! One game, from its start to its quitting, and all that the player does in it.

use std::{
    collections::BTreeMap,
    fmt,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_pcg::Pcg64Mcg;

use crate::{
    Game,
    game::{Display, PATIENCE, Process, RunningGame, bicho},
};

/// A mod that runs in every mode, and says in the log what the match does.
const PROBE_MANIFEST: &str = r#"Mod(name: "probe", version: "1.0.0", script: "probe")"#;
const PROBE_SCRIPT: &str = r#"
return {
	on_start = function() print("probe: started") end,
	on_join = function(_, player) if not player.bot then print("probe: joined") end end,
	on_death = function(_, player) if not player.bot then print("probe: died") end end,
	on_shot = function(_, shot) if not shot.player.bot then print("probe: fired") end end,
	on_tick = function()
		if game.tick % 10 == 0 then
			game.save("beats", (game.load("beats") or 0) + 1)
			print("probe: beat")
		end
	end,
}
"#;

const PLAY_KEYS: [&str; 16] = [
    "W",
    "A",
    "S",
    "D",
    "W",
    "A",
    "S",
    "D",
    "Space",
    "Space",
    "Space",
    "E",
    "Q",
    "ShiftLeft",
    "Tab",
    "F3",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Deed {
    Mash,
    DieAndMash,
    Pause,
    Chat,
    Spectate,
    ChangeLevel,
    SaveFiles,
    LeaveAndRejoin,
    GuestsVisit,
}

/// What has been done, and what the game's log shows to have come of it.
#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counts: Vec<String> = self
            .0
            .iter()
            .map(|(what, count)| format!("{what} {count}"))
            .collect();
        out.write_str(&counts.join(", "))
    }
}

pub struct Episode<'a> {
    /// Declared before the home, so that they end before it is removed.
    guests: Option<Process>,
    running: RunningGame<'a>,
    home: tempfile::TempDir,
    game: &'a Game,
    hosted: bool,
    rng: &'a mut Pcg64Mcg,
    tally: &'a mut Tally,
}

impl<'a> Episode<'a> {
    pub fn start(
        game: &'a Game,
        hosted: bool,
        display: Option<&'a Display>,
        rng: &'a mut Pcg64Mcg,
        tally: &'a mut Tally,
    ) -> Result<Self> {
        let home = tempfile::tempdir()?;
        bicho::runtime::save(
            &home.path().join("mods/probe/mod.ron"),
            PROBE_MANIFEST.as_bytes(),
        )?;
        bicho::runtime::save(
            &home.path().join("mods/probe/scripts/probe.lua"),
            PROBE_SCRIPT.as_bytes(),
        )?;
        // A stray key may press "Invite friends", which must reach nobody.
        bicho::runtime::save(
            &home.path().join("settings.ron"),
            br#"Settings(relay: "https://127.0.0.1:9")"#,
        )?;
        let level = game.levels.choose(rng).unwrap();
        let running = RunningGame::start(home.path(), &game.mode, level, hosted, display)?;
        Ok(Self {
            guests: None,
            running,
            home,
            game,
            hosted,
            rng,
            tally,
        })
    }

    /// Does each thing once, and then any of them until the time is up.
    pub fn play(mut self, length: Duration) -> Result<()> {
        use Deed::{
            ChangeLevel, Chat, DieAndMash, GuestsVisit, LeaveAndRejoin, Mash, Pause, SaveFiles,
            Spectate,
        };
        let began = Instant::now();
        self.prove_alive()?;
        let mut deeds = vec![
            Mash,
            DieAndMash,
            Pause,
            Chat,
            Spectate,
            ChangeLevel,
            SaveFiles,
        ];
        if self.hosted {
            self.running.tap(&["F5"])?;
            deeds.extend([LeaveAndRejoin, GuestsVisit]);
        }
        deeds.shuffle(self.rng);
        for deed in deeds.clone() {
            self.carry_out(deed)?;
        }
        deeds.extend([Mash, Mash, DieAndMash]);
        while began.elapsed() < length {
            let deed = *deeds.choose(self.rng).unwrap();
            self.carry_out(deed)?;
        }

        for (what, line) in [
            ("deaths", "probe: died"),
            ("shots", "probe: fired"),
            ("joins", "probe: joined"),
            ("levels", "probe: started"),
            ("reloads", "INFO reloaded"),
            ("lines of chat", "INFO chat"),
        ] {
            *self.tally.0.entry(what.into()).or_default() += self.running.count(line);
        }
        if let Some(guests) = &mut self.guests {
            guests.0.wait()?;
        }
        self.prove_alive()?;
        self.running.quit()
    }

    fn carry_out(&mut self, deed: Deed) -> Result<()> {
        *self.tally.0.entry(format!("{deed:?}")).or_default() += 1;
        match deed {
            Deed::Mash => self.mash()?,
            Deed::DieAndMash => {
                self.run_lua("for _,p in game.players() do if not p.bot then p:kill() end end")?;
                self.mash()?;
            }
            Deed::Pause => {
                self.running.tap(&["Escape"])?;
                std::thread::sleep(Duration::from_millis(self.rng.random_range(0..400)));
                self.running.tap(&["Escape"])?;
            }
            Deed::Chat => {
                let line = *["gg", "/help", "/yes", "/status", "/nonsense", "{1}%s"]
                    .choose(self.rng)
                    .unwrap();
                self.chat(line)?;
            }
            Deed::Spectate => {
                self.running.tap(&["Escape", "ArrowUp", "Enter"])?;
                self.mash()?;
                self.running.tap(&["Escape", "Enter"])?;
            }
            Deed::ChangeLevel => {
                let level = self.game.levels.choose(self.rng).unwrap();
                self.chat(&format!("/level {level}"))?;
            }
            Deed::SaveFiles => self.save_files()?,
            Deed::LeaveAndRejoin => self
                .running
                .tap(&["Escape", "ArrowDown", "Enter", "Enter"])?,
            Deed::GuestsVisit => self.invite_guests()?,
        }
        self.prove_alive()
            .with_context(|| format!("after {deed:?}"))
    }

    /// Moves, fires and uses the mode's actions, and with that answers the menus that scripts open.
    fn mash(&mut self) -> Result<()> {
        let mut held: Vec<&str> = Vec::new();
        for _ in 0..self.rng.random_range(20..60) {
            let key = *PLAY_KEYS.choose(self.rng).unwrap();
            let was_held = held.contains(&key);
            held.retain(|other| *other != key);
            if !was_held {
                held.push(key);
            }
            self.running.set_key(key, !was_held)?;
            std::thread::sleep(Duration::from_millis(self.rng.random_range(0..20)));
        }
        held.into_iter()
            .try_for_each(|key| self.running.set_key(key, false))
    }

    fn chat(&mut self, line: &str) -> Result<()> {
        self.running.tap(&["Enter"])?;
        self.running.type_text(line)?;
        self.running.tap(&["Enter"])
    }

    /// A script alone makes a quick reload, and a picture a new catalog and a download.
    fn save_files(&mut self) -> Result<()> {
        let stamp: u32 = self.rng.random_range(0..1 << 24);
        let (path, text) = if self.rng.random() {
            ("scripts/probe.lua", format!("-- {stamp}{PROBE_SCRIPT}"))
        } else {
            let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">"#;
            (
                "content/sprites/dot.svg",
                format!(r##"{svg}<rect width="8" height="8" fill="#{stamp:06x}"/></svg>"##),
            )
        };
        let reloads = self.running.count("INFO reloaded");
        bicho::runtime::save(
            &self.home.path().join("mods/probe").join(path),
            text.as_bytes(),
        )?;
        self.running.wait_for("INFO reloaded", reloads + 1)
    }

    /// Those of the last visit are killed if they are still there, and so lose their connection.
    fn invite_guests(&mut self) -> Result<()> {
        let log = self.running.log();
        let address = log
            .split("listening on ")
            .nth(1)
            .and_then(|rest| rest.lines().next())
            .context("no address")?;
        let mut command = bicho(self.home.path());
        command.args([
            "bots",
            address,
            "--count",
            "2",
            "--seconds",
            "3",
            "--style",
            "restless",
            "--lag",
            "80",
            "--loss",
            "3",
        ]);
        self.guests = Some(Process(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?,
        ));
        Ok(())
    }

    /// The window takes a line, the server answers it, and ticks go on.
    fn prove_alive(&mut self) -> Result<()> {
        self.run_lua("")?;
        let began = Instant::now();
        let beats = self.running.count("probe: beat");
        while !self
            .running
            .sees("probe: beat", beats + 1, Duration::from_secs(5))?
        {
            if began.elapsed() > PATIENCE {
                return self.running.fail("the ticks have stopped");
            }
            // A late key may have paused the game.
            self.run_lua("")?;
        }
        Ok(())
    }

    /// Types a line in the console, from whatever screen or menu the last keys have led to.
    fn run_lua(&mut self, code: &str) -> Result<()> {
        let began = Instant::now();
        let mark = self.rng.random_range(1_000_000..10_000_000_u32).to_string();
        for attempt in 0.. {
            self.running.tap(&["F2"])?;
            self.running.type_text(&format!("print({mark}){code}"))?;
            self.running.tap(&["Enter"])?;
            if self
                .running
                .sees(&format!("] {mark}"), 1, Duration::from_millis(1500))?
            {
                break;
            }
            if began.elapsed() > PATIENCE {
                return self.running.fail("the game does not answer");
            }
            // Escape both opens and closes menus, so pressing it each time could go round for ever.
            if attempt % 3 != 1 {
                self.running.tap(&["Escape"])?;
            }
        }
        self.running.tap(&["F2"])
    }
}
