//! Makes text from the network fit to show and to log.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// In characters.
pub const MAX_NAME: usize = 20;
/// A name as it is shown, with what a server adds to tell it from others.
pub const MAX_SHOWN_NAME: usize = MAX_NAME + 7;
pub const MAX_CHAT: usize = 240;

/// More marks than this on one letter make a tower that covers other lines.
const MAX_MARKS: usize = 3;

/// Letters, symbols and marks that are drawn as nothing.
fn is_blank(c: char) -> bool {
    let is_filler = matches!(
        c,
        '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{3164}' | '\u{FFA0}'
    );
    let is_selector =
        matches!(c, '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E0FFF}');
    let is_empty_braille = c == '\u{2800}';
    is_filler || is_selector || is_empty_braille
}

/// The zero-width non-joiner and joiner, which are part of spelling in Persian and in the scripts of India.
fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200C}' | '\u{200D}')
}

fn is_mark(c: char) -> bool {
    matches!(
        get_general_category(c),
        Category::NonspacingMark | Category::EnclosingMark
    )
}

fn is_invisible(c: char) -> bool {
    is_blank(c)
        || matches!(
            get_general_category(c),
            Category::Control | Category::Format | Category::PrivateUse
        )
}

/// One line of at most `max_chars`, with no runs of spaces, no towers of accents, and nothing invisible but single
/// joiners between letters.
pub fn clean(text: &str, max_chars: usize) -> String {
    let mut line = String::new();
    let mut marks = 0;
    let mut joiner = None;
    for c in text.chars().take(4 * max_chars) {
        if c.is_whitespace() {
            if !line.is_empty() && !line.ends_with(' ') {
                line.push(' ');
            }
            joiner = None;
        } else if is_joiner(c) {
            let follows_letter = line.ends_with(|last: char| last.is_alphabetic() || is_mark(last));
            joiner = follows_letter.then_some(c);
        } else if !is_invisible(c) {
            marks = if is_mark(c) { marks + 1 } else { 0 };
            line.extend(joiner.take().filter(|_| c.is_alphabetic() && !is_mark(c)));
            if marks <= MAX_MARKS {
                line.push(c);
            }
        }
    }
    let line: String = line.chars().take(max_chars).collect();
    line.trim_end_matches(|c| c == ' ' || is_joiner(c))
        .to_owned()
}

/// Any number of lines, as they are but for the characters that could steer a terminal.
pub fn printable(text: &str) -> String {
    let is_control = |c: char| {
        matches!(
            get_general_category(c),
            Category::Control | Category::Format
        )
    };
    text.chars()
        .filter(|c| *c == '\n' || is_joiner(*c) || !is_control(*c))
        .collect()
}

/// The same for any two names that a reader could take for each other.
pub fn skeleton(name: &str) -> String {
    let shapes = unicode_security::skeleton(name).filter(|c| *c != ' ' && !is_joiner(*c));
    let lower_case: String = shapes.flat_map(char::to_lowercase).collect();
    // A capital I has the shape of an l, so ignoring case makes all three one letter.
    unicode_security::skeleton(&lower_case)
        .map(|c| if c == 'i' { 'l' } else { c })
        .collect()
}
