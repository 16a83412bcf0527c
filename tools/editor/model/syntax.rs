//! Finds and changes the parts of valid RON in place, so that comments, order and line ends stay.
//!
//! ron can give the same spans, but only by parsing everything, which is too slow to do at each step of a drag.

use std::ops::Range;

/// The bytes that may open or close something. Within an entry's own brackets, the others are passed over.
const MATTERS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'/' | b'"' | b'\'' | b'r' | b'(' | b')' | b'[' | b']' | b'{' | b'}');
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
            rest @ [b'/', b'/', ..] => rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len()),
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
        let hashes = text[at + 1..].iter().take_while(|byte| **byte == b'#').count();
        if text.get(at + 1 + hashes) == Some(&b'"') {
            let closes = |end: &usize| {
                text[*end] == b'"'
                    && text[end + 1..].iter().take(hashes).filter(|byte| **byte == b'#').count() == hashes
            };
            return (at + 2 + hashes..text.len()).find(closes).map_or(text.len(), |end| end + 1 + hashes);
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

/// Puts `new` in place of a range.
pub type Splice = (Range<usize>, String);

/// Applies splices that do not overlap.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut done) = (String::with_capacity(text.len() + 64), 0);
    for (range, new) in splices {
        out.extend([&text[done..range.start.max(done)], &new]);
        done = range.end.max(done);
    }
    out + &text[done..]
}

pub fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default().replace("\\'", "'")
}

impl<'a> Block<'a> {
    /// The first block in a text. What is no block gives one that is empty, and `Some(…)` gives what it holds.
    pub fn new(text: &'a str) -> Self {
        let (bytes, mut block) =
            (text.as_bytes(), Self { text, entries: Vec::new(), open: text.len(), close: text.len() });
        let (mut at, mut depth, mut entry, mut attribute) = (0, 0, None::<Range<usize>>, false);
        if text.starts_with("Some") && bytes.get(skip_trivia(bytes, 4)) == Some(&b'(') {
            at = skip_trivia(bytes, 4) + 1;
        }
        while at < bytes.len() {
            if depth > 1 {
                at += bytes[at..].iter().position(|byte| MATTERS[usize::from(*byte)]).unwrap_or(bytes.len() - 1 - at);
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
        let named = |entry: &Range<usize>| !self.pair(entry).0.is_empty();
        match bytes.get(self.open) {
            Some(b'(') => !key.starts_with('"') && self.entries.iter().take(1).all(named),
            Some(b'{') => key.starts_with('"'),
            _ => false,
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|entry| &self.text[entry.clone()])
    }

    /// A field's name or a map's quoted key, and where its value is. Both are empty for any other entry.
    pub fn pair(&self, entry: &Range<usize>) -> (&'a str, Range<usize>) {
        let bytes = self.text.as_bytes();
        let start = entry.start + if bytes[entry.clone()].starts_with(b"r#") { 2 } else { 0 };
        let word = bytes[start..entry.end].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_');
        let end = if bytes[entry.start] == b'"' { skip_token(bytes, start) } else { start + word.count() };
        let colon = skip_trivia(bytes, end);
        let named = bytes.get(colon) == Some(&b':');
        let value = if named { skip_trivia(bytes, colon + 1).min(entry.end) } else { entry.end };
        (if named { &self.text[start..end] } else { "" }, value..entry.end)
    }

    fn find(&self, key: &str) -> Option<(usize, Range<usize>)> {
        self.entries
            .iter()
            .map(|entry| self.pair(entry))
            .enumerate()
            .find(|(_, (name, _))| *name == key)
            .map(|(index, (_, value))| (index, value))
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.find(key).map(|(_, value)| &self.text[value])
    }

    /// Where the comma after an entry ends, if there is one.
    fn comma_after(&self, entry: &Range<usize>) -> Option<usize> {
        Some(skip_trivia(self.text.as_bytes(), entry.end))
            .filter(|at| self.text.as_bytes().get(*at) == Some(&b','))
            .map(|at| at + 1)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Takes out an entry and its comma, and its line if that leaves it blank.
    pub fn removal(&self, index: usize) -> Vec<Splice> {
        let (entry, comma) = (self.entries[index].clone(), self.comma_after(&self.entries[index]));
        if let Some(comma) = comma.filter(|comma| *comma > entry.end + 1) {
            return vec![(entry, String::new()), (comma - 1..comma, String::new())];
        }
        let (before, after) = (
            self.text[..entry.start].trim_end_matches([' ', '\t']),
            self.text[comma.unwrap_or(entry.end)..].trim_start_matches([' ', '\t']),
        );
        let rest = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).filter(|_| before.ends_with('\n'));
        let start = match (rest, comma) {
            (Some(_), _) => before.len(),
            (_, None) if index > 0 && self.entries[index - 1].end + 1 == before.len() => before.len() - 1,
            _ => entry.start,
        };
        vec![(start..self.text.len() - rest.unwrap_or(after).len(), String::new())]
    }

    /// Adds entries at the end, each on its own line if the block has its close on its own. `newline` ends lines.
    pub fn appending(&self, new: &[String], newline: &str) -> Vec<Splice> {
        let foot = self.line_start(self.close);
        let mut splices = Vec::from_iter(
            self.entries
                .last()
                .filter(|last| self.comma_after(last).is_none())
                .map(|last| (last.end..last.end, ",".to_owned())),
        );
        if foot > self.open && self.text[foot..self.close].trim().is_empty() {
            let own = self
                .entries
                .last()
                .map(|last| &self.text[self.line_start(last.start)..last.start])
                .filter(|indent| indent.trim().is_empty());
            let indent = own.map_or_else(|| format!("{}    ", &self.text[foot..self.close]), str::to_owned);
            splices.push((foot..foot, new.iter().map(|entry| format!("{indent}{entry},{newline}")).collect()));
        } else {
            splices.push((
                self.close..self.close,
                format!("{}{}", if self.entries.is_empty() { "" } else { " " }, new.join(", ")),
            ));
        }
        splices
    }

    /// The text with a field or a key set, or with `None` taken out. A block of another shape is left as it is.
    pub fn with(&self, key: &str, value: Option<&str>, newline: &str) -> String {
        spliced(
            self.text,
            match (self.find(key), value) {
                _ if !self.takes(key) => Vec::new(),
                (Some((_, old)), Some(new)) => vec![(old, new.to_owned())],
                (Some((index, _)), None) => self.removal(index),
                (None, Some(new)) => self.appending(&[format!("{key}: {new}")], newline),
                (None, _) => Vec::new(),
            },
        )
    }
}

/// The line ending that a text uses.
pub fn newline_of(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// Sets a field of the struct that a text holds.
pub fn set(text: &str, field: &str, value: Option<&str>) -> String {
    Block::new(text).with(field, value, newline_of(text))
}

/// Sets a key of the map in a field, making the map if need be.
pub fn set_key(text: &str, field: &str, key: &str, value: Option<&str>) -> String {
    let (outer, newline) = (Block::new(text), newline_of(text));
    outer.with(field, Some(&Block::new(outer.get(field).unwrap_or("{}")).with(&quoted(key), value, newline)), newline)
}
