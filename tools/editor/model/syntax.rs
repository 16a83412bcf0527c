//! Finds and changes the parts of valid RON in place, so that comments, order and line ends stay.
//!
//! ron can give the same spans, but only by parsing everything, which is too slow to do at each step of a drag.

use std::ops::Range;

use bicho::content::ron_text::{self, Field};

/// The bytes that may open or close something. Within an entry's own brackets, the others are passed over.
const MATTERS: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(
            byte as u8,
            b'/' | b'"' | b'\'' | b'r' | b'(' | b')' | b'[' | b']' | b'{' | b'}'
        );
        byte += 1;
    }
    table
};

/// The end of the white space and comments at `at`.
fn skip_trivia(text: &[u8], mut at: usize) -> usize {
    let mut depth = 0;
    loop {
        at += match &text[at.min(text.len())..] {
            [] => return text.len(),
            [b'/', b'*', ..] => {
                depth += 1;
                2
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                2
            }
            _ if depth > 0 => 1,
            rest @ [b'/', b'/', ..] => rest
                .iter()
                .position(|byte| *byte == b'\n')
                .unwrap_or(rest.len()),
            [b' ' | b'\t'..=b'\r', ..] => 1,
            // The rest of RON's white space: U+0085, U+200E, U+200F, U+2028 and U+2029.
            [0xC2, 0x85, ..] => 2,
            [0xE2, 0x80, 0x8E | 0x8F | 0xA8 | 0xA9, ..] => 3,
            _ => return at,
        };
    }
}

/// The end of the string, character or single byte at `at`.
#[inline]
fn skip_token(text: &[u8], at: usize) -> usize {
    let quote = text[at];
    if quote == b'r' {
        let hashes = text[at + 1..]
            .iter()
            .take_while(|byte| **byte == b'#')
            .count();
        if text.get(at + 1 + hashes) == Some(&b'"') {
            let closes = |end: &usize| {
                text[*end] == b'"'
                    && text[end + 1..]
                        .iter()
                        .take(hashes)
                        .filter(|byte| **byte == b'#')
                        .count()
                        == hashes
            };
            return (at + 2 + hashes..text.len())
                .find(closes)
                .map_or(text.len(), |end| end + 1 + hashes);
        }
    }
    let mut end = at + 1;
    if matches!(quote, b'"' | b'\'') {
        while text.get(end).is_some_and(|byte| *byte != quote) {
            end += if text[end] == b'\\' { 2 } else { 1 };
        }
        end += 1;
    }
    end.min(text.len())
}

/// A struct, a tuple, a list or a map.
pub struct Block<'a> {
    text: &'a str,
    /// What lies between its commas, without white space and comments.
    pub entries: Vec<Range<usize>>,
    open: usize,
    close: usize,
}

/// Puts a text in place of a range of bytes.
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    pub fn insertion(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    fn deletion(range: Range<usize>) -> Self {
        Self::new(range, "")
    }
}

/// Applies splices that do not overlap.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for splice in splices {
        result += &text[copied..splice.range.start.max(copied)];
        result += &splice.text;
        copied = splice.range.end.max(copied);
    }
    result + &text[copied..]
}
pub fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default().replace("\\'", "'")
}

