//! What surrounds the arena: menus, tools and palette, the timeline, and the problems.

use bicho::{
    content::{Bicho, Picture, Tile},
    view::{
        draw::Tint,
        lang::{key, t, tf},
        theme::{self, GOLD, RED},
    },
};
use egui::{Color32, Panel, Rect, RichText, Sense, Ui, vec2};

use crate::{
    analysis::Trial,
    app::{Command, Editor},
    arena::Tool,
    forms,
    model::preview::Preview,
};

impl Editor {
    pub fn bars(&mut self, ui: &mut Ui) {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (vec2(6.0, 6.0), vec2(9.0, 3.0));
        Panel::top("menus").show(ui, |ui| self.menus(ui));
        Panel::left("palette")
            .resizable(false)
            .exact_size(236.0)
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.palette(ui)));
        Panel::right("forms").resizable(false).exact_size(350.0).show(ui, |ui| {
            self.problems(ui);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| forms::show(ui, &mut self.work));
        });
        Panel::bottom("timeline").show(ui, |ui| self.timeline(ui));
    }

    fn menus(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        egui::MenuBar::new().ui(ui, |ui| {
            for menu in [key("File"), key("Edit"), key("Play")] {
                ui.menu_button(format!(" {} ", t(menu)), |ui| {
                    for (_, label, command, modifiers, letter) in
                        Command::ALL.into_iter().filter(|(own, ..)| *own == menu)
                    {
                        let keys = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, letter));
                        chosen = ui
                            .add(egui::Button::new(t(label)).shortcut_text(keys))
                            .clicked()
                            .then_some(command)
                            .or(chosen.take());
                    }
                });
            }
            ui.separator();
            if ui
                .button(RichText::new(format!("▶ {} (F5)", t("Playtest"))).color(GOLD))
                .on_hover_text(t("Plays the level as it is now. Esc comes back."))
                .clicked()
            {
                chosen = Some(Command::Playtest);
            }
            let label = |bots: Option<u32>| {
                bots.map_or_else(|| t("the mode's usual bots"), |bots| tf("{1} bots", &[&bots.to_string()]))
            };
            egui::ComboBox::from_id_salt("bots").selected_text(label(self.bots)).show_ui(ui, |ui| {
                [None]
                    .into_iter()
                    .chain([0, 1, 2, 3, 7, 15].map(Some))
                    .for_each(|bots| _ = ui.selectable_value(&mut self.bots, bots, label(bots)));
            });
            ui.separator();
            theme::note(ui, &self.status);
        });
        chosen.into_iter().for_each(|command| self.run(command, &ui.ctx().clone()));
    }

    fn palette(&mut self, ui: &mut Ui) {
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

    fn timeline(&mut self, ui: &mut Ui) {
        let (work, arena) = (&mut self.work, &mut self.arena);
        ui.add_space(4.0);
        let track = ui
            .allocate_response(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG)
            .on_hover_text(t("Drag to see the future. Green marks a winning shot."));
        let (rect, painter) = (track.rect, ui.painter());
        let x = |tick: u32| rect.left() + rect.width() * tick.min(Preview::SPAN) as f32 / Preview::SPAN as f32;
        painter.rect_filled(rect, 4, Color32::from_rgb(26, 28, 70));
        for opening in &self.findings.openings {
            painter.rect_filled(
                Rect::from_x_y_ranges(x(opening.first.0)..=x(opening.last.0) + 2.0, rect.y_range()),
                0,
                Color32::from_rgb(40, 170, 90),
            );
        }
        for second in (0..Preview::SPAN / 60).step_by(2) {
            painter.text(
                egui::pos2(x(second * 60), rect.bottom()),
                egui::Align2::LEFT_BOTTOM,
                format!("|{second}"),
                egui::FontId::proportional(13.0),
                theme::FAINT,
            );
        }
        painter.vline(x(work.tick), rect.y_range(), (3.0, GOLD));
        if let Some(at) = track.interact_pointer_pos() {
            (work.tick, arena.playing) = (
                ((at.x - rect.left()) / rect.width() * Preview::SPAN as f32).clamp(0.0, Preview::SPAN as f32) as u32,
                false,
            );
        }
        let mut solve = false;
        ui.horizontal_wrapped(|ui| {
            work.tick =
                if ui.button("⏮").on_hover_text(t("Back to the start (Home)")).clicked() { 0 } else { work.tick };
            arena.playing ^= ui
                .button(if arena.playing { "⏸" } else { "▶" })
                .on_hover_text(t("Runs the timeline (Space)"))
                .clicked();
            ui.add(
                egui::DragValue::new(&mut work.tick)
                    .range(0..=Preview::SPAN)
                    .custom_formatter(|tick, _| format!("{:.2} s", tick / 60.0))
                    .custom_parser(|text| {
                        text.trim_end_matches(['s', ' ']).parse::<f64>().ok().map(|seconds| seconds * 60.0)
                    }),
            );
            ui.separator();
            if ui
                .button(t("Repeat every"))
                .on_hover_text(t(
                    "Snaps the speeds of the selected bichos, or of all, so that their pattern comes round again.",
                ))
                .clicked()
            {
                work.selection.is_empty().then(|| work.select_all());
                work.apply(&work.preview.repeat_every(&work.chosen(), arena.period));
            }
            ui.add(egui::DragValue::new(&mut arena.period).range(2..=60).suffix(" s"));
            ui.separator();
            solve =
                ui.button(t("Can it be won?")).on_hover_text(t("Bots try several seeds in the background.")).clicked();
            match self.trial.as_ref().map(|(trial, _)| trial.state()) {
                Some((_, Some(verdict))) => _ = ui.label(verdict),
                Some((share, None)) => _ = ui.add(egui::ProgressBar::new(share).desired_width(160.0)),
                None => {}
            }
        });
        if solve {
            self.trial = Some((Trial::start(self.kit.shelf.clone(), self.recipe()), self.work.document.version));
        }
    }

    fn problems(&mut self, ui: &mut Ui) {
        let own = self.work.reading.problems.iter().map(|problem| (problem.text.replace('\n', ": "), problem.item));
        // The full check repeats the level's own problems, so it is shown only once those are mended.
        let others = self
            .findings
            .problems
            .iter()
            .filter(|_| self.work.reading.problems.is_empty())
            .map(|problem| (problem.brief(), None));
        // These do not keep the level from loading.
        let walled = self.work.walled_in().map(|item| (t("This starts inside a wall."), Some(item)));
        let idle = self
            .findings
            .wins_itself
            .then(|| (t("The level is won at once, with nothing done. Does it have what its goal asks for?"), None));
        let doubts = walled.chain(idle).map(|doubt| (doubt, GOLD));
        let problems: Vec<_> = own.chain(others).map(|problem| (problem, RED)).chain(doubts).take(100).collect();
        if problems.is_empty() {
            return;
        }
        theme::section(ui, &t("Problems"));
        egui::ScrollArea::vertical().id_salt("problems").max_height(170.0).show(ui, |ui| {
            for ((text, item), color) in problems {
                if ui
                    .add(egui::Button::new(RichText::new(text).size(15.0).color(color)).wrap())
                    .on_hover_text(t("Selects its cause"))
                    .clicked()
                {
                    (self.work.selection, self.arena.tool) = (item.into_iter().collect(), Tool::Select);
                }
            }
        });
    }
}
