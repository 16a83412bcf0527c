//! The first screen.

use egui::{Rect, Ui, vec2};

use super::{Page, join::JoinPage, shelf::Shelf};
use crate::{
    content::{Color, Game, Picture},
    game::Plan,
    view::{
        AppContext, Launch, ModLibrary, Settings,
        draw::Tint,
        game::Hosted,
        lang::{t, tf},
        theme,
    },
};

const LABEL_WIDTH: f32 = 125.0;

pub(super) fn show(
    ui: &mut Ui,
    context: &mut AppContext,
    library: &ModLibrary,
    hosted: Option<&Hosted>,
) -> Option<Launch> {
    let below_logo = paint_logo(ui, context);
    let column = |left: f32, width: f32| {
        let rect = Rect::from_min_size(below_logo + vec2(left, 10.0), vec2(width, 460.0));
        egui::UiBuilder::new().max_rect(rect)
    };
    let from_buttons = ui
        .scope_builder(column(-380.0, 290.0), |ui| {
            show_buttons(ui, context, library, hosted.is_none())
        })
        .inner;
    let from_panes = ui.scope_builder(column(-60.0, 440.0), |ui| {
        theme::pane().show(ui, |ui| show_profile(ui, context));
        let from_others = show_other_buttons(ui, context);
        hosted
            .and_then(|hosted| show_running_game(ui, hosted))
            .or(from_others)
    });
    from_panes.inner.or(from_buttons)
}

/// Returns the middle of the logo's lower edge.
fn paint_logo(ui: &Ui, context: &AppContext) -> egui::Pos2 {
    let window = ui.ctx().content_rect();
    let atlas = &context.canvas.atlas;
    // The size is not the picture's own, which is unknown until that has been decoded.
    let size = vec2(1.0, 0.25) * ((window.height() - 500.0) * 3.0).min(700.0);
    let spare_height = (window.height() - size.y - 470.0).max(0.0);
    let centre = window.center_top() + vec2(0.0, spare_height * 0.4 + size.y / 2.0);
    let rect = Rect::from_center_size(centre, size);
    atlas.image(atlas.stock("logo"), size.x).paint_at(ui, rect);
    rect.center_bottom()
}

/// What there is to play.
fn show_buttons(
    ui: &mut Ui,
    context: &AppContext,
    library: &ModLibrary,
    takes_focus: bool,
) -> Option<Launch> {
    ui.spacing_mut().item_spacing.y = 12.0;
    let stock = &context.stock;
    let alone = |level| Launch::alone(stock.names.name(level), &context.settings);
    let shelf = |game: Option<&str>| Launch::Page(Page::Shelf(Shelf::at(game)));
    let games = &library.content.catalog.games;
    let mut launch = None;
    if let Some(campaign) = stock.catalog.campaigns.all.first() {
        let label = if context.progress.reached.is_empty() {
            t("Start the campaign")
        } else {
            t("Continue")
        };
        let mut button = theme::button(ui, &label);
        if takes_focus {
            button = theme::first(button);
        }
        if button.clicked() {
            launch = Some(alone(context.progress.next_level(campaign, &stock.catalog)));
        }
    }
    if theme::button(ui, &t("Party")).clicked() {
        let is_bundled =
            |game: &&Game| library.is_bundled(game.id.split(':').next().unwrap_or_default());
        let playlist = games
            .iter()
            .filter(is_bundled)
            .find(|game| game.mode.is_none());
        launch = Some(shelf(playlist.map(|game| game.id.as_str())));
    }
    if theme::button(ui, &t("All games")).clicked() {
        launch = Some(shelf(Some(&context.settings.mode)));
    }
    if theme::button(ui, &t("Versus")).clicked() {
        launch = Some(shelf(Some(Plan::DEFAULT_MODE)));
    }
    if let Some(level) = stock.level_tagged("daily")
        && theme::button(ui, &t("Today's puzzle")).clicked()
    {
        launch = Some(alone(level));
    }
    if theme::button(ui, &t("Levels")).clicked() {
        launch = Some(Launch::Page(Page::Levels(Default::default())));
    }
    if theme::button(ui, &t("Join a friend")).clicked() {
        launch = Some(Launch::Page(Page::Join(JoinPage::new(&context.settings))));
    }
    launch
}

