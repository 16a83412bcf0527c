//! The scoreboard, and the end of a round.

use egui::{Align, Align2, Color32, Context, Layout, Rect, RichText, Ui};

use super::hud::{clock, overlay};
use crate::{
    frame::{Frame, Participant},
    net::text::clean,
    view::{
        draw::Tint,
        lang::{self, t, tf},
        progress::Achievement,
        theme::{self, CYAN, FAINT, GOLD, RED, TEXT},
    },
    world::{Column, Outcome, Results, Winner, units::TICKS_PER_SECOND},
};

const MAX_ROWS: usize = 16;
/// In points, without its frame and with it.
const INNER_WIDTH: f32 = 400.0;
pub(super) const WIDTH: f32 = INNER_WIDTH + 64.0;

/// In points.
const CELL_WIDTH: f32 = 62.0;
const NAME_WIDTH: f32 = 130.0;

struct Row {
    name: RichText,
    cells: Vec<String>,
    color: Color32,
}

pub struct Board<'a> {
    /// What the round has taken.
    pub ticks: u32,
    pub achievement: &'a Achievement,
    pub shows_ping: bool,
    /// It stays until the player dismisses it.
    pub waits: bool,
}

/// The outcome, if there is one, over the players by score.
pub fn show(egui: &Context, area: Rect, frame: &Frame, board: &Board) {
    let Board {
        ticks, achievement, ..
    } = *board;
    let results = frame.screens.results();
    let columns = columns(frame, &results, board.shows_ping);
    let tenths = ticks % TICKS_PER_SECOND * 10 / TICKS_PER_SECOND;
    let time = format!("{}.{tenths}", clock(ticks / TICKS_PER_SECOND));
    overlay(
        egui,
        "board",
        area,
        Align2::CENTER_CENTER,
        egui::Vec2::ZERO,
        |ui| {
            theme::pane().show(ui, |ui| {
                ui.set_width(INNER_WIDTH);
                ui.vertical_centered(|ui| {
                    ui.add(egui::Label::new(title(frame).size(38.0)).wrap());
                    ui.label(RichText::new(tf("Time {1}", &[&time])).color(FAINT));
                    if frame.outcome == Outcome::Won(Winner::EveryoneWithHelp)
                        && frame.catalog.medals_of(frame.scene.level).is_some()
                    {
                        theme::note(ui, &t("A win with help earns no medal."));
                    }
                    show_achievement(ui, achievement, frame, ticks);
                });
                ui.add_space(8.0);
                Row::heading(&columns, frame).show(ui);
                for participant in listed_players(frame) {
                    Row::of(participant, &columns).show(ui);
                }
                if frame.players.len() > MAX_ROWS {
                    theme::note(
                        ui,
                        &tf("{1} players in all", &[&frame.players.len().to_string()]),
                    );
                }
                show_awards(ui, frame, &results);
                if board.waits {
                    ui.vertical_centered(|ui| ui.colored_label(CYAN, t("Fire to go on")));
                }
            });
        },
    );
}

fn show_achievement(ui: &mut Ui, achievement: &Achievement, frame: &Frame, ticks: u32) {
    /// In points.
    const MEDAL_RADIUS: f32 = 26.0;
    const POP_SECONDS: f32 = 0.35;
    let in_seconds = |ticks: u32| ticks as f32 / TICKS_PER_SECOND as f32;
    let shown_for = in_seconds(frame.age.saturating_sub(ticks));
    if let Some(medal) = achievement.medal {
        let (_, rect) = ui.allocate_space(egui::Vec2::splat(2.7 * MEDAL_RADIUS));
        let grown = egui::emath::easing::back_out((shown_for / POP_SECONDS).min(1.0));
        medal.paint(
            ui.painter(),
            rect.center_bottom() - egui::vec2(0.0, MEDAL_RADIUS),
            MEDAL_RADIUS * grown,
        );
        ui.label(RichText::new(medal.title()).size(24.0).color(medal.color()));
    }
    if let Some(old) = achievement.beaten_record {
        let glint = GOLD.lerp_to_gamma(Color32::WHITE, (shown_for * 5.0).sin().abs());
        let gain = format!("{:.2}", in_seconds(old - ticks));
        ui.label(
            RichText::new(tf("New record, by {1} s!", &[&gain]))
                .size(28.0)
                .color(glint),
        );
    }
    if let Some((medal, seconds)) = achievement.next_medal {
        theme::note(
            ui,
            &tf("{1} within {2} s", &[&medal.title(), &seconds.to_string()]),
        );
    }
    for title in &achievement.unlocked {
        ui.colored_label(
            CYAN,
            tf("Unlocked: {1}", &[&lang::phrase(title, frame.catalog)]),
        );
    }
}

