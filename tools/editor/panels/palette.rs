//! The left panel: tools, teams, tiles and bichos.

use std::collections::BTreeSet;

use bicho::{
    content::{Bicho, Color, Id, Named, Picture, Tile},
    view::{
        draw::{Atlas, Tint},
        lang::t,
        theme,
    },
};
use egui::{Rect, RichText, Sense, Ui, vec2};

use crate::{
    arena::{Arena, TOOLS, Tool},
    work::Work,
};

/// A tile or a bicho that can be chosen.
struct Swatch {
    /// As the level would write it.
    id: String,
    sprite: Option<Picture>,
    /// Shown if there is no sprite.
    color: Color,
}

pub fn show(ui: &mut Ui, arena: &mut Arena, work: &Work, atlas: &Atlas) {
    show_tools(ui, arena);
    show_teams(ui, arena, work);
    ui.add_space(6.0);
    ui.add(egui::TextEdit::singleline(&mut arena.search).hint_text(t("Search the palette")));
    let search = arena.search.trim().to_lowercase();
    let catalog = &work.content.catalog;

    let levels = &work.content.levels.all;
    let legends = levels
        .iter()
        .flat_map(|level| &level.tiles)
        .flat_map(|map| map.legend.values());
    let used_tiles: Vec<_> = legends.copied().collect();
    let spawns = levels.iter().flat_map(|level| &level.spawns);
    let used_bichos: Vec<_> = spawns.map(|spawn| spawn.bicho).collect();

    let tiles = swatches(work, &used_tiles, |id: Id<Tile>| {
        let tile = &catalog.tiles[id];
        // An outlined tile is drawn without its sprite.
        Swatch {
            id: work.spell(id),
            sprite: tile.sprite.filter(|_| tile.outline.is_none()),
            color: tile.outline.unwrap_or(tile.color),
        }
    });
    let picked_tile = show_swatches(ui, &t("Tiles"), &tiles, &mut arena.tile, &search, atlas);
    if picked_tile && !matches!(arena.tool, Tool::Rectangle | Tool::Fill) {
        arena.tool = Tool::Brush;
    }

    let bichos = swatches(work, &used_bichos, |id: Id<Bicho>| Swatch {
        id: work.spell(id),
        sprite: catalog.bichos[id].sprite,
        color: catalog.bichos[id].color,
    });
    let picked_bicho = show_swatches(ui, &t("Bichos"), &bichos, &mut arena.bicho, &search, atlas);
    if picked_bicho && arena.tool != Tool::Group {
        arena.tool = Tool::Bicho;
    }
}

fn show_tools(ui: &mut Ui, arena: &mut Arena) {
    theme::section(ui, &t("Tools"));
    egui::Grid::new("tools").spacing([4.0, 4.0]).show(ui, |ui| {
        for row in TOOLS.chunks(2) {
            for info in row {
                let button = egui::Button::new(RichText::new(t(info.label)).size(16.0))
                    .selected(arena.tool == info.tool);
                let help = format!("{} ({})", t(info.help), info.key.name());
                if ui
                    .add_sized([106.0, 28.0], button)
                    .on_hover_text(help)
                    .clicked()
                {
                    arena.tool = info.tool;
                }
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut arena.snap, t("Grid"))
            .on_hover_text(t("Shows the grid, and snaps to half of it."));
        ui.add(
            egui::DragValue::new(&mut arena.grid)
                .range(4..=256)
                .suffix(" px"),
        )
        .on_hover_text(t("Also the size of a new map's tiles."));
    });
    ui.checkbox(&mut arena.paths, t("Paths"))
        .on_hover_text(t("Draws the next four seconds of each path."));
}

/// A button for the starts of each team of any mode.
fn show_teams(ui: &mut Ui, arena: &mut Arena, work: &Work) {
    theme::section(ui, &t("Starts"));
    let mut teams = BTreeSet::from([None]);
    for mode in &work.content.catalog.modes.all {
        teams.extend(mode.teams.iter().map(|team| Some(team.name.clone())));
    }
    ui.horizontal_wrapped(|ui| {
        for team in teams {
            let label = team.as_deref().map_or_else(|| t("anyone"), t);
            if ui
                .selectable_label(arena.tool == Tool::Start && arena.team == team, label)
                .clicked()
            {
                arena.tool = Tool::Start;
                arena.team = team;
            }
        }
    });
}

/// Within each mod, those that its levels use most come first, which leaves the parts of bosses for last.
fn swatches<T: Named>(
    work: &Work,
    uses: &[Id<T>],
    swatch: impl Fn(Id<T>) -> Swatch,
) -> Vec<Swatch> {
    let content = &work.content;
    let mut ids = work.ids();
    ids.sort_by_cached_key(|id| {
        let count = uses.iter().filter(|used| *used == id).count();
        (content.logic(*id).owner.0, std::cmp::Reverse(count))
    });
    ids.into_iter().map(swatch).collect()
}

/// Returns whether one was clicked.
fn show_swatches(
    ui: &mut Ui,
    title: &str,
    swatches: &[Swatch],
    choice: &mut String,
    search: &str,
    atlas: &Atlas,
) -> bool {
    if !swatches.iter().any(|swatch| swatch.id == *choice) {
        *choice = swatches
            .first()
            .map(|swatch| swatch.id.clone())
            .unwrap_or_default();
    }
    theme::section(ui, &format!("{title}: {choice}"));
    let mut was_clicked = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for swatch in swatches.iter().filter(|swatch| swatch.id.contains(search)) {
            let response = ui.allocate_response(vec2(40.0, 40.0), Sense::CLICK);
            theme::paint_frame(ui, &response, swatch.id == *choice);
            if swatch.sprite.is_some() {
                let image = atlas.image(swatch.sprite, 36.0);
                image.paint_at(
                    ui,
                    Rect::from_center_size(
                        response.rect.center(),
                        image.size().unwrap_or_default(),
                    ),
                );
            } else {
                ui.painter()
                    .rect_filled(response.rect.shrink(8.0), 2, Tint::from(swatch.color));
            }
            if response.on_hover_text(&swatch.id).clicked() {
                choice.clone_from(&swatch.id);
                was_clicked = true;
            }
        }
    });
    was_clicked
}
