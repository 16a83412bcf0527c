//! Makes text from the network fit to show and to log.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// In characters.
pub const LONGEST_NAME: usize = 20;
pub const LONGEST_CHAT: usize = 240;

/// Letters, symbols and marks that are drawn as nothing.
fn is_blank(c: char) -> bool {
    matches!(
        c,
        '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{180B}'
            ..='\u{180F}' | '\u{2800}' | '\u{3164}'
    ) || matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{FFA0}' | '\u{E0000}'..='\u{E0FFF}')
}

/// One line of at most `most` characters, with nothing invisible, no runs of spaces, and no towers of accents.
pub fn clean(text: &str, most: usize) -> String {
    let (mut line, mut marks) = (String::new(), 0);
    for c in text.chars().take(4 * most) {
        let category = get_general_category(c);
        marks = if matches!(category, Category::NonspacingMark | Category::EnclosingMark) { marks + 1 } else { 0 };
        match category {
            _ if c.is_whitespace() => line.extend((!line.is_empty() && !line.ends_with(' ')).then_some(' ')),
            Category::Control | Category::Format | Category::PrivateUse => {}
            _ => line.extend((!is_blank(c) && marks <= 3).then_some(c)),
        }
    }
    line.chars().take(most).collect::<String>().trim_end().to_owned()
}

/// Several lines, as they are but for control characters.
pub fn printable(text: &str) -> String {
    text.chars()
        .take(64_000)
        .filter(|c| *c == '\n' || !matches!(get_general_category(*c), Category::Control | Category::Format))
        .collect()
}

/// The same for any two names that a reader could take for each other.
pub fn likeness(name: &str) -> String {
    let shapes: String = unicode_security::skeleton(name).filter(|c| *c != ' ').flat_map(char::to_lowercase).collect();
    // A capital I has the shape of an l, so ignoring case makes all three one letter.
    unicode_security::skeleton(&shapes).map(|c| if c == 'i' { 'l' } else { c }).collect()
}
