//! The level picker: the campaigns, then every other level, with thumbnails and best times.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        mpsc::{Receiver, TryRecvError},
    },
};

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::thumbnails::{self, Patch};
use crate::{
    client::Bundle,
    content::{Campaign, Content, Id, Level},
    runtime::{HostOptions, ServerSpec},
    server::Config,
    view::{
        AppContext, Launch, Library,
        draw::Tint,
        lang::{self, t},
        theme::{self, FAINT, GOLD, TEXT},
    },
    world::units,
};

#[derive(Default)]
pub struct Levels {
    thumbnails: BTreeMap<u16, Vec<Patch>>,
    arriving: Option<Receiver<(Id<Level>, Vec<Patch>)>>,
    bundle: Arc<Bundle>,
}

impl Levels {
    pub fn start(&mut self, content: &Arc<Content>) {
        (self.arriving, self.bundle) = (Some(thumbnails::draw(content.clone())), Bundle::of(content));
    }

    /// What its pictures mean.
    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    pub fn is_drawing(&self) -> bool {
        self.arriving.is_some()
    }

    fn take_thumbnails(&mut self) {
        while let Some(arriving) = &self.arriving {
            match arriving.try_recv() {
                Ok((level, patches)) => _ = self.thumbnails.insert(level.0, patches),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.arriving = None,
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, kit: &AppContext, library: &Library) -> Option<Launch> {
        self.take_thumbnails();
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
            Box::new(HostOptions {
                spec: ServerSpec { config, alone: Some(1), ..ServerSpec::default() },
                ..HostOptions::default()
            }),
            false,
        ))
    }

    fn card(
        &self,
        ui: &mut Ui,
        kit: &AppContext,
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
        if level.backdrop.is_some() {
            kit.canvas.atlas.image(level.backdrop, picture.width()).paint_at(ui, picture);
        }
        for patch in self.thumbnails.get(&id.0).into_iter().flatten() {
            let rect = Rect::from_min_size(
                picture.min + patch.rect.min.to_vec2() * picture.size(),
                patch.rect.size() * picture.size(),
            );
            match patch.sprite {
                Some(sprite) => kit.canvas.atlas.image(Some(sprite), 1.0).paint_at(
                    ui,
                    Rect::from_center_size(
                        rect.center(),
                        egui::Vec2::splat((rect.width().max(3.0) * 2.2).min(rect.width() + 10.0)),
                    ),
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
