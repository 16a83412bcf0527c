//! The first screen.

use egui::{Rect, Ui, vec2};

use super::{Page, host::HostForm, join::JoinPage};
use crate::{
    content::{Color, Picture},
    view::{
        AppContext, Launch, ModLibrary, Settings,
        draw::Tint,
        game::Hosted,
        input::key_names,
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
        .scope_builder(column(-380.0, 290.0), |ui| show_buttons(ui, context))
        .inner;
    let from_panes = ui.scope_builder(column(-60.0, 440.0), |ui| {
        let from_profile = theme::pane()
            .show(ui, |ui| show_profile(ui, context, library))
            .inner;
        let from_game = match hosted {
            Some(hosted) => show_running_game(ui, hosted),
            None => show_daily(ui, context),
        };
        from_game.or(from_profile)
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

fn show_buttons(ui: &mut Ui, context: &mut AppContext) -> Option<Launch> {
    ui.spacing_mut().item_spacing.y = 9.0;
    let mut page = None;
    if theme::first(theme::button(ui, &t("Campaign"))).clicked() {
        page = Some(Page::Levels(Default::default()));
    }
    if theme::button(ui, &t("Host")).clicked() {
        page = Some(Page::Host(HostForm::default()));
    }
    if theme::button(ui, &t("Join")).clicked() {
        page = Some(Page::Join(JoinPage::new(&context.settings)));
    }
    if theme::button(ui, &t("Replays")).clicked() {
        page = Some(Page::Replays(super::ReplaysPage::new(
            &context.repository.home,
        )));
    }
    if theme::button(ui, &t("Mods")).clicked() {
        page = Some(Page::Mods(Default::default()));
    }
    if theme::button(ui, &t("Editor")).clicked()
        && let Err(error) = open_editor()
    {
        context.messages.push(tf(
            "The editor, bicho-editor, could not be started: {1}",
            &[&error.to_string()],
        ));
    }
    if theme::button(ui, &t("Settings")).clicked() {
        page = Some(Page::Settings(Default::default()));
    }
    if theme::button(ui, &t("Quit")).clicked() {
        return Some(Launch::Quit);
    }
    page.map(Launch::Page)
}

fn show_daily(ui: &mut Ui, context: &AppContext) -> Option<Launch> {
    let level = context.stock.level_tagged("daily")?;
    let is_clicked = theme::button(ui, &t("Today's puzzle")).clicked();
    is_clicked.then(|| Launch::alone(context.stock.names.name(level), &context.settings))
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
            if ui.button(t("Rejoin")).clicked() {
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
fn show_profile(ui: &mut Ui, context: &mut AppContext, library: &ModLibrary) -> Option<Launch> {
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
    let counts = [1, 2, 3, 4].map(|count: u32| (count, count.to_string()));
    theme::row(ui, &t("Players here"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.players.0, &counts)
    });
    if settings.player_count() > 1 {
        theme::note(ui, &keys_of_everyone(settings));
    }
    let modes = super::mode_choices(library);
    theme::row(ui, &t("Mode"), LABEL_WIDTH, |ui| {
        theme::chooser(ui, &mut settings.mode, &modes)
    });
    let address = theme::row(ui, &t("Address"), LABEL_WIDTH, |ui| {
        theme::field(ui, &mut settings.address, &t("A friend's address"), false)
    });
    theme::row(ui, &t("Port"), LABEL_WIDTH, |ui| {
        super::port_field(ui, &mut settings.port)
    });
    if !theme::was_entered(&address) {
        return None;
    }
    super::join::typed_address(settings).map(Launch::join)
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

/// Each player's keys, two players to a line.
fn keys_of_everyone(settings: &Settings) -> String {
    let keys_of = |player: usize| {
        let first_key = |action| settings.keys_of(player, action, None).first().copied();
        let keys: Vec<&str> = ["up", "left", "down", "right", "fire"]
            .into_iter()
            .filter_map(first_key)
            .collect();
        format!("{}: {}", player + 1, key_names(&keys))
    };
    let players: Vec<String> = (0..settings.player_count()).map(keys_of).collect();
    let lines: Vec<String> = players.chunks(2).map(|pair| pair.join("      ")).collect();
    lines.join("\n")
}
/// Starts the editor that was installed beside this program.
fn open_editor() -> std::io::Result<()> {
    let editor = std::env::current_exe()?
        .with_file_name(format!("bicho-editor{}", std::env::consts::EXE_SUFFIX));
    let mut child = std::process::Command::new(editor).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