fn title(frame: &Frame) -> RichText {
    let colored = |text: String, color: Color32| RichText::new(text).color(color);
    match frame.outcome {
        Outcome::Running => colored(lang::phrase(&frame.scene.title, frame.catalog), CYAN),
        Outcome::Won(Winner::Player(seat)) if let Some(winner) = frame.participant(seat) => {
            colored(
                tf("{1} wins!", &[&winner.player.name]),
                Tint::from(winner.color).into(),
            )
        }
        Outcome::Won(Winner::Team(team))
            if let Some(team) = frame.mode().teams.get(usize::from(team)) =>
        {
            let name = lang::phrase(&team.name, frame.catalog);
            colored(
                tf("Team {1} wins!", &[&name]),
                Tint::from(team.color).into(),
            )
        }
        Outcome::Won(Winner::Everyone | Winner::EveryoneWithHelp) => {
            colored(t("Level cleared!"), GOLD)
        }
        // That includes a win by someone who has left since.
        Outcome::Won(_) | Outcome::Lost => colored(t("Game over"), RED),
        Outcome::Draw => colored(t("Draw"), TEXT),
    }
}

/// By team and then by score, with the spectators last. In a crowd, each team has its share of the rows, and local
/// players are always there.
fn listed_players<'a>(frame: &'a Frame) -> Vec<&'a Participant<'a>> {
    let side = |participant: &Participant| (!participant.player.playing, participant.player.team);
    let mut ranked: Vec<&Participant> = frame.players.iter().collect();
    ranked.sort_by_key(|participant| {
        let player = participant.player;
        (
            side(participant),
            std::cmp::Reverse((player.score, player.lives)),
        )
    });
    if ranked.len() <= MAX_ROWS {
        return ranked;
    }
    let sides: Vec<&[&Participant]> = ranked.chunk_by(|a, b| side(a) == side(b)).collect();
    let rows_each = MAX_ROWS.div_ceil(sides.len());
    let all = sides.iter().flat_map(|side| side.iter().enumerate());
    all.filter(|(rank, participant)| *rank < rows_each || participant.is_local)
        .map(|(_, participant)| *participant)
        .collect()
}

fn show_awards(ui: &mut Ui, frame: &Frame, results: &Results) {
    for award in results.awards.iter().take(Results::MAX_AWARDS) {
        if let Some(winner) = frame
            .players
            .iter()
            .find(|one| one.player.id == award.player)
        {
            ui.horizontal(|ui| {
                ui.colored_label(
                    GOLD,
                    format!("★ {}", lang::text(&award.title, frame.catalog)),
                );
                ui.label(theme::colored(&winner.player.name, winner.color));
            });
        }
    }
}

enum BoardColumn<'a> {
    Score,
    Lives,
    Scripts(&'a Column),
    Ping,
}

fn columns<'a>(frame: &Frame, results: &'a Results, shows_ping: bool) -> Vec<BoardColumn<'a>> {
    let mut columns = Vec::new();
    columns.extend(frame.mode().shows_score.then_some(BoardColumn::Score));
    columns.extend(frame.mode().shows_lives.then_some(BoardColumn::Lives));
    columns.extend(
        results
            .columns
            .iter()
            .take(Results::MAX_COLUMNS)
            .map(BoardColumn::Scripts),
    );
    columns.extend(shows_ping.then_some(BoardColumn::Ping));
    columns
}

impl Row {
    fn heading(columns: &[BoardColumn], frame: &Frame) -> Self {
        let title = |column: &BoardColumn| match column {
            BoardColumn::Score => t("Score"),
            BoardColumn::Lives => t("Lives"),
            BoardColumn::Scripts(column) => lang::text(&column.title, frame.catalog),
            BoardColumn::Ping => t("Ping"),
        };
        Self {
            name: RichText::new(t("Player")).color(FAINT),
            cells: columns.iter().map(title).collect(),
            color: FAINT,
        }
    }

    fn of(participant: &Participant, columns: &[BoardColumn]) -> Self {
        let player = participant.player;
        let name = if player.playing {
            theme::colored(&player.name, participant.color)
        } else {
            RichText::new(tf("{1} (watching)", &[&player.name])).color(FAINT)
        };
        let cell = |column: &BoardColumn| match column {
            BoardColumn::Score => player.score.to_string(),
            BoardColumn::Lives => player.lives.to_string(),
            BoardColumn::Scripts(column) => {
                let own = column.cells.iter().find(|(id, _)| *id == player.id);
                own.map(|(_, text)| clean(text, Results::MAX_CELL))
                    .unwrap_or_default()
            }
            BoardColumn::Ping if player.bot => t("bot"),
            BoardColumn::Ping => player.ping.to_string(),
        };
        Self {
            name: if participant.is_local {
                name.underline()
            } else {
                name
            },
            cells: columns.iter().map(cell).collect(),
            color: if participant.is_local { GOLD } else { TEXT },
        }
    }

    /// The more cells there are, the smaller.
    fn show(self, ui: &mut Ui) {
        let width = CELL_WIDTH.min((INNER_WIDTH - NAME_WIDTH) / self.cells.len().max(1) as f32);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for text in self.cells.into_iter().rev() {
                let is_long = text.chars().count() > 5;
                let size = if is_long {
                    width / 4.4
                } else {
                    18.0_f32.min(width / 3.0)
                };
                let label = egui::Label::new(RichText::new(text).size(size).color(self.color));
                ui.add_sized([width, 22.0], label.truncate());
            }
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                ui.add(egui::Label::new(self.name).truncate())
            });
        });
    }
}
