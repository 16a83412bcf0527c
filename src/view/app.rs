//! The whole window of `bicho`: which screen is up, and the games that it starts and joins.

use std::thread::JoinHandle;

use anyhow::Result;

use super::{
    App, AppContext, Library, Show,
    draw::{Shape, Tint},
    game::{Exit, GameScreen, Hosted},
    lang::{self, t, tf},
    pages::{self, Page},
    theme,
};
use crate::{
    client::{Client, Ending, Options},
    net::{Key, LinkConditions},
    runtime::{self, Cache, Clock, Connection, Host, HostOptions, KnownServers, Transport},
};

/// What a page or the command line asks for.
pub enum Launch {
    Page(Page),
    /// With whether to ask the router to forward the port.
    Host(Box<HostOptions>, bool),
    /// With the address and the password.
    Join(String, String),
    /// Back into the game that this window hosts.
    Rejoin,
    Stop,
    Quit,
}

/// A question that holds up the screen.
enum Question {
    Password(String),
    NewKey(Key),
    /// Whether to end a game that others are playing, in order to do this.
    EndGame(Launch),
}

pub struct Arcade {
    /// Declared before `hosted`, so that the player leaves before the server stops.
    game: Option<GameScreen>,
    hosted: Option<Hosted>,
    kit: AppContext,
    page: Page,
    question: Option<Question>,
    /// The address and the password of the last join, and whether its key has been noted.
    joined: (String, String, bool),
    /// A join that waits for its name to resolve.
    resolving: Option<JoinHandle<Result<Vec<std::net::SocketAddr>>>>,
    backdrop: Option<Show>,
    library: Library,
    loading: Option<JoinHandle<Library>>,
    /// Seconds since the player last did anything.
    idle: f32,
    /// From the command line.
    pub mods: Vec<String>,
    pub name: Option<String>,
    pub conditions: LinkConditions,
    /// Why the last game could not be joined, if none has been since.
    pub failure: Option<String>,
}

impl Arcade {
    /// The match behind the menus stops after this many seconds with no input.
    const STILL_AFTER: f32 = 20.0;

    pub fn new(kit: AppContext, mods: Vec<String>) -> Self {
        let (library, backdrop) =
            (Library { content: kit.stock.clone(), mods: Default::default() }, Show::behind_menus(&kit.stock));
        let (game, hosted, question, joined, resolving, loading, name, conditions, failure) = Default::default();
        let mut app = Self {
            game,
            hosted,
            kit,
            page: Page::Opening(0.0),
            question,
            joined,
            resolving,
            backdrop,
            library,
            loading,
            idle: 0.0,
            mods,
            name,
            conditions,
            failure,
        };
        app.refresh_library();
        app
    }

