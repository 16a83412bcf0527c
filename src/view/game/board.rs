//! The scoreboard, and the end of a round.

use egui::{Align, Align2, Color32, Context, Layout, Rect, RichText, Ui};

use super::hud::{clock, overlay};
use crate::{
    view::{
        draw::Tint,
        lang::{self, t, tf},
        theme::{self, CYAN, FAINT, GOLD, RED, TEXT},
    },
    world::{Outcome, Seat, Winner, World, units::TICKS_PER_SECOND},
};

/// The outcome, if there is one, over the players by score. `own` are marked, and the round has taken `ticks`.
pub(super) fn show(egui: &Context, area: Rect, world: &World, own: &[Seat], ticks: u32) {
    const MOST_ROWS: usize = 16;
    let mode = &world.catalog.modes[world.scene.mode];
    let mut seats = world.seats.clone();
    seats.sort_by_key(|seat| {
        let player = &world.players[seat.index()];
        (!player.playing, player.team, -i64::from(player.score), -i64::from(player.lives))
    });
    let (title, color) = match world.outcome {
        Outcome::Running => (lang::phrase(&world.scene.title, &world.catalog), CYAN),
        Outcome::Won(Winner::Everyone) => (t("Level cleared!"), GOLD),
        Outcome::Won(Winner::Player(seat)) => {
            (tf("{1} wins!", &[&world.players[seat.index()].name]), Tint::from(world.color_of(seat)).into())
        }
        Outcome::Won(Winner::Team(team)) => match mode.teams.get(usize::from(team)) {
            Some(team) => {
                (tf("Team {1} wins!", &[&lang::phrase(&team.name, &world.catalog)]), Tint::from(team.color).into())
            }
            None => (String::new(), GOLD),
        },
        Outcome::Lost => (t("Game over"), RED),
        Outcome::Draw => (t("Draw"), TEXT),
    };
    overlay(egui, "board", area, Align2::CENTER_CENTER, egui::Vec2::ZERO, |ui| {
        theme::pane().show(ui, |ui| {
            ui.set_width(470.0);
            ui.vertical_centered(|ui| {
                ui.add(egui::Label::new(RichText::new(title).size(38.0).color(color)).wrap());
                let time =
                    format!("{}.{}", clock(ticks / TICKS_PER_SECOND), ticks % TICKS_PER_SECOND * 10 / TICKS_PER_SECOND);
                ui.label(RichText::new(tf("Time {1}", &[&time])).color(FAINT));
            });
            ui.add_space(8.0);
            let row = |ui: &mut Ui, name: RichText, cells: [Option<String>; 3], color: Color32| {
                ui.horizontal(|ui| {
                    ui.label(name);
                    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                        cells.into_iter().rev().flatten().for_each(|cell| {
                            _ = ui.add_sized([66.0, 22.0], egui::Label::new(RichText::new(cell).color(color)))
                        });
                    });
                });
            };
            row(
                ui,
                RichText::new(t("Player")).color(FAINT),
                [mode.shows_score.then(|| t("Score")), mode.shows_lives.then(|| t("Lives")), Some(t("Ping"))],
                FAINT,
            );
            // Each team has its share of the rows.
            let side = |seat: &Seat| (world.players[seat.index()].playing, world.players[seat.index()].team);
            let sides: Vec<&[Seat]> = seats.chunk_by(|a, b| side(a) == side(b)).collect();
            let share = if seats.len() > MOST_ROWS { MOST_ROWS.div_ceil(sides.len()) } else { MOST_ROWS };
            let ranked = sides.iter().flat_map(|side| side.iter().enumerate());
            for (_, seat) in ranked.filter(|(rank, seat)| *rank < share || own.contains(seat)) {
                let player = &world.players[seat.index()];
                let name = if player.playing {
                    theme::colored(&player.name, world.color_of(*seat))
                } else {
                    RichText::new(tf("{1} (watching)", &[&player.name])).color(FAINT)
                };
                let ping = if player.bot { t("bot") } else { player.ping.to_string() };
                let cells = [
                    mode.shows_score.then(|| player.score.to_string()),
                    mode.shows_lives.then(|| player.lives.to_string()),
                    Some(ping),
                ];
                row(
                    ui,
                    if own.contains(seat) { name.underline() } else { name },
                    cells,
                    if own.contains(seat) { GOLD } else { TEXT },
                );
            }
            if seats.len() > MOST_ROWS {
                theme::note(ui, &tf("{1} players in all", &[&seats.len().to_string()]));
            }
        });
    });
}
