//! One source file's symbols, data and functions.

use crate::{Extent, Function, SymbolId, Value};

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub symbols: Vec<Symbol>,
    /// Laid out in this order, on which old programs rely.
    pub data: Vec<Data>,
    pub functions: Vec<Function>,
}

impl Module {
    /// Adds a symbol. The caller declares each once, and may change its linkage later. An external
    /// symbol that nothing defines is imported if the code or data refer to it.
    pub fn declare(&mut self, name: &str, linkage: Linkage) -> SymbolId {
        let name = name.into();
        self.symbols.push(Symbol { name, linkage });
        SymbolId(self.symbols.len() as u32 - 1)
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    /// Each definition, with a symbol that it refers to.
    pub fn references(&self) -> Vec<(SymbolId, SymbolId)> {
        let mut pairs = Vec::new();
        for function in &self.functions {
            let mut note = |value: &Value| {
                if let Value::Symbol(symbol, _) = *value {
                    pairs.push((function.symbol, symbol));
                }
            };
            for block in &function.blocks {
                block
                    .insts
                    .iter()
                    .for_each(|inst| inst.each_operand(&mut note));
                block.exit.each_operand(&mut note);
            }
        }
        for data in &self.data {
            if let Contents::Image { pointers, .. } = &data.contents {
                pairs.extend(pointers.iter().map(|pointer| (data.symbol, pointer.symbol)));
            }
        }
        pairs
    }
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// As C spells it: the back end adds any underscore.
    pub name: Box<str>,
    pub linkage: Linkage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// `static` at file scope.
    Internal,
    /// A string, a compound literal or a `static` in a block. Its name is ignored.
    Anonymous,
}

/// The definition of a variable or a string. A symbol has at most one.
#[derive(Clone, Debug)]
pub struct Data {
    pub symbol: SymbolId,
    pub extent: Extent,
    pub contents: Contents,
}

#[derive(Clone, Debug)]
pub enum Contents {
    /// No initialiser: a common block if the symbol is external, else bss.
    Tentative,
    /// Writable even if a string or `const`, as old programs expect.
    Image {
        /// In the target's byte order ([`Layout::write`](crate::Layout::write)); zeros fill the rest of
        /// the extent.
        bytes: Vec<u8>,
        /// Pointers that replace bytes of the image, in any order, at distinct offsets.
        pointers: Vec<Pointer>,
    },
}

/// The address `symbol + addend`, stored `at` bytes into an image.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub at: u32,
    pub symbol: SymbolId,
    pub addend: i32,
}
