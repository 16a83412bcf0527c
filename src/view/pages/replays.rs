//! The Replays screen: what has been recorded, to watch, star or delete.

use std::{path::PathBuf, sync::mpsc};

use anyhow::{Context, Result};
use egui::{Align2, FontId, Sense, Ui, vec2};

use crate::{
    content::Level,
    runtime::{
        Home,
        replays::{self, Shelf},
        unix_time,
    },
    view::{
        AppContext, Launch, ModLibrary,
        game::hud::clock,
        lang::{self, t, tf},
        theme::{self, FAINT, GOLD, RED, TEXT},
    },
};

const SHELVES: [Shelf; 4] = [Shelf::Recent, Shelf::Starred, Shelf::Best, Shelf::Server];
/// Of a server's, which may be thousands.
const MAX_SERVER_ROWS: usize = 20;
const MAX_NAMES: usize = 6;
/// In points.
const ROW_HEIGHT: f32 = 54.0;
const BUTTONS_WIDTH: f32 = 160.0;

struct Entry {
    path: PathBuf,
    shelf: Shelf,
    summary: Result<Summary, String>,
}

struct Summary {
    date: i64,
    seconds: u32,
    first_level: String,
    levels: usize,
    players: Vec<String>,
}

enum Choice {
    Watch,
    Star,
    Delete,
}

pub struct ReplaysPage {
    entries: Vec<Entry>,
    /// The files are read in the background, until this is none.
    incoming: Option<mpsc::Receiver<Entry>>,
    /// The entry that is to be deleted, if the player agrees.
    doomed: Option<usize>,
}

fn summarise(path: &std::path::Path) -> Result<Summary> {
    let replay = replays::open(path)?;
    let (_, first_level) = replay.levels().next().unwrap_or_default();
    Ok(Summary {
        date: replay.about.date,
        seconds: replay.seconds() as u32,
        first_level: first_level.to_owned(),
        levels: replay.levels().count(),
        players: replay.players.clone(),
    })
}

fn age_of(date: i64) -> String {
    const MINUTE: i64 = 60;
    const HOUR: i64 = 60 * MINUTE;
    const DAY: i64 = 24 * HOUR;
    match unix_time().saturating_sub(date).max(0) {
        seconds if seconds < 2 * HOUR => tf("{1} min ago", &[&(seconds / MINUTE).to_string()]),
        seconds if seconds < 2 * DAY => tf("{1} hours ago", &[&(seconds / HOUR).to_string()]),
        seconds => tf("{1} days ago", &[&(seconds / DAY).to_string()]),
    }
}

fn heading_of(shelf: Shelf) -> String {
    match shelf {
        Shelf::Recent => t("Recent matches"),
        Shelf::Starred => t("Starred"),
        Shelf::Best => t("Best runs"),
        Shelf::Server => t("Recorded by your server"),
    }
}

impl ReplaysPage {
    pub fn new(home: &Home) -> Self {
        let (entries, incoming) = mpsc::channel();
        let home = home.clone();
        std::thread::spawn(move || {
            for shelf in SHELVES {
                let most = if shelf == Shelf::Server {
                    MAX_SERVER_ROWS
                } else {
                    usize::MAX
                };
                for (path, _) in shelf.files(&home).into_iter().take(most) {
                    let summary = summarise(&path).map_err(|fault| fault.root_cause().to_string());
                    if entries
                        .send(Entry {
                            path,
                            shelf,
                            summary,
                        })
                        .is_err()
                    {
                        return;
                    }
                }
            }
        });
        Self {
            entries: Vec::new(),
            incoming: Some(incoming),
            doomed: None,
        }
    }

    fn receive(&mut self) {
        while let Some(incoming) = &self.incoming {
            match incoming.try_recv() {
                Ok(entry) => self.entries.push(entry),
                Err(mpsc::TryRecvError::Empty) => return,
                Err(mpsc::TryRecvError::Disconnected) => self.incoming = None,
            }
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        library: &ModLibrary,
    ) -> Option<Launch> {
        self.receive();
        context.wishes.animating |= self.incoming.is_some();
        let home = &context.repository.home;
        let folder = home.data.join("replays").display().to_string();
        let explanation = tf(
            "Your last twenty matches are kept, and all that you star. To watch someone else's, drop its file on this window. Yours are in {1}",
            &[&folder],
        );
        theme::note(ui, &explanation);
        if self.entries.is_empty() && self.incoming.is_none() {
            ui.label(t("Nothing has been recorded yet."));
        }

        let mut chosen = None;
        for shelf in SHELVES {
            let mut rows = self
                .entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.shelf == shelf)
                .peekable();
            if rows.peek().is_some() {
                theme::section(ui, &heading_of(shelf));
            }
            for (index, entry) in rows {
                // With an id of its own, a row keeps the focus when it moves to another shelf.
                let scope = egui::UiBuilder::new().id(egui::Id::new(("replay", index)));
                let row = ui.scope_builder(scope, |ui| {
                    ui.horizontal(|ui| entry.show(ui, library)).inner
                });
                chosen = row.inner.map(|choice| (index, choice)).or(chosen);
            }
        }
        let outcome = match chosen {
            Some((index, Choice::Watch)) => {
                return Some(Launch::Replay(self.entries[index].path.clone()));
            }
            Some((index, Choice::Star)) => self.entries[index].toggle_star(home),
            Some((index, Choice::Delete)) => {
                self.doomed = Some(index);
                Ok(())
            }
            None => self.confirm_deletion(ui),
        };
        if let Err(failure) = outcome {
            context.messages.push(format!("{failure:#}"));
        }
        None
    }

