//! Small pictures of levels, worked out in the background.

use std::sync::{
    Arc,
    mpsc::{self, Receiver},
};

use egui::{Color32, Rect};
use glam::IVec2;
use rand::SeedableRng;

use crate::{
    content::{Content, Id, Level, Picture},
    game::{Match, Plan},
    view::draw::Tint,
    world::{Scene, Stage, Tick, World, units},
};

/// Part of a thumbnail, in shares of the arena.
pub(super) struct Patch {
    pub rect: Rect,
    pub color: Color32,
    /// Drawn in place of the colour.
    pub sprite: Option<Picture>,
}

/// How long a level that scripts fill is played for its picture.
const TICKS: u32 = 5 * units::TICKS_PER_SECOND;

/// Each level's walls and first bichos. Dropping the receiver stops the work.
pub(super) fn draw(content: Arc<Content>) -> Receiver<(Id<Level>, Vec<Patch>)> {
    let (sender, thumbnails) = mpsc::channel();
    let work = move || {
        let mut blank = Vec::new();
        for (id, level) in content.names.ids().zip(&content.levels.all) {
            let mut world = World::new(content.catalog.clone(), Tick(0));
            world.begin(Scene::of(level), Stage::of(level, &content.catalog));
            world.populate(level, &mut rand_pcg::Pcg64Mcg::seed_from_u64(1));
            let patches = patches(&world);
            blank.extend(patches.is_empty().then_some(id));
            sender.send((id, patches)).ok()?;
        }
        let mut game = Match::new(content.clone(), 1).ok()?;
        game.join(crate::world::Player { playing: true, ..Default::default() });
        for id in blank {
            game.start(Plan::repeating(content.names.name::<Level>(id))).ok()?;
            (0..TICKS).for_each(|_| _ = game.step(Vec::new()));
            sender.send((id, patches(&game.scripts.world()))).ok()?;
        }
        Some(())
    };
    // Scripts need as deep a stack as a server gives them.
    _ = std::thread::Builder::new().stack_size(16 << 20).spawn(work);
    thumbnails
}

fn patches(world: &World) -> Vec<Patch> {
    let (stage, size) = (&world.stage, units::px(world.stage.size));
    let rect = |pos: IVec2, half: IVec2| {
        let [centre, size] = [pos, half * 2].map(|value| egui::Vec2::from((units::px(value) / size).to_array()));
        Rect::from_center_size(centre.to_pos2(), size)
    };
    let step = (stage.grid.max_element() / 80).max(1);
    let solid = |square: &IVec2| *square % step == IVec2::ZERO && stage.cell(*square).is_solid();
    let walls = stage.squares(stage.size / 2, stage.size / 2).filter(solid).filter_map(|square| {
        let (tile, half) = (&world.catalog.tiles[stage.cell(square).tile()?], IVec2::splat(stage.tile * step / 2));
        let color = Tint::from(tile.outline.unwrap_or(tile.color)).darkened(0.55).into();
        Some(Patch { rect: rect(square * stage.tile + half, half), color, sprite: None })
    });
    let bichos = world.bichos().take(200).map(|slot| Patch {
        rect: rect(world.body(slot).pos, world.body(slot).half),
        color: Tint::from(world.hue(slot)).into(),
        sprite: world.shown(slot).sprite,
    });
    walls.chain(bichos).collect()
}
