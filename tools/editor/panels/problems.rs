//! The list of what is wrong with the level, and of what may be.

use bicho::view::{
    lang::t,
    theme::{self, GOLD, RED},
};
use egui::{Color32, RichText, Ui};

use crate::{
    analysis::Findings,
    model::edits::{Item, ItemSet},
    work::Work,
};

const MAX_SHOWN: usize = 100;

struct Row {
    text: String,
    cause: Option<Item>,
    /// Red if it keeps the level from loading.
    color: Color32,
}

fn rows(work: &Work, findings: &Findings) -> Vec<Row> {
    let mut rows = Vec::new();
    for problem in &work.parsed.problems {
        rows.push(Row {
            text: problem.text.replace('\n', ": "),
            cause: problem.item,
            color: RED,
        });
    }
    // The full check repeats the level's own problems, so it is shown only once those are mended.
    if rows.is_empty() {
        for problem in &findings.problems {
            rows.push(Row {
                text: problem.brief(),
                cause: None,
                color: RED,
            });
        }
    }
    for item in work.walled_in().take(MAX_SHOWN) {
        rows.push(Row {
            text: t("This starts inside a wall."),
            cause: Some(item),
            color: GOLD,
        });
    }
    if findings.wins_itself {
        let text =
            t("The level is won at once, with nothing done. Does it have what its goal asks for?");
        rows.push(Row {
            text,
            cause: None,
            color: GOLD,
        });
    }
    rows.truncate(MAX_SHOWN);
    rows
}

/// Returns what to select, if a problem was clicked.
pub fn show(ui: &mut Ui, work: &Work, findings: &Findings) -> Option<ItemSet> {
    let rows = rows(work, findings);
    if rows.is_empty() {
        return None;
    }
    theme::section(ui, &t("Problems"));
    let mut selection = None;
    egui::ScrollArea::vertical()
        .id_salt("problems")
        .max_height(170.0)
        .show(ui, |ui| {
            for row in rows {
                let button =
                    egui::Button::new(RichText::new(row.text).size(15.0).color(row.color)).wrap();
                if ui
                    .add(button)
                    .on_hover_text(t("Selects its cause"))
                    .clicked()
                {
                    selection = Some(row.cause.into_iter().collect());
                }
            }
        });
    selection
}
