//! Names with linkage, and the module that they end up in.
use crate::{
    parser::Parser,
    types::{Form, Type},
};
use oldiron_c_ir::{Contents, Data, Linkage, Module, SymbolId};
use oldiron_cpp::{Name, Position, Token};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// Only called.
    Implied,
    Declared,
    Tentative,
    Defined,
}

#[derive(Clone, Copy)]
pub struct Global {
    name: Name,
    position: Position,
    pub symbol: SymbolId,
    pub ty: Type,
    pub progress: Progress,
    /// Every declaration says `inline` and none `extern`, so another file has the real definition.
    is_only_inline: bool,
}

/// What one declaration says about a name with linkage.
pub struct Claim {
    pub ty: Type,
    pub progress: Progress,
    pub is_static: bool,
    pub is_only_inline: bool,
}

#[derive(Default)]
pub struct Globals {
    pub module: Module,
    /// They follow the variables, which old programs expect to be adjacent.
    pub literals: Vec<Data>,
    /// The symbols of built-in functions, which the file need not have declared.
    pub builtins: FxHashMap<&'static str, SymbolId>,
    list: Vec<Global>,
    index: FxHashMap<Name, usize>,
}

impl Globals {
    pub fn get(&self, name: Name) -> Option<Global> {
        self.index.get(&name).map(|&index| self.list[index])
    }

    pub fn anonymous(&mut self) -> SymbolId {
        self.module.declare("", Linkage::Anonymous)
    }
}

impl Parser<'_> {
    /// Merges a declaration with the earlier ones of the same name.
    pub fn claim(&mut self, name: Token, claim: Claim) -> Global {
        let globals = &mut self.globals;
        let index = *globals.index.entry(name.name).or_insert_with(|| {
            globals.list.push(Global {
                name: name.name,
                position: name.position,
                symbol: (globals.module).declare(&self.names.text(name.name), Linkage::External),
                ty: claim.ty,
                progress: Progress::Implied,
                is_only_inline: true,
            });
            globals.list.len() - 1
        });
        let old = globals.list[index];
        if claim.is_static {
            globals.module.symbols[old.symbol.index()].linkage = Linkage::Internal;
        }
        if old.progress == Progress::Defined && claim.progress == Progress::Defined {
            self.error(
                name.position,
                format!("{} is defined twice", self.quoted(name.name)),
            );
        }
        let ty = (self.types.composite(old.ty, claim.ty))
            .unwrap_or_else(|| self.settle_conflict(name, old, &claim));
        self.globals.list[index] = Global {
            ty,
            progress: old.progress.max(claim.progress),
            is_only_inline: old.is_only_inline && claim.is_only_inline,
            ..old
        };
        self.globals.list[index]
    }

    /// Old programs disagree with themselves, harmlessly where the machine sees no difference.
    fn settle_conflict(&mut self, name: Token, old: Global, claim: &Claim) -> Type {
        let types = &self.types;
        let held = |ty: Type| {
            self.layout.held(if ty.is_void() {
                self.layout.int
            } else {
                types.machine(ty)
            })
        };
        let was_guessed = old.progress == Progress::Implied
            && (claim.progress == Progress::Declared
                || !types.is_function(claim.ty) && self.dialect.old_operators);
        let is_harmless = match (types.form(old.ty), types.form(claim.ty)) {
            _ if was_guessed && (self.is_traditional() || self.dialect.old_operators) => true,
            (&Form::Function(old, None), &Form::Function(new, _))
            | (&Form::Function(old, _), &Form::Function(new, None)) => held(old) == held(new),
            (&Form::Array(old, _), &Form::Array(new, _)) => {
                self.is_traditional() && types.extent(old) == types.extent(new)
            }
            (Form::Pointer(_), Form::Pointer(_)) => self.is_traditional(),
            _ => false,
        };
        let message = |this: &Self| {
            let (new_type, old_type) = (this.described(claim.ty), this.described(old.ty));
            let how = if old.progress == Progress::Implied {
                "called"
            } else {
                "declared"
            };
            format!(
                "{} is {new_type} here, but was {how} as {old_type}",
                this.quoted(name.name)
            )
        };
        if is_harmless {
            self.old_habit(name.position, message);
        } else {
            self.error(name.position, message(self));
        }
        claim.ty
    }

    pub fn finish_module(mut self) -> Module {
        for global in self.globals.list.clone() {
            match global.progress {
                Progress::Tentative => self.define_tentative(global),
                Progress::Defined if global.is_only_inline => {
                    self.globals.module.symbols[global.symbol.index()].linkage = Linkage::Internal;
                }
                Progress::Defined => {}
                // The old compilers let another file define a `static` function.
                _ => self.globals.module.symbols[global.symbol.index()].linkage = Linkage::External,
            }
        }
        if let Some(length) = self.dialect.symbol_length {
            self.separate_symbols(length);
        }
        let mut module = self.globals.module;
        module.data.extend(self.globals.literals);
        module
    }

    fn define_tentative(&mut self, global: Global) {
        let is_external = self.globals.module.symbol(global.symbol).linkage == Linkage::External;
        let ty = match *self.types.form(global.ty) {
            _ if self.types.extent(global.ty).is_some() => global.ty,
            // In old C, `int table[];` refers to another file's table.
            _ if self.is_traditional() && is_external => return,
            Form::Array(element, None) => element,
            _ => global.ty,
        };
        if let Ok(extent) = self.extent_of(ty, global.position) {
            self.globals.module.data.push(Data {
                symbol: global.symbol,
                extent,
                contents: Contents::Tentative,
            });
        }
    }

    /// Keeps apart names that the object format would cut down to the same. An external one gets a
    /// spelling that depends only on its name, so files that share the declarations agree.
    fn separate_symbols(&mut self, length: usize) {
        let mut groups = FxHashMap::<&[u8], Vec<Global>>::default();
        for global in &self.globals.list {
            if let Some(kept) = self.names.bytes(global.name).get(..length) {
                groups.entry(kept).or_default().push(*global);
            }
        }
        for group in groups.values().filter(|group| group.len() > 1) {
            let module = &self.globals.module;
            let is_external =
                |global: &&Global| module.symbol(global.symbol).linkage == Linkage::External;
            // Old programs rely on long spellings of one name being the same.
            let counts =
                |global: &&Global| !self.is_traditional() || global.progress == Progress::Defined;
            let externals_clash = group.iter().filter(is_external).filter(counts).count() > 1;
            for global in group {
                let symbol = &mut self.globals.module.symbols[global.symbol.index()];
                if symbol.linkage == Linkage::Internal {
                    symbol.linkage = Linkage::Anonymous;
                } else if externals_clash && symbol.name.len() > length {
                    symbol.name = abbreviation(&symbol.name, length).into();
                }
            }
        }
    }
}

fn abbreviation(name: &str, length: usize) -> String {
    const DIGITS: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ012345";
    const HASHED: usize = 5;
    // Objects outlive the compiler that made them, so this cannot be a library's hash.
    let hash = (name.bytes()).fold(0, |hash, byte| (hash * 257 + u64::from(byte)) % 33_554_393);
    let digits = (0..HASHED).map(|place| char::from(DIGITS[(hash >> (5 * place)) as usize % 32]));
    name.chars().take(length - HASHED).chain(digits).collect()
}
