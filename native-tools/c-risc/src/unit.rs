//! One file's symbols and text.

use crate::Syntax;
use oldiron_c_ir::graph::Lists;
use oldiron_c_ir::*;
use rustc_hash::FxHashMap;

/// So many zeros in a row are skipped rather than listed.
const LONGEST_ZEROS: usize = 32;

pub struct Unit {
    pub text: String,
    symbols: Vec<Symbol>,
    defined: Vec<bool>,
    helpers: FxHashMap<&'static str, SymbolId>,
    /// The number of the current function's first label.
    pub(crate) first_label: u32,
    pub(crate) syntax: &'static Syntax,
}

/// Appends a line to a [`Unit`]'s text.
#[macro_export]
macro_rules! emit {
    ($unit:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $unit.text += &line;
        $unit.text.push('\n');
    }};
}

impl Unit {
    pub(crate) fn new(module: &Module, syntax: &'static Syntax) -> Unit {
        let mut defined = vec![false; module.symbols.len()];
        let functions = module.functions.iter().map(|function| function.symbol);
        for symbol in functions.chain(module.data.iter().map(|data| data.symbol)) {
            defined[symbol.index()] = true;
        }
        Unit {
            text: String::new(),
            symbols: module.symbols.clone(),
            defined,
            helpers: FxHashMap::default(),
            first_label: 0,
            syntax,
        }
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    /// Whether `value` is the library's function of this name.
    pub fn is_library(&self, value: Value, name: &str) -> bool {
        matches!(value, Value::Symbol(id, 0)
            if self.defined.get(id.index()) == Some(&false) && &*self.symbol(id).name == name)
    }

    /// Something in the library that the compiler's own code refers to.
    pub fn helper(&mut self, name: &'static str) -> SymbolId {
        *self.helpers.entry(name).or_insert_with(|| {
            self.symbols.push(Symbol {
                name: name.into(),
                linkage: Linkage::External,
            });
            SymbolId(self.symbols.len() as u32 - 1)
        })
    }

    /// Programs take arrays of characters for words, so only what may be a string goes unaligned.
    pub fn is_packed(&self, data: &Data) -> bool {
        self.symbol(data.symbol).linkage == Linkage::Anonymous
            && data.extent.align == 1
            && matches!(&data.contents, Contents::Image { bytes, .. } if bytes.last() == Some(&0))
    }

    pub fn has_helper(&self, name: &str) -> bool {
        self.helpers.contains_key(name)
    }
}

/// Which symbols the file needs. Assembly language may name any.
pub(crate) fn used_symbols(module: &Module) -> Vec<bool> {
    let mut insts = module.functions.iter().flat_map(Function::insts);
    let has_assembly = insts.any(|inst| matches!(inst, Inst::Asm(_)));
    let is_root = |id: SymbolId| has_assembly || module.symbol(id).linkage == Linkage::External;
    // A `static` string that nothing reads may be there to mark the program.
    let marks = module.data.iter().filter(|data| {
        module.symbol(data.symbol).linkage == Linkage::Internal
            && matches!(data.contents, Contents::Image { .. })
    });
    let roots = (0..module.symbols.len() as u32).filter(|&id| is_root(SymbolId(id)));
    let references = module.references();
    let pairs = references.iter().map(|(user, used)| (user.0, used.0));
    Lists::new(module.symbols.len(), pairs)
        .reach(roots.chain(marks.map(|data| data.symbol.0)).collect())
}

/// A stretch of a variable's first value.
pub enum Piece<'a> {
    Bytes(&'a [u8]),
    Zeros(usize),
    Pointer(SymbolId, i32),
}

impl<'a> Piece<'a> {
    /// All of a variable, in order, on a machine whose pointers take `word` bytes.
    pub fn of(data: &'a Data, word: usize) -> Vec<Piece<'a>> {
        let size = data.extent.size as usize;
        let Contents::Image { bytes, pointers } = &data.contents else {
            return vec![Piece::Zeros(size)];
        };
        let mut pointers = pointers.clone();
        pointers.sort_by_key(|pointer| pointer.at);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for pointer in pointers {
            Self::stretch(&mut pieces, bytes, done, pointer.at as usize);
            pieces.push(Piece::Pointer(pointer.symbol, pointer.addend));
            done = pointer.at as usize + word;
        }
        Self::stretch(&mut pieces, bytes, done, size.max(bytes.len()).max(done));
        pieces
    }

    fn stretch(pieces: &mut Vec<Piece<'a>>, image: &'a [u8], start: usize, end: usize) {
        let given = &image[start.min(image.len())..end.min(image.len())];
        let mut zeros = 0;
        for line in given.chunks(LONGEST_ZEROS) {
            if line.iter().all(|&byte| byte == 0) {
                zeros += line.len();
            } else {
                pieces.extend((zeros > 0).then_some(Piece::Zeros(zeros)));
                pieces.push(Piece::Bytes(line));
                zeros = 0;
            }
        }
        zeros += end - start - given.len();
        pieces.extend((zeros > 0).then_some(Piece::Zeros(zeros)));
    }
}
