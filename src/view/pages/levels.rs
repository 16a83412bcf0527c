//! The level picker: the campaigns, then every other level, with thumbnails and best times.

use std::collections::BTreeMap;

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use rand::SeedableRng;

use crate::{
    content::{Campaign, Content, Id, Level, Picture},
    runtime::{Hosting, Recipe},
    server::Config,
    view::{
        Kit, Launch, Library,
        draw::Tint,
        lang::{self, t},
        theme::{self, FAINT, GOLD, TEXT},
    },
    world::{Scene, Stage, Tick, World, units},
};

/// Part of a thumbnail, in shares of the arena.
struct Patch {
    rect: Rect,
    color: Color32,
    /// A stock sprite to draw in place of the colour.
    sprite: Option<Picture>,
}

#[derive(Default)]
pub struct Levels {
    thumbnails: BTreeMap<u16, Vec<Patch>>,
}

impl Levels {
    pub(super) fn show(&mut self, ui: &mut Ui, kit: &Kit, library: &Library) -> Option<Launch> {
        let (content, catalog, mut chosen) = (&library.content, &library.content.catalog, None);
        for (name, _) in library.mods.iter().filter(|(_, (_, problems))| problems.is_some()) {
            ui.colored_label(
                theme::RED,
                lang::tf("The mod {1} does not load, so its levels are missing. The Mods screen says why.", &[name]),
            );
        }
        let mut campaigns: Vec<_> = content.names.ids().collect();
        campaigns.sort_by_key(|campaign: &Id<Campaign>| content.logic(*campaign).owner.0);
        for (number, campaign) in campaigns.into_iter().map(|campaign| &catalog.campaigns[campaign]).enumerate() {
            theme::section(ui, &lang::phrase(&campaign.title, catalog));
            let furthest = campaign
                .levels
                .iter()
                .rposition(|level| kit.progress.reached.contains(content.names.name(*level)))
                .unwrap_or(0);
            ui.horizontal_wrapped(|ui| {
                for (index, level) in campaign.levels.iter().enumerate() {
                    let card = self.card(ui, kit, content, *level, Some(index + 1), index <= furthest);
                    let card = if number == 0 && index == furthest { theme::first(card) } else { card };
                    chosen = card.clicked().then_some(*level).or(chosen);
                }
            });
        }
        let listed = |level: &Id<Level>| {
            let backstage = content.levels[*level].tags.iter().any(|tag| tag == "menu" || tag == "lobby");
            !backstage && !catalog.campaigns.all.iter().any(|campaign| campaign.levels.contains(level))
        };
        // The user's own levels come before the bundled ones.
        let mut mods: Vec<_> = content.mods.iter().enumerate().collect();
        mods.sort_by_key(|(index, loaded)| {
            *index == 0 || library.mods.get(&loaded.manifest.name).is_some_and(|(shelved, _)| shelved.bundled)
        });
        for (owner, loaded) in mods {
            let mut levels: Vec<Id<Level>> =
                content.names.ids().filter(|level| content.logic(*level).owner.0 == owner && listed(level)).collect();
            levels.sort_by_key(|level| {
                (content.levels[*level].mode.map(|mode| mode.0), content.levels[*level].players.0.0)
            });
            let title = Some(&loaded.manifest.title).filter(|title| !title.is_empty()).unwrap_or(&loaded.manifest.name);
            if !levels.is_empty() {
                let has_campaign =
                    content.names.ids::<Campaign>().any(|campaign| content.logic(campaign).owner.0 == owner);
                let title = lang::phrase(title, catalog);
                theme::section(
                    ui,
                    &if owner == 0 {
                        t("More to play")
                    } else if has_campaign {
                        lang::tf("More of {1}", &[&title])
                    } else {
                        title
                    },
                );
                ui.horizontal_wrapped(|ui| {
                    levels.into_iter().for_each(|level| {
                        chosen = self.card(ui, kit, content, level, None, true).clicked().then_some(level).or(chosen)
                    })
                });
            }
        }
        let config = Config { start: Some(content.names.name(chosen?).to_owned()), ..Config::default() };
        Some(Launch::Host(
            Box::new(Hosting { recipe: Recipe { config, alone: Some(1), ..Recipe::default() }, ..Hosting::default() }),
            false,
        ))
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        kit: &Kit,
        content: &Content,
        id: Id<Level>,
        number: Option<usize>,
        open: bool,
    ) -> egui::Response {
        let response = ui.allocate_response(vec2(174.0, 170.0), if open { Sense::click() } else { Sense::hover() });
        if !ui.is_rect_visible(response.rect) {
            return response;
        }
        let (level, picture) =
            (&content.levels[id], Rect::from_min_size(response.rect.min + vec2(7.0, 7.0), vec2(160.0, 120.0)));
        theme::paint_frame(ui, &response, false);
        let (painter, mut fade) =
            (ui.painter().with_clip_rect(response.rect.shrink(5.0).intersect(ui.clip_rect())), egui::Mesh::default());
        for (corner, color) in [
            (picture.left_top(), level.background.0),
            (picture.right_top(), level.background.0),
            (picture.left_bottom(), level.background.1),
            (picture.right_bottom(), level.background.1),
        ] {
            fade.colored_vertex(corner, Tint::from(color).into());
        }
        fade.indices = vec![0, 1, 2, 1, 2, 3];
        painter.add(fade);
        for patch in self.thumbnails.entry(id.0).or_insert_with(|| thumbnail(content, level, &kit.stock)) {
            let rect = Rect::from_min_size(
                picture.min + patch.rect.min.to_vec2() * picture.size(),
                patch.rect.size() * picture.size(),
            );
            match patch.sprite {
                Some(sprite) => kit.canvas.atlas.image(Some(sprite), 1.0).paint_at(
                    ui,
                    Rect::from_center_size(rect.center(), egui::Vec2::splat(rect.width().max(3.0) * 2.2)),
                ),
                None => _ = painter.rect_filled(rect.expand(0.25), 0, patch.color),
            }
        }
        if !open {
            painter.rect_filled(picture, 0, Color32::from_black_alpha(215));
            theme::lock(&painter, picture.center());
        }
        let title = lang::phrase(&level.title, &content.catalog);
        let title = number.map_or(title.clone(), |number| format!("{number}. {title}"));
        painter.text(
            picture.center_bottom() + vec2(0.0, 3.0),
            Align2::CENTER_TOP,
            title,
            FontId::proportional(16.0),
            if open { TEXT } else { FAINT },
        );
        let best =
            kit.progress.best.get(content.names.name(id)).map(|ticks| {
                lang::tf("Best {1} s", &[&format!("{:.1}", *ticks as f32 / units::TICKS_PER_SECOND as f32)])
            });
        let mode = level
            .mode
            .filter(|_| number.is_none())
            .map(|mode| lang::phrase(&content.catalog.modes[mode].title, &content.catalog));
        let (footnote, color) = best.map_or((mode.unwrap_or_default(), FAINT), |best| (best, GOLD));
        painter.text(
            picture.center_bottom() + vec2(0.0, 22.0),
            Align2::CENTER_TOP,
            footnote,
            FontId::proportional(13.0),
            color,
        );
        response
    }
}

