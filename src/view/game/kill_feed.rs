//! The kill feed.

use std::collections::VecDeque;

use egui::{Color32, FontId, Pos2, Rect, Ui, vec2};

use crate::{
    frame::{Event, Frame},
    view::draw::{Atlas, Tint},
    world::Seat,
};

const MAX_ROWS: usize = 5;
/// How long a row stays. It fades in the last of these.
const SECONDS: f32 = 4.0;
/// In points.
const ROW_HEIGHT: f32 = 21.0;
const ROW_SPACING: f32 = 24.0;
const ICON: f32 = 17.0;
const GAP: f32 = 5.0;

struct Name {
    text: String,
    tint: Tint,
}

struct Kill {
    killer: Option<Name>,
    victim: Name,
    seconds_left: f32,
}

#[derive(Default)]
pub struct KillFeed(VecDeque<Kill>);

impl KillFeed {
    pub fn handle_event(&mut self, event: &Event, frame: &Frame) {
        let Event::Feed { killer, victim } = *event else {
            return;
        };
        let name_of = |seat: Seat| {
            let participant = frame.participant(seat)?;
            Some(Name {
                text: participant.player.name.clone(),
                tint: participant.color.into(),
            })
        };
        let killer = killer.filter(|killer| *killer != victim).and_then(name_of);
        let Some(victim) = name_of(victim) else {
            return;
        };
        if self.0.len() == MAX_ROWS {
            self.0.pop_front();
        }
        self.0.push_back(Kill {
            killer,
            victim,
            seconds_left: SECONDS,
        });
    }

    pub fn advance(&mut self, seconds: f32) {
        for kill in &mut self.0 {
            kill.seconds_left -= seconds;
        }
        self.0.retain(|kill| kill.seconds_left > 0.0);
    }

    /// Paints the rows downward and leftward from a corner.
    pub fn show(&self, ui: &Ui, corner: Pos2, atlas: &Atlas) {
        for (index, kill) in self.0.iter().enumerate() {
            kill.paint(ui, corner + vec2(0.0, index as f32 * ROW_SPACING), atlas);
        }
    }
}

impl Kill {
    fn paint(&self, ui: &Ui, right_top: Pos2, atlas: &Atlas) {
        let painter = ui.painter();
        let opacity = self.seconds_left.min(1.0);
        let lay_out = |name: &Name| {
            painter.layout_no_wrap(
                name.text.clone(),
                FontId::proportional(16.0),
                name.tint.faded(opacity).into(),
            )
        };
        let killer = self.killer.as_ref().map(lay_out);
        let victim = lay_out(&self.victim);
        let icon_x = killer.as_ref().map_or(0.0, |killer| killer.size().x + GAP);
        let victim_x = icon_x + ICON + GAP;
        let size = vec2(victim_x + victim.size().x, ROW_HEIGHT);
        let row = Rect::from_min_size(right_top - vec2(size.x, 0.0), size);
        painter.rect_filled(
            row.expand2(vec2(GAP, 0.0)),
            5,
            Color32::from_black_alpha((210.0 * opacity) as u8),
        );

        let icon = atlas.image(
            atlas.stock(if killer.is_some() {
                "icon_cross"
            } else {
                "spark"
            }),
            ICON,
        );
        let tint = icon.image_options().tint.gamma_multiply(opacity);
        icon.tint(tint).paint_at(
            ui,
            Rect::from_min_size(row.min + vec2(icon_x, 2.0), vec2(ICON, ICON)),
        );
        if let Some(killer) = killer {
            painter.galley(
                row.left_center() - vec2(0.0, killer.size().y / 2.0),
                killer,
                Color32::WHITE,
            );
        }
        painter.galley(
            row.left_center() + vec2(victim_x, -victim.size().y / 2.0),
            victim,
            Color32::WHITE,
        );
    }
}
