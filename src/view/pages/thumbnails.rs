//! Small pictures of levels, worked out in the background.

use std::sync::{
    Arc,
    mpsc::{self, Receiver, Sender},
};

use egui::{Color32, Rect};
use glam::IVec2;
use rand::SeedableRng;

use crate::{
    content::{Content, Id, Level, Picture},
    game::{Match, Plan},
    view::draw::Tint,
    world::{Player, Scene, Stage, Tick, World, units},
};

/// Part of a thumbnail, in shares of the arena.
pub(super) struct Patch {
    pub rect: Rect,
    pub color: Color32,
    /// Drawn in place of the colour.
    pub sprite: Option<Picture>,
}

/// The picture of one level.
pub(super) struct Thumbnail {
    pub level: Id<Level>,
    pub patches: Vec<Patch>,
}

/// How long a level that scripts fill is played for its picture.
const PLAYED_TICKS: u32 = 5 * units::TICKS_PER_SECOND;
/// Scripts need as deep a stack as a server gives them.
const STACK_BYTES: usize = 16 << 20;
/// A larger grid is sampled.
const MAX_SQUARES_ACROSS: i32 = 80;
const MAX_BICHOS: usize = 200;

/// Starts drawing each level's walls and first bichos. Dropping the receiver stops the work.
pub(super) fn start(content: Arc<Content>) -> Receiver<Thumbnail> {
    let (sender, thumbnails) = mpsc::channel();
    // Without the thread the levels are listed with no pictures.
    _ = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || draw_all(&content, &sender));
    thumbnails
}

/// Gives up, with `None`, if nobody is listening or the scripts fail.
fn draw_all(content: &Arc<Content>, sender: &Sender<Thumbnail>) -> Option<()> {
    let mut blank_levels = Vec::new();
    for (id, level) in content.names.ids().zip(&content.levels.all) {
        let mut world = World::new(content.catalog.clone(), Tick(0));
        world.begin(Scene::of(level), Stage::of(level, &content.catalog));
        world.populate(level, &mut rand_pcg::Pcg64Mcg::seed_from_u64(1));
        let patches = patches(&world);
        if patches.is_empty() {
            blank_levels.push(id);
        }
        sender.send(Thumbnail { level: id, patches }).ok()?;
    }

    // What is blank is filled by scripts, so it has to be played.
    let mut game = Match::new(content.clone(), 1).ok()?;
    game.join(Player {
        playing: true,
        ..Player::default()
    });
    for level in blank_levels {
        game.start(Plan::repeating(content.names.name(level)))
            .ok()?;
        for _ in 0..PLAYED_TICKS {
            game.step(Vec::new());
        }
        sender
            .send(Thumbnail {
                level,
                patches: patches(game.world()),
            })
            .ok()?;
    }
    Some(())
}

fn patches(world: &World) -> Vec<Patch> {
    let stage = &world.stage;
    let arena = units::px(stage.size);
    let share = |length: IVec2| egui::Vec2::from((units::px(length) / arena).to_array());
    let rect = |centre: IVec2, half: IVec2| {
        Rect::from_center_size(share(centre).to_pos2(), share(half * 2))
    };
    let mut patches = Vec::new();

    let step = (stage.grid.max_element() / MAX_SQUARES_ACROSS).max(1);
    let half = IVec2::splat(stage.tile * step / 2);
    for square in stage.squares(stage.size / 2, stage.size / 2) {
        let cell = stage.cell(square);
        if square % step == IVec2::ZERO
            && cell.is_solid()
            && let Some(tile) = cell.tile()
        {
            let tile = &world.catalog.tiles[tile];
            let color = Tint::from(tile.outline.unwrap_or(tile.color))
                .darkened(0.55)
                .into();
            patches.push(Patch {
                rect: rect(square * stage.tile + half, half),
                color,
                sprite: None,
            });
        }
    }
    for slot in world.bichos().take(MAX_BICHOS) {
        let body = world.body(slot);
        let color = Tint::from(world.effect_color(slot)).into();
        patches.push(Patch {
            rect: rect(body.pos, body.half),
            color,
            sprite: world.shown(slot).sprite,
        });
    }
    patches
}
