//! The left panel: tools, teams, tiles and bichos.

use bicho::{
    content::{Bicho, Picture, Tile},
    view::{
        draw::Tint,
        lang::t,
        theme::{self},
    },
};
use egui::{Rect, RichText, Sense, Ui, vec2};

use crate::{app::Editor, arena::Tool};

impl Editor {
    pub fn palette(&mut self, ui: &mut Ui) {
        let (arena, work, atlas) = (&mut self.arena, &self.work, &self.kit.canvas.atlas);
        let (catalog, names) = (&work.content.catalog, &work.content.names);
        theme::section(ui, &t("Tools"));
        egui::Grid::new("tools").spacing([4.0, 4.0]).show(ui, |ui| {
            for (index, (tool, label, key, help)) in Tool::ALL.into_iter().enumerate() {
                let button = ui.add_sized(
                    [106.0, 28.0],
                    egui::Button::new(RichText::new(t(label)).size(16.0)).selected(arena.tool == tool),
                );
                arena.tool = if button.on_hover_text(format!("{} ({})", t(help), key.name())).clicked() {
                    tool
                } else {
                    arena.tool
                };
                (index % 2 == 1).then(|| ui.end_row());
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut arena.snap, t("Grid")).on_hover_text(t("Shows the grid, and snaps to half of it."));
            ui.add(egui::DragValue::new(&mut arena.grid).range(4..=256).suffix(" px"))
                .on_hover_text(t("Also the size of a new map's tiles."));
        });
        ui.checkbox(&mut arena.paths, t("Paths")).on_hover_text(t("Draws the next four seconds of each path."));
        theme::section(ui, &t("Starts"));
        ui.horizontal_wrapped(|ui| {
            let mut teams: Vec<Option<String>> = catalog
                .modes
                .all
                .iter()
                .flat_map(|mode| &mode.teams)
                .map(|team| Some(team.name.clone()))
                .chain([None])
                .collect();
            teams.sort();
            teams.dedup();
            for team in teams {
                if ui
                    .selectable_label(
                        arena.tool == Tool::Start && arena.team == team,
                        team.as_deref().map_or_else(|| t("anyone"), t),
                    )
                    .clicked()
                {
                    (arena.tool, arena.team) = (Tool::Start, team);
                }
            }
        });
        // The stock game's come first.
        let mut bichos: Vec<_> = names
            .ids::<Bicho>()
            .map(|id| {
                (work.content.logic(id).owner.0, work.spell(id), catalog.bichos[id].sprite, catalog.bichos[id].color)
            })
            .collect();
        let mut tiles: Vec<_> = names
            .ids::<Tile>()
            .map(|id| {
                (
                    work.content.logic(id).owner.0,
                    work.spell(id),
                    catalog.tiles[id].sprite.filter(|_| catalog.tiles[id].outline.is_none()),
                    catalog.tiles[id].outline.unwrap_or(catalog.tiles[id].color),
                )
            })
            .collect();
        ui.add_space(6.0);
        ui.add(egui::TextEdit::singleline(&mut arena.search).hint_text(t("Search the palette")));
        let search = arena.search.trim().to_lowercase();
        for (title, entries, choice, tools) in [
            (t("Tiles"), &mut tiles, &mut arena.tile, &[Tool::Brush, Tool::Rectangle, Tool::Fill][..]),
            (t("Bichos"), &mut bichos, &mut arena.bicho, &[Tool::Bicho, Tool::Group]),
        ] {
            entries.sort_by_key(|(owner, ..)| *owner);
            if !entries.iter().any(|(_, id, ..)| id == choice) {
                *choice = entries.first().map(|(_, id, ..)| id.clone()).unwrap_or_default();
            }
            theme::section(ui, &format!("{title}: {choice}"));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                for (_, id, sprite, color) in entries.iter().filter(|(_, id, ..)| id.contains(&search)) {
                    let (response, sprite): (_, Option<Picture>) =
                        (ui.allocate_response(vec2(40.0, 40.0), Sense::CLICK), *sprite);
                    theme::paint_frame(ui, &response, id == choice);
                    match sprite.map(|_| atlas.image(sprite, 36.0)) {
                        Some(image) => image.paint_at(
                            ui,
                            Rect::from_center_size(response.rect.center(), image.size().unwrap_or_default()),
                        ),
                        None => _ = ui.painter().rect_filled(response.rect.shrink(8.0), 2, Tint::from(*color)),
                    }
                    if response.on_hover_text(id).clicked() {
                        (*choice, arena.tool) =
                            (id.clone(), if tools.contains(&arena.tool) { arena.tool } else { tools[0] });
                    }
                }
            });
        }
    }
}
