//! What names mean. A look-up is one index; leaving a block undoes its declarations.
use crate::types::Type;
use oldiron_c_ir::{SlotId, Value};
use oldiron_cpp::Name;

#[derive(Clone, Copy)]
pub enum Meaning {
    /// A variable or a function, and its address.
    Object(Type, Value),
    /// An array whose address is in a slot.
    Indirect(Type, SlotId),
    Typedef(Type),
    Enumerator(i64),
}

/// One name space.
pub struct Scopes<T> {
    /// By name: the meaning, and the depth of the block that gave it.
    meanings: Vec<Option<(T, usize)>>,
    hidden: Vec<(Name, Option<(T, usize)>)>,
    /// The length of `hidden` when each open block began.
    marks: Vec<usize>,
}

impl<T: Copy> Scopes<T> {
    pub fn new(names: usize) -> Self {
        Scopes {
            meanings: vec![None; names],
            hidden: Vec::new(),
            marks: Vec::new(),
        }
    }

    pub fn get(&self, name: Name) -> Option<T> {
        self.meanings[name.index()].map(|(meaning, _)| meaning)
    }

    /// The meaning given in the innermost block, if any.
    pub fn get_here(&self, name: Name) -> Option<T> {
        let (meaning, depth) = self.meanings[name.index()]?;
        (depth == self.marks.len()).then_some(meaning)
    }

    pub fn set(&mut self, name: Name, meaning: T) {
        let old = self.meanings[name.index()].replace((meaning, self.marks.len()));
        if !self.marks.is_empty() {
            self.hidden.push((name, old));
        }
    }

    pub fn enter(&mut self) {
        self.marks.push(self.hidden.len());
    }

    pub fn leave(&mut self) {
        let mark = self.marks.pop().unwrap_or_default();
        for (name, old) in self.hidden.drain(mark..).rev() {
            self.meanings[name.index()] = old;
        }
    }
}
