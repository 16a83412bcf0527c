//! The scoreboard, and the end of a round.

use egui::{Align, Align2, Color32, Context, Layout, Rect, RichText, Ui};

use super::hud::{clock, overlay};
use crate::{
    frame::{Frame, Participant},
    view::{
        draw::Tint,
        lang::{self, t, tf},
        progress::Achievement,
        theme::{self, CYAN, FAINT, GOLD, RED, TEXT},
    },
    world::{Outcome, Winner, units::TICKS_PER_SECOND},
};

const MAX_ROWS: usize = 16;
/// In points, without its frame and with it.
const INNER_WIDTH: f32 = 400.0;
pub(super) const WIDTH: f32 = INNER_WIDTH + 64.0;

struct Row {
    name: RichText,
    score: String,
    lives: String,
    ping: String,
    color: Color32,
}

/// The outcome, if there is one, over the players by score. The round has taken `ticks`.
pub fn show(egui: &Context, area: Rect, frame: &Frame, ticks: u32, achievement: &Achievement) {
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
                Row::heading().show(ui, frame);
                for participant in listed_players(frame) {
                    Row::of(participant).show(ui, frame);
                }
                if frame.players.len() > MAX_ROWS {
                    theme::note(
                        ui,
                        &tf("{1} players in all", &[&frame.players.len().to_string()]),
                    );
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

impl Row {
    fn heading() -> Self {
        Self {
            name: RichText::new(t("Player")).color(FAINT),
            score: t("Score"),
            lives: t("Lives"),
            ping: t("Ping"),
            color: FAINT,
        }
    }

    fn of(participant: &Participant) -> Self {
        let player = participant.player;
        let name = if player.playing {
            theme::colored(&player.name, participant.color)
        } else {
            RichText::new(tf("{1} (watching)", &[&player.name])).color(FAINT)
        };
        Self {
            name: if participant.is_local {
                name.underline()
            } else {
                name
            },
            score: player.score.to_string(),
            lives: player.lives.to_string(),
            ping: if player.bot {
                t("bot")
            } else {
                player.ping.to_string()
            },
            color: if participant.is_local { GOLD } else { TEXT },
        }
    }

    fn show(self, ui: &mut Ui, frame: &Frame) {
        let cell = |ui: &mut Ui, text: String| {
            ui.add_sized(
                [66.0, 22.0],
                egui::Label::new(RichText::new(text).color(self.color)),
            );
        };
        ui.horizontal(|ui| {
            ui.label(self.name);
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                cell(ui, self.ping);
                if frame.mode().shows_lives {
                    cell(ui, self.lives);
                }
                if frame.mode().shows_score {
                    cell(ui, self.score);
                }
            });
        });
    }
}