    fn confirm_deletion(&mut self, ui: &Ui) -> Result<()> {
        let Some(index) = self.doomed else {
            return Ok(());
        };
        // The first button has the focus, and Escape gives the last, so both are safe answers.
        let buttons = [&t("Cancel")[..], &t("Delete"), &t("Back")];
        let Some(button) = theme::dialog(
            ui.ctx(),
            &t("Delete this replay for good?"),
            &buttons,
            |_| (),
        ) else {
            return Ok(());
        };
        self.doomed = None;
        if button == 1 {
            let path = &self.entries[index].path;
            std::fs::remove_file(path)
                .with_context(|| format!("cannot delete {}", path.display()))?;
            self.entries.remove(index);
        }
        Ok(())
    }
}

impl Entry {
    fn toggle_star(&mut self, home: &Home) -> Result<()> {
        let shelf = if self.shelf == Shelf::Starred {
            Shelf::Recent
        } else {
            Shelf::Starred
        };
        self.path = replays::move_to(home, &self.path, shelf)?;
        self.shelf = shelf;
        Ok(())
    }

    fn show(&self, ui: &mut Ui, library: &ModLibrary) -> Option<Choice> {
        let size = vec2(ui.available_width() - BUTTONS_WIDTH, ROW_HEIGHT);
        let row = theme::first(ui.allocate_response(size, Sense::click()));
        theme::paint_frame(ui, &row, false);
        let inside = row.rect.shrink2(vec2(12.0, 5.0));
        let painter = ui
            .painter()
            .with_clip_rect(inside.intersect(ui.clip_rect()));
        let write = |align: Align2, text: String, size: f32, color| {
            painter.text(
                align.pos_in_rect(&inside),
                align,
                text,
                FontId::proportional(size),
                color,
            );
        };
        match &self.summary {
            Ok(summary) => {
                write(Align2::LEFT_TOP, summary.title(library), 20.0, TEXT);
                write(Align2::RIGHT_TOP, clock(summary.seconds), 20.0, GOLD);
                write(Align2::LEFT_BOTTOM, summary.details(), 14.0, FAINT);
            }
            Err(fault) => {
                let name = self.path.file_name().unwrap_or_default();
                write(Align2::LEFT_TOP, name.to_string_lossy().into(), 20.0, TEXT);
                write(Align2::LEFT_BOTTOM, fault.clone(), 14.0, RED);
            }
        }
        let star = egui::Button::new("★").selected(self.shelf == Shelf::Starred);
        let is_starred = ui.add_visible(self.shelf != Shelf::Best, star).clicked();
        let is_deleted = ui.button(t("Delete")).clicked();
        [
            (row.clicked(), Choice::Watch),
            (is_starred, Choice::Star),
            (is_deleted, Choice::Delete),
        ]
        .into_iter()
        .find_map(|(is_chosen, choice)| is_chosen.then_some(choice))
    }
}

impl Summary {
    fn title(&self, library: &ModLibrary) -> String {
        let content = &library.content;
        let level = content.names.exact::<Level>(&self.first_level);
        let title = level.map_or("", |level| &content.levels[level].title);
        let title = lang::title_or(title, &self.first_level, &content.catalog);
        if self.levels > 1 {
            tf(
                "{1}, and {2} more",
                &[&title, &(self.levels - 1).to_string()],
            )
        } else {
            title
        }
    }

    fn details(&self) -> String {
        let mut names = self.players[..self.players.len().min(MAX_NAMES)].join(", ");
        if self.players.len() > MAX_NAMES {
            names = tf(
                "{1}, and {2} more",
                &[&names, &(self.players.len() - MAX_NAMES).to_string()],
            );
        }
        format!("{}  ·  {names}", age_of(self.date))
    }
}
