//! A level's text, with unlimited undo.

use bicho::content::{Diagnostic, File, ron_text};

use super::syntax::Splice;

pub struct Document {
    text: String,
    /// The file began with a byte order mark.
    marked: bool,
    /// Each step is the splices that take it back, in the order in which they were made.
    undos: Vec<Vec<Splice>>,
    redos: Vec<Vec<Splice>>,
    /// The last step is a drag or a typing that may go on.
    open: bool,
    /// Rises at each change.
    pub version: u64,
}

impl Document {
    pub const NEW: &str =
        "Level(\n    title: \"New level\",\n    mode: \"coop\",\n    starts: [\n        (at: (512, 704)),\n    ],\n)\n";

    /// Takes a file that is a `Level(...)` in valid RON, whatever its fields say.
    pub fn open(file: &File) -> Result<Self, Diagnostic> {
        ron_text::fields_of(file, "Level")?;
        let text = file.text()?.to_owned();
        Ok(Self {
            marked: text.len() < file.bytes.len(),
            text,
            undos: Vec::new(),
            redos: Vec::new(),
            open: false,
            version: 0,
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What to save.
    pub fn bytes(&self) -> Vec<u8> {
        [if self.marked { "\u{feff}" } else { "" }, &self.text].concat().into_bytes()
    }

    /// Changes the text. Changes make one step of undo until [`Self::seal`].
    pub fn replace(&mut self, text: String) {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let head = self.text.floor_char_boundary(old.iter().zip(new).take_while(|(a, b)| a == b).count());
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let tail = old.len() - self.text.ceil_char_boundary(old.len() - tail);
        if head == old.len() && head == new.len() {
            return;
        }
        let back = (head..new.len() - tail, self.text[head..old.len() - tail].to_owned());
        match self.undos.last_mut().filter(|_| self.open) {
            Some(step) => step.push(back),
            None => self.undos.push(vec![back]),
        }
        (self.text, self.open, self.version) = (text, true, self.version + 1);
        self.redos.clear();
    }

    pub fn seal(&mut self) {
        self.open = false;
    }

    fn revert(&mut self, step: Vec<Splice>) -> Vec<Splice> {
        (self.open, self.version) = (false, self.version + 1);
        let swap = |(range, text): Splice| {
            let back = (range.start..range.start + text.len(), self.text[range.clone()].to_owned());
            self.text.replace_range(range, &text);
            back
        };
        step.into_iter().rev().map(swap).collect()
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        self.undos.pop().map(|step| self.revert(step)).map(|step| self.redos.push(step)).is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.redos.pop().map(|step| self.revert(step)).map(|step| self.undos.push(step)).is_some()
    }
}