    /// The screen that is up, by a name that does not change with the language.
    pub fn screen(&self) -> &'static str {
        if self.game.is_some() { "game" } else { self.page.name() }
    }

    fn refresh_library(&mut self) {
        let (shelf, disabled, mods, stock) = (
            self.kit.shelf.clone(),
            self.kit.settings.disabled_mods.clone(),
            self.mods.clone(),
            self.kit.stock.clone(),
        );
        self.loading = Some(std::thread::spawn(move || Library::load(&shelf, &disabled, &mods, stock)));
    }

    /// Takes the library that is being loaded, if it is ready or if told to `wait`.
    fn take_library(&mut self, wait: bool) {
        if let Some(Ok(library)) = self.loading.take_if(|loading| wait || loading.is_finished()).map(JoinHandle::join) {
            self.kit.install(library.content.clone());
            self.library = library;
        }
    }

    /// Does what is asked, or asks first if that would end a game that others are playing.
    pub fn launch(&mut self, launch: Launch) -> Result<()> {
        let ends_game = matches!(launch, Launch::Host(..) | Launch::Stop | Launch::Quit);
        if ends_game && self.hosted.as_ref().is_some_and(|hosted| hosted.host.status().guests > 0) {
            self.question = Some(Question::EndGame(launch));
            return Ok(());
        }
        self.carry_out(launch)
    }

    fn carry_out(&mut self, launch: Launch) -> Result<()> {
        match launch {
            Launch::Page(mut page) => {
                if matches!(page, Page::Levels(_) | Page::Host(_) | Page::Mods(_)) {
                    self.refresh_library();
                    self.take_library(true);
                }
                if let Page::Levels(levels) = &mut page {
                    levels.start(&self.library.content);
                }
                self.page = page;
            }
            Launch::Host(mut hosting, forward) => {
                self.take_library(true);
                (self.game, self.hosted) = (None, None);
                if !matches!(self.page, Page::Host(_)) {
                    hosting.spec.shelved = self.library.active();
                }
                hosting.spec.mods.extend(self.mods.iter().cloned());
                hosting.spec.alone = hosting.spec.alone.map(|_| self.kit.settings.player_count() as u32);
                self.hosted = Some(Hosted::new(
                    Host::start(self.kit.shelf.clone(), HostOptions { for_window: true, ..*hosting })?,
                    forward,
                ));
                self.carry_out(Launch::Rejoin)?;
            }
            Launch::Rejoin => {
                let players = self.kit.settings.profiles(self.name.as_deref());
                self.game =
                    self.hosted.as_ref().map(|hosted| GameScreen::new(hosted.host.connect(players, self.conditions)));
                (self.page, self.joined) = (Page::Main, Default::default());
            }
            Launch::Join(address, password) => {
                self.joined = (address.trim().to_owned(), password, false);
                self.resolving = Some(std::thread::spawn(move || runtime::resolve(&address)));
                self.page = Page::Main;
            }
            Launch::Stop => self.stop_server()?,
            Launch::Quit => self.kit.wishes.quit = true,
        }
        Ok(())
    }

    fn connect(&mut self, addresses: Vec<std::net::SocketAddr>) -> Result<()> {
        self.take_library(true);
        let (home, clock, line) = (&self.kit.shelf.home, Clock::start(), Transport::udp(&addresses, self.conditions)?);
        let (trusted, players) =
            (KnownServers::key_of(home, &self.joined.0)?, self.kit.settings.profiles(self.name.as_deref()));
        let options = Options {
            routes: line.routes(),
            identity: home.player_identity()?,
            trusted,
            password: self.joined.1.clone(),
            players,
        };
        let client = Client::new(
            options,
            Box::new(Cache::new(Some(home.cache.clone()), self.kit.installed.clone())),
            clock.now(),
        );
        self.game = Some(GameScreen::new(Connection::start(client, line, clock)));
        Ok(())
    }

    /// Leaves the game that this window runs, and ends it. It is an error if it has crashed, or cannot save.
    pub fn stop_server(&mut self) -> Result<()> {
        if self.joined.0.is_empty() {
            self.game = None;
        }
        self.hosted.take().map_or(Ok(()), |mut hosted| hosted.host.stop())
    }

    /// Tells the player if the server that this window runs has crashed, or cannot save.
    fn watch_server(&mut self) -> Result<()> {
        let Some(hosted) = &self.hosted else { return Ok(()) };
        let status = hosted.host.status();
        if let Some(failure) = &status.save_failure {
            self.kit.report_save_failure(failure);
        }
        let has_crashed = status.crash.is_some();
        drop(status);
        if has_crashed {
            self.stop_server()
                .map_err(|crash| anyhow::anyhow!(tf("The game has crashed: {1}", &[&format!("{crash:#}")])))?;
        }
        Ok(())
    }

    /// Remembers a server that has let the player in.
    fn note_server(&mut self) -> Result<()> {
        let key = self.game.as_ref().and_then(|game| game.connection.client().server_key());
        let Some(key) = key.filter(|_| !self.joined.0.is_empty() && !std::mem::replace(&mut self.joined.2, true))
        else {
            return Ok(());
        };
        let recent = &mut self.kit.settings.recent;
        recent.retain(|address| *address != self.joined.0);
        recent.insert(0, self.joined.0.clone());
        recent.truncate(6);
        self.failure = None;
        KnownServers::trust(&self.kit.shelf.home, &self.joined.0, key)
    }

    fn leave_game(&mut self, exit: Exit) -> Result<()> {
        if exit == Exit::Quit {
            return self.launch(Launch::Quit);
        }
        self.game = None;
        if self.hosted.as_ref().is_some_and(|hosted| hosted.host.address.is_none()) {
            self.stop_server()?;
        }
        match exit {
            Exit::Ended(Ending::Password) => self.question = Some(Question::Password(String::new())),
            Exit::Ended(Ending::KeyChanged(key)) => self.question = Some(Question::NewKey(key)),
            Exit::Ended(ending) => {
                tracing::warn!("{}", crate::net::text::clean(&ending.text().render(None), 500));
                self.failure = (!self.joined.2 && !self.joined.0.is_empty()).then(|| ending.text().render(None));
                self.kit.messages.push(lang::own(&ending.text()));
                self.hosted.take_if(|_| self.joined.0.is_empty());
            }
            Exit::Finished(title, words) => self.page = Page::Ending(title, words, 0.0),
            Exit::Menu | Exit::Quit => {}
        }
        Ok(())
    }

    fn ask(&mut self, egui: &egui::Context) -> Result<()> {
        let (Some(mut question), cancel) = (self.question.take(), t("Cancel")) else {
            if let Some(message) = self.kit.messages.first()
                && theme::dialog(egui, message, &[&t("OK")], |_| ()).is_some()
            {
                self.kit.messages.remove(0);
            }
            return Ok(());
        };
        let answer = match &mut question {
            Question::Password(password) => {
                let mut entered = false;
                let field = |ui: &mut egui::Ui| {
                    let response = ui.vertical_centered(|ui| theme::field(ui, password, &t("Password"), true)).inner;
                    entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
                    theme::first_in(ui, &response);
                };
                theme::dialog(egui, &lang::own(&Ending::Password.text()), &[&t("Join"), &cancel], field)
                    .or(entered.then_some(0))
            }
            Question::NewKey(key) => {
                let text = format!("{}\n\n{key}", lang::own(&Ending::KeyChanged(*key).text()));
                // The safe answer has the focus, and is also what Escape gives.
                theme::dialog(egui, &text, &[&cancel, &t("Trust the new key"), &t("Main menu")], |_| ())
                    .map(|answer| usize::from(answer != 1))
            }
            Question::EndGame(_) => {
                let guests = self.hosted.as_ref().map_or(0, |hosted| hosted.host.status().guests).to_string();
                theme::dialog(
                    egui,
                    &tf("Others are playing in your game: {1}. End it for them?", &[&guests]),
                    &[&t("End the game"), &cancel],
                    |_| (),
                )
            }
        };
        match (answer, question) {
            (None, question) => self.question = Some(question),
            (Some(0), Question::Password(password)) => {
                return self.launch(Launch::Join(self.joined.0.clone(), password));
            }
            (Some(0), Question::NewKey(key)) => {
                KnownServers::trust(&self.kit.shelf.home, &self.joined.0, key)?;
                return self.launch(Launch::Join(self.joined.0.clone(), self.joined.1.clone()));
            }
            (Some(0), Question::EndGame(launch)) => return self.carry_out(launch),
            _ => {}
        }
        Ok(())
    }

    /// The match behind the menus, and the menus' music.
    fn backdrop(&mut self, ui: &egui::Ui) {
        let kit = &mut self.kit;
        let busy = ui.input(|input| !input.events.is_empty());
        self.idle = if busy { 0.0 } else { self.idle + kit.seconds };
        kit.wishes.animating = self.idle < Self::STILL_AFTER && !kit.devices.unfocused && !kit.hidden;
        kit.wishes.still = !kit.wishes.animating;
        if let Page::Levels(levels) = &self.page {
            // The picker shows the mods' pictures, which the match behind the menus would not know.
            kit.canvas.atlas.show(levels.bundle(), false);
            kit.canvas.cover(ui.ctx().content_rect(), Shape::Water(0.0), Tint::WHITE.darkened(0.6));
            (kit.wishes.animating, kit.wishes.still) = (levels.is_drawing(), !levels.is_drawing());
            return;
        }
        kit.show(&kit.stock_bundle.clone());
        kit.audio.music(kit.audio.stock("music_menu"));
        if let Some(show) = self.backdrop.as_mut().filter(|_| !matches!(self.page, Page::Opening(_) | Page::Ending(..)))
        {
            show.theatre.comfort = super::draw::Comfort { no_shake: true, no_flashes: kit.settings.reduce_flashes };
            show.cover(if kit.wishes.animating { kit.seconds } else { 0.0 }, &mut kit.canvas, ui);
            ui.painter().rect_filled(ui.ctx().content_rect(), 0, egui::Color32::from_black_alpha(150));
        }
    }

    fn try_frame(&mut self, ui: &mut egui::Ui) -> Result<()> {
        self.take_library(false);
        self.watch_server()?;
        if let Some(Ok(resolved)) = self.resolving.take_if(|resolving| resolving.is_finished()).map(JoinHandle::join) {
            self.failure = resolved.as_ref().err().map(|error| format!("{error:#}"));
            self.connect(resolved?)?;
        }
        self.note_server()?;
        let waiting = self.game.as_ref().is_some_and(|game| {
            let client = game.connection.client();
            client.live().is_none() && client.drops == 0
        });
        if self.game.is_none() || (waiting && !self.joined.0.is_empty()) {
            self.backdrop(ui);
        }
        let hosted = self.hosted.as_ref();
        if let Some(game) = &mut self.game {
            let exit = game.frame(ui, &mut self.kit, hosted.filter(|_| self.joined.0.is_empty()));
            return exit.map_or(Ok(()), |exit| self.leave_game(exit));
        }
        if self.resolving.is_some() {
            self.kit.wishes.animating = true;
            self.resolving.take_if(|_| theme::dialog(ui.ctx(), &t("Connecting…"), &[&t("Cancel")], |_| ()).is_some());
            return Ok(());
        }
        let Some(launch) = pages::show(&mut self.page, ui, &mut self.kit, &self.library, hosted) else { return Ok(()) };
        self.launch(launch)
    }
}

impl App for Arcade {
    fn kit(&mut self) -> &mut AppContext {
        &mut self.kit
    }

    fn frame(&mut self, ui: &mut egui::Ui) {
        self.kit.fit_ui(ui.ctx());
        let screen = self.screen();
        // A question comes first, so that it, and not the screen under it, gets this frame's keys.
        if let Err(error) = self.ask(ui.ctx()).and_then(|()| self.try_frame(ui)) {
            tracing::warn!("{error:#}");
            self.kit.messages.push(format!("{error:#}"));
        }
        if ui.output(|output| output.events.iter().any(|event| matches!(event, egui::output::OutputEvent::Clicked(_))))
        {
            self.kit.audio.click();
        }
        if screen != self.screen() {
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.ctx().request_repaint();
        }
    }

    fn close_requested(&mut self) {
        _ = self.launch(Launch::Quit);
    }
}
