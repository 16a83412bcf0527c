//! A level's text, with unlimited undo.

use bicho::content::{Diagnostic, File, ron_text};

use super::syntax::Splice;

pub struct Document {
    text: String,
    /// The file began with a byte order mark.
    has_bom: bool,
    /// Each step is the splices that take it back, in the order in which they were made.
    undos: Vec<Vec<Splice>>,
    redos: Vec<Vec<Splice>>,
    /// The last step is a drag or a typing that may go on.
    is_step_open: bool,
    /// Rises at each change.
    pub version: u64,
}

impl Document {
    pub const NEW: &str = "Level(\n    title: \"New level\",\n    mode: \"coop\",\n    starts: [\n        (at: (512, 704)),\n    ],\n)\n";

    /// Takes a file that is a `Level(...)` in valid RON, whatever its fields say.
    pub fn open(file: &File) -> Result<Self, Diagnostic> {
        ron_text::fields_of(file, "Level")?;
        let text = file.text()?.to_owned();
        Ok(Self {
            has_bom: text.len() < file.bytes.len(),
            text,
            undos: Vec::new(),
            redos: Vec::new(),
            is_step_open: false,
            version: 0,
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What to save.
    pub fn bytes(&self) -> Vec<u8> {
        [if self.has_bom { "\u{feff}" } else { "" }, &self.text]
            .concat()
            .into_bytes()
    }

    /// Changes the text. Changes make one step of undo until [`Self::end_undo_step`].
    pub fn replace(&mut self, text: String) {
        if text == self.text {
            return;
        }
        // Only what lies between the common start and the common end is remembered.
        let old = self.text.as_bytes();
        let new = text.as_bytes();
        let same_at_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let start = self.text.floor_char_boundary(same_at_start);
        let same_at_end = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let old_end = self.text.ceil_char_boundary(old.len() - same_at_end);
        let new_end = new.len() - (old.len() - old_end);
        let inverse = Splice::new(start..new_end, &self.text[start..old_end]);
        match self.undos.last_mut() {
            Some(step) if self.is_step_open => step.push(inverse),
            _ => self.undos.push(vec![inverse]),
        }
        self.text = text;
        self.is_step_open = true;
        self.version += 1;
        self.redos.clear();
    }

    pub fn end_undo_step(&mut self) {
        self.is_step_open = false;
    }

    /// Takes back a step, and returns the step that takes that back.
    fn revert(&mut self, step: Vec<Splice>) -> Vec<Splice> {
        self.is_step_open = false;
        self.version += 1;
        let mut inverse = Vec::new();
        for Splice { range, text } in step.into_iter().rev() {
            inverse.push(Splice::new(
                range.start..range.start + text.len(),
                &self.text[range.clone()],
            ));
            self.text.replace_range(range, &text);
        }
        inverse
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.undos.pop() else {
            return false;
        };
        let inverse = self.revert(step);
        self.redos.push(inverse);
        true
    }

    /// Returns whether there was a step to redo.
    pub fn redo(&mut self) -> bool {
        let Some(step) = self.redos.pop() else {
            return false;
        };
        let inverse = self.revert(step);
        self.undos.push(inverse);
        true
    }
}
