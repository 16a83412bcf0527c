//! The whole window of `bicho`: which screen is up, and the games that it starts and joins.

mod backdrop;
mod joining;
mod questions;

use std::{path::PathBuf, thread::JoinHandle};

use anyhow::{Result, anyhow};

use self::{backdrop::Backdrop, joining::RemoteServer, questions::Question};
use super::{
    App, AppContext, ModLibrary,
    game::{Exit, GameScreen, Hosted},
    lang::{self, tf},
    pages::{self, Page, ReplaysPage},
    replay::ReplayScreen,
};
use crate::{
    client::Ending,
    net::{LinkConditions, text},
    runtime::{
        Host, HostOptions,
        replays::{Destination, Recording, Retention},
    },
};

/// The most characters of a server's parting words that go into the log.
const MAX_LOGGED_REASON: usize = 500;

/// What a page or the command line asks the window to do.
pub enum Launch {
    Page(Page),
    Host {
        options: Box<HostOptions>,
        /// Asks the router to forward the port.
        forward_port: bool,
    },
    Join {
        address: String,
        password: String,
    },
    Replay(PathBuf),
    /// Goes back into the game that this window hosts.
    Rejoin,
    /// Ends the game that this window hosts.
    Stop,
    Quit,
}

impl Launch {
    /// Starts a server, and leaves the router alone.
    pub fn host(options: HostOptions) -> Self {
        Self::Host {
            options: Box::new(options),
            forward_port: false,
        }
    }

    /// Joins with no password. The window asks for one if the server wants it.
    pub fn join(address: String) -> Self {
        Self::Join {
            address,
            password: String::new(),
        }
    }
}

/// The game's application: the menus, and the match that is being played, if any.
pub struct Arcade {
    /// Declared before `hosted`, so that the player leaves before the server stops.
    game: Option<GameScreen>,
    hosted: Option<Hosted>,
    /// Someone else's server, if the last game was joined and not hosted.
    remote: Option<RemoteServer>,
    replay: Option<ReplayScreen>,
    context: AppContext,
    page: Page,
    question: Option<Question>,
    backdrop: Backdrop,
    library: ModLibrary,
    /// A newer library, which is being loaded in the background.
    next_library: Option<JoinHandle<ModLibrary>>,
    /// Mods that the command line names.
    pub mods: Vec<String>,
    /// In place of the name in the settings.
    pub name: Option<String>,
    pub conditions: LinkConditions,
    /// Where the first game is recorded, in place of the recent replays.
    pub record_to: Option<PathBuf>,
    /// Why the last game could not be joined, if none has been since.
    pub failure: Option<String>,
}

impl Arcade {
    pub fn new(context: AppContext, mods: Vec<String>) -> Self {
        let mut app = Self {
            game: None,
            hosted: None,
            remote: None,
            replay: None,
            record_to: None,
            page: Page::Opening { seconds_shown: 0.0 },
            question: None,
            backdrop: Backdrop::new(&context.stock),
            library: ModLibrary::stock_only(context.stock.clone()),
            next_library: None,
            context,
            mods,
            name: None,
            conditions: LinkConditions::default(),
            failure: None,
        };
        app.start_loading_library();
        app
    }

