//! The system's fonts.

use std::sync::mpsc;

use egui::{
    Context, FontData, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

use super::ICON_FONT;

/// The system's fonts for the scripts that the built-in font lacks. They are looked for in the background.
pub struct Fallbacks(mpsc::Receiver<(String, FontData)>);

impl Fallbacks {
    /// The first that is installed of each row is used.
    const FAMILIES: [&[&str]; 6] = [
        &[
            "Noto Sans CJK SC",
            "Source Han Sans SC",
            "Microsoft YaHei",
            "PingFang SC",
            "WenQuanYi Micro Hei",
            "Droid Sans Fallback",
        ],
        &["DejaVu Sans", "Segoe UI", "Arial Unicode MS", "Noto Sans"],
        &["Malgun Gothic", "Apple SD Gothic Neo"],
        &["Noto Sans Arabic", "Geeza Pro"],
        &["Noto Sans Devanagari", "Nirmala UI"],
        &["Noto Sans Thai", "Leelawadee UI", "Thonburi"],
    ];

    pub fn find() -> Self {
        let (sender, found) = mpsc::channel();
        std::thread::spawn(move || {
            let mut fonts = fontdb::Database::new();
            fonts.load_system_fonts();
            for row in Self::FAMILIES {
                let families: Vec<_> = row.iter().map(|name| fontdb::Family::Name(name)).collect();
                let face = fonts.query(&fontdb::Query {
                    families: &families,
                    ..Default::default()
                });
                let data = face.and_then(|face| {
                    fonts.with_face_data(face, |bytes, index| FontData {
                        index,
                        ..FontData::from_owned(bytes.to_vec())
                    })
                });
                _ = data.map(|data| sender.send((row[0].to_owned(), data)));
            }
            let icons = egui::FontDefinitions::default().font_data.remove(ICON_FONT);
            _ = icons.map(|icons| sender.send(("icons".to_owned(), (*icons).clone())));
        });
        Self(found)
    }

    /// Adds those that have been found so far.
    pub fn install(&self, egui: &Context) {
        for font in self.0.try_iter() {
            add_font(egui, font);
        }
    }

    /// Adds them all.
    pub fn wait(self, egui: &Context) {
        for font in self.0 {
            add_font(egui, font);
        }
    }
}

fn add_font(egui: &Context, (name, data): (String, FontData)) {
    let families =
        [FontFamily::Proportional, FontFamily::Monospace].map(|family| InsertFontFamily {
            family,
            priority: FontPriority::Lowest,
        });
    egui.add_font(FontInsert::new(&name, data, families.into()));
}