fn show_other_buttons(ui: &mut Ui, context: &mut AppContext) -> Option<Launch> {
    let labels = [
        t("Replays"),
        t("Mods"),
        t("Editor"),
        t("Settings"),
        t("Quit"),
    ];
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        labels.map(|label| ui.button(label).clicked())
    });
    let [replays, mods, editor, settings, quit] = row.inner;
    if editor && let Err(error) = open_editor() {
        let message = tf(
            "The editor, bicho-editor, could not be started: {1}",
            &[&error.to_string()],
        );
        context.messages.push(message);
    }
    let page = if replays {
        Page::Replays(super::ReplaysPage::new(&context.repository.home))
    } else if mods {
        Page::Mods(Default::default())
    } else if settings {
        Page::Settings(Default::default())
    } else {
        return quit.then_some(Launch::Quit);
    };
    Some(Launch::Page(page))
}

/// The game that this window still hosts for others.
fn show_running_game(ui: &mut Ui, hosted: &Hosted) -> Option<Launch> {
    let mut launch = None;
    theme::plate().show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(tf(
            "Your game is still running. Players: {1}",
            &[&hosted.host.status().guests.to_string()],
        ));
        ui.horizontal(|ui| {
            if theme::first(ui.button(t("Rejoin"))).clicked() {
                launch = Some(Launch::Rejoin);
            }
            if ui.button(t("Stop")).clicked() {
                launch = Some(Launch::Stop);
            }
        });
    });
    launch
}

/// The choices that are remembered.
fn show_profile(ui: &mut Ui, context: &mut AppContext) {
    ui.spacing_mut().item_spacing.y = 12.0;
    theme::row(ui, &t("Name"), LABEL_WIDTH, |ui| {
        theme::field(ui, &mut context.settings.name, "Bicho", false)
    });
    theme::row(ui, &t("Icon"), LABEL_WIDTH, |ui| icon_chooser(ui, context));
    let settings = &mut context.settings;
    let colors: Vec<_> = Color::NAMED[..Settings::PLAYER_COLORS]
        .iter()
        .map(|(name, _)| ((*name).to_owned(), t(name)))
        .collect();
    theme::row(ui, &t("Colour"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.color, &colors)
    });
    super::seats::show(ui, context);
}

/// Steps through the icons, each shown on an avatar of the player's colour.
fn icon_chooser(ui: &mut Ui, context: &mut AppContext) {
    let names = &context.stock.names;
    let atlas = &context.canvas.atlas;
    let color = context.settings.color.parse::<Color>().unwrap_or_default();
    let rewards = context.progress.rewards(&context.stock.catalog);
    let mut icons = crate::game::icons(names);
    icons.retain(|icon| {
        rewards
            .iter()
            .all(|(reward, missing)| reward.icon != Some(*icon) || *missing == 0)
    });
    let index = icons
        .iter()
        .position(|icon| names.name(*icon) == context.settings.icon)
        .unwrap_or(0);
    let paint = |ui: &mut Ui, rect: Rect| {
        let square = |side: f32| Rect::from_center_size(rect.center(), vec2(side, side));
        let body = atlas.image(atlas.stock("player"), 32.0);
        let tint = body.image_options().tint * egui::Color32::from(Tint::from(color));
        body.tint(tint).paint_at(ui, square(32.0));
        let icon = icons.get(index).map(|sprite| Picture {
            sprite: *sprite,
            cell: None,
        });
        atlas.image(icon, 16.0).paint_at(ui, square(16.0));
    };
    if let Some(chosen) = theme::stepper(ui, index, icons.len(), paint) {
        context.settings.icon = names.name(icons[chosen]).to_owned();
    }
}

/// Starts the editor that was installed beside this program.
fn open_editor() -> std::io::Result<()> {
    let editor = std::env::current_exe()?
        .with_file_name(format!("bicho-editor{}", std::env::consts::EXE_SUFFIX));
    let mut child = std::process::Command::new(editor).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