    /// The screen that is up, by a name that does not change with the language.
    pub fn screen(&self) -> &'static str {
        if self.game.is_some() {
            "game"
        } else if self.replay.is_some() {
            "replay"
        } else {
            self.page.name()
        }
    }

    fn start_loading_library(&mut self) {
        let repository = self.context.repository.clone();
        let disabled = self.context.settings.disabled_mods.clone();
        let mods = self.mods.clone();
        let stock = self.context.stock.clone();
        let load = move || ModLibrary::load(&repository, &disabled, &mods, stock);
        self.next_library = Some(std::thread::spawn(load));
    }

    /// Waits for the library that is being loaded, if one is, and starts using it.
    fn await_library(&mut self) {
        if let Some(Ok(library)) = self.next_library.take().map(JoinHandle::join) {
            self.context.install(library.content.clone());
            self.library = library;
        }
    }

    /// How many people from other machines are in the game that this window hosts.
    fn guest_count(&self) -> usize {
        self.hosted
            .as_ref()
            .map_or(0, |hosted| hosted.host.status().guests)
    }

    /// Does what is asked, or asks first if that would end a game that others are playing.
    pub fn launch(&mut self, launch: Launch) -> Result<()> {
        let ends_game = matches!(launch, Launch::Host { .. } | Launch::Stop | Launch::Quit);
        if ends_game && self.guest_count() > 0 {
            self.question = Some(Question::EndGame(launch));
            return Ok(());
        }
        self.carry_out(launch)
    }

    fn carry_out(&mut self, launch: Launch) -> Result<()> {
        match launch {
            Launch::Page(page) => self.open_page(page),
            Launch::Host {
                options,
                forward_port,
            } => self.start_server(*options, forward_port)?,
            Launch::Rejoin => self.join_own_server(),
            Launch::Replay(path) => {
                let replay = ReplayScreen::open(&path, &mut self.context)?;
                self.leave_game(Exit::Menu)?;
                self.replay = Some(replay);
            }
            Launch::Join { address, password } => {
                self.join(address, password)?;
            }
            Launch::Stop => self.stop_server()?,
            Launch::Quit => self.context.wishes.quit = true,
        }
        Ok(())
    }

    fn open_page(&mut self, mut page: Page) {
        if matches!(
            page,
            Page::Levels(_) | Page::Shelf(_) | Page::Host(_) | Page::Mods(_)
        ) {
            self.start_loading_library();
            self.await_library();
        }
        match &mut page {
            Page::Levels(levels) => levels.start(&self.library.content),
            Page::Shelf(shelf) => shelf.start(&self.library.content),
            _ => {}
        }
        self.page = page;
    }

    fn start_server(&mut self, mut options: HostOptions, forward_port: bool) -> Result<()> {
        self.await_library();
        self.game = None;
        self.hosted = None;
        let spec = &mut options.spec;
        // The Host screen has its own choice of mods.
        if !matches!(self.page, Page::Host(_)) {
            spec.listed_mods.extend(self.library.active());
        }
        spec.mods.extend(self.mods.iter().cloned());
        if spec.alone.is_some() {
            spec.alone = Some(self.context.settings.player_count() as u32);
        }
        let relay = self.context.settings.relay.trim();
        if spec.overrides.relay.is_none() && !relay.is_empty() {
            spec.overrides.relay = Some(relay.to_owned());
        }
        options.for_window = true;
        let relay = options.spec.overrides.relay.clone();
        let host = Host::start(self.context.repository.clone(), options)?;
        self.hosted = Some(Hosted::new(host, forward_port, relay));
        self.join_own_server();
        Ok(())
    }

    /// For the game that is about to be joined.
    fn start_recording(&self) -> Recording {
        let home = &self.context.repository.home;
        Recording::with_memory(match &self.record_to {
            Some(path) => Destination::File(path.clone()),
            None if self.context.settings.record => {
                Destination::Shelf(home.clone(), Retention::PLAYER)
            }
            None => Destination::Nowhere,
        })
    }

    fn join_own_server(&mut self) {
        if let Some(hosted) = &self.hosted {
            let players = self.context.settings.profiles(self.name.as_deref());
            let recording = self.start_recording();
            let connection = hosted
                .host
                .connect(players, self.conditions, recording.tap());
            self.game = Some(GameScreen::new(
                connection,
                recording,
                &self.context.repository.home,
            ));
            self.record_to = None;
        }
        self.page = Page::Main;
        self.remote = None;
    }

    /// Leaves the game that this window runs, and ends it. It is an error if it has crashed, or cannot save.
    pub fn stop_server(&mut self) -> Result<()> {
        if self.remote.is_none() {
            self.game = None;
        }
        match self.hosted.take() {
            Some(mut hosted) => hosted.host.stop(),
            None => Ok(()),
        }
    }

    /// Tells the player if the server that this window runs has crashed, or cannot save.
    fn watch_server(&mut self) -> Result<()> {
        let Some(hosted) = &self.hosted else {
            return Ok(());
        };
        let status = hosted.host.status();
        if let Some(failure) = &status.save_failure {
            self.context.report_save_failure(failure);
        }
        let has_crashed = status.crash.is_some();
        drop(status);
        if has_crashed && let Err(crash) = self.stop_server() {
            return Err(anyhow!(tf(
                "The game has crashed: {1}",
                &[&format!("{crash:#}")]
            )));
        }
        Ok(())
    }

    fn leave_game(&mut self, exit: Exit) -> Result<()> {
        if exit == Exit::Quit {
            return self.launch(Launch::Quit);
        }
        self.game = None;
        // A server that nobody else can reach has no reason to go on.
        if self
            .hosted
            .as_ref()
            .is_some_and(|hosted| hosted.host.address.is_none())
        {
            self.stop_server()?;
        }
        match exit {
            Exit::Ended(Ending::Password) => {
                self.question = Some(Question::Password(String::new()))
            }
            Exit::Ended(Ending::KeyChanged(key)) => self.question = Some(Question::NewKey(key)),
            Exit::Ended(ending) => self.report_disconnection(&ending),
            Exit::Finished(ending) => {
                self.page = Page::Ending {
                    ending,
                    seconds_shown: 0.0,
                }
            }
            Exit::Menu | Exit::Quit => {}
        }
        Ok(())
    }

    fn report_disconnection(&mut self, ending: &Ending) {
        let reason = ending.text().render(None);
        tracing::warn!("{}", text::clean(&reason, MAX_LOGGED_REASON));
        self.context.messages.push(lang::own(&ending.text()));
        let was_refused = self
            .remote
            .as_ref()
            .is_some_and(|remote| !remote.has_admitted);
        self.failure = was_refused.then_some(reason);
        if self.remote.is_none() {
            self.hosted = None;
        }
    }

    /// Whether the player is still waiting for the first sight of someone else's game.
    fn is_connecting(&self) -> bool {
        let Some(game) = &self.game else { return false };
        let client = game.connection.client();
        self.remote.is_some() && client.predictor().is_none() && client.drops == 0
    }

    fn open_dropped_file(&mut self, egui: &egui::Context) -> Result<()> {
        let Some(path) = egui.input(|input| input.raw.dropped_files.first()?.path.clone()) else {
            return Ok(());
        };
        if self.game.is_some() {
            self.question = Some(Question::LeaveGame(Launch::Replay(path)));
            return Ok(());
        }
        self.launch(Launch::Replay(path))
    }

    fn show_replay(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let Some(replay) = &mut self.replay else {
            return Ok(());
        };
        let is_done = replay.update(ui, &mut self.context);
        if !matches!(is_done, Ok(false)) {
            self.replay = None;
            if !matches!(self.page, Page::Replays(_)) {
                self.page = Page::Replays(ReplaysPage::new(&self.context.repository.home));
            }
        }
        is_done.map(drop)
    }

    fn show_screen(&mut self, ui: &mut egui::Ui) -> Result<()> {
        if self
            .next_library
            .as_ref()
            .is_some_and(JoinHandle::is_finished)
        {
            self.await_library();
        }
        self.watch_server()?;
        self.advance_joining()?;
        self.open_dropped_file(ui.ctx())?;
        if self.replay.is_some() {
            return self.show_replay(ui);
        }
        if self.game.is_none() || self.is_connecting() {
            self.backdrop.show(ui, &mut self.context, &self.page);
        }
        if let Some(game) = &mut self.game {
            let own_server = self.hosted.as_ref().filter(|_| self.remote.is_none());
            return match game.update(ui, &mut self.context, own_server) {
                Some(exit) => self.leave_game(exit),
                None => Ok(()),
            };
        }
        if let Some(remote) = &mut self.remote
            && remote.is_looking_up()
        {
            self.context.wishes.animating = true;
            remote.show_progress(ui.ctx());
            return Ok(());
        }
        match pages::show(
            &mut self.page,
            ui,
            &mut self.context,
            &self.library,
            self.hosted.as_ref(),
        ) {
            Some(launch) => self.launch(launch),
            None => Ok(()),
        }
    }
}

impl App for Arcade {
    fn context(&mut self) -> &mut AppContext {
        &mut self.context
    }

    fn frame(&mut self, ui: &mut egui::Ui) {
        self.context.fit_ui(ui.ctx());
        let screen_before = self.screen();
        // A question comes first, so that it, and not the screen under it, gets this frame's keys.
        let outcome = self
            .show_question(ui.ctx())
            .and_then(|()| self.show_screen(ui));
        if let Err(error) = outcome {
            tracing::warn!("{error:#}");
            self.context.messages.push(format!("{error:#}"));
        }
        let is_click = |event: &_| matches!(event, egui::output::OutputEvent::Clicked(_));
        if ui.output(|output| output.events.iter().any(is_click)) {
            self.context.audio.click();
        }
        if screen_before != self.screen() {
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.ctx().request_repaint();
        }
    }

    fn close_requested(&mut self) {
        // Quitting cannot fail.
        _ = self.launch(Launch::Quit);
    }
}
