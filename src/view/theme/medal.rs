//! Medals.

use egui::{Color32, Painter, Pos2, Shape, vec2};

use crate::{content::Medal, view::lang::t};

impl Medal {
    pub(in crate::view) fn title(self) -> String {
        match self {
            Self::Bronze => t("Bronze"),
            Self::Silver => t("Silver"),
            Self::Gold => t("Gold"),
        }
    }

    pub(in crate::view) fn color(self) -> Color32 {
        match self {
            Self::Bronze => Color32::from_rgb(214, 132, 72),
            Self::Silver => Color32::from_rgb(205, 216, 232),
            Self::Gold => Color32::from_rgb(255, 208, 64),
        }
    }

    /// A disc under a ribbon, with a pip for each of its points, so that colour is not all that tells them apart.
    pub(in crate::view) fn paint(self, painter: &Painter, centre: Pos2, radius: f32) {
        const RIBBON: Color32 = Color32::from_rgb(235, 60, 130);
        let dark = self.color().lerp_to_gamma(Color32::BLACK, 0.6);
        let ribbon = [vec2(-0.8, -1.5), vec2(0.8, -1.5), vec2(0.0, 0.0)]
            .map(|corner| centre + corner * radius);
        painter.add(Shape::convex_polygon(
            ribbon.to_vec(),
            RIBBON,
            egui::Stroke::NONE,
        ));
        painter.circle(centre, radius, self.color(), (radius / 9.0, dark));
        for pip in 0..self.points() {
            let across = pip as f32 - (self.points() - 1) as f32 / 2.0;
            painter.circle_filled(
                centre + vec2(across * radius * 0.48, 0.0),
                radius * 0.17,
                dark,
            );
        }
    }
}