impl<'a> Block<'a> {
    /// The first block in a text. What is no block gives one that is empty, and `Some(…)` gives what it holds.
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let mut block = Self {
            text,
            entries: Vec::new(),
            open: text.len(),
            close: text.len(),
        };
        let mut at = 0;
        // How many brackets are open, so 1 is directly inside the block.
        let mut depth = 0;
        let mut entry: Option<Range<usize>> = None;
        let mut attribute = false;
        if text.starts_with("Some") && bytes.get(skip_trivia(bytes, 4)) == Some(&b'(') {
            at = skip_trivia(bytes, 4) + 1;
        }
        while at < bytes.len() {
            if depth > 1 {
                at += bytes[at..]
                    .iter()
                    .position(|byte| MATTERS[usize::from(*byte)])
                    .unwrap_or(bytes.len() - 1 - at);
            }
            let byte = bytes[at];
            if matches!(byte, b'/' | ..=b' ' | 0xC2 | 0xE2) && skip_trivia(bytes, at) > at {
                at = skip_trivia(bytes, at);
                continue;
            }
            let end = skip_token(bytes, at);
            depth -= i32::from(matches!(byte, b')' | b']' | b'}'));
            match (byte, depth) {
                // A file may begin with `#![enable(...)]`.
                (b'#' | b']', 0) if byte == b'#' || attribute => attribute = byte == b'#',
                _ if attribute => {}
                (b'(' | b'[' | b'{', 0) => block.open = at,
                (b')' | b']' | b'}', 0) => {
                    block.close = at;
                    break;
                }
                (b',', 1) => block.entries.extend(entry.take()),
                (_, 1..) => entry.get_or_insert(at..end).end = end,
                _ => {}
            }
            depth += i32::from(matches!(byte, b'(' | b'[' | b'{'));
            at = end;
        }
        block.entries.extend(entry);
        block
    }

    pub fn is_list(&self) -> bool {
        self.text.as_bytes().get(self.open) == Some(&b'[')
    }

    /// Whether an entry with this key can stand in it: a field in a struct, or a quoted key in a map.
    fn takes(&self, key: &str) -> bool {
        let bytes = self.text.as_bytes();

        match bytes.get(self.open) {
            Some(b'(') => {
                !key.starts_with('"')
                    && self
                        .fields()
                        .next()
                        .is_none_or(|field| !field.name.is_empty())
            }
            Some(b'{') => key.starts_with('"'),
            _ => false,
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|entry| &self.text[entry.clone()])
    }

    pub fn item(&self, index: usize) -> &'a str {
        &self.text[self.entries[index].clone()]
    }

    /// Each entry as a struct's field, or a map's quoted key and its value. Both parts are empty for any other entry.
    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        self.entries.iter().map(|entry| self.field(entry))
    }

    fn field(&self, entry: &Range<usize>) -> Field<'a> {
        let bytes = self.text.as_bytes();
        let is_raw_name = bytes[entry.clone()].starts_with(b"r#");
        let start = entry.start + if is_raw_name { 2 } else { 0 };
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let word_end = entry.end
            - self.text[start..entry.end]
                .trim_start_matches(is_in_word)
                .len();
        let end = if bytes[entry.start] == b'"' {
            skip_token(bytes, start)
        } else {
            word_end
        };
        let colon = skip_trivia(bytes, end);
        if bytes.get(colon) != Some(&b':') {
            return Field {
                name: "",
                value: &self.text[entry.end..entry.end],
            };
        }
        let value_start = skip_trivia(bytes, colon + 1).min(entry.end);
        Field {
            name: &self.text[start..end],
            value: &self.text[value_start..entry.end],
        }
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.fields()
            .find(|field| field.name == key)
            .map(|field| field.value)
    }

    /// The block in a field, which is empty if there is none.
    pub fn child(&self, key: &str) -> Self {
        Self::new(self.get(key).unwrap_or_default())
    }

    /// Where the comma after an entry ends, if there is one.
    fn comma_after(&self, entry: &Range<usize>) -> Option<usize> {
        let next = skip_trivia(self.text.as_bytes(), entry.end);
        (self.text.as_bytes().get(next) == Some(&b',')).then_some(next + 1)
    }
    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    pub fn replacement(&self, index: usize, text: String) -> Splice {
        Splice::new(self.entries[index].clone(), text)
    }

    /// Takes out an entry and its comma, and its line if that leaves it blank.
    pub fn removal(&self, index: usize) -> Vec<Splice> {
        let entry = self.entries[index].clone();
        let comma = self.comma_after(&entry);
        // A comment before the comma stays.
        if let Some(comma) = comma.filter(|comma| *comma > entry.end + 1) {
            return vec![Splice::deletion(entry), Splice::deletion(comma - 1..comma)];
        }
        let before = self.text[..entry.start].trim_end_matches([' ', '\t']);
        let after = self.text[comma.unwrap_or(entry.end)..].trim_start_matches([' ', '\t']);
        let next_line = after.strip_prefix("\r\n").or(after.strip_prefix('\n'));
        if let Some(next_line) = next_line.filter(|_| before.ends_with('\n')) {
            return vec![Splice::deletion(
                before.len()..self.text.len() - next_line.len(),
            )];
        }
        // A last entry with no comma of its own takes the one before it.
        let follows_comma = index > 0 && self.entries[index - 1].end + 1 == before.len();
        let start = if comma.is_none() && follows_comma {
            before.len() - 1
        } else {
            entry.start
        };
        vec![Splice::deletion(start..self.text.len() - after.len())]
    }

    /// Adds entries at the end, each on its own line if the block has its close on its own. `newline` ends lines.
    pub fn appending(&self, new: &[String], newline: &str) -> Vec<Splice> {
        let mut splices = Vec::new();
        let last = self.entries.last();
        if let Some(last) = last.filter(|last| self.comma_after(last).is_none()) {
            splices.push(Splice::insertion(last.end, ","));
        }
        let closing_line = self.line_start(self.close);
        let closing_indent = &self.text[closing_line..self.close];
        if closing_line > self.open && closing_indent.trim().is_empty() {
            let indent = match last.map(|last| &self.text[self.line_start(last.start)..last.start])
            {
                Some(indent) if indent.trim().is_empty() => indent.to_owned(),
                _ => format!("{closing_indent}    "),
            };
            let lines: Vec<String> = new
                .iter()
                .map(|entry| format!("{indent}{entry},{newline}"))
                .collect();
            splices.push(Splice::insertion(closing_line, lines.concat()));
        } else {
            let gap = if last.is_some() { " " } else { "" };
            splices.push(Splice::insertion(
                self.close,
                format!("{gap}{}", new.join(", ")),
            ));
        }
        splices
    }

    /// The text with a field or a key set, or with `None` taken out. A block of another shape is left as it is.
    pub fn with(&self, key: &str, value: Option<&str>, newline: &str) -> String {
        if !self.takes(key) {
            return self.text.to_owned();
        }
        let existing = self
            .fields()
            .enumerate()
            .find(|(_, field)| field.name == key);
        let splices = match (existing, value) {
            (Some((_, old)), Some(new)) => {
                let start = ron_text::offset_in(self.text, old.value);
                vec![Splice::new(start..start + old.value.len(), new)]
            }
            (Some((index, _)), None) => self.removal(index),
            (None, Some(new)) => self.appending(&[format!("{key}: {new}")], newline),
            (None, None) => Vec::new(),
        };
        spliced(self.text, splices)
    }
}
/// The line ending that a text uses.
pub fn newline_of(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}

/// Sets a field of the struct that a text holds.
pub fn set(text: &str, field: &str, value: Option<&str>) -> String {
    Block::new(text).with(field, value, newline_of(text))
}

/// Sets a key of the map in a field, making the map if need be.
pub fn set_key(text: &str, field: &str, key: &str, value: Option<&str>) -> String {
    let outer = Block::new(text);
    let newline = newline_of(text);
    let map = Block::new(outer.get(field).unwrap_or("{}")).with(&quoted(key), value, newline);
    outer.with(field, Some(&map), newline)
}