/// A level's walls and first bichos.
fn thumbnail(content: &Content, level: &Level, stock: &Content) -> Vec<Patch> {
    let mut world = World::new(content.catalog.clone(), Tick(0));
    world.begin(Scene::of(level), Stage::of(level, &content.catalog));
    world.populate(level, &mut rand_pcg::Pcg64Mcg::seed_from_u64(1));
    let (stage, size) = (&world.stage, units::px(world.stage.size));
    let rect = |pos: glam::IVec2, half: glam::IVec2| {
        let [centre, size] = [pos, half * 2].map(|value| egui::Vec2::from((units::px(value) / size).to_array()));
        Rect::from_center_size(centre.to_pos2(), size)
    };
    let step = (stage.grid.max_element() / 80).max(1);
    let walls = stage
        .squares(stage.size / 2, stage.size / 2)
        .filter(|square| *square % step == glam::IVec2::ZERO && stage.cell(*square).is_solid())
        .filter_map(|square| {
            let (tile, half) =
                (&content.catalog.tiles[stage.cell(square).tile()?], glam::IVec2::splat(stage.tile * step / 2));
            Some(Patch {
                rect: rect(square * stage.tile + half, half),
                color: Tint::from(tile.outline.unwrap_or(tile.color)).darkened(0.55).into(),
                sprite: None,
            })
        });
    let bichos = world.bichos().take(200).map(|slot| {
        let sprite = world.shown(slot).sprite.and_then(|sprite| stock.names.translate_picture(&content.names, sprite));
        Patch {
            rect: rect(world.body(slot).pos, world.body(slot).half),
            color: Tint::from(world.hue(slot)).into(),
            sprite,
        }
    });
    walls.chain(bichos).collect()
}
