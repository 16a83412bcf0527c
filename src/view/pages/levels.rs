//! The level picker: the campaigns, then every other level, with thumbnails and best times.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        mpsc::{Receiver, TryRecvError},
    },
};

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::thumbnails::{self, Patch, Thumbnail};
use crate::{
    content::{BASE, Bundle, Campaign, Content, Id, Level, ModIndex},
    runtime::{HostOptions, ServerSpec},
    server::Config,
    view::{
        AppContext, Launch, ModLibrary, Progress, cards,
        draw::Atlas,
        lang::{self, t, tf},
        theme::{self, FAINT, GOLD, TEXT},
    },
    world::units,
};

const CARD_SIZE: egui::Vec2 = vec2(174.0, 170.0);
const PICTURE_SIZE: egui::Vec2 = vec2(160.0, 120.0);

#[derive(Default)]
pub struct LevelPicker {
    /// By the level's index.
    thumbnails: BTreeMap<usize, Vec<Patch>>,
    arriving: Option<Receiver<Thumbnail>>,
    bundle: Arc<Bundle>,
}

/// One level, as the picker offers it.
#[derive(Clone, Copy)]
struct Card {
    level: Id<Level>,
    /// Its place in a campaign, from 1.
    number: Option<usize>,
    is_locked: bool,
    /// It has the focus when the page opens.
    is_suggested: bool,
}

/// A campaign, or a mod's other levels.
struct Section {
    title: String,
    cards: Vec<Card>,
}

impl LevelPicker {
    /// Starts drawing the thumbnails.
    pub fn start(&mut self, content: &Arc<Content>) {
        self.arriving = Some(thumbnails::start(content.clone()));
        self.bundle = Bundle::of(content);
    }

    /// The pictures that the thumbnails use.
    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    pub fn is_drawing(&self) -> bool {
        self.arriving.is_some()
    }

    fn receive_thumbnails(&mut self) {
        while let Some(arriving) = &self.arriving {
            match arriving.try_recv() {
                Ok(thumbnail) => {
                    self.thumbnails
                        .insert(thumbnail.level.index(), thumbnail.patches);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.arriving = None,
            }
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        library: &ModLibrary,
    ) -> Option<Launch> {
        self.receive_thumbnails();
        let content = &library.content;
        for name in library.problems.keys() {
            let warning = tf(
                "The mod {1} does not load, so its levels are missing. The Mods screen says why.",
                &[name],
            );
            ui.colored_label(theme::RED, warning);
        }
        let mut chosen = None;
        for section in campaign_sections(content, &context.progress)
            .into_iter()
            .chain(mod_sections(library))
        {
            theme::section(ui, &section.title);
            ui.horizontal_wrapped(|ui| {
                for card in section.cards {
                    if self.show_card(ui, context, content, card).clicked() {
                        chosen = Some(card.level);
                    }
                }
            });
        }
        Some(Launch::alone(
            content.names.name(chosen?),
            &context.settings,
        ))
    }
    fn show_card(
        &self,
        ui: &mut Ui,
        context: &AppContext,
        content: &Content,
        card: Card,
    ) -> egui::Response {
        let sense = if card.is_locked {
            Sense::hover()
        } else {
            Sense::click()
        };
        let response = ui.allocate_response(CARD_SIZE, sense);
        if ui.is_rect_visible(response.rect) {
            theme::paint_frame(ui, &response, false);
            let painter = ui
                .painter()
                .with_clip_rect(response.rect.shrink(5.0).intersect(ui.clip_rect()));
            let picture = Rect::from_min_size(response.rect.min + vec2(7.0, 7.0), PICTURE_SIZE);
            let patches = self
                .thumbnails
                .get(&card.level.index())
                .map_or(&[][..], Vec::as_slice);
            paint_thumbnail(
                ui,
                &painter,
                &context.canvas.atlas,
                picture,
                &content.levels[card.level],
                patches,
            );
            if card.is_locked {
                painter.rect_filled(picture, 0, Color32::from_black_alpha(215));
                theme::lock(&painter, picture.center());
            }
            if let Some(medal) = context.progress.medal(card.level, &content.catalog) {
                medal.paint(&painter, picture.right_top() + vec2(-16.0, 20.0), 12.0);
            }
            paint_caption(
                &painter,
                picture.center_bottom(),
                content,
                &context.progress,
                card,
            );
        }
        if card.is_suggested {
            theme::first(response)
        } else {
            response
        }
    }
}

/// Each campaign, the stock game's first, unlocked as far as the player has come.
fn campaign_sections(content: &Content, progress: &Progress) -> Vec<Section> {
    let mut campaigns: Vec<Id<Campaign>> = content.names.ids().collect();
    campaigns.sort_by_key(|campaign| content.logic(*campaign).owner.0);
    let mut sections = Vec::new();
    for id in campaigns {
        let campaign = &content.catalog.campaigns[id];
        let catalog = &content.catalog;
        let furthest = progress.furthest(campaign, catalog);
        let suggested = sections
            .is_empty()
            .then(|| progress.next_level(campaign, catalog));
        let card = |level: Id<Level>, number: Option<usize>| Card {
            level,
            number,
            is_locked: number > Some(furthest + 1),
            is_suggested: Some(level) == suggested,
        };
        let points = progress.points(campaign, catalog);
        let mut title = lang::phrase(&campaign.title, catalog);
        if points > 0 {
            title = tf("{1} (medal points: {2})", &[&title, &points.to_string()]);
        }
        let mut section = Section {
            title,
            cards: Vec::from_iter(campaign.practice.map(|level| card(level, None))),
        };
        for (index, level) in campaign.levels.iter().enumerate() {
            if let Some(world) = campaign.worlds.iter().find(|world| world.first == *level) {
                let mut title = lang::phrase(&world.title, catalog);
                if index == 0 {
                    section.title = format!("{} · {title}", section.title);
                } else {
                    if world.medals.0 > points {
                        title = tf(
                            "{1} (opens at {2} medal points)",
                            &[&title, &world.medals.0.to_string()],
                        );
                    }
                    sections.push(std::mem::replace(
                        &mut section,
                        Section {
                            title,
                            cards: Vec::new(),
                        },
                    ));
                }
            }
            section.cards.push(card(*level, Some(index + 1)));
        }
        sections.push(section);
    }
    sections
}
/// Each mod's levels that are in no campaign, the user's own mods first.
fn mod_sections(library: &ModLibrary) -> Vec<Section> {
    let content = &library.content;
    let is_offered = |level: Id<Level>| {
        !content.levels[level].is_scenery()
            && !content.catalog.campaigns.all.iter().any(|campaign| {
                campaign.levels.contains(&level) || campaign.practice == Some(level)
            })
    };
    let name_of = |owner: ModIndex| content.mods[owner.0].manifest.name.as_str();
    let mut owners: Vec<ModIndex> = (0..content.mods.len()).map(ModIndex).collect();
    owners.sort_by_key(|owner| name_of(*owner) == BASE || library.is_bundled(name_of(*owner)));

    let mut sections = Vec::new();
    for owner in owners {
        let mut levels: Vec<Id<Level>> = content.names.ids().collect();
        levels.retain(|level| content.logic(*level).owner == owner && is_offered(*level));
        if levels.is_empty() {
            continue;
        }
        levels.sort_by_key(|id| {
            let level = &content.levels[*id];

            (level.mode.map(Id::index), level.fewest_players())
        });
        let has_campaign = content
            .names
            .ids::<Campaign>()
            .any(|campaign| content.logic(campaign).owner == owner);
        let title = match name_of(owner) {
            BASE => t("More to play"),
            name if has_campaign => tf("More of {1}", &[&library.title(name)]),
            name => library.title(name),
        };
        let card = |level| Card {
            level,
            number: None,
            is_locked: false,
            is_suggested: false,
        };
        sections.push(Section {
            title,
            cards: levels.into_iter().map(card).collect(),
        });
    }
    sections
}

fn paint_thumbnail(
    ui: &Ui,
    painter: &egui::Painter,
    atlas: &Atlas,
    picture: Rect,
    level: &Level,
    patches: &[Patch],
) {
    cards::paint_gradient(painter, picture, level.background);
    if level.backdrop.is_some() {
        atlas
            .image(level.backdrop, picture.width())
            .paint_at(ui, picture);
    }
    for patch in patches {
        let corner = picture.min + patch.rect.min.to_vec2() * picture.size();
        let rect = Rect::from_min_size(corner, patch.rect.size() * picture.size());
        if patch.sprite.is_some() {
            // At their true scale most bichos would be specks.
            let side = (rect.width().max(3.0) * 2.2).min(rect.width() + 10.0);
            atlas
                .image(patch.sprite, 1.0)
                .paint_at(ui, Rect::from_center_size(rect.center(), vec2(side, side)));
        } else {
            painter.rect_filled(rect.expand(0.25), 0, patch.color);
        }
    }
}

/// The level's title, and under it the best time or else the mode.
fn paint_caption(
    painter: &egui::Painter,
    top: egui::Pos2,
    content: &Content,
    progress: &Progress,
    card: Card,
) {
    let catalog = &content.catalog;
    let level = &content.levels[card.level];
    let line = |offset: f32, text: String, size: f32, color: Color32| {
        painter.text(
            top + vec2(0.0, offset),
            Align2::CENTER_TOP,
            text,
            FontId::proportional(size),
            color,
        );
    };
    let mut title = lang::phrase(&level.title, catalog);
    if let Some(number) = card.number {
        title = format!("{number}. {title}");
    }
    line(3.0, title, 16.0, if card.is_locked { FAINT } else { TEXT });

    if let Some(ticks) = progress.best.get(content.names.name(card.level)) {
        let seconds = *ticks as f32 / units::TICKS_PER_SECOND as f32;
        line(
            22.0,
            tf("Best {1} s", &[&format!("{seconds:.1}")]),
            13.0,
            GOLD,
        );
    } else if let (Some(mode), None) = (level.mode, card.number) {
        line(
            22.0,
            lang::phrase(&catalog.modes[mode].title, catalog),
            13.0,
            FAINT,
        );
    }
}

impl Launch {
    /// Plays a level, and whatever follows it, at this machine alone.
    pub(super) fn alone(level: &str, settings: &crate::view::Settings) -> Self {
        let config = Config {
            start: Some(level.to_owned()),
            skill: settings.skill,
            ..Config::default()
        };
        let spec = ServerSpec {
            config,
            alone: Some(1),
            ..ServerSpec::default()
        };
        Self::host(HostOptions {
            spec,
            ..HostOptions::default()
        })
    }
}
